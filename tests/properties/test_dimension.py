"""Seeded simulations of the methods and their tests."""

import numpy as np
import pytest
from scipy.stats import binom, binomtest, chi2

import pysdr
from pysdr.reduction.predictors import chi_squared_sum_tail
from tests.properties.scenarios import METHODS, PREDICTORS, share_right


def simulate(n, response):
    x = pysdr.matrix(pysdr.rnorm(4 * n), n)
    return x, response(*x.T[:2]) + pysdr.rnorm(n, sd=0.5)


def assert_level(p_values, alpha):
    rejections = int(np.count_nonzero(np.array(p_values) <= alpha))
    assert binomtest(rejections, len(p_values), alpha).pvalue > 0.001, rejections


RESPONSES = {
    "none": lambda x1, x2: 0 * x1,
    "line": lambda x1, x2: x1,
    "bowl": lambda x1, x2: x1**2,
    "ratio": lambda x1, x2: x1 / (0.5 + (x2 + 1) ** 2),
    "saddle": lambda x1, x2: x1 * x2,
}


@pytest.mark.parametrize(
    ("method", "response", "d"),
    [
        ("sir", "none", 0),
        ("sir", "line", 1),
        ("save", "none", 0),
        ("save", "bowl", 1),
        ("phd", "none", 0),
        ("phd", "bowl", 1),
    ],
)
def test_chi_squared_tests_hold_their_level(method, response, d):
    pysdr.set_seed(1)
    fits = (pysdr.sdr_fit(*simulate(2000, RESPONSES[response]), 5, method) for _ in range(800))
    assert_level([fit.test(0)["p_normal"][d] for fit in fits], 0.05)


def assert_reaches(share, runs, target):
    """A true share of ``target`` gives one this low less than once in 1,000."""
    assert binom.cdf(round(share * runs), runs, target) > 0.001, share


@pytest.mark.parametrize("response", ["noise", "noise, two classes"])
@pytest.mark.parametrize("method", METHODS)
def test_noise_has_no_direction(method, response):
    runs = 8 if method in ("mave", "sparse") else 30
    shares = [share_right(method, response, x, runs, 19, n=150) for x in PREDICTORS]
    assert np.mean(shares) >= 0.9
    assert_reaches(min(shares), runs, 0.93)


@pytest.mark.parametrize(
    ("method", "response", "predictors", "target"),
    [
        ("save", "x1²", "exponential", 0.93),
        ("save", "x1²", "lognormal", 0.82),
        ("save", "x1²", "t5", 0.9),
        ("phd", "x1²", "normal", 0.9),
        ("dr", "x1²", "normal", 0.9),
        ("sir", "x1 + x2", "curved", 0.93),
    ],
)
def test_one_direction_is_found_on_awkward_predictors(method, response, predictors, target):
    assert_reaches(share_right(method, response, predictors, 60, 59), 60, target)


@pytest.mark.parametrize("predictors", PREDICTORS)
@pytest.mark.parametrize("classes", [False, True])
def test_the_test_of_a_predictor_holds_its_level(predictors, classes):
    rng, p_values = np.random.default_rng(1), []
    for _ in range(300):
        x = PREDICTORS[predictors](rng, (300, 4))
        y = x[:, 0] + rng.normal(size=300)
        p_values.append(
            pysdr.sdr_fit(x, y > 1 if classes else y).test_predictors()["p_value"].iloc[-1]
        )
    rejections = np.count_nonzero(np.array(p_values) <= 0.05)
    assert 1 <= rejections <= binom.ppf(0.999, 300, 0.05)


@pytest.mark.parametrize("df", [1, 2, 9, 80, 900])
@pytest.mark.parametrize("tail", [1 - 1e-6, 0.9, 0.5, 0.05, 1e-8, 1e-100])
def test_a_sum_of_chi_squareds_with_equal_weights(df, tail):
    weights = np.append(np.full(df, 3.0), [0, 0])
    assert chi_squared_sum_tail(weights, 3 * chi2.isf(tail, df)) == pytest.approx(
        tail, rel=1e-6, abs=0
    )


