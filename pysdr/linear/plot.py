"""R's four diagnostic plots of a linear model."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from statsmodels.nonparametric.smoothers_lowess import lowess

from pysdr.arrays import Floats
from pysdr.plotting import new_figure, opacity
from pysdr.random.quantile import normal_quantile

if TYPE_CHECKING:
    import pandas as pd

Values: TypeAlias = "pd.Series[float]"
_MOST_SMOOTHED = 5000


def plot_diagnostics(
    formula: str, fitted: Values, residuals: Values, standard: Values, hat: Values, rank: int
) -> Figure:
    """Draw the panels, and label the three rows that stand out most in each."""
    labels = [str(label) for label in fitted.index]
    f, e, r, h = (values.to_numpy() for values in (fitted, residuals, standard, hat))
    n, known = np.count_nonzero(~np.isnan(r)), ~np.isnan(r)
    shift = 3 / 8 if n <= 10 else 1 / 2  # As R's ppoints.
    quantiles = np.full(len(r), np.nan)
    quantiles[r.argsort()[:n]] = normal_quantile(
        (np.arange(1, n + 1) - shift) / (n + 1 - 2 * shift)
    )
    cooks = r**2 * h / np.where(known, 1 - h, 1)
    standardised = "Standardised residuals"
    panels = [
        ("Residuals vs Fitted", "Fitted values", f, "Residuals", e, np.abs(e)),
        ("Q-Q Residuals", "Theoretical quantiles", quantiles, standardised, r, np.abs(r)),
        ("Scale-Location", "Fitted values", f, f"√|{standardised}|", np.abs(r) ** 0.5, np.abs(r)),
        ("Residuals vs Leverage", "Leverage", h, standardised, r, cooks),
    ]
    with new_figure(8, 7) as figure:
        figure.suptitle(f"lm({formula if len(formula) < 80 else formula[:76] + ' ...'})")
        first, second, third, fourth = every = figure.subplots(2, 2).ravel()
        for axes, (title, across, x, up, y, size) in zip(every, panels, strict=True):
            axes.plot(x, y, ".", alpha=opacity(len(x)))
            axes.set(title=title, xlabel=across, ylabel=up)
            axes.margins(0.08)
            for i in np.argsort(-size)[: min(3, n)]:
                axes.annotate(labels[i], (x[i], y[i]), (3, 2), textcoords="offset points", size=8)
            if axes is not second:
                _smooth(axes, x, np.asarray(y, np.float64))
        for axes in (first, fourth):
            axes.axhline(0, color="0.6", linestyle=":")
        third.set_ylim(bottom=0)
        if n:
            low, high = zip(
                normal_quantile(np.array([0.25, 0.75])),
                np.quantile(r[known], [0.25, 0.75]),
                strict=True,
            )
            second.axline(low, high, color="0.6", linestyle=":")
            _cooks_contours(fourth, rank)
    return figure


def _smooth(axes: Axes, x: Floats, y: Floats) -> None:
    some = np.flatnonzero(~np.isnan(y))[:: len(x) // _MOST_SMOOTHED + 1]
    if len(some) > 3 and np.ptp(x[some]) > 1e-9 * np.abs(x[some]).max():
        with np.errstate(all="ignore"):
            axes.plot(*lowess(y[some], x[some], delta=np.ptp(x[some]) / 100).T, color="C3")


def _cooks_contours(axes: Axes, rank: int) -> None:
    axes.set(xlim=(0, axes.get_xlim()[1]), ylim=axes.get_ylim())
    h = np.linspace(0, min(axes.get_xlim()[1], 1), 200)[1:]
    for distance, style in ((0.5, "--"), (1, "-.")):
        r = np.sqrt(distance * rank * (1 - h) / h)
        if r[-1] < np.abs(axes.get_ylim()).max():
            axes.plot(h, r, style, color="0.6", label=f"Cook's distance {distance}")
            axes.plot(h, -r, style, color="0.6")
            axes.legend(frameon=False, fontsize=8)
