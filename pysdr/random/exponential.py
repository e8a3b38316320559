"""The standard exponential: algorithm SA of Ahrens and Dieter (1972)."""

import math

import numpy as np

from pysdr.random.lanes import Cursor, Value

_LOG2 = math.log(2)
# q_k is the sum of log(2)^i / i! for i up to k. Its limit is 1, so take the rest from that.
_Q = np.array(
    [1 - sum(_LOG2**i / math.factorial(i) for i in range(25, k, -1)) for k in range(1, 17)]
)
_MULTIPLES = np.cumsum([0] + [_LOG2] * 40)  # Added one at a time, as that decides the last bit.


def exponential(source: Cursor) -> Value:
    """A uniform's leading zero bits count multiples of log 2. Its other bits give the remainder."""
    fraction, exponent = np.frexp(source.uniform())
    whole = fraction == 0.5  # A power of two belongs to the interval below it.
    u = 2 * fraction - 1 + whole
    return _MULTIPLES[whole - exponent] + source.redo(u > _LOG2, u, _remainder, u)


def _remainder(source: Cursor, u: Value) -> Value:
    """log 2 times the least of k more uniforms, for the first k at which q_k reaches u."""
    return _LOG2 * _least(source, source.uniform(), _Q.searchsorted(u))


def _least(source: Cursor, least: Value, more: Value) -> Value:
    least = np.minimum(least, source.uniform())
    return source.redo(more > 1, least, _least, least, more - 1)
