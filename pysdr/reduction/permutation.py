"""The local permutation test of "y depends on x only through the first k scores".

Rows with nearly the same first k scores form a cell. Under that hypothesis y is exchangeable within
a cell, so it is permuted there. x stays as it is, and so its skew, tails and curvature are in the
null distribution too.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints
from pysdr.random.stream import Stream
from pysdr.reduction.methods.base import KernelMethod
from pysdr.reduction.slicing import Slices
from pysdr.reduction.standardise import Standardised
from pysdr.threads import in_order, pieces

_SPLIT_FROM = 8  # A cell with this many rows is cut in two.
_BATCH_VALUES = 2**18
_DECIMALS = 8  # Scores and variances that agree so far are tied, so that rounding never decides.


class PermutationTest:
    """Tests on one fit. Each k starts from ``set.seed(seed)``, on a stream of its own."""

    def __init__(
        self, method: KernelMethod, z: Standardised, slices: Slices, scores: Floats, groups: Ints
    ) -> None:
        self._method, self._z, self._slices = method, z, slices
        self._scores, self._groups = scores.round(_DECIMALS), groups
        self.statistics = np.maximum(method.statistics(z, slices)[: scores.shape[1]], 0)

    def p_value(
        self,
        k: int,
        permutations: int,
        seed: int,
        advance: Callable[[int], object],
        enough: float = 1,
    ) -> float:
        """(1 + refits that reach the statistic) / (1 + permutations).

        It stops early, with a lower bound, once that is sure to be above ``enough``.
        """
        stream, y, reached = Stream(seed), self._slices.y, 0
        shuffle = _Shuffler(cells(self._scores[:, :k], self._groups, stream.uniforms(len(y))))
        # A refit that equals the observed statistic counts, whichever way it was rounded.
        bar = self.statistics[k] - 1e-9 * max(self.statistics[k], 1)

        def refit(words: Ints) -> Floats:
            permuted = self._slices._replace(y=shuffle(y, words))
            return self._method.statistics(self._z, permuted)[:, k]

        def count(statistics: Floats) -> None:
            nonlocal reached
            reached += int(np.count_nonzero(statistics >= bar))
            advance(len(statistics))

        def batches() -> Iterator[Ints]:
            each = max(len(y), self._slices.h * self._z.p) * self._z.p
            for batch in pieces(
                permutations, _BATCH_VALUES // each if self._z.shifted.is_whole else 1
            ):
                if (1 + reached) / (1 + permutations) > enough:
                    return
                yield stream.words((batch.stop - batch.start) * len(y)).reshape(-1, len(y))

        in_order(refit, batches(), count)
        return (1 + reached) / (1 + permutations)


def cells(scores: Floats, groups: Ints, tie_breakers: Floats) -> Ints:
    """Number each row's cell. Halve a cell at the median of the score that varies most in it."""
    cell = groups
    while scores.size and (sizes := np.bincount(cell)).max() >= _SPLIT_FROM:
        means = np.array([np.bincount(cell, score) for score in scores.T]) / sizes
        variances = [np.bincount(cell, gaps**2) / sizes for gaps in scores.T - means[:, cell]]
        widest = np.round(variances, _DECIMALS - 2).argmax(axis=0)
        order = np.lexsort((tie_breakers, scores[np.arange(len(cell)), widest[cell]], cell))
        place = order.argsort() - (sizes.cumsum() - sizes)[cell]
        halves = 1 + (sizes >= _SPLIT_FROM)
        cell = (halves.cumsum() - halves)[cell] + (
            (halves == 2)[cell] & (place >= sizes[cell] // 2)
        )
    return cell


class _Shuffler:
    """R's ``y[order(cell)] <- y[order(cell + runif(n))]``, for a batch of permutations.

    One integer holds the cell, the random word and the row's place in its cell. That sorts faster.
    """

    def __init__(self, cell: Ints) -> None:
        self._order, sizes = cell.argsort(kind="stable"), np.bincount(cell)
        self._back = self._order.argsort()
        self._starts = (sizes.cumsum() - sizes)[cell]
        self._bits = int(sizes.max()).bit_length()
        self._spare = min(63 - self._bits - len(sizes).bit_length(), 32)
        self._fixed = cell << self._spare + self._bits | self._back - self._starts

    def __call__(self, y: NDArray[Any], words: Ints) -> NDArray[Any]:
        keys = words >> 32 - self._spare << self._bits | self._fixed
        keys.sort()
        places = keys.take(self._back, axis=1) & (1 << self._bits) - 1
        return np.asarray(y[self._order].take(self._starts + places))
