"""Strategies that only the project's own tests need."""

from hypothesis import strategies as st

from pysdr.testing.strategies import designs

KERNELS = ("sir", "save", "phd", "dr")
kernels = st.sampled_from(KERNELS)
settings_of_datacr = designs().map(lambda design: design._asdict())
