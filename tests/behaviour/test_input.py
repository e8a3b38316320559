"""Every public function, through every form of good input and every kind of bad."""

import copy
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pysdr

rng = np.random.default_rng(1)
# Small whole numbers, which every dtype holds exactly.
X = rng.integers(0, 100, (40, 3)).astype(float)
Y = X[:, 0] + rng.integers(0, 20, 40)
SIGMA, MU = np.array([[9.0, 2, 1], [2, 7, 3], [1, 3, 8]]), np.array([1.0, 2, 3])
FIT = pysdr.sdr_fit(pd.DataFrame(X), Y)


class Case(NamedTuple):
    function: object
    arguments: dict
    counts: tuple = ()
    paired: tuple = ()  # Two arguments whose rows must line up.
    follows_r: bool = False  # Missing values are no error.


def lm(x, y):
    return pysdr.lm("y ~ x", {"x": x, "y": y}).coefficients


descent = {"x": X, "y": Y, "delta": 1e-4, "epsilon": 1e-9, "maxitr": 10_000}
CASES = {
    "sdr": Case(pysdr.sdr, {"x": X, "y": Y, "H": 5, "d": 2}, ("H", "d"), ("x", "y")),
    "sdr_fit": Case(
        lambda **a: pysdr.sdr_fit(**a).directions, {"x": X, "y": Y, "H": 5}, ("H",), ("x", "y")
    ),
    "sdr_fit, phd": Case(
        lambda **a: pysdr.sdr_fit(**a, method="phd").eigenvalues, {"x": X, "y": Y}
    ),
    **{
        f"sdr_fit, {m}": Case(
            lambda m=m, **a: pysdr.sdr_fit(**a, method=m).directions,
            {"x": X, "y": Y, "d": 1},
            ("d",),
        )
        for m in ("mave", "sparse")
    },
    "transform": Case(FIT.transform, {"x": X, "d": 2}, ("d",)),
    "test": Case(lambda **a: FIT.test(**a)["p_value"], {"permutations": 9}, ("permutations",)),
    "trcor": Case(pysdr.trcor, {"v1": X, "v2": Y}, (), ("v1", "v2")),
    "datacr": Case(
        lambda **a: pysdr.datacr(**a).y,
        {"n": 9, "p": 3, "si": 0.5, "model": 2},
        ("n", "p", "model"),
    ),
    "runsim": Case(
        pysdr.runsim,
        {"nsim": 2, "n": 30, "p": 3, "H": 4, "si": 0.5, "model": 2, "v": 0.5},
        ("nsim", "n", "p", "H", "model"),
    ),
    "study": Case(
        lambda **a: pysdr.study(**a)["mean"],
        {"nsim": 2, "n": 30, "H": 3, "si": 0.5},
        ("nsim", "n", "H"),
    ),
    "myknn": Case(
        pysdr.myknn,
        {"xtest": X[:9] + 1, "xtrain": X, "ytrain": Y, "k": 3},
        ("k",),
        ("xtrain", "ytrain"),
    ),
    "mylm_g": Case(pysdr.mylm_g, descent, ("maxitr",), ("x", "y")),
    "descend": Case(lambda **a: pysdr.descend(**a).loss, descent, ("maxitr",), ("x", "y")),
    "unscale": Case(pysdr.unscale, {"beta": MU, "x": X, "y": Y}, (), ("x", "y")),
    "runif": Case(pysdr.runif, {"n": 5, "min": MU, "max": MU + 5}, ("n",)),
    "rnorm": Case(pysdr.rnorm, {"n": 5, "mean": MU, "sd": MU}, ("n",)),
    "rexp": Case(pysdr.rexp, {"n": 5, "rate": MU}, ("n",)),
    "rgamma": Case(pysdr.rgamma, {"n": 5, "shape": MU, "scale": 0.5}, ("n",)),
    "rchisq": Case(pysdr.rchisq, {"n": 5, "df": MU, "ncp": 0.5}, ("n",)),
    "rt": Case(pysdr.rt, {"n": 5, "df": MU, "ncp": MU}, ("n",)),
    "rpois": Case(pysdr.rpois, {"n": 5, "lambda_": MU}, ("n",)),
    "rbinom": Case(pysdr.rbinom, {"n": 5, "size": MU, "prob": 0.5}, ("n",)),
    "sample": Case(pysdr.sample, {"x": 9, "size": 4.5}, ("x",)),
    "sample, prob": Case(pysdr.sample, {"x": 40, "prob": Y}),
    "cut": Case(lambda **a: pysdr.cut(**a).codes, {"x": Y, "breaks": 3}, follows_r=True),
    "factor": Case(lambda **a: pysdr.factor(**a).codes, {"x": Y}, follows_r=True),
    "matrix": Case(
        pysdr.matrix, {"data": Y, "nrow": 8, "ncol": 5}, ("nrow", "ncol"), follows_r=True
    ),
    "mvrnorm": Case(pysdr.mvrnorm, {"n": 4, "mu": MU, "Sigma": SIGMA}, ("n",), ("Sigma", "mu")),
    "rmvnorm": Case(pysdr.rmvnorm, {"n": 4, "mean": MU, "sigma": SIGMA}, ("n",), ("sigma", "mean")),
    "scale": Case(pysdr.scale, {"x": X}, follows_r=True),
    "data_matrix": Case(pysdr.data_matrix, {"frame": X}, follows_r=True),
    "lm": Case(lm, {"x": X, "y": Y}, (), ("x", "y"), follows_r=True),
}


