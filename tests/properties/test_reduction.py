import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.regression.dimred import SlicedInverseReg

import pysdr
from pysdr.simulation import replicates
from pysdr.simulation.population import Population
from pysdr.testing.strategies import NUMERIC, generators, mixing, regressions, seeds, separated
from tests.harness.choices import KERNELS, kernels, settings_of_datacr

numeric = regressions(NUMERIC)


def directions(x, y, H, method):
    fit = pysdr.sdr_fit(x, y, H, method)
    assume(separated(fit.eigenvalues))
    return fit.directions


@given(generators, st.integers(1, 4), st.integers(1, 4), st.integers(4, 12))
def test_trcor_in_extreme_units_and_on_spans_of_two_sizes(rng, k, m, p):
    v1, v2 = rng.normal(size=(p, k)), rng.normal(size=(p, m))
    rebased = v1 @ mixing(rng, k) * 10.0 ** rng.integers(-300, 307, k)
    assert pysdr.trcor(rebased, v2) == pytest.approx(pysdr.trcor(v1, v2), abs=1e-10)
    assert 1 - 1e-12 <= pysdr.trcor(v1, rebased) <= 1


def test_trcor_takes_directions_in_mixed_units():
    basis = np.random.default_rng(1).normal(size=(3, 2)) * [[1e-8], [1], [1e8]]
    assert pysdr.trcor(basis, np.eye(3)[:, 1:]) == pytest.approx(1, abs=1e-12)


@given(numeric, kernels, generators)
def test_directions_follow_any_invertible_change_of_x(regression, method, rng):
    x, y, H = regression
    p = x.shape[1]
    mix, units = mixing(rng, p), 10.0 ** rng.choice([-200, -8, 0, 0, 8, 200], p)
    changed = pysdr.sdr_fit((x @ mix + rng.normal(size=p) * 10) * units, y, H, method).directions
    assert_allclose(mix @ (changed * units[:, None]), directions(x, y, H, method), atol=1e-8)


@given(numeric, kernels)
def test_directions_ignore_an_increasing_transform_of_y(regression, method):
    x, y, H = regression
    # pHd uses the values of y, so only a linear transform leaves it alone.
    changed = 3 * y + 7 if method == "phd" else np.exp(y)
    assert_allclose(directions(x, changed, H, method), directions(x, y, H, method), atol=1e-8)


@given(numeric, kernels, generators)
def test_directions_ignore_row_order(regression, method, rng):
    x, y, H = regression
    order = rng.permutation(len(x))
    assert_allclose(
        directions(x[order], y[order], H, method), directions(x, y, H, method), atol=1e-8
    )


@given(numeric, kernels)
def test_scores_are_uncorrelated_with_unit_variance(regression, method):
    x, y, H = regression
    basis = pysdr.sdr_fit(x, y, H, method).directions
    assert_allclose(np.atleast_2d(np.cov((x @ basis).T)), np.eye(basis.shape[1]), atol=1e-9)


@given(regressions())
def test_sdr_is_the_first_columns_of_sdr_fit(regression):
    assert_allclose(pysdr.sdr(*regression, 1), directions(*regression, "sir")[:, :1], atol=1e-9)


@pytest.mark.parametrize("n", [200, 100_000])
@pytest.mark.parametrize("method", KERNELS)
def test_nearly_collinear_columns_keep_their_accuracy(n, method):
    pysdr.set_seed(1)
    x, y, _ = pysdr.datacr(n, 3, model=3)
    mix = np.array([[1, 1, 0], [0, 1e-6, 0], [0, 0, 1]])
    scores = pysdr.sdr_fit(x @ mix, y, method=method).transform(x @ mix, 2)
    assert_allclose(scores, pysdr.sdr_fit(x, y, method=method).transform(x, 2), atol=1e-7)


@given(
    seeds,
    settings_of_datacr,
    st.integers(1, 9),
    st.integers(3, 12),
    st.sampled_from([1, 2000, 2**17]),
)
def test_runsim_is_the_plain_loop(seed, design, nsim, H, batch):
    pysdr.set_seed(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(replicates, "_BATCH_VALUES", batch)
        batched = [*pysdr.runsim(nsim, H=H, **design), *pysdr.rnorm(1)]
    pysdr.set_seed(seed)
    data = [pysdr.datacr(**design) for _ in range(nsim)]
    plain = [pysdr.trcor(b, pysdr.sdr(x, y, H, b.shape[1])) for x, y, b in data]
    assert_allclose(batched, [*plain, *pysdr.rnorm(1)], atol=1e-10)


def test_runsim_is_the_plain_loop_when_responses_tie(monkeypatch):
    exact = Population.data
    monkeypatch.setattr(Population, "data", lambda *a: (exact(*a)[0], exact(*a)[1].round(1)))
    pysdr.set_seed(1)
    batched = pysdr.runsim(5, model=2)
    pysdr.set_seed(1)
    data = [pysdr.datacr(model=2) for _ in range(5)]
    assert_allclose(batched, [pysdr.trcor(b, pysdr.sdr(x, y, d=2)) for x, y, b in data])


@given(seeds, st.sampled_from([4, 5, 10]), st.sampled_from([1, 2, 3]))
def test_statsmodels_finds_the_same_directions(seed, H, model):
    pysdr.set_seed(seed)
    x, y, _ = pysdr.datacr(model=model)
    theirs, ours = SlicedInverseReg(y, x).fit(slice_n=100 // H), pysdr.sdr_fit(x, y, H)
    assert_allclose(ours.eigenvalues, theirs.eigs[: H - 1], atol=1e-10)
    for k in range(2):
        assert pysdr.trcor(ours.directions[:, k], theirs.params[:, k]) == pytest.approx(1)
