import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pysdr
from pysdr.testing.strategies import generators, least_squares, neighbourhoods

pytestmark = pytest.mark.filterwarnings("ignore::pysdr.ConvergenceWarning")

LOOP = "b <- mylm_g(x, y, delta, epsilon, maxitr); list(b, attr(b, 'iterations'))"


@pytest.fixture(scope="module")
def boston():
    frame = pysdr.load_boston_housing2()
    return pysdr.data_matrix(frame.drop(columns=["medv", "town", "tract", "cmedv"])), frame["cmedv"]


def assert_same_run(r, agree, **arguments):
    run, (beta, steps) = pysdr.descend(**arguments), r(LOOP, **arguments)
    agree("`mylm_g`", pysdr.mylm_g(**arguments), beta, 1e-9)
    agree("`descend`: steps taken", run.iterations, steps, 0)


@given(neighbourhoods())
def test_myknn(r, agree, case):
    arguments = dict(zip(("xtest", "xtrain", "ytrain", "k"), case, strict=True))
    agree("`myknn`", pysdr.myknn(*case), r("do.call(myknn, a)", a=arguments), 1e-14)


@given(least_squares(), st.sampled_from([1e-2, 1e-4, 1e-6, 0]), st.integers(1, 1500))
def test_descent(r, agree, problem, epsilon, maxitr):
    x, y, delta = problem
    assert_same_run(r, agree, x=x, y=y, delta=delta, epsilon=epsilon, maxitr=maxitr)


def test_descent_on_boston(r, agree, boston):
    x, y = (data.to_numpy() for data in boston)
    ones = np.column_stack((np.ones(len(x)), x))
    assert_same_run(r, agree, x=ones, y=y, delta=6e-6, epsilon=1e-4, maxitr=1e5)
    x, y = pysdr.scale(x), pysdr.scale(y)
    assert_same_run(r, agree, x=x, y=y, delta=0.1, epsilon=1e-6, maxitr=1e4)
    exact = r("coef(lm(y ~ x - 1))", x=x, y=y)
    agree("`mylm_g` against `lm`, Boston", pysdr.mylm_g(x, y, 0.1, 1e-13, 1e4), exact, 1e-10)


def test_unscale_on_boston(r, agree, boston):
    x, y = boston
    beta = pysdr.mylm_g(pysdr.scale(x), pysdr.scale(y), 0.1, 1e-15, 1e5)
    exact = r("coef(lm(y ~ x))", x=x.to_numpy(), y=y)
    agree("`unscale` against `lm`, Boston", pysdr.unscale(beta, x, y), exact, 1e-10)


def test_boston_is_mlbenchs(r, agree):
    theirs = r.frame('get(data("BostonHousing2", package = "mlbench", envir = environment()))')
    ours = pysdr.load_boston_housing2()
    assert list(ours) == list(theirs)
    for name in ("town", "chas"):
        assert ours[name].cat.categories.tolist() == theirs[name].cat.categories.tolist()
    agree("`load_boston_housing2`", pysdr.data_matrix(ours), r("data.matrix(f)", f=theirs), 0)


@given(generators, st.integers(4, 40), st.integers(1, 5))
def test_scale_and_unscale(r, agree, rng, n, p):
    x = (rng.normal(size=(n, p)) + rng.normal(size=p)) * 10.0 ** rng.integers(-8, 9, p)
    y, beta = rng.normal(5, 3, n), rng.normal(size=p)
    theirs = r("unscale(beta, x, y)", beta=beta, x=x, y=y)
    sizes = np.append(1, x.std(axis=0))
    agree("`unscale`", pysdr.unscale(beta, x, y) * sizes, theirs * sizes, 1e-12)
    x[3:][rng.random((n - 3, p)) < 0.2] = np.nan
    agree("`scale`", pysdr.scale(x), r("scale(x)", x=x), 1e-12)


@given(generators, st.integers(1, 20))
def test_data_matrix(r, agree, rng, n):
    frame = pd.DataFrame(
        {
            "number": np.where(rng.random(n) < 0.2, np.nan, rng.normal(size=n)),
            "flag": rng.random(n) < 0.5,
            "text": ["c", *rng.choice(np.array(["b", "a", "10", "9", None]), n - 1)],
            "factor": pd.Categorical.from_codes(rng.integers(-1, 3, n), ["z", "x", "y", "unused"]),
        }
    )
    agree("`data_matrix`", pysdr.data_matrix(frame), r("data.matrix(f)", f=frame), 0)


@given(generators, st.integers(1, 6), st.integers(1, 6), st.booleans(), st.data())
def test_matrix(r, agree, rng, nrow, ncol, byrow, data):
    shape = data.draw(
        st.sampled_from([{}, {"nrow": nrow}, {"ncol": ncol}, {"nrow": nrow, "ncol": ncol}])
    )
    size = data.draw(st.sampled_from([1, nrow, nrow * ncol, (ncol, nrow)]))
    values = rng.normal(size=size if len(shape) != 1 else (ncol, nrow))
    arguments = {"data": values, "byrow": byrow, **shape}
    agree("`matrix`", pysdr.matrix(**arguments), r("do.call(matrix, a)", a=arguments), 0)


def assert_same_factor(r, agree, name, ours, arguments):
    arguments = {key.replace("_", "."): value for key, value in arguments.items()}
    levels, codes = r(f"f <- do.call({name}, a); list(levels(f), as.integer(f))", a=arguments)
    assert ours.categories.tolist() == levels
    agree(f"`{name}`", ours.codes + 1, np.nan_to_num(codes), 0)


@given(
    st.lists(st.text("aAbBzZéÉøß019 _-.(", max_size=4), min_size=1)
    | st.lists(st.floats(-1e6, 1e6).map(lambda v: round(v, 3)), min_size=1)
)
def test_factor_sorts_and_labels(r, agree, x):
    assert_same_factor(r, agree, "factor", pysdr.factor(x), {"x": x})


@pytest.mark.parametrize("labels", [None, "L", ["u", "v", "u"], [7, 8, 9]])
def test_factor_with_levels(r, agree, labels):
    arguments = {
        "x": [3, 1, 2, 5, np.nan],
        "levels": [3, 2, 1],
        **({"labels": labels} if labels else {}),
    }
    assert_same_factor(r, agree, "factor", pysdr.factor(**arguments), arguments)


@given(
    st.lists(st.integers(-9, 9).map(lambda v: v * 123.5), min_size=1),
    st.integers(2, 7)
    | st.lists(
        st.sampled_from([-np.inf, -247, 0, 1e-5, 1000, 1001, 1111.5, np.inf]),
        min_size=2,
        unique=True,
    ),
    st.booleans(),
    st.booleans(),
)
def test_cut(r, agree, x, breaks, include_lowest, right):
    arguments = {"x": x, "breaks": breaks, "include_lowest": include_lowest, "right": right}
    assert_same_factor(r, agree, "cut", pysdr.cut(**arguments), arguments)


@pytest.mark.parametrize("center", [True, False, [2, -1]])
@pytest.mark.parametrize("scale", [True, False, [1, 0.5]])
def test_scale_with_settings(r, agree, center, scale):
    x = np.array([[1, 5], [np.nan, 2], [4, 9]])
    agree(
        "`scale`", pysdr.scale(x, center, scale), r("scale(x, a, b)", x=x, a=center, b=scale), 1e-12
    )
