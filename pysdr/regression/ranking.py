"""The rule that decides which rows are nearest. Searches only propose candidates to it."""

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.threads import pieces


def rank(test: Floats, train: Floats, queries: Ints, rows: Ints, k: int) -> Ints:
    """Return each test row's k nearest candidates in order, (m, k).

    Training row ``rows[i]`` is a candidate for test row ``queries[i]``; each has at least k.
    """
    distances = _squared_distances(test, train, queries, rows)
    # One integer holds (test row, rank of distance, training row), as integers sort fastest.
    order = distances.argsort()
    distances = distances[order]
    keys = queries[order] * len(order)
    keys[1:] += (distances[1:] != distances[:-1]).cumsum()
    bits = len(train).bit_length()
    keys <<= bits
    keys |= rows[order]
    keys.sort()
    counts = np.bincount(queries)
    nearest: Ints = keys[(counts.cumsum() - counts)[:, None] + np.arange(k)] & (1 << bits) - 1
    return nearest


def _squared_distances(test: Floats, train: Floats, queries: Ints, rows: Ints) -> Floats:
    distances = np.empty(len(rows))
    for pairs in pieces(len(rows), max(2**15 // train.shape[1], 1)):
        squares = (
            train.take(rows[pairs], axis=0) if train.flags.c_contiguous else train[rows[pairs]]
        )
        squares -= test.take(queries[pairs], axis=0)
        squares *= squares
        # A running sum fixes the order of the additions; np.sum would pair them up.
        distances[pairs] = squares.cumsum(axis=1, out=squares)[:, -1]
    return distances
