"""R's factors, and ``data_matrix``, which codes them as numbers."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pysdr.inputs.frames import foreign, in_pandas, is_frame, is_series, like
from pysdr.inputs.labels import column_name
from pysdr.inputs.numeric import as_array, as_floats

if TYPE_CHECKING:
    import pandas as pd


def data_matrix(frame: "pd.DataFrame | ArrayLike") -> Any:
    """Make every column numeric, as R's ``data.matrix`` does.

    Categories become 1, 2, ... in category order, text the same in sorted order, and booleans
    0 and 1. Missing values become NaN.

    Parameters
    ----------
    frame : DataFrame or array_like

    Returns
    -------
    DataFrame, Series or ndarray
        Of float64, with the shape and any labels of `frame`.

    Examples
    --------
    >>> import pandas as pd
    >>> data_matrix(pd.DataFrame({"rooms": [5, 7], "river": ["yes", "no"]}))
       rooms  river
    0    5.0    2.0
    1    7.0    1.0
    """
    import pandas as pd

    if foreign(frame) is not None:
        return like(frame, data_matrix(in_pandas(frame)))
    if is_series(frame):
        return data_matrix(frame.to_frame()).iloc[:, 0].rename(frame.name)
    if not is_frame(frame):
        array = as_array(frame, "frame")
        if array.ndim not in (1, 2):
            raise ValueError(f"frame must be a table or a vector; got shape {array.shape}")
        return data_matrix(pd.DataFrame(array)).to_numpy(copy=True).reshape(array.shape)

    coded = np.empty(frame.shape, order="F")
    for j, (_, column) in enumerate(frame.items()):
        name = f"{column_name(frame, j)} of frame"
        factor = as_factor(column)
        if factor is None:
            coded[:, j] = as_floats(column, name)
        else:
            coded[:, j] = np.where(factor.codes < 0, np.nan, factor.codes + 1.0)
    return pd.DataFrame(coded, index=frame.index, columns=frame.columns, copy=False)


def as_factor(column: "pd.Series[Any]") -> "pd.Categorical[Any] | None":
    """Return categories or text as a categorical, and None for anything else."""
    import pandas as pd

    column = in_pandas(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(column)
    if column.dtype.kind in "OU" and pd.api.types.infer_dtype(column) == "string":
        return pd.Categorical(column)
    return None
