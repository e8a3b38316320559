"""pysdr.testing, and the bridge under it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pysdr
from pysdr.checker.brief import PARAMETERS
from pysdr.testing import R, RError, assert_parity, assert_properties, strategies
from tests.environment import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::pysdr.ConvergenceWarning")


@pytest.fixture(scope="module")
def session(rscript):
    with R(ROOT / "r_reference" / "sir.R", ROOT / "r_reference" / "regression.R") as r:
        yield r


def test_numbers_pass_bit_for_bit(session):
    x = np.random.default_rng(1).integers(-(2**63), 2**63, (3, 50_000)).view(np.float64)
    assert session.call("identity", x).tobytes() == x.tobytes()
    assert session.eval("x[2, 1]", x=[[1, 2], [3, 4]]) == 3


@pytest.mark.parametrize(
    "value", [None, True, 0.1, "Łódź", ["a", None, ""], {"a": 1.0, "b": {"c": "d"}}, [1.0, "a"]]
)
def test_plain_values_come_back_as_they_went(session, value):
    assert session.call("identity", value) == value


def test_factors_and_data_frames(session):
    frame = pd.DataFrame(
        {
            "f": pd.Categorical(["b", None], ["b", "a"], ordered=True),
            "a b": [1, 2],
            "s": ["x", None],
            "flag": pd.array([True, None]),
        }
    )
    pd.testing.assert_frame_equal(session.call("identity", frame), frame)
    assert session.eval("sapply(d, function(v) class(v)[1])", d=frame) == [
        "ordered",
        "integer",
        "character",
        "logical",
    ]
    assert_array_equal(session.call("seq", 1, 7, by=3), [1, 4, 7])
    assert session.eval("iris").shape == (150, 5)


def test_r_has_only_what_was_sourced_and_survives_an_error(rscript, tmp_path):
    (tmp_path / "mine.R").write_text("myknn <- function(...) -999; c <- lapply <- NULL")
    with R(tmp_path / "mine.R") as r:
        with pytest.raises(RError, match="sdr"):
            r.call("sdr")
        r.eval("kept <- x + 1", x=1)
        assert r.eval("ls()") == ["c", "kept", "lapply", "myknn"]
        with pytest.raises(
            AssertionError, match=r"(?s)in R: .*matrix.*in Python: .*np.array.*-999"
        ):
            assert_parity(pysdr.myknn, r, "myknn", strategies.neighbourhoods())
        with pytest.raises(RError, match="ended"):
            r.call("quit")
    with R(timeout=0.3) as r, pytest.raises(TimeoutError):
        r.call("Sys.sleep", 99)


def test_parity_uses_one_seed_and_leaves_the_callers_stream(session):
    pysdr.set_seed(1)
    assert_parity(pysdr.datacr, session, "datacr", strategies.designs())
    assert pysdr.runif(1)[0] == pytest.approx(0.26550866)


@pytest.mark.parametrize(
    ("function", "name", "message"),
    [
        (lambda x: x + 1e-6 * (x > 5), "identity", r"identity\(6\)"),
        (lambda x: [x, x], "identity", "differs"),
        (lambda x: np.nan, "identity", "differs"),
        (lambda x: 1 / 0, "identity", "ZeroDivisionError"),
        (lambda x: 1 / 0, "stop", "nothing was compared"),
    ],
)
def test_parity_can_fail(session, function, name, message):
    with pytest.raises(AssertionError, match=message):
        assert_parity(function, session, name, st.tuples(st.integers(0, 99)))


@pytest.mark.parametrize("name", PARAMETERS)
def test_our_functions_have_the_properties(name):
    assert_properties(name, getattr(pysdr, name))


@pytest.mark.parametrize("name", ["sdr", "trcor", "myknn", "mylm_g"])
def test_rs_functions_have_them_too(session, name):
    assert_properties(name, lambda *arguments: session.call(name, *arguments))


@pytest.mark.parametrize(
    ("name", "function", "rule"),
    [
        ("trcor", lambda a, b: pysdr.trcor(a, b) * a.shape[1], "trcor must lie|is 1 for"),
        ("sdr", lambda x, y, H, d: pysdr.sdr(pysdr.scale(x), y, H, d), "rescaling"),
        ("datacr", lambda n, p, si, *rest: pysdr.datacr(n, p, 1, *rest), "formula"),
        ("runsim", lambda nsim, *rest: np.ones(nsim), "near chance"),
        ("myknn", lambda a, b, y, k: np.full(len(a), y.mean()), "own neighbour"),
        ("myknn", lambda a, b, y, k: y.sort(), "modify|shape|finite"),
        ("mylm_g", lambda x, y, *rest: np.linalg.lstsq(x, y)[0], "cannot reach"),
    ],
)
def test_properties_can_fail(name, function, rule):
    with pytest.raises(AssertionError, match=rule):
        assert_properties(name, function)
