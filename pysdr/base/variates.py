"""``runif`` and ``rnorm``."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.base.stream import STREAM
from pysdr.checks.memory import require_memory
from pysdr.checks.numeric import as_vector
from pysdr.checks.scalars import as_count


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
    with np.errstate(over="ignore"):
        width = high - low
    bad = (width < 0) | (width == np.inf)
    if bad.any():
        low, high = np.broadcast_arrays(low, high)
        raise ValueError(
            "max must be at least min, and a finite distance from it; "
            f"got min = {low[bad][0]} and max = {high[bad][0]}"
        )
    return _located(STREAM.uniforms, n, low, width)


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
    if (spread < 0).any():
        raise ValueError(f"sd must be at least 0; got {spread.min()}")
    return _located(STREAM.normals, n, centre, spread)


def _recycled(n: object, **parameters: ArrayLike) -> tuple[int, Floats, Floats]:
    """Check the count, and bring each of two parameters to length 1 or n."""
    count = as_count(n, "n", least=0)
    vectors = [as_vector(value, name) for name, value in parameters.items()]
    require_memory(count * (1 + 3 * any(len(v) > 1 for v in vectors)), f"n = {count:,}")
    first, second = (v if len(v) == 1 else np.tile(v, -(-count // len(v)))[:count] for v in vectors)
    return count, first, second


def _located(draw: Callable[[int], Floats], n: int, location: Floats, spread: Floats) -> Floats:
    if spread.all():
        values = draw(n)
    else:  # R draws nothing where the spread is 0.
        values = np.zeros(n)
        varies = np.broadcast_to(spread > 0, n)
        values[varies] = draw(int(varies.sum()))
    values *= spread
    values += location
    return values
