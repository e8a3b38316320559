"""``myknn``: regression on the k nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats, Ints
from pysdr.inputs.labels import column_labels, require_same_rows
from pysdr.inputs.naming import naming
from pysdr.inputs.numeric import as_matrix, as_new_rows, as_vector
from pysdr.inputs.scalars import as_count
from pysdr.neighbours.search import search


def myknn(xtest: ArrayLike, xtrain: ArrayLike, ytrain: ArrayLike, k: int) -> Floats:
    """Predict each test row by the mean of `ytrain` over its k nearest training rows.

    Rows are ranked by squared differences summed column by column in float64. Equal distances go
    to the earlier training row, as with R's ``order``.

    Parameters
    ----------
    xtest : array_like of shape (m, p)
        A vector is one point, or m points if there is one predictor.
    xtrain : array_like of shape (n, p)
    ytrain : array_like of shape (n,)
    k : int
        From 1 to n.

    Returns
    -------
    ndarray of shape (m,)

    Examples
    --------
    >>> myknn([0, 2.5], xtrain=[1, -1, 3], ytrain=[10, 20, 30], k=1)
    array([10., 30.])
    """
    train, y = as_matrix(xtrain, "xtrain", finite=False), as_vector(ytrain, "ytrain")
    n, p = train.shape
    test = as_new_rows(xtest, "xtest", p, column_labels(xtrain), "xtrain")
    require_same_rows(xtrain, n, ytrain, len(y), ("xtrain", "ytrain"))
    k = as_count(k, "k")
    if k > n:
        raise ValueError(f"k must be at most the {n} rows of xtrain; got {k}")
    with naming(xtrain, "xtrain"):
        return neighbour_means(test, train, y, k)


def neighbour_means(test: Floats, train: Floats, y: Floats, k: int) -> Floats:
    """The predictions, from checked arrays."""
    means, low, high = np.empty(len(test)), float(y.min()), float(y.max())
    # A mean can fit in float64 where the sum does not. A power of two rescales without rounding.
    unit = 1.0 if max(-low, high) * k < 1e308 else 2.0 ** -k.bit_length()
    terms = y if unit == 1 else y * unit

    def average(queries: Ints, neighbours: Ints) -> None:
        # Adding in row order makes even the rounding the same whichever search was used.
        means[queries] = terms.take(np.sort(neighbours)).sum(axis=1) / (k * unit)

    search(test, train, k, average)
    # Rounding can carry a mean of equal values past them.
    return means.clip(low, high, out=means)
