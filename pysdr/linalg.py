"""Triangular factors, and the columns that they show to be dependent."""

from collections.abc import Callable

import numpy as np

from pysdr.arrays import Floats
from pysdr.threads import in_order, pieces

# A column is dependent when the columns before it explain all but this share of its length.
# R's lm uses the same figure.
RANK_TOLERANCE = 1e-7
# LAPACK inverts one matrix at a time, as if it were full. From this many, that is the slower way.
_MANY_MATRICES = 16


def qr_r(matrix: Floats) -> Floats:
    """Return R of the QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def triangular_factor(rows: Callable[[slice], Floats], n: int, p: int) -> Floats:
    """Return R for an (..., n, p) matrix that ``rows`` gives a piece at a time."""
    factors: list[Floats] = []

    def merge(factor: Floats) -> None:
        factors.append(factor)
        if len(factors) > 1:
            factors[:] = [qr_r(np.concatenate(factors, axis=-2))]

    in_order(lambda piece: qr_r(rows(piece)), pieces(n, max(2**16 // p, 16 * p)), merge)
    return factors[0]


def column_lengths(matrix: Floats) -> Floats:
    """Return each column's Euclidean length, in any units: no square can overflow."""
    lengths: Floats = np.hypot.reduce(matrix, axis=-2, initial=0.0)
    return lengths


def independent_columns(
    factor: Floats, tolerance: float = RANK_TOLERANCE, noise: Floats | float = 0.0
) -> list[int]:
    """List the columns that earlier ones do not explain, given the matrix's triangular factor.

    What is left of a column must exceed ``tolerance`` times its length, plus its ``noise``.
    """
    lengths = column_lengths(factor)
    floors = tolerance * lengths + noise
    if len(factor) >= len(floors) and (np.abs(factor.diagonal()) > floors).all():
        return list(range(len(floors)))
    kept = list(np.flatnonzero(lengths))
    settled = 0
    rest = factor[:, kept]
    while rest.size:
        rest = qr_r(rest)
        left = np.abs(rest.diagonal())
        dependent = np.flatnonzero(left <= floors[kept[settled : settled + len(left)]])
        if not dependent.size:
            settled += len(left)
            break
        first = dependent[0]
        settled += first
        del kept[settled]
        rest = rest[first:, first + 1 :]
    return [int(column) for column in kept[:settled]]


def first_dependent(factor: Floats, noise: Floats | float = 0.0) -> int | None:
    """The first column that earlier ones explain, if there is one."""
    dependent = set(range(factor.shape[1])).difference(independent_columns(factor, noise=noise))
    return min(dependent, default=None)


def invert_lower(lower: Floats) -> Floats:
    """Invert lower triangular matrices, (..., p, p)."""
    if lower.size < _MANY_MATRICES * lower.shape[-1] ** 2:
        return np.asarray(np.linalg.inv(lower), np.float64)
    # Forward substitution, a row at a time in every matrix at once.
    inverse, pivots = np.zeros_like(lower), 1 / lower.diagonal(0, -2, -1)
    scaled = lower * -pivots[..., None]
    for i in range(lower.shape[-1]):
        np.matmul(scaled[..., i : i + 1, :i], inverse[..., :i, :i], out=inverse[..., i : i + 1, :i])
        inverse[..., i, i] = pivots[..., i]
    return inverse
