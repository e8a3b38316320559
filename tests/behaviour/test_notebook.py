"""Plots in a real Jupyter kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

FIT = "import pysdr; fit = pysdr.sdr_fit(*pysdr.datacr(model=2)[:2])"
OWN = "import matplotlib.pyplot as plt; plt.plot([1, 2]);"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("first", ["figure = fit.plot()", "fit.plot()"])
def test_each_plot_shows_once(first, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    cells = {
        f"{FIT}; import matplotlib; matplotlib.rcParams['font.size'] = 7": 0,
        first: 1,
        OWN: 1,
        "(fit.plot())": 1,
        "kept = fit.plot()": 1,
        "kept": 1,
        "assert (plt.rcParams['text.parse_math'], plt.rcParams['font.size']) == (True, 7)": 0,
    }
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    NotebookClient(notebook, timeout=60).execute()
    shown = [sum("image/png" in out.get("data", {}) for out in c.outputs) for c in notebook.cells]
    assert shown == list(cells.values())
