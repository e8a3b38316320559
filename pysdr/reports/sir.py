"""The SIR study's tables and report."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from pysdr.arrays import Floats
from pysdr.inputs.response import Response
from pysdr.random.stream import Stream
from pysdr.reduction.methods import METHODS
from pysdr.reports.evidence import LEVEL, change, leaders
from pysdr.reports.output import render, write
from pysdr.simulation.models import NUMERALS
from pysdr.simulation.replicates import Cell
from pysdr.simulation.study import STANDARD, grid, run_cells

_ROWS: dict[str, list[Any]] = {
    "p": [10, 20, 30],
    "H": [5, 10, 20],
    "si": [0.2, 0.5, 1],
    "v": [0.2, 0.5, 0.8],
    "method": list(METHODS),
}
_LARGE_N = 20_000
_PICTURED_N = 500


@dataclass(frozen=True)
class Comparison:
    """One setting's values, and for each model the trace correlations at each value."""

    setting: str
    values: list[Any]
    columns: dict[str, list[Floats]]

    @property
    def labels(self) -> list[str]:
        return [
            METHODS[v].abbreviation if self.setting == "method" else str(v) for v in self.values
        ]

    def changes(self, model: str) -> list[int]:
        """Whether accuracy rises (1), falls (-1) or neither (0) from each row to the next."""
        return [change(*pair) for pair in pairwise(self.columns[model])]

    def overall(self, model: str) -> int:
        return change(self.columns[model][0], self.columns[model][-1])

    def best(self, model: str) -> list[str]:
        return leaders(dict(zip(self.labels, self.columns[model], strict=True)))


def sir_report(folder: Path, nsim: int, seed: int, show_progress: bool) -> str:
    """Run the study, write its files into ``folder``, and return the four tables as text."""
    cells = {
        setting: {
            model: grid(model=model, depend=setting == "v", **{setting: values})
            for model in NUMERALS
        }
        for setting, values in _ROWS.items()
    }
    every = [cell for table in cells.values() for column in table.values() for cell in column]
    results = run_cells(every, nsim, seed, quiet_seconds=0 if show_progress else None)
    tables = {
        setting: Comparison(
            setting,
            _ROWS[setting],
            {model: [results[cell] for cell in column] for model, column in table.items()},
        )
        for setting, table in cells.items()
    }

    *numbered, methods = tables.values()
    texts = [render("table", table=table) for table in numbered]
    for number, (table, text) in enumerate(zip(numbered, texts, strict=True), start=1):
        write(folder / f"table{number}_{table.setting}.md", text)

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
        hardest=leaders({model: -values for model, values in standard.items()}),
        large_n=_LARGE_N,
        pictured_n=_PICTURED_N,
        signal={
            setting: {
                model: [_signal(cell, normals) for cell in (column[0], column[-1])]
                for model, column in cells[setting].items()
            }
            for setting in ("si", "v")
        },
    )
    write(folder / "sir_report.md", report)

    from pysdr.reports import figures

    pictured = [
        cell.population.data(normals[: 3 * _PICTURED_N]) for cell in grid(n=_PICTURED_N, p=2)
    ]
    figures.slice_means(folder / "sir_slices.png", pictured, STANDARD["H"])
    for name, shown in (("settings", numbered), ("methods", [methods])):
        panels = [(table.setting, table.labels, table.columns) for table in shown]
        figures.accuracy(folder / f"sir_{name}.png", panels)
    return "\n".join(texts)


def _signal(cell: Cell, normals: Floats) -> float:
    """SIR's eigenvalue for the weakest true direction, in a sample large enough to show it."""
    population = cell.population._replace(n=_LARGE_N, p=2)
    x, y = population.data(normals)
    d = population.true_directions().shape[1]
    return float(cell.method.fit(x, Response(y), d).values[d - 1])
