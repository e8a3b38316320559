"""Step 1: standardised predictors Z, which are never held whole if x is large."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from pysdr.arrays import Floats, Rows
from pysdr.linalg import invert_lower
from pysdr.reduction.conditioning import careful_whitener
from pysdr.threads import in_order, pieces

Result = TypeVar("Result")

# A block of this many values stays in the processor's cache while it is worked on.
_BLOCK_VALUES = 2**17
# X'X loses about log10(variance inflation) digits. Past this total, use a QR factorisation.
_MOST_INFLATION = 1e6
_ALL = slice(None)


class Shifted:
    """x less its first row, a block of rows at a time. That removes a large offset exactly."""

    def __init__(self, x: Rows) -> None:
        self.n, self.p = x.shape[-2:]
        self._x, self.origin = x, x[..., :1, :]
        self._whole = None
        if self.n * self.p <= _BLOCK_VALUES or len(x.shape) > 2:
            self._whole = x[..., :, :] - self.origin

    @property
    def is_whole(self) -> bool:
        """Whether x is a single block."""
        return self._whole is not None

    def each(
        self,
        work: Callable[[slice, Floats], Result],
        collect: Callable[[Result], object],
        least_rows: int = 0,
    ) -> None:
        """Do ``collect(work(rows, block))`` for each block, with ``work`` on threads."""
        if self._whole is not None:
            collect(work(_ALL, self._whole))
            return

        @np.errstate(all="ignore")  # Each thread has its own; `standardise` checks the result.
        def on_rows(rows: slice) -> Result:
            return work(rows, self._x[..., rows, :] - self.origin)

        size = max(_BLOCK_VALUES // self.p, 8 * self.p, least_rows)
        in_order(on_rows, pieces(self.n, size), collect)

    def total(self, work: Callable[[slice, Floats], tuple[Floats, ...]]) -> list[Floats]:
        """Add up, over the blocks, each of the arrays that ``work(rows, block)`` returns."""
        totals: list[Floats] = []

        def add(parts: tuple[Floats, ...]) -> None:
            totals[:] = map(np.add, totals, parts) if totals else parts

        self.each(work, add)
        return totals


class Standardised(NamedTuple):
    """Z = (shifted - mean) @ whitener, which has mean 0 and covariance I with divisor n.

    ``mean`` is (..., 1, p) and ``whitener`` (..., p, p). It is a triangular inverse root of the
    covariance, not the symmetric one. That rotates Z, which no direction or eigenvalue depends on.
    """

    shifted: Shifted
    mean: Floats
    whitener: Floats

    @property
    def n(self) -> int:
        return self.shifted.n

    @property
    def p(self) -> int:
        return self.shifted.p

    @property
    def centre(self) -> Floats:
        """The mean of x, (..., 1, p)."""
        return self.shifted.origin + self.mean

    def of(self, block: Floats) -> Floats:
        """The rows of Z for these shifted rows of x."""
        return (block - self.mean) @ self.whitener


@np.errstate(all="ignore")
def standardise(x: Rows) -> Standardised:
    """Measure the mean and covariance of x, (..., n, p), in one pass."""
    shifted = Shifted(x)
    sums, products = shifted.total(lambda _, b: (np.ones((1, b.shape[-2])) @ b, b.mT @ b))
    mean, products = sums / shifted.n, products / shifted.n
    try:
        whitener = _inverse_root(products - mean.mT * mean)
    except np.linalg.LinAlgError:
        return Standardised(shifted, *careful_whitener(x))
    # The second term catches a column whose spread is only the rounding of its values.
    sizes = products.diagonal(0, -2, -1) + 1e-23 * shifted.origin[..., 0, :] ** 2
    if np.vdot(np.vecdot(whitener, whitener), sizes) < _MOST_INFLATION:
        return Standardised(shifted, mean, whitener)
    return Standardised(shifted, *careful_whitener(x))


def _inverse_root(covariance: Floats) -> Floats:
    """The upper triangular W with W'SW = I."""
    return invert_lower(np.asarray(np.linalg.cholesky(covariance), np.float64)).mT
