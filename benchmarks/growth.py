"""How time and memory grow when the job is ten times the size."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

import pysdr
from benchmarks.cases import data
from benchmarks.timing import best_times


def knn(n, identical):
    x, y = data(n, 20)
    return partial(pysdr.myknn, x[:1000].copy(), x * (not identical), y, 5)


def columns_apart(n):
    x, y = data(n, 20, "Fortran")
    return partial(pysdr.sdr, pd.DataFrame(dict(enumerate(x.T)), copy=False), y, 10, 2)


JOBS = [
    ("*`runsim`, nsim = {:,}", 100_000, lambda n: partial(pysdr.runsim, n, model=2)),
    ("*`sdr`, {:,} x 20", 1_000_000, lambda n: partial(pysdr.sdr, *data(n, 20), 10, 2)),
    ("`sdr`, {:,} x 20, DataFrame of separate columns", 1_000_000, columns_apart),
    (
        "`sdr`, {:,} x 20, 20 rows a slice",
        1_000_000,
        lambda n: partial(pysdr.sdr, *data(n, 20), n // 20, 2),
    ),
    (
        "`sdr_fit`, save, {:,} x 20",
        1_000_000,
        lambda n: partial(pysdr.sdr_fit, *data(n, 20), 10, "save"),
    ),
    ("*`myknn`, {:,} x 20, 1,000 test", 200_000, partial(knn, identical=False)),
    ("`myknn`, {:,} identical rows, 1,000 test", 20_000, partial(knn, identical=True)),
    (
        "`mylm_g`, {:,} x 20",
        1_000_000,
        lambda n: partial(pysdr.mylm_g, *data(n, 20), 0.1, 1e-6, 1e4),
    ),
    (
        "*`lm`, {:,} x 20",
        1_000_000,
        lambda n: partial(pysdr.lm, "y ~ x", dict(zip("xy", data(n, 20), strict=True))),
    ),
    (
        "*MAVE, {:,} x 10",
        100_000,
        lambda n: partial(pysdr.sdr_fit, *data(n, 10), method="mave", d=2),
    ),
    ("`rgamma`, {:,}", 10_000_000, lambda n: partial(pysdr.rgamma, n, 2)),
    ("`rnorm`, {:,}", 10_000_000, lambda n: partial(pysdr.rnorm, n)),
    ("`sample`, {:,}, without replacement", 1_000_000, lambda n: partial(pysdr.sample, n)),
]


def rows():
    for label, size, job in JOBS:
        large = job(size)
        times = best_times({"large": large, "small": job(size // 10)})
        tracemalloc.start()
        large()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield (
            label.format(size),
            times["large"],
            times["large"] / times["small"],
            np.ceil(peak / 1e6),
        )
