"""Indices drawn with equal probabilities."""

from collections.abc import Iterable

import numpy as np

from pysdr.arrays import Ints
from pysdr.random.lanes import Value
from pysdr.random.stream import Stream

_MOST_ATTEMPTS = 2**15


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
    halves = (stream.words(count * (bits // 16 + 1)) >> 16).reshape(count, -1)
    attempts: Ints = join_halves(halves.T, bits)
    return attempts


def join_halves(halves: Iterable[Value], bits: int) -> Value:
    """Make a number of so many bits from the top halves of successive words."""
    joined, *rest = halves
    for half in rest:
        joined = joined << 16 | half
    return joined & (1 << bits) - 1


def _rounded(stream: Stream, m: int | Ints, count: int) -> Ints:
    """Draw indices below m as R did before 3.6; one uniform is too coarse past R's integers."""
    if np.max(m) < 2**31:
        return (m * stream.uniforms(count)).astype(np.int64)
    coarse, fine = stream.uniforms(2 * count).reshape(count, 2).T
    indices: Ints = (m * ((np.floor(2**25 * coarse) + fine) / 2**25)).astype(np.int64)
    return indices
