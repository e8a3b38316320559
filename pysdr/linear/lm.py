"""``lm``."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from pysdr.linear.model import LinearModel


def lm(formula: str, data: "pd.DataFrame | Mapping[str, Any]") -> "LinearModel":
    """Fit a linear model, as R's ``lm`` does.

    Rows with a missing value are dropped and counted, and an aliased column gets NaN.

    Parameters
    ----------
    formula : str
        May use ``+ - : * . 0 1``, ``I()``, ``log``, ``exp``, ``sqrt`` and ``factor()``. Names may
        have dots; put any other in backticks.
    data : DataFrame or mapping
        A mapping's values may be matrices. Text, booleans and categoricals are factors.

    Returns
    -------
    LinearModel
        With ``coefficients``, ``residuals``, ``fitted_values``, ``predict`` and ``summary``.

    Examples
    --------
    >>> lm("y ~ I(x^2)", {"x": [1, 2, 3], "y": [3, 9, 19]}).coefficients
    (Intercept)    1.0
    I(x^2)         2.0
    dtype: float64
    """
    from pysdr.linear.model import LinearModel  # This loads pandas and statsmodels.

    return LinearModel(formula, data)
