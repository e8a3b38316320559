"""``assert_properties``: what any right version of the six functions must satisfy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator
from numpy.testing import assert_allclose, assert_array_equal

from pysdr.arrays import Floats
from pysdr.inputs.scalars import as_option
from pysdr.reduction.fit import sdr_fit
from pysdr.reduction.trcor import trcor
from pysdr.simulation.models import as_model
from pysdr.testing.running import for_all
from pysdr.testing.strategies import (
    Design,
    Neighbourhood,
    Regression,
    designs,
    mixing,
    neighbourhoods,
    regressions,
    separated,
)

Function = Callable[..., Any]


def assert_properties(name: str, function: Function) -> None:
    """Hold a version of one of the six coursework functions to its invariants.

    Parameters
    ----------
    name : {"sdr", "datacr", "trcor", "runsim", "myknn", "mylm_g"}
    function : callable
        It is called by position, in the brief's order, and must leave its arguments as they are.

    Examples
    --------
    >>> import pysdr
    >>> assert_properties("trcor", pysdr.trcor)
    """
    cases, test = _PROPERTIES[as_option(name, "name", _PROPERTIES)]

    def call(*arguments: Any) -> Any:
        copies = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
        answer = function(*copies)
        for given, kept in zip(copies, arguments, strict=True):
            assert_array_equal(given, kept, "it must not modify its arguments")
        return answer

    for_all(cases, lambda case, seed: test(call, case, np.random.default_rng(abs(seed))))


def _require(holds: object, rule: str, got: object) -> None:
    if not holds:
        raise AssertionError(f"{rule}; got {got}")


def _array(answer: Any, *shape: int) -> Floats:
    array = np.asarray(answer, np.float64)
    fits = array.squeeze().shape == np.empty(shape).squeeze().shape
    _require(fits, f"the result must have shape {shape}", array.shape)
    _require(np.isfinite(array).all(), "the result must be finite", array)
    return array.reshape(shape)


def _trcor(f: Function, sizes: tuple[int, int], rng: Generator) -> None:
    k, p = sizes
    v1, v2 = rng.normal(size=(2, p, k))
    value = _array(f(v1, v2))
    _require(-1e-9 <= value <= 1 + 1e-9, "trcor must lie in [0, 1]", value)
    for rule, pair, expected in [
        ("it is symmetric", (v2, v1), value),
        ("it depends only on the spans", (v1 @ mixing(rng, k) * 1e3, v2 @ mixing(rng, k)), value),
        ("it is 1 for equal spans", (v1, v1 @ mixing(rng, k)), 1),
        ("it is 0 for orthogonal spans", (np.eye(p)[:, :k], np.eye(p)[:, -k:]), 0),
        (
            "it is (k - 1)/k with all but one axis shared",
            (np.eye(p)[:, :k], np.eye(p)[:, 1 : k + 1]),
            1 - 1 / k,
        ),
    ]:
        assert_allclose(_array(f(*pair)), np.asarray(expected), atol=1e-8, err_msg=rule)


def _sdr(f: Function, case: Regression, rng: Generator) -> None:
    H, n = case.H, len(case.y) // case.H * case.H
    x, y, p = case.x[:n], case.y[:n], case.x.shape[1]
    assume(p > 1 and separated(sdr_fit(x, y, H).eigenvalues))
    d = int(rng.integers(1, min(p, H)))

    def span(x: Floats, y: Floats) -> Floats:
        return _array(f(x, y, H, d), p, d)

    basis, mix, order = span(x, y), mixing(rng, p) * rng.choice([0.1, 1, 10], p), rng.permutation(n)
    for rule, other in [
        ("B's span must follow a rescaling or mixing of x", mix @ span(x @ mix, y)),
        ("B's span must ignore a shift of x", span(x + 5, y)),
        ("B's span must ignore an increasing transform of y", span(x, np.exp(y))),
        ("B's span must ignore the order of the rows", span(x[order], y[order])),
    ]:
        _require(trcor(basis, other) > 1 - 1e-8, rule, f"trcor = {trcor(basis, other)}")
    x, truth = rng.normal(size=(200 * H, p)), rng.normal(size=p)
    found = trcor(truth, span(x, x @ truth))
    _require(found > 0.9, "B must find the direction of an exactly linear y", f"trcor = {found}")


def _datacr(f: Function, case: Design, rng: Generator) -> None:
    model = as_model(case.model)
    answer = f(*case._replace(si=0, model=model.number))
    parts = [answer[key] for key in ("x", "y", "trueb")] if isinstance(answer, dict) else answer
    x, y = _array(parts[0], case.n, case.p), _array(parts[1], case.n)
    trueb = _array(parts[2], case.p, len(model.directions[0]))
    rule = "without noise, y is the model's formula"
    assert_allclose(y, model.signal(x[:, 0], x[:, 1]), atol=1e-9, err_msg=rule)
    truth = np.vstack((model.directions, np.zeros_like(trueb[2:])))
    _require(trcor(truth, trueb) > 1 - 1e-9, "trueb must span the model's directions", trueb)
    _require(x.std(axis=0).min() > 0, "every predictor must vary", x)


def _runsim(f: Function, case: Design, rng: Generator) -> None:
    n, p, si, model, depend, v = case
    nsim = int(rng.integers(2, 6))
    values = _array(f(nsim, 5 * n, p, 5, si, as_model(model).number, depend, v), nsim)
    _require((np.abs(values - 0.5) <= 0.5 + 1e-9).all(), "each value must lie in [0, 1]", values)
    easy, hard = (_array(f(8, 400, 8, 5, noise, 1, False, v), 8).mean() for noise in (0.1, 100))
    _require(easy > 0.95, "Model I with 400 rows and little noise must score near 1", easy)
    _require(hard < 0.7, "with overwhelming noise it must score near chance", hard)


def _myknn(f: Function, case: Neighbourhood, rng: Generator) -> None:
    xtest, xtrain, y, k = case
    m, n = len(xtest), len(y)
    predictions = _array(f(*case), m)
    inside = y.min() - 1e-12 <= predictions.min() and predictions.max() <= y.max() + 1e-12
    _require(inside, "predictions must lie within the range of ytrain", predictions)
    everything = _array(f(xtest, xtrain, y, n), m)
    assert_allclose(everything, y.mean(), atol=1e-12, err_msg="k = n gives the mean of ytrain")

    # Without ties, whose rule is free.
    xtest, xtrain = rng.normal(size=xtest.shape), rng.normal(size=xtrain.shape)
    plain, order = _array(f(xtest, xtrain, y, k), m), rng.permutation(n)
    turn = np.linalg.qr(rng.normal(size=(xtest.shape[1],) * 2))[0]
    for rule, arguments, expected in [
        ("at k = 1 a training row is its own neighbour", (xtrain, xtrain, y, 1), y),
        ("it ignores the order of the training rows", (xtest, xtrain[order], y[order], k), plain),
        ("Euclidean distance ignores a rotation", (xtest @ turn, xtrain @ turn, y, k), plain),
        ("it is linear in ytrain", (xtest, xtrain, 3 * y + 1, k), 3 * plain + 1),
    ]:
        assert_allclose(_array(f(*arguments), len(expected)), expected, atol=1e-9, err_msg=rule)


def _mylm_g(f: Function, sizes: tuple[int, int], rng: Generator) -> None:
    p, n = sizes
    # X'X/n has eigenvalues from 1/4 to 4, so delta = 0.4 is stable, but not if it is doubled.
    x = np.linalg.qr(rng.normal(size=(n, p)))[0] * np.sqrt(n * np.geomspace(4, 0.25, p))
    y = 10 * x.sum(axis=1) + rng.normal(size=n)
    beta = _array(f(x, y, 0.4, 1e-18, 400), p)
    rule = "in the end the residuals are orthogonal to x"
    assert_allclose((y - x @ beta) @ x / n, 0, atol=1e-6, err_msg=rule)
    early = _array(f(x, y, 0.01, 1e-18, 2), p)
    _require(np.abs(early - beta).max() > 1e-3, "two short steps cannot reach the end", early)


_PROPERTIES: dict[
    str, tuple[st.SearchStrategy[Any], Callable[[Function, Any, Generator], None]]
] = {
    "sdr": (regressions(("continuous",)), _sdr),
    "datacr": (designs(), _datacr),
    "trcor": (st.tuples(st.integers(1, 4), st.integers(8, 12)), _trcor),
    "runsim": (designs(), _runsim),
    "myknn": (neighbourhoods(), _myknn),
    "mylm_g": (st.tuples(st.integers(1, 6), st.integers(8, 40)), _mylm_g),
}
