"""Propose neighbours with a k-d tree, whose distances differ from the exact rule by rounding."""

from functools import partial
from typing import Any

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.bound import past_rounding
from pysdr.neighbours.job import Job
from pysdr.neighbours.ranking import choose

# Rough costs in nanoseconds, from the benchmarks. A wrong guess costs time and changes no result.
_BUILD_A_ROW = 150
_REPORT_A_ROW = 40
_VISIT_A_CELL = 5  # A query visits about 2^p cells for each row that it reports.
_SCREEN_A_PAIR = 0.3
_SCREEN_A_NEIGHBOUR = 100
_MOST_COLUMNS = 16


def tree_pays(job: Job, width: int | None = None) -> bool:
    """Whether a tree beats the screen: to build, or once built to report ``width`` rows a query."""
    (n, p), m = job.train.shape, len(job.waiting)
    build, width = (_BUILD_A_ROW * n, job.k + 1) if width is None else (0, width)
    if width * 8 > n or p > _MOST_COLUMNS:
        return False
    query = (width + 5) * (_REPORT_A_ROW + _VISIT_A_CELL * 2**p)
    return bool(build + m * query < m * (n * _SCREEN_A_PAIR + width * _SCREEN_A_NEIGHBOUR))


def search_tree(job: Job) -> None:
    """Ask for one row more than k. Where that ties with the k-th, ask again for more."""
    from scipy.spatial import cKDTree

    job.prepare()
    # Larger leaves build faster and search slower.
    leaf = 16 if 8 * len(job.test) > len(job.train) else 48
    tree = cKDTree(job.train, leafsize=leaf, balanced_tree=False, compact_nodes=False)
    width = job.k + 1
    while tree_pays(job, width):
        block = max(2**14 // (width * job.train.shape[1]), 16)
        job.settle(partial(query_tree, tree, job.train, job.k, width), block)
        width *= 4


def query_tree(tree: Any, train: Floats, k: int, width: int, test: Floats) -> tuple[Ints, Ints]:
    """Settle the test rows whose ties end within ``width`` candidates."""
    distances, rows = tree.query(test, width)
    within = distances <= past_rounding(distances[:, k - 1 : k])
    settled = np.flatnonzero(~within[:, -1])
    tied = settled[within[settled, k]]
    if tied.size:
        queries, columns = np.nonzero(within[tied])
        rows[tied, :k] = choose(test[tied], train, queries, rows[tied[queries], columns], k)
    return settled, rows[settled, :k]
