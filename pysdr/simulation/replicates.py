"""Run the replicates of a simulation in batches, with the plain loop's results."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats, Ints
from pysdr.inputs.memory import require_memory
from pysdr.inputs.response import Response
from pysdr.inputs.scalars import as_count, as_option
from pysdr.random.stream import Stream, to_normals
from pysdr.reduction.directions import reduce, require_more_rows
from pysdr.reduction.methods import METHODS
from pysdr.reduction.slicing import TiedBatchError, slice_response
from pysdr.reduction.trcor import trace_correlation
from pysdr.simulation.models import Design
from pysdr.threads import in_order, pieces

# Enough to spread the cost of a NumPy call, and few enough to stay in the processor's cache.
_BATCH_VALUES = 2**17


class Cell(NamedTuple):
    """Checked settings for one simulation: the data, and how to estimate from them."""

    design: Design
    H: int
    method: str

    @classmethod
    def checked(cls, design: Design, H: object, method: object = "sir") -> "Cell":
        cell = cls(design, as_count(H, "H", least=2), as_option(method, "method", METHODS))
        n, p = design.n, design.p
        require_more_rows(n, p)
        require_memory(16 * design.draws, f"n = {n:,} by p = {p:,}")
        estimator, d = METHODS[cell.method], design.true_directions().shape[1]
        estimator.check(slice_response(Response(np.arange(n)), cell.H))
        if estimator.rank(p, cell.H) < d:
            raise ValueError(
                f"H must be at least {d + 1} for model {design.model}, which has d = {d} "
                f"directions: h slices give at most h - 1; got H = {cell.H}"
            )
        return cell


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
    draws = cells[0].design.draws

    def run(job: tuple[slice, Ints]) -> int:
        batch, words = job
        normals = to_normals(words).reshape(-1, draws)
        for cell, values in zip(cells, outcome.values, strict=True):
            values[batch] = _accuracy(cell, *cell.design.data(normals), outcome.ties)
        return len(cells) * len(normals)

    batches = pieces(nsim, _BATCH_VALUES // draws)
    in_order(run, ((s, stream.words(2 * draws * (s.stop - s.start))) for s in batches), progress)
    return outcome


def _accuracy(cell: Cell, x: Floats, y: Floats, ties: set[int]) -> Floats:
    try:
        slices = slice_response(Response(y), cell.H)
    except TiedBatchError:
        return np.array([_accuracy(cell, *one, ties) for one in zip(x, y, strict=True)])
    truth = cell.design.true_directions()
    d = truth.shape[1]
    reduction = reduce(x, slices, METHODS[cell.method], d)
    if reduction.first_tie(d):  # An earlier tie leaves the span as it is.
        ties.add(d)
    return trace_correlation(np.linalg.qr(truth)[0], np.linalg.qr(reduction.basis())[0])
