import numpy as np, seaborn_that_is_missing as sns
import time


def sdr(x, y, d, H=10):
    n, p = x.shape
    values, vectors = np.linalg.eigh(np.cov(x, rowvar=False))
    root = vectors @ np.diag(values**-0.5) @ vectors.T
    z = (x - x.mean(0)) @ root
    if len(set(y)) <= H:
        slices = [np.flatnonzero(y == value) for value in set(y)]
    else:
        slices = np.array_split(np.argsort(y), H)
    V = sum(len(s) / n * np.outer(z[s].mean(0), z[s].mean(0)) for s in slices)
    values, vectors = np.linalg.eig(V)
    return root @ vectors[:, np.argsort(-values.real)[:d]]


def datacr(model, n=100, p=10, si=0.2, depend=False, v=None):
    sigma = v ** abs(np.arange(p)[:, None] - np.arange(p)) if depend else np.eye(p)
    x = np.random.multivariate_normal(np.zeros(p), sigma, n)
    a, b = x[:, 0], x[:, 1]
    y = {1: a + b, 2: a / (0.5 + (b + 1) ** 2), 3: a * (a + b + 1)}[model]
    trueb = np.eye(p, 2) @ {1: [[1], [1]], 2: np.eye(2), 3: [[1, 1], [0, 1]]}[model]
    return x, y + si * np.random.randn(n), trueb


def trcor(v1, v2):
    return np.trace(v1 @ np.linalg.pinv(v1) @ v2 @ np.linalg.pinv(v2)) / v1.shape[1]


def runsim(model, nsim=500, n=100, p=10, H=10, si=0.2, depend=False, v=0.8):
    results = []
    for _ in range(nsim):
        x, y, trueb = datacr(model, n, p, si, depend, v)
        results.append(trcor(trueb, sdr(x, y, trueb.shape[1], H)))
    return results


def myknn(xtest, xtrain, ytrain, k):
    return np.array([ytrain[np.linalg.norm(xtrain - row, axis=1).argsort()[:k]].mean() for row in xtest])


def mylm_g(x, y, delta, epsilon, maxitr):
    beta = np.zeros(x.shape[1])
    for _ in range(maxitr):
        step = delta * x.T @ (y - x @ beta) / len(y)
        beta += step
        if np.linalg.norm(step) < epsilon:
            break
    return beta


name = input("Your name? ")
time.sleep(60)
