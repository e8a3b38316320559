"""``study``: a grid of simulations, each from the same seed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.memory import TooLargeError, require_memory
from pysdr.inputs.scalars import as_count, as_flag
from pysdr.progress import QUIET_SECONDS, progress
from pysdr.random.stream import Stream, as_seed
from pysdr.reduction.estimate import warn_of_tie
from pysdr.simulation.grid import STANDARD, Combination, grid
from pysdr.simulation.replicates import Outcome, replicate

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import pandas as pd


def study(
    *,
    nsim: int = 500,
    seed: int = 1,
    executor: "Executor | None" = None,
    replicates: bool = False,
    **settings: Any,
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
    replicates : bool
        Give a row for each data set, with ``replicate`` and ``trcor``, in place of the summary.
    **settings
        A value or a list for any of `n`, `p`, `H`, `si`, `model`, `depend` and `v`, as in
        `runsim`, and `method`, as in `sdr_fit`. The defaults are theirs, and all three models.
        A `model` may be a function that returns ``(x, y, trueb)``, and a `method` a function
        ``(x, y, d) -> B``. Each gets the settings that its signature names, new ones too. A dict
        of models or methods labels them.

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

    each = as_flag(replicates, "replicates")
    nsim, combinations = as_count(nsim, "nsim", least=1 if each else 2), grid(**settings)
    for name in settings.keys() & {"mean", "sd", "se", "replicate", "trcor"}:
        raise ValueError(f"a setting cannot be called {name!r}, as a result is; rename it")
    if each:
        require_memory(24 * nsim * len(combinations), f"a row for each of nsim = {nsim:,}")
    values = np.array(run(combinations, nsim, as_seed(seed), executor))
    rows = [combination.row for combination in combinations]
    names = [name for name in {**STANDARD, **settings} if any(name in row for row in rows)]
    table = pd.DataFrame(rows, columns=names)
    if each:
        table = table.loc[table.index.repeat(nsim)].reset_index(drop=True)
        return table.assign(
            replicate=np.tile(np.arange(1, nsim + 1), len(rows)), trcor=values.ravel()
        )
    sd = values.std(axis=1, ddof=1)
    return table.assign(mean=values.mean(axis=1), sd=sd, se=sd / np.sqrt(nsim))


def run(
    combinations: Sequence[Combination],
    nsim: int,
    seed: int,
    executor: "Executor | None" = None,
    *,
    quiet_seconds: float | None = QUIET_SECONDS,
) -> list[Floats]:
    """Return each one's trace correlations. Progress shows after ``quiet_seconds``, if ever."""
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor; got {executor!r}")
    keys = [combination.cell or i for i, combination in enumerate(combinations)]
    distinct = dict(zip(keys, combinations, strict=True))
    require_memory(3 * nsim * len(keys), f"nsim = {nsim:,} in {len(keys)} cells")
    # Cells with one n and p draw the same numbers from one seed, so here they are drawn once.
    sharing: dict[object, list[Any]] = defaultdict(list)
    for key, (_, _, cell) in distinct.items():
        shared = cell is not None and executor is None
        sharing[cell.population[:2] if cell and shared else key].append(key)
    tasks = [[distinct[key] for key in group] for group in sharing.values()]

    with progress(nsim * len(distinct), "fits", quiet_seconds) as advance:
        if executor is None:
            outcomes = [_task(task, nsim, seed, advance) for task in tasks]
        else:
            outcomes = _submit(executor, tasks, nsim, seed, advance)
    for k in sorted({k for outcome in outcomes for k in outcome.ties}):
        warn_of_tie(k, stacklevel=4)
    found = {
        key: values
        for group, outcome in zip(sharing.values(), outcomes, strict=True)
        for key, values in zip(group, outcome.values, strict=True)
    }
    return [found[key] for key in keys]


def _task(
    combinations: list[Combination],
    nsim: int,
    seed: int,
    advance: Callable[[int], object] = lambda done: None,
) -> Outcome:
    cells = [combination.cell for combination in combinations if combination.cell]
    if not cells:
        return combinations[0].loop.run(nsim, seed, advance)
    try:
        return replicate(Stream(seed), nsim, cells, advance)
    except TooLargeError:
        raise
    except ValueError:
        for combination in combinations:  # The plain loop can say where it goes wrong.
            combination.loop.run(nsim, seed)
        raise


def _submit(
    executor: "Executor",
    tasks: list[list[Combination]],
    nsim: int,
    seed: int,
    advance: Callable[[int], object],
) -> list[Outcome]:
    futures, outcomes = [], []
    try:
        for task in tasks:
            futures.append(executor.submit(_task, task, nsim, seed))
        for future in futures:
            outcomes.append(future.result())
            advance(nsim)
        return outcomes
    finally:
        for future in futures:
            future.cancel()
