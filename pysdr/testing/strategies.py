"""Generated inputs. Hypothesis picks sizes and kinds, and a seeded generator fills in numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from numpy.random import Generator

from pysdr.arrays import Floats

seeds = st.integers(-(2**31) + 1, 2**31 - 1)
generators = st.integers(0, 2**32).map(np.random.default_rng)

NUMERIC = ("continuous", "rounded", "capped", "few values")
LABELS = ("text", "categorical", "boolean")


class Regression(NamedTuple):
    x: Floats
    y: Any
    H: int


class Design(NamedTuple):
    n: int
    p: int
    si: float
    model: int | str
    depend: bool
    v: float


class Neighbourhood(NamedTuple):
    xtest: Floats
    xtrain: Floats
    ytrain: Floats
    k: int


class LeastSquares(NamedTuple):
    x: Floats
    y: Floats
    delta: float


@st.composite
def regressions(
    draw: st.DrawFn,
    kinds: Sequence[str] = NUMERIC + LABELS,
    largest_n: int = 200,
    largest_p: int = 8,
) -> Regression:
    """The first arguments of `sdr`, with a y of one of these ``kinds``."""
    rng, p, H = draw(generators), draw(st.integers(1, largest_p)), draw(st.integers(2, 12))
    n = draw(st.integers(2 * (p + H) + 6, largest_n))
    x = rng.normal(size=(n, p)) @ mixing(rng, p) + rng.normal(size=p)
    y = x[:, 0] + np.sin(2 * x[:, -1]) + rng.normal(size=n) / 2
    y = (y - y.mean()) / y.std()
    groups = y.argsort().argsort() * 4 // n
    responses = {
        "continuous": y,
        "rounded": y.round(1),
        "capped": np.minimum(y, np.median(y)),
        "few values": groups**2,
        "text": np.array(["d", "a", "c", "b"])[groups],
        "categorical": pd.Categorical.from_codes(groups + 1, pd.Index(["unused", *"zyxw"])),
        "boolean": y > np.median(y),
    }
    return Regression(x, responses[draw(st.sampled_from(kinds))], H)


@st.composite
def designs(draw: st.DrawFn) -> Design:
    """The arguments of `datacr`."""
    p = draw(st.integers(2, 12))
    models: list[int | str] = [1, 2, 3, "I", "II", "III"]
    return Design(
        draw(st.integers(p + 25, 150)),
        p,
        draw(st.sampled_from([0, 0.2, 1, 30])),
        draw(st.sampled_from(models)),
        draw(st.booleans()),
        draw(st.floats(-0.95, 0.95)),
    )


@st.composite
def neighbourhoods(draw: st.DrawFn, largest_n: int = 120) -> Neighbourhood:
    """The arguments of `myknn`, with ties, outliers and extreme units."""
    rng, p = draw(generators), draw(st.sampled_from([1, 2, 3, 5, 9, 20]))
    n, m = draw(st.integers(1, largest_n)), draw(st.integers(1, 12))
    x = points(rng, draw(st.sampled_from(POINTS)), n + m, p)
    x = x * draw(st.sampled_from([1, 1e-8, 1e8, 1e-60, 1e60])) + draw(st.sampled_from([0, 0, 1e9]))
    k = draw(st.integers(1, min(n, 6)) | st.integers(1, n))
    return Neighbourhood(x[n:], x[:n], rng.normal(size=n), k)


POINTS = ("normal", "grid", "rounded", "copies", "clusters", "outlier", "sorted", "one-hot")


def points(rng: Generator, kind: str, n: int, p: int) -> Any:
    x = rng.normal(size=(n, p))
    match kind:
        case "grid":
            return rng.integers(0, 3, (n, p)).astype(float)
        case "rounded":
            return x.round(1)
        case "copies":
            return x[rng.integers(0, min(n, 4), n)]
        case "clusters":
            return x * 1e-4 + rng.normal(size=(3, p))[rng.integers(0, 3, n)] * 1e3
        case "outlier":
            x[0] = 1e40
        case "sorted":
            return np.sort(x, axis=0)
        case "one-hot":
            return np.eye(p)[rng.integers(0, p, (2, n))].sum(axis=0) / 10
    return x


@st.composite
def least_squares(draw: st.DrawFn) -> LeastSquares:
    """x, y and a stable delta. x may have more columns than rows, or dependent ones."""
    rng, n, p = draw(generators), draw(st.integers(1, 60)), draw(st.integers(1, 12))
    x = rng.normal(size=(n, p)) * 10.0 ** rng.integers(-1, 2, p) * draw(st.sampled_from([1, 1e4]))
    if p > 2 and draw(st.booleans()):
        x[:, 1] = draw(st.sampled_from([0, 1, -2.5])) * x[:, 0]
    y = x @ rng.normal(size=p) + rng.normal(size=n)
    return LeastSquares(x, y, draw(st.floats(0.01, 1.98)) * n / float(np.linalg.norm(x, 2)) ** 2)


def mixing(rng: Generator, p: int) -> Floats:
    """An invertible matrix with condition number at most 4."""
    left, right = np.linalg.qr(rng.normal(size=(2, p, p)))[0]
    return np.asarray(left * rng.uniform(0.5, 2, p) @ right)


def separated(eigenvalues: Floats) -> bool:
    """Whether the directions are well determined: rounding is magnified by 1 over these gaps."""
    sizes = np.append(np.abs(eigenvalues), 0)
    return bool((-np.diff(sizes) > 1e-4).all())
