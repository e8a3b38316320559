"""``sdr``: sliced inverse regression, as the coursework defines it."""

from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.naming import naming
from pysdr.inputs.regression import as_regression
from pysdr.inputs.scalars import REQUIRED, as_count, require
from pysdr.reduction.estimate import warn_of_tie
from pysdr.reduction.methods.sir import SIR, sir


def sdr(x: ArrayLike, y: ArrayLike, H: int = 10, d: int = REQUIRED) -> Floats:
    """Estimate the d directions of x that y depends on, by sliced inverse regression.

    Parameters
    ----------
    x : array_like of shape (n, p)
        The predictors, with n > p.
    y : array_like of shape (n,)
        Numbers, or class labels (strings, booleans or a categorical).
    H : int
        How many slices to cut a numeric y into. Equal values are never split. Each class is a
        slice whatever H is, and so is each value if there are at most H.
    d : int
        How many directions, at most min(p, slices - 1). Required.

    Returns
    -------
    ndarray of shape (p, d)
        B, with ``B.T @ var(x) @ B`` the identity. Each column points so that its scores have
        non-negative covariance with the slice number.

    Examples
    --------
    >>> from pysdr import datacr, set_seed
    >>> set_seed(1)
    >>> x, y, trueb = datacr(model=2)
    >>> sdr(x, y, d=2)[:2]
    array([[ 1.0962453 , -0.00926431],
           [-0.11021932,  0.86645638]])
    """
    require(d, "d", "sdr")
    d = as_count(d, "d")
    matrix, response = as_regression(x, y)
    H = as_count(H, "H", least=2 if response.classes is None else 1)
    SIR(H).check(matrix.shape[0], matrix.shape[1])
    with naming(x, "x"):
        estimate = sir(matrix, response, H, d)
    warn_of_tie(estimate.first_tie())
    return estimate.directions
