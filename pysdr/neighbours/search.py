"""Find the nearest neighbours by the cheapest search that can settle each test row."""

import math
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.ranking import choose_among
from pysdr.neighbours.screen import Screen
from pysdr.threads import in_order, pieces

_SHARD_VALUES = 2**20
_SHARD_ROWS = 2**10  # For each neighbour wanted, so that merging costs little.


class Search(Protocol):
    """Takes up to ``block_size`` test rows; returns those it resolved, and their neighbours."""

    @property
    def block_size(self) -> int: ...
    def __call__(self, test: Floats) -> tuple[Ints, Ints]: ...


def search(
    test: Floats,
    train: Floats,
    k: int,
    use: Callable[[Ints, Ints], None],
    largest: Callable[[], float],
) -> None:
    """Call ``use(test rows, their k neighbours in no set order)``, on threads, until all are done.

    ``largest`` bounds the size of every value, and raises if there is a bad one.
    """
    waiting = np.ones(len(test), bool)
    eligible = None

    def deliver(queries: Ints, neighbours: Ints) -> None:
        use(queries, neighbours if eligible is None else eligible[neighbours])
        waiting[queries] = False

    def finishes(method: Search) -> bool:
        def work(queries: Ints) -> None:
            resolved, neighbours = method(test[queries])
            deliver(queries[resolved], neighbours)

        left = np.flatnonzero(waiting)
        in_order(work, (left[block] for block in pieces(len(left), method.block_size)))
        return not waiting.any()

    # Small inputs do not wait for SciPy to load.
    if len(test) <= 4 and train.size > 2**15:
        from pysdr.neighbours.spatial import Scan

        finishes(Scan(train, k, largest))
        return

    bound = largest()
    eligible = _without_surplus_copies(train, k)
    if eligible is not None:
        train = train[eligible]

    if _tree_pays(train, len(test), k + 1, built=False):
        from pysdr.neighbours.spatial import Tree

        tree = Tree(train, k, len(test))
        while not finishes(tree):
            tree.width *= 4
            if not _tree_pays(train, int(waiting.sum()), tree.width, built=True):
                break
        else:
            return

    # Few test rows make one block, which would leave all threads but one idle.
    shard = max(_SHARD_VALUES // train.shape[1], _SHARD_ROWS * k)
    if len(test) <= 256 and len(train) > shard:
        left = np.flatnonzero(waiting)
        deliver(left, _by_shards(test[left], train, k, bound, shard))
        return

    if train.shape[1] < 2**14:  # Beyond this, float32's error bound excludes almost nothing.
        screen = Screen(train, k, bound, np.float32)
        if finishes(screen):
            return
        # A tight cluster far from the centre defeats the screen, but not one centred on it.
        for queries, rows in _clusters(test, train, k, np.flatnonzero(waiting), screen.centre):
            search(
                test[queries], train[rows], k, _relabelled(deliver, queries, rows), lambda: bound
            )
    if waiting.any():
        finishes(Screen(train, k, bound, np.float64))


def _by_shards(test: Floats, train: Floats, k: int, bound: float, shard: int) -> Ints:
    """Search parts of the training rows on threads, and choose among the parts' neighbours."""
    best = np.empty((len(test), 0), np.int64)

    def work(rows: slice) -> Ints:
        found = np.empty((len(test), k), np.int64)
        search(test, train[rows], k, found.__setitem__, lambda: bound)
        found += rows.start
        return found

    def merge(found: Ints) -> None:
        nonlocal best
        best = choose_among(test, train, np.hstack((best, found)), k)

    in_order(work, pieces(len(train), shard), merge)
    return best


def _relabelled(
    use: Callable[[Ints, Ints], None], queries: Ints, rows: Ints
) -> Callable[[Ints, Ints], None]:
    return lambda some, neighbours: use(queries[some], rows[neighbours])


def _tree_pays(train: Floats, m: int, width: int, *, built: bool) -> bool:
    """Compare rough costs in nanoseconds. A wrong guess costs time and changes no result."""
    n, p = train.shape
    if width * 8 > n or p > 16:
        return False
    tree = (0 if built else 150 * n) + m * (width + 5) * (40 + 5 * 2**p)
    return bool(tree < 3 * n * p + m * (n * (0.25 + 0.015 * p) + 100 * width))


def _clusters(
    test: Floats, train: Floats, k: int, queries: Ints, centre: Floats
) -> Iterator[tuple[Ints, Ints]]:
    """Yield groups of test rows that lie close together, with training rows enough for them.

    If k training rows lie within r of a point, then any test row within r of it has its
    neighbours within 2r of itself, and so within 3r of the point.
    """
    from scipy.spatial.distance import cdist

    misses = 0
    while len(queries) and misses < 4:
        point = test[queries[:1]]
        radius = math.dist(point[0], centre) / 20
        near = cdist(point, test[queries])[0] <= radius
        group, queries = queries[near], queries[~near]
        if len(group) >= 8 and radius > 1e-140:
            distances = cdist(point, train)[0]
            rows = np.flatnonzero(distances <= 3.001 * radius)
            if np.count_nonzero(distances <= radius) >= k and len(rows) < 0.9 * len(train):
                yield group, rows
                continue
        misses += 1


def _without_surplus_copies(train: Floats, k: int) -> Ints | None:
    """List the rows, less any with k identical rows before it, or None if none is found.

    Those rows lose every tie, so they can never be neighbours.
    """
    some = np.sort(train[:: -(-len(train) // 2**12), 0])
    if (some[1:] != some[:-1]).all():  # Copies too rare to show here cost the search little.
        return None
    hashes = np.einsum("ij,j->i", train, np.sin(np.arange(1.0, train.shape[1] + 1)))
    ordered = np.sort(hashes)
    if not (ordered[k:] == ordered[:-k]).any():
        return None
    order = hashes.argsort(kind="stable")
    rows = train[order]
    changes = np.concatenate(([0], (rows[1:] != rows[:-1]).any(axis=1).cumsum()))
    return np.sort(np.concatenate((order[:k], order[k:][changes[k:] != changes[:-k]])))
