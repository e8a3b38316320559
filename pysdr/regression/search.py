"""Find the nearest neighbours by the cheapest search that can settle each test row."""

import math
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.regression.screen import Screen
from pysdr.threads import in_order, pieces


class Search(Protocol):
    """Takes up to ``block_size`` test rows; returns those it resolved, and their neighbours."""

    @property
    def block_size(self) -> int: ...
    def __call__(self, test: Floats) -> tuple[Ints, Ints]: ...


def search(test: Floats, train: Floats, k: int, use: Callable[[Ints, Ints], None]) -> None:
    """Call ``use(test rows, their k neighbours in order)``, on threads, until all are done."""
    largest = _size_bound(test, train)
    eligible = _without_surplus_copies(train, k) if len(test) > 4 else None
    if eligible is not None:
        train = train[eligible]
    waiting = np.ones(len(test), bool)

    def work(job: tuple[Search, Ints]) -> None:
        method, queries = job
        resolved, neighbours = method(test[queries])
        use(queries[resolved], neighbours if eligible is None else eligible[neighbours])
        waiting[queries[resolved]] = False

    for method in _searches(train, k, largest, lambda: int(np.count_nonzero(waiting))):
        queries = np.flatnonzero(waiting)
        in_order(work, ((method, queries[s]) for s in pieces(len(queries), method.block_size)))
        if not waiting.any():
            return


def _searches(train: Floats, k: int, largest: float, left: Callable[[], int]) -> Iterator[Search]:
    """Yield searches in the order to try them. The last always succeeds."""
    n, p = train.shape
    if left() <= 4 and n * p > 2**15:
        from pysdr.regression.spatial import Scan

        yield Scan(train, k)
    if _tree_pays(n, p, left(), k + 1, built=False):
        from pysdr.regression.spatial import Tree

        tree = Tree(train, k)
        yield tree
        while _tree_pays(n, p, left(), 4 * tree.width, built=True):
            tree.width *= 4
            yield tree
    if p < 2**14:  # Beyond this, float32's error bound excludes almost nothing.
        yield Screen(train, k, largest, np.float32)
    yield Screen(train, k, largest, np.float64)


def _tree_pays(n: int, p: int, m: int, width: int, *, built: bool) -> bool:
    """Compare rough costs in nanoseconds. A wrong guess costs time and changes no result."""
    if width * 8 > n or p > 16:
        return False
    tree = (0 if built else 200 * n) + m * (width + 5) * (60 + 8 * 2**p)
    return bool(tree < 3 * n * p + m * (n * (0.2 + 0.01 * p) + 100 * width))


def _size_bound(test: Floats, train: Floats) -> float:
    """Bound every value's size, and refuse units in which all distances would tie."""
    squares = sum(float(np.einsum("ij,ij", rows, rows)) for rows in (test, train))
    if not 1e-270 < squares < 1e300 and (test.any() or train.any()):
        raise ValueError(
            "xtest and xtrain must have squared distances that fit in float64; the largest value "
            f"is {max(np.abs(test).max(), np.abs(train).max()):.3g}. Rescale both by one factor"
        )
    return math.sqrt(squares)


def _without_surplus_copies(train: Floats, k: int) -> Ints | None:
    """List the rows, less any with k identical rows before it, or None if there are no such.

    Those rows lose every tie, so they can never be neighbours.
    """
    first = np.sort(train[:, 0])
    if not (first[k:] == first[:-k]).any():
        return None
    hashes = np.einsum("ij,j->i", train, np.sin(np.arange(1.0, train.shape[1] + 1)))
    ordered = np.sort(hashes)
    if not (ordered[k:] == ordered[:-k]).any():
        return None
    order = hashes.argsort(kind="stable")
    rows = train[order]
    changes = np.concatenate(([0], (rows[1:] != rows[:-1]).any(axis=1).cumsum()))
    return np.sort(np.concatenate((order[:k], order[k:][changes[k:] != changes[:-k]])))
