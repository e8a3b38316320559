"""How many directions there are, for the methods that have a statistic."""

from typing import TYPE_CHECKING

import numpy as np

from pysdr.arrays import Floats
from pysdr.progress import progress
from pysdr.reduction.estimate import Estimate
from pysdr.reduction.methods.base import KernelMethod
from pysdr.reduction.permutation import PermutationTest

if TYPE_CHECKING:
    import pandas as pd

USUAL_PERMUTATIONS = 499


class DimensionTests:
    """Tests of "d = k" against "more than k", for each k that the method can identify."""

    def __init__(self, method: KernelMethod, x: Floats, estimate: Estimate) -> None:
        (n, p), slices, z = x.shape, estimate.slices, method.standardised(x)
        ks = range(method.rank(p, slices.h))
        scores = (x - estimate.centre) @ estimate.directions
        self._test = PermutationTest(method, z, slices, scores, method.strata(n))
        self._df = [method.degrees_of_freedom(p, slices.h, k) for k in ks]
        self._name = method.name

    def table(self, permutations: int, seed: int) -> "pd.DataFrame":
        import pandas as pd

        ks = range(len(self._df))
        p_values = [np.nan] * len(ks)
        if permutations:
            with progress(permutations * len(ks), "refits") as advance:
                p_values = [self._test.p_value(k, permutations, seed, advance) for k in ks]
        columns = {"d": ks, "statistic": self._test.statistics, "p_value": p_values}
        df = pd.array(self._df, dtype="Int64")
        return pd.DataFrame({**columns, "df": df, "p_normal": self._normal_theory()})

    def first_kept(self, alpha: float, permutations: int, seed: int) -> int:
        """The first d that is not rejected, or else the largest."""
        rank = len(self._df)
        if not permutations:
            if self._df[0] is None:
                raise ValueError(
                    f"permutations must be above 0: method {self._name!r} has no chi-squared test"
                )
            return int((self._normal_theory() <= alpha).cumprod().sum())
        if alpha < 1 / (permutations + 1):
            raise ValueError(
                f"permutations must be at least 1/alpha - 1, or no test can reject; "
                f"got {permutations} with alpha = {alpha}"
            )
        with progress(None, "refits") as advance:
            kept = (
                k
                for k in range(rank)
                if self._test.p_value(k, permutations, seed, advance, alpha) > alpha
            )
            return next(kept, rank)

    def _normal_theory(self) -> Floats:
        from scipy.special import chdtrc

        return np.asarray(chdtrc(np.array(self._df, float), self._test.statistics), np.float64)
