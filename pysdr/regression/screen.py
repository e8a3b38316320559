"""Propose neighbours by matrix products, with an error bound so that none is lost.

Centre and scale a test row to a and a training row to b, with A = |a|^2 and B = |b|^2. Let D be
their distance by the exact rule, in the same units, and u the unit roundoff of the screen. One
matrix product gives the score s = (1 - e) B - 2 a.b, where e = (6p + 32) u.

Rounding a and b costs at most 4u (A + B), the norms (p + 2) u (A + B), the product in any order of
summation 2 (p + 1) u (A + B), and the exact rule's own arithmetic 2 (p + 2) u (A + B). These total
less than e (A + B). Allowing t for underflow, and since B <= 3 (A + D),

    s + (1 - e) A - t  <=  D  <=  U(s) = (s + (1 + 7e) A + t) / (1 - 6e).

If k rows score at most s, the k-th distance is at most U(s), and so every true neighbour scores
at most U(s) - (1 - e) A + t. That limit does not involve B, so an outlier cannot loosen it.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints
from pysdr.regression.ranking import rank
from pysdr.threads import in_order, pieces

_TILE_SCORES = 2**19
_TILE_ROWS = 2**12


class Screen:
    """A search of every training row. In float32 it gives up on rows too close to tell apart."""

    def __init__(
        self, train: Floats, k: int, largest: float, dtype: type[np.float32 | np.float64]
    ) -> None:
        n, p = train.shape
        self._train, self._k, self._may_give_up = train, k, dtype is np.float32
        self._centre = np.median(train[:: -(-n // 15)], axis=0)
        self._unit = 2.0 ** (40 - math.frexp(largest)[1])
        limits = np.finfo(dtype)
        self._error = (3 * p + 16) * float(limits.eps)
        self._underflow = 8 * (p + 1) * (float(limits.tiny) + 5e-324 * self._unit * self._unit)

        # Scores are searched a tile at a time, first through the minima of groups of rows.
        tile_rows = min(n, max(_TILE_ROWS, 32 * k))
        self._group = math.isqrt(tile_rows // k)
        groups = -(-n // self._group)
        self._tiles = list(pieces(groups, -(-tile_rows // self._group)))
        self.block_size = max(_TILE_SCORES // max(tile_rows, p, 16 * k), 1)

        self._rows: NDArray[Any] = np.empty((groups * self._group, p + 1), dtype)
        self._rows[n:, :p], self._rows[n:, p] = 0, limits.max

        def fill(rows: slice) -> None:
            scaled = self._scaled(train[rows])
            self._rows[rows, :p] = scaled
            self._rows[rows, p] = (1 - self._error) * np.einsum("ij,ij->i", scaled, scaled)

        in_order(fill, pieces(n, 2**17 // p))

    def __call__(self, test: Floats) -> tuple[Ints, Ints]:
        """Return which test rows were resolved, and their neighbours."""
        (m, p), k, dtype = test.shape, self._k, self._rows.dtype
        scaled = self._scaled(test)
        norms = np.einsum("ij,ij->i", scaled, scaled)
        weights = np.ones((p + 1, m), dtype)
        np.multiply(scaled.T, -2, out=weights[:p], casting="same_kind")

        lowest = np.empty((m, 0), dtype)
        found: list[tuple[Ints, Ints, NDArray[Any]]] = []
        allowance = m * (2 * k + 16 + len(self._train) // 256)
        for tile in self._tiles:
            first, groups = tile.start * self._group, tile.stop - tile.start
            scores = (self._rows[first : tile.stop * self._group] @ weights).reshape(-1, groups * m)
            minima = scores.min(axis=0)
            lowest = np.concatenate((lowest[:, :k], minima.reshape(groups, m).T), axis=1)
            lowest.partition(k - 1)
            limit = self._limit(lowest[:, k - 1], norms).astype(dtype)

            hits = np.flatnonzero(minima.reshape(groups, m) <= limit)
            hit_groups, hit_queries = np.divmod(hits, m)
            members = scores.take(hits, axis=1)
            kept = np.flatnonzero(members <= limit[hit_queries])
            member, hit = np.divmod(kept, len(hits) or 1)
            rows = first + member * groups + hit_groups[hit]
            found.append((hit_queries[hit], rows, members.take(kept)))

            last = tile is self._tiles[-1]
            if not last and sum(len(part[0]) for part in found) <= min(2 * allowance, _TILE_SCORES):
                continue
            queries, rows, values = (np.concatenate(parts) for parts in zip(*found, strict=True))
            kept = np.flatnonzero(values <= limit[queries])
            queries, rows = queries[kept], rows[kept]
            if len(kept) > allowance and self._may_give_up:
                return np.empty(0, np.int64), np.empty((0, k), np.int64)
            found = [(queries, rows, values[kept])]
            if last or len(kept) > max(_TILE_SCORES // 4, 2 * m * k):
                # Ranking early bounds memory when many rows tie. The winners stay in regardless.
                nearest = rank(test, self._train, queries, rows, k)
                found = [(np.arange(m).repeat(k), nearest.ravel(), np.full(m * k, -np.inf, dtype))]
        return np.arange(m), nearest

    def _scaled(self, rows: Floats) -> Floats:
        scaled: Floats = rows - self._centre
        scaled *= self._unit
        return scaled

    def _limit(self, kth_score: NDArray[Any], norms: Floats) -> Floats:
        e, t = self._error, self._underflow
        limit: Floats = (kth_score + (1 + 7 * e) * norms + t) / (1 - 6 * e) - (1 - e) * norms + t
        return limit
