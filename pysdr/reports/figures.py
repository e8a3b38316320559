"""The reports' figures. Margins are fixed, as automatic layout would draw each one twice."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pysdr.arrays import Floats
from pysdr.reports.comparison import Comparison
from pysdr.simulation.models import NUMERALS

# Told apart with any common colour blindness.
_COLOURS = ("#0072B2", "#E69F00", "#009E73")
_SETTINGS = {
    "p": "Predictors, p",
    "H": "Slices, H",
    "si": "Noise, si",
    "v": "Correlation, v",
    "method": "Method",
}


@contextmanager
def standard_style() -> Iterator[None]:
    """A report looks the same whatever the user's matplotlibrc says."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        yield


@standard_style()
def slice_means(path: Path, samples: Sequence[tuple[Floats, Floats]], H: int) -> None:
    """For each model, y against X1 with the slice means."""
    figure, panels = _figure(3, height=2.4)
    for axes, (x, y), model, colour in zip(panels, samples, NUMERALS, _COLOURS, strict=True):
        slices = y.argsort().reshape(H, -1)
        axes.axvline(0, color="0.8", linewidth=1)
        axes.plot(x[:, 0], y, ".", color=colour, markersize=4, alpha=0.45)
        axes.plot(x[slices, 0].mean(1), y[slices].mean(1), "ko-", markersize=4, label="Slice means")
        axes.set(xlabel="X1", xticks=[-2, 0, 2])
        axes.set_title(f"Model {model}", y=1)
    panels[0].set_ylabel("y")
    panels[-1].legend(loc="upper left", framealpha=1, edgecolor="white")
    save(figure, path)


@standard_style()
def accuracy(path: Path, tables: Sequence[Comparison]) -> None:
    """A panel for each setting: the mean, quartiles and 5% to 95% range, by value and model."""
    figure, panels = _figure(len(tables), height=3.2)
    for axes, table in zip(panels, tables, strict=True):
        setting, labels, columns = table.setting, table.labels, table.columns
        for i, (model, column) in enumerate(columns.items()):
            at, colour = np.arange(len(labels)) + 0.2 * (i - 1), _COLOURS[i]
            low, lower, upper, high = np.quantile(column, [0.05, 0.25, 0.75, 0.95], axis=1)
            axes.vlines(at, low, high, colour, linewidth=1.2)
            axes.vlines(at, lower, upper, colour, linewidth=7, alpha=0.5)
            style = "osD"[i] + ("" if setting == "method" else "-")
            means = np.mean(column, axis=1)
            axes.plot(at, means, style, color=colour, mec="black", ms=5, label=f"Model {model}")
        axes.set_xticks(range(len(labels)), labels)
        axes.set(xlabel=_SETTINGS[setting], xlim=(-0.5, len(labels) - 0.5), ylim=(-0.02, 1.03))
        axes.grid(axis="y", color="0.92")
    panels[0].set_ylabel("Trace correlation")
    for axes in panels[1:]:
        axes.tick_params(labelleft=False)
    figure.legend(handles=list(panels[0].lines), loc="upper center", ncols=3, frameon=False)
    save(figure, path)


def _figure(columns: int, height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, height), dpi=100)
    figure.subplots_adjust(0.09, 0.55 / height, 0.98, 1 - 0.4 / height, wspace=0.17)
    panels: list[Axes] = list(figure.subplots(1, columns, squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    return figure, panels


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, metadata={"Software": None})
