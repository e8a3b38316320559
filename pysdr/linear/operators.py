"""R's arithmetic, comparisons and logic, with its rules for missing values."""

from typing import Any

import numpy as np
import pandas as pd

from pysdr.inputs.columns import Column, Factor, Numbers, as_factor, days
from pysdr.inputs.memory import require_memory
from pysdr.inputs.text import collated, level_label
from pysdr.linear.functions import items, numbers

_ARITHMETIC: dict[str, Any] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_COMPARISONS: dict[str, Any] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def unary(operator: str, x: Column) -> Column:
    if operator == "(":
        return x
    if operator == "!":
        return _logical(numbers(x) == 0, np.isnan(x.values))
    return binary(operator, Numbers(np.zeros((1, 1))), x)


def binary(operator: str, a: Column, b: Column) -> Column:
    if operator == "%in%":
        return _logical(~as_factor(a, "x").recoded(items(b)).missing()[:, None], False)
    if len(a.values) != len(b.values) and 1 not in (len(a.values), len(b.values)):
        raise ValueError(f"its two sides have lengths {len(a.values)} and {len(b.values)}")
    if operator in _COMPARISONS:
        x, y = _comparable(a, b, ordering="<" in operator or ">" in operator)
        return _logical(_COMPARISONS[operator](x, y), np.isnan(x) | np.isnan(y))
    x, y = numbers(a), numbers(b)
    if operator == ":":
        if x.size > 1 or y.size > 1:
            raise ValueError("inside a call, ':' makes a sequence, and needs two numbers")
        start, end = x.item(), y.item()
        require_memory(2 * abs(end - start), "a sequence")
        return Numbers(
            start + np.sign(end - start) * np.arange(int(abs(end - start)) + 1)[:, None], "integer"
        )
    if operator in ("&", "|"):
        # A missing side matters only if the other does not settle it.
        settled = (x == 0) | (y == 0) if operator == "&" else (np.abs(x) > 0) | (np.abs(y) > 0)
        return _logical(settled == (operator == "|"), ~settled & (np.isnan(x) | np.isnan(y)))
    names = getattr(a, "names", None) or getattr(b, "names", None)
    return Numbers(_ARITHMETIC[operator](x, y), names=names)


def _logical(truth: Any, missing: Any) -> Numbers:
    return Numbers(np.where(missing, np.nan, truth), "boolean")


def _comparable(a: Column, b: Column, *, ordering: bool) -> list[Any]:
    """Turn two sides into numbers that compare as they do."""
    if isinstance(a, Numbers) and isinstance(b, Numbers):
        return [a.values, b.values]
    if "date" in (getattr(side, "kind", "") for side in (a, b)):
        return [
            s.values
            if isinstance(s, Numbers)
            else _coded(s, days(pd.to_datetime(s.levels, format="ISO8601")))
            for s in (a, b)
        ]
    factors = [side for side in (a, b) if isinstance(side, Factor) and not side.is_text]
    if ordering and not all(factor.ordered for factor in factors):
        raise TypeError("an unordered factor has no < or >")
    sides = [as_factor(side, "x") for side in (a, b)]
    if ordering and factors:
        order = [level_label(level) for level in factors[0].levels]
    else:
        order = collated({level_label(level) for side in sides for level in side.levels})
    return [_coded(side.recoded(order), np.arange(len(order))) for side in sides]


def _coded(factor: Factor, values: Any) -> Any:
    return np.append(values, np.nan)[factor.values, None]
