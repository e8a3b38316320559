"""Numeric vectors and matrices, in whatever form users hold them."""

import math
import sys
from decimal import Decimal
from numbers import Real
from reprlib import repr as brief
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Rows
from pysdr.inputs.frames import in_pandas, is_frame, is_series
from pysdr.inputs.labels import (
    column_labels,
    column_name,
    place,
    require_same_columns,
    row_labels,
)
from pysdr.inputs.scalars import plain

NUMBER_TYPES = (Real, Decimal, np.bool_)


def as_matrix(value: object, name: str, *, finite: bool = True) -> Floats:
    """Return a non-empty float64 matrix, which may be a view. A vector is one column."""
    array = as_floats(value, name)
    if array.ndim > 2 or not array.size:
        raise ValueError(f"{name} must be a non-empty matrix or vector; got shape {array.shape}")
    if finite:
        require_finite(array, value, name)
    return array if array.ndim == 2 else array.reshape(-1, 1)


def as_rows(value: object, name: str) -> Rows:
    """As `as_matrix`, unchecked for missing values, and with no full copy of a large DataFrame."""
    value = in_pandas(value)
    if is_frame(value) and value.size > 2**20:
        columns = [column for _, column in value.items()]
        return _SeparateColumns(
            [as_floats(c, f"{column_name(value, j)} of {name}") for j, c in enumerate(columns)]
        )
    return as_matrix(value, name, finite=False)


class _SeparateColumns:
    """Columns that may lie apart in memory, as those of a DataFrame often do."""

    def __init__(self, columns: list[Floats]) -> None:
        self._columns, self.shape = columns, (len(columns[0]), len(columns))

    def __getitem__(self, key: tuple[EllipsisType, slice, slice]) -> Floats:
        return np.array([column[key[1]] for column in self._columns]).T[:, key[2]]


def as_new_rows(value: object, name: str, p: int, labels: Any, source: str) -> Floats:
    """Return rows with the p columns of ``source``. A vector is one row, unless p is 1."""
    array = as_floats(value, name)
    matrix, found = as_matrix(array, name, finite=False), column_labels(value)
    require_finite(array, value, name)
    if array.ndim == 1 and p > 1:
        matrix, found = matrix.T, row_labels(value)
    if matrix.shape[1] != p:
        raise ValueError(f"{name} must have the {p} columns of {source}; got {matrix.shape[1]}")
    require_same_columns(found, labels, name, source)
    return matrix


def as_vector(value: object, name: str) -> Floats:
    """Return a finite, non-empty float64 vector, which may be a view."""
    array = flattened(as_floats(value, name), name)
    require_finite(array, value, name)
    return array


def flattened(array: NDArray[Any], name: str) -> NDArray[Any]:
    """Take a scalar, a vector or a one-column matrix as a vector."""
    if array.shape[1:] not in ((), (1,)) or not array.size:
        raise ValueError(
            f"{name} must be a non-empty vector or a single column; got shape {array.shape}"
        )
    return array.reshape(-1)


def require_finite(array: Floats, original: object, name: str) -> None:
    """Name the first missing or infinite element, if there is one."""
    finite = np.isfinite(array)
    if np.count_nonzero(finite) < array.size:
        index = np.unravel_index(finite.argmin(), array.shape)
        found = "a missing value" if np.isnan(array[index]) else "an infinite value"
        raise ValueError(
            f"{name} must be finite; found {found} at {place(original, [int(i) for i in index])}"
        )


def as_floats(value: object, name: str) -> Floats:
    """Convert numbers of any shape to float64, with NaN for each missing value."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    value = in_pandas(value)
    if is_frame(value) or is_series(value):
        dtypes = value.dtypes.tolist() if is_frame(value) else [value.dtype]
        if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in set(dtypes)):
            return value.to_numpy(np.float64)
        for column, dtype in enumerate(dtypes):
            if dtype.name == "category" or dtype.kind in "mMc":
                where = f" in {column_name(value, column)}" if is_frame(value) else ""
                raise TypeError(
                    f"{name} must hold real numbers; found dtype {dtype.name}{where}. "
                    "Drop it or code it as numbers (data_matrix codes categories as R does)"
                )
        if all(dtype.kind in "biuf" for dtype in dtypes):
            return value.to_numpy(np.float64, na_value=np.nan)
    elif is_categorical(value):
        raise TypeError(f"{name} must hold real numbers; found dtype category")
    array = as_array(value, name)
    if array.dtype.kind in "biuf":
        return array.astype(np.float64, copy=False)
    if array.dtype.kind not in "OUST":
        raise TypeError(f"{name} must hold real numbers; found dtype {array.dtype}")
    return _from_objects(array.astype(object, copy=False), value, name)


def as_array(value: object, name: str) -> NDArray[Any]:
    """Convert to an array without losing a mask, or turning numbers beside text into text."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        return np.where(value.mask, np.array(None), value.data)
    try:
        array = np.asarray(in_pandas(value))
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length; got {brief(value)}") from None
    if array.dtype == object and not array.ndim and not isinstance(value, NUMBER_TYPES):
        raise TypeError(
            f"{name} must be a list, dense array, Series or DataFrame; got {type(value).__name__}"
        )
    return np.asarray(value, dtype=object) if array.dtype.kind in "US" else array


def is_categorical(value: object) -> bool:
    return getattr(getattr(value, "dtype", None), "type", type).__name__ == "CategoricalDtypeType"


def is_missing(element: object) -> bool:
    pandas = sys.modules.get("pandas")
    if element is None or any(element is getattr(pandas, name, None) for name in ("NA", "NaT")):
        return True
    return isinstance(element, float | np.floating) and math.isnan(element)


def _from_objects(array: NDArray[Any], original: object, name: str) -> Floats:
    if all(issubclass(kind, NUMBER_TYPES) for kind in set(map(type, array.flat))):
        return array.astype(np.float64)
    numbers = np.full(array.shape, np.nan)
    for index, element in np.ndenumerate(array):
        if isinstance(element, NUMBER_TYPES):
            numbers[index] = element
        elif not is_missing(element):
            found = "text" if isinstance(element, str | bytes) else type(element).__name__
            raise TypeError(
                f"{name} must hold real numbers; "
                f"found {found} {brief(plain(element))} at {place(original, index)}"
            )
    return numbers
