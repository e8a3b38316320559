"""Order and print values as R does in an English locale."""

from collections.abc import Iterable
from datetime import datetime, time
from functools import cache
from typing import Any

import numpy as np


def collated(values: Iterable[Any]) -> list[Any]:
    """Sort text by the Unicode Collation Algorithm, so "a" < "B" < "b2"; and all else by value."""
    ordered = sorted(values)
    if len(ordered) > 1 and isinstance(ordered[0], str):
        ordered.sort(key=_collator().sort_key)
    return ordered


@cache
def _collator() -> Any:
    from pyuca import Collator

    return Collator()


def level_label(level: Any) -> str:
    """R's text for a level of a factor."""
    if isinstance(level, bool | np.bool_):
        return str(level).upper()
    if isinstance(level, datetime) and level.time() == time():
        return str(level.date())
    if hasattr(level, "closed"):  # An interval from pandas.cut.
        ends = ",".join(
            number_label(end) if np.isreal(end) else str(end) for end in (level.left, level.right)
        )
        return f"{'(['[level.closed_left]}{ends}{')]'[level.closed_right]}"
    return number_label(level) if isinstance(level, float | np.floating) else str(level)


def number_label(number: float | np.floating[Any]) -> str:
    """Print to 15 digits, in fixed notation unless scientific is shorter."""
    rounded = to_15_digits(number)
    fixed = np.format_float_positional(rounded, trim="-").replace("inf", "Inf")
    return min(fixed, np.format_float_scientific(rounded, trim="-", exp_digits=2), key=len)


def to_15_digits(number: float | np.floating[Any]) -> float:
    return float(f"{number:.15g}") + 0.0  # Adding 0 turns -0 into 0.
