"""``sample`` with ``prob``."""

import math

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.random.chain import draw
from pysdr.random.indices import join_halves
from pysdr.random.lanes import Cursor, Value, until_accepted
from pysdr.random.stream import Stream

# With replacement, R changes method when more items than this have a tenth of an even share.
_MANY_ITEMS = 200


def weighted_picks(stream: Stream, weights: Floats, size: int, replace: bool) -> Ints:
    """Draw indices with probabilities in proportion to ``weights``."""
    p = weights / weights.cumsum()[-1]  # Added in order, as the last bit can break a tie.
    if replace and np.count_nonzero(len(p) * p > 0.1) > _MANY_ITEMS:
        return _by_aliases(stream, p, size)
    order, u = _downwards(p), stream.uniforms(size)
    return order[p[order].cumsum()[:-1].searchsorted(u) if replace else _removing(p[order], u)]


def _downwards(p: Floats) -> Ints:
    """Sort by a heapsort, whose moves decide the order of equal probabilities."""
    order = np.argsort(-p)
    if np.diff(p[order]).all():
        return order
    keys, heap = p.tolist(), list(range(len(p)))

    def sift(item: int, at: int, size: int) -> None:
        while (child := 2 * at + 1) < size:
            child += child + 1 < size and keys[heap[child]] > keys[heap[child + 1]]
            if keys[item] <= keys[heap[child]]:
                break
            heap[at], at = heap[child], child
        heap[at] = item

    for at in reversed(range(len(p) // 2)):
        sift(heap[at], at, len(p))
    for last in range(len(p) - 1, 0, -1):
        item, heap[last] = heap[last], heap[0]
        sift(item, 0, last)
    return np.array(heap)


def _removing(p: Floats, uniforms: Floats) -> Ints:
    """Invert what is left of the distribution each time. Rows of a square keep that quick."""
    side = math.isqrt(len(p)) + 1
    rows = np.append(p, np.zeros(side * side - len(p))).reshape(side, side)
    totals, taken = rows.sum(axis=1), np.zeros(len(p), bool)
    picks, mass, last = np.empty(len(uniforms), np.int64), 1.0, len(p) - 1
    for i, u in enumerate(uniforms.tolist()):
        target, reached = mass * u, totals.cumsum()
        row = int(reached.searchsorted(target))
        if target <= 0:  # Rounding has used up the mass, or below has left too much of it.
            pick = int(taken.argmin())
        elif row == side:
            pick = last
        else:
            within = rows[row].cumsum()
            rest = min(target - (reached[row - 1] if row else 0), within[-1])
            pick = row * side + int(within.searchsorted(rest))
        picks[i], taken[pick], rows.flat[pick] = pick, True, 0
        mass -= p[pick]
        totals[pick // side] = rows[pick // side].sum()
        while last and taken[last]:
            last -= 1
    return picks


def _by_aliases(stream: Stream, p: Floats, size: int) -> Ints:
    """Walker's (1977) method: each of m equal columns holds its own item and at most one other."""
    m = len(p)
    light = m * p < 1
    queue = [*np.flatnonzero(light).tolist(), *np.flatnonzero(~light)[::-1].tolist()]
    heights, aliases, donor = (m * p).tolist(), list(range(m)), int(light.sum())
    for item in queue[: -1 if donor else 0]:
        if donor == m:
            break
        aliases[item] = queue[donor]
        heights[queue[donor]] += heights[item] - 1
        donor += heights[queue[donor]] < 1
    own, other = np.array(heights), np.array(aliases)

    def pick(source: Cursor) -> Value:
        if stream.rounding:  # One uniform gives both the column and the height in it.
            column, height = np.divmod(source.uniform() * m, 1)
        else:
            column, height = _index(source, np.int64(m)), source.uniform()
        at = np.int64(column)
        return np.where(height < own[at], column, other[at])

    return draw(stream, pick, size).astype(np.int64)


@until_accepted
def _index(source: Cursor, m: Value) -> tuple[Value, Value]:
    bits = int(m - 1).bit_length()
    index = join_halves([np.int64(source.uniform() * 2**16) for _ in range(bits // 16 + 1)], bits)
    return index, index < m
