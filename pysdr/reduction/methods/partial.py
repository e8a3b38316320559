"""Partial SIR (Chiaromonte, Cook and Li, 2002): directions that hold within each of some groups."""

from dataclasses import dataclass, field

import numpy as np

from pysdr.arrays import Floats, Ints, Rows
from pysdr.errors import ColumnError, NotFiniteError
from pysdr.inputs.response import Response
from pysdr.reduction.estimate import Estimate
from pysdr.reduction.methods.sir import SIR, sir
from pysdr.reduction.slicing import USUAL_H, slice_response
from pysdr.reduction.standardise import Standardised, standardise


@dataclass(frozen=True, eq=False)
class PartialSIR(SIR):
    """SIR on x centred within each group, with y sliced within each. ``groups`` count from 0."""

    title = "Partial sliced inverse regression"

    groups: Ints = field(kw_only=True)

    def rank(self, p: int, h: int) -> int:
        return min(p, h - self._count)

    def degrees_of_freedom(self, p: int, h: int, k: int) -> int:
        return (p - k) * (h - k - self._count)

    def strata(self, n: int) -> Ints:
        return self.groups

    def standardised(self, x: Floats) -> Standardised:
        return standardise(self._centred(x))

    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        matrix, numbers, h = x[..., :, :], np.empty(len(self.groups), np.int64), 0
        for rows in self._members():
            slices = slice_response(y._replace(values=y.values[rows]), self.H or USUAL_H)
            numbers[rows], h = h + slices.numbers(), h + slices.h
        rank = self.rank(matrix.shape[1], h)
        if rank < 1:
            raise ValueError("y must vary within some group, but groups determine it")
        try:
            estimate = sir(self._centred(matrix), Response(numbers, list(range(h))), h, d or rank)
        except ColumnError as error:
            message, *columns = error.args
            raise ColumnError(f"within groups, {message}", *columns) from None
        return estimate._replace(centre=matrix.mean(axis=0, keepdims=True))

    @property
    def _count(self) -> int:
        return int(self.groups.max()) + 1

    def _members(self) -> list[Ints]:
        return np.split(self.groups.argsort(kind="stable"), np.bincount(self.groups).cumsum()[:-1])

    def _centred(self, x: Floats) -> Floats:
        if not np.isfinite(x).all():
            raise NotFiniteError("x must be finite")
        centred = np.empty(x.shape)
        for rows in self._members():
            gaps = x[rows] - x[rows[0]]  # A column that is constant here becomes exactly 0.
            centred[rows] = gaps - gaps.mean(axis=0)
        return centred
