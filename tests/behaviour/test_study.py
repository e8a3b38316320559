import _thread
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import pysdr
from pysdr.simulation import replicates


def heavy(n, df):
    x = pysdr.matrix(pysdr.rt(3 * n, df), n)
    return x, x[:, 0] + pysdr.rnorm(n), [1, 0, 0]


GRID = {
    "nsim": 150,
    "n": [60, 100],
    "df": 4,
    "model": {
        "I": 1,
        "own": lambda n, df: (x := pysdr.matrix(pysdr.rt(2 * n, df), n), x[:, 0] ** 3, [1, 0]),
    },
    "method": {"phd": "phd", "guess": lambda x, y, d: pysdr.rnorm(x.shape[1])},
}


def test_own_parts_give_the_plain_loops_values():
    def noisy(x, y, d, H, spread=1):
        return pysdr.sdr(x, y, H, d) + pysdr.rnorm(1, sd=spread)

    table = pysdr.study(
        nsim=3, seed=4, model=heavy, df=[3, 5], method=["save", noisy], spread=0.1, replicates=True
    )
    assert table.iloc[-1].drop("trcor").to_dict() == {
        "n": 100,
        "H": 10,
        "model": "heavy",
        "method": "noisy",
        "df": 5,
        "spread": 0.1,
        "replicate": 3,
    }
    pysdr.set_seed(4)
    plain = [
        pysdr.trcor(b, noisy(x, y, 1, 10, 0.1)) for x, y, b in (heavy(100, 5) for _ in range(3))
    ]
    assert table["trcor"].tolist()[-3:] == plain
    assert len(table) == 12


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": heavy, "df": 3, "si": 1}, "no setting 'si'"),
        ({"model": heavy}, "needs the setting 'df'"),
        ({"model": heavy, "df": [3, -1]}, "replicate 1 of .*df=-1.*heavy.* df must"),
        ({"model": 1, "method": lambda x, y, d: np.eye(10)}, "shape of trueb"),
        ({"model": 1, "si": [1, 0], "method": "phd"}, "replicate 1 of .*si=0.* exact linear"),
    ],
)
def test_a_failure_says_where(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pysdr.study(nsim=2, **settings)


def test_sdr_itself_will_do_as_a_method():
    means = pysdr.study(nsim=3, model=2, H=5, method=["sir", pysdr.sdr])["mean"]
    assert means[0] == pytest.approx(means[1])


def test_a_cell_is_runsim_from_the_seed_and_the_callers_stream_is_left_alone():
    pysdr.set_seed(5)
    table = pysdr.study(nsim=20, seed=5, H=range(4, 6), model=[2, 2], depend=True)
    values = pysdr.runsim(20, H=5, model=2, depend=True)
    assert table["H"].tolist() == [4, 4, 5, 5]
    assert table.loc[3, ["mean", "sd"]].tolist() == [values.mean(), values.std(ddof=1)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
@pytest.mark.parametrize("workers", [1, 3])
def test_a_dask_cluster_gives_the_local_result(workers):
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, **options) as cluster, Client(cluster) as client:
        remote = pysdr.study(executor=client.get_executor(), **GRID)
    pd.testing.assert_frame_equal(remote, pysdr.study(**GRID), check_exact=True)


def test_a_thread_pool_gives_the_local_result():
    with ThreadPoolExecutor(3) as pool:
        remote = pysdr.study(executor=pool, **GRID)
    pd.testing.assert_frame_equal(remote, pysdr.study(**GRID), check_exact=True)


def test_a_bad_cell_is_found_before_any_work(monkeypatch):
    monkeypatch.setattr(replicates, "to_normals", pytest.fail)
    with pytest.raises(ValueError, match="greater than p"):
        pysdr.study(p=[10, 100])


def test_ctrl_c_stops_within_a_few_batches(monkeypatch):
    calls, convert = [], replicates.to_normals

    def interrupting(words):
        calls.append(None)
        if len(calls) == 3:
            _thread.interrupt_main()
        return convert(words)

    monkeypatch.setattr(replicates, "to_normals", interrupting)
    with pytest.raises(KeyboardInterrupt):
        pysdr.study(nsim=1_000_000, model=1)
    assert len(calls) < 30
    assert not any(thread.name.startswith("pysdr") for thread in threading.enumerate())


def test_a_failure_cancels_the_tasks_that_are_waiting():
    class Stalled(list):
        def submit(self, *arguments):
            self.append(Future())
            if len(self) == 1:
                self[0].set_exception(KeyboardInterrupt())
            return self[-1]

    executor = Stalled()
    with pytest.raises(KeyboardInterrupt):
        pysdr.study(executor=executor)
    assert [future.cancelled() for future in executor] == [False, True, True]
