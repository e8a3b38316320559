"""R's design matrix: how factors are coded, and what columns are called."""

from collections.abc import Mapping
from math import prod

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.columns import Column, Factor, Numbers, as_factor
from pysdr.inputs.memory import require_memory
from pysdr.inputs.text import level_label
from pysdr.linear.bases import Polynomials
from pysdr.linear.functions import require_levels
from pysdr.linear.terms import Terms

MOST_COLUMNS = 20_000


class Coding:
    """The coding of a formula's terms, learnt from the rows of a fit.

    ``names`` has each column's name, and ``assign`` its term, from 0; the intercept's is -1.
    """

    def __init__(self, terms: Terms, columns: Mapping[int, Column]) -> None:
        self._terms = terms
        used = sorted({i for term in terms.terms for i in term})
        # Each variable without its rows: its levels, or its width and the names of its columns.
        self._shapes = {i: _shape(columns[i], terms.labels[i]) for i in used}
        self._in_full = self._coded_in_full()
        self.names, self.assign = ["(Intercept)"] * terms.intercept, [-1] * terms.intercept
        for t, term in enumerate(terms.terms):
            suffixes = [self._suffixes(i, i in self._in_full[t]) for i in term]
            if len(self.names) + prod(map(len, suffixes)) > MOST_COLUMNS:
                label = terms.term_labels()[t]
                raise ValueError(
                    f"formula must give at most {MOST_COLUMNS:,} columns; {label} passes that"
                )
            parts: list[tuple[str, ...]] = [()]
            for i, endings in zip(term, suffixes, strict=True):  # The first changes fastest.
                parts = [(*part, terms.labels[i] + ending) for ending in endings for part in parts]
            self.names += map(":".join, parts)
            self.assign += [t] * len(parts)

    def matrix(self, columns: Mapping[int, Column], n: int) -> Floats:
        """Return the (n, p) matrix, with NaN wherever a missing value enters."""
        p = len(self.names)
        require_memory(2 * n * p + 6 * min(n, p) * p, f"a design of {n:,} rows by {p:,} columns")
        checked = {i: self._like_the_fits(i, columns[i]) for i in self._shapes}
        x, start = np.ones((p, n)), int(self._terms.intercept)
        for term, in_full in zip(self._terms.terms, self._in_full, strict=True):
            block, *others = (_values(checked[i], i in in_full).T for i in term)
            for values in others:
                block = (values[:, None, :] * block).reshape(len(values) * len(block), n)
            x[start : start + len(block)], start = block, start + len(block)
        return x.T

    def _coded_in_full(self) -> list[set[int]]:
        """For each term, the factors that get a column for every level rather than contrasts.

        Contrasts suffice when an earlier term contains the rest of this one. With no intercept,
        the model's first factor takes its place.
        """
        full, earlier = [], {frozenset[int]()}
        has_constant = self._terms.intercept
        for term in map(frozenset, self._terms.terms):
            factors = sorted(i for i in term if isinstance(self._shapes[i], Factor))
            rests = {i: term - {i} for i in factors if term - {i} not in earlier}
            full.append({i for i, rest in rests.items() if not any(rest <= e for e in earlier)})
            if factors and not has_constant:
                full[-1].add(factors[0])
                has_constant = True
            earlier.add(term)
        return full

    def _suffixes(self, i: int, in_full: bool) -> list[str]:
        shape = self._shapes[i]
        if isinstance(shape, Numbers):
            width = shape.values.shape[1]
            return [""] if width == 1 else list(shape.names or map(str, range(1, width + 1)))
        m = len(shape.levels)
        if in_full or not shape.ordered:
            return [level_label(level) for level in shape.levels[not in_full :]]
        return [".L", ".Q", ".C", *(f"^{k}" for k in range(4, m))][: m - 1]

    def _like_the_fits(self, i: int, column: Column) -> Column:
        label, shape = self._terms.labels[i], self._shapes[i]
        if isinstance(shape, Factor):
            try:
                return shape._replace(
                    values=require_levels(as_factor(column, label), shape.levels).values
                )
            except ValueError as error:
                raise ValueError(f"in {label}: {error}") from None
        if isinstance(column, Factor):
            raise TypeError(f"{label} must be numeric, as in the fit; found text or categories")
        names = shape.names and column.names
        if column.values.shape[1:] != shape.values.shape[1:] or (names and names != shape.names):
            known, found = (c.names or c.values.shape[1] for c in (shape, column))
            raise ValueError(f"{label} must have the fit's columns, {known}, in order; got {found}")
        return column


def _shape(column: Column, label: str) -> Column:
    nothing = np.empty(0, np.int64)
    if isinstance(column, Numbers):
        is_flag = column.kind == "boolean" and column.values.shape[1] == 1
        return Factor(nothing, [False, True]) if is_flag else column.take(nothing)
    factor = column.without_unused_levels().take(nothing)
    if len(factor.levels) < 2:
        raise ValueError(f"factor {label} must have 2 or more levels; it has {factor.levels}")
    return factor


def _values(column: Column, in_full: bool) -> Floats:
    if isinstance(column, Numbers):
        return column.values
    m = len(column.levels)
    if in_full or not column.ordered:
        values: Floats = (np.arange(not in_full, m)[:, None] == column.values).T.astype(np.float64)
    else:
        values = Polynomials.learn(np.arange(m, dtype=np.float64), m - 1).training[column.values]
    values[column.missing()] = np.nan
    return values
