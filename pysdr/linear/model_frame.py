"""From a formula and data to arrays, as R's ``model.frame`` and ``model.matrix`` go."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pysdr.arrays import Floats, Ints
from pysdr.inputs.columns import Column, Factor, Numbers
from pysdr.inputs.scalars import plain
from pysdr.linear.coding import Coding
from pysdr.linear.frame import Frame
from pysdr.linear.functions import Memory
from pysdr.linear.syntax import Name, Node
from pysdr.linear.terms import Terms


@dataclass(frozen=True)
class Recipe:
    """All that is needed to treat new data as the fit's were."""

    terms: Terms
    coding: Coding
    memories: dict[Node, Memory]

    def design(self, data: Any, argument: str) -> tuple[Floats, Floats, "pd.Index[Any]"]:
        """Return x, NaN where a value is missing; the offset; and the labels of the rows."""
        frame, terms = Frame(data, argument), self.terms
        columns = {
            i: frame.variable(terms.variables[i], terms.labels[i], self.memories)
            for i in terms.predictors()
        }
        if not columns and frame.names:
            frame.missing(Name(frame.names[0]), argument, {})  # Only for the number of rows.
        rows = frame.index
        x = self.coding.matrix(columns, len(rows))
        _require_no_infinity(x, self.coding.names, rows)
        return x, _offset(terms, columns, len(rows)), rows


@dataclass(frozen=True)
class ModelFrame:
    """The chosen rows that have no missing value. ``positions`` says where in the data they are."""

    recipe: Recipe
    response: Column
    x: Floats
    offset: Floats
    weights: Floats | None
    rows: "pd.Index[Any]"
    positions: Ints
    n_dropped: int


def model_frame(
    terms: Terms,
    frame: Frame,
    subset: Any = None,
    weights: Any = None,
    also: Mapping[str, Column] | None = None,
) -> ModelFrame:
    """As in R, variables are computed on every row, before any is left out.

    A row is left out too if it is missing in a column of ``also``.
    """
    memories: dict[Node, Memory] = {}
    needed, columns = {0, *terms.predictors()}, {}
    gaps: Any = False
    for i, (node, label) in enumerate(zip(terms.variables, terms.labels, strict=True)):
        if i in needed:
            columns[i] = frame.variable(node, label, memories)
        gaps = gaps | (
            columns[i].missing() if i in needed else frame.missing(node, label, memories)
        )
    n = len(frame.index)
    w = None if weights is None else _weights(frame.vector(weights, "weights"), n)
    gaps = gaps if w is None else gaps | np.isnan(w)
    for name, column in (also or {}).items():
        if len(column.values) != n:
            raise ValueError(
                f"{name} must be one for each of the {n} rows; got {len(column.values)}"
            )
        gaps = gaps | column.missing()
    chosen = np.arange(n) if subset is None else _chosen(subset, frame, n)
    positions = chosen[~gaps[chosen]]
    if not len(positions):
        raise ValueError("data must have a row with no missing value in the formula's columns")
    rows = frame.index
    if subset is not None or len(positions) < n:
        columns, rows = {i: c.take(positions) for i, c in columns.items()}, rows[positions]

    coding = Coding(terms, columns)
    x, offset = coding.matrix(columns, len(rows)), _offset(terms, columns, len(rows))
    _require_no_infinity(x, coding.names, rows)
    for i in (0, *terms.offsets):
        _require_no_infinity(
            columns[i].values.reshape(len(rows), -1)[:, :1], [terms.labels[i]], rows
        )
    kept_weights = None if w is None else w[positions]
    recipe, dropped = Recipe(terms, coding, memories), len(chosen) - len(positions)
    return ModelFrame(recipe, columns[0], x, offset, kept_weights, rows, positions, dropped)


def _offset(terms: Terms, columns: dict[int, Column], n: int) -> Floats:
    return np.asarray(sum((columns[i].values[:, 0] for i in terms.offsets), np.zeros(n)))


def _numbers(column: Column, name: str) -> Numbers:
    if isinstance(column, Factor) or column.values.shape[1] != 1:
        raise TypeError(f"{name} must be a vector of numbers or booleans, or such a column's name")
    return column


def _weights(column: Column, n: int) -> Floats:
    weights = _numbers(column, "weights").values[:, 0]
    if len(weights) != n:
        raise ValueError(f"weights must be one for each of the {n} rows; got {len(weights)}")
    for bad in weights[(weights < 0) | np.isinf(weights)][:1]:
        raise ValueError(f"weights must be finite and at least 0; got {bad}")
    return weights


def _chosen(subset: Any, frame: Frame, n: int) -> Ints:
    """Booleans choose rows. Numbers count from 1 as in R, and negative ones leave rows out."""
    if isinstance(subset, pd.Index):
        raise TypeError("subset must not be labels; for those, pass data.loc[subset] as the data")
    column = _numbers(frame.vector(subset, "subset"), "subset")
    values = column.values[:, 0]
    if column.kind == "boolean":
        if len(values) != n:
            raise ValueError(
                f"subset must be one boolean for each of the {n} rows; got {len(values)}"
            )
        return np.flatnonzero(values == 1)
    sizes = np.abs(values)
    for bad in values[~((sizes >= 1) & (sizes <= n) & (sizes % 1 == 0)) | (values * values[0] < 0)][
        :1
    ]:
        raise ValueError(
            f"subset must be booleans, or row numbers from 1 to {n} as in R, all of one sign; "
            f"got {bad:g}. Add 1 to Python's positions, or compare a 0/1 column with 1"
        )
    if isinstance(subset, str) and len(np.unique(sizes)) < n:
        raise ValueError(f"subset names column {subset!r}, which must hold booleans")
    numbered = sizes.astype(np.int64) - 1
    return numbered if values[0] > 0 else np.setdiff1d(np.arange(n), numbered)


def _require_no_infinity(values: Any, names: list[str], rows: "pd.Index[Any]") -> None:
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise ValueError(
            f"{names[column]} must be finite; found an infinite value at row {plain(rows[row])!r}"
        )
