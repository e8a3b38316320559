"""Two R statistics courseworks in Python: R's signatures, and R's numbers from the same seed."""

from typing import TYPE_CHECKING

from pysdr.data.boston import load_boston_housing2
from pysdr.data.factors import cut, data_matrix, factor
from pysdr.data.matrix import matrix
from pysdr.data.scale import scale, unscale
from pysdr.descent.gradient import ConvergenceWarning, Descent, descend, mylm_g
from pysdr.inputs.memory import TooLargeError
from pysdr.linear.lm import lm
from pysdr.neighbours.knn import myknn
from pysdr.random.draws import rbinom, rchisq, rexp, rgamma, rpois, rt
from pysdr.random.multivariate import mvrnorm, rmvnorm
from pysdr.random.sample import sample
from pysdr.random.stream import set_seed
from pysdr.random.variates import rnorm, runif
from pysdr.reduction.estimate import ArbitraryDirectionWarning
from pysdr.reduction.fit import SDRFit, sdr_fit
from pysdr.reduction.sdr import sdr
from pysdr.reduction.trcor import trcor
from pysdr.simulation.datacr import datacr
from pysdr.simulation.runsim import runsim
from pysdr.simulation.study import study

__version__ = "0.2.0"

# SDRTransformer is left out, so that `from pysdr import *` does not load scikit-learn.
__all__ = [
    "ArbitraryDirectionWarning",
    "ConvergenceWarning",
    "Descent",
    "SDRFit",
    "TooLargeError",
    "cut",
    "data_matrix",
    "datacr",
    "descend",
    "factor",
    "lm",
    "load_boston_housing2",
    "matrix",
    "mvrnorm",
    "myknn",
    "mylm_g",
    "rbinom",
    "rchisq",
    "rexp",
    "rgamma",
    "rmvnorm",
    "rnorm",
    "rpois",
    "rt",
    "runif",
    "runsim",
    "sample",
    "scale",
    "sdr",
    "sdr_fit",
    "set_seed",
    "study",
    "trcor",
    "unscale",
]

if TYPE_CHECKING:
    from pysdr.reduction.estimator import SDRTransformer as SDRTransformer
else:

    def __getattr__(name: str) -> type:
        if name != "SDRTransformer":
            raise AttributeError(f"module 'pysdr' has no attribute {name!r}")
        from pysdr.reduction.estimator import SDRTransformer

        return SDRTransformer
