"""Score every training row where it lies, in float64. This needs no set-up and never gives up."""

import math
from collections.abc import Callable

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.bound import Bound, past_rounding
from pysdr.neighbours.job import Job, offset, size_bound
from pysdr.neighbours.ranking import choose

# The scores; the most that a neighbour can score, given the k-th lowest; and their size.
Scores = tuple[Floats, Callable[[Floats], Floats], float]

_BLOCK = 32  # Test rows at a time.
_SHARD_SCORES = 2**19  # Scores, and values of x, that a thread holds at once.
_SHARD_VALUES = 2**20
# For so few test rows, the distances cost less than the training rows' lengths. Small inputs do
# not wait for SciPy to load.
_DIRECT_TEST_ROWS, _DIRECT_VALUES = 3, 2**17


def scan(job: Job) -> None:
    m, (n, p), k = min(len(job.waiting), _BLOCK), job.train.shape, job.k
    score = _distances if m <= _DIRECT_TEST_ROWS and n * p >= _DIRECT_VALUES else _products

    @np.errstate(all="ignore")
    def nearest(test: Floats, train: Floats) -> Ints:
        scores, limit, largest = score(test, train)
        if not 1e-200 < largest < 1e200:  # Bad values show here, without a pass of their own.
            size_bound(test, job.train)
        # The k-th lowest of the minima of groups is cheap, and at least the k-th lowest score.
        groups = max(math.isqrt(len(train) * k), k)
        grouped = scores[:, : len(train) // groups * groups].reshape(len(test), -1, groups)
        kth = np.partition(grouped.min(axis=1), k - 1)[:, k - 1]
        queries, rows = np.divmod(np.flatnonzero(scores <= limit(kth)[:, None]), len(train))
        return choose(test, train, queries, rows, k)

    job.settle(job.by_shards(nearest, min(_SHARD_SCORES // max(m, 1), _SHARD_VALUES // p)), _BLOCK)


def _distances(test: Floats, train: Floats) -> Scores:
    from scipy.spatial.distance import cdist

    distances = cdist(test, train, "sqeuclidean")
    return distances, past_rounding, distances.max()


def _products(a: Floats, b: Floats) -> Scores:
    if (centre := offset(b)) is not None:
        a, b = a - centre, b - centre
    a_norms, b_norms = np.einsum("ij,ij->i", a, a), np.einsum("ij,ij->i", b, b)
    bound, largest = Bound.of(np.float64, a.shape[1]), a_norms.max() + b_norms.max()
    scores = a @ b.T
    np.subtract((1 - bound.error) / 2 * b_norms, scores, out=scores)
    return scores, lambda kth: bound.limit(kth, a_norms), largest
