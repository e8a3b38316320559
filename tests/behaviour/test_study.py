import _thread
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import pandas as pd
import pytest

import pysdr
from pysdr.simulation import replicates

GRID = {"nsim": 150, "n": [60, 100], "model": [1, "III"], "method": ["sir", "phd"]}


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
