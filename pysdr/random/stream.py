"""R's default random stream: MT19937, its seeding, and words turned into variates."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.inputs.scalars import as_count, as_option
from pysdr.threads import in_order, pieces

LARGEST_SEED = 2**31 - 1

# What R's uniform is, in units of 2**-32, when the generator puts out 0.
_NUDGE = 0.5 * 2**32 / (2**32 - 1)
_PIECE = 2**16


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
                ((self.words(2 * (s.stop - s.start)), out[s]) for s in pieces(count, _PIECE)),
            )
        return out


def to_normals(words: Ints, out: Floats | None = None) -> Floats:
    """Turn each pair of words into a normal: the quantile of 27 + 32 random bits."""
    from scipy.special import ndtri

    uniforms: Floats = np.maximum(words[1::2], _NUDGE, out=out)
    leading = words[::2] >> 5
    leading <<= 32
    uniforms += leading
    uniforms *= 2.0**-59
    ndtri(uniforms, out=uniforms)
    return uniforms


def as_seed(seed: object) -> int:
    """Check that ``seed`` is one of R's integers."""
    return as_count(seed, "seed", least=-LARGEST_SEED, most=LARGEST_SEED)


# The one stream that every public function shares, as R's functions share `.Random.seed`.
STREAM = Stream()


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
    STREAM.restart(None if seed is None else as_seed(seed), rounding=kind == "Rounding")
