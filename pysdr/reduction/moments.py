"""Step 3: the moments of Z in each slice. Either Z or the slices may have batch axes."""

from itertools import pairwise

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.inputs.memory import require_memory
from pysdr.reduction.slicing import Slices
from pysdr.reduction.standardise import Standardised

# Up to this many slices, a product with their 0/1 indicators is faster than sorting the rows.
_FEW_SLICES = 24


def slice_means(z: Standardised, slices: Slices) -> Floats:
    """The mean of Z in each slice, (..., h, p)."""

    def by_indicators(rows: slice, block: Floats) -> tuple[Ints | slice, Floats]:
        inside = slices.y[..., None, rows] >= slices.floors[..., None]
        inside[..., :-1, :] ^= inside[..., 1:, :]
        return slice(None), inside.astype(np.float64) @ block

    def by_sorting(rows: slice, block: Floats) -> tuple[Ints | slice, Floats]:
        met, starts, block = _in_slice_order(slices, rows, block)
        return met, np.add.reduceat(block, starts, axis=-2)

    def add(result: tuple[Ints | slice, Floats]) -> None:
        sums[..., result[0], :] += result[1]

    sums = np.zeros((*slices.y.shape[:-1], slices.h, z.p))
    z.shifted.each(by_indicators if slices.h <= _FEW_SLICES else by_sorting, add, slices.h)
    return z.of(sums / slices.sizes)


def second_moments(z: Standardised, slices: Slices) -> Floats:
    """The mean of zz' in each slice, (..., h, p, p)."""
    request = f"a {z.p} x {z.p} matrix for each of {slices.h:,} slices"
    require_memory(4 * slices.h * z.p**2, request)

    def products(rows: slice, block: Floats) -> tuple[Ints, Floats]:
        met, starts, block = _in_slice_order(slices, rows, z.of(block))
        out = np.empty((*block.shape[:-2], len(met), z.p, z.p))
        for j, (start, stop) in enumerate(pairwise([*starts.tolist(), None])):
            inside = block[..., start:stop, :]
            np.matmul(inside.mT, inside, out=out[..., j, :, :])
        return met, out

    def add(result: tuple[Ints, Floats]) -> None:
        sums[..., result[0], :, :] += result[1]

    sums = np.zeros((*slices.y.shape[:-1], slices.h, z.p, z.p))
    z.shifted.each(products, add, slices.h)
    return sums / slices.sizes[:, None]


def _in_slice_order(slices: Slices, rows: slice, block: Floats) -> tuple[Ints, Ints, Floats]:
    """Return the slices that a block meets, where each then starts, and its rows sorted by y."""
    y = slices.y[..., rows]
    order = y.argsort()
    # A batch is cut at the same places throughout, so its first response speaks for it.
    first = (0,) * (y.ndim - 1)
    floors = slices.floors[first] if slices.floors.ndim > 1 else slices.floors
    edges = np.append(y[first].searchsorted(floors, sorter=order[first]), y.shape[-1])
    met = np.flatnonzero(edges[1:] > edges[:-1])
    if block.ndim > 2:
        order += np.arange(0, y.size, y.shape[-1])[:, None]
    return met, edges[met], block.reshape(-1, block.shape[-1]).take(order, axis=0)
