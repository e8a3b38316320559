"""``scale``, and ``unscale``, which takes coefficients back to the original units."""

import warnings
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.frames import in_pandas, is_frame, is_series, like
from pysdr.inputs.labels import (
    column_labels,
    column_name,
    require_same_order,
    require_same_rows,
    row_labels,
)
from pysdr.inputs.numeric import as_floats, as_matrix, as_vector

if TYPE_CHECKING:
    import pandas as pd


@overload
def scale(x: "pd.DataFrame") -> "pd.DataFrame": ...
@overload
def scale(x: "pd.Series[Any]") -> "pd.Series[float]": ...
@overload
def scale(x: ArrayLike) -> Any: ...
def scale(x: Any) -> Any:
    """Give each column mean 0 and standard deviation 1, as R's ``scale`` does.

    The divisor is n - 1. Missing values are left out of the mean and deviation, and stay
    missing. A column that is constant, or has an infinite value, becomes NaN with a warning.

    Parameters
    ----------
    x : array_like of shape (n, p) or (n,)

    Returns
    -------
    ndarray, Series or DataFrame
        With the shape and any labels of `x`.

    Examples
    --------
    >>> scale([1, 2, 3])
    array([-1.,  0.,  1.])
    """
    original, x = x, in_pandas(x)
    values = as_floats(x, "x")
    scaled, _, sd = _standardise(as_matrix(values, "x", finite=False))
    if not (sd > 0).all():
        names = ", ".join(column_name(x, int(j)) for j in np.flatnonzero(~(sd > 0)))
        warnings.warn(
            f"x cannot be scaled where it is constant, infinite or all missing; "
            f"the result is NaN in {names}",
            RuntimeWarning,
            stacklevel=2,
        )
    if is_frame(x):
        return like(original, type(x)(scaled, index=x.index, columns=x.columns, copy=False))
    if is_series(x):
        return like(original, type(x)(scaled[:, 0], index=x.index, name=x.name, copy=False))
    return scaled.reshape(values.shape)


def unscale(beta: ArrayLike, x: ArrayLike, y: ArrayLike) -> Floats:
    """Turn coefficients for ``scale(y)`` on ``scale(x)`` into coefficients for y on x.

    Parameters
    ----------
    beta : array_like of shape (p,)
        The coefficients on the scaled data, with no intercept.
    x : array_like of shape (n, p)
    y : array_like of shape (n,)
        The data before scaling.

    Returns
    -------
    ndarray of shape (p + 1,)
        The intercept, then the slopes.

    Examples
    --------
    >>> unscale([1], x=[1, 2, 3], y=[12, 14, 16])
    array([10.,  2.])
    """
    coefficients, matrix, response = as_vector(beta, "beta"), as_matrix(x, "x"), as_vector(y, "y")
    require_same_rows(x, len(matrix), y, len(response), ("x", "y"))
    if len(coefficients) != matrix.shape[1]:
        raise ValueError(
            f"beta must have one value for each column of x, and no intercept; "
            f"got {len(coefficients)} values for {matrix.shape[1]} columns"
        )
    require_same_order(row_labels(beta), column_labels(x), "beta and x", "column")
    _, x_mean, x_sd = _standardise(matrix)
    _, y_mean, y_sd = _standardise(response[:, None])
    for column in np.flatnonzero(~(x_sd > 0)):
        name = column_name(x, int(column))
        raise ValueError(f"x must have no constant column, but {name} is constant; drop it")
    if not y_sd[0] > 0:
        raise ValueError(f"y must vary, but it is constant: every value is {response[0]}")
    slopes = coefficients * y_sd / x_sd
    return np.concatenate((y_mean - x_mean @ slopes, slopes))


def _standardise(x: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the scaled matrix, and each column's mean and standard deviation, skipping NaN."""
    missing = np.isnan(x)
    gaps = missing.nonzero() if missing.any() else (np.empty(0, int), np.empty(0, int))
    counts = len(x) - np.bincount(gaps[1], minlength=x.shape[1])
    with np.errstate(all="ignore"):
        # Measured from one of its values, a constant column is exactly 0 and an offset is gone.
        origin = np.fmax.reduce(x, axis=0)
        scaled = x - origin
        scaled[gaps] = 0
        offset = scaled.sum(axis=0) / counts
        scaled -= offset
        scaled[gaps] = 0
        scaled /= -offset  # A rough unit first, so that no square overflows or vanishes.
        spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / (counts - 1))
        scaled /= spread
        scaled[gaps] = np.nan
        return scaled, origin + offset, -offset * spread
