"""A fitted linear model."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from pysdr.linalg import column_lengths, independent_columns, triangular_factor
from pysdr.linear.design import Coding, complete_rows, require_no_infinity
from pysdr.linear.formula import parse
from pysdr.linear.frame import Columns, Numeric
from pysdr.linear.summary import Summary, summarise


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

    def __init__(self, formula: str, data: pd.DataFrame | Mapping[str, Any]) -> None:
        table = Columns(data, "data")
        terms = parse(formula, table.names)
        columns, complete = complete_rows(table, terms, list(range(len(terms.variables))))
        rows, response, label = table.index[complete], columns[0], terms.variables[0].label
        if not isinstance(response, Numeric) or len(response.suffixes) > 1:
            found = "a matrix" if isinstance(response, Numeric) else "text or categories"
            raise TypeError(f"the response {label} must be a vector of numbers; found {found}")
        if rows.empty:
            raise ValueError("data must have a row with no missing value in the formula's columns")

        self._design = Coding(terms, columns)
        x, names = self._design.matrix(columns, len(rows))
        y = response.values
        require_no_infinity(x, names, rows)
        require_no_infinity(y, [label], rows)

        # The triangular factor of [x y] shows the aliased columns. It is also a least-squares
        # problem with the same solution and residual sum of squares, and at most p + 1 rows.
        factor = triangular_factor(lambda s: np.hstack((x[s], y[s])), len(x), len(names) + 1)
        self._kept = independent_columns(factor[:, :-1])
        if not self._kept:
            raise ValueError(f"formula must leave a coefficient to estimate; got {formula!r}")
        self._factor = factor[:, :-1]
        self._units = column_lengths(factor[:, self._kept])
        model = OLS(factor[:, -1], factor[:, self._kept] / self._units, hasconst=False)
        model.df_resid = len(rows) - len(self._kept)
        self._fit = model.fit()  # By SVD; its "qr" squares the condition number of the errors.

        self._slopes = np.zeros(len(names))
        self._slopes[self._kept] = self._fit.params / self._units
        estimated = np.isin(np.arange(len(names)), self._kept)
        fitted = x @ self._slopes
        self.formula = formula
        self.coefficients = pd.Series(np.where(estimated, self._slopes, np.nan), names)
        self.fitted_values = pd.Series(fitted, rows)
        self.residuals = pd.Series(y[:, 0] - fitted, rows)
        self.n_dropped = len(complete) - len(rows)

    def predict(
        self, newdata: pd.DataFrame | Mapping[str, Any] | None = None
    ) -> "pd.Series[float]":
        """Predict for each row of `newdata`, or for the rows of the fit if it is left out.

        As in R, a row with a missing value gets NaN.
        """
        if newdata is None:
            return self.fitted_values.copy()
        table = Columns(newdata, "newdata")
        if not self._design.used and table.names:
            table.column(table.names[0])  # Only for the number of rows.
        columns, complete = complete_rows(table, self._design.terms, self._design.used)
        x, names = self._design.matrix(columns, int(complete.sum()))
        require_no_infinity(x, names, table.index[complete])
        if len(self._kept) < len(names):
            weights = np.linalg.lstsq(self._factor[:, self._kept] / self._units, self._factor)[0]
            known = x[:, self._kept] / self._units
            sizes = np.outer(np.abs(known).sum(axis=1), np.abs(weights).max(axis=0))
            if (np.abs(x - known @ weights) > 1e-6 * sizes).any():
                warnings.warn(
                    "newdata breaks a relation that aliased columns had in the fit, "
                    "so some predictions depend on which column was dropped",
                    RuntimeWarning,
                    stacklevel=2,
                )
        predictions = np.full(len(complete), np.nan)
        predictions[complete] = x @ self._slopes
        return pd.Series(predictions, table.index)

    def summary(self) -> Summary:
        """Return the standard errors, tests and R squared, which print as R's summary does."""
        return summarise(self, self._fit, self._kept, self._units, self._design.terms.intercept)

    def __repr__(self) -> str:
        return f"lm({self.formula})\n\nCoefficients:\n{self.coefficients.to_string()}"
