"""Find the nearest neighbours by the first strategy that suits and can settle each test row."""

from collections.abc import Callable
from typing import NamedTuple

from pysdr.arrays import Floats, Ints
from pysdr.neighbours.clusters import search_clusters
from pysdr.neighbours.job import Job
from pysdr.neighbours.scan import scan
from pysdr.neighbours.screen import search_screen
from pysdr.neighbours.tree import search_tree, tree_pays

# Up to this many test rows, no copy or index of the training rows repays its making.
_FEW_TEST_ROWS = 32
# From this many columns, float32's error bound excludes almost nothing.
_TOO_WIDE_FOR_FLOAT32 = 2**14


class Strategy(NamedTuple):
    suits: Callable[[Job], bool]
    run: Callable[[Job], None]


def _float32_will_do(job: Job) -> bool:
    return len(job.train.T) < _TOO_WIDE_FOR_FLOAT32


STRATEGIES = (
    Strategy(lambda job: len(job.test) <= _FEW_TEST_ROWS, scan),
    Strategy(tree_pays, search_tree),
    Strategy(_float32_will_do, search_screen),
    Strategy(_float32_will_do, search_clusters),
    Strategy(lambda job: True, scan),
)


def search(test: Floats, train: Floats, k: int, use: Callable[[Ints, Ints], object]) -> None:
    """Call ``use(test rows, their k neighbours in no set order)`` until all rows are done."""
    job = Job(test, train, k, use)
    for strategy in STRATEGIES:
        if job.waiting.size and strategy.suits(job):
            strategy.run(job)
