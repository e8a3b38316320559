from collections import defaultdict

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pysdr
from pysdr.random.stream import current_stream
from pysdr.testing.strategies import generators, mixing, seeds
from tests.environment import X86
from tests.harness.choices import settings_of_datacr
from tests.parity.streams import assert_same_state, start

counts = st.integers(0, 40) | st.integers(600, 700)
locations = st.lists(st.floats(-1e3, 0), min_size=1, max_size=4)
spreads = st.lists(st.sampled_from([0, 0.5, 1, 1e3]), min_size=1, max_size=4)
populations = st.integers(1, 300) | st.sampled_from(
    [2**15, 2**15 + 1, 2**16, 2**16 + 1, 10**7 + 1, 2**31 - 1, 2**31, 2**32 + 1, 4 * 10**15]
)


@st.composite
def samples(draw):
    m, replace = draw(populations), draw(st.booleans())
    size = draw(st.floats(0, 400 if replace else min(m, 400)))
    return {"x": m, "size": size, "replace": replace}


def parameter(*values):
    """A boundary of an algorithm's regimes, or a number among them; or a few of those."""
    one = st.sampled_from(values) | st.floats(min(filter(None, values)), sorted(values)[-2])
    return one | st.lists(one, min_size=1, max_size=5)


def draws(name, **parameters):
    return st.tuples(st.just(name), st.fixed_dictionaries({"n": counts, **parameters}))


@st.composite
def weighted_samples(draw):
    rng, m, replace = (
        draw(generators),
        draw(st.sampled_from([2, 7, 200, 201, 500])),
        draw(st.booleans()),
    )
    kinds = [rng.random(m), np.ones(m), rng.integers(0, 4, m), rng.random(m) ** 8]
    prob = draw(st.sampled_from(kinds)) + np.eye(m)[0] * draw(st.integers(0, 1))
    assume(prob.any())
    size = draw(st.integers(0, 99 if replace else np.count_nonzero(prob)))
    return {"x": m, "size": size, "replace": replace, "prob": prob}


shapes = parameter(0, 0.01, 1 - 1e-12, 1, 3.686, 3.687, 13.022, 13.023, 1e8)
freedoms, rates = parameter(0.1, 1, 2, 30, 1e6), parameter(0.1, 1, 7, 1e9)
sizes = st.sampled_from([0, 1, 2, 59, 60, 61, 300, 10**4, 2**31 - 2])
calls = st.one_of(
    draws("rexp", rate=rates),
    draws("rgamma", shape=shapes, rate=rates),
    draws("rgamma", shape=shapes, scale=parameter(0, 0.5, 3, 9)),
    draws("rchisq", df=shapes),
    draws("rchisq", df=shapes, ncp=parameter(0, 0.5, 20, 50)),
    draws("rt", df=freedoms | st.just([np.inf, 3])),
    draws("rt", df=freedoms, ncp=locations),
    draws("rpois", lambda_=parameter(0, 1e-9, 1, 10 - 1e-12, 10, 60, 1e12)),
    draws(
        "rbinom",
        size=sizes | st.lists(sizes, min_size=1, max_size=3),
        prob=parameter(0, 1e-8, 0.1, 0.5, 0.999, 1),
    ),
    st.tuples(st.just("sample"), weighted_samples()),
    st.tuples(
        st.just("runif"), st.fixed_dictionaries({"n": counts, "min": locations, "max": spreads})
    ),
    st.tuples(
        st.just("rnorm"), st.fixed_dictionaries({"n": counts, "mean": locations, "sd": spreads})
    ),
    st.tuples(st.just("sample"), samples()),
    st.tuples(st.just("sample"), st.fixed_dictionaries({"x": st.integers(1, 600)})),
    st.tuples(st.just("datacr"), settings_of_datacr),
)
# On ARM, R's compiler fuses multiplication and addition.
TOLERANCES = defaultdict(lambda: 0 if X86 else 1e-14, datacr=1e-12)


def in_r(r, name, arguments):
    named = {key.rstrip("_"): value for key, value in arguments.items()}
    return r(f"unlist(do.call({name}, arguments))", arguments=named)


@pytest.fixture(scope="module", autouse=True)
def _restore_sample_kind(r):
    yield
    start(r, 1)


