"""``study``: a grid of simulations, each from the same seed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.memory import require_memory
from pysdr.inputs.scalars import as_count, plain
from pysdr.random.stream import Stream, as_seed
from pysdr.reduction.estimate import warn_of_tie
from pysdr.simulation.population import Population
from pysdr.simulation.replicates import Cell, Outcome, replicate

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import pandas as pd

STANDARD: Mapping[str, Any] = {
    "n": 100,
    "p": 10,
    "H": 10,
    "si": 0.2,
    "model": (1, 2, 3),
    "depend": False,
    "v": 0.8,
    "method": "sir",
}


def study(
    *, nsim: int = 500, seed: int = 1, executor: "Executor | None" = None, **settings: Any
) -> "pd.DataFrame":
    """Simulate every combination of some settings, and summarise the trace correlations.

    Each combination starts from ``set_seed(seed)``, on a stream of its own: the caller's is left
    alone. A run that lasts over two seconds shows its progress.

    Parameters
    ----------
    nsim : int
        Data sets for each combination, at least 2.
    seed : int
        As in `set_seed`.
    executor : concurrent.futures.Executor, optional
        Where to run the combinations, a task each. The results do not depend on it.
    **settings
        A value or a list for any of `n`, `p`, `H`, `si`, `model`, `depend` and `v`, as in
        `runsim`, and `method`, as in `sdr_fit`. The defaults are theirs, and all three models.

    Returns
    -------
    DataFrame
        A row for each combination: its settings, then ``mean``, ``sd`` and the mean's ``se``.

    Examples
    --------
    >>> study(model=2, n=[100, 200])[["n", "mean", "sd"]].round(3)
         n   mean     sd
    0  100  0.819  0.094
    1  200  0.918  0.040
    """
    import pandas as pd

    nsim, cells = as_count(nsim, "nsim", least=2), grid(**settings)
    values = run_cells(cells, nsim, as_seed(seed), executor)
    rows = [
        {
            **cell.population._asdict(),
            "model": cell.population.model.number,
            "H": cell.method.slice_count(*cell.population[:2]),
            "method": cell.method.name,
        }
        for cell in cells
    ]
    sd = np.array([values[cell].std(ddof=1) for cell in cells])
    return pd.DataFrame(rows, columns=list(STANDARD)).assign(
        mean=[values[cell].mean() for cell in cells], sd=sd, se=sd / np.sqrt(nsim)
    )


def grid(**settings: Any) -> list[Cell]:
    """Check every combination of the settings; the last of `STANDARD` varies fastest."""
    for name in settings.keys() - STANDARD.keys():
        raise TypeError(f"study() has no setting {name!r}; it has {', '.join(STANDARD)}")
    axes = [_as_list(value, name) for name, value in {**STANDARD, **settings}.items()]
    return [
        Cell.checked(Population.checked(n, p, si, model, depend, v), H, method)
        for n, p, H, si, model, depend, v, method in product(*axes)
    ]


def run_cells(
    cells: Iterable[Cell],
    nsim: int,
    seed: int,
    executor: "Executor | None" = None,
    *,
    quiet_seconds: float | None = 2,
) -> dict[Cell, Floats]:
    """Return each cell's trace correlations. Progress shows after ``quiet_seconds``, if ever."""
    from tqdm import tqdm

    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor; got {executor!r}")
    distinct = list(dict.fromkeys(cells))
    require_memory(nsim * (len(distinct) + 2), f"nsim = {nsim:,} in {len(distinct)} cells")
    # Cells with one n and p draw the same numbers from one seed, so here they are drawn once.
    groups: dict[object, list[Cell]] = defaultdict(list)
    for cell in distinct:
        groups[(cell.population.n, cell.population.p) if executor is None else cell].append(cell)

    with tqdm(
        total=nsim * len(distinct),
        unit=" fits",
        unit_scale=True,
        leave=False,
        delay=quiet_seconds or 0,
        disable=quiet_seconds is None,
    ) as bar:
        if executor is None:
            outcomes = [replicate(Stream(seed), nsim, g, bar.update) for g in groups.values()]
        else:
            outcomes = _submit(executor, distinct, nsim, seed, bar.update)
    for k in sorted({k for outcome in outcomes for k in outcome.ties}):
        warn_of_tie(k, stacklevel=4)
    return {
        cell: values
        for group, outcome in zip(groups.values(), outcomes, strict=True)
        for cell, values in zip(group, outcome.values, strict=True)
    }


def _submit(
    executor: "Executor",
    cells: Sequence[Cell],
    nsim: int,
    seed: int,
    progress: Callable[[int], object],
) -> list[Outcome]:
    futures, outcomes = [], []
    try:
        for cell in cells:
            futures.append(executor.submit(_run_cell, cell, nsim, seed))
        for future in futures:
            outcomes.append(future.result())
            progress(nsim)
        return outcomes
    finally:
        for future in futures:
            future.cancel()


def _run_cell(cell: Cell, nsim: int, seed: int) -> Outcome:
    return replicate(Stream(seed), nsim, [cell])


def _as_list(value: Any, name: str) -> list[Any]:
    value = plain(value)
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not values:
        raise ValueError(f"{name} must be a value or a non-empty list; got {value!r}")
    return values
