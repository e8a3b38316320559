"""The methods. Each is a kernel, whose eigenvectors are its directions, and a test statistic."""

from typing import ClassVar

import numpy as np

from pysdr.arrays import Floats
from pysdr.reduction.conditioning import DegenerateDataError
from pysdr.reduction.slicing import Slices
from pysdr.reduction.standardise import Standardised


class Kernel:
    """A symmetric (..., p, p) ``matrix`` made from Z. A subclass sets it in ``__init__``."""

    title: ClassVar[str]
    abbreviation: ClassVar[str]
    matrix: Floats
    indefinite: ClassVar[bool] = False
    # The kernel is the matrix times this, so that the matrix has no units of its own.
    unit: Floats | float = 1.0
    # A (..., r, p) matrix G with G'G equal to the kernel, for a smaller eigenproblem if r < p.
    root: Floats | None = None

    def __init__(self, z: Standardised) -> None:
        self.z = z

    @staticmethod
    def rank(p: int, slices: int) -> int:
        """How many directions the method can identify."""
        return p

    @staticmethod
    def check(slices: Slices) -> None:
        """Refuse a response that the method cannot use."""
        n = slices.y.shape[-1]
        if len(slices.layout.sizes) == n:
            raise ValueError(
                f"every slice has one row, so the slices say nothing about x; "
                f"H must be below n = {n}, and H = {max(n // 5, 2)} or less is usual"
            )

    def statistic(self, values: Floats, vectors: Floats, k: int) -> Floats:
        """The statistic for "d = k", from the eigenvalues and eigenvectors in order."""
        statistic: Floats = self.z.n * values[..., k:].sum(axis=-1)
        return statistic

    def degrees_of_freedom(self, k: int) -> int | None:
        """The statistic's chi-squared degrees of freedom, or None if it has no such limit."""
        return None


class SIR(Kernel):
    """V = sum of f_j m_j m_j'."""

    title, abbreviation = "Sliced inverse regression", "SIR"

    def __init__(self, z: Standardised) -> None:
        super().__init__(z)
        self.root = z.slices.layout.root_shares * z.slice_means
        self.matrix = self.root.mT @ self.root

    @staticmethod
    def rank(p: int, slices: int) -> int:
        return min(p, slices - 1)

    def degrees_of_freedom(self, k: int) -> int:
        return (self.z.p - k) * (self.z.h - k - 1)


class SAVE(Kernel):
    """The sum of f_j (I - S_j)^2."""

    title, abbreviation = "Sliced average variance estimation", "SAVE"

    def __init__(self, z: Standardised) -> None:
        super().__init__(z)
        means = z.slice_means
        self._gaps = _gaps(z, z.second_moments() - means[..., None] * means[..., None, :])
        self.matrix = _sum_of_squares(self._gaps)

    def statistic(self, values: Floats, vectors: Floats, k: int) -> Floats:
        last = vectors[..., None, :, k:]
        statistic: Floats = self.z.n / 2 * ((last.mT @ self._gaps @ last) ** 2).sum((-3, -2, -1))
        return statistic

    def degrees_of_freedom(self, k: int) -> int:
        return (self.z.h - 1) * _triangle(self.z.p - k)


class PHD(Kernel):
    """The mean of e zz', where e is the residual of y on Z."""

    title, abbreviation = "Principal Hessian directions", "pHd"
    indefinite = True

    def __init__(self, z: Standardised) -> None:
        super().__init__(z)
        ends = z.slices.ordered[..., :: z.n - 1].astype(np.float64)
        self.unit = ends[..., 1:] - ends[..., :1]
        y = (z.slices.y - ends[..., :1]) / self.unit
        y -= y.sum(axis=-1, keepdims=True) / z.n
        slopes = z.average(lambda rows, y: rows.mT @ y, y)

        def products(rows: Floats, y: Floats) -> Floats:
            """The sum of e zz', with the sum of e^2 in the corner below it."""
            residuals = y - rows @ slopes
            return np.concatenate((rows, residuals), -1).mT @ np.concatenate(
                (rows * residuals, residuals), -1
            )

        means = z.average(products, y)
        self.matrix = means[..., :-1, :-1]
        self._variance = means[..., -1, -1] * (z.n / (z.n - 1))
        if np.count_nonzero(self._variance < 1e-24):
            raise DegenerateDataError(
                "y is an exact linear function of x, so it leaves pHd no residuals; "
                "use method='sir'"
            )

    @staticmethod
    def check(slices: Slices) -> None:
        # Two classes are fine: any coding of them gives the same directions.
        if slices.classes is not None and len(slices.classes) > 2:
            raise ValueError(
                f"method 'phd' needs a numeric y or two classes; got {len(slices.classes)} classes"
            )

    def statistic(self, values: Floats, vectors: Floats, k: int) -> Floats:
        squares = (values[..., k:] ** 2).sum(axis=-1)
        statistic: Floats = self.z.n * squares / (2 * self._variance)
        return statistic

    def degrees_of_freedom(self, k: int) -> int:
        return _triangle(self.z.p - k)


class DR(Kernel):
    """2 * sum of f_j (S_j + m_j m_j' - I)^2 + 2 V^2 + 2 tr(V) V."""

    title, abbreviation = "Directional regression", "DR"

    def __init__(self, z: Standardised) -> None:
        super().__init__(z)
        v = SIR(z).matrix
        trace = np.linalg.trace(v)[..., None, None]
        self.matrix = 2 * (_sum_of_squares(_gaps(z, z.second_moments())) + v @ v + trace * v)


METHODS: dict[str, type[Kernel]] = {
    "sir": SIR,
    "save": SAVE,
    "phd": PHD,
    "dr": DR,
}


def _gaps(z: Standardised, moments: Floats) -> Floats:
    """sqrt(f_j) (I - A_j), for matrices A_j of shape (..., h, p, p)."""
    gaps: Floats = z.slices.layout.root_shares[:, None] * (np.eye(z.p) - moments)
    return gaps


def _sum_of_squares(symmetric: Floats) -> Floats:
    stacked = symmetric.reshape(*symmetric.shape[:-3], -1, symmetric.shape[-1])
    return stacked.mT @ stacked


def _triangle(side: int) -> int:
    return side * (side + 1) // 2