@given(seeds, st.sampled_from(["Rejection", "Rounding"]), st.lists(calls, min_size=3, max_size=10))
def test_interleaved_calls(r, agree, seed, kind, calls):
    start(r, seed, kind)
    for name, arguments in calls:
        ours = getattr(pysdr, name)(**arguments)
        theirs = in_r(r, name, arguments)
        if name == "datacr":
            ours = np.concatenate([part.ravel("F") for part in ours])
        agree(f"`{name}`", ours, theirs, TOLERANCES[name])
    assert_same_state(r, agree)


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("runif", {"n": 200_001}),
        ("rnorm", {"n": 200_001}),
        ("rexp", {"n": 200_001}),
        *[("rgamma", {"n": 100_000, "shape": a}) for a in (0.3, 1, 2.5, 5, 20)],
        ("rgamma", {"n": 5000, "shape": [0.5, 1, 4, 0, 30]}),
        ("rt", {"n": 50_000, "df": 3}),
        *[("rpois", {"n": 100_000, "lambda_": mu}) for mu in (9.9, 10, 1e4, [0.5, 9])],
        ("rpois", {"n": 5000, "lambda_": [3] * 40 + [0, 12]}),
        *[("rbinom", {"n": 100_000, "size": m, "prob": 0.7}) for m in (1, 99, 100, 1000, 1e9)],
        ("rbinom", {"n": 100_000, "size": 1, "prob": [0.1, 0.5, 0.8]}),
        ("sample", {"x": 70_000, "size": 9999, "replace": True, "prob": np.arange(70_000) % 9}),
        ("sample", {"x": 3000, "prob": 1 + np.arange(3000) % 9}),
        ("sample", {"x": 140_000}),
        ("sample", {"x": 70_000, "size": 150_000, "replace": True}),
        ("sample", {"x": 10**7, "size": 20_000}),
        ("sample", {"x": 10**7 + 1, "size": 20_000}),
        ("sample", {"x": [2.5, -1, 7, 7]}),
    ],
)
def test_long_draws(r, agree, name, arguments, kind):
    start(r, 0, kind)
    theirs = in_r(r, name, arguments)
    agree(f"`{name}`", getattr(pysdr, name)(**arguments), theirs, TOLERANCES[name])
    assert_same_state(r, agree)


@pytest.mark.parametrize("name", ["runif", "rnorm", "rexp"])
def test_a_zero_word_is_nudged(r, name):
    start(r, 1)
    state = current_stream().generator.state
    state["state"]["key"][1:3], state["state"]["pos"] = 0, 1
    current_stream().generator.state = state
    r("assign('.Random.seed', replace(globalenv()$.Random.seed, 2:5, c(1L, 0L, 0L, 0L)), 1)")
    np.testing.assert_allclose(getattr(pysdr, name)(2), r(f"{name}(2)"), rtol=1e-14)


@st.composite
def covariances(draw):
    rng, p, v = (
        draw(generators),
        draw(st.integers(1, 32) | st.sampled_from([33, 60, 61, 120, 200])),
        draw(st.floats(0.05, 0.9)),
    )
    root, lags = mixing(rng, p), np.abs(np.subtract.outer(range(p), range(p)))
    patterns = [v**lags, v ** np.minimum(lags, 1), np.eye(p), np.diag(rng.uniform(1, 9, p))]
    return draw(st.sampled_from([root @ root.T, *patterns])) * draw(st.sampled_from([1, 1e-8, 1e8]))


@given(seed=seeds, n=st.integers(1, 30), sigma=covariances())
@pytest.mark.parametrize("name", ["MASS::mvrnorm", "mvtnorm::rmvnorm"])
def test_multivariate_normal(stock_r, agree, name, seed, n, sigma):
    start(stock_r, seed)
    mean, ours = np.arange(len(sigma)), name.split("::")[1]
    theirs = stock_r(f"matrix({name}(n, mean, sigma), n)", n=n, mean=mean, sigma=sigma)
    agree(f"`{ours}`", getattr(pysdr, ours)(n, mean, sigma), theirs, 1e-11)
    assert_same_state(stock_r, agree)


@given(seeds, covariances())
def test_mvrnorm_on_any_processor_differs_only_by_eigenvector_signs(r, agree, seed, sigma):
    """Equal eigenvalues allow a rotation too, so compare each row's length in each eigenspace."""
    values, axes = np.linalg.eigh(sigma)
    spaces = np.flatnonzero(np.diff(values, prepend=-np.inf) > 1e-4 * values[-1])
    assume(
        np.ptp(values - np.repeat(values[spaces], np.diff([*spaces, len(values)])))
        < 1e-13 * values[-1]
    )
    start(r, seed)
    both = pysdr.mvrnorm(9, values * 0, sigma), r("MASS::mvrnorm(9, mu, S)", mu=values * 0, S=sigma)
    lengths = [np.add.reduceat((draws @ axes) ** 2, spaces, axis=1) for draws in both]
    agree("`mvrnorm`, up to signs", *lengths, 1e-11)


def test_mvrnorm_with_a_singular_sigma(r, agree):
    root = mixing(np.random.default_rng(1), 3)[:, :2]
    sigma, axes = root @ root.T, np.linalg.svd(root, full_matrices=False)[0]
    start(r, 1)
    ours = pysdr.mvrnorm(9, np.zeros(3), sigma) @ axes
    theirs = r("MASS::mvrnorm(9, numeric(3), sigma)", sigma=sigma) @ axes
    agree("`mvrnorm`, up to signs", ours * np.sign(ours[0] * theirs[0]), theirs, 1e-11)


def test_draws_are_the_same_where_numpys_log_is_not_cs(r, agree, monkeypatch):
    monkeypatch.setattr("pysdr.random.libm._same", lambda *functions: False)
    start(r, 1)
    agree("`rnorm`", pysdr.rnorm(999), r("rnorm(999)"), TOLERANCES["rnorm"])
    agree("`rgamma`", pysdr.rgamma(999, 0.5), r("rgamma(999, 0.5)"), TOLERANCES["rgamma"])
