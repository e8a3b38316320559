"""Weighted least squares by QR: checked arrays in, and a small frozen fit out."""

from dataclasses import dataclass

import numpy as np

from pysdr.arrays import Floats
from pysdr.linalg import column_lengths, independent_columns, qr_r, triangular_factor


@dataclass(frozen=True)
class Solution:
    """The factorisation of sqrt(w) X as QR, on the k ``kept`` columns that are not aliased.

    ``effects`` is the first k values of Q' sqrt(w) y, and ``residual_length`` the length of the
    others. ``relations``, (k, p), writes each column of X in terms of the kept ones.
    """

    kept: list[int]
    inverse_factor: Floats
    effects: Floats
    residual_length: float
    coefficients: Floats
    relations: Floats
    n: int

    @property
    def df(self) -> int:
        return self.n - len(self.kept)

    @property
    def sigma(self) -> float:
        return self.residual_length / self.df**0.5 if self.df else np.nan

    @property
    def standard_errors(self) -> Floats:
        return self.sigma * column_lengths(self.inverse_factor.T)

    def leverages(self, x: Floats) -> Floats:
        """x'(X'WX)^-1 x for each of these rows."""
        scores = x[:, self.kept] @ self.inverse_factor
        leverages: Floats = np.einsum("ij,ij->i", scores, scores)
        return leverages


def solve(x: Floats, y: Floats, weights: Floats | None, intercept: bool) -> Solution:
    """Fit y on x, whose first column is 1 if there is an ``intercept``."""
    n, p = x.shape
    # Centred columns lose fewer digits. Any point near the middle will do.
    centre = np.zeros(p + 1)
    if intercept:
        centre[1:] = np.append(np.average(x, 0, weights)[1:], np.average(y, 0, weights))

    def rows(some: slice) -> Floats:
        block = np.vstack((x[some].T, y[some])).T
        block -= centre
        return block if weights is None else block * np.sqrt(weights[some, None])

    factor = triangular_factor(rows, n, p + 1)
    factor[0] += factor[0, 0] * centre  # This undoes the centring.
    kept = independent_columns(factor[:, :p])
    k, aliased = len(kept), sorted(set(range(p)) - set(kept))
    if aliased:
        factor = qr_r(factor[:, [*kept, p, *aliased]])
    r, effects = factor[:k, :k], factor[:k, k]
    relations = np.empty((k, p))
    relations[:, kept], relations[:, aliased] = np.eye(k), np.linalg.solve(r, factor[:k, k + 1 :])
    count = n if weights is None else int(np.count_nonzero(weights))
    return Solution(
        kept=kept,
        inverse_factor=np.asarray(np.linalg.inv(r), np.float64),
        effects=effects,
        residual_length=float(np.abs(factor[k : k + 1, k]).sum()),
        coefficients=np.asarray(np.linalg.solve(r, effects), np.float64),
        relations=relations,
        n=count,
    )
