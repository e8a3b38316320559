"""The three models, and ``datacr``, which draws a data set from one."""

from typing import NamedTuple

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.memory import require_memory
from pysdr.inputs.scalars import REQUIRED, as_count, as_flag, as_number, plain, require
from pysdr.random.stream import STREAM

NUMERALS = ("I", "II", "III")

# The first two rows of each model's true directions; the rest are 0.
_TRUE_DIRECTIONS = {1: [[1], [1]], 2: [[1, 0], [0, 1]], 3: [[1, 1], [0, 1]]}


class Data(NamedTuple):
    """Predictors ``x`` (n, p), response ``y`` (n,) and true directions ``trueb`` (p, d)."""

    x: Floats
    y: Floats
    trueb: Floats


class Design(NamedTuple):
    """Checked settings for simulated data."""

    n: int
    p: int
    si: float
    model: int
    depend: bool
    v: float

    @classmethod
    def checked(
        cls, n: object, p: object, si: object, model: object, depend: object, v: object
    ) -> "Design":
        design = cls(
            as_count(n, "n"),
            as_count(p, "p", least=2),
            as_number(si, "si", least=0),
            _as_model(model),
            as_flag(depend, "depend"),
            as_number(v, "v"),
        )
        if not abs(design.v) < 1:
            raise ValueError(f"v must lie strictly between -1 and 1; got {design.v}")
        if design.si > 1e300:
            raise ValueError(f"si must be at most 1e300, or y would overflow; got {design.si}")
        return design

    @property
    def draws(self) -> int:
        """How many normals one data set takes: x by column, then the errors."""
        return self.n * (self.p + 1)

    def true_directions(self) -> Floats:
        top = _TRUE_DIRECTIONS[self.model]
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
        x1, x2 = columns[..., 0, :], columns[..., 1, :]
        if self.model == 1:
            signal = x1 + x2
        elif self.model == 2:
            signal = x1 / (0.5 + (x2 + 1) ** 2)
        else:
            signal = x1 * (x1 + x2 + 1)
        return columns.mT, signal + self.si * errors


def datacr(
    n: int = 100,
    p: int = 10,
    si: float = 0.2,
    model: int | str = REQUIRED,
    depend: bool = False,
    v: float = REQUIRED,
) -> Data:
    """Draw a data set from one of the study's three models.

    Parameters
    ----------
    n, p : int
        The rows and columns of x, with p at least 2.
    si : float
        The standard deviation of the normal error.
    model : {1, 2, 3, "I", "II", "III"}
        Required. Before the error, y is ``X1 + X2``, ``X1 / (0.5 + (X2 + 1)**2)`` or
        ``X1 * (X1 + X2 + 1)``.
    depend : bool
        Whether the standard normal predictors are correlated.
    v : float
        Predictors i and j have correlation ``v**abs(i - j)``. Required if `depend` is true.

    Returns
    -------
    Data
        The named tuple ``(x, y, trueb)``, of shapes (n, p), (n,) and (p, d).

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> datacr(n=2, p=3, model="I").x
    array([[-0.62645381, -0.83562861,  0.32950777],
           [ 0.18364332,  1.5952808 , -0.82046838]])
    """
    require(model, "model", "datacr")
    if as_flag(depend, "depend"):
        require(v, "v", "datacr")
    design = Design.checked(n, p, si, model, depend, 0.0 if v is REQUIRED else v)
    require_memory(
        (1 + design.depend) * design.draws + 3 * design.n, f"n = {design.n:,} by p = {design.p:,}"
    )
    return Data(*design.data(STREAM.normals(design.draws)), design.true_directions())


def _as_model(model: object) -> int:
    model = plain(model)
    for number, numeral in enumerate(NUMERALS, start=1):
        if isinstance(model, str) and model.upper() in (numeral, str(number)):
            return number
        if type(model) in (int, float) and model == number:
            return number
    raise ValueError(f"model must be 1, 2, 3, 'I', 'II' or 'III'; got {model!r}")
