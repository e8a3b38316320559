"""``matrix``."""

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.memory import require_memory
from pysdr.inputs.numeric import as_floats
from pysdr.inputs.scalars import as_count, as_flag


def matrix(
    data: ArrayLike | None = None,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
) -> Floats:
    """Arrange numbers in a matrix, column by column, as R's ``matrix`` does.

    Parameters
    ----------
    data : array_like
        The numbers, recycled if they fit a whole number of times. A matrix is read by column.
        None or NaN is a missing value.
    nrow, ncol : int, optional
        The shape. One that is left out follows from the other; with neither, one column.
    byrow : bool
        Fill row by row instead.

    Returns
    -------
    ndarray of shape (nrow, ncol)

    Examples
    --------
    >>> matrix([1, 2, 3, 4, 5, 6], nrow=2)
    array([[1., 3., 5.],
           [2., 4., 6.]])
    """
    values = as_floats([None] if data is None else data, "data")
    if not values.size:
        raise ValueError(f"data must be non-empty; got shape {values.shape}")
    byrow = as_flag(byrow, "byrow")
    columns = 1 if ncol is None else as_count(ncol, "ncol")
    rows = -(-values.size // columns) if nrow is None else as_count(nrow, "nrow")
    if ncol is None:
        columns = -(-values.size // rows)
    copies, left_over = divmod(rows * columns, values.size)
    if left_over:
        raise ValueError(
            f"data must fill the matrix a whole number of times; got {values.size} values "
            f"for nrow = {rows} and ncol = {columns}"
        )
    require_memory(rows * columns, f"nrow = {rows:,} by ncol = {columns:,}")
    filled = np.tile(values.ravel("F"), copies)
    return filled.reshape(rows, columns) if byrow else filled.reshape(columns, rows).T
