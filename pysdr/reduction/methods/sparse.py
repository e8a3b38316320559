"""Sparse SIR: Lasso-SIR (Lin, Zhao and Liu, 2019) chooses predictors, then SIR fits on those."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from pysdr.arrays import Floats, Ints, Rows
from pysdr.data.scale import centre_and_scale
from pysdr.errors import NotFiniteError
from pysdr.inputs.response import Response
from pysdr.linalg import independent_columns, qr_r
from pysdr.reduction.estimate import Estimate, leading
from pysdr.reduction.methods.base import ValidatedMethod
from pysdr.reduction.methods.sir import identifiable, sir
from pysdr.reduction.slicing import USUAL_H, slice_response
from pysdr.reduction.validation import cross_validated_d

_MOST_KEPT = 60  # For each direction.


@dataclass(frozen=True)
class SparseSIR(ValidatedMethod):
    name, title = "sparse", "Sparse sliced inverse regression"

    H: int | None = None

    def check(self, n: int, p: int, d: int | None = None) -> None:
        """p may exceed n."""
        super().check(max(n, p + 1), p, d)

    def slice_count(self, n: int, p: int) -> int:
        return self.H or USUAL_H

    def rank(self, p: int, h: int) -> int:
        return min(p, h - 1)

    def fit(self, x: Rows, y: Response, d: int | None) -> Estimate:
        chosen = self.choose_d(x, y) if d is None else None
        matrix, H, d = x[..., :, :], self.H or USUAL_H, d or chosen or 1
        kept = lasso_sir(_unit_columns(matrix), y, H, d)
        refit = sir(matrix[:, kept], y, H, d)
        directions = np.zeros((matrix.shape[1], d))
        directions[kept] = refit.directions
        centre = matrix.mean(axis=0, keepdims=True)
        return refit._replace(directions=directions, centre=centre, chosen_d=chosen, selected=kept)

    def choose_d(self, x: Rows, y: Response) -> int:
        """Like SIR itself, this sees only the order of a numeric y, or else its classes."""
        matrix, H = _unit_columns(x[..., :, :]), self.H or USUAL_H
        slices = slice_response(y, H)
        if y.classes is None:
            ordered = np.sort(y.values)
            below, through = ordered.searchsorted(y.values), ordered.searchsorted(y.values, "right")
            target: Any = (below + through)[:, None]
        else:
            target = y.values[:, None] == np.arange(len(y.classes))

        def directions(rows: Ints, d: int) -> Floats:
            part = y._replace(values=y.values[rows])
            fewer = min(H, len(rows) // 2)
            d = min(d, slice_response(part, fewer).h - 1)
            return (
                SparseSIR(fewer).fit(matrix[rows], part, d).directions
                if d
                else np.zeros((len(matrix.T), 1))
            )

        order = np.lexsort((np.vecdot(matrix, matrix).round(10), y.values))
        largest = self.rank(len(independent_columns(qr_r(matrix[:, :50]))), slices.h)
        return cross_validated_d(
            directions, matrix, target.astype(np.float64), order, largest, paired=False
        )


def lasso_sir(x: Floats, y: Response, H: int, d: int) -> Ints:
    """Return the predictors that a lasso keeps for any of d directions."""
    (n, p), slices = x.shape, slice_response(y, H)
    identifiable(d, n, p, slices)
    numbers, sums = slices.numbers(), np.zeros((slices.h, p))
    np.add.at(sums, numbers, x)
    weighted = sums / np.sqrt(slices.sizes)
    # Hundreds of idle columns would drown the next step, so it gets those whose means vary most.
    strongest = np.argsort(-np.vecdot(weighted.T, weighted.T))
    weighted = weighted[:, strongest[: max(int(n / np.log(n)), 2 * d)]]
    # An eigenvector u of the slices' h x h matrix scores each slice. A row's score is its slice's.
    responses = (leading(weighted @ weighted.T, d)[1] / np.sqrt(slices.sizes))[numbers]
    most = max(min(_MOST_KEPT, n // (2 * d + 1)), 1)
    paths = [_lasso(x, response, most) for response in responses.T]
    kept = dict.fromkeys(column for order, count in paths for column in order[:count])
    # SIR needs d independent columns, so fill up from further along the paths if need be.
    candidates = np.array([*(kept | dict.fromkeys(c for order, _ in paths for c in order))], int)
    independent = independent_columns(qr_r(x[:, candidates]))
    count = max(int(np.searchsorted(independent, len(kept))), d)
    if len(independent) < d:
        raise ValueError(f"d must be at most the {len(independent)} independent predictors found")
    return np.sort(candidates[independent[:count]])


def _lasso(x: Floats, response: Floats, most: int) -> tuple[list[int], int]:
    """Return predictors in the order that they enter, and how many to keep by the extended BIC."""
    from sklearn.linear_model import lars_path

    n, p = x.shape
    with warnings.catch_warnings():  # It warns of each collinear column that it passes over.
        warnings.simplefilter("ignore")
        order = list(
            lars_path(x, np.sqrt(n) * response, method="lasso", max_iter=most, return_path=False)[1]
        )
    explained = qr_r(np.column_stack((x[:, order], response)))[: len(order), -1] ** 2
    left = np.maximum(1 - np.append(0, explained.cumsum()), 1e-12)
    criterion = n * np.log(left) + np.arange(len(left)) * (np.log(n) + 2 * np.log(p))
    return order, int(criterion.argmin())


@np.errstate(all="ignore")
def _unit_columns(x: Floats) -> Floats:
    """Centre each column and give it length 1. A constant one becomes 0, and is never chosen."""
    if not np.isfinite(x).all():
        raise NotFiniteError("x must be finite")
    scaled, centre, sd = centre_and_scale(x, True, True)
    unit: Floats = np.where(sd > 1e-15 * np.abs(centre), scaled, 0) / np.sqrt(len(x) - 1)
    return unit
