"""Inputs for the checks, and ways to compare answers."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from pysdr.arrays import Floats
from pysdr.checker.subject import Differs

# Standard errors allowed to a Monte Carlo estimate. docs/checking.md gives the false alarms.
MARGIN = 5


def predictors(rng: Generator, n: int, p: int) -> Floats:
    """Correlated, off-centre and unequal in scale, so that a skipped step shows."""
    mix = np.triu(rng.uniform(0.5, 2, (p, p)))
    return np.round(rng.normal(size=(n, p)) @ mix + 3, 2)


def close(a: Any, b: Any, tolerance: float = 1e-7) -> bool:
    return bool(np.abs(np.subtract(a, b)).max() <= tolerance)


def same_span(basis: Floats, others: Floats) -> bool:
    """Whether a basis, (p, d), spans what any of the others does, (..., p, d)."""
    lengths = np.hypot.reduce(basis, axis=0, initial=0.0)
    basis = basis / np.where(lengths > 0, lengths, 1)
    gaps = basis @ np.linalg.pinv(basis) - others @ np.linalg.pinv(others)
    return bool(np.abs(gaps).max(axis=(-2, -1)).min() <= 1e-8)


def diagnosis(
    what: str,
    yours: Any,
    expected: Any,
    mistakes: Iterable[tuple[str, Any]],
    same: Callable[[Any, Any], bool] = close,
) -> Differs:
    """Name the first typical mistake that gives this very answer."""
    named = next((f"; {name}" for name, answer in mistakes if same(yours, answer)), "")
    return Differs(what + named, yours, expected)
