"""``log`` and ``exp`` with the last bit that C's library, and so R, gives them."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from pysdr.arrays import Floats


def log(x: Floats) -> Floats:
    return _apply(np.log, math.log, x)


def exp(x: Floats) -> Floats:
    return _apply(np.exp, math.exp, x)


def _apply(ufunc: np.ufunc, function: Callable[[float], float], x: Floats) -> Floats:
    values: Floats = ufunc(x) if _same(ufunc, function) else _one_by_one(function, x)
    return values


@cache
def _same(ufunc: np.ufunc, function: Callable[[float], float]) -> bool:
    """NumPy calls C's function, except on processors with AVX-512, where it has its own."""
    probe = np.linspace(0.001, 3, 2**14)
    return bool((ufunc(probe) == _one_by_one(function, probe)).all())


def _one_by_one(function: Callable[[float], float], x: Floats) -> Floats:
    return np.fromiter(map(function, x.ravel().tolist()), np.float64, x.size).reshape(x.shape)
