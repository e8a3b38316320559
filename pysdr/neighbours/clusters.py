"""A tight cluster far from the centre defeats the screen, but not a screen centred on it."""

import math

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.job import Job, middle
from pysdr.neighbours.screen import Screen

_TIGHT = 1 / 20  # A cluster's radius, as a share of its distance from the centre.
_LEAST_TEST_ROWS = 8  # Fewer do not repay a screen of their own.
_MOST_MISSES = 4


def search_clusters(job: Job) -> None:
    """Screen each tight group of waiting rows against the training rows around it.

    If k training rows lie within r of a point, then any test row within r of it has its
    neighbours within 2r of itself, and so within 3r of the point.
    """
    from scipy.spatial.distance import cdist

    queries, centre, misses = job.waiting, middle(job.train), 0
    while len(queries) and misses < _MOST_MISSES:
        point = job.test[queries[:1]]
        radius = _TIGHT * math.dist(point[0], centre)
        near = cdist(point, job.test[queries])[0] <= radius
        group, queries = queries[near], queries[~near]
        if len(group) >= _LEAST_TEST_ROWS and radius > 1e-140:
            distances = cdist(point, job.train)[0]
            if np.count_nonzero(distances <= radius) >= job.k:
                _screen_among(job, group, np.flatnonzero(distances <= 3.001 * radius))
                continue
        misses += 1


def _screen_among(job: Job, queries: Ints, rows: Ints) -> None:
    train = job.train[rows]
    screen = Screen(train, job.k, job.size)

    def find(test: Floats) -> tuple[Ints, Ints]:
        settled, neighbours = screen(test)
        return settled, rows[neighbours]

    job.settle(find, screen.block, queries)
