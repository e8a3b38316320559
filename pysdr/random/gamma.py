"""The gamma distribution, and the chi-squared and t that are made from it.

Shapes from 1 use algorithm GD of Ahrens and Dieter (1982), and smaller ones their GS (1974). The
letters and constants are the papers'. The order of the arithmetic decides the last bit.
"""

import numpy as np

from pysdr.random import libm
from pysdr.random.exponential import exponential
from pysdr.random.lanes import Cursor, Value, until_accepted
from pysdr.random.poisson import poisson
from pysdr.random.quantile import polynomial

_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)
_TWO = np.float64(2)


def gamma(source: Cursor, a: Value, scale: Value) -> Value:
    varies = (a > 0) & (scale > 0)
    return source.by_case([(varies & (a < 1), _small_shape), (varies & (a >= 1), _gd)], a, scale)


def chi_squared(source: Cursor, df: Value) -> Value:
    return gamma(source, df / 2, _TWO)


def noncentral_chi_squared(source: Cursor, df: Value, ncp: Value) -> Value:
    """A chi-squared on twice a Poisson's degrees of freedom, plus one on ``df``."""
    return chi_squared(source, 2 * poisson(source, ncp / 2)) + chi_squared(source, df)


def student(source: Cursor, df: Value) -> Value:
    z, finite = source.normal(), np.isfinite(df)
    spread = chi_squared(source, np.where(finite, df, 0)) / df
    return np.where(finite, z / np.sqrt(spread), z)


@until_accepted
def _small_shape(source: Cursor, a: Value, scale: Value) -> tuple[Value, Value]:
    """Reject from a power density below 1, and from an exponential one above it."""
    b = 1 + 0.36787944117144233 * a
    p = b * source.uniform()
    above = p >= 1
    logarithm = libm.log(np.where(above, (b - p) / a, p))
    x = np.where(above, -logarithm, libm.exp(logarithm / a))
    return scale * x, exponential(source) >= np.where(above, (1 - a) * np.log(x), x)


def _gd(source: Cursor, a: Value, scale: Value) -> Value:
    """The square of s + t/2 for a normal t: at once if t >= 0, and else if a squeeze allows."""
    s = np.sqrt(a - 0.5)
    t = source.normal()
    x = s + 0.5 * t
    u = source.uniform(where=t < 0)
    doubtful = (t < 0) & ((5.656854 - s * 12) * u > t * t * t)
    return source.redo(doubtful, scale * (x * x), _quotient_test, a, scale, t, u)


def _quotient_test(source: Cursor, a: Value, scale: Value, t: Value, u: Value) -> Value:
    x = np.sqrt(a - 0.5) + 0.5 * t
    accepted = (x > 0) & (np.log(1 - u) <= _log_quotient(a, t))
    return source.redo(~accepted, scale * (x * x), _difference, a, scale)


@until_accepted
def _difference(source: Cursor, a: Value, scale: Value) -> tuple[Value, Value]:
    """Where the density exceeds the normal's, reject from a double exponential hat."""
    s = np.sqrt(s2 := a - 0.5)
    small, medium = a <= 3.686, a <= 13.022
    b = np.where(small, 0.463 + s + 0.178 * s2, np.where(medium, 1.654 + 0.0076 * s2, 1.77))
    sigma = np.where(small, 1.235, np.where(medium, 1.68 / s + 0.275, 0.75))
    c = np.where(
        small, 0.195 / s - 0.079 + 0.16 * s, np.where(medium, 0.062 / s + 0.024, 0.1515 / s)
    )
    e, u = exponential(source), 2 * source.uniform() - 1
    t = b + np.copysign(sigma * e, u)
    q, x = _log_quotient(a, t), s + 0.5 * t
    under_hat = c * np.abs(u) <= np.expm1(q) * np.exp(e - 0.5 * t * t)
    return scale * x * x, (t >= -0.71874483771719) & (q > 0) & under_hat


def _log_quotient(a: Value, t: Value) -> Value:
    """The log of t's density over the normal's."""
    s = np.sqrt(s2 := a - 0.5)
    v = t / (s + s)
    series, exact = 0.5 * t * t * polynomial(_A, v) * v, 0.25 * t * t - s * t + 2 * s2 * np.log1p(v)
    return polynomial(_Q, 1 / a) / a + np.where(np.abs(v) <= 0.25, series, exact)
