"""Sliced inverse regression (Li, 1991)."""

from dataclasses import dataclass

import numpy as np

from pysdr.arrays import Floats, Rows
from pysdr.inputs.response import Response
from pysdr.reduction.estimate import Estimate, leading, on_scale_of_x
from pysdr.reduction.methods.base import KernelMethod, tail_sums
from pysdr.reduction.moments import slice_means
from pysdr.reduction.slicing import USUAL_H, Slices, require_filled, slice_response
from pysdr.reduction.standardise import Standardised, standardise


def sir(x: Rows, y: Response, H: int, d: int | None) -> Estimate:
    """The coursework's six steps, on checked arrays with any leading batch axes."""
    # 1. Standardise the predictors.
    z = standardise(x)
    # 2. Slice y.
    slices = slice_response(y, H)
    d = identifiable(d, z.n, z.p, slices)
    # 3. Take the mean m_j of Z in each slice.
    means = slice_means(z, slices)
    # 4. Form V, the sum of f_j m_j m_j', where f_j is the slice's share of the rows.
    weighted = np.sqrt(slices.shares) * means
    v = weighted.mT @ weighted
    # 5. Take the eigenvectors of its d largest eigenvalues.
    values, eta = leading(v, d, root=weighted)
    # 6. Return to the scale of x.
    return Estimate(on_scale_of_x(eta, z, means, slices), values, z.centre, slices)


@dataclass(frozen=True)
class SIR(KernelMethod):
    name, title = "sir", "Sliced inverse regression"

    H: int | None = None

    def slice_count(self, n: int, p: int) -> int:
        return self.H or USUAL_H

    def rank(self, p: int, h: int) -> int:
        return min(p, h - 1)

    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        return sir(x, y, self.H or USUAL_H, d)

    def statistics(self, z: Standardised, slices: Slices) -> Floats:
        """n times the sum of V's eigenvalues after the k-th."""
        weighted = np.sqrt(slices.shares) * slice_means(z, slices)
        smaller = weighted @ weighted.mT if slices.h < z.p else weighted.mT @ weighted
        return z.n * tail_sums(np.linalg.eigvalsh(smaller)[..., ::-1])

    def degrees_of_freedom(self, p: int, h: int, k: int) -> int:
        return (p - k) * (h - k - 1)


def identifiable(d: int | None, n: int, p: int, slices: Slices) -> int:
    """Check d against what the slices can show; by default, take all of that."""
    require_filled(slices.h, n)
    rank = min(p, slices.h - 1)
    if d is not None and d > rank:
        raise ValueError(
            f"d must be at most min(p, slices - 1) = {rank}, as further directions would be "
            f"arbitrary; got d = {d} with p = {p} and {slices.h} slices"
        )
    return d or rank
