"""Minimum average variance estimation (Xia, Tong, Li and Zhu, 2002).

Fit a plane to y around each of many anchors, with every plane's slope in the span of one B, and
choose B to minimise the squared errors. Nothing is assumed about the distribution of x.
"""

from dataclasses import dataclass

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
_GRADIENT_STEPS, _MOST_STEPS = 5, 12
_WIDE = 3.0  # The kernel stays wide across most axes, and the ridge is sized for that.
_SETTLED = 1e-5
_NARROWING = 0.9  # Directions are best estimated with less smoothing than the curve itself.
_FEW_ROWS = 3


@dataclass(frozen=True)
class MAVE(ValidatedMethod):
    name, title, abbreviation = "mave", "Minimum average variance estimation", "MAVE"

    def check(self, n: int, p: int, d: int | None = None) -> None:
        super().check(n, p, d)
        require_memory(8 * min(n, _MOST_ANCHORS) * p * p + 4 * n * p, f"MAVE with p = {p:,}")

    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        require_numbers(y, self.name)
        chosen = self.choose_d(x, y) if d is None else None
        z = standardise(x)
        rows = z.of(x[..., :, :] - z.shifted.origin)
        values, eta = mave(rows, _unit_variance(y), d or chosen or 1)
        slices = slice_response(y, USUAL_H)  # Only to sign the directions as `sdr` does.
        directions = on_scale_of_x(eta, z, slice_means(z, slices), slices)
        return Estimate(directions, values, z.centre, slices, chosen_d=chosen)

    def choose_d(self, x: Rows, y: Response) -> int:
        z = standardise(x)
        rows, target = z.of(x[..., :, :] - z.shifted.origin), _unit_variance(y)
        return cross_validated_d(
            lambda some, d: mave(rows[some], target[some], d)[1],
            rows,
            target[:, None],
            _order(rows, target),
            z.p,
        )


def mave(z: Floats, y: Floats, d: int) -> tuple[Floats, Floats]:
    """Return the mean squared slope along each of d orthonormal directions, and the directions."""
    order, rows = _order(z, y), np.column_stack((z, y))
    anchors, h = z[evenly(order, _MOST_ANCHORS)], _NARROWING * bandwidth(len(z), d)
    some = evenly(order, _ROWS_TO_START)
    basis = _outer_product_of_gradients(anchors, z[some], rows[some], d)
    for _ in range(_MOST_STEPS):
        mass, _, moments = local_moments(anchors @ basis, z @ basis, h, rows)
        spread, links = moments[:, :-1, :-1], moments[:, :-1, -1]
        # Given B, each anchor's slope b is a small regression. Given those, so is B itself.
        slopes = local_slopes(basis.T @ spread @ basis, (links @ basis)[..., None], mass, h)[..., 0]
        trusted = _trust(mass)[:, None] * slopes
        outer = (trusted[:, :, None] * slopes[:, None]).reshape(len(mass), -1)
        normal = (outer.T @ spread.reshape(len(mass), -1)).reshape(d, d, *spread.shape[1:])
        normal = normal.transpose(0, 2, 1, 3).reshape(basis.size, -1)
        # The small pull towards the old B holds still any direction that has no slope.
        pull = 1e-10 * np.trace(normal) + 1e-300
        right = (trusted.T @ links + pull * basis.T).ravel()
        stepped = np.linalg.solve(normal + pull * np.eye(basis.size), right).reshape(d, -1).T
        old, basis = basis, np.linalg.qr(stepped)[0]
        if d - ((old.T @ basis) ** 2).sum() < _SETTLED:
            break
    turned = basis.T @ stepped
    values, axes = leading(turned @ trusted.T @ slopes @ turned.T / _trust(mass).sum(), d)
    return values, basis @ axes


def _outer_product_of_gradients(anchors: Floats, z: Floats, rows: Floats, d: int) -> Floats:
    """A start for B: the main axes of the local gradients, as the kernel narrows along them."""
    n, p = z.shape
    metric = np.eye(p)
    for h in np.geomspace((np.sqrt(p) + 1) / 2, 1.5 * bandwidth(n, d), _GRADIENT_STEPS):
        mass, _, moments = local_moments(anchors @ metric, z @ metric, h, rows)
        gradients = local_slopes(moments[:, :-1, :-1], moments[:, :-1, -1:], mass, _WIDE)[..., 0]
        values, axes = leading(gradients.T @ (_trust(mass)[:, None] * gradients), p)
        if values[d - 1] > 0:
            metric = axes * np.minimum(values / values[d - 1], 1) ** 0.5
    return axes[:, :d]


def _trust(mass: Floats) -> Floats:
    """An anchor with few rows near it counts for less."""
    return mass**2 / (mass**2 + _FEW_ROWS**2)


def _order(z: Floats, y: Floats) -> Ints:
    """Order the rows by y, and ties by their distance from the centre: neither has units."""
    return np.lexsort((np.vecdot(z, z).round(8), y))


def _unit_variance(y: Response) -> Floats:
    centred = rescaled(y.values)[0]
    return centred / float(centred.std())
