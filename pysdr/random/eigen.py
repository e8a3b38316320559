"""Eigenvectors of a symmetric matrix, with the signs that R's ``eigen`` gives them.

On a patterned matrix, such as 0.5^|i-j|, the last bit of the reduction to tridiagonal form decides
the signs. An optimised BLAS rounds that reduction differently from one processor to the next. So it
is done here with every sum in plain left-to-right order, which is how R's own BLAS adds.
"""

import math

import numpy as np
from scipy.linalg import eigh, eigh_tridiagonal

from pysdr.arrays import Floats

# Past this size LAPACK reduces the matrix in blocks, and there is no one order to follow.
_LARGEST_UNBLOCKED = 32


def eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """Return the eigenvalues, largest first, and eigenvectors; read the lower triangle."""
    if 1 < len(matrix) <= _LARGEST_UNBLOCKED and 1e-70 < np.abs(matrix).max() < 1e70:
        diagonal, beside, rotation = _tridiagonal(matrix)
        values, vectors = eigh_tridiagonal(diagonal, beside, lapack_driver="stemr")
        vectors = rotation @ vectors
    else:
        values, vectors = eigh(matrix, lower=True, driver="evr")
    return values[::-1].astype(np.float64), vectors[:, ::-1].astype(np.float64)


def _tridiagonal(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Reduce by Householder reflections; return the two diagonals and the reflections' product."""
    a, rotation = matrix.copy(), np.eye(len(matrix))
    for j in range(len(a) - 2):
        column, rest = a[j + 1 :, j], a[j + 1 :, j + 1 :]
        tail = math.sqrt((column[1:] ** 2).cumsum()[-1])
        if not tail:
            continue
        small, large = sorted((abs(column[0]), tail))
        ratio = small / large
        image = -math.copysign(large * math.sqrt(1 + ratio * ratio), column[0])
        weight = (image - column[0]) / image
        v = column * (1 / (column[0] - image))
        v[0], column[0] = 1, image

        w = (np.tril(rest) * (weight * v)).cumsum(axis=1)[:, -1]
        w += weight * (np.tril(rest, -1) * v[:, None]).cumsum(axis=0)[-1]
        w -= weight / 2 * (w * v).cumsum()[-1] * v
        rest -= np.outer(v, w)
        rest -= np.outer(w, v)
        rotation[:, j + 1 :] -= np.outer(rotation[:, j + 1 :] @ v, weight * v)
    return a.diagonal(), a.diagonal(-1), rotation
