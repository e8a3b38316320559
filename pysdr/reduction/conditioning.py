"""Name what is wrong with awkward predictors, or find a basis in which they are easy."""

import math

import numpy as np

from pysdr.arrays import Floats, Rows
from pysdr.inputs.labels import column_name
from pysdr.inputs.numeric import require_finite
from pysdr.linalg import RANK_TOLERANCE, column_lengths, triangular_factor
from pysdr.threads import pieces


class DegenerateDataError(ValueError):
    """The data are valid numbers, but have an exact relation that the method cannot work with."""


def well_conditioned_basis(x: Rows, original: object) -> tuple[Floats, Floats]:
    """Return the mean of x, (..., 1, p), and a (..., p, p) basis that makes it about white.

    This takes a QR factorisation, which stays accurate where X'X does not: on nearly collinear
    columns, and on units so large or small that their squares overflow or vanish.
    """
    n, p = x.shape[-2:]
    first = x[..., :1, :]

    def with_ones(rows: slice) -> Floats:
        with np.errstate(all="ignore"):
            return np.insert(x[..., rows, :] - first, 0, 1.0, axis=-1)

    if not all(np.isfinite(x[..., rows, :]).all() for rows in pieces(n, 2**20 // p)):
        require_finite(x[..., :, :], original, "x")
    factor = triangular_factor(with_ones, n, p + 1)
    if not np.isfinite(factor).all():
        raise ValueError("x has values too large to add up in float64; rescale it")
    mean = first + factor[..., :1, 1:] / factor[..., :1, :1]
    root = factor[..., 1:, 1:] / math.sqrt(n)

    spread = column_lengths(root)
    rounding = 2 * np.finfo(np.float64).eps * np.abs(mean[..., 0, :])
    unexplained = np.abs(root.diagonal(0, -2, -1))
    for *batch, column in np.argwhere(unexplained <= RANK_TOLERANCE * spread + rounding)[:1]:
        name = column_name(original, column)
        if spread[*batch, column] <= rounding[*batch, column]:
            raise DegenerateDataError(
                f"x must have no constant column, but {name} is constant; drop it"
            )
        unit = (root / np.where(spread > 0, spread, 1)[..., None, :])[*batch, :column]
        weights = np.abs(np.linalg.solve(unit[:, :column], unit[:, column]))
        sources = [column_name(original, int(j)) for j in np.flatnonzero(weights > 1e-5)]
        raise DegenerateDataError(
            f"x must have no collinear column, but {name} is a linear function of "
            f"{', '.join(sources[:8])}{', ...' * (len(sources) > 8)}; drop one of them"
        )
    if unexplained.min() < 1e-300:
        raise ValueError("x has values too small to divide by in float64; rescale it")
    return mean, np.linalg.inv(root).astype(np.float64, copy=False)
