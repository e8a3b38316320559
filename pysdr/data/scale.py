"""``scale``, and ``unscale``, which takes coefficients back to the original units."""

import warnings
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.frames import in_pandas, is_frame, is_series, like
from pysdr.inputs.labels import (
    column_labels,
    column_name,
    require_same_columns,
    require_same_order,
    require_same_rows,
    row_labels,
)
from pysdr.inputs.numeric import as_floats, as_matrix, as_vector

if TYPE_CHECKING:
    import pandas as pd

Setting: TypeAlias = bool | ArrayLike


@overload
def scale(x: "pd.DataFrame", center: Setting = True, scale: Setting = True) -> "pd.DataFrame": ...
@overload
def scale(
    x: "pd.Series[Any]", center: Setting = True, scale: Setting = True
) -> "pd.Series[float]": ...
@overload
def scale(x: ArrayLike, center: Setting = True, scale: Setting = True) -> Any: ...
def scale(x: Any, center: Setting = True, scale: Setting = True) -> Any:
    """Give each column mean 0 and standard deviation 1, as R's ``scale`` does.

    The divisor is n - 1. Missing values are left out of the mean and deviation, and stay
    missing. A column that is constant, or has an infinite value, becomes NaN with a warning.

    Parameters
    ----------
    x : array_like of shape (n, p) or (n,)
    center, scale : bool or array_like of shape (p,)
        Whether to subtract the means, and to divide by the root mean squares of what is left; or
        the numbers to use, such as a training set's.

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
    matrix = as_matrix(values, "x", finite=False)
    settings = (
        _as_setting(v, name, x, matrix.shape[1])
        for name, v in [("center", center), ("scale", scale)]
    )
    scaled, _, sd = centre_and_scale(matrix, *settings)
    sd = np.abs(sd)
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


def _as_setting(value: Any, name: str, x: object, p: int) -> bool | Floats:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    numbers = as_vector(value, name)
    if len(numbers) != p:
        raise ValueError(
            f"{name} must be a flag, or a number for each of the {p} columns of x; "
            f"got {len(numbers)}"
        )
    if is_frame(x):
        require_same_columns(row_labels(value), column_labels(x), name, "x")
    return numbers


@np.errstate(all="ignore")
def centre_and_scale(
    x: Floats, center: bool | Floats, scale: bool | Floats
) -> tuple[Floats, Floats, Floats]:
    """Return the result, and what was subtracted from and then divided into each column."""
    if center is True and scale is True:
        return _standardise(x)
    present = ~np.isnan(x)
    if isinstance(center, bool):
        center = (
            x.sum(axis=0, where=present) / present.sum(axis=0) if center else np.zeros(len(x.T))
        )
    centred = x - center
    if isinstance(scale, bool):
        lengths = np.hypot.reduce(centred, axis=0, where=present, initial=0.0)
        scale = (
            lengths / np.sqrt(np.maximum(present.sum(axis=0) - 1, 1))
            if scale
            else np.ones(len(x.T))
        )
    return centred / scale, np.asarray(center), np.asarray(scale)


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
