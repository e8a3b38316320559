"""``runif`` and ``rnorm``."""

import sys
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.memory import require_memory
from pysdr.inputs.numeric import as_vector
from pysdr.inputs.scalars import as_count, as_number
from pysdr.random.stream import current_stream

# A plain number is kept as one, since a loop of single draws would spend its time on arrays.
Parameter: TypeAlias = float | Floats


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
    n, low, high = _recycled(n, min=min, max=max)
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
    n, centre, spread = _recycled(n, mean=mean, sd=sd)
    if np.count_nonzero(spread < 0):
        raise ValueError(f"sd must be at least 0; got {np.min(spread)}")
    return _located(current_stream().normals, n, centre, spread)


def _recycled(n: object, **parameters: ArrayLike) -> tuple[int, Parameter, Parameter]:
    """Check the count, and make each of two parameters a number or a vector of length n."""
    count = as_count(n, "n", least=0)
    require_memory(count, f"n = {count:,}")
    checked: list[Parameter] = []
    for name, value in parameters.items():
        if isinstance(value, int | float):
            checked.append(as_number(value, name))
        else:
            vector = as_vector(value, name)
            require_memory(3 * count, f"n = {count:,}")
            checked.append(np.tile(vector, -(-count // len(vector)))[:count])
    return count, checked[0], checked[1]


def _located(
    draw: Callable[[int], Floats], n: int, location: Parameter, spread: Parameter
) -> Floats:
    if np.count_nonzero(spread == 0):  # R draws nothing there.
        values = np.zeros(n)
        varies = np.broadcast_to(spread > 0, n)
        values[varies] = draw(int(varies.sum()))
    else:
        values = draw(n)
    values *= spread
    values += location
    return values
