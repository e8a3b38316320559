"""The Poisson distribution: algorithm PD of Ahrens and Dieter (1982), in the paper's letters."""

import math

import numpy as np

from pysdr.random.exponential import exponential
from pysdr.random.inversion import invert
from pysdr.random.lanes import Cursor, Value, until_accepted
from pysdr.random.quantile import polynomial

_A = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_FACTORIALS = np.array([math.factorial(k) for k in range(10)])


def poisson(source: Cursor, mu: Value) -> Value:
    return source.by_case([((mu > 0) & (mu < 10), _small_mean), (mu >= 10, _large_mean)], mu)


@until_accepted
def _small_mean(source: Cursor, mu: Value) -> tuple[Value, Value]:
    return invert(source.uniform(), np.exp(-mu), lambda k: mu / k, 35)


def _large_mean(source: Cursor, mu: Value) -> Value:
    """A normal, rounded down: at once from about the mean up, and else if a squeeze allows."""
    k = np.floor(mu + np.sqrt(mu) * source.normal())
    low, gap = k < np.floor(mu - 1.1484), mu - k
    u = source.uniform(where=low & (k >= 0))
    doubtful = low & ((k < 0) | (6 * mu * mu * u < gap * gap * gap))
    return source.redo(doubtful, k, _quotient_test, mu, k, u)


def _quotient_test(source: Cursor, mu: Value, k: Value, u: Value) -> Value:
    px, py, fx, fy = _probabilities(mu, k)
    accepted = (k >= 0) & (fy - u * fy <= py * np.exp(px - fx))
    return source.redo(~accepted, k, _difference, mu)


@until_accepted
def _difference(source: Cursor, mu: Value) -> tuple[Value, Value]:
    """Where the Poisson exceeds the normal, reject from a double exponential hat."""
    e, u = exponential(source), 2 * source.uniform() - 1
    t = 1.8 + np.copysign(e, u)
    k = np.floor(mu + np.sqrt(mu) * t)
    px, py, fx, fy = _probabilities(mu, k)
    return k, (t > -0.6744) & (0.1069 / mu * np.abs(u) <= py * np.exp(px + e) - fy * np.exp(fx + e))


def _probabilities(mu: Value, k: Value) -> tuple[Value, Value, Value, Value]:
    """The Poisson's probability of k is py exp(px), and the rounded normal's is fy exp(fx)."""
    gap, delta = mu - k, 1 / (12 * k)
    v = gap / k
    stirling = np.where(np.abs(v) <= 0.25, k * v * v * polynomial(_A, v), k * np.log1p(v) - gap)
    px = np.where(k < 10, -mu, stirling - (delta - 4.8 * delta**3))
    exact = mu ** np.minimum(k, 9) / _FACTORIALS.take(np.int64(k), mode="clip")
    py = np.where(k < 10, exact, 1 / np.sqrt(2 * np.pi * k))

    b1 = 1 / (24 * mu)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    c2, c1, c0 = b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3
    x = (0.5 - gap) ** 2 / mu
    return px, py, -0.5 * x, (((c3 * x + c2) * x + c1) * x + c0) / np.sqrt(2 * np.pi * mu)