def labelled(array):
    return pd.DataFrame(array) if array.ndim == 2 else pd.Series(array)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def with_value(array, value, dtype=float):
    array = array.astype(dtype)
    array[(1,) * array.ndim] = value
    return array


GOOD = {
    "list": np.ndarray.tolist,
    "tuple": lambda a: tuple(a.tolist()),
    **{
        dtype: lambda a, t=dtype: a.astype(t)
        for dtype in ("uint8", "int64", "float16", "float32", ">f8", "longdouble", "object")
    },
    "decimals": np.frompyfunc(Decimal, 1, 1),
    "fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a[::-1], 2, axis=0)[::-2],
    "read-only": read_only,
    "column": lambda a: a.reshape(len(a), -1),
    "np.matrix": lambda a: a.reshape(len(a), -1).view(np.matrix),
    "nothing masked": lambda a: np.ma.masked_array(a, False),
    "pandas": labelled,
    "frame": pd.DataFrame,
    "polars": lambda a: pl.DataFrame(a, orient="row") if a.ndim == 2 else pl.Series(a),
    "pyarrow": lambda a: pa.table(list(a.T), list("abc")) if a.ndim == 2 else pa.chunked_array([a]),
    **{f"pandas {t}": lambda a, t=t: labelled(a).astype(t) for t in ("Int64", "Float32", "object")},
}
BAD = {
    "nan": (lambda a: with_value(a, np.nan), "missing value at row 1"),
    "None": (lambda a: with_value(a, None, object).tolist(), "missing value at row 1"),
    "NA": (lambda a: labelled(with_value(a, np.nan)).astype("Float64"), "missing value at row 1"),
    "masked": (lambda a: np.ma.masked_equal(with_value(a, -9), -9), "missing value at row 1"),
    "infinite": (lambda a: with_value(a, -np.inf), "infinite value at row 1"),
    "text": (lambda a: with_value(a, "n/a", object).tolist(), "text.* at row [01]"),
    "categories": (lambda a: labelled(a).astype("category"), "category"),
    "complex": (lambda a: a + 1j, "complex"),
    "dates": (lambda a: a.astype(int).astype("datetime64[D]"), "datetime"),
    "ragged": (lambda a: [[1, 2], [3]], "equal length"),
    "empty": (lambda a: a[:0], "shape"),
    "three axes": (lambda a: np.ones((len(a), 2, 2)), "shape"),
    "a set": (lambda a: {1.0, 2.0}, "set"),
}
MISSING = ("nan", "None", "NA", "masked")
# Forms that are bad elsewhere, and have a meaning here.
MEANINGFUL = {
    ("sdr", "y"): ["categories"],
    ("sdr_fit", "y"): ["categories"],
    **{(f"sdr_fit, {m}", "y"): ["categories"] for m in ("phd", "mave", "sparse")},
    ("matrix", "data"): ["three axes", "infinite"],
    ("scale", "x"): ["infinite"],
    ("data_matrix", "frame"): ["infinite", "categories", "empty", "dates"],
    ("lm", "y"): ["categories", "dates"],
    ("cut", "x"): ["infinite"],
    ("factor", "x"): ["categories", "dates", "infinite"],
}


