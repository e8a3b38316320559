from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh, subspace_angles, toeplitz

rng = np.random.default_rng()
MODELS = {}


def model(name):
    return lambda f: MODELS.setdefault(name, f)


@model("I")
def first(a, b): return a + b


MODELS["II"] = lambda a, b: a / (0.5 + (b + 1) ** 2)
MODELS.update(III=lambda a, b: a * (a + b + 1))


@dataclass
class Fit:
    eigenvalues: np.ndarray
    directions: np.ndarray


class Sample(NamedTuple):
    X: np.ndarray
    Y: np.ndarray
    B: np.ndarray


def sdr(X, Y, H=10, *, d) -> Fit:
    X, size = X - X.mean(axis=0), -(-len(Y) // H)
    parts = [X[np.argsort(Y)[i : i + size]] for i in range(0, len(Y), size)]
    values, vectors = eigh(sum(len(s) * np.outer(s.mean(0), s.mean(0)) for s in parts), X.T @ X)
    return Fit(values, vectors[:, -d:])


def datacr(n=100, p=10, si=0.2, model="I", depend=False, v=0.8):
    X = rng.multivariate_normal([0] * p, toeplitz((v * depend) ** np.arange(p)))
    X = rng.multivariate_normal(0 * X, toeplitz((v * depend) ** np.arange(p)), size=n)
    B = np.eye(p, 2).sum(axis=1, keepdims=True) if model == "I" else np.eye(p, 2)
    return Sample(X, rng.normal(MODELS[model](*X.T[:2]), si), B)


def trcor(a, b, /):
    return np.mean(np.cos(subspace_angles(a, b)) ** 2)


def runsim(nsim=500, H=10, **settings):
    samples = (datacr(**settings) for _ in range(nsim))
    return np.array([trcor(s.B, sdr(s.X, s.Y, H, d=s.B.shape[1]).directions) for s in samples])


if __name__ == "__main__":
    print(runsim(10**7))
