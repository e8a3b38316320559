"""``runsim``: the accuracy of SIR over many simulated data sets."""

from pysdr.arrays import Floats
from pysdr.inputs.scalars import REQUIRED, as_count, require
from pysdr.random.stream import current_stream
from pysdr.reduction.estimate import warn_of_tie
from pysdr.reduction.methods.sir import SIR
from pysdr.simulation.population import Population
from pysdr.simulation.replicates import Cell, replicate


def runsim(
    nsim: int = 500,
    n: int = 100,
    p: int = 10,
    H: int = 10,
    si: float = 0.2,
    model: int | str = REQUIRED,
    depend: bool = False,
    v: float = 0.8,
) -> Floats:
    """Repeat `datacr`, `sdr` and `trcor`, and return the trace correlations.

    The values, and the state in which the random stream is left, are those of the plain loop.

    Parameters
    ----------
    nsim : int
        How many data sets.
    n, p, si, model, depend, v
        As in `datacr`. `model` is required.
    H : int
        As in `sdr`, whose d is the model's.

    Returns
    -------
    ndarray of shape (nsim,)

    Examples
    --------
    >>> from pysdr import set_seed
    >>> set_seed(1)
    >>> runsim(3, model=3, depend=True)
    array([0.47388824, 0.37105143, 0.39048922])
    """
    require(model, "model", "runsim")
    nsim = as_count(nsim, "nsim")
    population = Population.checked(n, p, si, model, depend, v)
    cell = Cell.checked(population, SIR(as_count(H, "H", least=2)))
    stream = current_stream()
    with stream.all_or_nothing():
        outcome = replicate(stream, nsim, [cell])
        for k in outcome.ties:
            warn_of_tie(k)
    values: Floats = outcome.values[0]
    return values
