"""The figure of a fit."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pysdr.arrays import Floats
from pysdr.inputs.response import Response, as_labels
from pysdr.inputs.text import level_label
from pysdr.plotting import new_figure, opacity

MOST_PANELS = 6
_MOST_IN_LEGEND = 20


def by_value(y: Response, H: int) -> Response:
    """Treat numbers as classes if there are so few that each is a slice."""
    if y.classes is None and len(np.unique(y.values)) <= min(H, _MOST_IN_LEGEND):
        codes, values = as_labels(y.values, "y")
        return Response(codes, [level_label(value) for value in values or []])
    return y


def plot_fit(
    title: str, eigenvalues: Floats, scores: Floats, values: Response, response: object
) -> Figure:
    """Draw the eigenvalues, then a numeric y against each score, or the scores by class."""
    y, classes = values
    count = 1 + (scores.shape[1] if classes is None else max(scores.shape[1] - 1, 1))
    with new_figure(3.6 * count + 2 * bool(classes), 3.6) as figure:
        figure.suptitle(title)
        first, *others = figure.subplots(1, count)
        first.axhline(0, color="0.8", linewidth=1)
        first.plot(np.arange(1, len(eigenvalues) + 1), eigenvalues, "o-")
        first.set(xlabel="Direction", ylabel="Eigenvalue")
        first.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if classes is None:
            for k, axes in enumerate(others):
                axes.plot(scores[:, k], y, ".", alpha=opacity(len(y)))
                axes.set(xlabel=f"Dir{k + 1}", ylabel=str(response))
        else:
            _by_class(others, scores, y, [str(label) for label in classes], str(response))
    return figure


def _by_class(
    panels: list[Axes], scores: Floats, y: Floats, classes: list[str], response: str
) -> None:
    colours = plt.colormaps["tab10" if len(classes) <= 10 else "tab20"]
    axes = panels[-1]
    if scores.shape[1] > 1:
        for k, panel in enumerate(panels, start=1):
            style: dict[str, Any] = {"s": 14, "alpha": opacity(len(y)), "linewidths": 0}
            panel.scatter(scores[:, 0], scores[:, k], c=colours(y % colours.N), **style)
            panel.set(xlabel="Dir1", ylabel=f"Dir{k + 1}")
    else:
        edges = np.histogram_bin_edges(scores, 30).tolist()
        for j in range(len(classes)):
            axes.hist(scores[y == j, 0], edges, color=colours(j % colours.N), alpha=0.6)
        axes.set(xlabel="Dir1", ylabel="Rows")
    if len(classes) <= _MOST_IN_LEGEND:
        keys = [axes.plot([], [], "o", color=colours(j))[0] for j in range(len(classes))]
        legend = axes.legend(
            keys,
            [" "] * len(keys),
            title=response,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            ncols=1 + (len(keys) > 10),
            frameon=False,
        )
        # Set afterwards, because a legend skips labels that start with an underscore.
        for text, label in zip(legend.get_texts(), classes, strict=True):
            text.set_text(label)
