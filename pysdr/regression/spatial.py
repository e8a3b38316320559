"""Propose neighbours with SciPy's distances, which differ from the exact rule only by rounding."""

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from pysdr.arrays import Floats, Ints
from pysdr.regression.ranking import rank


class Tree:
    """A k-d tree, for few predictors. It gives up where ties run past ``width`` candidates."""

    def __init__(self, train: Floats, k: int) -> None:
        self._train, self._k, self.width = train, k, k + 1
        self._tree = cKDTree(train, leafsize=24, balanced_tree=False)

    @property
    def block_size(self) -> int:
        return max(2**13 // self.width, 16)

    def __call__(self, test: Floats) -> tuple[Ints, Ints]:
        """Return which test rows were resolved, and their neighbours."""
        k = self._k
        distances, rows = map(np.asarray, self._tree.query(test, self.width))
        reach = _past_rounding(distances[:, :k])
        resolved = distances[:, -1] > reach[:, -1]
        close = resolved & (distances[:, 1 : k + 1] <= reach).any(axis=1)
        if close.any():
            queries, columns = np.nonzero(distances[close] <= reach[close, -1:])
            rows[close, :k] = rank(
                test[close], self._train, queries, rows[close][queries, columns], k
            )
        return np.flatnonzero(resolved), rows[resolved, :k]


class Scan:
    """Every distance, for so few test rows that no preparation would pay."""

    def __init__(self, train: Floats, k: int) -> None:
        self._train, self._k = train, k
        self.block_size = 1

    def __call__(self, test: Floats) -> tuple[Ints, Ints]:
        """Return the one test row's position, and its neighbours."""
        distances = cdist(test, self._train, "sqeuclidean")[0]
        reach = _past_rounding(np.partition(distances, self._k - 1)[self._k - 1])
        rows = np.flatnonzero(distances <= reach)
        return np.zeros(1, np.int64), rank(test, self._train, np.zeros_like(rows), rows, self._k)


def _past_rounding(distances: Floats) -> Floats:
    """Add far more than a different order of summation, or underflow, could account for."""
    return distances * (1 + 1e-9) + 1e-155
