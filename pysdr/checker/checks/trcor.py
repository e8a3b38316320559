"""``trcor``: its value."""

import numpy as np
from numpy.random import Generator

from pysdr.checker.checks.comparing import close, diagnosis, predictors
from pysdr.checker.subject import Subject
from pysdr.reduction.trcor import trcor


def check_trcor(subject: Subject, rng: Generator) -> None:
    for p, k in [(3, 2), (2, 1), (10, 3), (10, 1)]:
        v1, v2 = (np.round(predictors(rng, p, k) - 2.995, 3) for _ in range(2))
        expected = trcor(v1, v2)
        yours = subject.numbers("the value", subject(v1=v1, v2=v2), expected)
        if not close(yours, expected):
            mistakes = {
                "it does not divide by k": expected * k,
                "it divides by the number of rows, not of columns": expected * k / p,
                "it takes a square root, which the brief does not": expected**0.5,
                "its projections lack the inverse of B'B": ((v1.T @ v2) ** 2).sum() / k,
            }
            raise diagnosis("the value", yours, expected, mistakes.items())
