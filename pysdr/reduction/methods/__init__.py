"""The methods, a file each."""

from dataclasses import fields

from pysdr.inputs.scalars import as_count, as_option
from pysdr.reduction.methods.base import Method
from pysdr.reduction.methods.dr import DR
from pysdr.reduction.methods.mave import MAVE
from pysdr.reduction.methods.phd import PHD
from pysdr.reduction.methods.save import SAVE
from pysdr.reduction.methods.sir import SIR
from pysdr.reduction.methods.sparse import SparseSIR

METHODS: dict[str, type[Method]] = {
    method.name: method for method in (SIR, SAVE, PHD, DR, MAVE, SparseSIR)
}
_OPTIONS = {name: {field.name for field in fields(method)} for name, method in METHODS.items()}


def as_method(name: object, H: object, *, classes: bool = False) -> Method:
    """Check a method's name and options. H means nothing to classes, or without slices."""
    name = as_option(name, "method", METHODS)
    slices = "H" in _OPTIONS[name]
    count = None if H is None else as_count(H, "H", least=2 if slices and not classes else 1)
    return METHODS[name](**({"H": count} if slices else {}))
