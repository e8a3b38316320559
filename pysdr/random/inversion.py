"""Inversion for counts: add up probabilities from 0 until they pass a uniform."""

from collections.abc import Callable

import numpy as np

from pysdr.random.lanes import Value


def invert(
    u: Value, first: Value, ratio: Callable[[int], Value], largest: int
) -> tuple[Value, Value]:
    """Return the counts, and which are at most ``largest``. ``ratio(k)`` is P(k) / P(k - 1)."""
    counts, term, total = np.int8(0), first, first
    for k in range(1, largest + 2):
        beyond = u >= total
        if not np.count_nonzero(beyond):
            break
        counts = counts + beyond
        term = term * ratio(k)
        total = total + term
    return counts + 0 * u, counts <= largest
