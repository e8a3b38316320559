"""Minimum average variance estimation (Xia, Tong, Li and Zhu, 2002).

Fit a plane to y around each of many anchors, with every plane's slope in the span of one B, and
choose B to minimise the squared errors. Nothing is assumed about the distribution of x.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats, Ints, Rows
from pysdr.inputs.memory import require_memory
from pysdr.inputs.response import Response
from pysdr.reduction.estimate import Estimate, leading, on_scale_of_x
from pysdr.reduction.methods.base import ValidatedMethod, require_numbers, rescaled
from pysdr.reduction.moments import slice_means
from pysdr.reduction.slicing import USUAL_H, slice_response
from pysdr.reduction.smoothing import bandwidth, local_moments, local_slopes
from pysdr.reduction.standardise import standardise
from pysdr.reduction.validation import cross_validated_d, evenly

_MOST_ANCHORS = 500  # With a fixed number, time grows in proportion to n.
_ROWS_TO_START = 2000
_GRADIENT_STEPS, _TRIAL_STEPS, _MOST_STEPS = 3, 3, 12
_WIDE = 3.0  # The kernel stays wide across most axes, and the ridge is sized for that.
_SETTLED = 1e-5
_NARROWING = 0.9  # Directions are best estimated with less smoothing than the curve itself.
_FEW_ROWS = 3


@dataclass(frozen=True)
class MAVE(ValidatedMethod):
    name, title = "mave", "Minimum average variance estimation"

    def check(self, n: int, p: int, d: int | None = None) -> None:
        super().check(n, p, d)
        require_memory(8 * min(n, _MOST_ANCHORS) * p * p + 4 * n * p, f"MAVE with p = {p:,}")

    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        require_numbers(y, self.name)
        chosen = self.choose_d(x, y) if d is None else None
        z = standardise(x)
        rows = z.of(x[..., :, :] - z.shifted.origin)
        _, values, eta = mave(rows, _unit_variance(y), d or chosen or 1)
        slices = slice_response(y, USUAL_H)  # Only to sign the directions as `sdr` does.
        directions = on_scale_of_x(eta, z, slice_means(z, slices), slices)
        return Estimate(directions, values, z.centre, slices, chosen_d=chosen)

    def choose_d(self, x: Rows, y: Response) -> int:
        z = standardise(x)
        rows, target = z.of(x[..., :, :] - z.shifted.origin), _unit_variance(y)
        return cross_validated_d(
            lambda some, d: mave(rows[some], target[some], d).basis,
            rows,
            target[:, None],
            _order(rows, target),
            z.p,
            paired=True,
        )


class Planes(NamedTuple):
    """The mean squared error, and the mean squared slope along each column of an orthonormal B."""

    error: float
    values: Floats
    basis: Floats


def mave(z: Floats, y: Floats, d: int) -> Planes:
    """Start from the outer product of gradients, on some of the rows, and then use them all."""
    order, rows = _order(z, y), np.column_stack((z, y))
    anchors, some = z[evenly(order, _MOST_ANCHORS)], rows[evenly(order, _ROWS_TO_START)]
    # Where one predictor is a curve of another, narrowing along d axes can settle on the wrong
    # one. With an axis to spare it sees past that, so try both.
    starts = [_outer_product_of_gradients(anchors, some, k) for k in (d, min(d + 1, z.shape[1]))]
    trials = [_alternate(anchors, some, axes[:, :d], _TRIAL_STEPS) for axes in starts]
    best = min(trials, key=lambda planes: round(planes.error, 9))
    return _alternate(anchors, rows, best.basis, _MOST_STEPS)


def _alternate(anchors: Floats, rows: Floats, basis: Floats, steps: int) -> Planes:
    """Given B, each anchor's slope is a small regression. Given the slopes, so is B itself."""
    m, (p, d) = len(anchors), basis.shape
    h = _NARROWING * bandwidth(len(rows), d)
    for _step in range(steps):
        mass, _, moments = local_moments(anchors @ basis, rows[:, :p] @ basis, h, rows)
        spread, links, trust = moments[:, :p, :p], moments[:, :p, p], _trust(mass)
        slopes = local_slopes(basis.T @ spread @ basis, (links @ basis)[..., None], mass, h)[..., 0]
        errors = moments[:, p, p] - np.vecdot(slopes, links @ basis)

        trusted = trust[:, None] * slopes
        outer = (trusted[:, :, None] * slopes[:, None]).reshape(m, -1)
        blocks = (outer.T @ spread.reshape(m, -1)).reshape(d, d, p, p)
        normal = blocks.transpose(0, 2, 1, 3).reshape(d * p, d * p)
        # The small pull towards the old B holds still any direction that has no slope.
        pull = 1e-10 * np.trace(normal) + 1e-300
        right = (trusted.T @ links + pull * basis.T).ravel()
        stepped = np.linalg.solve(normal + pull * np.eye(d * p), right).reshape(d, p).T
        old, basis = basis, np.linalg.qr(stepped)[0]
        if d - ((old.T @ basis) ** 2).sum() < _SETTLED:
            break
    turned = basis.T @ stepped
    values, axes = leading(turned @ trusted.T @ slopes @ turned.T / trust.sum(), d)
    return Planes(float(np.average(errors, weights=trust)), values, basis @ axes)


def _outer_product_of_gradients(anchors: Floats, rows: Floats, d: int) -> Floats:
    """The main axes of the local gradients, as the kernel narrows along the first d."""
    z = rows[:, :-1]
    n, p = z.shape
    metric = np.eye(p)
    for h in np.geomspace((np.sqrt(p) + 1) / 2, 1.5 * bandwidth(n, d), _GRADIENT_STEPS):
        mass, _, moments = local_moments(anchors @ metric, z @ metric, h, rows)
        gradients = local_slopes(moments[:, :-1, :-1], moments[:, :-1, -1:], mass, _WIDE)[..., 0]
        values, axes = leading(gradients.T @ (_trust(mass)[:, None] * gradients), p)
        if values[d - 1] > 0:
            metric = axes * np.minimum(values / values[d - 1], 1) ** 0.5
    return axes


def _trust(mass: Floats) -> Floats:
    """An anchor with few rows near it counts for less."""
    return mass**2 / (mass**2 + _FEW_ROWS**2)


def _order(z: Floats, y: Floats) -> Ints:
    """Order the rows by y, and ties by their distance from the centre: neither has units."""
    return np.lexsort((np.vecdot(z, z).round(8), y))


def _unit_variance(y: Response) -> Floats:
    centred = rescaled(y.values)[0]
    return centred / float(centred.std())
