"""``datacr``: one data set from one of the study's models."""

from typing import NamedTuple

from pysdr.arrays import Floats
from pysdr.inputs.memory import require_memory
from pysdr.inputs.scalars import REQUIRED, as_flag, require
from pysdr.random.stream import current_stream
from pysdr.simulation.population import Population


class Data(NamedTuple):
    """Predictors ``x`` (n, p), response ``y`` (n,) and true directions ``trueb`` (p, d)."""

    x: Floats
    y: Floats
    trueb: Floats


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
    population = Population.checked(n, p, si, model, depend, 0.0 if v is REQUIRED else v)
    require_memory(
        (1 + population.depend) * population.draws + 3 * population.n,
        f"n = {population.n:,} by p = {population.p:,}",
    )
    return Data(
        *population.data(current_stream().normals(population.draws)), population.true_directions()
    )
