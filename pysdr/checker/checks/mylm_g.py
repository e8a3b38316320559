"""``mylm_g``: that it takes gradient steps, heeds its settings, and ends at least squares."""

import numpy as np
from numpy.random import Generator

from pysdr.arrays import Floats
from pysdr.checker.checks.comparing import close
from pysdr.checker.subject import Differs, Subject, fitted

# Small enough for a solution that compares the squared length of a step with it.
_TINY_EPSILON = 1e-18
_ENOUGH_STEPS = 1500


class _Problem:
    """Data whose X'X/n has eigenvalues from about 0.5 to 2, so that descent is quick."""

    def __init__(self, subject: Subject, rng: Generator, n: int, p: int, sign: int) -> None:
        axes, turn = (
            np.linalg.qr(rng.normal(size=(n, p)))[0],
            np.linalg.qr(rng.normal(size=(p, p)))[0],
        )
        self.x = np.round(axes * np.sqrt(n * np.linspace(0.5, 2, p)) @ turn, 2)
        self.y = np.round(self.x @ (sign * rng.uniform(2, 4, p)) + rng.normal(size=n) / 2, 2)
        self.best: Floats = np.linalg.lstsq(self.x, self.y)[0]
        self._subject = subject

    def run(self, delta: float, epsilon: float, maxitr: int) -> Floats:
        self._subject.seed(1)  # A random start is then the same each time.
        answer = self._subject(x=self.x, y=self.y, delta=delta, epsilon=epsilon, maxitr=maxitr)
        if fitted(answer, (len(self.best) + 1,)) is not None:
            raise Differs("the number of coefficients; it adds an intercept", answer, self.best)
        return self._subject.numbers("the coefficients", answer, self.best)

    def step(self, beta: Floats, delta: float) -> Floats:
        step: Floats = delta * (self.y - self.x @ beta) @ self.x / len(self.y)
        return step


def check_mylm_g(subject: Subject, rng: Generator) -> None:
    small, large = _Problem(subject, rng, 6, 2, 1), _Problem(subject, rng, 40, 7, -1)
    subject.probe(large.best, x=large.x, y=large.y, delta=0.01, epsilon=1e-9, maxitr=3)
    repeatable = close(small.run(0.03, 1e-9, 3), small.run(0.03, 1e-9, 3), 0)
    for problem, delta in ((small, 0.03), (large, 0.007)):
        _check_not_solved(problem, delta)
        if repeatable:
            _check_steps(problem, delta)
    if not repeatable:
        _check_one_step_lands(subject, rng)

    for problem in (small, large):
        early, end = (
            problem.run(0.1, 0.01, _ENOUGH_STEPS),
            problem.run(0.1, _TINY_EPSILON, _ENOUGH_STEPS),
        )
        if close(early, end, 1e-4) and close(end, problem.best, 0.01):
            raise Differs("epsilon is ignored: 0.01 gives the same answer as this")
        if not close(end, problem.best, 1e-5):
            raise Differs("the coefficients; it stops short of least squares", end, problem.best)


def _check_not_solved(problem: _Problem, delta: float) -> None:
    """Three short steps cannot have reached least squares."""
    yours = problem.run(delta, 1e-9, 3)
    if close(yours, problem.best, 1e-3):
        exact = close(problem.run(delta, 0.001, 3), problem.best, 1e-9)
        cause = (
            "it solves least squares directly, as lm or solve does"
            if exact
            else "maxitr is ignored"
        )
        beta = np.zeros_like(yours)
        for _ in range(3):
            beta += problem.step(beta, delta)
        raise Differs(f"the coefficients after 3 steps; {cause}", problem.run(delta, 1e-9, 3), beta)


def _check_steps(problem: _Problem, delta: float) -> None:
    """Whatever the start, one more iteration must add one gradient step."""
    for maxitr in (3, 4):
        before, after = (problem.run(delta, 1e-9, m) for m in (maxitr, maxitr + 1))
        step, n = problem.step(before, delta), len(problem.y)
        if close(after, before + step, 1e-9):
            continue
        factors = {
            0: "maxitr is ignored, or it stops too soon",
            2: "the gradient is doubled",
            0.5: "the gradient is halved",
            n: "the gradient lacks 1/n",
            2 * n: "the gradient is doubled and lacks 1/n",
            1 / n: "the gradient is divided by n twice",
            -1: "the gradient has the wrong sign",
        }
        causes = [cause for c, cause in factors.items() if close(after, before + c * step, 1e-9)]
        if not causes and close(after, problem.run(delta / 2, 1e-9, maxitr + 1), 0):
            causes = ["delta is ignored"]
        problem.run(delta, 1e-9, maxitr + 1)  # So that this is the call that is shown.
        what = f"the answer is not one gradient step on from its own at maxitr = {maxitr}"
        raise Differs("; ".join([what, *causes]), after, before + step)


def _check_one_step_lands(subject: Subject, rng: Generator) -> None:
    """For a start that no seed controls: if X'X/n = I/delta, one step from anywhere is enough."""
    problem = _Problem(subject, rng, 4, 2, 1)
    problem.x = 2.0 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    problem.best = problem.y @ problem.x / 16
    yours = problem.run(0.25, 1e-9, 3)
    if not close(yours, problem.best):
        raise Differs(
            "the coefficients; a step is not delta times the gradient", yours, problem.best
        )
