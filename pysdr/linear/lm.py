"""``lm``."""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from pysdr.inputs.frames import in_pandas

if TYPE_CHECKING:
    from pysdr.linear.model import Dataset, LinearModel


def lm(
    formula: str, data: "Dataset", subset: ArrayLike | None = None, weights: ArrayLike | None = None
) -> "LinearModel":
    """Fit a linear model, as R's ``lm`` does.

    Rows with a missing value are dropped and counted, and an aliased column gets NaN.

    Parameters
    ----------
    formula : str
        In R's notation. Names may have dots; put any other in backticks.
    data : DataFrame or mapping
        A mapping's values may be matrices. Text, booleans and categoricals are factors.
    subset : array_like or str, optional
        Booleans, or a column of them; or row numbers, from 1 as in R and as `sample` gives them.
    weights : array_like or str, optional
        A weight for each row, or a column of them.

    Returns
    -------
    LinearModel
        With ``coefficients``, ``summary``, ``confint``, ``predict``, ``anova``, ``plot`` and more.

    Examples
    --------
    >>> lm("y ~ I(x^2)", {"x": [1, 2, 3], "y": [3, 9, 19]}).coefficients
    (Intercept)    1.0
    I(x^2)         2.0
    dtype: float64
    """
    from pysdr.linear.frame import Frame  # These load pandas.
    from pysdr.linear.model import LinearModel
    from pysdr.linear.terms import read_terms

    data = in_pandas(data)
    return LinearModel(
        formula, read_terms(formula, Frame(data, "data").names), data, subset, weights
    )
