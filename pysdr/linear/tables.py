"""The tables that follow from a solution, with R's names for their rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pysdr.arrays import Floats
from pysdr.linear.least_squares import Solution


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
                f"p-value: {_f_tail(f, model_df, df):.4g}",
            ]
        return "\n".join(lines)


@np.errstate(all="ignore")
def summarise(
    fit: Solution, names: Sequence[str], intercept: bool, formula: str, n_dropped: int
) -> Summary:
    errors = fit.standard_errors
    t = fit.coefficients / errors
    model_df = len(fit.kept) - intercept
    # The explained sum of squares over the residual one, from lengths so that neither overflows.
    explained = np.hypot.reduce(fit.effects[intercept:], initial=0.0)
    ratio = (explained / fit.residual_length) ** 2 if model_df else 0.0
    r_squared = float(1 / (1 + 1 / np.float64(ratio)))
    return Summary(
        formula=formula,
        coefficients=pd.DataFrame(
            np.column_stack((fit.coefficients, errors, t, _f_tail(t * t, 1, fit.df))),
            index=[names[j] for j in fit.kept],
            columns=["Estimate", "Std. Error", "t value", "Pr(>|t|)"],
        ),
        aliased=np.delete(np.array(names, object), fit.kept).tolist(),
        sigma=fit.sigma,
        df=fit.df,
        r_squared=r_squared,
        adj_r_squared=1 - (1 - r_squared) * (fit.n - intercept) / (fit.df or np.nan),
        fstatistic=(float(ratio * (fit.df or np.nan) / model_df), model_df, fit.df)
        if model_df
        else None,
        n_dropped=n_dropped,
    )


@np.errstate(all="ignore")
def sequential_anova(fit: Solution, assign: Sequence[int], labels: Sequence[str]) -> pd.DataFrame:
    """Each term's sum of squares, after the terms before it, is that of its columns' effects."""
    terms = np.array(assign, int)[fit.kept]
    present = np.unique(terms[terms >= 0])
    df = np.array([*((terms == t).sum() for t in present), fit.df])
    squares = [
        *((fit.effects[terms == t] ** 2).sum() for t in present),
        np.square(fit.residual_length),
    ]
    means = squares / df
    f = np.append(means[:-1] / means[-1], np.nan)
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": means, "F value": f}
    rows = [*(labels[t] for t in present), "Residuals"]
    return pd.DataFrame({**columns, "Pr(>F)": _f_tail(f, df, fit.df)}, rows)


@np.errstate(all="ignore")
def compared_anova(fits: Sequence[Solution]) -> pd.DataFrame:
    """Test each model against the one before it, with the variance of the largest."""
    df, rss = np.array([fit.df for fit in fits]), np.square([fit.residual_length for fit in fits])
    df_change, rss_change = (np.append(np.nan, -np.diff(values)) for values in (df, rss))
    largest = fits[int(df.argmin())]
    f = rss_change / df_change / largest.sigma**2
    f[(df_change == 0) | (f < 0)] = np.nan
    columns = {"Res.Df": df, "RSS": rss, "Df": df_change, "Sum of Sq": rss_change, "F": f}
    p_values = _f_tail(f, np.abs(df_change), largest.df)
    return pd.DataFrame({**columns, "Pr(>F)": p_values}, pd.RangeIndex(1, len(fits) + 1))


def t_quantile(level: float, df: int) -> float:
    """The half-width, in standard errors, of an interval with this level."""
    from scipy.special import stdtrit

    return float(-stdtrit(df, (1 - level) / 2))


def percent_labels(level: float) -> list[str]:
    """Both ends to the decimals that either needs for three digits: "2.5 %" and "97.5 %"."""
    ends = 50 * (1 - level), 50 * (1 + level)
    texts = [np.format_float_positional(float(f"{end:.3g}"), trim="-") for end in ends]
    decimals = max(len(text.partition(".")[2]) for text in texts)
    return [f"{end:.{decimals}f} %" for end in ends]


def _f_tail(f: Floats | float, df1: Floats | int, df2: int) -> Floats:
    from scipy.special import fdtrc

    return np.asarray(fdtrc(df1, df2, f), np.float64)
