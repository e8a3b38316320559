"""R's design matrix: which rows stay, how factors are coded, and what columns are called."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints
from pysdr.inputs.memory import require_memory
from pysdr.linear.formula import Terms
from pysdr.linear.frame import Column, Columns, Numeric, level_label, to_factor


class Coding:
    """The coding of a formula's terms, learnt from the complete rows of the training data."""

    def __init__(self, terms: Terms, columns: Mapping[int, Column]) -> None:
        self.terms = terms
        self.used = sorted({position for term in terms.terms for position in term})
        self._levels: dict[int, list[object]] = {}
        self._ordered: set[int] = set()
        self._suffixes: dict[int, list[str]] = {}
        for position in self.used:
            column, label = columns[position], terms.variables[position].label
            if isinstance(column, Numeric):
                if column.kind is bool:
                    self._levels[position] = [False, True]
                else:
                    self._suffixes[position] = column.suffixes
                continue
            levels = column.categories[np.unique(column.codes)].tolist()
            if len(levels) < 2:
                raise ValueError(f"factor {label} must have 2 or more levels; it has {levels}")
            self._levels[position] = levels
            if column.ordered:
                self._ordered.add(position)

    def matrix(self, columns: Mapping[int, Column], n: int) -> tuple[Floats, list[str]]:
        """Return the matrix for these complete rows, and its column names."""
        codes = {position: self._codes(position, columns[position]) for position in self._levels}
        blocks, names = [np.ones((n, int(self.terms.intercept)))], []
        names += ["(Intercept)"] * self.terms.intercept
        for term, in_full in zip(self.terms.terms, self._coded_in_full(), strict=True):
            block = np.ones((n, 1))
            parts: list[tuple[str, ...]] = [()]
            for position in term:
                label = self.terms.variables[position].label
                width = len(self._levels.get(position) or self._suffixes[position])
                require_memory(3 * (n + width) * (len(names) + len(parts) * width), f"term {label}")
                if position in codes:
                    contrasts, suffixes = self._contrasts(position, position in in_full)
                    values = contrasts[codes[position]]
                else:
                    values, suffixes = self._numbers(position, columns[position])
                # In an interaction the first variable changes fastest.
                block = (values[:, :, None] * block[:, None, :]).reshape(
                    n, len(parts) * len(suffixes)
                )
                parts = [(*part, label + suffix) for suffix in suffixes for part in parts]
            blocks.append(block)
            names += map(":".join, parts)
        return np.vstack([block.T for block in blocks]).T, names

    def _coded_in_full(self) -> list[set[int]]:
        """For each term, the factors that get a column for every level rather than contrasts.

        Contrasts suffice when an earlier term contains the rest of this one. With no intercept,
        the model's first factor takes its place.
        """
        full: list[set[int]] = []
        has_constant = self.terms.intercept
        for i, term in enumerate(self.terms.terms):
            earlier = [set(), *map(set, self.terms.terms[:i])]
            factors = [position for position in term if position in self._levels]
            full.append({f for f in factors if not any(set(term) - {f} <= e for e in earlier)})
            if factors and not has_constant:
                full[-1].add(factors[0])
                has_constant = True
        return full

    def _contrasts(self, position: int, in_full: bool) -> tuple[Floats, list[str]]:
        levels = [level_label(level) for level in self._levels[position]]
        if in_full or position not in self._ordered:
            return np.eye(len(levels))[:, not in_full :], levels[not in_full :]
        # Ordered factors get orthonormal polynomials in the level number, by their recurrence.
        m = len(levels)
        scores = np.arange(m) - (m - 1) / 2
        basis = np.full((m, m), m**-0.5)
        for degree in range(1, m):
            column = scores * basis[:, degree - 1]
            column -= basis[:, :degree] @ (column @ basis[:, :degree])
            basis[:, degree] = column / np.linalg.norm(column)
        return basis[:, 1:], [".L", ".Q", ".C", *(f"^{k}" for k in range(4, m))][: m - 1]

    def _codes(self, position: int, column: Column) -> Ints:
        label, levels = self.terms.variables[position].label, self._levels[position]
        factor = to_factor(column, label)
        # A level is known by its value, or as in R by its text: 1.0 and 1 both find "1".
        known = {key: i for i, level in enumerate(levels) for key in (level_label(level), level)}
        found = factor.categories.tolist()
        places = [known.get(level, known.get(level_label(level), -1)) for level in found]
        codes: Ints = np.array(places, np.int64)[factor.codes]
        if (codes < 0).any():
            new = found[factor.codes[codes.argmin()]]
            raise ValueError(f"factor {label} has a new level {new!r}; the fit knows {levels}")
        return codes

    def _numbers(self, position: int, column: Column) -> tuple[Floats, list[str]]:
        label, suffixes = self.terms.variables[position].label, self._suffixes[position]
        if not isinstance(column, Numeric):
            raise TypeError(f"{label} must be numeric, as in the fit; found text or categories")
        numbered = [str(j + 1) for j in range(len(suffixes))]
        if len(column.suffixes) != len(suffixes) or (
            column.suffixes != suffixes and numbered not in (suffixes, column.suffixes)
        ):
            raise ValueError(
                f"{label} must have the fit's columns {suffixes} in order; got {column.suffixes}"
            )
        return column.values, suffixes


def complete_rows(
    table: Columns, terms: Terms, positions: list[int]
) -> tuple[dict[int, Column], NDArray[np.bool_]]:
    """Evaluate these variables; return them on the rows where none is missing, and those rows."""
    columns = {position: terms.variables[position].evaluate(table) for position in positions}
    complete = np.ones(len(table.index), bool)
    for column in columns.values():
        complete &= (
            ~np.isnan(column.values).any(1) if isinstance(column, Numeric) else ~column.isna()
        )
    if complete.all():
        return columns, complete
    return {
        position: column._replace(values=column.values[complete])
        if isinstance(column, Numeric)
        else column[complete]
        for position, column in columns.items()
    }, complete


def require_no_infinity(values: Floats, names: list[str], rows: "pd.Index[Any]") -> None:
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise ValueError(
            f"{names[column]} must be finite; found an infinite value at row {rows[row]}"
        )
