"""Generated inputs. Hypothesis picks sizes and kinds, and a seeded generator fills in numbers."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

seeds = st.integers(-(2**31) + 1, 2**31 - 1)
generators = st.integers(0, 2**32).map(np.random.default_rng)
METHODS = ("sir", "save", "phd", "dr")
methods = st.sampled_from(METHODS)

NUMERIC = ("continuous", "rounded", "capped", "few values")
LABELS = ("text", "categorical", "boolean")


@st.composite
def regressions(draw, kinds=NUMERIC + LABELS, largest_n=200, largest_p=8):
    """x, y and H."""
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
        "categorical": pd.Categorical.from_codes(groups + 1, ["unused", "z", "y", "x", "w"]),
        "boolean": y > np.median(y),
    }
    return x, responses[draw(st.sampled_from(kinds))], H


@st.composite
def designs(draw):
    """The arguments of datacr."""
    p = draw(st.integers(2, 12))
    return {
        "n": draw(st.integers(p + 25, 150)),
        "p": p,
        "si": draw(st.sampled_from([0, 0.2, 1, 30])),
        "model": draw(st.sampled_from([1, 2, 3, "I", "II", "III"])),
        "depend": draw(st.booleans()),
        "v": draw(st.floats(-0.95, 0.95)),
    }


@st.composite
def neighbourhoods(draw, largest_n=120):
    """xtest, xtrain, ytrain and k."""
    rng, p = draw(generators), draw(st.sampled_from([1, 2, 3, 5, 9, 20]))
    n, m = draw(st.integers(1, largest_n)), draw(st.integers(1, 12))
    x = points(rng, draw(st.sampled_from(POINTS)), n + m, p)
    x = x * draw(st.sampled_from([1, 1e-8, 1e8, 1e-60, 1e60])) + draw(st.sampled_from([0, 0, 1e9]))
    k = draw(st.integers(1, min(n, 6)) | st.integers(1, n))
    return x[n:], x[:n], rng.normal(size=n), k


POINTS = ("normal", "grid", "rounded", "copies", "clusters", "outlier", "sorted", "one-hot")


def points(rng, kind, n, p):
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
def least_squares(draw):
    """x, y and a stable delta. x may have more columns than rows, or dependent ones."""
    rng, n, p = draw(generators), draw(st.integers(1, 60)), draw(st.integers(1, 12))
    x = rng.normal(size=(n, p)) * 10.0 ** rng.integers(-1, 2, p) * draw(st.sampled_from([1, 1e4]))
    if p > 2 and draw(st.booleans()):
        x[:, 1] = draw(st.sampled_from([0, 1, -2.5])) * x[:, 0]
    y = x @ rng.normal(size=p) + rng.normal(size=n)
    return x, y, draw(st.floats(0.01, 1.98)) * n / np.linalg.norm(x, 2) ** 2


def mixing(rng, p):
    """An invertible matrix with condition number at most 4."""
    left, right = np.linalg.qr(rng.normal(size=(2, p, p)))[0]
    return left * rng.uniform(0.5, 2, p) @ right


def separated(eigenvalues):
    """Whether the directions are well determined: rounding is magnified by 1 over these gaps."""
    sizes = np.append(np.abs(eigenvalues), 0)
    return (-np.diff(sizes) > 1e-4).all()
