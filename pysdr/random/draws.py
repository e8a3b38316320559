"""``rexp``, ``rgamma``, ``rchisq``, ``rt``, ``rbinom`` and ``rpois``.

Each takes a count n, and parameters that are numbers or vectors. Vectors are recycled to length n.
"""

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats, Ints
from pysdr.inputs.parameters import as_draw_count, as_parameter
from pysdr.random.binomial import binomial
from pysdr.random.chain import draw
from pysdr.random.exponential import exponential
from pysdr.random.gamma import chi_squared, gamma, noncentral_chi_squared, student
from pysdr.random.poisson import poisson
from pysdr.random.stream import current_stream

_LARGEST_SIZE = 2**31 - 2  # Past this R changes to another algorithm.
_LARGEST_MEAN = 1e15  # So that a count is exact as a float.


def rexp(n: float, rate: ArrayLike = 1) -> Floats:
    """Draw n exponential numbers with mean 1 / `rate`, as R's ``rexp`` does.

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rexp(2)
    array([0.75518183, 1.18164278])
    """
    n = as_draw_count(n)
    scale = 1 / as_parameter(rate, "rate", n, 1e-300)
    return scale * draw(current_stream(), exponential, n)


def rgamma(
    n: float, shape: ArrayLike, rate: ArrayLike | None = None, scale: ArrayLike | None = None
) -> Floats:
    """Draw n gamma numbers, as R's ``rgamma`` does. Give `rate` or `scale` = 1 / `rate`, else 1.

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rgamma(2, shape=2, rate=10)
    array([0.0830865 , 0.35707563])
    """
    n = as_draw_count(n)
    if rate is not None and scale is not None:
        raise TypeError("give rate or scale, but not both")
    if scale is None:
        scales = 1 / as_parameter(1 if rate is None else rate, "rate", n, 1e-300)
    else:
        scales = as_parameter(scale, "scale", n, 0)
    return draw(current_stream(), gamma, n, as_parameter(shape, "shape", n, 0), scales)


def rchisq(n: float, df: ArrayLike, ncp: ArrayLike = 0) -> Floats:
    """Draw n chi-squared numbers with non-centrality `ncp`, as R's ``rchisq`` does.

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rchisq(2, df=4)
    array([1.66173   , 7.14151269])
    """
    n = as_draw_count(n)
    dfs, ncps = as_parameter(df, "df", n, 0), as_parameter(ncp, "ncp", n, 0, _LARGEST_MEAN)
    if ncps.any():
        return draw(current_stream(), noncentral_chi_squared, n, dfs, ncps)
    return draw(current_stream(), chi_squared, n, dfs)


def rt(n: float, df: ArrayLike, ncp: ArrayLike | None = None) -> Floats:
    """Draw n numbers from Student's t, as R's ``rt`` does. Without `ncp`, `df` may be infinite.

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rt(2, df=3)
    array([-0.70272107, -0.56931957])
    """
    n, stream = as_draw_count(n), current_stream()
    dfs = as_parameter(df, "df", n, 0, strictly=True, infinite=ncp is None)
    if ncp is None:
        return draw(stream, student, n, dfs)
    ncps = as_parameter(ncp, "ncp", n)
    with stream.all_or_nothing():  # Here R draws all the normals first.
        return (ncps + stream.normals(n)) / np.sqrt(draw(stream, chi_squared, n, dfs) / dfs)


def rbinom(n: float, size: ArrayLike, prob: ArrayLike) -> Ints:
    """Draw n counts of successes in `size` trials, as R's ``rbinom`` does.

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rbinom(5, 10, 0.5)
    array([4, 4, 5, 7, 4])
    """
    n = as_draw_count(n)
    sizes, probs = (
        as_parameter(size, "size", n, 0, _LARGEST_SIZE),
        as_parameter(prob, "prob", n, 0, 1),
    )
    for bad in sizes[sizes % 1 != 0]:
        raise ValueError(f"size must be a whole number; got {bad}")
    return draw(current_stream(), binomial, n, sizes, probs).astype(np.int64)


def rpois(n: float, lambda_: ArrayLike) -> Ints:
    """Draw n Poisson counts, as R's ``rpois`` does. Python reserves R's name for the mean.

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rpois(5, 3)
    array([2, 2, 3, 5, 2])
    """
    n = as_draw_count(n)
    means = as_parameter(lambda_, "lambda_", n, 0, _LARGEST_MEAN)
    return draw(current_stream(), poisson, n, means).astype(np.int64)
