"""Names for the array types that the package passes around."""

from types import EllipsisType
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]


class Rows(Protocol):
    """A (..., n, p) matrix that is read only as ``x[..., rows, :]``. An array is one."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __getitem__(self, key: tuple[EllipsisType, slice, slice], /) -> Floats: ...
