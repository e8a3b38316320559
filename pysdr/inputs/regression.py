"""Predictors and a response for dimension reduction, checked together."""

import numpy as np

from pysdr.arrays import Rows
from pysdr.inputs.labels import require_same_rows
from pysdr.inputs.numeric import as_rows
from pysdr.inputs.response import Response, as_response


def as_regression(x: object, y: object) -> tuple[Rows, Response]:
    """Check all but that x is finite, which `standardise` sees without another pass."""
    matrix, response = as_rows(x, "x"), as_response(y)
    values, classes = response
    require_same_rows(x, matrix.shape[0], y, len(values), ("x", "y"))
    if not np.count_nonzero(values != values[0]):
        value = values[0].item() if classes is None else classes[values[0]]
        raise ValueError(f"y must vary, but it is constant: every value is {value!r}")
    if classes is not None and len(classes) > len(values) / 2:
        raise ValueError(
            f"y has {len(classes)} distinct labels in {len(values)} rows, and at most n/2 can be "
            "classes. Is it an ID, or numbers read as text?"
        )
    return matrix, response
