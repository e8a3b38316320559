"""``sample``."""

from reprlib import repr as brief
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.frames import is_series
from pysdr.inputs.labels import require_same_rows
from pysdr.inputs.memory import require_memory
from pysdr.inputs.numeric import as_vector, is_categorical
from pysdr.inputs.scalars import as_count, as_flag, as_number, plain
from pysdr.random.indices import with_replacement, without_replacement
from pysdr.random.stream import current_stream
from pysdr.random.weighted import weighted_picks

_LARGEST_POPULATION = 4_500_000_000_000_000  # R's limit.


def sample(
    x: ArrayLike, size: float | None = None, replace: bool = False, prob: ArrayLike | None = None
) -> Any:
    """Draw a random sample or a permutation, as R's ``sample`` does.

    Parameters
    ----------
    x : int or array_like of shape (m,)
        The items. An integer m means 1, ..., m as in R, so subtract 1 to index with the result.
    size : int, optional
        How many; all by default. A fraction is cut off.
    replace : bool
        Whether an item may be drawn again.
    prob : array_like of shape (m,), optional
        A weight for each item. They need not add up to 1.

    Returns
    -------
    ndarray of shape (size,), or a Series if `x` is one

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> sample(10)
    array([ 9,  4,  7,  1,  2,  5,  3, 10,  6,  8])
    """
    items = _items(x)
    m = as_count(x, "x", most=_LARGEST_POPULATION) if items is None else len(items)
    count = m if size is None else int(as_number(size, "size", least=0))
    replace = as_flag(replace, "replace")
    if count > m and not (replace and m):
        raise ValueError(
            f"size must be at most the {m} items of x{' unless replace is true' * bool(m)}; "
            f"got {count}"
        )
    require_memory((3 if replace else 16) * count, f"size = {count:,}")
    stream = current_stream()
    with stream.lock:
        if prob is None:
            picks = (with_replacement if replace else without_replacement)(stream, m, count)
        else:
            weights = _weights(prob, x, m, 1 if replace else max(count, 1))
            picks = weighted_picks(stream, weights, count, replace)
    return picks + 1 if items is None else items.take(picks)


def _weights(prob: object, x: object, m: int, needed: int) -> Floats:
    weights = as_vector(prob, "prob")
    require_same_rows(x, m, prob, len(weights), ("x", "prob"))
    if weights.min() < 0 or weights.max() > 1e300 / m:
        raise ValueError(f"prob must be at least 0, with a finite sum; got {brief(prob)}")
    if (positive := np.count_nonzero(weights)) < needed:
        raise ValueError(f"prob must have at least {needed} positive values; got {positive}")
    return weights


def _items(x: object) -> Any:
    """Return the items as something with ``take``, or None if x is a single value."""
    if is_series(x) or is_categorical(x):
        return x
    if isinstance(x, str):
        return np.array([x])
    if isinstance(x, list | tuple) and len({isinstance(plain(item), str) for item in x}) > 1:
        return np.array(x, dtype=object)  # NumPy would turn the numbers among them into text.
    items = np.asanyarray(x)
    if items.ndim > 1 and items.shape[1:] != (1,):
        raise ValueError(
            f"x must be a count or a vector; got shape {items.shape}. "
            "To sample rows, index with sample(len(x)) - 1"
        )
    return np.ravel(items) if items.ndim else None