def test_a_sum_of_chi_squareds_with_unequal_weights():
    """Two pairs of equal weights are two exponentials, whose sum has a closed form."""
    for x in (0.1, 5, 90):
        expected = (5 * np.exp(-x / 10) - 0.2 * np.exp(-x / 0.4)) / 4.8
        assert chi_squared_sum_tail(np.array([5, 5, 0.2, 0.2]), x) == pytest.approx(expected)


def test_mave_and_sparse_reach_their_accuracy():
    assert (pysdr.study(method="mave")["mean"] >= [0.997, 0.975, 0.97]).all()
    wide = pysdr.study(nsim=100, p=200, depend=True, v=0.5, model=[1, 2], method="sparse")
    assert (wide["mean"] >= [0.97, 0.55]).all()


def test_folds_do_not_copy_each_other_when_x_and_y_are_both_discrete():
    assert_reaches(share_right("mave", "noise, two classes", "binary", 25, n=400), 25, 0.97)


def test_sparse_chooses_d_when_p_exceeds_n():
    pysdr.set_seed(1)
    samples = (pysdr.datacr(100, 200, model=1)[:2] for _ in range(30))
    chosen = [pysdr.sdr_fit(*sample, method="sparse").select_d() for sample in samples]
    assert_reaches(chosen.count(1) / 30, 30, 0.95)


def test_mave_is_not_misled_by_a_predictor_that_is_a_curve_of_another():
    rng = np.random.default_rng(1)
    x = PREDICTORS["curved"](rng, (400, 6))
    fit = pysdr.sdr_fit(x, x[:, 0] ** 2 + rng.normal(size=400) / 2, method="mave", d=1)
    assert pysdr.trcor(np.eye(6)[0], fit.directions) > 0.98


@pytest.mark.parametrize(("model", "d", "target"), [(1, 1, 0.95), (2, 2, 0.9), (3, 2, 0.7)])
def test_mave_chooses_d(model, d, target):
    pysdr.set_seed(1)
    chosen = [
        pysdr.sdr_fit(*pysdr.datacr(model=model)[:2], method="mave").select_d() for _ in range(30)
    ]
    assert_reaches(chosen.count(d) / 30, 30, target)


@pytest.mark.parametrize("method", ["mave", "sparse"])
@pytest.mark.parametrize("n", [100, 700])
def test_the_new_methods_ignore_units_and_the_order_of_rows(method, n):
    pysdr.set_seed(1)
    (x, y, _), units, order = (
        pysdr.datacr(n, 5, model=2),
        10.0 ** np.arange(-8, 9, 4),
        pysdr.sample(n) - 1,
    )
    plain = pysdr.sdr_fit(x, y, method=method)
    other = pysdr.sdr_fit((x[order] + 7) * units, 1e9 * y[order] + 5, method=method)
    np.testing.assert_allclose(other.directions * units[:, None], plain.directions, atol=1e-7)
    np.testing.assert_allclose(np.cov(plain.transform(x).T), np.eye(plain.select_d()), atol=1e-9)


@pytest.mark.parametrize(
    ("method", "response", "d"),
    [
        ("sir", "line", 1),
        ("sir", "ratio", 2),
        ("save", "saddle", 2),
        ("phd", "bowl", 1),
        ("phd", "saddle", 2),
        ("dr", "ratio", 2),
    ],
)
def test_select_d_finds_the_dimension(method, response, d):
    pysdr.set_seed(1)
    fits = (pysdr.sdr_fit(*simulate(1000, RESPONSES[response]), 5, method) for _ in range(30))
    chosen = [fit.select_d(permutations=19, seed=i) for i, fit in enumerate(fits)]
    assert chosen.count(d) >= 25


def test_second_moments_see_what_sir_cannot():
    pysdr.set_seed(1)
    samples = [simulate(400, RESPONSES["bowl"]) for _ in range(50)]
    accuracy = {
        method: np.mean(
            [
                pysdr.trcor([1, 0, 0, 0], pysdr.sdr_fit(*s, 5, method).directions[:, 0])
                for s in samples
            ]
        )
        for method in ("sir", "save", "phd", "dr")
    }
    assert accuracy.pop("sir") < 0.5
    assert min(accuracy.values()) > 0.97
