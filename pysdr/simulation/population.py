"""Normal predictors and errors around one of the models."""

from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.scalars import as_count, as_flag, as_number
from pysdr.simulation.models import Model, as_model


class Population(NamedTuple):
    """Checked settings for simulated data."""

    n: int
    p: int
    si: float
    model: Model
    depend: bool
    v: float

    @classmethod
    def checked(
        cls, n: object, p: object, si: object, model: object, depend: object, v: object
    ) -> "Population":
        population = cls(
            as_count(n, "n"),
            as_count(p, "p", least=2),
            as_number(si, "si", least=0),
            as_model(model),
            as_flag(depend, "depend"),
            as_number(v, "v"),
        )
        if not abs(population.v) < 1:
            raise ValueError(f"v must lie strictly between -1 and 1; got {population.v}")
        if population.si > 1e300:
            raise ValueError(f"si must be at most 1e300, or y would overflow; got {population.si}")
        return population

    @property
    def draws(self) -> int:
        """How many normals one data set takes: x by column, then the errors."""
        return self.n * (self.p + 1)

    def true_directions(self) -> Floats:
        top = self.model.directions
        directions = np.zeros((self.p, len(top[0])))
        directions[:2] = top
        return directions

    def data(self, normals: Floats) -> tuple[Floats, Floats]:
        """Make x (..., n, p) and y (..., n) from normals of shape (..., draws)."""
        columns = normals.reshape(*normals.shape[:-1], self.p + 1, self.n)
        columns, errors = columns[..., :-1, :], columns[..., -1, :]
        if self.depend:
            # The Cholesky factor of v^|i-j| is the recursion of a first-order autoregression.
            columns = columns * np.sqrt((1 - self.v) * (1 + self.v))
            columns[..., 0, :] = normals[..., : self.n]
            for j in range(1, self.p):
                columns[..., j, :] += self.v * columns[..., j - 1, :]
        signal = self.model.signal(columns[..., 0, :], columns[..., 1, :])
        return columns.mT, signal + self.si * errors
