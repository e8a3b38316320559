"""Directional regression (Li and Wang, 2007)."""

from dataclasses import dataclass

import numpy as np

from pysdr.arrays import Floats
from pysdr.reduction.methods.base import SecondMomentMethod, tail_sums, weighted_squares
from pysdr.reduction.moments import second_moments, slice_means
from pysdr.reduction.slicing import Slices
from pysdr.reduction.standardise import Standardised


@dataclass(frozen=True)
class DR(SecondMomentMethod):
    name, title = "dr", "Directional regression"

    def kernel(self, z: Standardised, slices: Slices, means: Floats) -> Floats:
        """2 times the sum of f_j (E_j[zz'] - I)^2, plus 2 V^2 + 2 tr(V) V, with SIR's V."""
        v = means.mT @ (slices.shares * means)
        spread = weighted_squares(second_moments(z, slices) - np.eye(z.p), slices)
        kernel: Floats = 2 * (spread + v @ v + np.linalg.trace(v)[..., None, None] * v)
        return kernel

    def statistics(self, z: Standardised, slices: Slices) -> Floats:
        """n times the sum of the eigenvalues after the k-th."""
        values = np.linalg.eigvalsh(self.kernel(z, slices, slice_means(z, slices)))
        return z.n * tail_sums(values[..., ::-1])
