import matplotlib.pyplot as plt
import pytest


@pytest.fixture(autouse=True)
def _examples_run_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")
