"""Eigenvectors of a symmetric matrix, with the signs that R's ``eigen`` gives them.

On a patterned matrix, such as 0.5^|i-j|, the last bit of the reduction to tridiagonal form decides
the signs. An optimised BLAS rounds that reduction differently from one processor to the next. So it
is done here with every sum in plain left-to-right order, which is how R's own BLAS adds.
"""

import math

import numpy as np
from scipy.linalg import eigh, eigh_tridiagonal

from pysdr.arrays import Floats

# LAPACK reduces panels of 28 columns until at most 32 are left, and those one by one.
_PANEL, _UNBLOCKED = 28, 32
# Beyond this, adding in plain order takes too long.
_LARGEST_FOLLOWED = 200


def eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """Return the eigenvalues, largest first, and eigenvectors; read the lower triangle."""
    if 1 < len(matrix) <= _LARGEST_FOLLOWED and 1e-70 < np.abs(matrix).max() < 1e70:
        diagonal, beside, rotation = _tridiagonal(matrix)
        values, vectors = eigh_tridiagonal(diagonal, beside, lapack_driver="stemr")
        vectors = rotation @ vectors
    else:
        values, vectors = eigh(matrix, lower=True, driver="evr")
    return values[::-1].astype(np.float64), vectors[:, ::-1].astype(np.float64)


def _tridiagonal(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Reduce by Householder reflections; return the two diagonals and the reflections' product.

    A reflection I - weight vv' turns A into A - vw' - wv'. Within a panel those updates wait.
    """
    p, start = len(matrix), 0
    a, rotation = matrix.copy(), np.eye(p)
    while start < p - 2:
        width = _PANEL if p - start > _UNBLOCKED else 1
        vs, ws = np.zeros((2, width, p))
        for i, j in enumerate(range(start, start + width)):
            a[j:, j] = _less(a[j:, j], ws[:i, j], vs[:i, j:], vs[:i, j], ws[:i, j:])
            v, weight = _reflect(a[j + 1 :, j])
            rest, earlier_v, earlier_w = a[j + 1 :, j + 1 :], vs[:i, j + 1 :], ws[:i, j + 1 :]
            if width == 1:
                w = _symmetric_product(rest, v, weight)
            else:
                w = _symmetric_product(rest, v, 1.0)
                w = weight * _less(
                    w, _sum(earlier_w * v), earlier_v, _sum(earlier_v * v), earlier_w
                )
            w -= weight / 2 * _sum(w * v) * v
            vs[i, j + 1 :], ws[i, j + 1 :] = v, w
            rotation[:, j + 1 :] -= np.outer(rotation[:, j + 1 :] @ v, weight * v)
        start += width
        for v, w in zip(vs[:, start:], ws[:, start:], strict=True):
            a[start:, start:] -= np.outer(v, w)
            a[start:, start:] -= np.outer(w, v)
    return a.diagonal(), a.diagonal(-1), rotation


def _reflect(column: Floats) -> tuple[Floats, float]:
    """Find the reflection that leaves only a first element, and write that into the column."""
    tail = math.sqrt(_sum(column[1:] ** 2))
    if not tail:
        return np.zeros(len(column)), 0.0
    small, large = sorted((abs(column[0]), tail))
    ratio = small / large
    image = -math.copysign(large * math.sqrt(1 + ratio * ratio), column[0])
    weight = (image - column[0]) / image
    v = column * (1 / (column[0] - image))
    v[0], column[0] = 1, image
    return v, weight


def _symmetric_product(lower: Floats, v: Floats, weight: float) -> Floats:
    return _sum(np.tril(lower) * (weight * v)) + weight * _sum(np.tril(lower, -1).T * v)


def _less(total: Floats, a: Floats, rows_a: Floats, b: Floats, rows_b: Floats) -> Floats:
    """total - a @ rows_a - b @ rows_b, a row at a time."""
    return _sum(np.vstack((total, -a[:, None] * rows_a, -b[:, None] * rows_b)).T)


def _sum(terms: Floats) -> Floats:
    return terms.cumsum(axis=-1)[..., -1]
