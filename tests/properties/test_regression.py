import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsRegressor

import pysdr
from pysdr.neighbours import scan, screen, search, tree
from pysdr.neighbours.job import Job
from pysdr.testing.strategies import POINTS, generators, least_squares, neighbourhoods, points

pytestmark = pytest.mark.filterwarnings("ignore::pysdr.ConvergenceWarning")


def stable_sort(test, train, k):
    distances = sum((test[:, None, j] - train[:, j]) ** 2 for j in range(train.shape[1]))
    return distances.argsort(kind="stable")[:, :k]


def assert_same_sets(found, expected):
    assert_array_equal(np.sort(found), np.sort(expected))


def searched(test, train, k):
    found = np.full((len(test), k), -1)
    search.search(test, train, k, found.__setitem__)
    return found


@given(neighbourhoods())
def test_a_constant_response_is_predicted_exactly(case):
    assert (pysdr.myknn(*case._replace(ytrain=np.full(len(case.ytrain), 0.1))) == 0.1).all()


@pytest.mark.parametrize("strategy", search.STRATEGIES[1:], ids=lambda s: s.run.__name__)
@given(neighbourhoods(largest_n=400))
def test_what_any_strategy_settles_is_a_stable_sort(strategy, case):
    test, train, _, k = case
    found = np.full((len(test), k), -1)
    job = Job(test, train, k, found.__setitem__)
    job.prepare()
    with pytest.MonkeyPatch.context() as patch:  # Small tiles, to reach the code for large inputs.
        patch.setattr(screen, "_TILE_ROWS", 8)
        patch.setattr(scan, "_SHARD_VALUES", 1)
        patch.setattr(tree, "_SCREEN_A_PAIR", 1e9)
        strategy.run(job)
    scan.scan(job)
    assert_same_sets(found, stable_sort(test, train, k))


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.parametrize(
    ("n", "m", "p", "k"),
    [
        (9000, 300, 12, 5),
        (2500, 3000, 2, 7),
        (9000, 3, 6, 300),
        (60000, 10, 20, 5),
        (30000, 40, 3, 2),
    ],
)
def test_large_searches_are_a_stable_sort(kind, n, m, p, k):
    train, test = np.split(points(np.random.default_rng(1), kind, n + m, p), [n])
    assert_same_sets(searched(test, train, k), stable_sort(test, train, k))


@given(generators, st.sampled_from([2, 30, 300]), st.integers(-9, -4))
def test_distances_that_float32_cannot_tell_apart(rng, p, exponent):
    # Training rows on a thin shell around a test row that lies far from their centre.
    test, directions = rng.normal(size=(1, p)) * 30, rng.normal(size=(12, p))
    radii = 1 + 10.0**exponent * rng.random((12, 1))
    shell = test + directions / np.linalg.norm(directions, axis=1, keepdims=True) * radii
    train = np.vstack((rng.normal(size=(60, p)) - 3 * test, shell))
    resolved, neighbours = screen.Screen(train, 3, abs(train).max())(test)
    assert len(resolved) == 1
    assert_same_sets(neighbours, stable_sort(test, train, 3))


@given(generators, st.sampled_from([9, 40, 300]))
def test_the_order_of_addition_decides_near_ties(rng, p):
    # Permutations of one row are equally far from 0, until their squares are rounded as they add.
    train = rng.permuted(np.tile(rng.normal(size=p), (50, 1)), axis=1)
    test = np.zeros((2, p))
    assert_same_sets(searched(test, train, 7), stable_sort(test, train, 7))


@given(generators, st.integers(1, 25), st.integers(1, 20))
def test_scikit_learn_agrees_without_ties(rng, p, k):
    train, test, y = rng.normal(size=(300, p)), rng.normal(size=(20, p)), rng.normal(size=300)
    theirs = KNeighborsRegressor(k).fit(train, y).predict(test)
    assert_allclose(pysdr.myknn(test, train, y, k), theirs, atol=1e-14)


@given(least_squares())
def test_descent_never_raises_the_loss(problem):
    x, y, delta = problem
    run = pysdr.descend(x, y, delta, 1e-9, 300)
    direct = ((y - run.path @ x.T) ** 2).mean(axis=1) / 2
    assert_allclose(run.loss, direct, atol=1e-11 * direct[0])
    assert np.diff(direct).max() <= 1e-12 * direct[0]
    assert_allclose(run.path[-1], run.coefficients, atol=1e-12)
    assert not run.path[0].any()


@given(least_squares())
def test_descent_tends_to_the_shortest_least_squares_solution(problem):
    x, y, delta = problem
    shortest = np.linalg.lstsq(x, y, rcond=1e-13)[0]
    assert np.abs(pysdr.mylm_g(x, y, delta, 0, 2**53) - shortest).max() < 1e-8 * abs(shortest).max()


@given(generators, st.integers(1, 6))
def test_unscale_inverts_scale(rng, p):
    units = 10.0 ** rng.integers(-8, 9, p)
    x, beta = (rng.normal(size=(30, p)) + 5) * units, rng.normal(size=p)
    y = rng.normal(100, 7, 30)
    intercept, *slopes = pysdr.unscale(beta, x, y)
    scaled = (intercept + x @ slopes - y.mean()) / y.std(ddof=1)
    assert_allclose(scaled, pysdr.scale(x) @ beta, atol=1e-11)
