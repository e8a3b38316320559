"""Choose d by cross-validation."""

from collections.abc import Callable

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.progress import progress
from pysdr.random.stream import Stream
from pysdr.reduction.smoothing import smooth

_FOLDS = 5
_FEWEST_ROWS = 2 * _FOLDS
_MOST_ROWS = 2000  # More would cost time, and seldom change the answer.
_LARGEST_D = 6  # A local fit in more dimensions needs more rows than that.
_COMMON = 0.2
_PATIENCE = 2  # Values of d that are tried beyond the best so far.


def evenly(order: Ints, most: int) -> Ints:
    """Thin out some ordered rows."""
    return order if len(order) <= most else order[np.linspace(0, len(order) - 1, most).astype(int)]


def cross_validated_d(
    directions: Callable[[Ints, int], Floats],
    x: Floats,
    y: Floats,
    order: Ints,
    largest: int,
    *,
    paired: bool,
) -> int:
    """Return the least d whose held-out error is within one standard error of the best.

    ``directions(rows, d)`` fits on some rows. Its scores then predict y, (n, c), on the others.
    Rows are dealt to the folds in this ``order``, so that each fold spans the response. If
    ``paired``, the standard error is that of the differences from the best, which is smaller.
    """
    if len(order) < _FEWEST_ROWS:
        raise ValueError(f"choosing d needs {_FEWEST_ROWS} rows or more; got {len(order)}. Give d")
    # Tied responses are shuffled. If equal rows were dealt out evenly, folds would copy each other.
    order = order[np.lexsort((Stream(1).uniforms(len(order)), *y[order].T))]
    rows, largest = evenly(order, _MOST_ROWS), min(largest, _LARGEST_D)
    folds = [(np.delete(rows, np.s_[k::_FOLDS]), rows[k::_FOLDS]) for k in range(_FOLDS)]
    # Absolute errors withstand heavy tails. But where one value is common, as in a 0/1 response,
    # they would reward a guess for leaning towards it.
    power = 2 if np.unique(y[rows, 0], return_counts=True)[1].max() > _COMMON * len(rows) else 1

    def held_out_errors(train: Ints, test: Ints, d: int) -> Floats:
        guess = y[train].mean(axis=0)
        if d:
            basis = directions(train, d)
            scores, new = x[train] @ basis, x[test] @ basis
            centre, spread = scores.mean(axis=0), scores.std(axis=0)
            unit = np.where(spread > 0, spread, 1)
            guess = smooth((new - centre) / unit, (scores - centre) / unit, y[train])
        advance(1)
        errors: Floats = (np.abs(y[test] - guess) ** power).sum(axis=1)
        return errors

    errors: list[Floats] = []
    best = 0
    with progress(_FOLDS * (largest + 1), "fits") as advance:
        while (d := len(errors)) <= min(largest, best + _PATIENCE):
            errors.append(np.concatenate([held_out_errors(*fold, d) for fold in folds]))
            best = int(np.argmin(np.mean(errors, axis=1)))
    gaps = np.array(errors) - errors[best]
    bars = (gaps.std(axis=1) if paired else errors[best].std()) / np.sqrt(
        len(rows)
    ) + 1e-9 * errors[0].mean()
    return int(np.argmax(gaps.mean(axis=1) <= bars))
