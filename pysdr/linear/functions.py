"""The functions that a formula may call, with R's parameters.

Each takes a ``memory`` first: a dict that keeps what it learns from the training data, so that it
treats new data in the same way.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from pysdr.arrays import Floats
from pysdr.data.levels import break_points, intervals, with_levels
from pysdr.data.scale import centre_and_scale
from pysdr.inputs.columns import Column, Factor, Numbers, as_factor
from pysdr.inputs.memory import require_memory
from pysdr.inputs.scalars import as_count
from pysdr.inputs.text import level_label
from pysdr.linear.bases import Polynomials, Splines, quantile_knots

Memory: TypeAlias = dict[str, Any]


def numbers(column: Column) -> Floats:
    if isinstance(column, Factor):
        raise TypeError("it needs numbers; found text or categories")
    return column.values


def items(column: Column) -> list[Any]:
    """The values of a short vector such as ``c("a", "b")``."""
    factor = as_factor(column, "the argument")
    return [factor.levels[code] for code in factor.values if code >= 0]


def _vector(column: Column) -> Floats:
    if numbers(column).shape[1] != 1:
        raise ValueError("it needs a vector; found a matrix")
    return column.values.ravel().astype(np.float64)


def _one(column: Column | None, name: str, default: Any) -> Any:
    if column is None:
        return default
    if numbers(column).size != 1:
        raise ValueError(f"{name} must be one value; got {column.values.size}")
    return column.values.item()


def _elementwise(function: Callable[[Floats], Floats]) -> Callable[[Memory, Column], Column]:
    return lambda memory, x: Numbers(function(numbers(x)), names=getattr(x, "names", None))


def _log(memory: Memory, x: Column, base: Column | None = None) -> Column:
    return _elementwise(lambda v: np.log(v) / np.log(_one(base, "base", math.e)))(memory, x)


def _c(memory: Memory, *parts: Column) -> Column:
    if any(isinstance(part, Factor) for part in parts):
        texts = [level_label(item) for part in parts for item in items(part)]
        return Factor(np.arange(len(texts)), texts).recoded(list(dict.fromkeys(texts)))
    return Numbers(np.concatenate([_vector(part) for part in parts])[:, None])


def _factor(
    memory: Memory,
    x: Column,
    levels: Column | None = None,
    labels: Column | None = None,
    ordered: Column | None = None,
) -> Column:
    found = as_factor(x, "x")
    found = found._replace(ordered=bool(_one(ordered, "ordered", found.ordered)))
    if levels is not None:
        return with_levels(found, items(levels), labels and items(labels))
    known = memory.setdefault("levels", found.without_unused_levels().levels)
    return with_levels(require_levels(found, known), known, labels and items(labels))


def require_levels(factor: Factor, levels: list[Any]) -> Factor:
    """Recode to the levels of the fit, and refuse any other."""
    recoded = factor.recoded(levels)
    for code in factor.values[recoded.missing() & ~factor.missing()][:1]:
        raise ValueError(f"found a new level {factor.levels[code]!r}; the fit knows {levels}")
    return recoded


def _as_numeric(memory: Memory, x: Column) -> Column:
    """As in R, text is read as numbers, but a factor gives its codes."""
    if isinstance(x, Factor) and not memory.setdefault("is_text", x.is_text):
        x = require_levels(x, memory.setdefault("levels", x.levels))
        return Numbers(np.where(x.missing(), np.nan, x.values + 1)[:, None])
    if isinstance(x, Factor):
        import pandas as pd

        read = np.asarray(pd.to_numeric(pd.Series([*x.levels, None]), errors="coerce"), np.float64)
        return Numbers(read[x.values, None])
    return _as_numeric(memory, as_factor(x, "x")) if "levels" in memory else Numbers(x.values)


def _relevel(memory: Memory, x: Column, ref: Column) -> Column:
    if "levels" not in memory:
        if not isinstance(x, Factor) or x.ordered:
            raise TypeError("it needs an unordered factor")
        labels, (chosen,) = [level_label(level) for level in x.levels], items(ref)
        if isinstance(ref, Numbers):
            chosen = labels[as_count(chosen, "ref", most=len(labels)) - 1]
        if chosen not in labels:
            raise ValueError(f"ref must be one of the levels {labels}; got {chosen!r}")
        memory["levels"] = sorted(x.levels, key=lambda level: level_label(level) != chosen)
    return require_levels(as_factor(x, "x"), memory["levels"])


def _cut(
    memory: Memory,
    x: Column,
    breaks: Column,
    labels: Column | None = None,
    include_lowest: Column | None = None,
    right: Column | None = None,
) -> Column:
    if "breaks" not in memory:
        memory["breaks"] = break_points(_vector(x), _vector(breaks))
    closing = bool(_one(include_lowest, "include.lowest", False)), bool(_one(right, "right", True))
    if labels is not None and items(labels) == [False]:
        return _as_numeric(memory, intervals(_vector(x), memory["breaks"], None, *closing))
    return intervals(_vector(x), memory["breaks"], labels and items(labels), *closing)


def _scale(
    memory: Memory, x: Column, center: Column | None = None, scale: Column | None = None
) -> Column:
    def setting(value: Column | None) -> bool | Floats:
        if value is None or getattr(value, "kind", "") == "boolean":
            return bool(_one(value, "a flag", True))
        return _vector(value)

    scaled, *memory["settings"] = centre_and_scale(
        numbers(x), *memory.get("settings", (setting(center), setting(scale)))
    )
    return Numbers(scaled, names=getattr(x, "names", None))


def _poly(
    memory: Memory, x: Column, degree: Column | None = None, *, raw: Column | None = None
) -> Column:
    values, highest = _vector(x), as_count(_one(degree, "degree", 1), "degree")
    require_memory(3 * (len(values) + highest) * highest, f"degree = {highest:,}")
    if _one(raw, "raw", False):
        return Numbers(values[:, None] ** np.arange(1, highest + 1))
    if "basis" not in memory:
        if not np.isfinite(values).all():
            raise ValueError("it needs finite values, and none missing; drop those rows first")
        if highest >= (distinct := len(np.unique(values))):
            raise ValueError(f"degree must be below the {distinct} distinct values; got {highest}")
        memory["basis"] = Polynomials.learn(values, highest)
        return Numbers(memory["basis"].training)
    return Numbers(memory["basis"](values))


def _bs(
    memory: Memory,
    x: Column,
    df: Column | None = None,
    knots: Column | None = None,
    degree: Column | None = None,
    intercept: Column | None = None,
    Boundary_knots: Column | None = None,
    *,
    _natural: bool = False,
) -> Column:
    values = _vector(x)
    if "basis" not in memory:
        order = as_count(_one(degree, "degree", 3), "degree", most=25)
        constant = bool(_one(intercept, "intercept", False))
        ends = np.sort(_vector(Boundary_knots or x))
        ends = ends[~np.isnan(ends)][[0, -1]]
        if not np.isfinite(ends).all() or ends[0] == ends[1]:
            raise ValueError("it needs values with a finite range above 0")
        least = (1 if _natural else order) + constant
        count = (
            as_count(_one(df, "df", least), "df", least=least, most=max(len(values), least)) - least
        )
        inner = quantile_knots(values, ends, count) if knots is None else _vector(knots)
        if not ((inner >= ends[0]) & (inner <= ends[1])).all():
            raise ValueError(f"knots must lie from {ends[0]} to {ends[1]}; got {inner.tolist()}")
        memory["basis"] = Splines(inner, ends, order, constant, _natural)
    return Numbers(memory["basis"](values))


def _ns(
    memory: Memory,
    x: Column,
    df: Column | None = None,
    knots: Column | None = None,
    intercept: Column | None = None,
    Boundary_knots: Column | None = None,
) -> Column:
    return _bs(memory, x, df, knots, None, intercept, Boundary_knots, _natural=True)


_MATHEMATICS = ("exp", "sqrt", "abs", "log2", "log10", "log1p", "sin", "cos")
FUNCTIONS: dict[str, Callable[..., Column]] = {
    "I": lambda memory, x: x,
    "offset": lambda memory, x: Numbers(_vector(x)[:, None]),
    "log": _log,
    **{name: _elementwise(getattr(np, name)) for name in _MATHEMATICS},
    "c": _c,
    "factor": _factor,
    "as.factor": lambda memory, x: as_factor(x, "x"),
    "as.numeric": _as_numeric,
    "relevel": _relevel,
    "cut": _cut,
    "scale": _scale,
    "poly": _poly,
    "bs": _bs,
    "ns": _ns,
}
