"""What is timed. Each section yields a label and its contenders, with pysdr first.

A label that starts with * is a row of docs/performance.md.
"""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import hea.R
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pykdtree.kdtree import KDTree
from rrng import RRNG
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from statsmodels.regression.dimred import PHD, SAVE, SlicedInverseReg

import pysdr
from benchmarks.peers import TUNED, in_both, in_tuned_r, scikit_learn_knn
from benchmarks.timing import InR
from pysdr.testing import R
from pysdr.testing.strategies import points
from tests.environment import ROOT

LAYOUTS = {"C": np.ascontiguousarray, "Fortran": np.asfortranarray, "DataFrame": pd.DataFrame}


def data(n, p, layout="C"):
    pysdr.set_seed(1)
    x, y, _ = pysdr.datacr(n, p, model=2)
    return LAYOUTS[layout](x), y


def simulation():
    for settings in [{}, {"p": 30}, {"n": 400}, {"H": 7}, {"depend": True}, {"nsim": 5000}]:
        label = ", ".join(f"{name} = {value}" for name, value in settings.items())
        key = "*" * (not settings.keys() - {"p", "n"})
        contenders = in_both("runsim", model=2, **settings)
        contenders["`r_reference/`"] = InR("do.call(runsim, a)", a={"model": 2, **settings})
        yield f"{key}`runsim`, {label or 'standard values'}", contenders
    loop = "for (m in 1:3) for (H in c(5, 10)) { set.seed(1); tuned$runsim(H = H, model = m) }"
    yield "*`study`, 6 cells", {"pysdr": partial(pysdr.study, H=[5, 10]), "R": in_tuned_r(loop)}

    def own(n, p):
        x = pysdr.matrix(pysdr.rt(n * p, 5), n)
        return x, x[:, 0] + pysdr.rnorm(n), np.eye(p)[0]

    loop = """for (i in 1:500) { x <- matrix(rt(1000, 5), 100)
              tuned$sdr(x, x[, 1] + rnorm(100), 10, 1) }"""
    yield (
        "*`study`, your own model",
        {"pysdr": partial(pysdr.study, model=own), "R": in_tuned_r(loop)},
    )
    for n in (100, 10_000):
        yield f"`datacr`, {n:,} x 10", in_both("datacr", n, model=2, depend=True, v=0.8)
    for p in (10, 1000):
        yield (
            f"{'*' * (p > 10)}`trcor`, {p:,} x 2",
            in_both("trcor", *np.split(data(p, 4)[0], 2, axis=1)),
        )


