"""A simulation with a model or a method of the user's own, run as the plain loop."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.naming import naming
from pysdr.inputs.numeric import as_matrix
from pysdr.inputs.regression import as_regression
from pysdr.random.stream import Stream, drawing_from
from pysdr.reduction.methods.base import Method
from pysdr.reduction.trcor import trcor
from pysdr.simulation.replicates import Outcome


class ReplicateError(ValueError, RuntimeError):
    """A simulation failed. The message says where, and the cause is chained to it."""


class Loop(NamedTuple):
    """``model()`` gives (x, y, trueb), and ``method`` is built in or gives B from (x, y, d)."""

    model: Callable[[], Any]
    method: Method | Callable[[Any, Any, int], Any]
    label: str

    def run(
        self, nsim: int, seed: int, advance: Callable[[int], object] = lambda done: None
    ) -> Outcome:
        outcome = Outcome(np.empty((1, nsim)), set())
        with drawing_from(Stream(seed)):
            for i in range(nsim):
                try:
                    outcome.values[0, i] = self._accuracy(outcome.ties)
                except Exception as error:
                    where = f"replicate {i + 1} of {self.label}"
                    raise ReplicateError(
                        f"{where} failed: {type(error).__name__}: {error}"
                    ) from error
                advance(1)
        return outcome

    def _accuracy(self, ties: set[int]) -> float:
        drawn = self.model()
        if not isinstance(drawn, tuple | list) or len(drawn) != 3:
            raise TypeError(f"model must return (x, y, trueb); got {type(drawn).__name__}")
        x, y, truth = drawn
        shape = as_matrix(truth, "trueb").shape
        if isinstance(self.method, Method):
            return trcor(truth, _built_in(self.method, x, y, shape[1], ties))
        found = self.method(x, y, shape[1])
        # More columns could only raise the trace correlation.
        if (got := as_matrix(found, "the method's result").shape) != shape:
            raise ValueError(f"method must return B with the shape of trueb, {shape}; got {got}")
        return trcor(truth, found)


def _built_in(method: Method, x: Any, y: Any, d: int, ties: set[int]) -> Floats:
    rows, response = as_regression(x, y)
    method.check(rows.shape[0], rows.shape[1], d)
    with naming(x, "x"):
        estimate = method.fit(rows, response, d)
    if estimate.first_tie(d):
        ties.add(d)
    return estimate.directions
