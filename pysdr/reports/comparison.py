"""Simulations that differ in one setting, for each of the three models."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pysdr.arrays import Floats
from pysdr.reports.evidence import change, leaders
from pysdr.simulation.grid import grid
from pysdr.simulation.models import NUMERALS
from pysdr.simulation.study import run

Rows = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Comparison:
    """The rows' labels, and for each model the trace correlations in each row."""

    setting: str
    labels: list[str]
    columns: dict[str, list[Floats]]

    def changes(self, model: str) -> list[int]:
        """Whether accuracy rises (1), falls (-1) or neither (0) from each row to the next."""
        return [change(*pair) for pair in pairwise(self.columns[model])]

    def overall(self, model: str) -> int:
        return change(self.columns[model][0], self.columns[model][-1])

    def best(self, model: str) -> list[str]:
        return leaders(dict(zip(self.labels, self.columns[model], strict=True)))


def compare(
    tables: Mapping[str, Rows], nsim: int, seed: int, show_progress: bool
) -> dict[str, Comparison]:
    """Run the tables together. Each row has a label, and its settings that are not standard."""
    combinations = [
        grid(model=model, **settings)[0]
        for rows in tables.values()
        for model in NUMERALS
        for settings in rows.values()
    ]
    results = iter(run(combinations, nsim, seed, quiet_seconds=0 if show_progress else None))
    return {
        setting: Comparison(
            setting, list(rows), {m: [next(results) for _ in rows] for m in NUMERALS}
        )
        for setting, rows in tables.items()
    }
