"""Cut a response into slices."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints
from pysdr.inputs.response import Response


class Layout(NamedTuple):
    """Where h slices lie among the rows, once these are sorted by y."""

    starts: Ints
    # Columns, (h, 1), to weight a row of each slice with.
    sizes: Floats
    root_shares: Floats
    # Rows, (1, h). Times the slice means, they give the mean; and, for centred values, their
    # covariance with the slice number over h.
    shares: Floats
    trend: Floats

    @classmethod
    def from_edges(cls, edges: Ints) -> "Layout":
        """Build it from the h + 1 positions that bound the slices."""
        sizes = np.subtract(edges[1:, None], edges[:-1, None], dtype=np.float64)
        shares, h = sizes.T / float(edges[-1]), len(sizes)
        return cls(edges[:-1], sizes, np.sqrt(shares.T), shares, shares * (np.arange(h) / h))


class Slices(NamedTuple):
    """A response of shape (..., n), the same in order, where its slices lie, and any classes."""

    y: NDArray[Any]
    ordered: NDArray[Any]
    layout: Layout
    classes: list[Any] | None


class TiedBatchError(ValueError):
    """A batch has ties, so its responses may not share one layout; slice them one at a time."""


def slice_response(response: Response, H: int) -> Slices:
    """Give each class, or each of few values, a slice; cut other numbers into H by rank."""
    y, classes = response
    n = y.shape[-1]
    ordered = y.copy()
    ordered.sort()
    rises = ordered[..., 1:] != ordered[..., :-1]
    steps = np.count_nonzero(rises)
    if steps == rises.size and classes is None and n > 1:
        layout = _untied_layout(n, min(H, n))
    elif y.ndim > 1:
        raise TiedBatchError
    elif steps == 0:
        value = y[0].item() if classes is None else classes[y[0]]
        raise ValueError(f"y must vary, but it is constant: every value is {value!r}")
    elif classes is not None and steps + 1 > n / 2:
        raise ValueError(
            f"y has {steps + 1} distinct labels in {n} rows, and at most n/2 can be classes. "
            "Is it an ID, or numbers read as text?"
        )
    elif classes is not None or steps < H:
        layout = Layout.from_edges(np.concatenate(([0], rises.nonzero()[0] + 1, [n])))
    else:
        layout = _tied_layout(ordered, H)
    return Slices(y, ordered, layout, classes)


@lru_cache(maxsize=8)
def _untied_layout(n: int, H: int) -> Layout:
    return Layout.from_edges(np.arange(H + 1) * n // H)


def _tied_layout(ordered: NDArray[Any], H: int) -> Layout:
    """Slice at ``ceiling(rank * H / n)``, where equal values share their average rank.

    Only the run of equal values that lies on a cut is in doubt, and it goes whole to one side.
    """
    n = len(ordered)
    cuts = np.arange(H + 1) * n
    on_cut = ordered[np.maximum(cuts // H - 1, 0)]
    before, through = ordered.searchsorted(on_cut, "left"), ordered.searchsorted(on_cut, "right")
    edges = np.where((before + 1 + through) * H <= 2 * cuts, through, before)
    return Layout.from_edges(np.concatenate(([0], edges[1:][edges[1:] > edges[:-1]])))
