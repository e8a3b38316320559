"""``runif`` and ``rnorm``."""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.parameters import as_draw_count, as_parameter
from pysdr.random.stream import current_stream


def runif(n: float, min: ArrayLike = 0, max: ArrayLike = 1) -> Floats:
    """Draw uniform numbers, as R's ``runif`` does.

    Parameters
    ----------
    n : int
        How many.
    min, max : float or array_like
        The limits. Vectors are recycled to length n.

    Returns
    -------
    ndarray of shape (n,)

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> runif(2, max=[1, 100])
    array([ 0.26550866, 37.21238996])
    """
    n = as_draw_count(n)
    low, high = as_parameter(min, "min", n), as_parameter(max, "max", n)
    bad = (high < low) | (high / 2 - low / 2 > sys.float_info.max / 2)
    if np.count_nonzero(bad):
        lows, highs = (np.broadcast_to(limit, np.shape(bad))[bad] for limit in (low, high))
        raise ValueError(
            "max must be at least min, and a finite distance from it; "
            f"got min = {lows[0]} and max = {highs[0]}"
        )
    return _located(current_stream().uniforms, n, low, high - low)


def rnorm(n: float, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Floats:
    """Draw normal numbers, as R's ``rnorm`` does.

    Parameters
    ----------
    n : int
        How many.
    mean, sd : float or array_like
        The mean and the standard deviation. Vectors are recycled to length n.

    Returns
    -------
    ndarray of shape (n,)

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rnorm(2)
    array([-0.62645381,  0.18364332])
    """
    n = as_draw_count(n)
    centre, spread = as_parameter(mean, "mean", n), as_parameter(sd, "sd", n, 0)
    return _located(current_stream().normals, n, centre, spread)


def _located(draw: Callable[[int], Floats], n: int, location: Floats, spread: Floats) -> Floats:
    if np.count_nonzero(spread == 0):  # R draws nothing there.
        values = np.zeros(n)
        varies = np.broadcast_to(spread > 0, n)
        values[varies] = draw(int(varies.sum()))
    else:
        values = draw(n)
    values *= spread
    values += location
    return values
