"""A least-squares problem in the eigenvectors of X'X/n, where its coordinates do not interact."""

from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats
from pysdr.errors import NotFiniteError
from pysdr.linalg import column_lengths, independent_columns, triangular_factor


class Spectrum(NamedTuple):
    """The r non-zero eigenvalues of X'X/n, largest first, and their (p, r) eigenvectors.

    ``solution`` (r,) is the shortest least-squares solution in that basis.
    """

    values: Floats
    vectors: Floats
    solution: Floats


def spectrum(x: Floats, y: Floats) -> Spectrum:
    """Decompose the problem. This also finds any missing value in x."""
    n, p = x.shape
    if n >= p:
        with np.errstate(all="ignore"):
            products, moments = x.T @ x / n, y @ x / n
        if np.isfinite(products).all():
            values, vectors = np.linalg.eigh(products)
            # Forming X'X costs the small eigenvalues log10(largest / smallest) digits.
            if values[0] > 1e-5 * values[-1] > 1e-290:
                return Spectrum(values[::-1], vectors[:, ::-1], (moments @ vectors / values)[::-1])

    if not np.isfinite(x).all():
        raise NotFiniteError("x must be finite")
    factor = triangular_factor(lambda rows: np.column_stack((x[rows], y[rows])), n, p + 1)
    lengths = column_lengths(factor[:, :p])
    if lengths.any() and not 1e-140 < lengths.max() < 1e140:
        raise ValueError(
            f"x must have squares that fit in float64; a column has length {lengths.max():.3g}. "
            "Use scale(x)"
        )
    # Descent moves along a nearly dependent column too, so only rounding counts as dependence.
    rank = len(independent_columns(factor[:, :p], tolerance=1e-13))
    # The SVD keeps small singular values accurate when the long columns come first.
    order = np.argsort(-lengths)
    left, singular, right = np.linalg.svd(factor[:, order], full_matrices=False)
    rank = min(rank, int(np.count_nonzero(singular > 1e-150)))
    singular, vectors = singular[:rank], right[:rank].T[order.argsort()]
    return Spectrum(singular**2 / n, vectors, factor[:, p] @ left[:, :rank] / singular)
