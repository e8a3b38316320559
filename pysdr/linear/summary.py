"""``summary`` of a linear model."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from pysdr.arrays import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """The numbers of R's ``summary.lm``.

    Attributes
    ----------
    coefficients : DataFrame
        ``Estimate``, ``Std. Error``, ``t value`` and ``Pr(>|t|)``, without aliased columns.
    aliased : list of str
        The names of those.
    sigma, df : float, int
        The residual standard error and its degrees of freedom.
    r_squared, adj_r_squared : float
        Measured from 0, not from the mean, if the model has no intercept.
    fstatistic : (float, int, int) or None
        F and its degrees of freedom; None for an intercept alone.
    """

    formula: str
    coefficients: pd.DataFrame
    aliased: list[str]
    sigma: float
    df: int
    r_squared: float
    adj_r_squared: float
    fstatistic: tuple[float, int, int] | None
    n_dropped: int

    def __repr__(self) -> str:
        table = self.coefficients.to_string(float_format="{:.5g}".format)
        lines = [f"lm({self.formula})", "", "Coefficients:", table, ""]
        if self.aliased:
            lines.append(f"Not defined because of singularities: {', '.join(self.aliased)}")
        lines.append(f"Residual standard error: {self.sigma:.4g} on {self.df} degrees of freedom")
        if self.n_dropped:
            lines.append(f"  ({self.n_dropped} observations deleted due to missingness)")
        if self.fstatistic:
            f, model_df, df = self.fstatistic
            lines += [
                f"Multiple R-squared: {self.r_squared:.4g}, "
                f"Adjusted R-squared: {self.adj_r_squared:.4g}",
                f"F-statistic: {f:.4g} on {model_df} and {df} DF, "
                f"p-value: {fdtrc(model_df, df, f):.4g}",
            ]
        return "\n".join(lines)


def summarise(model: Any, fit: Any, kept: list[int], units: Floats, intercept: bool) -> Summary:
    """Collect the numbers from statsmodels' ``fit`` of the ``kept`` columns, in these ``units``."""
    fitted = model.fitted_values.to_numpy()
    df, model_df = len(fitted) - len(kept), len(kept) - intercept
    if not df or fit.ssr <= 1e-30 * (fitted @ fitted):
        warnings.warn(
            "the fit is exact, so its standard errors and tests mean nothing",
            RuntimeWarning,
            stacklevel=3,
        )
    with np.errstate(all="ignore"):
        variance = fit.ssr / df if df else np.float64(np.nan)
        explained = ((fitted - intercept * fitted.mean()) ** 2).sum() if model_df else np.float64(0)
        total = explained + fit.ssr
        tests = np.array([fit.bse / units, fit.tvalues, fit.pvalues]) * (1 if df else np.nan)
        return Summary(
            formula=model.formula,
            coefficients=pd.DataFrame(
                np.column_stack((fit.params / units, *tests)),
                index=model.coefficients.index[kept],
                columns=["Estimate", "Std. Error", "t value", "Pr(>|t|)"],
            ),
            aliased=model.coefficients.index.delete(kept).tolist(),
            sigma=float(np.sqrt(variance)),
            df=df,
            r_squared=float(explained / total),
            adj_r_squared=float(1 - variance * (len(fitted) - intercept) / total),
            fstatistic=(float(explained / model_df / variance), model_df, df) if model_df else None,
            n_dropped=model.n_dropped,
        )
