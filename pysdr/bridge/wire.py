"""R's values as bytes. ``server.R`` reads and writes the same format.

A value is its type and length, its elements, and a count of attributes, each a name and a value.
Numbers are little-endian. Text is each string's length in bytes (-1 if missing), then UTF-8.
"""

import io
import socket
import struct
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

NA_INTEGER = -(2**31)
LARGEST_MESSAGE = 2**31 - 1


class Kind(IntEnum):
    NULL = 0
    LOGICAL = 1
    INTEGER = 2
    DOUBLE = 3
    TEXT = 4
    LIST = 5
    COMPLEX = 6


_DTYPES = {Kind.LOGICAL: "<i4", Kind.INTEGER: "<i4", Kind.DOUBLE: "<f8", Kind.COMPLEX: "<c16"}


class Vector(NamedTuple):
    """An R vector: a flat array of numbers, or a list of strings or of vectors."""

    kind: Kind
    elements: Any
    attributes: dict[str, "Vector"]


def send(connection: socket.socket, vector: Vector) -> None:
    message = _encoded(vector)
    if len(message) > LARGEST_MESSAGE:
        raise ValueError(f"a value must be under 2 GB to pass; got {len(message) / 1e9:.1f} GB")
    connection.sendall(struct.pack("<i", len(message)) + message)


def receive(connection: socket.socket) -> Vector:
    (size,) = struct.unpack("<i", read_exactly(connection, 4))
    return _decoded(io.BytesIO(read_exactly(connection, size)))


def read_exactly(connection: socket.socket, size: int) -> bytes:
    parts = []
    while size > 0:
        parts.append(connection.recv(min(size, 2**20)))
        if not parts[-1]:
            raise EOFError
        size -= len(parts[-1])
    return b"".join(parts)


def as_received(vector: Vector) -> Vector:
    """The vector as the other side would have it."""
    return _decoded(io.BytesIO(_encoded(vector)))


def _encoded(vector: Vector) -> bytes:
    kind, elements, attributes = vector
    parts = [struct.pack("<ii", kind, len(elements))]
    if kind in _DTYPES:
        parts.append(np.asarray(elements, _DTYPES[kind]).tobytes())
    elif kind is Kind.TEXT:
        strings = [None if s is None else s.encode(errors="replace") for s in elements]
        parts.append(np.array([-1 if s is None else len(s) for s in strings], "<i4").tobytes())
        parts += filter(None, strings)
    else:
        parts += map(_encoded, elements)
    parts.append(struct.pack("<i", len(attributes)))
    for name, value in attributes.items():
        parts += _encoded(Vector(Kind.TEXT, [name], {})), _encoded(value)
    return b"".join(parts)


def _decoded(source: io.BytesIO) -> Vector:
    def numbers(dtype: str, count: int) -> Any:
        return np.frombuffer(source.read(count * np.dtype(dtype).itemsize), dtype)

    code, length = numbers("<i4", 2).tolist()
    kind = Kind(code)
    if kind in _DTYPES:
        elements = numbers(_DTYPES[kind], length).copy()
    elif kind is Kind.TEXT:
        sizes = numbers("<i4", length).tolist()
        elements = [None if n < 0 else source.read(n).decode(errors="replace") for n in sizes]
    else:
        elements = [_decoded(source) for _ in range(length)]
    count = numbers("<i4", 1)[0]
    attributes = {_decoded(source).elements[0]: _decoded(source) for _ in range(count)}
    return Vector(kind, elements, attributes)
