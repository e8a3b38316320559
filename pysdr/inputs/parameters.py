"""The parameters of a distribution, recycled as R recycles them."""

import math

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.memory import require_memory
from pysdr.inputs.numeric import as_floats, as_vector, flattened, require_finite
from pysdr.inputs.scalars import as_count, as_number


def as_draw_count(n: object) -> int:
    count = as_count(n, "n", least=0)
    require_memory(2 * count, f"n = {count:,}")
    return count


def as_parameter(
    value: object,
    name: str,
    n: int,
    least: float = -math.inf,
    most: float = math.inf,
    *,
    strictly: bool = False,
    infinite: bool = False,
) -> Floats:
    """Return a vector of length 1 or n, from ``least`` (or ``strictly`` above it) to ``most``."""
    if infinite:
        values = flattened(as_floats(value, name), name)
        require_finite(np.where(np.isinf(values), 0, values), value, name)
    elif isinstance(value, int | float | complex | str):
        values = np.array([as_number(value, name)])
    else:
        values = as_vector(value, name)
    low, high = (values[0],) * 2 if len(values) == 1 else (values.min(), values.max())
    if low < least or (strictly and low == least):
        raise ValueError(f"{name} must be {'above' if strictly else 'at least'} {least}; got {low}")
    if high > most:
        raise ValueError(f"{name} must be at most {most}; got {high}")
    if low == high:
        return values[:1]
    require_memory(4 * n, f"n = {n:,}")
    return np.resize(values, max(n, 1))
