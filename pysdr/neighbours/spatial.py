"""Propose neighbours with SciPy's distances, which differ from the exact rule only by rounding."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.ranking import choose


class Tree:
    """A k-d tree, for few predictors. It gives up where ties run past ``width`` candidates."""

    def __init__(self, train: Floats, k: int, m: int) -> None:
        self._train, self._k, self.width = train, k, k + 1
        leaf = 16 if 8 * m > len(train) else 48  # Larger leaves build faster and search slower.
        self._tree = cKDTree(train, leafsize=leaf, balanced_tree=False, compact_nodes=False)

    @property
    def block_size(self) -> int:
        return max(2**14 // (self.width * self._train.shape[1]), 16)

    def __call__(self, test: Floats) -> tuple[Ints, Ints]:
        """Return which test rows were resolved, and their neighbours."""
        k = self._k
        distances, rows = map(np.asarray, self._tree.query(test, self.width))
        within = distances <= _past_rounding(distances[:, k - 1 : k])
        resolved = np.flatnonzero(~within[:, -1])
        tied = resolved[within[resolved, k]]
        if tied.size:
            queries, columns = np.nonzero(within[tied])
            rows[tied, :k] = choose(
                test[tied], self._train, queries, rows[tied[queries], columns], k
            )
        return resolved, rows[resolved, :k]


class Scan:
    """Every distance, for so few test rows that no preparation would pay, nor a check of x.

    Bad values show in the distances, and then ``check`` is called to name them.
    """

    block_size = 4

    def __init__(self, train: Floats, k: int, check: Callable[[], object]) -> None:
        self._train, self._k, self._check = train, k, check

    def __call__(self, test: Floats) -> tuple[Ints, Ints]:
        """Return the positions of the test rows, and their neighbours."""
        distances, k = cdist(test, self._train, "sqeuclidean"), self._k
        if not 1e-200 < distances.max() < 1e200:
            self._check()
        reach = _past_rounding(np.partition(distances, k - 1)[:, k - 1 : k])
        queries, rows = np.divmod(np.flatnonzero(distances <= reach), len(self._train))
        return np.arange(len(test)), choose(test, self._train, queries, rows, k)


def _past_rounding(distances: Floats) -> Floats:
    """Add far more than a different order of summation, or underflow, could account for."""
    return distances * (1 + 1e-9) + 1e-155
