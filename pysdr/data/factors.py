"""``factor`` and ``cut``, and ``data_matrix``, which codes factors as numbers."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pysdr.inputs.frames import foreign, in_pandas, is_frame, is_series, like
from pysdr.inputs.labels import column_name
from pysdr.inputs.numeric import as_array, as_floats, flattened
from pysdr.inputs.scalars import as_flag
from pysdr.inputs.text import level_label

if TYPE_CHECKING:
    import pandas as pd

    from pysdr.inputs.columns import Factor


def data_matrix(frame: "pd.DataFrame | ArrayLike") -> Any:
    """Make every column numeric, as R's ``data.matrix`` does.

    Categories become 1, 2, ... in category order, text the same in sorted order, and booleans
    0 and 1. Dates become days since 1970. Missing values become NaN.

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

    from pysdr.inputs.columns import Factor, as_column

    coded = np.empty(frame.shape, order="F")
    for j, (_, values) in enumerate(frame.items()):
        column = as_column(values, f"{column_name(frame, j)} of frame")
        numbers = (
            np.where(column.missing(), np.nan, column.values + 1)
            if isinstance(column, Factor)
            else column.values[:, 0]
        )
        coded[:, j] = numbers
    return pd.DataFrame(coded, index=frame.index, columns=frame.columns, copy=False)


def factor(
    x: ArrayLike,
    levels: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    ordered: bool | None = None,
) -> "pd.Categorical[str]":
    """Make a categorical with R's levels, as R's ``factor`` does.

    Parameters
    ----------
    x : array_like of shape (n,)
    levels : array_like, optional
        The values to keep, in order; others become missing. By default those of x, sorted.
    labels : array_like, optional
        A name for each level.
    ordered : bool, optional
        By default, whether x is.

    Examples
    --------
    >>> factor(["Drug", "control", "Drug"]).categories.tolist()
    ['control', 'Drug']
    """
    from pysdr.data.levels import with_levels
    from pysdr.inputs.columns import as_column, as_factor

    found = as_factor(as_column(x, "x"), "x")
    kept = _as_list(levels, "levels") or found.without_unused_levels().levels
    is_ordered = found.ordered if ordered is None else as_flag(ordered, "ordered")
    return _categorical(with_levels(found, kept, _as_list(labels, "labels")), is_ordered)


def cut(
    x: ArrayLike,
    breaks: ArrayLike,
    labels: ArrayLike | None = None,
    include_lowest: bool = False,
    right: bool = True,
) -> Any:
    """Put numbers into intervals, as R's ``cut`` does. Those in none become missing.

    Parameters
    ----------
    x : array_like of shape (n,)
    breaks : int or array_like
        How many equal intervals, or their ends.
    labels : array_like or False, optional
        A name for each interval. False gives their numbers, from 1, in place of a categorical.
    include_lowest : bool
        Whether to close the outermost open end.
    right : bool
        Whether intervals are closed on the right, or else on the left.

    Examples
    --------
    >>> cut([1, 5], [0, 4, 9]).tolist()
    ['(0,4]', '(4,9]']
    """
    from pysdr.data.levels import break_points, intervals

    values = flattened(as_floats(x, "x"), "x")
    points = break_points(values, flattened(as_floats(breaks, "breaks"), "breaks"))
    closing = as_flag(include_lowest, "include_lowest"), as_flag(right, "right")
    if labels is False:
        codes = intervals(values, points, None, *closing).values + 1
        return codes if codes.all() else np.where(codes, codes, np.nan)
    return _categorical(intervals(values, points, _as_list(labels, "labels"), *closing), False)


def _as_list(values: object, name: str) -> list[Any] | None:
    return None if values is None else list(flattened(as_array(values, name), name).tolist())


def _categorical(coded: "Factor", ordered: bool) -> "pd.Categorical[str]":
    import pandas as pd

    labels = pd.Index([level_label(level) for level in coded.levels])
    return pd.Categorical.from_codes(coded.values, labels, ordered=ordered)
