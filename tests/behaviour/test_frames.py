"""Frames of other libraries give what pandas frames give, errors included."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pysdr

LEVELS = ["lo", "mid", "hi"]
makers = pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])


@makers
def test_columns_in_another_order_are_refused(make):
    with pytest.raises(ValueError, match="different orders"):
        pysdr.myknn(make({"b": [10], "a": [0]}), make({"a": [0, 10], "b": [10, 0]}), [1, 2], 1)
    x, y, _ = pysdr.datacr(p=2, model=1)
    train, swapped = make({"a": x[:, 0], "b": x[:, 1]}), make({"b": x[:, 1], "a": x[:, 0]})
    with pytest.raises(ValueError, match="different orders"):
        pysdr.sdr_fit(train, y).transform(swapped, 1)
    with pytest.raises(ValueError, match="different orders"):
        pysdr.myknn(pysdr.scale(swapped), pysdr.scale(train), y, 1)
    with pytest.raises(ValueError, match="same order"):
        pysdr.SDRTransformer().fit(train, y).transform(swapped)


@makers
def test_errors_name_the_column(make):
    with pytest.raises(ValueError, match="missing value at row 1, column 'b'"):
        pysdr.sdr(make({"a": [1, 2, 4, 3], "b": [1, None, 2, 2]}), [1, 1, 2, 2], d=1)


@pytest.mark.parametrize(
    "make",
    [
        lambda frame: pl.DataFrame(frame.to_dict("list"), schema_overrides={"g": pl.Enum(LEVELS)}),
        pa.table,
        lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
    ],
)
def test_levels_keep_their_order(make):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "g": pd.Categorical(LEVELS[::-1] * 10, LEVELS),
            "text": rng.choice(["u", "v"], 30),
            "flag": [None, *(rng.random(29) < 0.5).tolist()],
            "x": rng.normal(size=30),
            "y": rng.normal(size=30),
        }
    )
    other = make(frame)
    assert_array_equal(np.asarray(pysdr.data_matrix(other)["g"])[:3], [3, 2, 1])
    expected = pysdr.lm("y ~ .", frame)
    pd.testing.assert_series_equal(pysdr.lm("y ~ .", other).coefficients, expected.coefficients)
    assert_allclose(expected.predict(other), expected.predict(frame))
    x = frame[["x", "y"]].to_numpy()
    assert_allclose(pysdr.sdr(x, other["g"], d=2), pysdr.sdr(x, frame["g"], d=2))


def test_a_polars_categorical_is_read_as_text():
    coded = pysdr.data_matrix(pl.Series("g", ["b", "a", "c"], dtype=pl.Categorical))
    assert coded.to_list() == [2, 1, 3]


def test_a_matrix_in_a_mapping_must_keep_its_column_names():
    boston = pysdr.load_boston_housing2()
    fit = pysdr.lm("y ~ x", {"x": boston[["rm", "lstat"]], "y": boston.cmedv})
    for names in (["lstat", "tax"], ["lstat", "rm"], ["rm", "tax"]):
        with pytest.raises(ValueError, match=r"columns|column labels"):
            fit.predict({"x": boston[names]})
    assert_allclose(fit.predict({"x": boston[["rm", "lstat"]].to_numpy()}), fit.fitted_values)
