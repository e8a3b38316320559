"""``runsim``: ``nsim`` values whose mean is right, at settings where each one matters."""

from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from pysdr.arrays import Floats
from pysdr.checker.checks.comparing import MARGIN, close
from pysdr.checker.subject import Differs, Subject
from pysdr.random.stream import Stream, drawing_from
from pysdr.simulation.runsim import runsim

NSIM = 150
STANDARD = {"n": 100, "p": 10, "H": 10, "si": 0.2, "model": 1, "depend": False, "v": 0.8}
# For each setting, the standard value moves the mean of some case by over twice the margin.
CASES: list[dict[str, Any]] = [
    {"n": 60, "p": 15, "H": 3, "si": 0.1, "model": 1, "depend": False, "v": 0.8},
    {"n": 200, "p": 12, "H": 4, "si": 2.0, "model": 1, "depend": True, "v": 0.5},
    {"n": 160, "p": 5, "H": 8, "si": 0.4, "model": 3, "depend": False, "v": 0.8},
    {"n": 80, "p": 6, "H": 20, "si": 0.1, "model": 2, "depend": True, "v": 0.3},
]


def check_runsim(subject: Subject, rng: Generator) -> None:
    def values(nsim: int, settings: dict[str, Any]) -> Floats:
        extra = {}
        if "d" in subject.names:
            extra = {"d": 1 if settings["model"] == 1 else 2}
            subject.note("its parameter d was given the model's number of directions")
        answer = subject(nsim=nsim, **settings, **extra)
        if np.isscalar(answer):
            what = f"it returns one number, such as the mean, not all nsim = {nsim} values"
            raise Differs(what, answer, reference(**settings)[:nsim])
        return subject.numbers(
            f"the result, which must be nsim = {nsim} values", answer, reference(**settings)[:nsim]
        )

    for model in (1, 2, 3):
        few = values(7 + model, {**STANDARD, "model": model})
        if close(few, few[0], 1e-12) or not close(few, 0.5, 0.5 + 1e-9):
            raise Differs(
                "the values must vary, and lie between 0 and 1",
                few,
                reference(**{**STANDARD, "model": model})[: len(few)],
            )
    means = []
    for settings in CASES:
        means.append((values(NSIM, settings).mean(), settings, subject.arguments))
    for mean, settings, arguments in means:
        if not plausible(mean, settings):
            subject.arguments = arguments
            ignored = [
                name
                for name, value in STANDARD.items()
                if all(plausible(mean, case | {name: value}) for mean, case, _ in means)
            ]
            cause = f"; {' or '.join(ignored)} seems to be ignored" * bool(ignored)
            what = f"the mean, by more than Monte Carlo error{cause}"
            raise Differs(what, mean, reference(**settings).mean())


def plausible(mean: float, settings: dict[str, Any]) -> bool:
    """Whether `NSIM` right values could have this mean."""
    values = reference(**settings)
    return close(mean, values.mean(), MARGIN * values.std() * (1 / NSIM + 1 / len(values)) ** 0.5)


@cache
def reference(**settings: Any) -> Floats:
    with drawing_from(Stream(2)):
        return runsim(20 * NSIM, **settings)
