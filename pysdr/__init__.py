"""Two R statistics courseworks in Python: R's signatures, and R's numbers from the same seed."""

from pysdr.base.stream import set_seed
from pysdr.base.variates import rnorm, runif
from pysdr.checks.memory import TooLargeError
from pysdr.reduction.directions import ArbitraryDirectionWarning
from pysdr.reduction.sdr import sdr
from pysdr.reduction.trcor import trcor
from pysdr.simulation.models import datacr
from pysdr.simulation.runsim import runsim
from pysdr.simulation.study import study
