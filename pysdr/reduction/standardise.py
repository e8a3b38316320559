"""Standardised predictors Z and their slice moments, without ever holding Z whole."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.checks.memory import require_memory
from pysdr.reduction.conditioning import well_conditioned_basis
from pysdr.reduction.slicing import Slices
from pysdr.threads import in_order, pieces

_BLOCK_VALUES = 2**17
# X'X loses about log10(variance inflation) digits. Past this, change the basis first.
_MOST_INFLATION = 1e5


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

    def __init__(self, x: Floats, slices: Slices, original: object = None) -> None:
        self.n: int = x.shape[-2]
        self.p: int = x.shape[-1]
        self.shares = slices.layout.shares
        self._x, self.slices = x, slices
        self._block_rows = max(_BLOCK_VALUES // self.p, 8 * self.p)
        # Measuring from the first row removes a large offset exactly, and needs no extra pass.
        self._origin = x[..., :1, :]
        self._basis: Floats | None = None
        with np.errstate(all="ignore"):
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
        request = f"a {self.p} x {self.p} matrix for each of {len(self.shares):,} slices"
        require_memory(4 * self.slice_means.size * self.p, request)
        totals = np.zeros((*self.slice_means.shape, self.p))

        def products(block: Block) -> tuple[Ints | slice, Floats]:
            z = self._z(block)
            out = np.empty((len(block.starts), *z.shape[:-2], self.p, self.p))
            edges = [*block.starts.tolist(), None]
            for j, product in enumerate(out):
                rows = z[..., edges[j] : edges[j + 1], :]
                np.matmul(rows.mT, rows, out=product)
            return block.slices, out.swapaxes(0, -3)

        def add(result: tuple[Ints | slice, Floats]) -> None:
            totals[..., result[0], :, :] += result[1]

        self._each_block(products, add)
        totals /= self.slices.layout.sizes[:, None, None]
        return totals

    def average(self, total: Callable[[Floats, Floats], Floats], weights: Floats) -> Floats:
        """Sum ``total(z, w)`` over blocks and divide by n; w is their ``weights``, (..., m, 1)."""
        sums: list[Floats] = []

        def work(block: Block) -> Floats:
            return total(self._z(block), weights[..., block.rows].take(block.order)[..., None])

        self._each_block(work, lambda part: sums.append(sums.pop() + part if sums else part))
        mean: Floats = sums[0] / self.n
        return mean

    def _measure(self) -> bool:
        """Find the whitener and the slice means of Z in one pass; say if they are accurate."""
        if self._x.ndim > 2 or self.n <= self._block_rows:
            self._whole: Block | None = self._block(slice(None))
            _, sums, products = _sums_and_products(self._whole)
        else:
            self._whole = None
            sums, products = np.zeros((len(self.shares), self.p)), np.zeros((self.p, self.p))

            def add(result: tuple[Ints | slice, Floats, Floats]) -> None:
                sums[result[0]] += result[1]
                products[...] += result[2]

            self._each_block(_sums_and_products, add)

        sums /= self.slices.layout.sizes[:, None]
        products /= self.n
        self._mean = self.shares[None] @ sums
        try:
            root = np.linalg.cholesky(products - self._mean.mT * self._mean)
        except np.linalg.LinAlgError:
            return False
        self._whitener: Floats = np.linalg.inv(root.mT).astype(np.float64, copy=False)
        self.slice_means: Floats = (sums - self._mean) @ self._whitener
        # The second term catches a column whose spread is only the rounding of its values.
        squares = products.diagonal(0, -2, -1) + (1e-12 * self._origin[..., 0, :]) ** 2
        inflation = np.vecdot(self._whitener, self._whitener) * squares
        return bool(inflation.max() < _MOST_INFLATION)

    def _each_block(self, work: Callable[[Block], Any], collect: Callable[[Any], None]) -> None:
        if self._whole is not None:
            collect(work(self._whole))
            return

        def on_rows(rows: slice) -> Any:
            with np.errstate(all="ignore"):  # Each thread has its own; _measure checks the result.
                return work(self._block(rows))

        in_order(on_rows, pieces(self.n, self._block_rows), collect)

    def _block(self, rows: slice) -> Block:
        y = self.slices.y[..., rows]
        order = y.argsort()
        if y.ndim > 1:
            order += np.arange(0, y.size, self.n)[:, None]
        x = self._x[..., rows, :].reshape(-1, self.p).take(order, axis=0)
        x -= self._origin
        if self._basis is not None:
            x = x @ self._basis
        if y.shape[-1] == self.n:
            return Block(x, rows, order, self.slices.layout.starts, slice(None))
        slices = self.slices.floors.searchsorted(y[order], "right") - 1
        starts = np.concatenate(([0], (slices[1:] != slices[:-1]).nonzero()[0] + 1))
        return Block(x, rows, order, starts, slices[starts])

    def _z(self, block: Block) -> Floats:
        return (block.x - self._mean) @ self._whitener


def _sums_and_products(block: Block) -> tuple[Ints | slice, Floats, Floats]:
    return block.slices, np.add.reduceat(block.x, block.starts, axis=-2), block.x.mT @ block.x
