import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pysdr


@pytest.fixture(scope="module")
def boston():
    frame = pysdr.load_boston_housing2()
    return pysdr.data_matrix(frame.drop(columns=["medv", "town", "tract", "cmedv"])), frame["cmedv"]


def test_a_vector_xtest_is_one_point_or_many():
    assert_array_equal(pysdr.myknn([0, 0], [[1, 0], [5, 5]], [1, 2], 1), [1])
    assert_array_equal(pysdr.myknn([0, 6], [[1], [5]], [1, 2], 1), [1, 2])
    assert_array_equal(pysdr.myknn(0, [1, -1, 3], [10, 20, 30], 1), [10])


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_bad_value_far_from_a_single_test_point(value):
    train = np.random.default_rng(1).normal(size=(20_000, 3))
    train[777, 2] = value
    with pytest.raises(ValueError, match=r"xtrain must be finite.* row 777, column 2"):
        pysdr.myknn(train[0], train, np.ones(20_000), 1)


@pytest.mark.filterwarnings("ignore::pysdr.ConvergenceWarning")
def test_the_largest_stable_delta_can_be_typed_back(boston):
    with pytest.raises(ValueError, match="diverges") as caught:
        pysdr.mylm_g(*boston, 0.1, 1e-6, 100)
    limit = float(re.search(r"this x is (\S+),", str(caught.value))[1])
    assert np.diff(pysdr.descend(*boston, limit, 1e-6, 100).loss).max() < 0
    with pytest.raises(ValueError, match="diverges"):
        pysdr.mylm_g(*boston, limit * 1.00001, 1e-6, 100)


def test_warnings_say_why_descent_fell_short(boston):
    with pytest.warns(pysdr.ConvergenceWarning, match="maxitr = 10 ended"):
        assert not pysdr.descend(*map(pysdr.scale, boston), 0.1, 1e-6, 10).converged
    with pytest.warns(pysdr.ConvergenceWarning, match="far from the least-squares solution"):
        assert pysdr.descend(*boston, 6e-6, 1e-6, 1e9).converged


def test_a_column_in_tiny_units_is_not_mistaken_for_no_column():
    x = np.random.default_rng(1).normal(size=(50, 2))
    with pytest.warns(pysdr.ConvergenceWarning, match="far from"):
        pysdr.mylm_g(x * [1e-8, 1e8], x.sum(axis=1), 1e-17, 1e-20, 1e4)


@pytest.mark.parametrize(
    ("x", "y"), [([[0], [0]], [1, 2]), ([1, -1, 0.1], [0.3, 0.3, 0]), ([1, 2], [0, 0])]
)
def test_zero_is_reached_at_once_when_it_is_the_solution(x, y):
    run = pysdr.descend(x, y, 0.1, 1e-6, 100)
    assert run.iterations == 1
    assert_allclose(run.coefficients, 0, atol=1e-15)


def test_a_path_too_long_to_hold_can_be_read_in_places(boston):
    with pytest.warns(pysdr.ConvergenceWarning):
        run = pysdr.descend(*boston, 6e-6, 0, 1e12)
    with pytest.raises(pysdr.TooLargeError, match="path_at"):
        _ = run.path
    assert_allclose(run.path_at([1e12])[0], run.coefficients)
    with pytest.raises(ValueError, match="steps must"):
        run.loss_at([-1])


def test_scale_keeps_labels_and_names_a_column_it_cannot_scale():
    frame = pd.DataFrame({"a": [1, 2, 3], "b": 0.1, "c": [1, np.inf, 2]}, index=list("xyz"))
    with pytest.warns(RuntimeWarning, match="NaN in column 'b', column 'c'"):
        scaled = pysdr.scale(frame)
    pd.testing.assert_frame_equal(scaled, frame.assign(a=[-1.0, 0, 1], b=np.nan, c=np.nan))
    pd.testing.assert_series_equal(pysdr.scale(frame["a"]), scaled["a"])


@pytest.mark.parametrize(("unit", "offset"), [(1e200, 0), (1e-200, 0), (1, 1e15)])
def test_scale_in_any_units(unit, offset):
    assert_allclose(pysdr.scale(np.array([1, 2, 3]) * unit + offset), [-1, 0, 1], atol=1e-15)


def test_myknn_averages_values_whose_sum_would_overflow():
    y = [1e308, 1.5e308, 0.5e308, 1.7e308]
    assert_allclose(pysdr.myknn([0], [1, 2, 3, 4], y, k=3), [1e308], rtol=1e-15)


def test_sample_keeps_items_as_they_are():
    assert sorted(pysdr.sample(["a", 1, 2.5]), key=str) == [1, 2.5, "a"]
    assert pysdr.sample([5]).tolist() == [5]
    series = pd.Series([1, 2, 3], list("abc"))
    pd.testing.assert_series_equal(pysdr.sample(series).sort_index(), series)