def reduction():
    shapes = [(100, 10), (1000, 10), (10_000, 10), (1_000_000, 20), (100_000, 200)]
    cases = [(*shape, "C", "continuous") for shape in shapes]
    for shape in ((100, 10), (1_000_000, 20)):
        cases += [(*shape, "DataFrame", "continuous"), (*shape, "C", "tied"), (*shape, "C", "text")]
    for n, p, layout, kind in cases:
        x, y = data(n, p, layout)
        classes = y.argsort().argsort() * 10 // n
        numbers = {"continuous": y, "tied": y.round(1), "text": classes}[kind]
        y = np.array(list("abcdefghij"), dtype=object)[classes] if kind == "text" else numbers
        contenders = {
            "pysdr": partial(pysdr.sdr, x, y, 10, 2),
            "statsmodels": lambda x=x, y=numbers, n=n: SlicedInverseReg(y, x).fit(slice_n=n // 10),
        }
        notes = [layout] * (layout != "C") + [f"{kind} y"] * (kind != "continuous")
        if not notes:
            contenders["R"] = in_tuned_r("tuned$sdr(x, y, 10, 2)", x=x, y=y)
        key = "*" * (not notes and n in (100, 1_000_000))
        yield ", ".join([f"{key}`sdr`, {n:,} x {p}", *notes]), contenders

    peers = {
        "save": lambda x, y: SAVE(y, x).fit(slice_n=len(y) // 10),
        "phd": lambda x, y: PHD(y, x).fit(resid=True),
    }
    for n, p in [(100, 10), (10_000, 10), (1_000_000, 20)]:
        x, y = data(n, p)
        for method, peer in peers.items():
            ours = partial(pysdr.sdr_fit, x, y, 10, method)
            label = f"{'*' * (n == 10_000)}`sdr_fit`, {method}, {n:,} x {p}"
            yield label, {"pysdr": ours, "statsmodels": partial(peer, x, y)}
    for n, p in [(500, 6), (1000, 50)]:
        x, y = data(n, p)
        contenders = {
            "pysdr": pysdr.sdr_fit(x, y, method="dr").select_d,
            "R": in_tuned_r("tuned$select_d(x, y)", x=x, y=y),
        }
        yield f"*`select_d`, dr, {n:,} x {p}", contenders
    for n in (100, 2000, 10_000):
        yield (
            f"*MAVE, d = 2, {n:,} x 10",
            {"pysdr": partial(pysdr.sdr_fit, *data(n, 10), method="mave", d=2)},
        )
    for d in (1, 2):
        ours = partial(pysdr.sdr_fit, *data(200, 500), method="sparse", d=d)
        yield f"*Sparse SIR, d = {d}, 200 x 500", {"pysdr": ours}
    for n in (100, 2000):
        yield (
            f"MAVE, choosing d, {n:,} x 10",
            {"pysdr": partial(pysdr.sdr_fit, *data(n, 10), method="mave")},
        )
    for n in (100, 100_000):
        x, y = data(n, 10, "DataFrame")
        frame, classes = x.add_prefix("x").assign(y=y), y.argsort().argsort() * 5 // n
        yield f"`sdr_fit`, a formula, {n:,} x 10", {"pysdr": partial(pysdr.sdr_fit, "y ~ .", frame)}
        yield f"`test_predictors`, {n:,} x 10", {"pysdr": pysdr.sdr_fit(x, y).test_predictors}
        ours, lda = pysdr.SDRTransformer(2), LinearDiscriminantAnalysis("eigen", n_components=2)
        fits = [partial(model.fit_transform, x, classes) for model in (ours, lda)]
        yield (
            f"`SDRTransformer`, {n:,} x 10",
            dict(zip(("pysdr", "scikit-learn LDA"), fits, strict=True)),
        )


def myknn():
    sizes = [(400, 600), (4000, 6000), (100_000, 1000), (10_000, 100), (100_000, 100)]
    cases = [(n, m, p, 5, "normal") for n, m in sizes for p in (2, 5, 20, 100)]
    cases += [
        (n, m, p, 5, "normal") for n, m, p in [(400, 1, 5), (100_000, 1, 5), (100_000, 8, 20)]
    ]
    cases += [(20_000, 1000, p, 5, k) for k in ("clusters", "grid", "copies") for p in (5, 20)]
    cases += [(20_000, 1000, p, 500, "normal") for p in (5, 20)]
    keys = [
        (400, 600, 5),
        (100_000, 1000, 5),
        (100_000, 1000, 20),
        (10_000, 100, 20),
        (10_000, 100, 100),
    ]
    for n, m, p, k, kind in cases:
        rng = np.random.default_rng(1)
        (train, test), y = np.split(points(rng, kind, n + m, p), [n]), rng.normal(size=n)
        contenders = {"pysdr": partial(pysdr.myknn, test, train, y, k)}
        contenders |= scikit_learn_knn(test, train, y, k)
        if p <= 5:
            contenders["pykdtree"] = partial(_pykdtree, test, train, y, k)
        values = {"test": test, "train": train, "y": y, "k": k}
        if n * m <= 1e7 and kind == "normal":
            contenders["R", "plain"] = in_tuned_r("tuned$myknn(test, train, y, k)", **values)
        if p <= 5 or n * m * p <= 2e8:
            contenders["R", "FNN"] = InR("FNN::knn.reg(train, test, y, k)", **values)
        notes = [f"k = {k}"] * (k != 5) + [kind] * (kind != "normal")
        key = "*" * ((n, m, p) in keys or (m <= 8 and n > 400))
        yield ", ".join([f"{key}{n:,} x {p}, {m:,} test", *notes]), contenders


def _pykdtree(test, train, y, k):
    return y[KDTree(train).query(test, k)[1]].mean(axis=1)


def regression():
    boston = pysdr.load_boston_housing2().drop(columns=["medv", "town", "tract"])
    for copies in (1, 100):
        frame, rows = pd.concat([boston] * copies, ignore_index=True), f"{506 * copies:,} rows"
        raw, y = pysdr.data_matrix(frame.drop(columns="cmedv")), frame["cmedv"].to_numpy()
        x, scaled = pysdr.scale(raw).to_numpy(), pysdr.scale(y)
        yield f"*`mylm_g`, scaled Boston, {rows}", in_both("mylm_g", x, scaled, 0.1, 1e-6, 1e4)
        formula = f"cmedv ~ {' + '.join(raw)}"
        yield (
            f"*`lm` and its summary, {rows}",
            {
                "pysdr": lambda f=formula, d=frame: pysdr.lm(f, d).summary(),
                "R": InR("summary(lm(as.formula(f), d))", f=formula, d=frame),
                "statsmodels": lambda f=formula, d=frame: smf.ols(f, d).fit().pvalues,
            },
        )
        formula = "cmedv ~ poly(lstat, 3) + ns(rm, 4) * chas + factor(rad)"
        yield (
            f"`lm` with bases and its Cook's distances, {rows}",
            {
                "pysdr": lambda f=formula, d=frame: pysdr.lm(f, d).cooks_distance(),
                "R": InR("cooks.distance(lm(as.formula(f), d))", f=formula, d=frame),
            },
        )
        yield f"`scale`, {rows}", in_both("scale", raw.to_numpy())
        yield f"`data_matrix`, {rows}", in_both("data_matrix", frame, r_name="data.matrix")
        yield f"`cut`, {rows}", in_both("cut", y, 5)
        yield f"`factor` of text, {rows}", in_both("factor", y.astype(str).astype(object))


def random():
    draws = [("runif",), ("rnorm",), ("rexp",), ("rgamma", 0.5), ("rgamma", 2.5), ("rchisq", 3)]
    draws += [("rt", 5), ("rpois", 3), ("rpois", 50), ("rbinom", 1, 0.3), ("rbinom", 200, 0.4)]
    rrng = RRNG(1)
    for n in (1000, 1_000_000):
        for name, *parameters in draws:
            contenders = in_both(name, n, *parameters)
            if hasattr(rrng, name):
                contenders["rrng"] = partial(getattr(rrng, name), n, *parameters)
            contenders["hea"] = partial(getattr(hea.R, name), n, *parameters)
            key = "*" * (name == "rnorm" or (n > 1000 and name not in ("runif", "rchisq")))
            yield f"{key}`{name}({', '.join(map(str, [n, *parameters]))})`", contenders
        weights = pysdr.runif(500)
        contenders = in_both("sample", 500, n, True, weights)
        contenders["rrng"] = partial(rrng.sample, 500, n, True, weights)
        yield f"{'*' * (n > 1000)}`sample(500, {n}, True, prob)`", contenders
        yield f"{'*' * (n > 1000)}`sample({n})`", in_both("sample", n)
    yield (
        "*`rpois`, 10,000 means from 0 to 30",
        in_both("rpois", 10_000, pysdr.runif(10_000, 0, 30)),
    )
    for n, p in [(1000, 5), (100_000, 5), (1000, 200)]:
        sigma = 0.5 ** np.abs(np.subtract.outer(range(p), range(p)))
        yield (
            f"`mvrnorm`, {n:,} x {p}",
            in_both("mvrnorm", n, np.arange(p), sigma, r_name="MASS::mvrnorm"),
        )


def bridge():
    with R() as session:
        for n in (1, 1_000_000):
            yield (
                f"`R.call`, {n:,} numbers there and back",
                {"pysdr": partial(session.call, "identity", np.ones(n))},
            )


def cold():
    compileall.compile_dir(ROOT / "pysdr", quiet=1)  # As pip does when it installs.
    with tempfile.TemporaryDirectory() as folder:

        def process(*command):
            return partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)

        python, source = partial(process, sys.executable), f"source('{TUNED.as_posix()}'); "
        tables = python("-m", "pysdr", "tables"), process("Rscript", "-e", f"{source}tables()")
        yield "*`pysdr tables`, with its figures", dict(zip(("pysdr", "R"), tables, strict=True))
        homework = (
            python("-m", "pysdr", "homework"),
            process("Rscript", ROOT / "r_reference/homework.R"),
        )
        yield "*`pysdr homework`, with its figure", dict(zip(("pysdr", "R"), homework, strict=True))
        yield "`pysdr methods`", {"pysdr": python("-m", "pysdr", "methods")}

        # Each has a minute of top-level code.
        solution = (ROOT / "tests/checker/corpus/homework.Rmd").read_text(encoding="utf-8")
        Path(folder, "class").mkdir()
        for i in range(40):
            Path(folder, "class", f"HW1_{i}.Rmd").write_text(solution, encoding="utf-8")
        start = process("Rscript", "-e", "0")
        yield (
            "*`pysdr check`, 40 homeworks; R only starts 40 times",
            {
                "pysdr": python("-m", "pysdr", "check", "class"),
                "R": lambda: [start() for _ in range(40)],
            },
        )

        setup = "import numpy as np; x = np.random.rand(400, 5); y = x[:, 0]; "
        for name, ours, in_r, peer, theirs in [
            ("runsim", "runsim(model=2)", "runsim(model = 2)", None, None),
            (
                "sdr",
                "sdr(x, y, 10, 1)",
                "sdr(x, y, 10, 1)",
                "statsmodels",
                "from statsmodels.regression.dimred import SIR; SIR(y, x).fit(slice_n=40)",
            ),
            (
                "myknn",
                "myknn(x, x, y, 5)",
                "myknn(x, x, y, 5)",
                "scikit-learn",
                "from sklearn.neighbors import KNeighborsRegressor as K; K(5).fit(x, y).predict(x)",
            ),
            ("mylm_g", "mylm_g(x, y, 0.1, 1e-6, 1e4)", "mylm_g(x, y, 0.1, 1e-6, 1e4)", None, None),
            (
                "lm",
                "lm('y ~ x', dict(x=x, y=y))",
                "lm(y ~ x)",
                "statsmodels",
                "from statsmodels.formula.api import ols; ols('y ~ x', dict(x=x, y=y)).fit()",
            ),
        ]:
            contenders = {
                "pysdr": python("-c", f"{setup}import pysdr; pysdr.{ours}"),
                "R": process(
                    "Rscript",
                    "-e",
                    f"{source}x <- matrix(runif(2000), 400); y <- x[, 1]; z <- {in_r}",
                ),
            }
            if peer:
                contenders[peer] = python("-c", setup + theirs)
            yield f"*A script with one `{name}`", contenders


SECTIONS = {
    simulation: "Simulation",
    reduction: "Dimension reduction",
    myknn: "`myknn`",
    regression: "Gradient descent, `lm` and data",
    random: "Random numbers",
    bridge: "Calling R",
    cold: "A cold process",
}
