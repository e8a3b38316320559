"""``sdr``: the span of its directions, for any usual placing of the slices' edges."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from pysdr.arrays import Floats, Ints
from pysdr.checker.checks.comparing import diagnosis, predictors, same_span
from pysdr.checker.subject import Differs, Subject, tolerating
from pysdr.reduction.sdr import sdr

_WHAT = "the span of the directions"
_CLASS_SIZES = (22, 13, 5)


def check_sdr(subject: Subject, rng: Generator) -> None:
    x, y = _data(rng, 60, 5)
    subject.probe(np.empty((5, 2)), x=x, y=y, H=6, d=2)
    # Fewer rows than these could pass for a discrete y. H does not divide n in the last three.
    cases = [(24, 2, 3, 1), (32, 3, 4, 2), (100, 10, 10, 2), (120, 4, 20, 3)]
    for n, p, H, d in [*cases, (26, 2, 4, 1), (47, 4, 4, 2), (31, 3, 3, 1)]:
        x, y = _data(rng, n, p)
        expected = sdr(x, y, H, d)
        yours = subject.numbers("the directions", subject(x=x, y=y, H=H, d=d), expected)
        rows, edges = x[y.argsort()], _usual_edges(n, H)
        if not same_span(yours, _directions(rows, edges, d)):
            if _ignores_h(subject, yours, x=x, y=y, H=2 * H, d=d):
                raise Differs(f"{_WHAT}; H is ignored", yours, expected)
            mistakes = [*_mistakes(rows, edges, d), *_slicing_mistakes(rows, np.sort(y), H, d)]
            raise diagnosis(_WHAT, yours, expected, mistakes, same_span)

    if not subject.has_default("H"):
        raise Differs("H has no default, and the brief's is 10")
    x, y = _data(rng, 100, 3)
    expected = sdr(x, y, 10, 1)
    yours = subject.numbers("the directions", subject(x=x, y=y, d=1), expected)
    if not same_span(yours, _directions(x[y.argsort()], _usual_edges(100, 10), 1)):
        raise Differs("the default of H is not 10", yours, expected)
    _check_classes(subject, rng)


def _check_classes(subject: Subject, rng: Generator) -> None:
    """The brief allows a slice for each class, but does not demand it. If so, it must be right."""
    codes = np.repeat([0, 1, 2], _CLASS_SIZES)
    x = predictors(rng, len(codes), 2) + rng.integers(-2, 3, (3, 2))[codes]
    bounds = np.cumsum([0, *_CLASS_SIZES])
    by_class, expected = bounds[None], sdr(x, codes, 3, 1)
    merged = np.array([[0, edge, edge, len(x)] for edge in bounds[1:-1]])
    labels: Any = np.array(list("abc"))[codes]
    if subject.language == "R":
        import pandas as pd

        labels = pd.Categorical(labels)
    handled = False
    for y, H in ((codes + 1.0, 3), (codes + 1.0, 10), (labels, 3)):
        answers = []
        with tolerating():
            for order in (rng.permutation(len(x)), rng.permutation(len(x))):
                answer = subject(x=x[order], y=y[order], H=H, d=1)
                answers.append(subject.numbers("", answer, expected))
        # An answer that depends on the order of the rows has cut through the classes.
        if len(answers) < 2 or not same_span(*answers):
            continue
        if same_span(answers[1], expected):
            handled = True
        elif not same_span(answers[1], _directions(x, merged, 1)):
            what = f"{_WHAT}, on classes of unequal size"
            raise diagnosis(what, answers[1], expected, _mistakes(x, by_class, 1), same_span)
    if not handled:
        subject.note("it does not give each value of a discrete y a slice of its own")


def _ignores_h(subject: Subject, yours: Floats, **other: Any) -> bool:
    again = None
    with subject.aside():
        again = subject.numbers("", subject(**other), yours)
    return again is not None and same_span(yours, again)


def _data(rng: Generator, n: int, p: int) -> tuple[Floats, Floats]:
    x = predictors(rng, n, p)
    ranks = (x[:, 0] * x[:, 1] + 3 * rng.normal(size=n)).argsort().argsort()
    return x, np.round((1 + ranks) ** 2 / 10 - 2.05, 2)  # Skewed, and without ties.


def _usual_edges(n: int, H: int) -> Ints:
    """Where slices of about equal size may start and end, (ways, H + 2). One may be empty."""
    size, left = divmod(n, H)
    inner = np.arange(1, H) * n // H
    ways = [inner + shift for shift in (0, -1, 1)]
    if H <= 4:
        reach = H - 1 if left else 1
        ways = [inner + shifts for shifts in product(range(-reach, reach + 1), repeat=H - 1)]
    edges = [[0, *way, n, n] for way in ways]
    steps = np.arange(H + 1) * size
    return np.array([*edges, [*steps, n], [0, *(left + steps)]])  # The leftovers as a slice.


def _means(rows: Floats, edges: Ints) -> tuple[Floats, Floats]:
    """The slices' means, (ways, h, p), and shares of the rows, (ways, h, 1)."""
    totals = np.vstack((np.zeros(rows.shape[1]), rows.cumsum(axis=0)))
    sizes = np.diff(edges)[..., None]
    return np.diff(totals[edges], axis=-2) / np.maximum(sizes, 1), sizes / len(rows)


