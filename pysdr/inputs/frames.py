"""Frames and series of other libraries, such as polars and pyarrow, read through narwhals."""

import sys
from typing import TYPE_CHECKING, Any, TypeGuard, cast

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


def is_frame(value: object) -> "TypeGuard[pd.DataFrame]":
    # Nobody can hold a DataFrame before pandas is loaded, or while another thread is loading it.
    return isinstance(value, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def is_series(value: object) -> "TypeGuard[pd.Series[Any]]":
    return isinstance(value, getattr(sys.modules.get("pandas"), "Series", ()))


def foreign(value: Any) -> Any:
    """Return narwhals' view of a frame or series that is not pandas', and otherwise None."""
    if type(value).__module__.partition(".")[0] in ("builtins", "numpy", "pandas"):
        return None
    if is_frame(value) or is_series(value):
        return None
    import narwhals as nw

    view = nw.from_native(value, allow_series=True, pass_through=True)
    return view if isinstance(view, nw.DataFrame | nw.LazyFrame | nw.Series) else None


def in_pandas(value: Any) -> Any:
    """Return another library's frame or series as pandas', and anything else as it is."""
    if type(value) is np.ndarray:
        return value
    if is_series(value) and _is_dictionary(value.dtype):  # Arrow's categorical.
        return (
            in_pandas(cast(Any, value.array).__arrow_array__())
            .set_axis(value.index)
            .rename(value.name)
        )
    view = foreign(value)
    if view is None:
        return value
    import narwhals as nw
    import pandas as pd

    if isinstance(view, nw.Series):
        return pd.Series(_values(view), name=view.name or None, copy=False)
    frame = view.collect() if isinstance(view, nw.LazyFrame) else view
    return pd.DataFrame({name: _values(frame[name]) for name in frame.columns}, copy=False)


def like(original: Any, result: "pd.DataFrame | pd.Series[Any]") -> Any:
    """Return numbers in the library that ``original`` came from."""
    view = foreign(original)
    if view is None:
        return result
    import narwhals as nw

    backend = (view.collect() if isinstance(view, nw.LazyFrame) else view).implementation
    if is_series(result):
        return nw.new_series(str(result.name or ""), result.to_numpy(), backend=backend).to_native()
    columns = {str(name): column.to_numpy() for name, column in result.items()}
    return nw.from_dict(columns, backend=backend).to_native()


def _is_dictionary(dtype: Any) -> bool:
    return str(getattr(dtype, "pyarrow_dtype", "")).startswith("dictionary")


def _values(column: Any) -> Any:
    """Convert one column. The libraries' own conversions would need pyarrow to be installed."""
    import narwhals as nw
    import pandas as pd

    dtype = column.dtype
    if dtype == nw.Enum:
        return pd.Categorical(column.to_list(), list(dtype.categories))
    # A polars Categorical has no levels of its own, so it is read as text.
    if dtype == nw.Categorical and not column.implementation.is_polars():
        return column.to_arrow().to_pandas().array
    if dtype == nw.Boolean and column.null_count():
        return pd.array(column.to_list(), dtype="boolean")
    if dtype.is_integer() and column.null_count():
        return pd.array(column.to_list(), dtype="Int64")
    if dtype.is_numeric() or dtype.is_temporal() or dtype == nw.Boolean:
        return column.to_numpy()
    return np.fromiter(column.to_list(), object, len(column))
