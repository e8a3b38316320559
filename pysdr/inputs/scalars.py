"""Counts, numbers, flags and options."""

import math
from collections.abc import Collection
from decimal import Decimal
from numbers import Real
from reprlib import repr as brief
from typing import Any, Final

import numpy as np

LARGEST_COUNT = 2**53


class _Required:
    def __repr__(self) -> str:
        return "<required>"


# R lets an argument without a default follow one that has a default; Python needs a stand-in.
REQUIRED: Final[Any] = _Required()


def require(value: object, name: str, function: str) -> None:
    """Fail as Python would if ``name`` had no default."""
    if value is REQUIRED:
        raise TypeError(f"{function}() missing required argument: {name!r}")


def plain(value: Any) -> Any:
    """Turn a NumPy scalar or 0-d array into the Python value that it holds."""
    return value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value


def as_number(value: Any, name: str, *, least: float = -math.inf) -> float:
    """Return a finite float that is at least ``least``."""
    if type(value) is not float:
        value = plain(value)
        if isinstance(value, bool) or not isinstance(value, int | Real | Decimal):
            raise TypeError(f"{name} must be a number; got {brief(value)}")
    if value != value or not abs(value) < 2**1024:
        raise ValueError(f"{name} must be finite; got {brief(value)}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}; got {value}")
    return float(value)


def as_level(value: Any, name: str) -> float:
    """Return a probability that is neither 0 nor 1."""
    level = as_number(value, name)
    if not 0 < level < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1; got {level}")
    return level


def as_count(value: Any, name: str, *, least: int = 1, most: int = LARGEST_COUNT) -> int:
    """Return a whole number from ``least`` to ``most``; 10.0 and 1e4 are whole."""
    if type(value) is not int and not as_number(value, name).is_integer():
        raise ValueError(f"{name} must be a whole number; got {value}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}; got {value}")
    if value > most:
        raise ValueError(f"{name} must be at most {most}; got {value}")
    return int(value)


def as_flag(value: Any, name: str) -> bool:
    """Return a bool. As in R, 0 and 1 will do; text will not, since "FALSE" is true in Python."""
    value = plain(value)
    if not isinstance(value, int | float) or value not in (0, 1):
        raise TypeError(f"{name} must be True or False; got {brief(value)}")
    return bool(value)


def as_option(value: object, name: str, options: Collection[str]) -> str:
    """Return the option that ``value`` names, in any letter case."""
    if isinstance(value, str):
        for option in options:
            if option.lower() == value.lower():
                return option
    raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {brief(value)}")
