"""Sliced average variance estimation (Cook and Weisberg, 1991)."""

from dataclasses import dataclass

import numpy as np

from pysdr.arrays import Floats
from pysdr.reduction.estimate import leading
from pysdr.reduction.methods.base import SecondMomentMethod, tail_sums, weighted_squares
from pysdr.reduction.moments import second_moments, slice_means
from pysdr.reduction.slicing import Slices
from pysdr.reduction.standardise import Standardised


@dataclass(frozen=True)
class SAVE(SecondMomentMethod):
    name, title = "save", "Sliced average variance estimation"

    def slice_count(self, n: int, p: int) -> int:
        """A slice needs many more rows than p, or the true direction can rank below chance ones."""
        return self.H or min(max(n // (3 * p), 2), 5)

    def kernel(self, z: Standardised, slices: Slices, means: Floats) -> Floats:
        """The sum of f_j (I - S_j)^2, where S_j is the covariance of Z in slice j."""
        return weighted_squares(_gaps(z, slices, means), slices)

    def statistics(self, z: Standardised, slices: Slices) -> Floats:
        """n/2 times the sum of f_j |T'(I - S_j)T|^2, where T is the last p - k eigenvectors."""
        gaps = _gaps(z, slices, slice_means(z, slices))
        t = leading(weighted_squares(gaps, slices), z.p)[1][..., None, :, :]
        squares = (slices.shares[:, None] * (t.mT @ gaps @ t) ** 2).sum(axis=-3)
        corners = tail_sums(tail_sums(squares).mT).diagonal(0, -2, -1)
        return z.n / 2 * corners

    def degrees_of_freedom(self, p: int, h: int, k: int) -> int:
        return (h - 1) * (p - k) * (p - k + 1) // 2


def _gaps(z: Standardised, slices: Slices, means: Floats) -> Floats:
    """I - S_j for each slice, (..., h, p, p)."""
    covariances = second_moments(z, slices) - means[..., None] * means[..., None, :]
    return np.eye(z.p) - covariances
