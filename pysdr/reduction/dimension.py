"""Tests of how many directions there are."""

from typing import TYPE_CHECKING

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.errors import ColumnError
from pysdr.random.indices import without_replacement
from pysdr.random.stream import current_stream
from pysdr.reduction.estimate import Estimate
from pysdr.reduction.methods.base import KernelMethod
from pysdr.reduction.standardise import standardise
from pysdr.threads import in_order, pieces

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_PERMUTATIONS = 499


def dimension_tests(
    method: KernelMethod, x: Floats, estimate: Estimate, permutations: int | None
) -> "pd.DataFrame":
    """Test d = k for each k below the rank, by the chi-squared limit or by permutation."""
    import pandas as pd
    from scipy.special import chdtrc

    (p, rank), slices = estimate.directions.shape, estimate.slices
    ks = range(rank)
    statistics = np.maximum(method.statistics(standardise(x), slices)[:rank], 0)
    table = pd.DataFrame({"d": ks, "statistic": statistics})
    if permutations is None:
        df = np.array([method.degrees_of_freedom(p, slices.h, k) for k in ks])
        return table.assign(df=df, p_value=chdtrc(df, statistics))
    exceedances = _exceedances(method, x, estimate, statistics, permutations)
    return table.assign(
        df=pd.array([None] * len(ks), dtype="Int64"), p_value=(1 + exceedances) / (1 + permutations)
    )


def _exceedances(
    method: KernelMethod, x: Floats, estimate: Estimate, observed: Floats, permutations: int
) -> Ints:
    """Count, for each k, the refits that reach the observed statistic.

    A refit keeps the first k scores and permutes the rows of the others. Each permutation is one
    ``sample(n)``, and serves every k.
    """
    z, stream = standardise(x), current_stream()
    vectors = np.linalg.solve(z.whitener, estimate.directions)
    # The scores must span all of x, beyond the directions that the method identifies.
    scores = (x - z.centre) @ (z.whitener @ np.linalg.qr(vectors, mode="complete")[0])
    # A refit that equals the observed statistic counts, whichever way it was rounded.
    bars = observed - 1e-9 * np.maximum(observed, 1)

    def reaches(data: Floats, k: int) -> int:
        slices = estimate.slices._replace(y=np.broadcast_to(estimate.slices.y, data.shape[:-1]))
        try:
            statistics = method.statistics(standardise(data), slices)
        except ColumnError:
            # Discrete predictors can be shuffled into collinearity. Counting that is conservative.
            return 1 if data.ndim == 2 else sum(reaches(one, k) for one in data)
        return int(np.count_nonzero(statistics[..., k] >= bars[k]))

    def work(orders: Ints) -> list[int]:
        data, counts = scores[orders], []
        for k in range(len(observed)):
            counts.append(reaches(data, k))
            data[..., k] = scores[:, k]
        return counts

    batches = (
        np.array([without_replacement(stream, z.n, z.n) for _ in range(batch.start, batch.stop)])
        for batch in pieces(permutations, 2**17 // x.size)
    )
    total = np.zeros(len(observed), np.int64)
    with stream.all_or_nothing():
        in_order(work, batches, lambda counts: np.add(total, counts, out=total))
    return total
