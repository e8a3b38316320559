"""The binomial: inversion, or algorithm BTPE of Kachitvichyanukul and Schmeiser (1988)."""

import numpy as np

from pysdr.random.inversion import invert
from pysdr.random.lanes import Cursor, Value, piecewise, until_accepted


def binomial(source: Cursor, n: Value, prob: Value) -> Value:
    """Count the rarer outcome."""
    p = np.minimum(prob, 1 - prob)
    mean = n * p
    counts = source.by_case([((mean > 0) & (mean < 30), _small_mean), (mean >= 30, _btpe)], n, p)
    return np.where(prob > 0.5, n - counts, counts)


@until_accepted
def _small_mean(source: Cursor, n: Value, p: Value) -> tuple[Value, Value]:
    odds = p / (1 - p)
    return invert(source.uniform(), (1 - p) ** n, lambda k: odds * (n + 1) / k - odds, 111)


@until_accepted
def _btpe(source: Cursor, n: Value, p: Value) -> tuple[Value, Value]:
    """Reject from a hat of a triangle, two parallelograms and two exponential tails."""
    q, peak = 1 - p, n * p + p
    mode, p1 = np.floor(peak), np.floor(2.195 * np.sqrt(n * p * q) - 4.6 * q) + 0.5
    left, right, c = mode + 0.5 - p1, mode + 0.5 + p1, 0.134 + 20.5 / (15.3 + mode)
    slopes = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    rates = [a * (1 + 0.5 * a) for a in slopes]
    # The areas of the hat's parts add up to p1, p2, p3 and p4.
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / rates[0]
    u, v = source.uniform() * (p3 + c / rates[1]), source.uniform()

    triangle, beside, on_left = u <= p1, u <= p2, u <= p3
    across, rate = left + (u - p1) / c, np.where(on_left, rates[0], -rates[1])
    in_tail = np.where(on_left, left, right) + np.log(v) / rate
    x = np.trunc(np.where(beside, np.where(triangle, mode + 0.5 - p1 * v + u, across), in_tail))
    tail_height = v * (u - np.where(on_left, p2, p3)) * abs(rate)
    v = np.where(beside, v * c + 1 - abs(mode + 0.5 - across) / p1, tail_height)
    inside = (x >= 0) & (x <= n) & (v > 0) & ((v <= 1) | ~beside)
    bar = piecewise(inside & ~triangle, _log_bar, lambda n, p, x: np.nan, n, p, x)
    return x, triangle | (np.log(v) <= bar)


def _log_bar(n: Value, p: Value, x: Value) -> Value:
    """What log v must not exceed: the log of P(x) / P(mode)."""
    if not (n.ndim or p.ndim) and x.size > 1 and (span := np.ptp(x) + 1) < x.size:
        return _log_bar(n, p, x.min() + np.arange(span))[np.int64(x - x.min())]
    mode = np.floor(n * p + p)
    k = abs(x - mode)
    return piecewise((k <= 20) | (k >= n * p * (1 - p) / 2 - 1), _exact, _stirling, n, p, mode, x)


def _exact(n: Value, p: Value, mode: Value, x: Value) -> Value:
    k, steps = abs(x - mode), np.arange(1, np.max(abs(x - mode), initial=0) + 1)
    ratios = (p / (1 - p))[..., None] * (
        (n + 1)[..., None] / (np.minimum(mode, x)[..., None] + steps) - 1
    )
    return np.sign(x - mode) * np.log(ratios.prod(axis=-1, where=steps <= k[..., None]))


def _stirling(n: Value, p: Value, mode: Value, x: Value) -> Value:
    """By Stirling's formula, held within a squeeze around the normal approximation."""
    k, variance = abs(x - mode), n * p * (1 - p)
    x1, f1, z, w = x + 1, mode + 1, n + 1 - mode, n - x + 1
    bar = (mode + 0.5) * np.log(f1 / x1) + (n - mode + 0.5) * np.log(z / w)
    bar += (x - mode) * np.log(w * p / (x1 * (1 - p))) + sum(map(_correction, (f1, z, x1, w)))
    # R's draws show that its square of k wraps round at 32 bits.
    normal = ((2**31 - np.int64(k) ** 2) % 2**32 - 2**31) / (2 * variance)
    squeeze = k / variance * ((k * (k / 3 + 0.625) + 1 / 6) / variance + 0.5)
    return np.minimum(np.maximum(bar, normal - squeeze), normal + squeeze)


def _correction(x: Value) -> Value:
    x2 = x * x
    return (13860 - (462 - (132 - (99 - 140 / x2) / x2) / x2) / x2) / x / 166320
