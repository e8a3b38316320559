"""``sample``."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Ints
from pysdr.inputs.frames import is_series
from pysdr.inputs.memory import require_memory
from pysdr.inputs.scalars import as_count, as_flag, as_number, plain
from pysdr.random.stream import Stream, current_stream

_LARGEST_POPULATION = 4_500_000_000_000_000  # R's limit.
_MOST_ATTEMPTS = 2**15


def sample(x: ArrayLike, size: float | None = None, replace: bool = False) -> Any:
    """Draw a random sample or a permutation, as R's ``sample`` does.

    Parameters
    ----------
    x : int or array_like of shape (m,)
        The items. An integer m means 1, ..., m as in R, so subtract 1 to index with the result.
    size : int, optional
        How many; all by default. A fraction is cut off.
    replace : bool
        Whether an item may be drawn again.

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
        picks = (with_replacement if replace else without_replacement)(stream, m, count)
    return picks + 1 if items is None else items.take(picks)


def with_replacement(stream: Stream, m: int, size: int) -> Ints:
    """Draw indices below m."""
    picks = np.empty(size, np.int64)
    done = 0
    while done < size:
        # No more attempts than picks still needed, so the stream stops where R's does.
        attempts = min(size - done, _MOST_ATTEMPTS)
        if stream.rounding:
            found = _rounded(stream, m, attempts)
        else:
            found = _attempts(stream, (m - 1).bit_length(), attempts)
            found = found.compress(found < m)
        picks[done : done + len(found)] = found
        done += len(found)
    return picks


def without_replacement(stream: Stream, m: int, size: int) -> Ints:
    """Draw distinct indices below m."""
    if m > 10**7 and size <= m / 2:
        # Here R does not list the items: it draws with replacement, and skips repeats.
        seen: dict[int, None] = {}
        while len(seen) < size:
            seen.update(dict.fromkeys(with_replacement(stream, m, size - len(seen)).tolist()))
        return np.fromiter(seen, np.int64, size)

    # Each pick changes places with the last item left, so the picks collect at the end.
    items = np.arange(m)
    pool, left = items.data, m
    while left > m - size:
        bits = (left - 1).bit_length()
        attempts = min(left - (m - size), left - (1 << bits) // 2, _MOST_ATTEMPTS)
        if stream.rounding:
            candidates = _rounded(stream, left - np.arange(attempts), attempts)
        else:
            candidates = _attempts(stream, bits, attempts)
        for index in candidates.tolist():
            if index < left:
                left -= 1
                pool[index], pool[left] = pool[left], pool[index]
    return items[left:][::-1]


def _attempts(stream: Stream, bits: int, count: int) -> Ints:
    """Draw numbers of so many bits, each joined from the top halves of successive words."""
    halves = (stream.words(count * (bits // 16 + 1)) >> 16).reshape(count, -1)
    joined = halves[:, 0]
    for column in range(1, halves.shape[1]):
        joined = joined << 16 | halves[:, column]
    return joined & (1 << bits) - 1


def _rounded(stream: Stream, m: int | Ints, count: int) -> Ints:
    """Draw indices below m as R did before 3.6; one uniform is too coarse past R's integers."""
    if np.max(m) < 2**31:
        return (m * stream.uniforms(count)).astype(np.int64)
    coarse, fine = stream.uniforms(2 * count).reshape(count, 2).T
    indices: Ints = (m * ((np.floor(2**25 * coarse) + fine) / 2**25)).astype(np.int64)
    return indices


def _items(x: object) -> Any:
    """Return the items as something with ``take``, or None if x is a single value."""
    if is_series(x):
        return x
    if isinstance(x, list | tuple) and len({isinstance(plain(item), str) for item in x}) > 1:
        return np.array(x, dtype=object)  # NumPy would turn the numbers among them into text.
    items = np.asanyarray(x)
    if items.ndim > 1 and items.shape[1:] != (1,):
        raise ValueError(
            f"x must be a count or a vector; got shape {items.shape}. "
            "To sample rows, index with sample(len(x)) - 1"
        )
    return np.ravel(items) if items.ndim else None
