"""Local linear regression, through kernel-weighted moments around some anchor points."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.threads import in_order, pieces

_BLOCK_WEIGHTS = 2**18
# A local covariance gets this share of the kernel's variance, over the number of rows that it
# rests on, added to its diagonal. That keeps a slope finite where there are few rows, or ties.
_RIDGE = 0.05


class LocalMoments(NamedTuple):
    """At each of m anchors: the total weight, (m,), and the weighted means and covariances."""

    mass: Floats
    means: Floats
    covariances: Floats


def bandwidth(n: int, d: int) -> float:
    """The usual rule for a normal kernel on d scores of unit variance."""
    return float((4 / (d + 2) / n) ** (1 / (d + 4)))


def local_moments(anchors: Floats, scores: Floats, h: float, rows: Floats) -> LocalMoments:
    """Moments of ``rows``, (n, q), with weights exp(-|score - anchor|^2 / 2h^2).

    One product of the weights with the rows' outer products gives them all.
    """
    m, (n, q) = len(anchors), rows.shape
    i, j = _pairs(q + 1)
    # The exponent a.s - |a|^2/2 - |s|^2/2 is one product too.
    a, s = anchors / h, scores / h
    left = np.column_stack((a, -np.vecdot(a, a) / 2, np.ones(m)))
    right = np.column_stack((s, np.ones(n), -np.vecdot(s, s) / 2))

    def work(block: slice) -> Floats:
        weights = left @ right[block].T
        np.exp(np.maximum(weights, -100, out=weights), out=weights)
        columns = np.vstack((np.ones(block.stop - block.start), rows[block].T))
        return np.asarray(weights @ (columns[i] * columns[j]).T)

    sums = np.zeros((m, len(i)))
    in_order(work, pieces(n, max(_BLOCK_WEIGHTS // max(m, len(i)), 128)), sums.__iadd__)
    place = np.empty((q + 1, q + 1), np.int64)
    place[i, j] = place[j, i] = np.arange(len(i))
    moments = (sums / sums[:, :1]).take(place, axis=1)
    means = moments[:, 0, 1:]
    return LocalMoments(sums[:, 0], means, moments[:, 1:, 1:] - means[:, :, None] * means[:, None])


def local_slopes(spread: Floats, links: Floats, mass: Floats, h: float) -> Floats:
    """Regress at each anchor, given covariances of the predictors, (m, d, d), and with y."""
    ridge = _RIDGE * h * h / np.maximum(mass, 1e-3)
    ridged = spread + ridge[:, None, None] * np.eye(spread.shape[-1])
    return np.asarray(np.linalg.solve(ridged, links), np.float64)


def smooth(new: Floats, scores: Floats, y: Floats) -> Floats:
    """Predict y, (n, c), at ``new`` scores by a local linear fit. No extrapolation is trusted."""
    n, d = scores.shape
    h = bandwidth(n, d)
    new = np.clip(new, scores.min(axis=0), scores.max(axis=0))
    mass, means, covariances = local_moments(new, scores, h, np.column_stack((scores, y)))
    slopes = local_slopes(covariances[:, :d, :d], covariances[:, :d, d:], mass, h)
    fitted = means[:, d:] + ((new - means[:, :d])[:, None] @ slopes)[:, 0]
    return np.clip(fitted, y.min(axis=0), y.max(axis=0))


@cache
def _pairs(size: int) -> tuple[Ints, ...]:
    return np.triu_indices(size)