def arguments_of(kind):
    return [
        (f, name)
        for f, case in CASES.items()
        for name, value in case.arguments.items()
        if type(value) is kind
    ]


COUNTS = [(f, name) for f, case in CASES.items() for name in case.counts]


def result(function, **changes):
    pysdr.set_seed(1)
    case = CASES[function]
    return np.asarray(case.function(**{**case.arguments, **changes}), float)


def assert_refused(function, cause, **changes):
    """The error names the arguments and the cause, and no random number was used."""
    with pytest.raises((ValueError, TypeError), match=cause) as caught:
        result(function, **changes)
    assert all(caught.match(rf"\b{name}\d?\b") for name in changes)
    after = pysdr.runif(1)
    pysdr.set_seed(1)
    assert after == pysdr.runif(1)


def test_every_public_function_has_a_case():
    functions = {name for name in pysdr.__all__ if name.islower()}
    assert functions - set(CASES) == {"set_seed", "load_boston_housing2"}


@pytest.mark.parametrize("form", GOOD)
@pytest.mark.parametrize(("function", "name"), arguments_of(np.ndarray))
def test_good_arrays(function, name, form):
    value = GOOD[form](CASES[function].arguments[name].copy())
    before = copy.deepcopy(value)
    assert_allclose(result(function, **{name: value}), result(function), rtol=1e-10)
    assert_array_equal(np.asarray(value), np.asarray(before))


@pytest.mark.parametrize(
    ("function", "name", "form"),
    [
        (*argument, form)
        for argument in arguments_of(np.ndarray)
        for form in BAD
        if form not in MEANINGFUL.get(argument, ())
    ],
)
def test_bad_arrays(function, name, form):
    spoil, cause = BAD[form]
    clean = CASES[function].arguments[name]
    if CASES[function].follows_r and form in MISSING:
        expected = result(function, **{name: with_value(clean, np.nan)})
        assert_allclose(result(function, **{name: spoil(clean)}), expected, rtol=1e-10)
    else:
        assert_refused(function, cause, **{name: spoil(clean)})


@pytest.mark.parametrize("form", [float, np.int16, np.uint64, np.float32, np.array])
@pytest.mark.parametrize(("function", "name"), COUNTS)
def test_good_counts(function, name, form):
    value = form(CASES[function].arguments[name])

    assert_array_equal(result(function, **{name: value}), result(function))


@pytest.mark.parametrize("value", [-1, 2.5, np.nan, np.inf, 10**400, "ten", True, 2j], ids=range(8))
@pytest.mark.parametrize(("function", "name"), COUNTS)
def test_bad_counts(function, name, value):
    assert_refused(function, "must .*; got", **{name: value})


@pytest.mark.parametrize("value", [-1.5, np.nan, np.inf, "0.5", 2j])
@pytest.mark.parametrize(("function", "name"), arguments_of(float))
def test_bad_numbers(function, name, value):
    assert_refused(function, "must .*; got", **{name: value})


