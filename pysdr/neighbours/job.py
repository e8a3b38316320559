"""One search for neighbours, as the strategies share it."""

import math
from collections.abc import Callable

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.errors import NotFiniteError
from pysdr.neighbours.ranking import choose_among
from pysdr.threads import in_order, pieces

# Takes a block of test rows; returns the positions that it settled, and their k neighbours.
Finder = Callable[[Floats], tuple[Ints, Ints]]

# Copies too rare to show among this many rows cost a search little.
_SAMPLED_ROWS = 2**11
NOTHING = np.empty(0, np.int64)
_SHARD_ROWS_EACH = 64  # For each neighbour wanted, so that choosing among shards costs little.
_FAR_FROM_ZERO = 3  # Times their spread.


class Job:
    """The rows, and which test rows are still waiting for their neighbours.

    ``use(test rows, their k neighbours in no set order)`` is called, on threads, as they are found.
    """

    def __init__(
        self, test: Floats, train: Floats, k: int, use: Callable[[Ints, Ints], object]
    ) -> None:
        self.test, self.train, self.k = test, train, k
        self._use, self._waiting = use, np.ones(len(test), bool)
        self._kept: Ints | None = None
        self.size = 0.0  # A bound on every value, once `prepare` has run.

    @property
    def waiting(self) -> Ints:
        return self._waiting.nonzero()[0]

    def settle(self, find: Finder, block: int, queries: Ints | None = None) -> None:
        """Offer ``find`` the waiting rows, or these ``queries``, a block at a time."""

        def work(some: Ints) -> None:
            settled, neighbours = find(self.test[some])
            self._use(some[settled], neighbours if self._kept is None else self._kept[neighbours])
            self._waiting[some[settled]] = False

        left = self.waiting if queries is None else queries
        in_order(work, (left[piece] for piece in pieces(len(left), block)))

    def by_shards(self, find: Callable[[Floats, Floats], Ints | None], rows: int) -> Finder:
        """Search so many training rows at a time, on threads, and choose among their neighbours.

        ``find(test, shard)`` returns them, or None if it gives up.
        """

        def finder(test: Floats) -> tuple[Ints, Ints]:
            found: list[Ints | None] = []

            def work(shard: slice) -> Ints | None:
                nearest = find(test, self.train[shard])
                return None if nearest is None else nearest + shard.start

            in_order(
                work, pieces(len(self.train), max(rows, _SHARD_ROWS_EACH * self.k)), found.append
            )
            parts = [part for part in found if part is not None]
            if len(parts) < len(found):
                return NOTHING, np.empty((0, self.k), np.int64)
            best = (
                choose_among(test, self.train, np.hstack(parts), self.k) if parts[1:] else parts[0]
            )
            return np.arange(len(test)), best

        return finder

    def prepare(self) -> None:
        """Check the values, and drop each row that follows k identical ones: it loses every tie."""
        train, k = self.train, self.k
        if self.size:
            return
        self.size = size_bound(self.test, train)
        some = np.sort(train[:: -(-len(train) // _SAMPLED_ROWS), 0])
        if (some[1:] != some[:-1]).all():
            return
        hashes = np.einsum("ij,j->i", train, np.sin(np.arange(1.0, train.shape[1] + 1)))
        ordered = np.sort(hashes)
        if (ordered[k:] == ordered[:-k]).any():
            order = hashes.argsort(kind="stable")
            rows = train[order]
            runs = np.concatenate(([0], (rows[1:] != rows[:-1]).any(axis=1).cumsum()))
            self._kept = np.sort(np.concatenate((order[:k], order[k:][runs[k:] != runs[:-k]])))
            self.train = train[self._kept]


def size_bound(test: Floats, train: Floats) -> float:
    """Bound every value's size. Refuse missing values, and units in which distances all tie."""
    squares = _sum_of_squares(test) + _sum_of_squares(train)
    if not 1e-270 < squares < 1e300 and (test.any() or train.any()):
        if not np.isfinite(train).all():
            raise NotFiniteError("xtrain must be finite")
        raise ValueError(
            "xtest and xtrain must have squared distances that fit in float64; the largest value "
            f"is {max(np.abs(test).max(), np.abs(train).max()):.3g}. Rescale both by one factor"
        )
    return math.sqrt(squares) or 1.0


@np.errstate(all="ignore")
def _sum_of_squares(rows: Floats) -> float:
    # Longer dot products would wake BLAS's threads, which then spin in the way of the search's.
    flat, length = rows.ravel("K"), 2**13
    most, rest = (
        flat[: flat.size // length * length].reshape(-1, length),
        flat[flat.size // length * length :],
    )
    return float(np.vecdot(most, most).sum() + rest @ rest)


def offset(rows: Floats) -> Floats | None:
    """A point to measure from, if the rows lie so far from 0 that their products lose digits."""
    centre = middle(rows)
    spread = np.sort(np.abs(rows[:: -(-len(rows) // 15)] - centre).max(axis=1))
    return centre if np.abs(centre).max() > _FAR_FROM_ZERO * spread[len(spread) // 2] else None


def middle(rows: Floats) -> Floats:
    """A point among the rows that no outlier can move: the medians of a few of them."""
    some = np.sort(rows[:: -(-len(rows) // 15)], axis=0)
    centre: Floats = some[len(some) // 2]
    return centre
