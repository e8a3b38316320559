import inspect

import pytest

import pysdr
from pysdr.inputs.scalars import REQUIRED


@pytest.mark.parametrize("name", ["sdr", "datacr", "trcor", "runsim", "myknn", "mylm_g"])
def test_names_order_and_defaults_are_rs(r, name):
    parameters = inspect.signature(getattr(pysdr, name)).parameters.values()
    ours = [
        (p.name, "" if p.default in (REQUIRED, p.empty) else str(p.default).upper())
        for p in parameters
    ]
    formals = r(f"lapply(formals({name}), deparse)")
    assert ours == [(argument, default[0]) for argument, default in formals.items()]
    assert all(p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters)
