"""Triangular factors, and the columns that they show to be dependent."""

from collections.abc import Callable
from functools import cache

import numpy as np

from pysdr.arrays import Floats
from pysdr.threads import in_order, pieces

# A column is dependent when the columns before it explain all but this share of its length.
# R's lm uses the same figure.
RANK_TOLERANCE = 1e-7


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


def inverse_root(a: Floats) -> Floats:
    """Return the upper triangular W with W'AW = I, for positive definite A, (..., p, p)."""
    p = a.shape[-1]
    if a.size > 2**9:
        return np.linalg.inv(np.linalg.cholesky(a).mT).astype(np.float64, copy=False)
    # On so little, a second call costs more than its arithmetic, and W is a corner of one factor.
    bordered = _border(a.shape).copy()
    bordered[..., :p, :p] = a
    return np.asarray(np.linalg.cholesky(bordered))[..., p:, :p]


@cache
def _border(shape: tuple[int, ...]) -> Floats:
    """[[0, I], [I, Inf]], with blocks of this shape."""
    one = np.eye(shape[-1])
    blocks = np.block([[0 * one, one], [one, np.where(one, np.inf, 0.0)]])
    return np.tile(blocks, (*shape[:-2], 1, 1))


def column_lengths(matrix: Floats) -> Floats:
    """Return each column's Euclidean length, in any units: no square can overflow."""
    lengths: Floats = np.hypot.reduce(matrix, axis=-2, initial=0.0)
    return lengths


def independent_columns(factor: Floats) -> list[int]:
    """List the columns that earlier ones do not explain, given the matrix's triangular factor."""
    floors = RANK_TOLERANCE * column_lengths(factor)
    kept = list(np.flatnonzero(floors))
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
