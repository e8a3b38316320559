import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import pysdr
from pysdr.reduction.methods import METHODS
from pysdr.reduction.methods.sir import SIR
from tests.harness.choices import KERNELS


@pytest.fixture
def iris():
    data = load_iris(as_frame=True)
    return data.data, pd.Series(data.target_names[data.target], name="species")


@pytest.fixture
def data():
    pysdr.set_seed(1)
    x, y, _ = pysdr.datacr(300, 4, model=2)
    return pd.DataFrame(x, index=range(1000, 700, -1), columns=list("abcd")), y


def test_labels_follow_the_data(data):
    x, y = data
    fit = pysdr.sdr_fit(x, y)
    scores = fit.transform(x, 2)
    assert fit.directions.index.equals(x.columns)
    assert scores.index.equals(x.index)
    assert list(scores) == list(fit.directions)[:2] == ["Dir1", "Dir2"]
    assert isinstance(fit.transform(x.to_numpy(), 2), np.ndarray)
    assert_allclose(scores.mean(), 0, atol=1e-14)


def test_a_rows_scores_do_not_depend_on_other_rows(data):
    x, y = data
    fit = pysdr.sdr_fit(x, y)
    for rows in (x.iloc[[7]], x.iloc[7]):
        pd.testing.assert_frame_equal(
            fit.transform(rows, 2), fit.transform(x, 2).iloc[[7]], check_index_type=False
        )


@pytest.mark.parametrize("method", KERNELS)
def test_one_predictor(data, method):
    x, y = data
    fit = pysdr.sdr_fit(x["a"], y, method=method)
    assert_allclose(fit.directions, [[1 / x["a"].std()]])
    assert fit.transform(x["a"], 1).index.equals(x.index)
    assert len(fit.test(9)) == 1


def test_binary_y_has_one_direction_however_it_is_held(data):
    x, y = data
    high = y > 0
    expected = np.linalg.solve(x.cov(), x[high].mean() - x[~high].mean())
    for response in (high, high * 1, np.where(high, "yes", "no"), pd.array(high), high.tolist()):
        directions = pysdr.sdr_fit(x, response).directions
        assert directions.shape == (4, 1)
        assert_allclose(directions["Dir1"], expected / (x @ expected).std())


def test_integers_too_large_for_floats_stay_distinct(data):
    x, y = data
    ranks = y.argsort().argsort()
    assert_allclose(pysdr.sdr(x, ranks + 2**62, d=2), pysdr.sdr(x, y, d=2))


@pytest.mark.parametrize("method", KERNELS)
def test_a_slice_with_one_row(r, agree, data, method):
    x, y = data[0].to_numpy(), np.append(9, data[1][1:] > 0)
    theirs = r("sdr_fit(x, y, 10, m)$directions", x=x, y=y, m=method)
    agree(
        f"`sdr_fit`, {method}: directions", pysdr.sdr_fit(x, y, 10, method).directions, theirs, 1e-9
    )


def test_an_undetermined_direction_is_not_returned_in_silence():
    grid = np.stack(np.meshgrid(*[np.arange(-3, 4)] * 5), axis=-1).reshape(-1, 5)
    with pytest.warns(pysdr.ArbitraryDirectionWarning, match="eigenvalues 1 and 2"):
        assert np.isfinite(pysdr.sdr(grid, grid[:, 0] ** 2, d=1)).all()
    with pytest.warns(pysdr.ArbitraryDirectionWarning):
        pysdr.runsim(3, n=14, model=1)


def test_rounding_never_decides_a_sign():
    x = np.array([[-1, 0, 1], [1, 0, -1]]).repeat(5, axis=0).reshape(-1, 1) / 10
    y = np.where(x[:, 0] == 0, 1, 0)  # Both slices have mean 0.
    rng = np.random.default_rng(1)
    orders = [rng.permutation(len(x)) for _ in range(20)]
    assert all(pysdr.sdr_fit(x[o] + 0.7, y[o], method="save").directions[0, 0] > 0 for o in orders)


def test_the_fit_keeps_its_own_data(data):
    x, y = data[0].to_numpy(copy=True), data[1]
    fit = pysdr.sdr_fit(x, y)
    pysdr.set_seed(1)
    before = fit.test(19), fit.transform(np.ones(4), 2)
    x[:], y[:], fit.directions[:], fit.eigenvalues[:] = 0, 0, 0, 0
    pysdr.set_seed(1)
    pd.testing.assert_frame_equal(fit.test(19), before[0])
    assert_array_equal(fit.transform(np.ones(4), 2), before[1])


