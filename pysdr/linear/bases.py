"""Polynomial and spline bases. Each is learnt from training values, and applies to any others."""

from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats


class Polynomials(NamedTuple):
    """Polynomials that are orthonormal on the training values: R's ``poly``, and ordered contrasts.

    Each is x times the one before, less its parts along all earlier ones. Column j of ``steps``
    holds those parts, then the length of what is left. ``training`` is their values there.
    """

    centre: float
    first: float
    steps: Floats
    training: Floats

    @classmethod
    def learn(cls, x: Floats, degree: int) -> "Polynomials":
        basis, steps = np.full((degree + 1, len(x)), len(x) ** -0.5), np.zeros((degree + 1, degree))
        for j in range(1, degree + 1):
            column = (x - x.mean()) * basis[j - 1]
            for _ in range(2):  # The second pass removes what rounding left.
                parts = basis[:j] @ column
                column -= parts @ basis[:j]
                steps[:j, j - 1] += parts
            steps[j, j - 1] = np.hypot.reduce(column)
            basis[j] = column / steps[j, j - 1]
        return cls(float(x.mean()), len(x) ** -0.5, steps, basis[1:].T)

    def __call__(self, x: Floats) -> Floats:
        basis = np.full((len(self.steps), len(x)), self.first)
        for j, step in enumerate(self.steps.T, start=1):
            basis[j] = ((x - self.centre) * basis[j - 1] - step[:j] @ basis[:j]) / step[j]
        return basis[1:].T


class Splines(NamedTuple):
    """B-splines, as R's ``bs``; or if ``natural``, those of ``ns``, straight past the ends."""

    inner: Floats
    ends: Floats
    degree: int
    intercept: bool
    natural: bool

    def __call__(self, x: Floats) -> Floats:
        from scipy.interpolate import BSpline

        knots = np.sort(np.concatenate((self.ends.repeat(self.degree + 1), self.inner)))
        count = len(knots) - self.degree - 1
        spline = BSpline(knots, np.eye(count)[:, not self.intercept :], self.degree)
        if not self.natural:
            return np.asarray(spline(x), np.float64)
        nearest = np.clip(x, *self.ends)
        basis = spline(nearest) + (x - nearest)[:, None] * spline(nearest, 1)
        # Keep the combinations whose second derivative is 0 at both ends.
        free = np.linalg.qr(spline(self.ends, 2).T, mode="complete")[0][:, 2:]
        return np.asarray(basis @ free, np.float64)


def quantile_knots(x: Floats, ends: Floats, count: int) -> Floats:
    """Place knots at quantiles. As in R, any that ties put on an end move a little inside."""
    knots = np.quantile(x[(x >= ends[0]) & (x <= ends[1])], np.arange(1, count + 1) / (count + 1))
    for end, nearest in zip(ends, (np.min, np.max), strict=True):
        on_end = knots == end
        if on_end.any():
            if on_end.all():
                raise ValueError("every knot falls on an end of the data; give knots")
            knots[on_end] += (nearest(knots[~on_end]) - end) / 8
    return np.asarray(knots)