@pytest.mark.parametrize("function", [f for f, case in CASES.items() if case.paired])
def test_rows_that_do_not_line_up(function):
    case = CASES[function]
    first, second = (labelled(case.arguments[name]) for name in case.paired)
    assert_refused(function, str(len(second) - 1), **{case.paired[1]: second[:-1]})
    changes = dict(zip(case.paired, (first, second[::-1]), strict=True))
    assert_refused(function, "different orders", **changes)
    other_labels = {case.paired[1]: second.set_axis(second.index + 100)}
    assert_allclose(result(function, **{**changes, **other_labels}), result(function), rtol=1e-10)


NAMED = pd.DataFrame(X, columns=["a", "b", "c"])


@pytest.mark.parametrize(
    ("function", "changes", "cause"),
    [
        ("sdr", {"y": np.ones(40)}, "constant"),
        ("sdr", {"y": ["a"] * 40}, "constant: every value is 'a'"),
        ("sdr", {"y": Y.astype(str)}, "an ID, or numbers read as text"),
        ("sdr", {"y": ["a", "b", None, "a"] * 10}, "missing value at row 2"),
        (
            "sdr",
            {"y": pd.Series(["a", "b", None, "a"] * 10, dtype="category")},
            "missing value at row 2",
        ),
        (
            "sdr",
            {"y": pd.Series([True, False, None, True] * 10, dtype="boolean")},
            "missing value at row 2",
        ),
        ("sdr", {"x": X * 1e-310}, "too small"),
        ("sdr", {"d": 4}, r"min\(p, slices - 1\) = 3"),
        ("sdr", {"H": 1}, "at least 2"),
        ("sdr", {"x": NAMED.assign(b=0.1)}, "column 'b' is constant"),
        ("sdr", {"x": NAMED.assign(b=[0.3, 0.1 + 0.2] * 20)}, "column 'b' is constant"),
        ("sdr", {"x": NAMED.assign(b=NAMED.a / 3 + 1e9)}, "'b' is a linear function of column 'a'"),
        ("sdr", {"x": NAMED.assign(b="text")}, "text 'text' at row 0, column 'b'"),
        ("sdr", {"x": rng.normal(size=(40, 40))}, "n = 40 and p = 40"),
        ("sdr_fit", {"x": X[:, [0, 1, 0, 2]]}, "column 2 is a linear function of column 0;"),
        ("sdr_fit", {"method": "pca"}, "'sir', 'save', 'phd', 'dr'"),
        ("sdr_fit, phd", {"y": X @ MU}, "exact linear function"),
        ("sdr_fit, phd", {"y": list("abcd") * 10}, "4 classes"),
        ("transform", {"x": X[:, :2]}, "the 3 columns"),
        ("transform", {"x": pd.DataFrame(X)[[1, 0, 2]]}, "different orders"),
        ("transform", {"d": 4}, "at most 3"),
        ("trcor", {"v1": X[:, [0, 1, 0]]}, "column 2 is zero or a combination"),
        ("trcor", {"v2": np.zeros(40)}, "column 0 is zero"),
        ("trcor", {"v1": np.eye(40, 41)}, "41 columns of length 40"),
        ("datacr", {"depend": "FALSE"}, "True or False"),
        ("datacr", {"v": 1}, "between -1 and 1"),
        ("datacr", {"n": 10**12}, "needs about [0-9,.]+ GB"),
        ("runsim", {"H": 30}, "every slice has one row"),
        ("runsim", {"H": 2}, "at least 3 for model 2"),
        ("runsim", {"n": 3}, "greater than p"),
        ("runsim", {"nsim": 10**12}, "GB"),
        ("runsim", {"n": 10**12}, "GB"),
        ("study", {"sigma": 1}, "no setting"),
        ("study", {"n": []}, "non-empty list"),
        ("study", {"seed": 2**31}, "at most"),
        ("study", {"executor": 4}, "Executor"),
        ("myknn", {"k": 41}, "at most the 40 rows"),
        ("myknn", {"xtest": [1, 2]}, "the 3 columns"),
        ("myknn", {"xtest": NAMED[["b", "a", "c"]], "xtrain": NAMED}, "different orders"),
        ("myknn", {"xtest": NAMED.iloc[0, ::-1], "xtrain": NAMED}, "different orders"),
        (
            "myknn",
            {"xtest": NAMED.rename(columns={"c": "y"}), "xtrain": NAMED},
            "'y' in place of 'c'",
        ),
        ("myknn", {"xtest": X * 1e200, "xtrain": X * 1e200}, "float64"),
        ("myknn", {"xtest": X * 1e-200, "xtrain": X * 1e-200}, "float64"),
        ("mylm_g", {"delta": 0.1}, "largest stable delta .* scale"),
        ("mylm_g", {"delta": 0}, "positive"),
        ("mylm_g", {"x": X * 1e200}, "float64"),
        ("unscale", {"beta": [1, 2, 3, 4]}, "no intercept"),
        ("unscale", {"x": NAMED.assign(c=0.1)}, "column 'c' is constant"),
        ("unscale", {"beta": NAMED.iloc[0, ::-1], "x": NAMED}, "different orders"),
        ("runif", {"min": 1, "max": 0}, "at least"),
        ("rnorm", {"sd": [1, -1]}, "at least 0"),
        ("rnorm", {"n": 1e12}, "GB"),
        ("sample", {"size": 10}, "unless replace"),
        ("sample", {"x": NAMED}, "To sample rows"),
        ("sample", {"x": []}, "0 items"),
        ("sample, prob", {"prob": -Y}, "at least 0"),
        ("sample, prob", {"prob": Y > 50}, "40 positive"),
        ("rbinom", {"prob": 1.5}, "at most 1"),
        ("rbinom", {"size": 2.5}, "whole number"),
        ("rgamma", {"rate": 2}, "not both"),
        ("rt", {"df": 0}, "above 0"),
        ("cut", {"breaks": [1, 1]}, "distinct"),
        ("scale", {"center": 2}, "each of the 3 columns"),
        ("matrix", {"nrow": 7}, "whole number of times"),
        ("matrix", {"nrow": 8 * 10**12}, "GB"),
        ("mvrnorm", {"Sigma": np.triu(SIGMA)}, "symmetric"),
        ("rmvnorm", {"sigma": SIGMA - 6 * np.eye(3)}, "positive semi-definite"),
    ],
)
def test_particular_causes(function, changes, cause):
    assert_refused(function, cause, **changes)


