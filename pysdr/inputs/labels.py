"""Row and column labels of arguments, read without importing pandas for an array."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pysdr.inputs.frames import foreign, is_frame, is_series
from pysdr.inputs.scalars import plain

if TYPE_CHECKING:
    import pandas as pd


def row_labels(value: object) -> "pd.Index[Any] | None":
    return value.index if is_frame(value) or is_series(value) else None


def column_labels(value: object) -> "pd.Index[Any] | None":
    if is_frame(value):
        return value.columns
    view = foreign(value)
    if not hasattr(view, "collect_schema"):
        return None
    import pandas as pd

    names: list[str] = view.collect_schema().names()
    return pd.Index(names)


def column_name(value: object, column: int) -> str:
    """Name a column for a message: by its label, or else by its position from 0."""
    return _name("column", column_labels(value), column)


def place(value: object, index: Sequence[int]) -> str:
    """Name an element of a vector or matrix for a message."""
    row = _name("row", row_labels(value), index[0] if len(index) else 0)
    return f"{row}, {column_name(value, index[1])}" if len(index) > 1 else row


def _name(axis: str, labels: "pd.Index[Any] | None", position: int) -> str:
    return f"{axis} {position}" if labels is None else f"{axis} {plain(labels[position])!r}"


def require_same_order(
    first: "pd.Index[Any] | None", second: "pd.Index[Any] | None", names: str, axis: str = "row"
) -> None:
    """Refuse the same labels in two orders: pairing by position and by label would differ."""
    if first is None or second is None or first is second or first.equals(second):
        return
    if not (first.isin(second).all() and second.isin(first).all()):
        return
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            raise ValueError(
                f"{names} have the same {axis} labels in different orders (position {position} "
                f"has {one!r} and {other!r}); put them in one order, or pass plain arrays to "
                "pair them by position"
            )


def require_same_columns(
    found: "pd.Index[Any] | None", known: "pd.Index[Any] | None", name: str, source: str
) -> None:
    """Refuse new rows whose columns, as many as the known ones, have other names or order."""
    require_same_order(found, known, f"{name} and {source}", "column")
    if found is None or known is None:
        return
    for new, old in zip(found, known, strict=True):
        if new != old and isinstance(new, str) and isinstance(old, str):
            raise ValueError(
                f"{name} must have the columns of {source}; found {new!r} in place of {old!r}"
            )


def require_same_rows(x: object, n: int, y: object, length: int, names: tuple[str, str]) -> None:
    """Check that a response of this length lines up with the n rows of its predictors."""
    if n != length:
        raise ValueError(
            f"{names[1]} must have one value for each row of {names[0]}; "
            f"got {length} values for {n} rows"
        )
    require_same_order(row_labels(x), row_labels(y), " and ".join(names))
