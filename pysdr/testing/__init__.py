"""Parity and property tests for your own port of R code. It needs the ``testing`` extra."""

try:
    import hypothesis  # noqa: F401
except ImportError as error:
    raise ImportError(
        'pysdr.testing needs hypothesis: run pip install ".[testing]" in the clone of pysdr'
    ) from error

from pysdr.testing import strategies
from pysdr.testing.parity import assert_parity
from pysdr.testing.properties import assert_properties
from pysdr.testing.session import R, RError

__all__ = ["R", "RError", "assert_parity", "assert_properties", "strategies"]
