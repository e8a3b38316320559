"""Draw in order from a sampler that uses a varying number of the stream's words.

Each draw starts where the one before it ended, which is not known until that is drawn. There are
three ways round that, and each returns as many of the draws as it can be sure of.
"""

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.random.lanes import Lane, Lanes, Lookahead, Sampler, Value
from pysdr.random.stream import Stream

_PLACES = 2**18  # Tried at a time.
_FEW_DRAWS = 16  # So few are quicker one at a time.
_RUN = 2**11  # Draws made one at a time, before the other ways are considered again.
_LEAP = 4  # A chain is followed 2^4 draws at a step, and then filled in.


@np.errstate(all="ignore")  # A lane may work out a branch that it does not take.
def draw(stream: Stream, sampler: Sampler, n: int, *parameters: Floats) -> Floats:
    """Return n draws. Each parameter has length 1 or n."""
    values, done, words = np.empty(n), 0, 1.0
    with stream.all_or_nothing():
        while done < n:
            left = [p[0] if len(p) == 1 else p[done : done + _PLACES] for p in parameters]
            most = min(n - done, _PLACES)
            if most > _FEW_DRAWS and not any(p.ndim for p in left):
                ahead = Lookahead(
                    stream, size := min(int(most * (words if done else 3.5) * 1.1), _PLACES)
                )
                found, used = _every_place(ahead, size, sampler, left, most)
            elif most > _FEW_DRAWS and words == 1:
                ahead = Lookahead(stream, most)
                found, used = _one_word_each(ahead, sampler, left, most)
            else:
                ahead = Lookahead(stream, 4 * min(most, _RUN))
                found, used = _one_at_a_time(ahead, sampler, left, min(most, _RUN))
            ahead.keep(used)
            values[done : done + len(found)] = found
            done, words = done + len(found), used / len(found)
    return values


def _every_place(
    ahead: Lookahead, size: int, sampler: Sampler, parameters: list[Value], most: int
) -> tuple[Floats, int]:
    """With fixed parameters, work out a draw at every place, and then follow the chain."""
    lanes = Lanes(ahead, np.arange(max(size, 1)))
    values = sampler(lanes, *parameters)
    starts = _follow(lanes.place)[:most] if lanes.place[0] else np.zeros(most, np.int64)
    return values[starts], int(lanes.place[starts[-1]])


def _follow(ends: Ints) -> Ints:
    """Return 0, ends[0], ends[ends[0]] and so on, while these lie inside ``ends``."""
    size = len(ends)
    leaps = [np.append(np.minimum(ends, size), size)]
    for _ in range(_LEAP):
        leaps.append(leaps[-1].take(leaps[-1]))
    longest, stops = leaps.pop().data, [0]
    while stops[-1] < size:
        stops.append(longest[stops[-1]])
    chain = np.array(stops)
    for leap in reversed(leaps):
        chain = np.column_stack((chain, leap.take(chain))).ravel()
    return chain[: int(chain.searchsorted(size))]


def _one_word_each(
    ahead: Lookahead, sampler: Sampler, parameters: list[Value], count: int
) -> tuple[Floats, int]:
    """Suppose that each draw takes one word, as inversion does, and stop where one does not."""
    lanes = Lanes(ahead, np.arange(count))
    values = sampler(lanes, *parameters)
    last = int(np.append(lanes.place[:-1] != np.arange(1, count), True).argmax())
    return values[: last + 1], int(lanes.place[last])


def _one_at_a_time(
    ahead: Lookahead, sampler: Sampler, parameters: list[Value], count: int
) -> tuple[Floats, int]:
    lane = Lane(ahead, 0)
    values = [sampler(lane, *[p[i] if p.ndim else p for p in parameters]) for i in range(count)]
    return np.array(values), lane.place
