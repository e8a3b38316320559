"""What is timed. Each section yields a label and its contenders, with pysdr first."""

import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsRegressor
from statsmodels.regression.dimred import PHD, SAVE, SlicedInverseReg

import pysdr
from benchmarks.timing import InR
from pysdr.testing.strategies import points
from tests.environment import ROOT

LAYOUTS = {"C": np.ascontiguousarray, "Fortran": np.asfortranarray, "DataFrame": pd.DataFrame}
MOST_VALUES_FOR_R = 2_000_000


def data(n, p, layout="C"):
    pysdr.set_seed(1)
    x, y, _ = pysdr.datacr(n, p, model=2)
    return LAYOUTS[layout](x), y


def in_both(name, *arguments, r_name=None, **named):
    values = {f"a{i}": value for i, value in enumerate(arguments)}
    code = ", ".join([*values, *(f"{key} = {key}" for key in named)])
    return {
        "pysdr": partial(getattr(pysdr, name), *arguments, **named),
        "R": InR(f"{r_name or name}({code})", **values, **named),
    }


def simulation():
    for settings in [
        {},
        {"p": 30},
        {"n": 400},
        {"H": 20},
        {"depend": True},
        {"nsim": 5000},
        {"nsim": 50_000},
    ]:
        label = ", ".join(f"{name} = {value}" for name, value in settings.items())
        yield f"`runsim`, {label or 'standard values'}", in_both("runsim", model=2, **settings)
    for nsim in (500, 5000):
        loop = "for (m in 1:3) for (H in c(5, 10)) { set.seed(1); runsim(nsim, H = H, model = m) }"
        ours = partial(pysdr.study, nsim=nsim, H=[5, 10])
        yield f"`study`, 6 cells, nsim = {nsim}", {"pysdr": ours, "R": InR(loop, nsim=nsim)}
    for n in (100, 1000, 10_000):
        yield f"`datacr`, {n:,} x 10", in_both("datacr", n, model=2, depend=True, v=0.8)
    for p in (10, 100, 1000):
        yield f"`trcor`, {p:,} x 2", in_both("trcor", *np.split(data(p, 4)[0], 2, axis=1))


