"""The report that compares SIR with the other methods."""

from pathlib import Path
from typing import Any

import numpy as np

from pysdr.random.stream import Stream, drawing_from
from pysdr.reduction.fit import sdr_fit
from pysdr.reports.comparison import compare
from pysdr.reports.evidence import LEVEL
from pysdr.reports.output import render, write
from pysdr.simulation.datacr import datacr

_ROWS: dict[str, dict[str, Any]] = {
    "SIR": {"method": "sir"},
    "SAVE, H = 10": {"method": "save", "H": 10},
    "SAVE, H = 3": {"method": "save", "H": 3},
    "pHd": {"method": "phd"},
    "DR": {"method": "dr"},
    "MAVE": {"method": "mave"},
}


def methods_report(folder: Path, nsim: int, seed: int, show_progress: bool) -> str:
    """Run the comparison, write its files into ``folder``, and return its table as text."""
    from pysdr.reports import figures

    table = compare({"method": _ROWS}, nsim, seed, show_progress)["method"]
    values = {"nsim": nsim, "seed": seed, "level": LEVEL, "table": table}
    write(folder / "methods_report.md", render("methods_report", **values, save=_save(nsim, seed)))
    figures.accuracy(folder / "methods.png", [table])
    return render("table", table=table)


def _save(nsim: int, seed: int) -> dict[str, float]:
    """Where Model I's true direction ranks among SAVE's, with ten slices."""
    ranks, true_values, largest = [], [], []
    with drawing_from(Stream(seed)):
        for _ in range(nsim):
            x, y, trueb = datacr(model=1)
            fit = sdr_fit(x, y, 10, "save")
            rank = np.abs((x @ trueb).T @ fit.transform(x)).argmax()
            ranks.append(rank + 1)
            true_values.append(fit.eigenvalues[rank])
            largest.append(fit.eigenvalues[0])
    low, high = np.quantile(ranks, [0.05, 0.95], method="nearest")
    return {
        "low": low,
        "high": high,
        "true": float(np.mean(true_values)),
        "top": float(np.mean(largest)),
    }
