"""A fitted linear model, with R's methods."""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from pysdr.arrays import Floats
from pysdr.inputs.columns import Numbers
from pysdr.inputs.scalars import as_level, as_option
from pysdr.linear import tables
from pysdr.linear.frame import Frame
from pysdr.linear.least_squares import solve
from pysdr.linear.model_frame import model_frame
from pysdr.linear.terms import Terms, updated

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Dataset: TypeAlias = pd.DataFrame | Mapping[str, Any]
_INTERVALS = ("none", "confidence", "prediction")
_WHOLE_LEVERAGE = 1 - 1e-10  # Such a row fits itself, and its residual is only rounding.


class LinearModel:
    """What `lm` returns.

    Attributes
    ----------
    coefficients : Series
        With R's names and order; NaN for a column that earlier ones explain.
    residuals, fitted_values : Series
        One value for each row used, under that row's label.
    n_dropped : int
        How many rows were left out for a missing value.
    """

    def __init__(
        self, formula: str, terms: Terms, data: Dataset, subset: Any, weights: Any
    ) -> None:
        self._call = data, subset, weights
        self._frame = frame = model_frame(terms, Frame(data, "data"), subset, weights)
        if not isinstance(frame.response, Numbers) or frame.response.values.shape[1] > 1:
            found = "a matrix" if isinstance(frame.response, Numbers) else "text or categories"
            raise TypeError(
                f"the response {terms.labels[0]} must be a vector of numbers; found {found}"
            )
        self._weights = np.ones(len(frame.x)) if frame.weights is None else frame.weights
        if not self._weights.any():
            raise ValueError("weights must not all be 0")
        self._y, self._names = frame.response.values[:, 0] - frame.offset, frame.recipe.coding.names
        self._fit = fit = solve(frame.x, self._y, frame.weights, terms.intercept)
        self._linear = frame.x @ self._spread(fit.coefficients, 0)
        self.formula, self.n_dropped = formula, frame.n_dropped

    @property
    def coefficients(self) -> "pd.Series[float]":
        return pd.Series(self._spread(self._fit.coefficients), self._names)

    @property
    def fitted_values(self) -> "pd.Series[float]":
        return pd.Series(self._linear + self._frame.offset, self._frame.rows)

    @property
    def residuals(self) -> "pd.Series[float]":
        return pd.Series(self._y - self._linear, self._frame.rows)

    def summary(self) -> tables.Summary:
        """Return the standard errors, tests and R squared, which print as R's summary does."""
        self._warn_if_exact()
        intercept = self._frame.recipe.terms.intercept
        return tables.summarise(self._fit, self._names, intercept, self.formula, self.n_dropped)

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Return a confidence interval for each coefficient."""
        fit, level = self._fit, as_level(level, "level")
        reach = tables.t_quantile(level, fit.df) * fit.standard_errors
        ends = [self._spread(fit.coefficients + sign * reach) for sign in (-1, 1)]
        return pd.DataFrame(np.column_stack(ends), self._names, tables.percent_labels(level))

    def vcov(self) -> pd.DataFrame:
        """Return the covariance of the coefficients."""
        root = self._spread(self._fit.sigma * self._fit.inverse_factor)
        return pd.DataFrame(root @ root.T, self._names, self._names)

    @np.errstate(divide="ignore", invalid="ignore")
    def predict(
        self, newdata: Dataset | None = None, interval: str | None = None, level: float = 0.95
    ) -> Any:
        """Predict for each row of `newdata`, or for the rows of the fit if it is left out.

        As in R, a row with a missing value gets NaN. With `interval` "confidence" or "prediction"
        the result is a DataFrame of ``fit``, ``lwr`` and ``upr``. A new row has weight 1.
        """
        fit, frame, level = self._fit, self._frame, as_level(level, "level")
        starts = [name for name in _INTERVALS if name.startswith(str(interval).lower())]
        kind = as_option(starts[0] if len(starts) == 1 else interval, "interval", _INTERVALS)
        x, offset, rows = frame.x, frame.offset, frame.rows
        if newdata is not None:
            x, offset, rows = frame.recipe.design(newdata, "newdata")
            self._warn_if_not_estimable(x)
        values = x[:, fit.kept] @ fit.coefficients + offset
        if kind == "none":
            return pd.Series(values, rows)
        own = 0 if kind == "confidence" else 1 / self._weights if newdata is None else 1
        reach = tables.t_quantile(level, fit.df) * fit.sigma * np.sqrt(fit.leverages(x) + own)
        return pd.DataFrame({"fit": values, "lwr": values - reach, "upr": values + reach}, rows)

    def anova(self, *others: "LinearModel") -> pd.DataFrame:
        """Test each term after those before it; or, given other fits, each after the last."""
        for other in others:
            if not isinstance(other, LinearModel):
                raise TypeError(f"anova compares fits from lm; got {type(other).__name__}")
            ours, theirs = (model._frame.response.values for model in (self, other))
            if ours.shape != theirs.shape or not np.allclose(ours, theirs, 1e-12, 0):
                raise ValueError(
                    f"anova needs fits of one response on the same rows; got {self.formula!r} on "
                    f"{len(ours)} and {other.formula!r} on {len(theirs)}"
                )
        if others:
            return tables.compared_anova([model._fit for model in (self, *others)])
        self._warn_if_exact()
        recipe = self._frame.recipe
        return tables.sequential_anova(self._fit, recipe.coding.assign, recipe.terms.term_labels())

    def hatvalues(self) -> "pd.Series[float]":
        """Return the leverages. Like the next three, they leave out rows of weight 0."""
        leverages = self._weights * self._fit.leverages(self._frame.x)
        leverages[leverages > _WHOLE_LEVERAGE] = 1
        return pd.Series(leverages, self._frame.rows)[self._weights > 0]

    def rstandard(self) -> "pd.Series[float]":
        """Return each residual over its standard error."""
        h = self.hatvalues()
        residuals = (np.sqrt(self._weights) * (self._y - self._linear))[self._weights > 0]
        return (1 - h).where(h < 1) ** -0.5 * residuals / self._fit.sigma

    def rstudent(self) -> "pd.Series[float]":
        """The same, with a standard error from the fit without that row."""
        r, df = self.rstandard(), self._fit.df
        return r * ((df - 1 or np.nan) / (df - r**2)) ** 0.5

    def cooks_distance(self) -> "pd.Series[float]":
        """Return how far the coefficients move when each row is left out."""
        h = self.hatvalues()
        return self.rstandard() ** 2 * h / (1 - h) / len(self._fit.kept)

    def aic(self) -> float:
        """Return R's ``AIC``, which counts the variance as a parameter."""
        return self._criterion(2)

    def bic(self) -> float:
        """Return R's ``BIC``."""
        return self._criterion(np.log(self._fit.n))

    def update(self, formula: str) -> "LinearModel":
        """Fit again on the same data. In `formula`, ``.`` is what was on that side before."""
        terms = updated(self._frame.recipe.terms, formula)
        return LinearModel(terms.text(), terms, *self._call)

    def plot(self) -> "Figure":
        """Draw R's four diagnostic plots, and return the figure."""
        from pysdr.linear.plot import plot_diagnostics

        used = self._weights > 0
        values = self.fitted_values[used], self.residuals[used], self.rstandard(), self.hatvalues()
        return plot_diagnostics(self.formula, *values, len(self._fit.kept))

    def to_statsmodels(self) -> Any:
        """Return statsmodels' fit of the response, less any offset, on these rows and columns.

        Aliased columns and rows of weight 0 are left out, so its degrees of freedom are R's.
        """
        from statsmodels.regression.linear_model import OLS, WLS

        frame, kept, used = self._frame, self._fit.kept, self._weights > 0
        x = pd.DataFrame(frame.x[:, kept], frame.rows, [self._names[j] for j in kept])[used]
        y = pd.Series(self._y, frame.rows, name=frame.recipe.terms.labels[0])[used]
        if frame.weights is None:
            return OLS(y, x).fit()
        return WLS(y, x, frame.weights[used]).fit()

    def __repr__(self) -> str:
        return f"lm({self.formula})\n\nCoefficients:\n{self.coefficients.to_string()}"

    def _spread(self, values: Floats, aliased: float = np.nan) -> Floats:
        """Put values for the kept columns among all the columns."""
        spread = np.full((len(self._names), *values.shape[1:]), aliased, np.float64)
        spread[self._fit.kept] = values
        return spread

    @np.errstate(divide="ignore")
    def _criterion(self, penalty: float) -> float:
        """-2 times the normal log-likelihood, plus the penalty for each parameter."""
        fit, log_weights = self._fit, np.log(self._weights[self._weights > 0]).sum()
        deviance = fit.n * (np.log(2 * np.pi / fit.n) + 1 + 2 * np.log(fit.residual_length))
        return float(deviance - log_weights + penalty * (len(fit.kept) + 1))

    def _warn_if_exact(self) -> None:
        fit = self._fit
        if not fit.df or fit.residual_length <= 1e-15 * np.hypot.reduce(fit.effects, initial=0.0):
            message = "the fit is exact, so its standard errors and tests mean nothing"
            warnings.warn(message, RuntimeWarning, stacklevel=3)

    def _warn_if_not_estimable(self, x: Floats) -> None:
        known, relations = x[:, self._fit.kept], self._fit.relations
        if known.shape == x.shape:
            return
        typical = np.abs(self._frame.x).max(axis=0)
        if (
            np.abs(x - known @ relations)
            > 1e-6 * (np.abs(known) @ np.abs(relations) + typical) + 1e-12 * (typical == 0)
        ).any():
            warnings.warn(
                "newdata breaks a relation that aliased columns had in the fit, "
                "so some predictions depend on which column was dropped",
                RuntimeWarning,
                stacklevel=4,
            )
