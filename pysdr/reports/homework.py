"""The regression homework's report."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.data.boston import load_boston_housing2
from pysdr.data.factors import data_matrix
from pysdr.data.scale import scale, unscale
from pysdr.descent.gradient import ConvergenceWarning, Descent, descend
from pysdr.descent.spectrum import spectrum
from pysdr.linear.lm import lm
from pysdr.neighbours.knn import neighbour_means
from pysdr.random.multivariate import mvrnorm, rmvnorm
from pysdr.random.stream import set_seed
from pysdr.random.variates import rnorm
from pysdr.reports.evidence import LEVEL, change, leaders
from pysdr.reports.output import render, write

SAMPLERS = {"mvrnorm": mvrnorm, "rmvnorm": rmvnorm}

_KS = [*range(1, 11), *range(15, 101, 5)]
_TRAINING_ROWS = 400
_DELTA, _EPSILON = 0.1, 1e-6


def homework_report(folder: Path, seed: int, sampler: str) -> str:
    """Do the homework, write its files into ``folder``, and return the main results as text."""
    from pysdr.reports import figures

    knn = _knn(seed, sampler)
    boston = load_boston_housing2()
    x, y = data_matrix(boston.drop(columns=["medv", "town", "tract", "cmedv"])), boston["cmedv"]
    with warnings.catch_warnings():  # Stopping short is what the bonus sets out to show.
        warnings.simplefilter("ignore", ConvergenceWarning)
        scaled = _scaled(scale(x).to_numpy(), scale(y).to_numpy())
        unscaled = _unscaled(x.to_numpy(), y.to_numpy(), scaled)

    values: dict[str, Any] = {
        "knn": knn,
        "scaled": scaled,
        "unscaled": unscaled,
        "names": list(x.columns),
    }
    values.update(seed=seed, sampler=sampler, level=LEVEL, delta=_DELTA, epsilon=_EPSILON)
    write(folder / "homework_report.md", render("homework_report", **values))
    figures.knn_error(folder / "homework_knn.png", _KS, [*knn["errors"].values()], knn["linear"])
    figures.convergence(
        folder / "homework_convergence.png",
        {
            f"Scaled data, delta = {_DELTA}": scaled["curve"],
            f"Unscaled data, delta = {unscaled['delta']:g}": unscaled["curve"],
        },
    )
    return render("homework_summary", **values)


def _knn(seed: int, sampler: str) -> dict[str, Any]:
    set_seed(seed)
    means = np.arange(1, 6)
    x = SAMPLERS[sampler](1000, means, 0.5 ** np.abs(means[:, None] - means))
    y = x[:, 0] + x[:, 1] + (x[:, 2] - 2.5) ** 2 + rnorm(1000)
    (xtrain, xtest), (ytrain, ytest) = (np.split(data, [_TRAINING_ROWS]) for data in (x, y))

    squares = dict(
        zip(_KS, (neighbour_means(xtest, xtrain, ytrain, _KS) - ytest) ** 2, strict=True)
    )
    line = lm("y ~ x", {"x": xtrain, "y": ytrain}).predict({"x": xtest}).to_numpy()
    linear = (line - ytest) ** 2
    return {
        "head": np.column_stack((x, y))[:3],
        "errors": {k: errors.mean() for k, errors in squares.items()},
        "linear": linear.mean(),
        "best": leaders({k: -errors for k, errors in squares.items()}),
        "better": [k for k in _KS if change(linear, squares[k]) < 0],
        "worse": [k for k in _KS if change(linear, squares[k]) > 0],
    }


def _scaled(x: Floats, y: Floats) -> dict[str, Any]:
    exact = np.asarray(lm("y ~ x - 1", {"x": x, "y": y}).coefficients, np.float64)
    run = descend(x, y, _DELTA, _EPSILON, 10_000)
    limits = [10, 30, 100, 300, 1000, 10_000]
    return {
        "lm": exact,
        "run": run,
        "gap": _gap(run.coefficients, exact),
        "eigenvalues": spectrum(x, y).values,
        "by_maxitr": [
            (limit, short.iterations, _gap(short.coefficients, exact), short.loss[-1])
            for limit in limits
            for short in [descend(x, y, _DELTA, _EPSILON, limit)]
        ],
        "curve": _curve(run, exact),
    }


def _unscaled(x: Floats, y: Floats, scaled: dict[str, Any]) -> dict[str, Any]:
    exact = np.asarray(lm("y ~ x", {"x": x, "y": y}).coefficients, np.float64)
    design = np.column_stack((np.ones(len(x)), x))
    eigenvalues = spectrum(design, y).values
    delta = float(f"{0.96 * 2 / eigenvalues[0]:.1g}")
    run = descend(design, y, delta, _EPSILON, 10**9)

    # `descend` refuses to diverge, so take the first steps by hand.
    beta, losses = np.zeros(design.shape[1]), []
    for _ in range(5):
        residuals = y - design @ beta
        losses.append((residuals**2).mean() / 2)
        beta = beta + _DELTA * residuals @ design / len(y)
    from_lm = unscale(scaled["lm"], x, y)
    return {
        "lm": exact,
        "least_loss": ((y - design @ exact) ** 2).mean() / 2,
        "eigenvalues": eigenvalues,
        "diverging": losses,
        "delta": delta,
        "run": run,
        "loss": run.loss_at(run.iterations)[0],
        "curve": _curve(run, exact),
        "from_lm": from_lm,
        "from_lm_gap": _gap(from_lm, exact),
        "from_descent": unscale(scaled["run"].coefficients, x, y),
    }


def _gap(coefficients: Floats, exact: Floats) -> Floats:
    gap: Floats = np.abs(coefficients - exact).max(axis=-1)
    return gap


def _curve(run: Descent, exact: Floats) -> tuple[Ints, Floats]:
    steps = np.unique(np.geomspace(1, run.iterations, 200).round().astype(np.int64))
    return steps, _gap(run.path_at(steps), exact)
