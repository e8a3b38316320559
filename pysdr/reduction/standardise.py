"""Standardised predictors Z and their slice moments, without ever holding Z whole."""

from collections.abc import Callable
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints, Rows
from pysdr.inputs.memory import require_memory
from pysdr.linalg import inverse_root
from pysdr.reduction.conditioning import well_conditioned_basis
from pysdr.reduction.slicing import Slices
from pysdr.threads import in_order, pieces

_BLOCK_VALUES = 2**17
# X'X loses about log10(variance inflation) digits. Past this total, change the basis first.
_MOST_INFLATION = 1e6
_ALL = slice(None)


class Block(NamedTuple):
    """Some rows of x in order of y, (..., m, p); which slices they meet, and where those start."""

    x: Floats
    rows: slice
    order: Ints
    starts: Ints
    slices: Ints | slice


class Standardised:
    """Z = (x - centre) @ whitener, which has mean 0 and covariance I with divisor n.

    ``x`` is (..., n, p), and every attribute carries the same leading batch axes. The whitener is
    triangular, not symmetric. That rotates Z, which no direction or eigenvalue depends on.
    ``original`` is x as the user gave it, for naming a bad row or column.
    """

    def __init__(self, x: Rows, slices: Slices, original: object = None) -> None:
        self.n: int = x.shape[-2]
        self.p: int = x.shape[-1]
        self.h = len(slices.layout.starts)
        self._x, self.slices = x, slices
        # Measuring from the first row removes a large offset exactly, and needs no extra pass.
        self._origin = x[..., :1, :]
        self._basis: Floats | None = None
        if not self._measure():
            self._origin, self._basis = well_conditioned_basis(x, original)
            self._measure()

    @property
    def centre(self) -> Floats:
        """The mean of x, (..., 1, p)."""
        return self._origin + self._mean if self._basis is None else self._origin

    @property
    def whitener(self) -> Floats:
        """The map from centred x to Z, (..., p, p)."""
        return self._whitener if self._basis is None else self._basis @ self._whitener

    def second_moments(self) -> Floats:
        """The mean of zz' in each slice, (..., h, p, p)."""
        request = f"a {self.p} x {self.p} matrix for each of {self.h:,} slices"
        require_memory(4 * self.slice_means.size * self.p, request)
        totals = np.zeros((*self.slice_means.shape, self.p))

        def products(block: Block) -> tuple[Ints | slice, Floats]:
            z = self._z(block)
            out = np.empty((*z.shape[:-2], len(block.starts), self.p, self.p))
            # Each run of slices of one size takes a single batched product.
            edges, first = [*block.starts.tolist(), z.shape[-2]], 0
            for size, run in groupby(end - start for start, end in pairwise(edges)):
                last = first + len(list(run))
                rows = z[..., edges[first] : edges[last], :].reshape(
                    *z.shape[:-2], -1, size, self.p
                )
                np.matmul(rows.mT, rows, out=out[..., first:last, :, :])
                first = last
            return block.slices, out

        def add(result: tuple[Ints | slice, Floats]) -> None:
            totals[..., result[0], :, :] += result[1]

        self._each_block(products, add)
        totals /= self.slices.layout.sizes[:, None]
        return totals

    def average(self, total: Callable[[Floats, Floats], Floats], weights: Floats) -> Floats:
        """Sum ``total(z, w)`` over blocks and divide by n; w is their ``weights``, (..., m, 1)."""
        sums: list[Floats] = []

        def work(block: Block) -> Floats:
            return total(self._z(block), weights[..., block.rows].take(block.order)[..., None])

        self._each_block(work, lambda part: sums.append(sums.pop() + part if sums else part))
        mean: Floats = sums[0] / self.n
        return mean

    @np.errstate(all="ignore")
    def _measure(self) -> bool:
        """Find the whitener and the slice means of Z in one pass; say if they are accurate."""
        layout = self.slices.layout
        if self.n * self.p <= _BLOCK_VALUES or self.slices.y.ndim > 1:
            x, order = self._sorted(self._x[..., :, :], self.slices.y)
            self._whole: Block | None = Block(x, _ALL, order, layout.starts, _ALL)
            _, sums, products = _sums_and_products(self._whole)
        else:
            self._whole = None
            sums, products = np.zeros((self.h, self.p)), np.zeros((self.p, self.p))

            def add(result: tuple[Ints | slice, Floats, Floats]) -> None:
                sums[result[0]] += result[1]
                products[...] += result[2]

            self._each_block(_sums_and_products, add)

        sums /= layout.sizes
        products /= float(self.n)
        self._mean = mean = layout.shares @ sums
        try:
            self._whitener = whitener = inverse_root(products - mean.mT * mean)
        except np.linalg.LinAlgError:
            return False
        self.slice_means: Floats = (sums - mean) @ whitener
        # The second term catches a column whose spread is only the rounding of its values.
        precisions, origin = np.vecdot(whitener, whitener), self._origin[..., 0, :]
        inflation = np.vdot(precisions, products.diagonal(0, -2, -1))
        return bool(inflation + 1e-23 * np.vdot(precisions * origin, origin) < _MOST_INFLATION)

    def _each_block(self, work: Callable[[Block], Any], collect: Callable[[Any], None]) -> None:
        if self._whole is not None:
            collect(work(self._whole))
            return
        floors = self.slices.ordered[self.slices.layout.starts]

        @np.errstate(all="ignore")  # Each thread has its own; _measure checks the result.
        def on_rows(rows: slice) -> Any:
            y = self.slices.y[rows]
            x, order = self._sorted(self._x[..., rows, :], y)
            starts = y[order].searchsorted(floors)
            met = np.flatnonzero(np.diff(starts, append=len(y)))
            return work(Block(x, rows, order, starts[met], met))

        in_order(on_rows, pieces(self.n, max(_BLOCK_VALUES // self.p, 8 * self.p, self.h)), collect)

    def _sorted(self, x: Floats, y: NDArray[Any]) -> tuple[Floats, Ints]:
        """Return rows of x, from the origin and in order of y; and that order, as flat indices."""
        order = y.argsort()
        if y.ndim > 1:
            order += np.arange(0, y.size, self.n)[:, None]
            x = x.reshape(-1, self.p)
        x = x.take(order, axis=0)
        x -= self._origin
        return x if self._basis is None else x @ self._basis, order

    def _z(self, block: Block) -> Floats:
        return (block.x - self._mean) @ self._whitener


def _sums_and_products(block: Block) -> tuple[Ints | slice, Floats, Floats]:
    x = block.x
    return block.slices, np.add.reduceat(x, block.starts, -2), x.mT @ x