@pytest.mark.parametrize("seed", [2**31, -(2**31), 1.5, "1", np.nan])
def test_a_bad_seed_leaves_the_stream(seed):
    pysdr.set_seed(1)
    with pytest.raises((ValueError, TypeError), match="seed must"):
        pysdr.set_seed(seed)
    assert pysdr.runif(1) == result("runif", n=1, min=0, max=1)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: pysdr.sdr(X, Y), "d"),
        (pysdr.datacr, "model"),
        (lambda: pysdr.datacr(model=1, depend=True), "v"),
        (pysdr.runsim, "model"),
    ],
)
def test_a_missing_argument_is_named(call, name):
    with pytest.raises(TypeError, match=f"missing required argument: '{name}'"):
        call()


def test_a_simulation_that_fails_midway_leaves_the_stream():
    with pytest.raises(ValueError, match="collinear"):
        result("runsim", depend=True, v=1 - 1e-16)
    assert pysdr.runif(1) == result("runif", n=1, min=0, max=1)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: pysdr.rnorm(150_000),
        lambda: pysdr.runif(150_000),
        lambda: pysdr.sample(3000),
        lambda: pysdr.datacr(model=1).y,
        lambda: pysdr.runsim(250, model=1),
    ],
)
def test_threads_share_out_the_draws_of_one_thread(draw):
    pysdr.set_seed(1)
    alone = sorted(draw().tobytes() for _ in range(12))
    pysdr.set_seed(1)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: draw().tobytes(), range(12))) == alone
