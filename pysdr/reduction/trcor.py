"""``trcor``: how close two subspaces are."""

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.errors import ColumnError
from pysdr.inputs.labels import require_same_order, row_labels
from pysdr.inputs.naming import naming
from pysdr.inputs.numeric import as_matrix
from pysdr.linalg import first_dependent, qr_r


def trcor(v1: ArrayLike, v2: ArrayLike) -> float:
    """Return the trace correlation of two column spaces, trace(P1 P2) / k.

    P1 and P2 project on the columns of `v1` and `v2`, and k is the number of columns of `v1`.

    Parameters
    ----------
    v1, v2 : array_like of shape (p, k) and (p, m)
        Each with independent columns. A vector is one column.

    Returns
    -------
    float
        From 0, for orthogonal spaces, to 1, when the span of `v2` contains `v1`.

    Examples
    --------
    >>> round(trcor([1, 0, 0], [1, 1, 0]), 12)
    0.5
    """
    first, second = as_matrix(v1, "v1"), as_matrix(v2, "v2")
    if len(first) != len(second):
        raise ValueError(
            f"v1 and v2 must have the same number of rows; got {len(first)} and {len(second)}"
        )
    require_same_order(row_labels(v1), row_labels(v2), "v1 and v2")
    with naming(v1, "v1"):
        first = _span(first, "v1")
    with naming(v2, "v2"):
        second = _span(second, "v2")
    return float(trace_correlation(first, second))


def trace_correlation(first: Floats, second: Floats) -> Floats:
    """The same for orthonormal bases, (..., p, k) and (..., p, m), with no p x p projection."""
    squares = ((first.mT @ second) ** 2).sum(axis=(-2, -1))
    correlation: Floats = np.minimum(squares / first.shape[-1], 1.0)
    return correlation


def _span(matrix: Floats, name: str) -> Floats:
    """Return an orthonormal basis for the columns, which must be independent."""
    rule = f"{name} must have linearly independent columns"
    p, k = matrix.shape
    if k > p:
        raise ValueError(f"{rule}; got {k} columns of length {p}")
    matrix = np.ldexp(matrix, -np.frexp(np.abs(matrix).max(axis=0))[1])  # Nothing can overflow.
    basis, factor = np.linalg.qr(matrix)
    if first_dependent(factor) is not None:
        # Directions for x in mixed units have rows of very different sizes, and look dependent
        # when they are not. Judge with the rows levelled; QR is accurate if large rows come first.
        sizes = np.abs(matrix).max(axis=1)
        column = first_dependent(qr_r(matrix / np.where(sizes > 0, sizes, 1)[:, None]))
        if column is not None:
            raise ColumnError(rule + "; {} is zero or a combination of earlier ones", column)
        order = np.argsort(-sizes)
        basis[order] = np.linalg.qr(matrix[order])[0]
    return basis
