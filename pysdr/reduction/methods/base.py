"""What a method must provide. Its options are the fields of its dataclass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints, Rows
from pysdr.inputs.response import Response
from pysdr.reduction.estimate import Estimate, leading, on_scale_of_x
from pysdr.reduction.moments import slice_means
from pysdr.reduction.slicing import USUAL_H, Slices, require_filled, slice_response
from pysdr.reduction.standardise import Standardised, standardise


@dataclass(frozen=True)
class Method(ABC):
    """A way to estimate directions."""

    name: ClassVar[str]
    title: ClassVar[str]
    # Whether `fit` takes leading batch axes, so that a simulation need not loop.
    takes_batches: ClassVar[bool] = False

    def check(self, n: int, p: int, d: int | None = None) -> None:
        """Refuse sizes that cannot work, before any data are read or drawn."""
        if n <= p:
            raise ValueError(
                f"n must be greater than p: x needs more rows than columns; got n = {n} and p = {p}"
            )
        if d is not None and d > p:
            raise ValueError(f"d must be at most p = {p}; got {d}")

    def slice_count(self, n: int, p: int) -> int | None:
        """How many slices it cuts a continuous y into, or None if it does not slice."""
        return None

    def rank(self, p: int, h: int) -> int:
        """How many directions it can identify from h slices."""
        return p

    @abstractmethod
    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        """Find d directions, or all that can be identified, from checked arrays."""


@dataclass(frozen=True)
class KernelMethod(Method):
    """A method whose directions are the eigenvectors of one matrix, which gives it tests of d."""

    takes_batches = True

    @abstractmethod
    def statistics(self, z: Standardised, slices: Slices) -> Floats:
        """The statistic for "d = k" at k = 0, 1, ..., along the last axis."""

    def standardised(self, x: Floats) -> Standardised:
        """The Z that `statistics` takes."""
        return standardise(x)

    def strata(self, n: int) -> Ints:
        """Each row's group, from 0, within which it is compared."""
        return np.zeros(n, np.int64)

    def degrees_of_freedom(self, p: int, h: int, k: int) -> int | None:
        """Those of the statistic's chi-squared limit on normal x, if it has one."""
        return None


@dataclass(frozen=True)
class SecondMomentMethod(KernelMethod):
    """A method that slices y, and makes its kernel from the slices' first and second moments."""

    H: int | None = None

    def slice_count(self, n: int, p: int) -> int:
        return self.H or USUAL_H

    @abstractmethod
    def kernel(self, z: Standardised, slices: Slices, means: Floats) -> Floats:
        """The (..., p, p) matrix, given the slice means of Z."""

    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        z = standardise(x)
        slices = slice_response(y, self.slice_count(z.n, z.p))
        require_filled(slices.h, z.n)
        means = slice_means(z, slices)
        values, eta = leading(self.kernel(z, slices, means), d or z.p)
        return Estimate(on_scale_of_x(eta, z, means, slices), values, z.centre, slices)


@dataclass(frozen=True)
class ValidatedMethod(Method):
    """A method whose fit depends on d. Without one, it chooses d by cross-validation."""

    @abstractmethod
    def choose_d(self, x: Rows, y: Response) -> int: ...


def tail_sums(values: NDArray[Any]) -> Floats:
    """For each k, the sum of the values from position k on."""
    return np.cumsum(values[..., ::-1], axis=-1)[..., ::-1]


def weighted_squares(matrices: Floats, slices: Slices) -> Floats:
    """The sum of f_j A_j^2, for symmetric A_j of shape (..., h, p, p)."""
    weighted = np.sqrt(slices.shares[:, None]) * matrices
    stacked = weighted.reshape(*matrices.shape[:-3], -1, matrices.shape[-1])
    squares: Floats = stacked.mT @ stacked
    return squares


def require_numbers(y: Response, name: str) -> None:
    """Refuse more than two classes. Any coding of two gives the same directions."""
    if y.classes is not None and len(y.classes) > 2:
        raise ValueError(
            f"method {name!r} needs a numeric y or two classes; got {len(y.classes)} classes. "
            "Use 'sir' or 'dr'"
        )


def rescaled(y: Floats) -> tuple[Floats, Floats]:
    """Return y centred and in units of its range, so that no square overflows; and that range."""
    low = y.min(axis=-1, keepdims=True).astype(np.float64)
    unit = y.max(axis=-1, keepdims=True) - low
    unitless = (y - low) / unit
    return unitless - unitless.mean(axis=-1, keepdims=True), unit
