"""Cook's (2004) marginal coordinate test: does y depend on some columns, given the others?"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.inputs.memory import require_memory
from pysdr.reduction.moments import slice_means
from pysdr.reduction.slicing import Slices
from pysdr.reduction.standardise import Standardised


def coordinate_tests(
    z: Standardised, slices: Slices, groups: Ints, terms: Iterable[list[int]]
) -> list[tuple[float, float]]:
    """For each term's columns, return n times the sum of f_j |r_j|^2, and its p-value.

    r is the columns' standardised residual on the others, and r_j its mean in slice j. The limit is
    a sum of chi-squareds, weighted by the eigenvalues of the covariance of e r. Here e is the
    residual of the slice indicators, over sqrt(f_j), on the other columns.
    """
    roots, numbers = np.sqrt(slices.shares), slices.numbers()
    slopes = roots * slice_means(z, slices)
    counts = np.zeros((groups.max() + 1, slices.h))
    np.add.at(counts, (groups, numbers), 1)
    group_means = counts / counts.sum(axis=1, keepdims=True)

    def test(columns: list[int]) -> tuple[float, float]:
        require_memory(4 * (slices.h * len(columns)) ** 2, f"a test with {slices.h:,} slices")
        axes = np.linalg.qr(z.whitener[columns].T)[0]  # r = Z axes.
        tested = slopes @ axes
        others = slopes - tested @ axes.T

        def products(rows: slice, block: Floats) -> tuple[Floats]:
            scores = z.of(block)
            inside = numbers[rows, None] == np.arange(slices.h)
            e = (inside - group_means[groups[rows]]) / roots.T - scores @ others.T
            er = (e[:, :, None] * (scores @ axes)[:, None]).reshape(len(block), -1)
            return (er.T @ er,)

        statistic = z.n * float((tested**2).sum())
        weights = np.linalg.eigvalsh(z.shifted.total(products)[0] / z.n)
        return statistic, chi_squared_sum_tail(np.asarray(weights, np.float64), statistic)

    return [test(columns) for columns in terms]


def chi_squared_sum_tail(weights: Floats, x: float) -> float:
    """P(sum of w_i Z_i^2 > x), by inverting the moment generating function M.

    That is the integral of M(s) exp(-sx) / (2 pi i s) along any path up through the real axis
    between 0 and 1 / 2 max(w). One through the lowest point there, and bending right, is smooth.
    """
    from scipy.optimize import minimize_scalar

    if weights.max() <= 0 or x <= 1e-12 * weights.max():
        return float(x <= 1e-12)
    w, x = np.maximum(weights / weights.max(), 0), x / weights.max()

    def log_integrand(s: Any) -> Any:
        return -np.log(1 - 2 * np.multiply.outer(s, w)).sum(axis=-1) / 2 - s * x - np.log(s)

    c = minimize_scalar(log_integrand, bounds=(0, 0.5), options={"xatol": 1e-9}).x
    width = (2 * ((w / (1 - 2 * c * w)) ** 2).sum() + c**-2) ** -0.5  # Of the peak there.
    u, bend = np.arange(0, 20, 0.04), 1 / (8 * (0.5 - c) * np.sqrt(len(w)))
    t = width * np.sinh(u)
    values = np.exp(log_integrand(c + bend * t * t + 1j * t)) * (2 * bend * t + 1j)
    return float(np.clip(np.trapezoid(values.imag * width * np.cosh(u), u) / np.pi, 0, 1))
