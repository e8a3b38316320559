import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pysdr
from pysdr.reduction.predictors import chi_squared_sum_tail
from pysdr.testing.strategies import NUMERIC, generators, regressions, seeds, separated
from tests.harness.choices import KERNELS, kernels, settings_of_datacr
from tests.parity.streams import assert_same_state, start


@given(regressions(), generators, st.sampled_from(["plain", "units", "offset"]), st.data())
def test_sdr(r, agree, regression, rng, kind, data):
    x, y, H = regression
    eigenvalues = r("sdr_fit(x, y, H)$eigenvalues", x=x, y=y, H=H)
    assume(separated(eigenvalues))
    d = data.draw(st.integers(1, len(eigenvalues)))
    # R's plain steps cannot take extreme units, so R gets the same data without them.
    units = 10.0 ** rng.integers(-8, 9, x.shape[1]) if kind == "units" else np.ones(x.shape[1])
    offset = 1e9 * (kind == "offset")
    x = (x + offset) - offset
    ours = pysdr.sdr(x * units + offset, y, H, d) * units[:, None]
    agree("`sdr`", ours, r("sdr(x, y, H, d)", x=x, y=y, H=H, d=d), 1e-9)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("method", ["sir", "save", "phd"])
@pytest.mark.parametrize(("decimals", "H"), [(15, 10), (1, 10), (15, 700)])
def test_data_read_in_blocks(r, agree, order, method, decimals, H):
    pysdr.set_seed(1)
    x, y, _ = pysdr.datacr(30_001, 12, model=3)
    x, y = np.asarray(x, order=order), y.round(decimals)
    fit, theirs = pysdr.sdr_fit(x, y, H, method), r("sdr_fit(x, y, H, m)", x=x, y=y, H=H, m=method)
    agree(f"`sdr_fit`, {method}: directions", fit.directions, theirs["directions"], 1e-9)


@given(generators, st.integers(1, 4), st.integers(1, 4), st.integers(6, 30))
def test_trcor(r, agree, rng, k, m, p):
    v1, v2 = rng.normal(size=(p, k)), rng.normal(size=(p, m))
    agree("`trcor`", pysdr.trcor(v1, v2), r("trcor(v1, v2)", v1=v1, v2=v2), 1e-11)


@given(seeds, settings_of_datacr, st.integers(1, 6), st.integers(3, 20))
def test_runsim(r, agree, seed, design, nsim, H):
    start(r, seed)
    arguments = {"nsim": nsim, "H": H, **design}
    agree("`runsim`", pysdr.runsim(**arguments), r("do.call(runsim, a)", a=arguments), 1e-9)
    assert_same_state(r, agree)


def test_runsim_over_several_batches(r, agree):
    start(r, 1)
    agree("`runsim`", pysdr.runsim(model=2), r("runsim(model = 2)"), 1e-9)
    assert_same_state(r, agree)


@given(seeds, settings_of_datacr, kernels)
def test_study(r, agree, seed, design, method):
    assume(design["si"] or method != "phd")  # Model I would leave no residuals.
    theirs = r(
        """set.seed(seed)
        values <- replicate(4, with(do.call(datacr, design),
          trcor(trueb, sdr_fit(x, y, 4, method)$directions[, 1:ncol(trueb)])))
        c(mean(values), sd(values), sd(values) / 2)""",
        seed=seed,
        design=design,
        method=method,
    )
    ours = pysdr.study(nsim=4, seed=seed, H=4, method=method, **design)
    agree("`study`", ours.loc[0, ["mean", "sd", "se"]], theirs, 1e-9)


@pytest.mark.parametrize("method", KERNELS)
@given(data=st.data())
def test_sdr_fit(r, agree, method, data):
    x, y, H = data.draw(regressions((*NUMERIC, "boolean")) if method == "phd" else regressions())
    theirs = r("sdr_fit(x, y, H, method)", x=x, y=y, H=H, method=method)
    assume(separated(theirs["eigenvalues"]))
    fit, name = pysdr.sdr_fit(x, y, H, method), f"`sdr_fit`, {method}"
    agree(f"{name}: eigenvalues", fit.eigenvalues, theirs["eigenvalues"], 1e-11)
    agree(f"{name}: directions", fit.directions, theirs["directions"], 1e-9)
    table = fit.test(0).rename(columns={"p_value": "unused", "p_normal": "p_value"})
    for column in ["statistic"] if method == "dr" else ["statistic", "df", "p_value"]:
        agree(f"{name}: tests", table[column], theirs[column], 1e-9)


@given(regressions(NUMERIC, largest_n=70, largest_p=3), kernels, seeds, st.booleans())
def test_permutations(r, agree, regression, method, seed, discrete):
    x, y, H = regression._replace(H=min(regression.H, 4))
    x = x.round() if discrete else x
    assume(np.linalg.matrix_rank(x - x[0]) == x.shape[1])
    theirs = r("sdr_fit(x, y, H, m)", x=x, y=y, H=H, m=method)
    assume(separated(theirs["eigenvalues"]))
    ours = pysdr.sdr_fit(x, y, H, method).test(9, seed)["p_value"]
    code = "sapply(k, function(k) permutation_test(x, y, H, m, k, 9, seed))"
    theirs = r(code, x=x, y=y, H=H, m=method, k=range(len(ours)), seed=seed)
    agree("`sdr_fit`: permutation p-values", ours, theirs, 0)


@given(regressions(("continuous", "rounded")), generators)
def test_partial_sir(r, agree, regression, rng):
    x, y, _ = regression
    groups = rng.permutation(len(y)) % 2
    fit, theirs = (
        pysdr.sdr_fit(x, y, 4, groups=groups),
        r("partial_sir(x, y, g, 4)", x=x, y=y, g=groups),
    )
    rank = len(fit.eigenvalues)
    agree("`sdr_fit`, groups", fit.eigenvalues, theirs["eigenvalues"][:rank], 1e-11)
    assume(separated(fit.eigenvalues))
    agree("`sdr_fit`, groups", fit.directions[:, 0], theirs["directions"][:, 0], 1e-9)


@given(regressions(), generators)
def test_predictors(r, agree, regression, rng):
    x, y, H = regression
    data = {"x": x, "y": y, "other": rng.exponential(size=len(y))}
    table = pysdr.sdr_fit("y ~ x + other", data=data, H=H).test_predictors()
    for term, columns in [("x", range(1, x.shape[1] + 1)), ("other", x.shape[1] + 1)]:
        theirs = r("coordinate_test(cbind(x, other), y, j, H)", **data, j=columns, H=H)
        expected = (
            theirs["statistic"][0],
            chi_squared_sum_tail(theirs["weights"], theirs["statistic"][0]),
        )
        agree("`test_predictors`", table.loc[term], expected, 1e-9)


@pytest.mark.parametrize(
    ("data", "response"), [("iris", "Species"), ("MASS::fgl", "type"), ("MASS::Pima.tr", "type")]
)
def test_sir_on_classes_is_lda(r, agree, data, response):
    x = r.frame(data)
    y = x.pop(response)
    ours = pysdr.sdr_fit(x, y).directions.to_numpy()
    theirs = r(f"MASS::lda({response} ~ ., {data})$scaling")
    largest = np.abs(theirs).argmax(axis=0), range(theirs.shape[1])
    agree("`sdr_fit` against `MASS::lda`", ours / ours[largest], theirs / theirs[largest], 1e-9)
