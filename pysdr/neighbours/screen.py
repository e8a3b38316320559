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
from pysdr.neighbours.ranking import choose
from pysdr.threads import in_order, pieces

_TILE_SCORES = 2**20
_MOST_CANDIDATES = 2**17
_TILE_ROWS = 2**12


class Screen:
    """A search of every training row. In float32 it gives up on rows too close to tell apart."""

    def __init__(
        self, train: Floats, k: int, largest: float, dtype: type[np.float32 | np.float64]
    ) -> None:
        n, p = train.shape
        self._train, self._k, self._may_give_up = train, k, dtype is np.float32
        some = np.sort(train[:: -(-n // 15)], axis=0)
        self.centre: Floats = some[len(some) // 2]
        self._unit = 1.0 if 1e-3 < largest < 1e15 else 2.0 ** (40 - math.frexp(largest)[1])
        limits = np.finfo(dtype)
        self._error = (3 * p + 16) * float(limits.eps)
        self._underflow = 8 * (p + 1) * (float(limits.tiny) + 5e-324 * self._unit * self._unit)

        # Scores are searched a tile at a time, first through the minima of groups of rows.
        tile_rows = min(n, max(_TILE_ROWS, 32 * k))
        balanced = math.isqrt(n // (k * ((n // tile_rows).bit_length() + p // 32)))
        self._group = max(min(balanced, tile_rows // (2 * k)), 1)
        groups = -(-n // self._group)
        self._tile_groups = -(-tile_rows // self._group)
        self._tiles = list(pieces(groups, self._tile_groups))
        # A screen that cannot give up may have to keep every score of a tile, so takes fewer.
        scores = _TILE_SCORES if self._may_give_up else _TILE_SCORES // 4
        self.block_size = max(scores // max(tile_rows, p, 4 * k), 1)

        self._rows: NDArray[Any] = np.empty((groups * self._group, p + 1), dtype)
        self._rows[n:, :p], self._rows[n:, p] = 0, limits.max

        def fill(rows: slice) -> None:
            norms = self._difference(train[rows], self.centre, self._rows[rows, :p])
            self._rows[rows, p] = (1 - self._error) * norms

        in_order(fill, pieces(n, 2**17 // p))

    def __call__(self, test: Floats) -> tuple[Ints, Ints]:
        """Return which test rows were resolved, and their neighbours."""
        (m, p), k, dtype = test.shape, self._k, self._rows.dtype
        weights = np.empty((m, p + 1), dtype)
        weights[:, p] = 0.5  # The product is then half the score.
        norms = self._difference(self.centre, test, weights[:, :p])
        # The limit on a neighbour's score is linear in the k-th score.
        e, t = self._error, self._underflow
        slope = 1 / (1 - 6 * e)
        offset = ((slope * (1 + 7 * e) - (1 - e)) * norms + (slope + 1) * t) / 2

        buffer = np.empty((self._tile_groups * self._group, m), dtype)
        lowest = np.empty((m, 0), dtype)
        candidates = _Candidates(test, self._train, k)
        for tile in self._tiles:
            first, groups = tile.start * self._group, tile.stop - tile.start
            rows = self._rows[first : tile.stop * self._group]
            scores = np.matmul(rows, weights.T, out=buffer[: len(rows)]).reshape(-1, groups * m)
            minima = scores.min(axis=0).reshape(groups, m)
            lowest = np.concatenate((lowest[:, :k], minima.T), axis=1)
            lowest.partition(k - 1)
            limit = slope * lowest[:, k - 1] + offset

            hits = np.flatnonzero(minima <= limit)
            if self._may_give_up and len(hits) > m * (2 * k + 8):
                return np.empty(0, np.int64), np.empty((0, k), np.int64)
            hit_groups = hits // m
            hit_queries = hits - m * hit_groups
            members = scores.take(hits, axis=1)
            kept = np.flatnonzero(members <= limit.take(hit_queries))
            member = kept // (len(hits) or 1)
            hit = kept - member * len(hits)
            candidates.add(
                hit_queries[hit],
                first + member * groups + hit_groups[hit],
                members.take(kept),
                limit,
            )
        return np.arange(m), candidates.nearest(limit)

    def _difference(self, a: Floats, b: Floats, out: NDArray[Any]) -> NDArray[Any]:
        """Put a - b into ``out`` in the screen's units, and return its rows' squared lengths."""
        if self._unit != 1:
            a, b = a * self._unit, b * self._unit
        np.subtract(a, b, out=out, casting="same_kind")
        norms: NDArray[Any] = np.einsum("ij,ij->i", out, out)
        return norms


class _Candidates:
    """Pairs of a test row and a training row, with their scores, kept to a bounded number."""

    def __init__(self, test: Floats, train: Floats, k: int) -> None:
        self._test, self._train, self._k = test, train, k
        self._parts: list[tuple[Ints, Ints, NDArray[Any]]] = []
        self._count = 0

    def add(self, queries: Ints, rows: Ints, scores: NDArray[Any], limit: NDArray[Any]) -> None:
        self._parts.append((queries, rows, scores))
        self._count += len(rows)
        m, k = len(self._test), self._k
        if self._count > max(_MOST_CANDIDATES, 4 * m * k):
            # Many rows tie. Keep only the winners so far, which no later limit may drop.
            winners = self.nearest(limit).ravel()
            self._parts = [(np.arange(m).repeat(k), winners, np.full(m * k, -np.inf, scores.dtype))]
            self._count = m * k

    def nearest(self, limit: NDArray[Any]) -> Ints:
        queries, rows, _ = self._parts[0]
        if len(self._parts) > 1:  # The limit has fallen since the earlier ones were added.
            queries, rows, scores = map(np.concatenate, zip(*self._parts, strict=True))
            kept = np.flatnonzero(scores <= limit[queries])
            queries, rows = queries[kept], rows[kept]
        return choose(self._test, self._train, queries, rows, self._k)
