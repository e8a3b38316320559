"""What the two briefs fix about each function, as checks of someone's own solution.

Each check takes ``call(*arguments)``, which runs the solution, and raises `Differs` at the first
case that it fails. Small cases come first, so that the one shown can be followed by hand.
"""

import numpy as np

import pysdr
from pysdr.simulation.models import NUMERALS
from tests.harness.bridge import RError

# Standard errors allowed to a Monte Carlo estimate: one false alarm in 150,000 comparisons.
MARGIN = 4.5


class Differs(Exception):
    """Its arguments: what differs, the solution's answer, and the expected one."""


def numbers(what, answer, expected):
    """Return the answer in the expected shape. A vector may be a row or a column."""
    expected = np.asarray(expected)
    if not isinstance(answer, np.ndarray) or answer.squeeze().shape != expected.squeeze().shape:
        raise Differs(f"the shape of {what}", answer, expected)
    if not np.isfinite(answer).all():
        raise Differs(f"{what} is not finite", answer, expected)
    return answer.reshape(expected.shape)


def same_values(what, answer, expected, tolerance=1e-8):
    if np.abs(numbers(what, answer, expected) - expected).max() > tolerance:
        raise Differs(what, answer, expected)


def same_span(what, answer, expected):
    basis = numbers(what, answer, expected)
    if np.abs(basis @ np.linalg.pinv(basis) - expected @ np.linalg.pinv(expected)).max() > 1e-6:
        raise Differs(f"the span of {what}", answer, expected)


def predictors(rng, n, p):
    """Correlated, off-centre and unequal in scale, so that a skipped step shows."""
    return (rng.normal(size=(n, p)) @ np.triu(rng.uniform(0.5, 2, (p, p))) + 3).round(2)


def check_sdr(call, rng):
    for n, p, H, d in [(9, 2, 3, 1), (16, 3, 4, 2), (100, 10, 10, 2), (120, 4, 20, 3)]:
        x = predictors(rng, n, p)
        signal = x[:, 0] * x[:, 1] + rng.normal(size=n)
        y = (1 + signal.argsort().argsort()) ** 2 / 10 - 2  # Skewed, and without ties.
        same_span("the directions", call(x, y, H, d), pysdr.sdr(x, y, H, d))


def check_trcor(call, rng):
    for p, k in [(2, 1), (3, 2), (10, 3)]:
        v1, v2 = predictors(rng, p, k) - 3, predictors(rng, p, k) - 3
        same_values("the value", call(v1, v2), pysdr.trcor(v1, v2))


def with_model(call, position):
    """Name the model by its numeral, if its number gives an error."""

    def either(*arguments):
        try:
            return call(*arguments)
        except RError as error:
            numeral = NUMERALS[arguments[position] - 1]
            try:
                return call(*arguments[:position], numeral, *arguments[position + 1 :])
            except RError:
                call.arguments = arguments
                raise error from None

    return either


def check_datacr(call, rng):
    def draw(*arguments):
        answer, expected = with_model(call, 3)(*arguments), pysdr.datacr(*arguments)
        if not isinstance(answer, dict | list) or len(answer) < 3:
            raise Differs("the result is not list(x, y, trueb)", answer, expected._asdict())
        parts = answer
        if isinstance(answer, dict):
            named = {name.lower(): value for name, value in answer.items()}
            known = set(expected._fields) <= set(named)
            parts = [named[field] for field in expected._fields] if known else [*answer.values()]
        same_span("trueb", parts[2], expected.trueb)
        x, y = numbers("x", parts[0], expected.x), numbers("y", parts[1], expected.y)
        x1, x2 = x[:, 0], x[:, 1]
        signals = [x1 + x2, x1 / (0.5 + (x2 + 1) ** 2), x1 * (x1 + x2 + 1)]
        return x, y, signals[arguments[3] - 1]

    for model in (1, 2, 3):
        _, y, signal = draw(4, 3, 0, model, False, 0.8)
        same_values("y, against the model's formula on its own x", y, signal)

    n, lags = 10_000, np.abs(np.subtract.outer(range(4), range(4)))
    for model, si, depend, v in [(1, 0.2, False, 0.8), (2, 3, True, 0.8), (3, 0.5, True, 0.3)]:
        x, y, signal = draw(n, 4, si, model, depend, v)
        errors, tolerance = y - signal, MARGIN / np.sqrt(n)
        same_values("the means of x", x.mean(axis=0), np.zeros(4), tolerance)
        same_values("the covariance of x", np.cov(x.T), (v * depend) ** lags, 2**0.5 * tolerance)
        moments = np.array([errors.mean(), errors.std()])
        same_values("the mean and sd of the error", moments, [0, si], si * tolerance)
        links = np.corrcoef(errors, x.T)[0, 1:]
        same_values("the correlation of the error with x", links, np.zeros(4), tolerance)


def check_runsim(call, rng):
    nsim = 200
    for settings in [
        (100, 10, 10, 1, 1, False, 0.8),
        (60, 4, 20, 0.2, 2, False, 0.8),
        (150, 6, 5, 0.5, 3, True, 0.5),
    ]:
        answer, expected = with_model(call, 5)(nsim, *settings), pysdr.runsim(20 * nsim, *settings)
        if not (isinstance(answer, np.ndarray) and answer.size == 1):  # Some return the mean.
            answer = numbers("the result", answer, expected[:nsim])
        tolerance = MARGIN * expected.std() * np.sqrt(1 / nsim + 1 / len(expected))
        what = f"the mean, by more than Monte Carlo error ({tolerance:.3f})"
        same_values(what, np.array(answer.mean()), expected.mean(), tolerance)


def check_myknn(call, rng):
    for m, n, p, k in [(2, 4, 2, 2), (3, 6, 2, 1), (4, 8, 3, 3), (30, 100, 5, 5), (3, 7, 2, 7)]:
        while True:
            xtest, xtrain = np.split(predictors(rng, m + n, p), [m])
            distances = np.sort(((xtest[:, None] - xtrain) ** 2).sum(axis=2))
            if (
                np.diff(distances[:, : k + 1]).min() > 1e-6
            ):  # Solutions may break ties as they like.
                break
        y = (10 * rng.normal(size=n)).round(1)
        same_values("the predictions", call(xtest, xtrain, y, k), pysdr.myknn(xtest, xtrain, y, k))


def check_mylm_g(call, rng):
    for n, p in [(6, 2), (80, 5)]:
        x = pysdr.scale(rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) / 2).round(2)
        y = pysdr.scale(x[:, 0] + rng.normal(size=n)).round(2)
        # Whatever its start, norm or last iterate, a solution ends about 1e-8 from least squares.
        arguments = x, y, 0.1, 1e-10, 20_000
        same_values("the coefficients", call(*arguments), pysdr.mylm_g(*arguments), 1e-6)


CHECKS = {
    "sdr": check_sdr,
    "datacr": check_datacr,
    "trcor": check_trcor,
    "runsim": check_runsim,
    "myknn": check_myknn,
    "mylm_g": check_mylm_g,
}
