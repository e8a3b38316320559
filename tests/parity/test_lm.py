import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pysdr
from pysdr.testing.strategies import generators

BOSTON = 'get(data("BostonHousing2", package = "mlbench", envir = environment()))'


def assert_same_model(r, agree, formula, data):
    theirs = r(
        """m <- lm(as.formula(formula), data); s <- summary(m)
        list(names = names(coef(m)), coefficients = coef(m), table = coef(s), fitted = fitted(m),
             residuals = resid(m), dropped = length(m$na.action), f = s$fstatistic,
             fit = c(s$r.squared, s$adj.r.squared, s$sigma, m$df.residual))""",
        formula=formula,
        data=data,
    )
    model = pysdr.lm(formula, data)
    summary = model.summary()
    assert model.coefficients.index.tolist() == theirs["names"]
    assert model.n_dropped == theirs["dropped"]
    agree("`lm`: coefficients", model.coefficients, theirs["coefficients"], 1e-9)
    agree("`lm`: fitted values and residuals", model.fitted_values, theirs["fitted"], 1e-9)
    agree("`lm`: fitted values and residuals", model.residuals, theirs["residuals"], 1e-9)
    for ours, column in zip(
        summary.coefficients.to_numpy().T[1:], theirs["table"].T[1:], strict=True
    ):
        agree("`lm`: standard errors, t and p", ours, column, 1e-8)
    ours = [summary.r_squared, summary.adj_r_squared, summary.sigma, summary.df]
    for value, expected in zip(ours, theirs["fit"], strict=True):
        agree("`lm`: R², sigma and F", value, expected, 1e-9)
    assert (summary.fstatistic is None) == (theirs["f"] is None)
    if summary.fstatistic:
        agree("`lm`: R², sigma and F", summary.fstatistic, theirs["f"], 1e-9)
    return model


@pytest.mark.parametrize(
    ("data", "formula"),
    [
        (BOSTON, "cmedv ~ . - medv - town - tract"),
        (BOSTON, "log(cmedv) ~ . - medv"),
        (BOSTON, "cmedv ~ chas * rm + I(rad^2) + factor(rad) - 1"),
        ("iris", "Sepal.Length ~ Species * Petal.Width + sqrt(Sepal.Width)"),
        ("iris", "Sepal.Length ~ Species:Petal.Width"),
        ("iris", "Sepal.Length~.:."),
        ("iris", "Sepal.Length ~ 1"),
        ("airquality", "Ozone ~ ."),
        ("airquality", "Ozone ~ . - Solar.R"),
        ("airquality", "sqrt(Ozone) ~ factor(Month) + I( (Temp-70)**2/100000 ) + exp(-Wind/ 10.0)"),
        ("mtcars", "mpg ~ wt + I(2*wt) + hp + I(wt + hp) + qsec"),
        ("mtcars", "mpg ~ factor(cyl) * factor(gear)"),
        ("mtcars", "I(1/mpg) ~ 0 + wt + I(-wt^2) + I(wt^-1) + factor(disp * 0 + am * 1e5)"),
        ("warpbreaks", "breaks ~ wool:tension"),
        ("warpbreaks", "breaks ~ -1 + wool:tension"),
        ("warpbreaks", "breaks ~ tension + wool:tension"),
        ("npk", "yield ~ block + N * P * K"),
        ("esoph", "ncases ~ agegp + tobgp * alcgp"),
        ("CO2", "uptake ~ Plant + Type + log(conc)"),
        ("longley", "Employed ~ ."),
        ("MASS::survey", "Height ~ Sex * Wr.Hnd + Smoke + Exer"),
    ],
)
def test_built_in_data(r, agree, data, formula):
    frame = r.frame(data)
    model = assert_same_model(r, agree, formula, frame)
    new = frame.iloc[::-3]
    theirs = r("predict(lm(as.formula(f), d), new)", f=formula, d=frame, new=new)
    agree("`lm`: predictions", model.predict(new), theirs, 1e-9)


VARIABLES = ["x", "z.1", "`a b`", "f", "g", "o", "flag", "I(x^2)", "log(w)", "factor(k)", "I(2*x)"]
variables = st.sampled_from(VARIABLES)
products = st.builds(
    str.join, st.sampled_from([":", "*"]), st.lists(variables, min_size=1, max_size=3)
)
terms = products | st.builds(
    "({} + {}){}{}".format, variables, variables, st.sampled_from(":*"), variables
)
tails = st.builds("{} {}".format, st.sampled_from("++-"), terms | st.sampled_from("01"))


@given(generators, terms, st.lists(tails, max_size=3))
def test_generated_formulas(r, agree, rng, first, rest):
    n = 300
    frame = pd.DataFrame(rng.normal(size=(n, 4)), columns=["y", "x", "z.1", "a b"]).assign(
        w=rng.uniform(1, 5, n),
        k=rng.choice([2, 10, 0.5], n),
        flag=rng.random(n) < 0.5,
        f=rng.choice(["b", "a", "c"], n),
        g=pd.Categorical.from_codes(rng.integers(1, 3, n), ["unused", "v", "u"]),
        o=pd.Categorical.from_codes(rng.integers(0, 3, n), ["low", "mid", "high"], ordered=True),
    )
    frame.loc[:2, "z.1"], frame.loc[2:4, "g"] = np.nan, None
    formula = " ".join(["y ~", first, *rest])
    assume(r("with(attributes(terms(as.formula(f))), intercept + length(term.labels))", f=formula))
    assert_same_model(r, agree, formula, frame)


def test_matrices_in_a_mapping(r, agree):
    rng = np.random.default_rng(1)
    data = {
        name: rng.normal(size=(40, p)) for name, p in [("x", 3), ("z", 2), ("one", 1), ("y", 1)]
    }
    for formula in ("y ~ x - 1", "y ~ x * z + one", "y ~ x + I(x^2) + z:one"):
        theirs = r("m <- lm(as.formula(f), d); list(names(coef(m)), coef(m))", f=formula, d=data)
        model = pysdr.lm(formula, data)
        assert model.coefficients.index.tolist() == theirs[0]
        agree("`lm`: coefficients", model.coefficients, theirs[1], 1e-9)


def test_more_columns_than_rows(r, agree):
    rng = np.random.default_rng(1)
    data = {"y": rng.normal(size=4), "x": rng.normal(size=(4, 7))}
    data["x"][:, 1] = 0
    theirs = r("coef(lm(y ~ x, data))", data=data)
    agree("`lm`: coefficients", pysdr.lm("y ~ x", data).coefficients, theirs, 1e-9)
