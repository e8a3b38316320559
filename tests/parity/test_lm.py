import re
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st

import pysdr
from pysdr.testing import R
from pysdr.testing.strategies import generators

BOSTON = 'get(data("BostonHousing2", package = "mlbench", envir = environment()))'


IN_R = """
m <- eval(bquote(lm(.(as.formula(formula)), data, subset = .(subset), weights = .(weights))))
s <- summary(m); labelled <- function(t) list(unname(as.matrix(t)), rownames(t), colnames(t))
list(names = names(coef(m)), coefficients = coef(m), table = coef(s), fitted = fitted(m),
     residuals = resid(m), dropped = length(m$na.action), f = s$fstatistic,
     fit = c(s$r.squared, s$adj.r.squared, s$sigma, m$df.residual), criteria = c(AIC(m), BIC(m)),
     tables = lapply(list(confint = confint(m), vcov = vcov(m), anova = anova(m)), labelled),
     rows = list(hatvalues = hatvalues(m), rstandard = rstandard(m), rstudent = rstudent(m),
                 cooks_distance = cooks.distance(m)))"""


def assert_same_table(agree, name, ours, theirs):
    values, rows, columns = theirs
    assert (list(map(str, ours.index)), list(ours.columns)) == (rows, columns)
    for column, expected in zip(ours.to_numpy(float).T, values.T, strict=True):
        agree(f"`lm`: `{name}`", column, expected, 1e-8)


def assert_same_model(r, agree, formula, data, subset=None, weights=None):
    theirs = r(IN_R, formula=formula, data=data, subset=subset, weights=weights)
    model = pysdr.lm(formula, data, subset, weights)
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
    agree("`lm`: `aic` and `bic`", [model.aic(), model.bic()], theirs["criteria"], 1e-9)
    for name, table in theirs["tables"].items():
        assert_same_table(agree, name, getattr(model, name)(), table)
    # Where a row fits itself, R's answer depends on which way its leverage was rounded.
    usual = theirs["rows"]["hatvalues"] < 1 - 1e-6
    for name, values in theirs["rows"].items():
        agree("`lm`: leverage and influence", getattr(model, name)()[usual], values[usual], 1e-8)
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
        ("MASS::Boston", "nox ~ poly(dis, 3) + poly(rm, degree = 2, raw = TRUE) + poly(age)"),
        ("MASS::Boston", "nox ~ bs(dis, df = 6) + ns(rm, 4) + bs(age, knots = c(20, 50), deg = 2)"),
        ("MASS::Boston", "nox ~ ns(dis, knots = 3:4, Boundary.knots = c(2, 8)) + ns(crim)"),
        ("MASS::Boston", "nox ~ bs(zn, df = 7, degree = 1) + ns(zn * rm, df = 6) - 1"),
        ("mtcars", "100/mpg ~ as.factor(cyl) + (wt + hp + qsec)^2"),
        ("mtcars", "mpg > 20 ~ I(wt < 3 & !am) + I(cyl %in% c(4, 8) | hp %% 2 == 1) + (vs == 1)"),
        (
            "mtcars",
            "log(mpg, 2) ~ scale(wt) + scale(hp, FALSE) + offset(log10(disp)) + sin(pi*drat)",
        ),
        (
            "mtcars",
            "mpg ~ cut(wt, c(-Inf, 2.5, 3.5, Inf)) + factor(am, 1:0, c('m', 'a')) + abs(vs)",
        ),
        ("warpbreaks", "breaks ~ wool / relevel(tension, ref = 'M') + as.numeric(tension)"),
        ("warpbreaks", "breaks ~ wool + tension %in% wool + I(tension != 'L')"),
        ("esoph", "ncases ~ I(agegp >= '45-54') + (log1p(ncontrols) - 1)"),
    ],
)
def test_built_in_data(r, agree, data, formula):
    frame = r.frame(data)
    model = assert_same_model(r, agree, formula, frame)
    new = frame.iloc[::-3]
    for interval in ("confidence", "prediction"):
        code = "predict(lm(as.formula(f), d), new, interval = i, level = 0.9)"
        theirs = r(code, f=formula, d=frame, new=new, i=interval)
        agree("`lm`: predictions", model.predict(new, interval, 0.9), theirs, 1e-9)
    agree("`lm`: predictions", model.predict(new), theirs[:, 0], 1e-9)


