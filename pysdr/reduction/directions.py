"""From data to directions: the steps that every method shares."""

import warnings
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats, Rows
from pysdr.inputs.labels import require_same_rows
from pysdr.inputs.numeric import as_rows
from pysdr.inputs.response import as_response
from pysdr.inputs.scalars import as_count
from pysdr.reduction.methods import Kernel
from pysdr.reduction.slicing import Slices, slice_response
from pysdr.reduction.standardise import Standardised

# Below this, a difference of eigenvalues or a covariance of unit-variance scores is rounding.
_NEGLIGIBLE = 1e-11


class ArbitraryDirectionWarning(UserWarning):
    """Equal eigenvalues leave a direction undetermined: any mix of theirs is as good."""


class Reduction(NamedTuple):
    """A kernel, its matrix's eigenvalues by falling size, and d eigenvectors, (..., p, d)."""

    kernel: Kernel
    values: Floats
    vectors: Floats

    def eigenvalues(self) -> Floats:
        """The first d eigenvalues, in the kernel's own units."""
        values = self.values[..., : self.vectors.shape[-1]]
        return values * self.kernel.unit if self.kernel.indefinite else np.maximum(values, 0)

    def basis(self) -> Floats:
        """The directions B in the units of x, (..., p, d), with B' var(x) B = I."""
        z = self.kernel.z
        lengths = np.copysign((1 - 1 / z.n) ** 0.5, _lean(z, self.vectors))
        basis: Floats = z.whitener @ (self.vectors * lengths)
        return basis

    def first_tie(self, start: int = 1) -> int | None:
        """The first k from ``start`` to d whose eigenvalue equals the next, anywhere in a batch."""
        values = self.values[..., start - 1 : self.vectors.shape[-1] + 1]
        for row in values.tolist() if values.ndim > 1 else [values.tolist()]:
            for k, (value, following) in enumerate(pairwise(row), start):
                if abs(value) - abs(following) <= _NEGLIGIBLE:
                    return k
        return None


def prepare(x: object, y: object, H: object) -> tuple[Rows, Slices]:
    """Check a user's data and slice it. `Standardised` finds any missing x as it goes."""
    matrix = as_rows(x, "x")
    response = as_response(y)
    slice_count = as_count(H, "H", least=2 if response.classes is None else 1)
    n, p = matrix.shape
    require_same_rows(x, n, y, len(response.values), ("x", "y"))
    require_more_rows(n, p)
    return matrix, slice_response(response, slice_count)


def require_more_rows(n: int, p: int) -> None:
    if n <= p:
        raise ValueError(
            f"n must be greater than p: x needs more rows than columns; got n = {n} and p = {p}"
        )


def reduce(
    x: Rows, slices: Slices, method: type[Kernel], d: int | None, original: object = None
) -> Reduction:
    """Find d directions for x of shape (..., n, p), or all that the method can identify."""
    p, h = x.shape[-1], len(slices.layout.sizes)
    method.check(slices)
    rank = method.rank(p, h)
    if d is not None and d > rank:
        raise ValueError(
            f"d must be at most min(p, slices - 1) = {rank}, as further directions would be "
            f"arbitrary; got d = {d} with p = {p} and {h} slices"
        )
    kernel = method(Standardised(x, slices, original))
    return Reduction(kernel, *_eigen(kernel, d or rank))


def warn_of_tie(k: int | None, stacklevel: int = 3) -> None:
    if k is None:
        return
    warnings.warn(
        f"eigenvalues {k} and {k + 1} are equal, so direction {k} is arbitrary. "
        "The slices may hold too few rows for p, or may not differ in a way that the method sees",
        ArbitraryDirectionWarning,
        stacklevel=stacklevel,
    )


def _eigen(kernel: Kernel, d: int) -> tuple[Floats, Floats]:
    root = kernel.root
    if root is not None and root.shape[-2] < root.shape[-1]:
        # GG' is smaller than G'G, and has its eigenvalues. But G'u is noise if one is near 0.
        values, vectors = _sorted_eigh(root @ root.mT, d)
        if values[..., d - 1].min() > 1e-5:
            return values, root.mT @ vectors / np.sqrt(values[..., None, :d])
    return _sorted_eigh(kernel.matrix, d, indefinite=kernel.indefinite)


def _sorted_eigh(matrix: Floats, d: int, *, indefinite: bool = False) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrix)
    if not indefinite:
        return values[..., ::-1], vectors[..., : -d - 1 : -1]
    order = (-np.abs(values)).argsort()
    each = np.arange(len(order))[:, None] if order.ndim > 1 else ...
    return values[each, order], vectors.mT[each, order[..., :d], :].mT


def _lean(z: Standardised, vectors: Floats) -> Floats:
    """The covariance of each direction's scores with the slice number, which fixes its sign."""
    scores = z.slice_means @ vectors
    lean = z.slices.layout.trend @ scores
    if min(map(abs, lean.ravel().tolist())) < _NEGLIGIBLE:
        # Rounding must not decide. The first slice off the mean then lies below it, or else the
        # direction's first coordinate is positive.
        evidence = np.concatenate((lean, -scores, vectors), axis=-2)
        first = (np.abs(evidence) >= _NEGLIGIBLE).argmax(axis=-2, keepdims=True)
        lean = np.take_along_axis(evidence, first, axis=-2)
    return lean
