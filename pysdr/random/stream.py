"""R's default random stream: MT19937, its seeding, and words turned into variates."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats, Ints
from pysdr.inputs.scalars import as_count, as_option
from pysdr.random.quantile import normal_quantile
from pysdr.threads import in_order, pieces

LARGEST_SEED = 2**31 - 1

# What R's uniform is, in units of 2**-32, when the generator puts out 0.
_NUDGE = 0.5 * 2**32 / (2**32 - 1)
_PIECE = 2**17  # Few enough values to stay in cache, and enough that threads seldom wait on Python.


class Stream:
    """A Mersenne Twister in the state that ``set.seed(seed)`` leaves R's.

    Hold ``lock`` over draws that belong together, so that no other thread draws between them.
    """

    def __init__(self, seed: int | None = None) -> None:
        self.lock = threading.RLock()
        self.generator, self.rounding = np.random.MT19937(), False
        if seed is not None:
            self.restart(seed)

    def restart(self, seed: int | None, *, rounding: bool = False) -> None:
        """Seed the stream; from the system's entropy if ``seed`` is None."""
        word = np.random.default_rng().bit_generator.random_raw() if seed is None else seed
        scrambled = [word := (69069 * word + 1) % 2**32 for _ in range(51 + 624)]
        state: Any = {"bit_generator": "MT19937", "state": {"key": scrambled[51:], "pos": 624}}
        with self.lock:
            self.generator.state, self.rounding = state, rounding

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Hold the lock, and take back every draw if the block fails or is interrupted."""
        with self.lock:
            before = self.generator.state
            try:
                yield
            except BaseException:
                self.generator.state = before
                raise

    def words(self, count: int) -> Ints:
        """Draw the next 32-bit outputs."""
        return self.generator.random_raw(count).view(np.int64)

    def pairs(self, count: int) -> NDArray[np.uint64]:
        """Draw the next outputs two at a time, the first in the top half. That is quicker."""
        return np.random.Generator(self.generator).integers(2**64, size=count, dtype=np.uint64)

    def uniforms(self, count: int) -> Floats:
        """Draw what ``runif(count)`` would."""
        out = np.empty(count)
        with self.lock:
            for piece in pieces(count, _PIECE):
                np.maximum(self.words(piece.stop - piece.start), _NUDGE, out=out[piece])
                out[piece] *= 2.0**-32
        return out

    def normals(self, count: int) -> Floats:
        """Draw what ``rnorm(count)`` would."""
        out = np.empty(count)
        with self.lock:
            in_order(
                lambda job: to_normals(*job),
                ((self.pairs(s.stop - s.start), out[s]) for s in pieces(count, _PIECE)),
            )
        return out


def to_normals(pairs: NDArray[np.uint64], out: Floats | None = None) -> Floats:
    """Turn each pair of words into a normal: the quantile of 27 + 32 random bits."""
    normals = np.empty(len(pairs)) if out is None else out
    for piece in pieces(len(normals), _PIECE):
        leading, second = pairs[piece] >> 37, pairs[piece] & 0xFFFFFFFF
        leading <<= 32
        leading |= second
        p = np.multiply(leading.view(np.int64), 2.0**-59, out=normals[piece])
        if not second.min():
            p[second == 0] += _NUDGE * 2.0**-59
        normal_quantile(p, out=p)
    return normals


def as_seed(seed: object) -> int:
    """Check that ``seed`` is one of R's integers."""
    return as_count(seed, "seed", least=-LARGEST_SEED, most=LARGEST_SEED)


# The stream that every public function shares, as R's functions share `.Random.seed`.
_shared = Stream()
_borrowed: ContextVar[Stream | None] = ContextVar("stream", default=None)


def current_stream() -> Stream:
    """The stream that a public function draws from."""
    return _borrowed.get() or _shared


@contextmanager
def drawing_from(stream: Stream) -> Iterator[None]:
    """Make this thread's public functions use ``stream`` for a while."""
    token = _borrowed.set(stream)
    try:
        yield
    finally:
        _borrowed.reset(token)


def _start_afresh() -> None:
    """Give a forked child draws of its own, and locks that no vanished thread can hold."""
    global _shared
    rounding, _shared = _shared.rounding, Stream()
    _shared.rounding = rounding
    _borrowed.set(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def set_seed(seed: int | None, sample_kind: str = "Rejection") -> None:
    """Seed the random stream, as R's ``set.seed`` does.

    Parameters
    ----------
    seed : int or None
        Any R integer, 0 and negatives too. None starts again from the system's entropy.
    sample_kind : {"Rejection", "Rounding"}
        How `sample` picks an index. "Rounding" is R before 3.6.

    Examples
    --------
    >>> from pysdr import runif
    >>> set_seed(1)
    >>> runif(1)
    array([0.26550866])
    """
    kind = as_option(sample_kind, "sample_kind", ("Rejection", "Rounding"))
    current_stream().restart(None if seed is None else as_seed(seed), rounding=kind == "Rounding")