FRAME = pd.DataFrame({"y": [1, 3, 2, 7, 6], "x": [1, 2, 3, 4, 6], "f": list("ababa")})


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ x | f", "no random effects"),
        ("y ~ x^f", "whole number"),
        ("y ~ s(x, 2)", "found 's'"),
        ("y ~ poly(x, 5)", "below the 5 distinct values"),
        ("y ~ poly(x, size = 2)", "found 'size'"),
        ("y ~ log()", "missing a required argument"),
        ("y ~ relevel(f, 'c')", "one of the levels"),
        ("y ~ I(factor(f) < 'b')", "unordered"),
        ("y ~ I(__import__('os'))", "found '__import__'"),
        ("y ~ {x}", "found '{'"),
        ("y ~ x + 10", "found '10'"),
        ("y ~ x:1", "term of its own"),
        ("y ~ x +", "ends too soon"),
        ("y ~ I(x x)", "cannot be read"),
        ("y ~ I(2)", "length of data, 5; got 1"),
        ("y ~ x ~ f", "found '~'"),
        ("~ x", "response ~ terms"),
        pytest.param(f"y ~ {'I(' * 2000}x{')' * 2000}", "nested too deeply", id="deep"),
        ("y ~ x + y", "response y on the right"),
        ("y ~ z", "one column named 'z'"),
        ("y ~ log(f)", "needs numbers"),
        ("f ~ x", "response f must be a vector of numbers"),
        ("y ~ log(x - 1)", r"log\(x - 1\) must be finite; found an infinite value at row 0"),
        ("y ~ factor(x * 0)", "2 or more levels"),
    ],
)
def test_lm_refuses_what_it_does_not_support(formula, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        pysdr.lm(formula, FRAME)


@pytest.mark.parametrize(
    "name", ["a + b", "lambda", "x.1", "I(x)", "größe", "v1", "_0", ".", "a`b", 7]
)
def test_a_column_name_stays_text(name):
    frame = FRAME.rename(columns={"x": name})
    expected = pysdr.lm("y ~ x + f", FRAME).coefficients
    assert_allclose(pysdr.lm("y ~ .", frame).coefficients, expected)
    if name != "a`b":
        assert_allclose(pysdr.lm(f"y ~ `{name}` + f", frame).coefficients, expected)
        assert_allclose(pysdr.lm(f"y ~ I(`{name}`) + f", frame).coefficients, expected)


def test_spacing_and_line_breaks_do_not_matter():
    expected = pysdr.lm("y ~ log(x) + f - 1", FRAME).coefficients
    for formula in ("y~-1+log( x )+f", "y ~ log (x) +\n f + 0"):
        pd.testing.assert_series_equal(pysdr.lm(formula, FRAME).coefficients, expected)


def test_lm_drops_rows_where_a_function_is_undefined_and_says_so():
    with pytest.warns(RuntimeWarning, match=r"sqrt\(x - 2\) is undefined in 1 rows"):
        model = pysdr.lm("y ~ sqrt(x - 2)", FRAME)
    assert model.residuals.index.tolist() == [1, 2, 3, 4]
    assert "1 observations deleted" in repr(model.summary())


def test_predict_names_what_is_wrong_with_new_data():
    model = pysdr.lm("y ~ x + f", FRAME)
    with pytest.raises(ValueError, match="new level 'c'"):
        model.predict({"x": [1], "f": ["c"]})
    with pytest.raises(TypeError, match="x must be numeric"):
        model.predict({"x": ["1"], "f": ["a"]})
    assert model.predict({"x": 2, "f": "b"})[0] == pytest.approx(model.fitted_values[1])
    assert model.predict({"x": [None], "f": [None]}).isna().all()
    with pytest.warns(RuntimeWarning, match="aliased"):
        pysdr.lm("y ~ x + z", FRAME.assign(z=2 * FRAME.x)).predict({"x": 1, "z": 5})


def test_whole_numbers_as_levels():
    ids = FRAME.assign(k=[3, 100_000, 3, 10**15 + 1, 10**15 + 2])
    model = pysdr.lm("y ~ factor(k)", ids)
    assert model.coefficients.index[1] == "factor(k)100000"
    assert_allclose(model.predict({"k": [1e5]}), 3)
    assert_allclose(model.predict({"k": [10**15 + 2]}), 6)
    with pytest.raises(ValueError, match="too long for floats"):
        pysdr.lm("y ~ factor(k)", ids.assign(k=ids.k + 2**60))


def test_an_exact_fit_says_that_its_tests_mean_nothing():
    with pytest.warns(RuntimeWarning, match="exact"):
        assert np.isnan(pysdr.lm("y ~ x", FRAME[:2]).summary().sigma)


def test_a_huge_formula_is_refused_and_a_long_one_is_not():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(9, 1500))).add_prefix("x")
    with pytest.raises(ValueError, match="at most 10,000 terms"):
        pysdr.lm("x0 ~ .^10", data.iloc[:, :51])
    assert len(pysdr.lm(f"x0 ~ {' + '.join(data.columns[1:])}", data).coefficients) == 1500


