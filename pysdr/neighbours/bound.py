"""How far rounding can move a score from a matrix product, so that no neighbour is lost.

Centre and scale a test row to a and a training row to b, with A = |a|^2 and B = |b|^2. Let D be
their distance by the exact rule, in the same units, and u the unit roundoff of the product. The
score is s/2, where s = (1 - e) B - 2 a.b and e = (6p + 32) u.

Rounding a and b costs at most 4u (A + B), the norms (p + 2) u (A + B), the product in any order of
summation 2 (p + 1) u (A + B), and the exact rule's own arithmetic 2 (p + 2) u (A + B). These total
less than e (A + B). Allowing t for underflow, and since B <= 3 (A + D),

    s + (1 - e) A - t  <=  D  <=  U(s) = (s + (1 + 7e) A + t) / (1 - 6e).

If k rows score at most s, the k-th distance is at most U(s), and so every true neighbour scores
at most U(s) - (1 - e) A + t. That limit does not involve B, so an outlier cannot loosen it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Bound(NamedTuple):
    """The e and t above."""

    error: float
    underflow: float

    @classmethod
    def of(cls, dtype: type[np.float32 | np.float64], p: int, unit: float = 1.0) -> "Bound":
        """For p columns in this precision, after multiplying them by ``unit``."""
        limits = np.finfo(dtype)
        tiny = float(limits.tiny) + 5e-324 * unit * unit
        return cls((3 * p + 16) * float(limits.eps), 8 * (p + 1) * tiny)

    def limit(self, kth: NDArray[Any], norms: NDArray[Any]) -> NDArray[Any]:
        """The most that a neighbour can score, given each test row's A and k-th lowest score."""
        e, t = self
        slope = 1 / (1 - 6 * e)
        slack = (slope * (1 + 7 * e) - (1 - e)) * norms + (slope + 1) * t
        return np.asarray(slope * kth + slack / 2)


def past_rounding(distances: NDArray[Any]) -> NDArray[Any]:
    """For distances worked out directly: add far more than another order of summation could."""
    return np.asarray(distances * (1 + 1e-9) + 1e-155)
