"""What pysdr is timed against, each at its best."""

from functools import cache, partial

import numpy as np
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor

import pysdr
from benchmarks.timing import InR, r
from tests.environment import ROOT

TUNED = ROOT / "benchmarks" / "tuned.R"


@cache
def tuned():
    """Load tuned.R, and check that it gives pysdr's numbers."""
    scope = r().keep("sys.source(path, e <- new.env()); e", path=str(TUNED))
    call = partial(r(), t=scope)
    for model, H, depend in [(1, 10, False), (2, 7, True), (3, 20, False)]:
        pysdr.set_seed(1)
        theirs = call(
            "set.seed(1); t$runsim(20, H = H, model = m, depend = d)", H=H, m=model, d=depend
        )
        assert_allclose(theirs, pysdr.runsim(20, H=H, model=model, depend=depend))
    x, y, b = pysdr.datacr(300, 6, model=3)
    values = {"x": x, "y": y, "b": b}
    assert_allclose(
        call("t$trcor(b, t$sdr(x, y, 10, 2))", **values), pysdr.trcor(b, pysdr.sdr(x, y, d=2))
    )
    assert_allclose(call("t$myknn(x + 1, x, y, 5)", **values), pysdr.myknn(x + 1, x, y, 5))
    assert_allclose(
        call("t$mylm_g(x, y, 0.1, 1e-6, 1e4)", **values), pysdr.mylm_g(x, y, 0.1, 1e-6, 1e4)
    )
    assert call("t$select_d(x, y)", **values) == pysdr.sdr_fit(x, y, method="dr").select_d()
    return scope


def in_tuned_r(code, **values):
    return InR(code, tuned=tuned(), **values)


def in_both(name, *arguments, r_name=None, **named):
    """pysdr's function, and R's: tuned.R's if it has one."""
    values = {f"a{i}": value for i, value in enumerate(arguments)}
    code = ", ".join([*values, *(f"{key} = {key}" for key in named)])
    if r()("exists(name, t, inherits = FALSE)", name=name, t=tuned())[0]:
        r_name = f"tuned${name}"
    return {
        "pysdr": partial(getattr(pysdr, name), *arguments, **named),
        "R": in_tuned_r(f"{r_name or name}({code})", **values, **named),
    }


def scikit_learn_knn(test, train, y, k):
    """Every algorithm and number of jobs that could be its fastest."""

    def predict(**options):
        return KNeighborsRegressor(k, **options).fit(train, y).predict(test)

    ways = [("brute", 1)]
    if np.shape(train)[1] <= 10 and len(test) > 8:
        ways += [("kd_tree", 1), ("kd_tree", -1)]
    return {
        ("scikit-learn", way): partial(predict, algorithm=way[0], n_jobs=way[1]) for way in ways
    }
