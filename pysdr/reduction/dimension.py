"""Tests of how many directions there are."""

from typing import TYPE_CHECKING

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.random.sample import without_replacement
from pysdr.random.stream import STREAM
from pysdr.reduction.conditioning import DegenerateDataError
from pysdr.reduction.directions import Reduction, reduce
from pysdr.threads import in_order, pieces

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_PERMUTATIONS = 499


def dimension_tests(x: Floats, reduction: Reduction, permutations: int | None) -> "pd.DataFrame":
    """Test d = k for each k below the rank, by the chi-squared limit or by permutation."""
    import pandas as pd
    from scipy.special import chdtrc

    kernel, values, vectors = reduction
    ks = range(vectors.shape[1])
    statistics = np.maximum([kernel.statistic(values, vectors, k) for k in ks], 0)
    table = pd.DataFrame({"d": ks, "statistic": statistics})
    if permutations is None:
        df = np.array([kernel.degrees_of_freedom(k) for k in ks])
        return table.assign(df=df, p_value=chdtrc(df, statistics))
    exceedances = _exceedances(x, reduction, statistics, permutations)
    return table.assign(
        df=pd.array([None] * len(ks), dtype="Int64"), p_value=(1 + exceedances) / (1 + permutations)
    )


def _exceedances(x: Floats, reduction: Reduction, observed: Floats, permutations: int) -> Ints:
    """Count, for each k, the refits that reach the observed statistic.

    A refit keeps the first k scores and permutes the rows of the others. Each permutation is one
    ``sample(n)``, and serves every k.
    """
    z, method = reduction.kernel.z, type(reduction.kernel)
    # The scores must span all of x, beyond the directions that the method identifies.
    scores = (x - z.centre) @ (z.whitener @ np.linalg.qr(reduction.vectors, mode="complete")[0])
    # A refit that equals the observed statistic counts, whichever way it was rounded.
    bars = observed - 1e-9 * np.maximum(observed, 1)

    def reaches(data: Floats, k: int) -> int:
        slices = z.slices._replace(y=np.broadcast_to(z.slices.y, data.shape[:-1]))
        try:
            kernel, values, vectors = reduce(data, slices, method, None)
        except DegenerateDataError:
            # Discrete predictors can be shuffled into collinearity. Counting that is conservative.
            return 1 if data.ndim == 2 else sum(reaches(one, k) for one in data)
        return int(np.count_nonzero(kernel.statistic(values, vectors, k) >= bars[k]))

    def work(orders: Ints) -> list[int]:
        data, counts = scores[orders], []
        for k in range(len(observed)):
            counts.append(reaches(data, k))
            data[..., k] = scores[:, k]
        return counts

    batches = (
        np.array([without_replacement(STREAM, z.n, z.n) for _ in range(batch.start, batch.stop)])
        for batch in pieces(permutations, 2**17 // x.size)
    )
    total = np.zeros(len(observed), np.int64)
    with STREAM.all_or_nothing():
        in_order(work, batches, lambda counts: np.add(total, counts, out=total))
    return total
