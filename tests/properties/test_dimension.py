"""Seeded simulations of the methods and their tests."""

import numpy as np
import pytest
from scipy.stats import binomtest

import pysdr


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
    assert_level([fit.test()["p_value"][d] for fit in fits], 0.05)


@pytest.mark.parametrize(
    ("method", "response", "d"),
    [
        ("sir", "line", 1),
        ("save", "bowl", 1),
        ("phd", "bowl", 1),
        ("dr", "bowl", 1),
        ("dr", "none", 0),
    ],
)
def test_permutation_tests_hold_their_level(method, response, d):
    pysdr.set_seed(1)
    fits = (pysdr.sdr_fit(*simulate(200, RESPONSES[response]), 4, method) for _ in range(300))
    assert_level([fit.test(permutations=9)["p_value"][d] for fit in fits], 0.1)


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
    chosen = [fit.select_d(permutations=19 if method == "dr" else None) for fit in fits]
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
