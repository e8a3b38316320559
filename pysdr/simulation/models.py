"""The study's three models."""

from collections.abc import Callable
from typing import NamedTuple

from pysdr.arrays import Floats
from pysdr.inputs.scalars import plain


class Model(NamedTuple):
    """y is ``signal(X1, X2)`` plus noise. ``directions`` is the first two rows of the true B."""

    number: int
    numeral: str
    signal: Callable[[Floats, Floats], Floats]
    directions: tuple[tuple[int, ...], tuple[int, ...]]


def _sum(x1: Floats, x2: Floats) -> Floats:
    return x1 + x2


def _ratio(x1: Floats, x2: Floats) -> Floats:
    return x1 / (0.5 + (x2 + 1) ** 2)


def _product(x1: Floats, x2: Floats) -> Floats:
    return x1 * (x1 + x2 + 1)


MODELS = (
    Model(1, "I", _sum, ((1,), (1,))),
    Model(2, "II", _ratio, ((1, 0), (0, 1))),
    Model(3, "III", _product, ((1, 1), (0, 1))),
)
NUMERALS = tuple(model.numeral for model in MODELS)


def as_model(name: object) -> Model:
    """Find a model by its number or numeral."""
    name = plain(name)
    for model in MODELS:
        if isinstance(name, str) and name.upper() in (model.numeral, str(model.number)):
            return model
        if type(name) in (int, float) and name == model.number:
            return model
    raise ValueError(f"model must be 1, 2, 3, 'I', 'II' or 'III'; got {name!r}")
