"""Score every training row where it lies, in float64. This needs no set-up and never gives up."""

import math
from collections.abc import Callable

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.bound import Bound
from pysdr.neighbours.job import Job, middle, size_bound
from pysdr.neighbours.ranking import choose, choose_among
from pysdr.threads import in_order, pieces

_BLOCK = 32  # Test rows at a time.
_SHARD_SCORES = 2**19  # Scores, and values of x, that a thread holds at once.
_SHARD_VALUES = 2**20
# Rows this many times further from 0 than from their middle are centred, to keep the bound tight.
_FAR_FROM_ZERO = 1e3


def scan(job: Job) -> None:
    train, k = job.train, job.k

    def find(test: Floats) -> tuple[Ints, Ints]:
        rows = min(_SHARD_SCORES // len(test), _SHARD_VALUES // train.shape[1])
        best: list[Ints] = []

        def merge(found: Ints) -> None:
            best[:] = [choose_among(test, train, np.hstack((*best, found)), k) if best else found]

        def work(shard: slice) -> Ints:
            found = _nearest(test, train[shard], k, lambda: size_bound(test, train))
            found += shard.start
            return found

        in_order(work, pieces(len(train), max(rows, 16 * k)), merge)
        return np.arange(len(test)), best[0]

    job.settle(find, _BLOCK)


@np.errstate(all="ignore")
def _nearest(test: Floats, train: Floats, k: int, check: Callable[[], object]) -> Ints:
    """Return the k nearest rows. Bad values show in the norms, and ``check`` then raises."""
    (n, p), centre = train.shape, middle(train)
    a, b = test, train
    if np.abs(centre).max() > _FAR_FROM_ZERO * np.abs(test[0] - centre).max():
        a, b = test - centre, train - centre
    a_norms, b_norms = np.einsum("ij,ij->i", a, a), np.einsum("ij,ij->i", b, b)
    if not 1e-200 < a_norms.max() + b_norms.max() < 1e200:
        check()
    bound = Bound.of(np.float64, p)
    b_norms *= (1 - bound.error) / 2
    scores = a @ b.T
    np.subtract(b_norms, scores, out=scores)

    # The k-th lowest of the minima of groups is cheap, and is at least the k-th lowest score.
    groups = max(math.isqrt(n * k), k)
    minima = scores[:, : n // groups * groups].reshape(len(a), -1, groups).min(axis=1)
    limit = bound.limit(np.partition(minima, k - 1)[:, k - 1], a_norms)
    queries, rows = np.divmod(np.flatnonzero(scores <= limit[:, None]), n)
    return choose(test, train, queries, rows, k)
