"""A column of data as R would see it: numbers, or a factor."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pysdr.arrays import Floats, Ints
from pysdr.inputs.frames import in_pandas
from pysdr.inputs.numeric import as_array, as_floats
from pysdr.inputs.text import collated, level_label, to_15_digits

Kind: TypeAlias = Literal["number", "integer", "boolean", "date"]
_EPOCH, _DAY = pd.Timestamp(0), pd.Timedelta(days=1)
_KINDS: dict[str, Kind] = {"boolean": "boolean", "integer": "integer"}


class Numbers(NamedTuple):
    """An (n, m) block, NaN where missing, and the names of its columns if it has them.

    Booleans are numbers in arithmetic, and dates are days since 1970.
    """

    values: Floats
    kind: Kind = "number"
    names: Sequence[str] | None = None

    def missing(self) -> Any:
        return np.isnan(self.values).any(axis=1)

    def take(self, rows: Any) -> "Numbers":
        return self._replace(values=self.values[rows])


class Factor(NamedTuple):
    """Each row's position in ``levels``, or -1. Text is held so too."""

    values: Ints
    levels: list[Any]
    ordered: bool = False
    is_text: bool = False

    def missing(self) -> Any:
        return self.values < 0

    def take(self, rows: Any) -> "Factor":
        return self._replace(values=self.values[rows])

    def recoded(self, levels: list[Any]) -> "Factor":
        """With these levels, each known by its value or its text: 1.0 and 1 both find "1"."""
        known = {key: i for i, level in enumerate(levels) for key in (level_label(level), level)}
        places = [known.get(level, known.get(level_label(level), -1)) for level in self.levels]
        return Factor(np.array([*places, -1], np.int64)[self.values], levels, self.ordered)

    def without_unused_levels(self) -> "Factor":
        return self.recoded([self.levels[code] for code in np.unique(self.values) if code >= 0])


Column: TypeAlias = Numbers | Factor


def as_column(value: Any, name: str) -> Column:
    """Read a vector or a matrix."""
    value = in_pandas(value)
    if isinstance(value, pd.DataFrame):
        if value.shape[1] != 1:
            return Numbers(as_floats(value, name), names=[str(label) for label in value.columns])
        value = value.iloc[:, 0]
    if isinstance(value, pd.api.extensions.ExtensionArray | pd.Index):
        value = pd.Series(value)
    if not isinstance(value, pd.Series):
        array = as_array([value] if isinstance(value, date) else value, name)
        if array.ndim > 2 or not array.size:
            raise ValueError(f"{name} must be a vector or a matrix; got shape {array.shape}")
        if array.shape[1:] not in ((), (1,)):
            return Numbers(as_floats(value, name))
        value = pd.Series(array.reshape(-1), copy=False)

    if isinstance(value.dtype, pd.CategoricalDtype):
        levels = value.cat.categories
        # pandas.cut marks its result as ordered, and R's cut does not.
        ordered = bool(value.cat.ordered) and not isinstance(levels, pd.IntervalIndex)
        return Factor(value.cat.codes.to_numpy(np.int64), levels.tolist(), ordered)
    held = pd.api.types.infer_dtype(value)
    if held == "string":
        codes, found = pd.factorize(value)
        texts = found.tolist()
        return Factor(codes, texts).recoded(collated(texts))._replace(is_text=True)
    if held in ("date", "datetime", "datetime64") or value.dtype.kind == "M":
        times = pd.DatetimeIndex(value.tolist() if value.dtype.kind == "O" else value)
        return Numbers(days(times.tz_localize(None))[:, None], "date")
    if held in ("timedelta", "timedelta64") or value.dtype.kind == "m":
        return Numbers(np.asarray(pd.TimedeltaIndex(value) / _DAY)[:, None])
    return Numbers(as_floats(value, name)[:, None], _KINDS.get(held, "number"))


def days(times: "pd.DatetimeIndex") -> Floats:
    return np.asarray(
        (times.to_numpy() - np.datetime64(0, "D")) / np.timedelta64(1, "D"), np.float64
    )


def as_factor(column: Column, name: str) -> Factor:
    """Give each value a level, in order. A factor keeps the levels that it has."""
    if isinstance(column, Factor):
        return column._replace(is_text=False)
    if column.values.shape[1] > 1:
        raise ValueError(f"{name} must be a vector; got {column.values.shape[1]} columns")
    codes, values = pd.factorize(column.values[:, 0], sort=True)
    if column.kind == "integer" and np.abs(values).max(initial=0) >= 2**53:
        raise ValueError(f"{name} has integers too long for floats; make it a categorical")
    # Floats that print alike, such as 0.3 and 0.1 + 0.2, are one level.
    makers: dict[Kind, Any] = {"number": to_15_digits, "integer": int, "boolean": bool}
    make = makers.get(column.kind, lambda number: (_EPOCH + number * _DAY).round("ms"))
    levels = [make(value) for value in values.tolist()]
    return Factor(codes, levels).recoded(list(dict.fromkeys(levels)))