VARIABLES = ["x", "z.1", "`a b`", "f", "g", "o", "flag", "I(x^2)", "log(w)", "factor(k)", "I(2*x)"]
VARIABLES += ["poly(w, 2)", "ns(x, 2)", "I(w > 2)", "cut(w, 2)"]
variables = st.sampled_from(VARIABLES)
products = st.builds(
    str.join,
    st.sampled_from([":", "*", "/", " %in% "]),
    st.lists(variables, min_size=1, max_size=3),
)
terms = (
    products
    | st.builds("({} + {}){}{}".format, variables, variables, st.sampled_from(":*/"), variables)
    | st.builds("({} + {} + {})^{}".format, variables, variables, variables, st.integers(2, 3))
)
tails = st.builds("{} {}".format, st.sampled_from("++-"), terms | st.sampled_from("01"))


@given(generators, terms, st.lists(tails, max_size=3), st.data())
def test_generated_formulas(r, agree, rng, first, rest, data):
    n = 300
    frame = pd.DataFrame(rng.normal(size=(n, 4)), columns=["y", "x", "z.1", "a b"]).assign(
        w=rng.uniform(1, 5, n),
        k=rng.choice([2, 10, 0.5], n),
        flag=rng.random(n) < 0.5,
        f=rng.choice(["B", "a", "c"], n),
        g=pd.Categorical.from_codes(rng.integers(1, 3, n), ["unused", "v", "u"]),
        o=pd.Categorical.from_codes(rng.integers(0, 3, n), ["low", "mid", "high"], ordered=True),
    )
    frame.loc[:2, "z.1"], frame.loc[2:4, "g"] = np.nan, None
    formula = " ".join(["y ~", first, *rest])
    assume(r("with(attributes(terms(as.formula(f))), intercept + length(term.labels))", f=formula))
    rows, weights = rng.integers(1, n + 1, n), rng.uniform(0.2, 3, n)
    subset = data.draw(st.sampled_from([None, rng.random(n) < 0.9, rows, -rows[:9]]))
    weights = data.draw(st.sampled_from([None, weights, weights * (weights > 0.4)]))
    formula += data.draw(st.sampled_from(["", " + offset(w)"]))
    assert_same_model(r, agree, formula, frame, subset, weights)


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


def test_updates_and_comparisons(r, agree):
    data = r.frame("airquality[c(1:2, 4:5)]")
    steps = [
        "Ozone ~ Temp",
        ". ~ . + factor(Month)",
        "~ . * Temp",
        ". ~ . - Temp:factor(Month) - 1",
    ]
    fits = list(
        accumulate(steps[1:], lambda fit, f: fit.update(f), initial=pysdr.lm(steps[0], data))
    )
    names, table = r(
        """fits <- Reduce(function(m, f) lm(update(formula(m), f), d), steps[-1], lm(steps[1], d),
                          accumulate = TRUE)
        t <- do.call(anova, fits)
        labels <- lapply(fits, function(m) names(coef(m)))
        list(labels, list(as.matrix(t), rownames(t), names(t)))""",
        steps=steps,
        d=data,
    )
    assert [fit.coefficients.index.tolist() for fit in fits] == names
    assert_same_table(agree, "anova", fits[0].anova(*fits[1:]), table)
    with pytest.raises(ValueError, match="same rows"):
        fits[0].anova(fits[0].update(". ~ . + Solar.R"))


@pytest.mark.parametrize("level", [0.5, 0.9, 0.975, 0.999, 1 / 3])
def test_confint_has_rs_headings(r, level):
    theirs = r("colnames(confint(lm(dist ~ speed, cars), level = level))", level=level)
    assert list(pysdr.lm("dist ~ speed", r.frame("cars")).confint(level)) == theirs


