"""``myknn``: its predictions where no distances tie, and that it is the student's own."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from pysdr.arrays import Floats
from pysdr.bridge.process import RemoteError
from pysdr.checker.checks.comparing import close, diagnosis, predictors
from pysdr.checker.subject import Differs, Subject
from pysdr.neighbours.knn import myknn

# In R, anything from an added package. Python needs NumPy, so there only a neighbour search.
_FORBIDDEN = {
    "R": r"::|^(knn(\.?reg)?|kknn|get\.knnx?|knnx\.index|nn2)$",
    "Python": r"^sklearn\.neighbors\.|(Neighbors\w*|KDTree|BallTree)$|^(faiss|annoy|pysdr\.myknn)",
}


def check_myknn(subject: Subject, rng: Generator) -> None:
    for name in subject.description.borrowed:
        if re.search(_FORBIDDEN[subject.language], name):
            raise Differs(f"it uses {name}, and the brief forbids a package inside myknn")

    subject.probe(np.empty(7), **_case(rng, 7, 12, 3, 4))
    for sizes in [(2, 5, 2, 2), (3, 6, 2, 1), (4, 8, 3, 3), (30, 100, 5, 5), (3, 7, 2, 7)]:
        _check(subject, _case(rng, *sizes))
    one = _case(rng, 1, 6, 3, 2)
    try:
        _check(subject, one)
    except (Differs, RemoteError):
        with subject.aside():  # The brief does not say whether one point is a row or a vector.
            _check(subject, {**one, "xtest": one["xtest"][0]})
            return
        raise


def _case(rng: Generator, m: int, n: int, p: int, k: int) -> dict[str, Any]:
    while True:
        xtest, xtrain = np.split(predictors(rng, m + n, p), [m])
        distances = np.sort(((xtest[:, None] - xtrain) ** 2).sum(axis=2))
        if np.diff(distances[:, : k + 2]).min() > 1e-6:
            y = np.round(10 * rng.normal(size=n), 1)
            return {"xtest": xtest, "xtrain": xtrain, "ytrain": y, "k": k}


def _check(subject: Subject, case: dict[str, Any]) -> None:
    expected = myknn(**case)
    yours = subject.numbers("the predictions", subject(**case), expected)
    if not close(yours, expected):
        # On so few rows, another mistake could give the same answer by chance.
        large, named = _case(np.random.default_rng(1), 20, 40, 3, case["k"]), ""
        with subject.aside():
            answer = subject.numbers("", subject(**large), np.empty(20))
            named = diagnosis("", answer, None, _mistakes(**large)).what
        raise Differs(f"the predictions{named}", yours, expected)


def _mistakes(
    xtest: Floats, xtrain: Floats, ytrain: Floats, k: int
) -> Iterator[tuple[str, Floats]]:
    def ranked(distances: Floats) -> Floats:
        return np.asarray(ytrain[distances.sum(axis=2).argsort()])

    gaps = xtest[:, None] - xtrain
    y = ranked(gaps**2)
    yield "k is off by one: it averages k + 1 neighbours", y[:, : k + 1].mean(axis=1)
    if k > 1:
        yield "k is off by one: it averages k - 1 neighbours", y[:, : k - 1].mean(axis=1)
        yield "it takes only the k-th neighbour", y[:, k - 1]
    if k < len(ytrain):
        yield "k is off by one: it skips the nearest row", y[:, 1 : k + 1].mean(axis=1)
    yield "it takes the farthest rows", y[:, -k:].mean(axis=1)
    yield "it adds the neighbours up, and does not average", y[:, :k].sum(axis=1)
    yield "it takes the median, not the mean", np.median(y[:, :k], axis=1)
    yield "k is ignored", y[:, :5].mean(axis=1)
    yield "it uses the L1 distance, not L2", ranked(np.abs(gaps))[:, :k].mean(axis=1)
    yield "it rescales the columns", ranked((gaps / xtrain.std(axis=0)) ** 2)[:, :k].mean(axis=1)
    recycled = np.array([np.resize(row, xtrain.shape[::-1]).T for row in xtest])
    wrong = ranked((recycled - xtrain) ** 2)[:, :k].mean(axis=1)
    yield "xtrain - point recycles the point down the columns, not along the rows", wrong