def sdr():
    shapes = [(100, 10), (1000, 10), (10_000, 10), (1_000_000, 20), (100_000, 200)]
    cases = [(*shape, "C", "continuous") for shape in shapes]
    for shape in ((100, 10), (1_000_000, 20)):
        cases += [(*shape, layout, "continuous") for layout in ("Fortran", "DataFrame")]
        cases += [(*shape, "C", kind) for kind in ("tied", "categorical", "text")]
    for n, p, layout, kind in cases:
        x, y = data(n, p, layout)
        classes = y.argsort().argsort() * 10 // n
        numbers = {"continuous": y, "tied": y.round(1)}.get(kind, classes)
        names = np.array(list("abcdefghij"), dtype=object)[classes]
        y = {"categorical": pd.Categorical(names), "text": names}.get(kind, numbers)
        contenders = {
            "pysdr": partial(pysdr.sdr, x, y, 10, 2),
            "statsmodels": lambda x=x, y=numbers, n=n: SlicedInverseReg(y, x).fit(slice_n=n // 10),
        }
        if n * p <= MOST_VALUES_FOR_R:
            contenders["R"] = InR("sdr(x, y, 10, 2)", x=np.asarray(x), y=y)
        elif kind == "continuous" and layout == "C":
            contenders["`x.T @ x`, `argsort(y)`"] = lambda x=x, y=y: (x.T @ x, y.argsort())
        yield f"{n:,} x {p}, {layout}, {kind} y", contenders


def sdr_fit():
    peers = {
        "sir": lambda x, y: SlicedInverseReg(y, x).fit(slice_n=len(y) // 10),
        "save": lambda x, y: SAVE(y, x).fit(slice_n=len(y) // 10),
        "phd": lambda x, y: PHD(y, x).fit(resid=True),
    }
    for n, p in [(100, 10), (1000, 10), (10_000, 10), (1_000_000, 20)]:
        x, y = data(n, p)
        for method in ("sir", "save", "phd", "dr"):
            contenders = {"pysdr": lambda x=x, y=y, m=method: pysdr.sdr_fit(x, y, 10, m).directions}
            if method in peers:
                contenders["statsmodels"] = partial(peers[method], x, y)
            if n <= 1000:
                contenders["R"] = InR("sdr_fit(x, y, 10, m)", x=x, y=y, m=method)
            yield f"{method}, {n:,} x {p}", contenders
    x, y = data(100, 10)
    yield (
        "`test(permutations=99)`, 100 x 10",
        {
            "pysdr": partial(pysdr.sdr_fit(x, y).test, 99),
            "R": InR("permutation_test(x, y, 10, 'sir', 99)", x=x, y=y),
        },
    )
    for n in (100, 100_000):
        x, y = data(n, 10, "DataFrame")
        y = y.argsort().argsort() * 5 // n
        yield (
            f"`SDRTransformer`, {n:,} x 10 DataFrame",
            {
                "pysdr": partial(pysdr.SDRTransformer(2).fit_transform, x, y),
                "scikit-learn LDA": partial(
                    LinearDiscriminantAnalysis(n_components=2).fit_transform, x, y
                ),
            },
        )


def myknn():
    cases = [
        (n, m, p, 5, "normal", "C")
        for n, m in [(400, 600), (4000, 6000), (100_000, 1000)]
        for p in (2, 5, 10, 20, 100)
    ]
    cases += [(40_000, 60_000, 5, 5, "normal", "C")]
    cases += [(n, m, 20, 5, "normal", "C") for n, m in [(10_000, 100), (100_000, 30)]]
    cases += [
        (20_000, 1000, p, 5, kind, "C") for kind in ("clusters", "grid", "copies") for p in (5, 20)
    ]
    cases += [(n, 1, p, 5, "normal", "C") for n, p in [(400, 5), (100_000, 5), (100_000, 20)]]
    cases += [(20_000, 1000, p, 500, "normal", "C") for p in (5, 20)]
    cases += [(20_000, 1000, 20, 5, "normal", layout) for layout in LAYOUTS]
    for n, m, p, k, kind, layout in cases:
        rng = np.random.default_rng(1)
        plain_train, plain_test = np.split(points(rng, kind, n + m, p), [n])
        train, test, y = (
            LAYOUTS[layout](plain_train),
            LAYOUTS[layout](plain_test),
            rng.normal(size=n),
        )
        contenders = {"pysdr": partial(pysdr.myknn, test, train, y, k)}
        for jobs in (1, -1):
            contenders["scikit-learn", jobs] = partial(_scikit_learn, test, train, y, k, jobs)
        if p <= 10:
            contenders["SciPy"] = partial(
                _tree, partial(cKDTree, balanced_tree=False), test, train, y, k, workers=-1
            )
            contenders["pykdtree"] = partial(_tree, KDTree, test, train, y, k)
        if n * m * p <= 5e8:
            values = {"test": plain_test, "train": plain_train, "y": y, "k": k}
            contenders["FNN"] = InR("FNN::knn.reg(train, test, y, k)", **values)
            if n == 400:
                contenders["R"] = InR("myknn(test, train, y, k)", **values)
        notes = [f"k = {k}"] * (k != 5) + [kind] * (kind != "normal") + [layout] * (layout != "C")
        yield ", ".join([f"{n:,} x {p}, {m:,} test", *notes]), contenders


def _scikit_learn(test, train, y, k, jobs):
    return KNeighborsRegressor(k, n_jobs=jobs).fit(train, y).predict(test)


def _tree(tree, test, train, y, k, **options):
    return y[tree(train).query(test, k, **options)[1]].mean(axis=1)


def regression():
    boston = pysdr.load_boston_housing2().drop(columns=["medv", "town", "tract"])
    for copies in (1, 10, 100):
        frame, rows = pd.concat([boston] * copies, ignore_index=True), f"{506 * copies:,} rows"
        raw, y = pysdr.data_matrix(frame.drop(columns="cmedv")), frame["cmedv"].to_numpy()
        x, scaled = pysdr.scale(raw).to_numpy(), pysdr.scale(y)
        yield f"`mylm_g`, scaled Boston, {rows}", in_both("mylm_g", x, scaled, 0.1, 1e-6, 1e4)
        if copies == 1:
            run = x, scaled, 0.1, 1e-6, 1e4
            ours = partial(pysdr.mylm_g, pd.DataFrame(x), pd.Series(scaled), *run[2:])
            yield "`mylm_g`, the same as a DataFrame", {**in_both("mylm_g", *run), "pysdr": ours}
            yield (
                "`descend` and its path, the same",
                {**in_both("mylm_g", *run), "pysdr": lambda run=run: pysdr.descend(*run).path},
            )
            yield (
                "`mylm_g`, unscaled, `maxitr=1e9`",
                {"pysdr": partial(pysdr.mylm_g, raw, y, 6e-6, 0, 1e9)},
            )
        formula = f"cmedv ~ {' + '.join(raw)}"
        yield (
            f"`lm` and its summary, {rows}",
            {
                "pysdr": lambda f=formula, d=frame: pysdr.lm(f, d).summary(),
                "R": InR("summary(lm(as.formula(f), d))", f=formula, d=frame),
                "statsmodels": lambda f=formula, d=frame: smf.ols(f, d).fit().pvalues,
            },
        )
        yield f"`scale`, {rows}", in_both("scale", raw.to_numpy())
        yield f"`data_matrix`, {rows}", in_both("data_matrix", frame, r_name="data.matrix")
        yield f"`unscale`, {rows}", in_both("unscale", np.ones(15), raw.to_numpy(), y)
    yield (
        "`load_boston_housing2`",
        {
            "pysdr": pysdr.load_boston_housing2,
            "R": InR("data(BostonHousing2, package = 'mlbench')"),
        },
    )


def random():
    yield "`set_seed`", in_both("set_seed", 1, r_name="set.seed")
    for n in (1000, 10_000, 1_000_000):
        yield f"`runif`, {n:,}", in_both("runif", n)
        yield f"`rnorm`, {n:,}", in_both("rnorm", n)
        yield f"`sample`, {n:,}, with replacement", in_both("sample", n, n, True)
        yield f"`sample`, {n:,}, without", in_both("sample", n)
        yield f"`matrix`, {n:,} values", in_both("matrix", pysdr.runif(n), 100)
    sigma = 0.5 ** np.abs(np.subtract.outer(range(5), range(5)))
    for n in (1000, 10_000, 100_000):
        for name in ("MASS::mvrnorm", "mvtnorm::rmvnorm"):
            ours = name.split("::")[1]
            yield f"`{ours}`, {n:,} x 5", in_both(ours, n, np.arange(5), sigma, r_name=name)


def cold():
    with tempfile.TemporaryDirectory() as folder:

        def process(*command):
            return partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)

        python, scripts = partial(process, sys.executable), ROOT / "r_reference"
        for command in ("tables", "homework"):
            yield (
                f"`pysdr {command}`, with its figures",
                {
                    "pysdr": python("-m", "pysdr", command),
                    "R": process("Rscript", scripts / f"{command}.R"),
                },
            )
        sources = "".join(f"source('{scripts / name}'); " for name in ("sir.R", "regression.R"))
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
                    f"{sources}x <- matrix(runif(2000), 400); y <- x[, 1]; z <- {in_r}",
                ),
            }
            if peer:
                contenders[peer] = python("-c", setup + theirs)
            yield f"A script with one `{name}`", contenders


SECTIONS = {
    simulation: "Simulation",
    sdr: "`sdr`",
    sdr_fit: "`sdr_fit`",
    myknn: "`myknn`",
    regression: "Gradient descent, `lm` and data",
    random: "Random numbers",
    cold: "A cold process",
}