def test_phd_takes_no_notice_of_h(data):
    fit = pysdr.sdr_fit(*data, H=1, method="phd")
    assert_array_equal(fit.directions, pysdr.sdr_fit(*data, method="phd").directions)
    assert "slices" not in repr(fit)


@pytest.mark.parametrize("options", [{"alpha": 0}, {"alpha": 5}, {"permutations": 9}])
def test_select_d_refuses_a_test_that_cannot_work(data, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must"):
        pysdr.sdr_fit(*data).select_d(**options)


def test_the_repr_and_the_tests_leave_the_stream_alone(iris):
    text = repr(pysdr.sdr_fit(*iris))
    assert all(part in text for part in ("n = 150, p = 4", "3 slices", "petal width", "0.9699"))
    pysdr.set_seed(1)
    assert "p_value" not in repr(pysdr.sdr_fit(*iris, method="DR"))
    pysdr.sdr_fit(*iris).select_d()
    drawn = pysdr.runif(1)
    pysdr.set_seed(1)
    assert drawn == pysdr.runif(1)


@pytest.mark.parametrize("classes", [None, 2, 3])
def test_plot_keeps_names_as_text(data, classes):
    x, y = data
    name, labels = r"cost in $\nosuch$", np.array(["_low", "$a_$", "high"])
    response = y if classes is None else labels[y.argsort().argsort() * classes // len(y)]
    fit = pysdr.sdr_fit(x, pd.Series(response, x.index, name=name))
    figure = fit.plot()
    figure.canvas.draw()
    plt.close(figure)
    assert_array_equal(figure.axes[0].lines[-1].get_ydata(), fit.eigenvalues)
    if classes is None:
        assert figure.axes[2].get_ylabel() == name
        assert_allclose(figure.axes[2].lines[0].get_xdata(), fit.transform(x, 2)["Dir2"])
    else:
        shown = [text.get_text() for text in figure.axes[1].get_legend().get_texts()]
        assert shown == list(labels[:classes])


@estimator_checks.parametrize_with_checks(
    [
        pysdr.SDRTransformer(H=3),
        pysdr.SDRTransformer(1, 3, "dr"),
        pysdr.SDRTransformer(1, method="mave"),
        pysdr.SDRTransformer(1, 3, "sparse"),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_dataframe_column_names_consistency,
    ],
)
def test_scikit_learn_names(check):
    check("SDRTransformer", pysdr.SDRTransformer())


def test_the_transformer_gives_the_fits_scores(iris):
    x, y = iris
    y = y.astype(pd.CategoricalDtype(["virginica", "versicolor", "setosa"]))
    scores = pysdr.SDRTransformer(2).set_output(transform="pandas").fit_transform(x, y)
    pd.testing.assert_frame_equal(scores, pysdr.sdr_fit(x, y).transform(x, 2))


def test_a_grid_search_finds_the_method_that_sees_a_bowl(data):
    x = data[0]
    pipeline = make_pipeline(pysdr.SDRTransformer(1), KNeighborsRegressor())
    search = GridSearchCV(pipeline, {"sdrtransformer__method": ["sir", "save"]}).fit(x, x["a"] ** 2)
    assert search.best_params_ == {"sdrtransformer__method": "save"}


@pytest.mark.parametrize("method", METHODS)
def test_the_transformer_can_choose_d(method):
    pysdr.set_seed(1)
    x = pysdr.matrix(pysdr.rnorm(1200), 300)
    assert pysdr.SDRTransformer("auto", method=method).fit_transform(
        x, np.exp(x[:, 0] / 2) + pysdr.rnorm(300, sd=0.1)
    ).shape == (300, 1)


def test_predictors_on_iris_are_those_of_rs_dr(iris):
    x, y = iris
    x.iloc[[34, 37]] = [[4.9, 3.1, 1.5, 0.2], [4.9, 3.6, 1.4, 0.1]]  # R's values for these rows.
    statistics = pysdr.sdr_fit(x, y).test_predictors()["statistic"]
    assert_allclose(statistics[:2], [0.2977508496, 12.07250418], rtol=1e-9)


def test_a_formula_is_its_matrix_of_dummies(data):
    frame = data[0].assign(y=data[1], f=list("uvw") * 100, g=list("pq") * 150)
    frame.iloc[0, 0], frame.iloc[1, -1] = np.nan, None
    fit, whole = pysdr.sdr_fit("y ~ . - 1", data=frame, groups="g", d=2), frame.dropna()
    x = pd.get_dummies(whole.drop(columns=["y", "g"]), drop_first=True, prefix_sep="")
    plain = pysdr.sdr_fit(x, whole.y, groups=whole.g, d=2)
    pd.testing.assert_frame_equal(fit.directions, plain.directions)
    pd.testing.assert_frame_equal(fit.transform(whole[5:6]), plain.transform(x[5:6]))
    assert fit.test_predictors().index.tolist() == list("abcdf")
    assert fit.n_dropped == 2
    assert fit.test(0)["df"].tolist()[:2] == [6 * 18, 5 * 17]


@pytest.mark.parametrize("method", ["sir", "save", "dr", "sparse"])
def test_a_fits_own_slices_give_the_same_fit(data, method):
    fit = pysdr.sdr_fit(*data, 7, method, d=2)
    assert_array_equal(fit.slices, np.ceil(pd.Series(data[1]).rank() * 7 / 300))
    again = pysdr.sdr_fit(*data, method=method, d=2, slices=fit.slices * 1.5)
    pd.testing.assert_frame_equal(again.directions, fit.directions)


def test_groups_remove_a_direction_that_only_they_explain():
    rng = np.random.default_rng(1)
    groups = rng.integers(0, 2, 600)
    x = rng.normal(size=(600, 3)) + np.outer(groups, [0, 4, 0])
    y = x[:, 0] + 5 * groups + rng.normal(size=600) / 2
    fit = pysdr.sdr_fit(x, y, groups=groups)
    assert (pysdr.sdr_fit(x, y).select_d(), fit.select_d()) == (2, 1)
    assert (fit.test_predictors()["p_value"] < 0.01).tolist() == [True, False, False]


HALVES = [0, 1] * 150


@pytest.mark.parametrize(
    ("options", "then", "advice"),
    [
        ({"method": "save", "groups": HALVES}, repr, "use 'sir'"),
        ({"method": "mave", "slices": HALVES}, repr, "use 'sir'"),
        ({"H": 4, "slices": HALVES}, repr, "not both"),
        ({"groups": HALVES[1:]}, repr, "groups must have one value"),
        ({"groups": range(300)}, repr, "groups determine it"),
        ({"data": {}}, repr, "formula"),
        ({"H": 3, "d": 3}, repr, "at most the 2"),
        ({"method": "mave", "d": 1}, lambda fit: fit.test(), "use select_d"),
        ({"method": "sparse", "d": 1}, lambda fit: fit.test_predictors(), "fit.selected"),
        ({"method": "dr"}, lambda fit: fit.select_d(permutations=0), "no chi-squared"),
    ],
)
def test_options_that_do_not_go_together(data, options, then, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        then(pysdr.sdr_fit(*data, **options))


@pytest.mark.parametrize("method", METHODS)
def test_a_0_1_response_is_coloured_by_class(data, method):
    figure = pysdr.sdr_fit(data[0], 1.0 * (data[1] > 0), method=method).plot()
    plt.close(figure)
    assert [text.get_text() for text in figure.axes[1].get_legend().get_texts()] == ["0", "1"]


def test_select_d_is_what_the_whole_table_gives_but_stops_early(data, monkeypatch):
    fit, counts, real = pysdr.sdr_fit(*data), [], SIR.statistics
    expected = (fit.test(9999, seed=7)["p_value"] <= 0.05).cumprod().sum()
    monkeypatch.setattr(SIR, "statistics", lambda *a: counts.append(len(a[2].y)) or real(*a))
    assert fit.select_d(permutations=9999, seed=7) == expected == 2
    assert sum(counts) < 2.5 * 9999


def test_sparse_names_what_it_keeps_and_passes_over_useless_columns():
    pysdr.set_seed(1)
    x, y, _ = pysdr.datacr(80, 200, model=1)
    fit = pysdr.sdr_fit(
        pd.DataFrame(x).add_prefix("x").assign(x7=3, x8=x[:, 0]), y, method="sparse", d=1
    )
    assert fit.selected in (["x0", "x1"], ["x1", "x8"])
    assert np.count_nonzero(fit.directions) == 2
