"""The SIR study's tables and report."""

from functools import partial
from pathlib import Path
from typing import Any

from pysdr.arrays import Floats
from pysdr.inputs.response import Response
from pysdr.random.stream import Stream
from pysdr.reduction.methods.sir import sir
from pysdr.reduction.slicing import USUAL_H
from pysdr.reports.comparison import compare
from pysdr.reports.evidence import LEVEL, leaders
from pysdr.reports.output import render, write
from pysdr.simulation.models import NUMERALS, as_model
from pysdr.simulation.population import Population

_VALUES: dict[str, list[float]] = {
    "p": [10, 20, 30],
    "H": [5, 10, 20],
    "si": [0.2, 0.5, 1],
    "v": [0.2, 0.5, 0.8],
}
_LARGE_N = 20_000
_PICTURED_N = 500


def sir_report(folder: Path, nsim: int, seed: int, show_progress: bool) -> str:
    """Run the study, write its files into ``folder``, and return the four tables as text."""
    rows: dict[str, Any] = {
        setting: {str(value): {setting: value, "depend": setting == "v"} for value in values}
        for setting, values in _VALUES.items()
    }
    tables = compare(rows, nsim, seed, show_progress)
    texts = [render("table", table=table) for table in tables.values()]
    for number, (setting, text) in enumerate(zip(tables, texts, strict=True), start=1):
        write(folder / f"table{number}_{setting}.md", text)

    standard = {model: column[0] for model, column in tables["p"].columns.items()}
    normals = Stream(seed).normals(3 * _LARGE_N)
    report = render(
        "sir_report",
        nsim=nsim,
        seed=seed,
        level=LEVEL,
        tables=tables,
        standard=standard,
        easiest=leaders(standard),
        hardest=leaders(standard, lowest=True),
        large_n=_LARGE_N,
        pictured_n=_PICTURED_N,
        signal=partial(_signal, normals),
    )
    write(folder / "sir_report.md", report)

    from pysdr.reports import figures

    pictured = [_sample(normals[: 3 * _PICTURED_N], model) for model in NUMERALS]
    figures.slice_means(folder / "sir_slices.png", pictured, USUAL_H)
    figures.accuracy(folder / "sir_settings.png", list(tables.values()))
    return "\n".join(texts)


def _sample(normals: Floats, model: str, si: float = 0.2, v: float = 0) -> tuple[Floats, Floats]:
    """Data with only the two predictors that matter."""
    return Population.checked(len(normals) // 3, 2, si, model, True, v).data(normals)


def _signal(normals: Floats, model: str, **settings: float) -> float:
    """SIR's eigenvalue for the weakest true direction, in a sample large enough to show it."""
    (x, y), d = _sample(normals, model, **settings), len(as_model(model).directions[0])
    return float(sir(x, Response(y), USUAL_H, d).values[d - 1])
