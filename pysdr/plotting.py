"""Figures that behave in a notebook, and in which a name such as "cost in $ or $k" stays text."""

from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure


class ShownOnce(Figure):
    """A notebook shows a cell's value, then every open figure. One that is both would repeat."""

    def _repr_mimebundle_(self, **options: object) -> None:
        if "inline" in plt.get_backend():
            plt.close(self)


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """Yield a figure whose text is not read as TeX."""
    # The first figure starts the backend, whose settings would be undone inside the context.
    figure = plt.figure(figsize=(width, height), layout="constrained", FigureClass=ShownOnce)
    with plt.rc_context({"text.parse_math": False, "text.usetex": False}):
        yield figure


def opacity(n: int) -> float:
    """How solid to draw each of n points."""
    return float(np.clip(15 / np.sqrt(n), 0.05, 0.8))
