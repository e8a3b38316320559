"""Step 2: cut a response into slices."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints
from pysdr.inputs.response import Response

USUAL_H = 10


class Slices(NamedTuple):
    """h slices of a response ``y``, (..., n). Every response of a batch has the same sizes.

    A row lies in the last slice whose lowest value, in ``floors`` (..., h), its y reaches.
    ``sizes`` and ``shares`` are columns, (h, 1), to weight a row for each slice with.
    """

    y: NDArray[Any]
    floors: NDArray[Any]
    sizes: Floats
    shares: Floats

    @property
    def h(self) -> int:
        return len(self.sizes)

    def numbers(self) -> Ints:
        """Each row's slice, from 0."""
        return self.floors.searchsorted(self.y, "right") - 1


class TiedBatchError(ValueError):
    """A batch has ties, so its slices may differ in size; slice its responses one at a time."""


def slice_response(response: Response, H: int) -> Slices:
    """Give each class, or each of few values, a slice; cut other numbers into H by rank."""
    y, classes = response
    n, ordered = y.shape[-1], np.sort(y)
    rises = ordered[..., 1:] != ordered[..., :-1]
    steps = np.count_nonzero(rises)
    if steps == rises.size and classes is None and n > 1:
        starts, sizes, shares = _equal_slices(n, min(H, n))
    elif y.ndim > 1:
        raise TiedBatchError
    elif classes is not None or steps < H:
        starts, sizes, shares = _between(np.concatenate(([0], rises.nonzero()[0] + 1, [n])))
    else:
        starts, sizes, shares = _between(_tied_edges(ordered, H))
    return Slices(y, ordered.take(starts, axis=-1), sizes, shares)


def require_filled(h: int, n: int) -> None:
    if h >= n:
        raise ValueError(
            f"every slice has one row, so the slices say nothing about x; "
            f"H must be below n = {n}, and H = {max(n // 5, 2)} or less is usual"
        )


def _between(edges: Ints) -> tuple[Ints, Floats, Floats]:
    """The starts, sizes and shares of the slices that these h + 1 positions bound."""
    sizes = np.subtract(edges[1:, None], edges[:-1, None], dtype=np.float64)
    return edges[:-1], sizes, sizes / float(edges[-1])


@lru_cache(maxsize=8)
def _equal_slices(n: int, H: int) -> tuple[Ints, Floats, Floats]:
    return _between(np.arange(H + 1) * n // H)


def _tied_edges(ordered: NDArray[Any], H: int) -> Ints:
    """Slice at ``ceiling(rank * H / n)``, where equal values share their average rank.

    Only the run of equal values that lies on a cut is in doubt, and it goes whole to one side.
    """
    n = len(ordered)
    cuts = np.arange(H + 1) * n
    on_cut = ordered[np.maximum(cuts // H - 1, 0)]
    before, through = ordered.searchsorted(on_cut, "left"), ordered.searchsorted(on_cut, "right")
    edges = np.where((before + 1 + through) * H <= 2 * cuts, through, before)
    return np.concatenate(([0], edges[1:][edges[1:] > edges[:-1]]))
