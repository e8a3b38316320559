"""Python's values as R's, and back."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np

from pysdr.bridge.wire import NA_INTEGER, Kind, Vector
from pysdr.inputs.frames import in_pandas, is_frame, is_series
from pysdr.inputs.numeric import is_categorical, is_missing

_SCALARS = (Number, np.bool_, str, type(None))


def to_r(value: Any, *, doubles: bool = True) -> Vector:
    """Convert a value. With ``doubles``, a Python int is a double, as a number typed in R is."""
    value = in_pandas(value)
    if value is None:
        return Vector(Kind.NULL, [], {})
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if is_frame(value):
        columns = [to_r(column) for _, column in value.items()]
        rows = Vector(Kind.INTEGER, [NA_INTEGER, -len(value)], {})
        labels = {"names": _text(value.columns), "class": _text(["data.frame"]), "row.names": rows}
        return Vector(Kind.LIST, columns, labels)
    if isinstance(value, Mapping):
        items = [to_r(item, doubles=doubles) for item in value.values()]
        return Vector(Kind.LIST, items, {"names": _text(value)})
    if is_categorical(value):
        factor = value.array if is_series(value) else value
        codes = np.where(factor.codes < 0, NA_INTEGER, factor.codes.astype(np.int64) + 1)
        kinds = _text(["ordered"] * factor.ordered + ["factor"])
        return Vector(Kind.INTEGER, codes, {"levels": _text(factor.categories), "class": kinds})
    if isinstance(value, list | tuple) and not _is_array(value):
        return Vector(Kind.LIST, [to_r(item, doubles=doubles) for item in value], {})
    array = np.asarray(value, dtype=None if isinstance(value, np.ndarray) else _dtype(value))
    vector = _flat(array.ravel("F"), doubles and isinstance(value, int | list | tuple | range))
    if array.ndim > 1:
        vector.attributes["dim"] = Vector(Kind.INTEGER, array.shape, {})
    return vector


def from_r(vector: Vector) -> Any:
    """Convert a value. R has no scalars, so a vector of length 1 becomes one."""
    kind, elements, attributes = vector
    classes = attributes["class"].elements if "class" in attributes else []
    if kind is Kind.NULL:
        return None
    if kind is Kind.LIST:
        names = attributes["names"].elements if "names" in attributes else []
        if "data.frame" in classes:
            return _frame(names, elements)
        items = [from_r(item) for item in elements]
        distinct = "names" in attributes and all(names) and len(set(names)) == len(names)
        return dict(zip(names, items, strict=True)) if distinct else items
    values = _values(vector)
    if "dim" in attributes and "factor" not in classes:
        return np.array(values).reshape(tuple(attributes["dim"].elements), order="F")
    if len(values) != 1 or "factor" in classes:
        return values
    return values.item() if isinstance(values, np.ndarray) else values[0]


def _is_array(items: Any) -> bool:
    """Whether a list is a vector of one type, or equally long rows of one."""
    if items and all(isinstance(item, list | tuple) for item in items):
        flat = [element for item in items for element in item]
        return len({len(item) for item in items}) == 1 and _is_array(flat)
    text = {isinstance(item, str) for item in items if item is not None}
    return len(text) < 2 and all(isinstance(item, _SCALARS) for item in items)


def _dtype(value: Any) -> type | None:
    """pandas' nullable columns keep their missing values apart only as objects."""
    return None if isinstance(getattr(value, "dtype", np.dtype(float)), np.dtype) else object


def _flat(array: Any, doubles: bool) -> Vector:
    if array.dtype.kind in "OUT":
        items = [None if is_missing(item) else item for item in array.tolist()]
        present = [item for item in items if item is not None]
        if present and all(isinstance(item, str) for item in present):
            return Vector(Kind.TEXT, items, {})
        if all(isinstance(item, bool | np.bool_) for item in present):
            return Vector(Kind.LOGICAL, [NA_INTEGER if i is None else i for i in items], {})
        for item in present:
            if not isinstance(item, Number):
                raise TypeError(f"R has no value for a {type(item).__name__}: {item!r}")
        return Vector(Kind.DOUBLE, [np.nan if item is None else item for item in items], {})
    if array.dtype.kind == "M":
        days = (array - np.datetime64(0, "D")) / np.timedelta64(1, "D")
        return Vector(Kind.DOUBLE, days, {"class": _text(["Date"])})
    if array.dtype.kind in "iu":
        largest = max(-int(array.min(initial=0)), int(array.max(initial=0)))
        if largest > 2**53:
            raise ValueError(f"R cannot hold the integer {largest} exactly")
        return Vector(Kind.DOUBLE if doubles or largest >= 2**31 else Kind.INTEGER, array, {})
    if array.dtype.kind not in "bfc":
        raise TypeError(f"R has no value for dtype {array.dtype}")
    kinds = {"b": Kind.LOGICAL, "f": Kind.DOUBLE, "c": Kind.COMPLEX}
    return Vector(kinds[array.dtype.kind], array, {})


def _text(labels: Any) -> Vector:
    return Vector(Kind.TEXT, [str(label) for label in labels], {})


def _values(vector: Vector) -> Any:
    kind, elements, attributes = vector
    classes = attributes["class"].elements if "class" in attributes else []
    if "factor" in classes:
        import pandas as pd

        codes, levels = np.maximum(elements, 0) - 1, attributes["levels"].elements
        return pd.Categorical.from_codes(codes, levels, ordered="ordered" in classes)
    if kind in (Kind.LOGICAL, Kind.INTEGER):
        if NA_INTEGER in elements:
            return np.where(elements == NA_INTEGER, np.nan, elements)
        return elements.astype(bool if kind is Kind.LOGICAL else np.int64)
    return elements.astype("datetime64[D]") if "Date" in classes else elements


def _frame(names: list[str], columns: list[Vector]) -> Any:
    import pandas as pd

    def column(vector: Vector) -> Any:
        if vector.kind is Kind.LIST or "dim" in vector.attributes:
            whole = from_r(vector)
            return list(whole[:, 0] if np.shape(whole)[1:] == (1,) else whole)
        values = _values(vector)
        return (
            pd.array(values, "boolean")
            if vector.kind is Kind.LOGICAL and NA_INTEGER in vector.elements
            else values
        )

    return pd.DataFrame(dict(enumerate(map(column, columns)))).set_axis(names, axis=1)
