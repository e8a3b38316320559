"""Principal Hessian directions (Li, 1992), from the residuals of a linear fit."""

from dataclasses import dataclass

import numpy as np

from pysdr.arrays import Floats, Rows
from pysdr.inputs.response import Response
from pysdr.reduction.estimate import Estimate, on_scale_of_x
from pysdr.reduction.methods.base import KernelMethod, require_numbers, rescaled, tail_sums
from pysdr.reduction.moments import slice_means
from pysdr.reduction.slicing import USUAL_H, Slices, slice_response
from pysdr.reduction.standardise import Standardised, standardise


@dataclass(frozen=True)
class PHD(KernelMethod):
    name, title = "phd", "Principal Hessian directions"

    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        require_numbers(y, self.name)
        z = standardise(x)
        unitless, unit = rescaled(y.values)
        hessian, variance = _hessian(z, unitless)
        if np.count_nonzero(variance < 1e-24):
            raise ValueError(
                "y is an exact linear function of x, so it leaves pHd no residuals; "
                "use method='sir'"
            )
        values, vectors = np.linalg.eigh(hessian)
        order = np.argsort(-np.abs(values))
        eta = np.take_along_axis(vectors, order[..., None, :d], axis=-1)
        slices = slice_response(y, USUAL_H)  # Only to sign the directions as `sdr` does.
        directions = on_scale_of_x(eta, z, slice_means(z, slices), slices)
        return Estimate(directions, np.take_along_axis(values, order, -1), z.centre, slices, unit)

    def statistics(self, z: Standardised, slices: Slices) -> Floats:
        """n times the sum of the squared eigenvalues after the k-th, over 2 var(e)."""
        hessian, variance = _hessian(z, rescaled(slices.y)[0])
        squares = -np.sort(-(np.linalg.eigvalsh(hessian) ** 2))
        return z.n * tail_sums(squares) / np.maximum(2 * variance[..., None], 1e-24)

    def degrees_of_freedom(self, p: int, h: int, k: int) -> int:
        return (p - k) * (p - k + 1) // 2


def _hessian(z: Standardised, y: Floats) -> tuple[Floats, Floats]:
    """Return the mean of e zz' and the variance of e, the residual of a centred y on Z."""
    (moments,) = z.shifted.total(lambda rows, block: (y[..., None, rows] @ (block - z.mean),))
    slopes = moments @ z.whitener / z.n

    def products(rows: slice, block: Floats) -> tuple[Floats, Floats]:
        scores = z.of(block).mT
        residuals = y[..., None, rows] - slopes @ scores
        return (scores * residuals) @ scores.mT, np.vecdot(residuals, residuals)[..., 0]

    total, squares = z.shifted.total(products)
    return total / z.n, squares / (z.n - 1)
