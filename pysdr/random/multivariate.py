"""``MASS::mvrnorm`` and ``mvtnorm::rmvnorm``: one distribution, two sets of numbers."""

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.labels import column_labels, require_same_order, row_labels
from pysdr.inputs.memory import require_memory
from pysdr.inputs.numeric import as_matrix, as_vector
from pysdr.inputs.scalars import REQUIRED, as_count, require
from pysdr.random.stream import current_stream


def mvrnorm(n: int = 1, mu: ArrayLike = REQUIRED, Sigma: ArrayLike = REQUIRED) -> Floats:
    """Draw multivariate normal rows, as ``MASS::mvrnorm`` does.

    The numbers depend on the signs of the eigenvectors of `Sigma`, and builds of R disagree on
    those. Up to p = 200, on x86, they are the signs of R with its reference BLAS. `rmvnorm` needs
    no signs.

    Parameters
    ----------
    n : int
        How many rows.
    mu : array_like of shape (p,)
        The mean.
    Sigma : array_like of shape (p, p)
        The covariance, symmetric and positive semi-definite.

    Returns
    -------
    ndarray of shape (n, p)

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> mvrnorm(1, [0, 10], [[4, 0], [0, 1]])
    array([[1.25290762, 9.81635668]])
    """
    require(mu, "mu", "mvrnorm")
    require(Sigma, "Sigma", "mvrnorm")
    n, mean, roots, vectors = _checked(n, mu, Sigma, ("mu", "Sigma"))
    draws: Floats = current_stream().normals(n * len(mean)).reshape(-1, n).T @ (vectors * roots).T
    draws += mean
    return draws


def rmvnorm(n: int, mean: ArrayLike | None = None, sigma: ArrayLike | None = None) -> Floats:
    """Draw multivariate normal rows, as ``mvtnorm::rmvnorm`` does.

    It uses the symmetric square root of `sigma`, so the numbers are the same on every machine.

    Parameters
    ----------
    n, mean, sigma
        As `n`, `mu` and `Sigma` in `mvrnorm`. Give either or both of the last two: the defaults are
        0 and the identity.

    Returns
    -------
    ndarray of shape (n, p)

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> rmvnorm(1, [0, 10], [[4, 0], [0, 1]])
    array([[-1.25290762, 10.18364332]])
    """
    if sigma is None:
        require(REQUIRED if mean is None else mean, "mean", "rmvnorm")
        sigma = np.eye(len(as_vector(mean, "mean")))
    elif mean is None:
        mean = np.zeros(len(as_matrix(sigma, "sigma")))
    n, centre, roots, vectors = _checked(n, mean, sigma, ("mean", "sigma"))
    draws: Floats = current_stream().normals(n * len(centre)).reshape(n, -1) @ (
        vectors * roots @ vectors.T
    )
    draws += centre
    return draws


def _checked(
    n: object, mean: object, covariance: object, names: tuple[str, str]
) -> tuple[int, Floats, Floats, Floats]:
    """Return n, the mean, and the covariance's root eigenvalues and eigenvectors, largest first."""
    from pysdr.random.eigen import eigen  # This loads SciPy.

    count, name = as_count(n, "n"), names[1]
    centre, matrix = as_vector(mean, names[0]), as_matrix(covariance, name)
    p = len(centre)
    if matrix.shape != (p, p):
        raise ValueError(
            f"{name} must be {p} x {p}, as {names[0]} has {p} values; got shape {matrix.shape}"
        )
    require_same_order(row_labels(mean), row_labels(covariance), " and ".join(names))
    require_same_order(
        row_labels(covariance), column_labels(covariance), f"the rows and columns of {name}", "axis"
    )
    spreads = np.sqrt(np.abs(matrix.diagonal()))
    for i, j in np.argwhere(np.abs(matrix - matrix.T) > 1e-8 * np.outer(spreads, spreads)):
        raise ValueError(
            f"{name} must be symmetric; got {matrix[i, j]} at row {i}, column {j} "
            f"and {matrix[j, i]} opposite it"
        )
    values, vectors = eigen(matrix)
    if values[-1] < -1e-6 * abs(values[0]):
        raise ValueError(f"{name} must be positive semi-definite; it has eigenvalue {values[-1]:g}")
    require_memory(2 * count * p, f"n = {count:,} by {p:,} columns")
    return count, centre, np.sqrt(np.maximum(values, 0)), vectors
