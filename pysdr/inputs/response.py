"""A response that may be numbers or class labels."""

from itertools import compress
from reprlib import repr as brief
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pysdr.inputs.frames import in_pandas, is_frame, is_series
from pysdr.inputs.labels import place
from pysdr.inputs.numeric import (
    as_array,
    as_vector,
    flattened,
    is_categorical,
    is_missing,
    require_finite,
)
from pysdr.inputs.text import collated


class Response(NamedTuple):
    """Numbers, with no ``classes``; or each row's position in ``classes``."""

    values: NDArray[Any]
    classes: list[Any] | None = None


def as_response(y: Any, name: str = "y") -> Response:
    """Read strings, booleans and categoricals as classes, and anything else as numbers."""
    y = in_pandas(y)
    if is_frame(y) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if is_categorical(y):
        categorical: Any = y.array if is_series(y) else y
        codes = flattened(np.asarray(categorical.codes), name)
        if codes.min() < 0:
            require_finite(np.where(codes < 0, np.nan, 0.0), y, name)
        present = np.bincount(codes) > 0
        classes = list(compress(categorical.categories.tolist(), present.tolist()))
        return Response((present.cumsum() - 1)[codes], classes)

    array = flattened(as_array(y, name), name)
    if array.dtype.kind in "iu":  # Not as floats, which would merge values beyond 2**53.
        return Response(array if array.itemsize == 8 else array.astype(np.int64))
    if array.dtype.kind == "f":
        array = array.astype(np.float64, copy=False)
        require_finite(array, y, name)
        return Response(array)
    if array.dtype.kind == "b":
        return Response(array.astype(np.int64), [False, True])
    if array.dtype.kind in "OUST":
        elements = array.tolist()
        kinds = set(map(type, elements))
        if any(issubclass(kind, str | bytes) for kind in kinds) or kinds <= {bool, np.bool_}:
            return _from_labels(elements, kinds, y, name)
    return Response(as_vector(y, name))


def as_labels(value: Any, name: str) -> Response:
    """Read a label for each row. Numbers are labels too."""
    values, classes = as_response(value, name)
    found, codes = np.unique(values, return_inverse=True)
    return Response(codes, [v if classes is None else classes[v] for v in found.tolist()])


def _from_labels(labels: list[Any], kinds: set[type], original: object, name: str) -> Response:
    if len(kinds) > 1:
        text = str if any(issubclass(kind, str) for kind in kinds) else (bytes, bool, np.bool_)
        for row, label in enumerate(labels):
            if not isinstance(label, text):
                found = "a missing value" if is_missing(label) else f"{brief(label)} among text"
                raise ValueError(
                    f"{name} must be all labels or all numbers; "
                    f"found {found} at {place(original, [row])}"
                )
    classes = collated(set(labels))
    positions = {label: position for position, label in enumerate(classes)}
    return Response(np.fromiter(map(positions.get, labels), np.int64, len(labels)), classes)