def _eigenvectors(rows: Floats, edges: Ints, weighted: bool = True) -> Floats:
    means, shares = _means(rows, edges)
    kernel = means.mT @ ((shares if weighted else 1) * means)
    return np.asarray(np.linalg.eigh(kernel)[1][..., ::-1], np.float64)


def _standardised(x: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(np.cov(x.T))
    root = vectors / np.sqrt(values) @ vectors.T
    return (x - x.mean(axis=0)) @ root, root


def _directions(x: Floats, edges: Ints, d: int) -> Floats:
    """SIR on rows in order of y, for each way to cut them. Unlike `sdr` it can leave rows out."""
    z, root = _standardised(x)
    return root @ _eigenvectors(z, edges)[..., :d]


def _mistakes(x: Floats, edges: Ints, d: int) -> Iterator[tuple[str, Floats]]:
    (z, root), centred, sd = _standardised(x), x - x.mean(axis=0), x.std(axis=0)
    eta = _eigenvectors(z, edges)
    unweighted = _eigenvectors(z, edges, weighted=False)[..., :d]
    yield "V lacks the slice weights n_j / n", root @ unweighted
    for rows in (x, centred):
        yield (
            "it takes slice means of X, not of the standardised Z",
            root @ _eigenvectors(rows, edges)[..., :d],
        )
    yield "it does not centre X", root @ _eigenvectors(x @ root, edges)[..., :d]
    yield "it leaves out step 6, the return to the scale of X", eta[..., :d]
    for wrong in (np.linalg.inv(root), root @ root):
        yield "step 6 does not multiply by Sigma^(-1/2)", wrong @ eta[..., :d]
    yield "it takes the smallest eigenvalues", root @ eta[..., -d:]
    yield "it takes rows of the eigenvector matrix, not columns", root @ eta.mT[..., :d]
    for back in (root, np.diag(1 / sd)):
        scaled = back @ _eigenvectors(centred / sd, edges)[..., :d]
        yield "it scales each column, which leaves them correlated", scaled


def _slicing_mistakes(x: Floats, y: Floats, H: int, d: int) -> Iterator[tuple[str, Floats]]:
    n, steps = len(x), np.arange(H + 1) * (len(x) // H)
    if n % H:
        dropped = "it drops the leftover rows when H does not divide n"
        yield dropped, _directions(x, np.array([steps, steps + n % H]), d)
        yield dropped, _directions(x[: steps[-1]], steps[None], d)
    lowest = np.maximum(_usual_edges(n, H), 1)
    yield "the row with the smallest y is in no slice", _directions(x, lowest, d)
    cuts = y.searchsorted(np.linspace(y[0], y[-1], H + 1), "right")
    yield (
        "its slices have equal widths, not equal sizes",
        _directions(x, np.array([[0, *cuts[1:]]]), d),
    )
