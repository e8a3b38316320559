"""The columns of ``lm``'s data, as R would see them."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pysdr.arrays import Floats
from pysdr.data.factors import as_factor
from pysdr.inputs.frames import in_pandas
from pysdr.inputs.labels import column_labels, require_same_order, row_labels
from pysdr.inputs.numeric import as_array, as_floats

_RESERVED = re.compile(
    "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN"
    "|NA(_(integer|real|complex|character)_)?"
)


class Numeric(NamedTuple):
    """An (n, m) block of numbers, and what R appends to the variable's name for each column."""

    values: Floats
    suffixes: list[str]
    # What they were. Booleans are numbers in arithmetic, and a factor when they stand alone.
    kind: Callable[[float], object] = float


Column: TypeAlias = "Numeric | pd.Categorical[Any]"


class Columns:
    """A DataFrame or mapping, whose columns are checked and converted as they are asked for."""

    def __init__(self, data: Any, argument: str) -> None:
        data = in_pandas(data)
        if not isinstance(data, pd.DataFrame | Mapping):
            raise TypeError(
                f"{argument} must be a DataFrame or a mapping; got {type(data).__name__}"
            )
        self._data, self._argument = data, argument
        self._keys = list(data.keys())
        self.names = [str(key) for key in self._keys]
        self._labels, self._first = row_labels(data), ""
        self._length = None if self._labels is None else len(self._labels)

    @property
    def index(self) -> "pd.Index[Any]":
        """The labels of the rows, once the columns have been read."""
        return pd.RangeIndex(self._length or 0) if self._labels is None else self._labels

    def column(self, name: str) -> Column:
        if self.names.count(name) != 1:
            raise ValueError(
                f"{self._argument} must have one column named {name!r}; "
                f"its columns are {', '.join(map(repr, self.names))}"
            )
        value = self._data[self._keys[self.names.index(name)]]
        where = f"column {name!r} of {self._argument}"
        column = _converted(value, where)
        length = len(column.values if isinstance(column, Numeric) else column)
        if self._length not in (None, length):
            raise ValueError(
                f"{where} must have the length of {self._first!r}, {self._length}; got {length}"
            )
        require_same_order(self._labels, row_labels(value), f"{where} and {self._first!r}")
        self._length, self._first = length, self._first or name
        if self._labels is None:
            self._labels = row_labels(value)
        return column


def to_factor(column: Column, label: str) -> "pd.Categorical[Any]":
    """Do what R's ``factor`` does: one level for each value, in order."""
    if not isinstance(column, Numeric):
        return column
    if len(column.suffixes) > 1:
        raise ValueError(f"{label} needs a vector; got {len(column.suffixes)} columns")
    codes, values = pd.factorize(column.values[:, 0], sort=True)
    if column.kind is int and np.abs(values).max(initial=0) >= 2**53:
        raise ValueError(f"{label} has integers too long for floats; make the column a categorical")
    # Floats that print alike, such as 0.3 and 0.1 + 0.2, are one level.
    convert = _to_15_digits if column.kind is float else column.kind
    merged, levels = pd.factorize(np.array([convert(value) for value in values.tolist()]))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(levels))


def level_label(level: object) -> str:
    if isinstance(level, bool | np.bool_):
        return str(level).upper()
    return number_label(level) if isinstance(level, float | np.floating) else str(level)


def number_label(number: float | np.floating[Any]) -> str:
    """Print to 15 digits, in fixed notation unless scientific is shorter, as R does."""
    rounded = _to_15_digits(number)
    fixed = np.format_float_positional(rounded, trim="-")
    return min(fixed, np.format_float_scientific(rounded, trim="-", exp_digits=2), key=len)


def _to_15_digits(number: float | np.floating[Any]) -> float:
    return float(f"{number:.15g}") + 0.0  # Adding 0 turns -0 into 0.


def quoted(name: str) -> str:
    """Put backticks round a name that R could not read without them."""
    plain = re.fullmatch(r"(?:[^\W\d_]|\.(?!\d))[\w.]*", name) and not _RESERVED.fullmatch(name)
    return name if plain else f"`{name}`"


def _converted(value: Any, where: str) -> Column:
    value = in_pandas(value)
    if isinstance(value, pd.DataFrame) and value.shape[1] == 1:
        value = value.iloc[:, 0]
    if isinstance(value, pd.api.extensions.ExtensionArray):
        value = pd.Series(value)
    if not isinstance(value, pd.Series):
        array = as_array(value, where)
        if array.ndim > 2 or not array.size:
            raise ValueError(f"{where} must be a vector or a matrix; got shape {array.shape}")
        if array.shape[1:] not in ((), (1,)):
            labels = column_labels(value)
            suffixes = range(1, array.shape[1] + 1) if labels is None else labels
            return Numeric(as_floats(value, where), [str(suffix) for suffix in suffixes])
        value = pd.Series(array.reshape(-1), copy=False)
    factor = as_factor(value)
    if factor is not None:
        return factor
    kind = {"boolean": bool, "integer": int}.get(pd.api.types.infer_dtype(value), float)
    return Numeric(as_floats(value, where)[:, None], [""], kind)
