"""Memory, threads and imports."""

import os
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import pysdr
from pysdr import threads
from pysdr.threads import in_order


def peak_megabytes(function, *arguments, **named):
    tracemalloc.start()
    try:
        function(*arguments, **named)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_sdr_makes_no_copy_of_x():
    pysdr.set_seed(1)
    x, y, _ = pysdr.datacr(1_000_000, 20, model=1)
    apart = pd.DataFrame(dict(enumerate(x.T)), copy=False)
    assert peak_megabytes(pysdr.sdr, x, y, d=1) < 80
    assert peak_megabytes(pysdr.sdr, apart, y, d=1) < 80
    assert_allclose(pysdr.sdr(apart, y, d=1), pysdr.sdr(x, y, d=1))
    x[:, 1] = x[:, 0] + 1e-5 * x[:, 1]
    assert peak_megabytes(pysdr.sdr, x, y, d=1) < 80
    x[999_999, 3] = np.nan
    with pytest.raises(ValueError, match="missing value at row 999999, column 3"):
        pysdr.sdr(pd.DataFrame(x), y, d=1)


def test_runsim_holds_only_a_few_batches():
    assert peak_megabytes(pysdr.runsim, 30_000, model=1) < 100  # Its draws come to 800 MB.


@pytest.mark.parametrize("distinct", [False, True])
def test_myknn_with_every_row_tied(distinct):
    rng = np.random.default_rng(1)
    train = rng.choice([-1.0, 1.0], (20_000, 20)) if distinct else np.ones((20_000, 20))
    arguments = np.zeros((300, 20)), train, np.arange(20_000), 5
    assert peak_megabytes(pysdr.myknn, *arguments) < 300
    assert_array_equal(pysdr.myknn(*arguments), 2)


def test_trcor_forms_no_projection():
    assert peak_megabytes(pysdr.trcor, np.ones(100_000), np.arange(100_000)) < 10


def threads_used():
    names = set()
    in_order(lambda _: threading.current_thread().name, range(50), names.add)
    return names


def test_the_callers_blas_settings_are_obeyed_and_restored():
    pysdr.runsim(model=1)
    before = threadpool_info()
    with pytest.raises(ZeroDivisionError):
        in_order(lambda i: 1 / i, range(9))
    pysdr.set_seed(1)
    threaded = pysdr.runsim(model=2)
    assert threadpool_info() == before
    with threadpool_limits(1):
        assert threads_used() == {"MainThread"}
        pysdr.set_seed(1)
        assert_array_equal(pysdr.runsim(model=2), threaded)


def test_threads_stay_within_the_processs_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    assert threads_used() == {"MainThread"}


def test_the_six_functions_load_no_heavy_library():
    script = """if True:
        import sys
        from pysdr import *
        x, y, b = datacr(model=1)
        trcor(b, sdr(x, y, d=1)), runsim(model=1), myknn(x, x, y, 3), mylm_g(x, y, 0.1, 1e-6, 1e4)
        heavy = {"pandas", "statsmodels", "matplotlib", "sklearn", "rpy2", "scipy"}
        print(heavy & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_each_worker_limits_a_blas_whose_limit_is_per_thread(monkeypatch):
    limited, real = set(), threads._limit_to_one_thread

    def limit():
        limited.add(threading.current_thread().name)
        return real()

    monkeypatch.setattr(threads, "allowed_threads", lambda: 2)
    monkeypatch.setattr(threads, "_limit_to_one_thread", limit)
    assert {"MainThread"} < threads_used() | {"MainThread"} <= limited


@pytest.mark.parametrize("name", ["OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"])
def test_the_environment_turns_threads_off_where_no_blas_is_found(monkeypatch, name):
    nothing = threads._libraries().select(user_api="none")
    monkeypatch.setattr(threads, "_libraries", lambda: nothing)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setenv(name, "2")
    assert "MainThread" not in threads_used()
    monkeypatch.setenv(name, "1")
    assert threads_used() == {"MainThread"}


FORKS = """if True:
    import multiprocessing, threading, time, pysdr
    from pysdr.threads import allowed_threads

    def job(seed):
        if seed:
            pysdr.set_seed(seed)
        return pysdr.runsim(300, model=1)[0], allowed_threads()

    expected = job(7)
    threading.Thread(target=pysdr.runsim, args=[10**6], kwargs={"model": 1}, daemon=True).start()
    time.sleep(0.2)
    with multiprocessing.get_context("fork").Pool(3, maxtasksperchild=1) as pool:
        results = pool.map_async(job, [0] * 6 + [7], chunksize=1).get(60)
    print(len(set(results)), results[-1] == expected, flush=True)
    import os; os._exit(0)"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_children_forked_during_a_simulation_draw_their_own_numbers():
    assert subprocess.check_output([sys.executable, "-c", FORKS], text=True) == "7 True\n"


def test_mave_holds_no_n_by_n_matrix():
    x, y, _ = pysdr.datacr(20_000, model=1)
    assert peak_megabytes(pysdr.sdr_fit, x, y, method="mave", d=1) < 50
