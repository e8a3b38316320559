"""One search for neighbours, as the strategies share it."""

import math
from collections.abc import Callable

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.errors import NotFiniteError
from pysdr.threads import in_order, pieces

# Takes a block of test rows; returns the positions that it settled, and their k neighbours.
Finder = Callable[[Floats], tuple[Ints, Ints]]

# Copies too rare to show among this many rows cost a search little.
_SAMPLED_ROWS = 2**12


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
    squares = sum(float(np.einsum("ij,ij", rows, rows)) for rows in (test, train))
    if not 1e-270 < squares < 1e300 and (test.any() or train.any()):
        if not np.isfinite(train).all():
            raise NotFiniteError("xtrain must be finite")
        raise ValueError(
            "xtest and xtrain must have squared distances that fit in float64; the largest value "
            f"is {max(np.abs(test).max(), np.abs(train).max()):.3g}. Rescale both by one factor"
        )
    return math.sqrt(squares) or 1.0


def middle(rows: Floats) -> Floats:
    """A point among the rows that no outlier can move: the medians of a few of them."""
    some = np.sort(rows[:: -(-len(rows) // 15)], axis=0)
    centre: Floats = some[len(some) // 2]
    return centre