def test_new_rows_beyond_the_data_and_with_an_aliased_column_missing(r, agree):
    data = r.frame("transform(cars, twice = 2 * speed)")
    new = pd.DataFrame({"speed": [-3, 10, 40], "twice": [np.nan, 20, 80]})
    for formula in ("dist ~ speed + twice", "dist ~ bs(speed, 5)", "dist ~ ns(speed, 3)"):
        theirs = r("predict(lm(f, d), new)", f=formula, d=data, new=new)
        agree("`lm`: predictions", pysdr.lm(formula, data).predict(new), theirs, 1e-9)


def exact_least_squares(x, y):
    """Solve the normal equations in fractions."""
    rows = np.frompyfunc(Fraction, 1, 1)(np.column_stack((np.ones(len(y)), x, y)))
    system = rows[:, :-1].T @ rows
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


def hard_problems():
    """NIST's Longley data, and problems built as its Wampler and Pontius sets are."""
    longley = sm.datasets.longley.load_pandas()
    yield longley.exog.to_numpy(), longley.endog.to_numpy()
    powers = np.arange(21.0)[:, None] ** np.arange(1, 6)
    yield powers, 1 + powers @ 0.1 ** np.arange(1, 6)
    for size in (0, 1e3, 1e5, 1e7):
        yield powers, 1 + powers.sum(axis=1) + size * (-1) ** np.arange(21)
    load = np.tile(np.arange(1, 21) * 150_000.0, 2)
    yield np.column_stack((load, load**2)), (7e-4 + 7e-7 * load - 3e-15 * load**2).round(5)


@pytest.mark.parametrize(("x", "y"), list(hard_problems()))
def test_ill_conditioned_problems_keep_rs_digits_to_within_one(r, x, y):
    exact = exact_least_squares(x, y)
    both = pysdr.lm("y ~ x", {"x": x, "y": y}).coefficients, r("coef(lm(y ~ x))", x=x, y=y)
    ours, theirs = (np.abs(beta / exact - 1).max() for beta in both)
    assert ours <= 10 * max(theirs, 1e-15)


# Runs R's examples for some help pages, and keeps what each call of lm was given and gave.
EXAMPLES = """
recorded <- list()
spy <- function(formula, data, ...) {
  call <- match.call(stats::lm); call[[1]] <- quote(stats::lm)
  fit <- eval(call, parent.frame())
  if (!inherits(fit, "lm")) return(fit)
  home <- environment(formula(fit))
  used <- all.vars(formula(fit))
  frame <- if (!missing(data)) data
  given <- lapply(setNames(used, used), function(v) eval(as.name(v), frame, home))
  given <- lapply(given, function(v) list(unclass(v), levels(v), is.ordered(v), colnames(v)))
  beta <- as.matrix(coef(fit))
  result <- list(deparse1(formula(fit)), given, fit$weights, rownames(beta), beta)
  recorded[[deparse1(call)]] <<- result
  fit
}
environment(spy) <- environment()
for (package in c("stats", "datasets", "graphics", "base", "splines")) {
  for (page in tools::Rd_db(package)) if (any(grepl("[^a-z]lm[(]", as.character(page)))) {
    tools::Rd2ex(page, file <- tempfile(), commentDonttest = FALSE)
    scope <- list2env(list(lm = spy), parent = globalenv())
    if (file.exists(file)) for (line in parse(file)) capture.output(try(eval(line, scope), TRUE))
  }
}
recorded"""


def test_the_calls_in_rs_own_help_pages(rscript, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with R() as session:
        calls = session.eval(f"library(splines); set.seed(1); {EXAMPLES}")
    refused = {}
    for call, (formula, variables, weights, names, beta) in calls.items():
        data = {}
        for name, (values, levels, ordered, columns) in variables.items():
            data[name] = values if columns is None else pd.DataFrame(values, columns=columns)
            if levels is not None:
                data[name] = pd.Categorical.from_codes(values - 1, levels, ordered)
        try:
            ours = pysdr.lm(formula, data, weights=weights).coefficients
        except (ValueError, TypeError) as error:
            refused[call] = str(error)
        else:
            assert ours.index.tolist() == np.ravel(names if len(beta) else []).tolist(), call
            np.testing.assert_allclose(ours, beta[:, 0], rtol=1e-8, atol=1e-10, err_msg=call)
    print(len(calls), refused)
    assert len(calls) > 45
    assert all(re.search("found 'C'|found a matrix", why) for why in refused.values()), refused