def test_text_and_intervals_are_coded_as_in_r():
    fit = pysdr.lm("y ~ g", {"y": [1, 2, 5, 6], "g": ["control", "control", "Drug", "Drug"]})
    assert_allclose(fit.coefficients, [1.5, 4])
    b = pd.cut([1, 2, 4, 3, 6, 5, 8, 9], [0, 4, 9])
    coefficients = pysdr.lm("y ~ b", {"y": [1, 3, 2, 5, 4, 7, 9, 8], "b": b}).coefficients
    assert coefficients.to_dict() == pytest.approx({"(Intercept)": 2.75, "b(4,9]": 4.25})


@pytest.mark.parametrize(
    "form",
    [
        lambda d: d,
        lambda d: d.date,
        lambda d: d.tz_localize("Asia/Tokyo"),
        lambda d: d.to_numpy("M8[D]"),
    ],
)
def test_dates_are_days_since_1970(form):
    frame = FRAME.assign(date=form(pd.to_datetime(FRAME.x.to_numpy(), unit="D")))
    expected = pysdr.lm("y ~ x + I(x > 2)", FRAME).coefficients
    assert_allclose(pysdr.lm("y ~ date + I(date > '1970-01-03')", frame).coefficients, expected)
    assert_array_equal(pysdr.data_matrix(frame)["date"], FRAME.x)


def test_a_column_that_is_not_used_may_hold_anything():
    frame = FRAME.assign(odd=[[1], {}, 1j, "a", pd.Period("2020")])
    assert_allclose(
        pysdr.lm("y ~ . - odd", frame).coefficients, pysdr.lm("y ~ .", FRAME).coefficients
    )


@pytest.mark.parametrize(
    "term",
    [
        "cut(x, 2)",
        "I(scale(x)^2)",
        "as.numeric(factor(f))",
        "relevel(f, 2)",
        "factor(f, labels = 1:2)",
    ],
)
def test_a_prediction_does_not_depend_on_the_other_new_rows(term):
    fit = pysdr.lm(f"y ~ {term}", FRAME)
    assert fit.predict(FRAME[3:4])[3] == pytest.approx(fit.fitted_values[3])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"subset": range(3)}, "from 1 to 5"),
        ({"subset": [1, -2]}, "one sign"),
        ({"subset": [True] * 4}, "each of the 5 rows"),
        ({"subset": FRAME.index[1:]}, "labels"),
        ({"subset": (FRAME.x > 1)[::-1]}, "different orders"),
        ({"weights": -FRAME.x}, "at least 0"),
        ({"weights": [0] * 5}, "all be 0"),
        ({"weights": "f"}, "vector of numbers"),
    ],
)
def test_bad_subsets_and_weights(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        pysdr.lm("y ~ x", FRAME, **options)


@pytest.mark.parametrize("weights", [None, [0, 1, 2, 3, 1]])
def test_statsmodels_gets_the_real_rows(weights):
    fit = pysdr.lm("y ~ x + I(2 * x) + offset(x)", FRAME, weights=weights)
    theirs = fit.to_statsmodels()
    assert theirs.nobs == (4 if weights else 5)
    assert_allclose(theirs.bse, fit.summary().coefficients["Std. Error"])
    pd.testing.assert_series_equal(theirs.params, fit.coefficients.dropna())


def test_a_summary_in_any_units():
    plain, huge = (pysdr.lm(f"y * {unit} ~ x", FRAME).summary() for unit in (1, 1e200))
    assert_allclose(huge.coefficients["t value"], plain.coefficients["t value"])
    assert huge.r_squared == pytest.approx(plain.r_squared)


def test_the_diagnostic_plots_show_the_fits_own_numbers():
    fit = pysdr.lm("y ~ x", FRAME.set_axis([rf"$\no{i}$" for i in range(5)]))
    figure = fit.plot()
    figure.canvas.draw()
    plt.close(figure)
    assert_allclose(figure.axes[0].lines[0].get_data(), [fit.fitted_values, fit.residuals])
    assert_allclose(figure.axes[3].lines[0].get_data(), [fit.hatvalues(), fit.rstandard()])
    assert figure.axes[3].texts[0].get_text() == fit.cooks_distance().idxmax()


def test_rs_defaults_and_shortcuts():
    assert np.isnan(pysdr.matrix(None, 3, 2)).sum() == 6
    assert pysdr.sample("a").tolist() == ["a"]
    assert pysdr.mvrnorm(mu=[0, 0], Sigma=np.eye(2)).shape == (1, 2)
    assert pysdr.rmvnorm(3, [0, 0]).shape == pysdr.rmvnorm(3, sigma=np.eye(2)).shape == (3, 2)
