"""Run the replicates of a simulation in batches, with the plain loop's results."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysdr.arrays import Floats
from pysdr.inputs.memory import require_memory
from pysdr.inputs.response import Response
from pysdr.random.stream import Stream, to_normals
from pysdr.reduction.methods.base import Method
from pysdr.reduction.slicing import TiedBatchError, require_filled
from pysdr.reduction.trcor import trace_correlation
from pysdr.simulation.population import Population
from pysdr.threads import in_order, pieces

# Enough to spread the cost of a NumPy call, and few enough to stay in the processor's cache.
_BATCH_VALUES = 2**17


class Cell(NamedTuple):
    """Checked settings for one simulation: the data, and how to estimate from them."""

    population: Population
    method: Method

    @classmethod
    def checked(cls, population: Population, method: Method) -> "Cell":
        n, p = population.n, population.p
        require_memory(16 * population.draws, f"n = {n:,} by p = {p:,}")
        d, h = population.true_directions().shape[1], method.slice_count(n, p)
        method.check(n, p, d)
        if h is not None:
            require_filled(h, n)
            if method.rank(p, h) < d:
                raise ValueError(
                    f"H must be at least {d + 1} for model {population.model.number}, which has "
                    f"d = {d} directions: h slices give at most h - 1; got H = {h}"
                )
        return cls(population, method)


class Outcome(NamedTuple):
    """The trace correlations, (cells, nsim), and any d at which eigenvalues were equal."""

    values: Floats
    ties: set[int]


def replicate(
    stream: Stream,
    nsim: int,
    cells: Sequence[Cell],
    progress: Callable[[int], object] = lambda done: None,
) -> Outcome:
    """Run cells that have one n and p on the same draws, as each alone would use them.

    Only the raw words must be drawn in order. Everything else happens on threads.
    """
    require_memory(nsim * len(cells), f"nsim = {nsim:,}")
    outcome = Outcome(np.empty((len(cells), nsim)), set())
    draws = cells[0].population.draws

    def run(job: tuple[slice, NDArray[np.uint64]]) -> int:
        batch, pairs = job
        normals = to_normals(pairs).reshape(-1, draws)
        for cell, values in zip(cells, outcome.values, strict=True):
            values[batch] = _accuracy(cell, *cell.population.data(normals), outcome.ties)
        return len(cells) * len(normals)

    batches = pieces(nsim, _BATCH_VALUES // draws)
    in_order(run, ((s, stream.pairs(draws * (s.stop - s.start))) for s in batches), progress)
    return outcome


def _accuracy(cell: Cell, x: Floats, y: Floats, ties: set[int]) -> Floats:
    truth = cell.population.true_directions()
    d = truth.shape[1]
    if y.ndim == 1 or cell.method.takes_batches:
        with suppress(TiedBatchError):
            estimate = cell.method.fit(x, Response(y), d)
            if estimate.first_tie(d):  # An earlier tie leaves the span as it is.
                ties.add(d)
            return trace_correlation(np.linalg.qr(truth)[0], np.linalg.qr(estimate.directions)[0])
    return np.array([_accuracy(cell, *one, ties) for one in zip(x, y, strict=True)])
