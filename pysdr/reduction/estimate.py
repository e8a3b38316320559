"""Steps 5 and 6: from a kernel matrix to directions on the scale of x."""

import warnings
from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.reduction.slicing import Slices
from pysdr.reduction.standardise import Standardised

# Below this, a difference of eigenvalues or a covariance of unit-variance scores is rounding.
_NEGLIGIBLE = 1e-11


class ArbitraryDirectionWarning(UserWarning):
    """Equal eigenvalues leave a direction undetermined: any mix of theirs is as good."""


class Estimate(NamedTuple):
    """What a method finds, with any batch axes of its data.

    ``directions`` is (..., p, d), and ``centre`` the mean of x, (..., 1, p). ``values`` holds at
    least d eigenvalues, by falling size; times ``unit`` they are in the units of the method.
    """

    directions: Floats
    values: Floats
    centre: Floats
    slices: Slices
    unit: Floats | float = 1.0
    # Set by a method that chooses d for itself, and by one that leaves predictors out.
    chosen_d: int | None = None
    selected: Ints | None = None

    def eigenvalues(self) -> Floats:
        return self.values[..., : self.directions.shape[-1]] * self.unit

    def first_tie(self, start: int = 1) -> int | None:
        """The first k from ``start`` to d whose eigenvalue equals the next, anywhere in a batch."""
        sizes = np.abs(self.values[..., start - 1 : self.directions.shape[-1] + 1])
        tied = (sizes[..., :-1] - sizes[..., 1:] <= _NEGLIGIBLE).nonzero()[-1]
        return start + int(tied.min()) if tied.size else None


def leading(kernel: Floats, d: int, root: Floats | None = None) -> tuple[Floats, Floats]:
    """Return a semi-definite kernel's eigenvalues, largest first, and d eigenvectors.

    If the kernel is G'G for a ``root`` G with few rows, GG' has its eigenvalues and is smaller.
    """
    if root is not None and root.shape[-2] < root.shape[-1]:
        values, vectors = leading(root @ root.mT, d)
        if values[..., d - 1].min() > 1e-5:  # G'u is noise if its eigenvalue is near 0.
            return values, root.mT @ vectors / np.sqrt(values[..., None, :d])
    values, vectors = np.linalg.eigh(kernel)
    return np.maximum(values[..., ::-1], 0), vectors[..., ::-1][..., :d]


def on_scale_of_x(eta: Floats, z: Standardised, means: Floats, slices: Slices) -> Floats:
    """Turn orthonormal directions for Z into B, with B' var(x) B = I.

    Each points so that its scores rise with the slice number, as the slice ``means`` of Z show.
    """
    scores = means @ eta
    lean = (np.arange(0, slices.h, 1.0) / slices.h * slices.shares.T) @ scores
    if np.count_nonzero(np.abs(lean) < _NEGLIGIBLE):
        # Rounding must not decide. The first slice off the mean then lies below it, or else the
        # direction's first coordinate is positive.
        coordinates = eta * np.sign(z.whitener.diagonal(0, -2, -1))[..., None]
        evidence = np.concatenate((lean, -scores, coordinates), axis=-2)
        first = (np.abs(evidence) >= _NEGLIGIBLE).argmax(axis=-2, keepdims=True)
        lean = np.take_along_axis(evidence, first, axis=-2)
    directions: Floats = z.whitener @ (eta * np.copysign((1 - 1 / z.n) ** 0.5, lean))
    return directions


def warn_of_tie(k: int | None, stacklevel: int = 3) -> None:
    if k is not None:
        warnings.warn(
            f"eigenvalues {k} and {k + 1} are equal, so direction {k} is arbitrary. The slices "
            "may hold too few rows for p, or may not differ in a way that the method sees",
            ArbitraryDirectionWarning,
            stacklevel=stacklevel,
        )
