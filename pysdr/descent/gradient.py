"""Least squares by gradient descent, with each iterate in closed form.

Along an eigenvector of X'X/n with eigenvalue L, a step multiplies the distance to the
least-squares solution by 1 - delta * L. So step t needs a power, and none of the steps before it.
"""

import warnings
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.descent.spectrum import Spectrum, spectrum
from pysdr.inputs.labels import require_same_rows
from pysdr.inputs.memory import require_memory
from pysdr.inputs.naming import naming
from pysdr.inputs.numeric import as_matrix, as_vector
from pysdr.inputs.scalars import as_count, as_number

# "Far from least squares" is more than this share of the way from the start.
_FAR = 0.05
_PROBES = 48


class ConvergenceWarning(UserWarning):
    """Gradient descent ran out of steps, or stopped far from the least-squares solution."""


class _Iterates:
    """Every iterate of one run."""

    def __init__(self, problem: Spectrum, delta: float) -> None:
        self.problem = problem
        self._rates = delta * problem.values
        self._overshoots = self._rates > 1
        # log|1 - rate|, exact for tiny rates, and finite where a step lands on the solution.
        gaps = np.minimum(self._rates, 2 - self._rates)
        self._logs = np.log1p(-np.minimum(gaps, 1 - 2.0**-53))

    def covered(self, steps: Floats) -> Floats:
        """1 - (1 - rate)^t: the share of the way to the solution, (len(steps), r)."""
        shares = -np.expm1(steps[:, None] * self._logs)
        return np.where(self._overshoots & (steps[:, None] % 2 == 1), 2 - shares, shares)

    def coefficients(self, steps: Floats) -> Floats:
        return self.covered(steps) * self.problem.solution @ self.problem.vectors.T

    def first_short_step(self, epsilon: float, maxitr: int) -> int | None:
        """Find the first step shorter than epsilon. Lengths never grow, so search by sections."""
        first_step = self._rates * self.problem.solution
        # Step `low` is long or is the start; `high` is short or too late.
        low, high = 0, maxitr + 1
        while high - low > 1:
            steps = np.arange(low + 1, high, -(-(high - low) // _PROBES))
            lengths = np.hypot.reduce(
                np.exp((steps[:, None] - 1) * self._logs) * first_step, axis=1, initial=0.0
            )
            long = np.count_nonzero(lengths >= epsilon)
            low = int(steps[long - 1]) if long else low
            high = int(steps[long]) if long < len(steps) else high
        return high if high <= maxitr else None


@dataclass(frozen=True, eq=False)
class Descent:
    """A run of gradient descent, as `descend` returns it.

    Attributes
    ----------
    coefficients : ndarray of shape (p,)
        What `mylm_g` returns.
    iterations : int
        How many steps were taken.
    converged : bool
        Whether a step shorter than ``epsilon`` ended the run, rather than ``maxitr``.
    """

    coefficients: Floats
    iterations: int
    converged: bool
    _iterates: _Iterates = field(repr=False)
    _least_loss: float = field(repr=False)

    @property
    def path(self) -> Floats:
        """The coefficients from the start to the last step, (iterations + 1, p)."""
        return self.path_at(self._every_step())

    @property
    def loss(self) -> Floats:
        """Half the mean squared residual at each row of `path`, (iterations + 1,)."""
        return self.loss_at(self._every_step())

    def path_at(self, steps: ArrayLike) -> Floats:
        """Return ``path[steps]`` without making the whole path, which may be too long to hold."""
        return self._iterates.coefficients(self._as_steps(steps))

    def loss_at(self, steps: ArrayLike) -> Floats:
        """Return ``loss[steps]`` in the same way."""
        values, _, solution = self._iterates.problem
        left = (1 - self._iterates.covered(self._as_steps(steps))) * solution
        loss: Floats = self._least_loss + left**2 @ values / 2
        return loss

    def _every_step(self) -> Floats:
        require_memory(
            5 * self.iterations * len(self.coefficients),
            f"a path of {self.iterations:,} steps (path_at and loss_at give chosen steps)",
        )
        return np.arange(self.iterations + 1.0)

    def _as_steps(self, steps: ArrayLike) -> Floats:
        numbers = as_vector(steps, "steps")
        for bad in numbers[(numbers % 1 != 0) | (numbers < 0) | (numbers > self.iterations)]:
            raise ValueError(f"steps must be whole numbers from 0 to {self.iterations}; got {bad}")
        return numbers


def mylm_g(x: ArrayLike, y: ArrayLike, delta: float, epsilon: float, maxitr: float) -> Floats:
    """Fit y on x by gradient descent from 0, with no intercept.

    Each step adds ``delta * x.T @ (y - x @ beta) / n``. A `ConvergenceWarning` says if `maxitr`
    ended the run, or if it stopped over 5% of the way short of least squares.

    Parameters
    ----------
    x : array_like of shape (n, p)
    y : array_like of shape (n,)
    delta : float
        The step size. One that would diverge is an error, which gives the largest that does not.
    epsilon : float
        Stop after the first step whose Euclidean length is below this.
    maxitr : int
        Or after this many steps.

    Returns
    -------
    ndarray of shape (p,)

    Examples
    --------
    >>> mylm_g([1, 2, 3], [2, 4, 6], delta=0.1, epsilon=1e-10, maxitr=1000)
    array([2.])
    """
    return _run(x, y, delta, epsilon, maxitr).coefficients


def descend(x: ArrayLike, y: ArrayLike, delta: float, epsilon: float, maxitr: float) -> Descent:
    """Run `mylm_g`, and return the whole run.

    Returns
    -------
    Descent
        With ``coefficients``, ``iterations``, ``converged``, ``path`` and ``loss``.

    Examples
    --------
    >>> run = descend([1, 2, 3], [2, 4, 6], delta=0.1, epsilon=1e-10, maxitr=1000)
    >>> run.iterations, run.converged, run.path[:3, 0]
    (38, True, array([0.        , 0.93333333, 1.43111111]))
    """
    return _run(x, y, delta, epsilon, maxitr)


def _run(x: object, y: object, delta: object, epsilon: object, maxitr: object) -> Descent:
    matrix, response = as_matrix(x, "x", finite=False), as_vector(y, "y")
    require_same_rows(x, len(matrix), y, len(response), ("x", "y"))
    size = as_number(delta, "delta")
    if size <= 0:
        raise ValueError(f"delta must be positive; got {size}")
    tolerance, most = as_number(epsilon, "epsilon", least=0), as_count(maxitr, "maxitr")

    with naming(x, "x"):
        problem = spectrum(matrix, response)
    if problem.values.size and size * problem.values[0] > 2:
        limit = Context(prec=6, rounding=ROUND_DOWN).create_decimal(2 / problem.values[0])
        raise ValueError(
            f"delta = {size:g} diverges: the largest stable delta for this x is {float(limit):g}, "
            "2 over the largest eigenvalue of x'x/n. Lower delta, or use scale(x) and scale(y)"
        )
    iterates = _Iterates(problem, size)
    last = iterates.first_short_step(tolerance, most)
    beta = iterates.coefficients(np.array([last or most], dtype=float))[0]

    best = problem.vectors @ problem.solution
    fitted = matrix @ best
    length, gap = np.hypot.reduce((best, best - beta), axis=1, initial=0.0)
    # If y is orthogonal to x the solution is only rounding, and 0 is not far from it.
    far = gap > _FAR * length and np.abs(fitted).max() > 1e-10 * np.abs(response).max()
    if last is None or far:
        cause = (
            f"maxitr = {most} ended the run before a step fell below epsilon"
            if last is None
            else f"step {last} fell below epsilon far from the least-squares solution"
        )
        warnings.warn(
            f"{cause}, with {100 * gap / (length or 1):.3g}% of the way still to go. "
            f"{'Raise maxitr' if last is None else 'Lower epsilon'}, or use scale(x) and scale(y)",
            ConvergenceWarning,
            stacklevel=3,
        )
    residuals = response - fitted
    least_loss = float(np.einsum("i,i", residuals, residuals)) / (2 * len(residuals))
    return Descent(beta, last or most, last is not None, iterates, least_loss)
