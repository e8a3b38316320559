"""What a sampler draws from: one place in the stream, or many at once.

A sampler is written once, for a single draw. Given `Lanes`, its variables are arrays, with an
element for each starting place; `chain.py` then picks out those that R's loop would have met.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.random.quantile import normal_quantile
from pysdr.random.stream import Stream

# A NumPy scalar, or an array with an element for each lane.
Value: TypeAlias = Any
# Each takes a source and parameters. An attempt returns its value, and whether that is accepted.
Sampler: TypeAlias = Callable[..., Value]
Attempt: TypeAlias = Callable[..., tuple[Value, Value]]

_FEW_LANES = 4  # So few are quicker one at a time.
# In a stretch of the stream this short, one attempt everywhere is quicker than round after round.
_SHORT_STRETCH, _ROOM_TO_RETRY = 2**14, 128


class Lookahead:
    """The uniforms that a stream would give next. `keep` says how many of them were really used."""

    def __init__(self, stream: Stream, expected: int) -> None:
        self._stream = stream
        self._start: Any = stream.generator.state
        self._uniforms, self._normals = stream.uniforms(expected + 32), np.empty(0)

    def uniform(self, places: Value) -> Value:
        try:
            return self._uniforms[places]
        except IndexError:
            more = self._stream.uniforms(int(np.max(places)) + 256 - len(self._uniforms))
            self._uniforms = np.concatenate((self._uniforms, more))
            return self._uniforms[places]

    def normal(self, places: Value) -> Value:
        """The normals that two uniforms give, from each of these places."""
        try:
            return self._normals[places]
        except IndexError:
            self.uniform(places + 1)
            u = self._uniforms[len(self._normals) :]
            more = normal_quantile((np.floor(2**27 * u[:-1]) + u[1:]) * 2.0**-27)
            self._normals = np.concatenate((self._normals, more))
            return self._normals[places]

    def keep(self, count: int) -> None:
        self._start["state"]["key"] = self._start["state"]["key"].tolist()  # Read back faster.
        self._stream.generator.state = self._start
        self._stream.generator.random_raw(count, output=False)


class Cursor(ABC):
    """A place in the stream, which moves on as numbers are drawn."""

    def __init__(self, ahead: Lookahead, place: Value) -> None:
        self._ahead, self.place = ahead, place

    def uniform(self, where: Value = True) -> Value:
        """The next uniform. It is used up only ``where`` it is wanted."""
        value = self._ahead.uniform(self.place)
        self.place += where if type(self.place) is not int else bool(where)
        return value

    def normal(self) -> Value:
        value = self._ahead.normal(self.place)
        self.place += 2
        return value

    @abstractmethod
    def redo(self, where: Value, value: Value, sampler: Sampler, *parameters: Value) -> Value:
        """``sampler(self, *parameters) if where else value``."""

    def by_case(self, cases: list[tuple[Value, Sampler]], *parameters: Value) -> Value:
        """Use the sampler whose condition holds. If none does, draw nothing and give 0."""
        value = 0.0 * self.place
        for where, sampler in cases:
            value = self.redo(where, value, sampler, *parameters)
        return value


class Lane(Cursor):
    """One draw at a time."""

    def redo(self, where: Value, value: Value, sampler: Sampler, *parameters: Value) -> Value:
        return sampler(self, *parameters) if where else value


class Lanes(Cursor):
    """A draw from each of many places."""

    place: Ints

    def redo(self, where: Value, value: Floats, sampler: Sampler, *parameters: Value) -> Value:
        if not np.ndim(where):
            return sampler(self, *parameters) if where else value
        some = where.nonzero()[0]
        if len(some) > _FEW_LANES:
            lanes = Lanes(self._ahead, self.place[some])
            value[some] = sampler(lanes, *_among(some, parameters))
            self.place[some] = lanes.place
            return value
        for i in some.tolist():
            lane = Lane(self._ahead, int(self.place[i]))
            value[i] = sampler(lane, *_among(i, parameters))
            self.place[i] = lane.place
        return value

    def skip_rejections(self, attempt: Attempt, sampler: Sampler, *parameters: Value) -> Value:
        """Work out an attempt at every place nearby, once. A rejection then only moves a lane."""
        first, last = self.place.min(), self.place.max() + _ROOM_TO_RETRY
        nearby = Lanes(self._ahead, np.arange(first, last))
        values, accepted = attempt(nearby, *parameters)
        # A place leads to itself if it is accepted, or if the next attempt lies beyond these.
        onward = np.where(accepted, np.arange(len(values)), nearby.place - first)
        stays = onward >= len(values)
        onward[stays] = stays.nonzero()[0]
        at = self.place - first
        while (onward[at] != at).any():
            at, onward = onward[at], onward[onward]
        self.place[:] = nearby.place[at]
        return self.redo(~accepted[at], values[at], sampler, *parameters)


def until_accepted(attempt: Attempt) -> Sampler:
    """Make a rejection sampler."""

    def sampler(source: Cursor, *parameters: Value) -> Value:
        value, accepted = attempt(source, *parameters)
        return source.redo(~accepted, value, again, *parameters)

    def again(source: Cursor, *parameters: Value) -> Value:
        fixed = not any(p.ndim for p in parameters)
        if isinstance(source, Lanes) and fixed and np.ptp(source.place) < _SHORT_STRETCH:
            return source.skip_rejections(attempt, sampler, *parameters)
        return sampler(source, *parameters)

    return sampler


def piecewise(where: Value, yes: Sampler, no: Sampler, *arguments: Value) -> Value:
    """``yes(*arguments) if where else no(*arguments)``, for functions that draw nothing."""
    if not np.ndim(where):
        return (yes if where else no)(*arguments)
    value = np.empty(len(where))
    for some, function in ((where.nonzero()[0], yes), ((~where).nonzero()[0], no)):
        value[some] = function(*_among(some, arguments))
    return value


def _among(some: Ints | int, values: tuple[Value, ...]) -> list[Value]:
    return [value[some] if value.ndim else value for value in values]
