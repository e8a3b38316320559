"""The rule that decides which rows are nearest. Searches only propose candidates to it."""

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.threads import pieces


def choose(test: Floats, train: Floats, queries: Ints, rows: Ints, k: int) -> Ints:
    """Return each test row's k nearest candidates, (m, k), in no set order.

    Training row ``rows[i]`` is a candidate for test row ``queries[i]``. Each has at least k, and
    one with exactly k needs no distances.
    """
    counts = np.bincount(queries)
    # One integer holds (test row, rank of distance, training row), as integers sort fastest.
    keys = queries * len(rows)
    if len(rows) > k * len(counts):
        contested = np.flatnonzero((counts > k)[queries])
        distances = _squared_distances(test, train, queries[contested], rows[contested])
        order = distances.argsort()
        distances = distances[order]
        keys[contested[order[1:]]] += (distances[1:] != distances[:-1]).cumsum()
    bits = len(train).bit_length()
    keys <<= bits
    keys |= rows
    keys.sort()
    nearest: Ints = keys[(counts.cumsum() - counts)[:, None] + np.arange(k)] & (1 << bits) - 1
    return nearest


def choose_among(test: Floats, train: Floats, candidates: Ints, k: int) -> Ints:
    """As `choose`, given a row of ``candidates`` for each test row."""
    m, width = candidates.shape
    return choose(test, train, np.arange(m).repeat(width), candidates.ravel(), k)


def _squared_distances(test: Floats, train: Floats, queries: Ints, rows: Ints) -> Floats:
    distances = np.empty(len(rows))
    for pairs in pieces(len(rows), max(2**14 // train.shape[1], 4)):
        gaps = train.take(rows[pairs], axis=0) if train.flags.c_contiguous else train[rows[pairs]]
        gaps -= test.take(queries[pairs], axis=0)
        # NumPy adds in plain order only across rows of memory; along one it pairs terms up.
        distances[pairs] = np.square(gaps.T, order="C").sum(axis=0)
    return distances
