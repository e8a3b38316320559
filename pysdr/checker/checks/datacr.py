"""``datacr``: shapes, the model's formula, the distribution of its draws, and its defaults."""

from typing import Any

import numpy as np
from numpy.random import Generator

from pysdr.arrays import Floats
from pysdr.checker.checks.comparing import MARGIN, close, diagnosis, same_span
from pysdr.checker.subject import Differs, Subject, fitted, parts_of, plain_name
from pysdr.simulation.datacr import Data, datacr
from pysdr.simulation.models import MODELS

_DEFAULTS = {"n": 100, "p": 10, "si": 0.2, "depend": False}
_MANY = 10_000


def check_datacr(subject: Subject, rng: Generator) -> None:
    for model in (1, 2, 3):
        small = {"n": 5, "p": 3, "si": 0.0, "model": model, "depend": False, "v": 0.8}
        x, y, signal = _draw(subject, small)
        if not close(y, signal):
            raise Differs(f"y, against the formula of model {model} on its own x", y, signal)
    if close(x, _draw(subject, small)[0]):
        raise Differs("every call gives the same data; it must not set the seed itself")
    for model, si, depend, v in [(1, 0.5, False, 0.8), (2, 3.0, True, 0.8), (3, 0.2, True, 0.3)]:
        settings = {"n": _MANY, "p": 4, "si": si, "model": model, "depend": depend, "v": v}
        _check_distribution(*_draw(subject, settings), si, v * depend)

    for name, default in _DEFAULTS.items():
        if not subject.has_default(name):
            raise Differs(f"{name} has no default, and the brief's is {default}")
        n = _MANY if name in ("si", "depend") else 100
        settings = {**_DEFAULTS, "n": n, "p": 10 if name == "p" else 3, "model": 1, "v": 0.8}
        try:
            drawn = _draw(subject, settings, leave_out=name)
            if n == _MANY:
                _check_distribution(*drawn, 0.2, 0)
        except Differs as wrong:
            what = f"the default of {name} is not the brief's, {default}"
            raise Differs(what, wrong.yours, wrong.expected) from None


def _draw(
    subject: Subject, settings: dict[str, Any], leave_out: str = ""
) -> tuple[Floats, Floats, Floats]:
    """Return its x and y, and what y would be without noise."""
    answer = subject(**{name: value for name, value in settings.items() if name != leave_out})
    expected, parts = datacr(**settings), parts_of(answer)
    found = {}
    for name, value in zip(Data._fields, expected, strict=True):
        keys = [key for key in parts if plain_name(key) == name]
        keys = keys or [key for key in parts if fitted(parts[key], value.shape) is not None]
        if not keys:
            raise Differs(f"the result has no {name} of the right shape", answer, expected)
        subject.keys[name] = keys[0]
        found[name] = subject.numbers(name, parts[keys[0]], value)
    if not same_span(found["trueb"], expected.trueb):
        raise Differs("the span of trueb", found["trueb"], expected.trueb)
    x = found["x"]
    return x, found["y"], MODELS[settings["model"] - 1].signal(x[:, 0], x[:, 1])


def _check_distribution(x: Floats, y: Floats, signal: Floats, si: float, v: float) -> None:
    (n, p), errors = x.shape, y - signal
    margin, lags = MARGIN / n**0.5, np.abs(np.subtract.outer(range(p), range(p)))
    if not close(x.mean(axis=0), 0, margin):
        raise Differs("the means of x", x.mean(axis=0), np.zeros(p))

    def same_covariance(a: Floats, b: Floats) -> bool:
        return close(a, b, 2**0.5 * margin * b.max())

    sigma = v**lags * 1.0
    if not same_covariance(np.cov(x.T), sigma):
        root = np.linalg.cholesky(sigma)
        mistakes = {
            "depend is ignored": np.eye(p) if v else 0.8**lags,
            "v is ignored": 0.8**lags,
            "every pair has correlation v, not v^|i - j|": v ** np.minimum(lags, 1),
            "it multiplies by Sigma, not by a root of it": sigma @ sigma,
            "its Cholesky factor needs transposing": root.T @ root,
        }
        what = "the covariance of x"
        raise diagnosis(what, np.cov(x.T), sigma, mistakes.items(), same_covariance)
    if not close(errors.std(), si, margin * si / 2**0.5):
        sds = {
            "it treats si as a variance": si**0.5,
            "it squares si": si**2,
            "si is ignored": 0.2,
            "the error is not multiplied by si": 1,
            "every row has the same error, or none": 0,
        }
        what = "the standard deviation of the error"
        raise diagnosis(
            what, errors.std(), si, sds.items(), lambda a, b: close(a, b, margin * b + 1e-9)
        )
    if not close(errors.mean(), 0, margin * si):
        raise Differs("the mean of the error", errors.mean(), 0)
    links = np.corrcoef(errors, x.T)[0, 1:]
    if not close(links, 0, margin):
        raise Differs("the correlation of the error with x", links, np.zeros(p))
    # A normal lies within one standard deviation of its mean with probability 0.683.
    inside = np.array([np.mean(np.abs(x[:, 0]) < 1), np.mean(np.abs(errors) < si)])
    if not close(inside, 0.6827, margin * 0.466):
        raise Differs(
            "the shares of X1 and of the errors within one sd of 0; they are not normal",
            inside,
            [0.683] * 2,
        )
