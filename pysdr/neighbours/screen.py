"""Propose neighbours by float32 matrix products, and give up on rows too close to tell apart."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.bound import Bound
from pysdr.neighbours.job import NOTHING, Job, offset
from pysdr.neighbours.ranking import choose
from pysdr.threads import in_order, pieces

# A tile is the scores of a block of test rows against some training rows.
_TILE_SCORES = 2**20
_TILE_ROWS = 2**12
_MOST_CANDIDATES = 2**18
_ONE_BLOCK, _SHARD_VALUES = 256, 2**19


def search_screen(job: Job) -> None:
    job.prepare()
    if len(job.waiting) > _ONE_BLOCK or job.train.size <= _SHARD_VALUES:
        screen = Screen(job.train, job.k, job.size)
        job.settle(screen, screen.block)
        return

    # One block of test rows would leave all threads but one idle, so share out the training rows.
    def nearest(test: Floats, train: Floats) -> Ints | None:
        settled, neighbours = Screen(train, job.k, job.size)(test)
        return neighbours if len(settled) else None

    job.settle(job.by_shards(nearest, _SHARD_VALUES // job.train.shape[1]), _ONE_BLOCK)


class Screen:
    """A float32 copy of the training rows, each with its (1 - e) B as a last column."""

    def __init__(self, train: Floats, k: int, size: float) -> None:
        n, p = train.shape
        self._train, self._k, self._centre = train, k, offset(train)
        self._unit = 1.0 if 1e-3 < size < 1e15 else 2.0 ** (40 - math.frexp(size)[1])
        self._bound = Bound.of(np.float32, p, self._unit)

        # A tile is searched first through the minima of groups of rows.
        tile_rows = min(n, max(_TILE_ROWS, 32 * k))
        balanced = math.isqrt(n // (k * ((n // tile_rows).bit_length() + p // 32)))
        self._group = max(min(balanced, tile_rows // (2 * k)), 1)
        groups = -(-n // self._group)
        self._tile_groups = -(-tile_rows // self._group)
        self._tiles = list(pieces(groups, self._tile_groups))
        self.block = max(_TILE_SCORES // max(tile_rows, p, 4 * k), 1)

        self._rows = np.empty((groups * self._group, p + 1), np.float32)
        self._rows[n:, :p], self._rows[n:, p] = 0, np.finfo(np.float32).max

        def fill(rows: slice) -> None:
            norms = self._convert(train[rows], self._rows[rows, :p])
            self._rows[rows, p] = (1 - self._bound.error) * norms

        in_order(fill, pieces(n, _SHARD_VALUES // p))

    def __call__(self, test: Floats) -> tuple[Ints, Ints]:
        """Settle all of these test rows, or none."""
        (m, p), k = test.shape, self._k
        weights = np.full((m, p + 1), 0.5, np.float32)
        norms = self._convert(test, weights[:, :p])
        weights[:, :p] *= -1
        buffer = np.empty((self._tile_groups * self._group, m), np.float32)
        lowest = np.empty((m, 0), np.float32)
        candidates, room = [], max(_MOST_CANDIDATES, 16 * m * k)
        for tile in self._tiles:
            first, groups = tile.start * self._group, tile.stop - tile.start
            rows = self._rows[first : tile.stop * self._group]
            scores = np.matmul(rows, weights.T, out=buffer[: len(rows)]).reshape(-1, groups * m)
            minima = scores.min(axis=0).reshape(groups, m)
            lowest = np.concatenate((lowest[:, :k], minima.T), axis=1)
            lowest.partition(k - 1)
            limit = self._bound.limit(lowest[:, k - 1], norms)

            hits = np.flatnonzero(minima <= limit)
            if len(hits) > m * (2 * k + 8) or room < 0:
                return NOTHING, np.empty((0, k), np.int64)
            group, query = np.divmod(hits, m)
            members = scores.take(hits, axis=1)
            kept = np.flatnonzero(members <= limit.take(query))
            member, hit = np.divmod(kept, len(hits) or 1)
            row = first + member * groups + group[hit]
            candidates.append((query[hit], row, members.take(kept)))
            room -= len(kept)

        queries, found, seen = map(np.concatenate, zip(*candidates, strict=True))
        kept = np.flatnonzero(seen <= limit[queries])  # The limit has fallen since the first tile.
        return np.arange(m), choose(test, self._train, queries[kept], found[kept], k)

    def _convert(self, rows: Floats, out: NDArray[Any]) -> NDArray[Any]:
        """Put rows into ``out`` as the screen measures them, and return their squared lengths."""
        if self._centre is not None:
            rows = rows - self._centre
        out[...] = rows if self._unit == 1 else rows * self._unit
        norms: NDArray[Any] = np.einsum("ij,ij->i", out, out)
        return norms
