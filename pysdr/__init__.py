"""Two R statistics courseworks in Python: R's signatures, and R's numbers from the same seed."""

from typing import TYPE_CHECKING

from pysdr.base.boston import load_boston_housing2
from pysdr.base.factors import data_matrix
from pysdr.base.linear.lm import lm
from pysdr.base.matrix import matrix
from pysdr.base.multivariate import mvrnorm, rmvnorm
from pysdr.base.sample import sample
from pysdr.base.scale import scale, unscale
from pysdr.base.stream import set_seed
from pysdr.base.variates import rnorm, runif
from pysdr.checks.memory import TooLargeError
from pysdr.reduction.directions import ArbitraryDirectionWarning
from pysdr.reduction.fit import SDRFit, sdr_fit
from pysdr.reduction.sdr import sdr
from pysdr.reduction.trcor import trcor
from pysdr.regression.descent import ConvergenceWarning, Descent, descend, mylm_g
from pysdr.regression.knn import myknn
from pysdr.simulation.models import datacr
from pysdr.simulation.runsim import runsim
from pysdr.simulation.study import study

# SDRTransformer is left out, so that `from pysdr import *` works without scikit-learn.
__all__ = [
    "ArbitraryDirectionWarning",
    "ConvergenceWarning",
    "Descent",
    "SDRFit",
    "TooLargeError",
    "data_matrix",
    "datacr",
    "descend",
    "lm",
    "load_boston_housing2",
    "matrix",
    "mvrnorm",
    "myknn",
    "mylm_g",
    "rmvnorm",
    "rnorm",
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
        try:
            from pysdr.reduction.estimator import SDRTransformer
        except ImportError as error:
            raise ImportError(
                'SDRTransformer needs scikit-learn 1.6 or later: run pip install ".[sklearn]" '
                "in the clone of pysdr"
            ) from error
        return SDRTransformer
