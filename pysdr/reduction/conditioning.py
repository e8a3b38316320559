"""Standardise awkward predictors accurately, or say what is wrong with them."""

import math

import numpy as np

from pysdr.arrays import Floats, Rows
from pysdr.errors import ColumnError, NotFiniteError
from pysdr.linalg import column_lengths, first_dependent, triangular_factor
from pysdr.threads import pieces


def careful_whitener(x: Rows) -> tuple[Floats, Floats]:
    """Return the mean of x less its first row, (..., 1, p), and a whitener, (..., p, p).

    This takes a QR factorisation, which stays accurate where X'X does not: on nearly collinear
    columns, and on units so large or small that their squares overflow or vanish.
    """
    n, p = x.shape[-2:]
    first = x[..., :1, :]

    @np.errstate(all="ignore")
    def with_ones(rows: slice) -> Floats:
        return np.insert(x[..., rows, :] - first, 0, 1.0, axis=-1)

    if not all(np.isfinite(x[..., rows, :]).all() for rows in pieces(n, 2**20 // p)):
        raise NotFiniteError("x must be finite")
    factor = triangular_factor(with_ones, n, p + 1)
    if not np.isfinite(factor).all():
        raise ValueError("x has values too large to add up in float64; rescale it")
    mean, root = factor[..., :1, 1:] / factor[..., :1, :1], factor[..., 1:, 1:] / math.sqrt(n)
    rounding = 2 * np.finfo(np.float64).eps * np.abs(first + mean)[..., 0, :]
    for each in np.ndindex(x.shape[:-2]):
        _require_independent(root[each], rounding[each])
    if np.abs(root.diagonal(0, -2, -1)).min() < 1e-300:
        raise ValueError("x has values too small to divide by in float64; rescale it")
    return mean, np.asarray(np.linalg.inv(root), np.float64)


def _require_independent(root: Floats, rounding: Floats) -> None:
    column = first_dependent(root, noise=rounding)
    if column is None:
        return
    spread = column_lengths(root)
    if spread[column] <= rounding[column]:
        raise ColumnError("x must have no constant column, but {} is constant; drop it", column)
    unit = root[:column, : column + 1] / spread[: column + 1]
    sources = np.flatnonzero(np.abs(np.linalg.solve(unit[:, :-1], unit[:, -1])) > 1e-5).tolist()
    places = ", ".join(["{}"] * len(sources[:8]) + ["..."] * (len(sources) > 8))
    raise ColumnError(
        f"x must have no collinear column, but {{}} is a linear function of {places}; "
        "drop one of them",
        column,
        *sources[:8],
    )
