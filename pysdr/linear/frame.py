"""The data of a formula: its columns, and the variables that are computed from them."""

import inspect
import warnings
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pysdr.inputs.columns import Column, Factor, Numbers, as_column
from pysdr.inputs.frames import in_pandas
from pysdr.inputs.labels import require_same_order, row_labels
from pysdr.inputs.memory import TooLargeError
from pysdr.linear.functions import FUNCTIONS, Memory
from pysdr.linear.operators import binary, unary
from pysdr.linear.syntax import Call, Constant, Name, Node, deparse

_PREDEFINED = {"T": True, "F": False, "pi": np.pi}


class Frame:
    """A DataFrame or mapping. A column is read only when it is asked for."""

    def __init__(self, data: Any, argument: str) -> None:
        self._data, self._argument = in_pandas(data), argument
        if not isinstance(self._data, pd.DataFrame | Mapping):
            raise TypeError(
                f"{argument} must be a DataFrame or a mapping; got {type(data).__name__}"
            )
        self._keys = {str(key): key for key in self._data.keys()}  # noqa: SIM118
        self.names = [str(key) for key in self._data.keys()]  # noqa: SIM118
        self._counts = Counter(self.names)
        self._labels = row_labels(self._data)
        self._length = None if self._labels is None else len(self._labels)
        self._first = argument

    @property
    def index(self) -> "pd.Index[Any]":
        """The labels of the rows, once a variable has been read."""
        return pd.RangeIndex(self._length or 0) if self._labels is None else self._labels

    def variable(self, node: Node, label: str, memories: dict[Node, Memory]) -> Column:
        """Compute a variable, with a value for each row."""
        try:
            column = self._value(node, memories)
        except RecursionError:
            raise ValueError("formula is nested too deeply to read") from None
        self._require_length(len(column.values), label)
        return column

    def missing(self, node: Node, label: str, memories: dict[Node, Memory]) -> Any:
        """Which rows are missing in a variable that no term uses. It may hold anything."""
        if not isinstance(node, Name):
            return self.variable(node, label, memories).missing()
        value = in_pandas(self._raw(node.name))
        gaps = np.asarray(pd.isna(pd.Series(value) if isinstance(value, list) else value))
        self._require_length(len(gaps := np.atleast_1d(gaps)), label)
        return gaps.reshape(len(gaps), -1).any(axis=1)

    def vector(self, value: Any, name: str) -> Column:
        """Read an argument that is a vector, or a column's name."""
        if isinstance(value, str):
            return self._column(value)
        require_same_order(self._labels, row_labels(value), f"{self._argument} and {name}")
        return as_column(value, name)

    def _require_length(self, length: int, label: str) -> None:
        if self._length is None:
            self._length, self._first = length, label
        if length != self._length:
            raise ValueError(
                f"{label} must have the length of {self._first}, {self._length}; got {length}"
            )

    def _raw(self, name: str) -> Any:
        if self._counts[name] != 1:
            shown = ", ".join([*map(repr, self.names[:30]), *["..."] * (len(self.names) > 30)])
            raise ValueError(
                f"{self._argument} must have one column named {name!r}; its columns are {shown}"
            )
        return self._data[self._keys[name]]

    def _column(self, name: str) -> Column:
        value, where = self._raw(name), f"column {name!r} of {self._argument}"
        if isinstance(self._data, Mapping) and (labels := row_labels(value)) is not None:
            require_same_order(self._labels, labels, f"{where} and {self._first}")
            if self._labels is None and self._length in (None, len(labels)):
                self._labels = labels
        return as_column(value, where)

    def _value(self, node: Node, memories: dict[Node, Memory]) -> Column:
        if isinstance(node, Constant):
            return _constant(node.value)
        if isinstance(node, Name):
            predefined = node.name in _PREDEFINED and not self._counts[node.name]
            return _constant(_PREDEFINED[node.name]) if predefined else self._column(node.name)
        if node.labels is not None and node.head not in FUNCTIONS:
            raise ValueError(f"formula may call {', '.join(FUNCTIONS)}; found {node.head!r}")
        arguments = [self._value(argument, memories) for argument in node.arguments]
        try:
            with np.errstate(all="ignore"):
                result = _applied(node, arguments, memories.setdefault(node, {}))
        except TooLargeError:
            raise
        except (ValueError, TypeError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"in {deparse(node)}: {error}") from None
        _warn_of_lost_rows(node, arguments, result)
        return result


def _constant(value: float | str | bool) -> Column:
    if isinstance(value, str):
        return Factor(np.zeros(1, np.int64), [value], is_text=True)
    return Numbers(np.array([[float(value)]]), "boolean" if isinstance(value, bool) else "number")


def _applied(node: Call, arguments: list[Column], memory: Memory) -> Column:
    if node.labels is None:
        return (
            unary(node.head, *arguments) if len(arguments) == 1 else binary(node.head, *arguments)
        )
    function = FUNCTIONS[node.head]
    parameters = [name for name in inspect.signature(function).parameters if name[0] != "_"][1:]
    named, unnamed = {}, []
    for label, argument in zip(node.labels, arguments, strict=True):
        if not label:
            unnamed.append(argument)
            continue
        # As in R, the start of a name will do, and the unnamed arguments take what is left.
        fits = [name for name in parameters if name.startswith(label.replace(".", "_"))]
        if len(fits) != 1:
            raise TypeError(f"it takes {', '.join(parameters).replace('_', '.')}; found {label!r}")
        named[fits[0]] = argument
    if node.head == "c":
        return function(memory, *arguments)
    free = [name for name in parameters if name not in named and name != "raw"]
    if len(unnamed) > len(free):
        raise TypeError(f"it has no place for {len(unnamed)} arguments without names")
    bound = inspect.signature(function).bind(
        memory, **named, **dict(zip(free, unnamed, strict=False))
    )
    return function(*bound.args, **bound.kwargs)


def _warn_of_lost_rows(node: Call, arguments: list[Column], result: Column) -> None:
    if isinstance(result, Factor) or not (lost := result.missing()).any():
        return
    for argument in arguments:
        if len(argument.values) in (1, len(lost)):
            lost = lost & ~argument.missing()
    if lost.any():
        message = f"{deparse(node)} is undefined in {lost.sum()} rows, now missing"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
