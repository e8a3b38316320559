"""How often ``select_d`` is right. ``python -m tests.properties.scenarios`` prints the table."""

import warnings

import numpy as np

import pysdr

N, P = 500, 6


def curved(rng, shape):
    x = rng.normal(size=shape)
    x[:, 2] = x[:, 0] ** 2 + x[:, 2] / 2
    return x


PREDICTORS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "t5": lambda rng, shape: rng.normal(size=shape) / np.sqrt(rng.chisquare(5, (shape[0], 1)) / 5),
    "binary": lambda rng, shape: 1.0 * (rng.random(shape) < 0.3),
    "rounded": lambda rng, shape: rng.normal(size=shape).round(),
    "curved": curved,
}
# Each response, from x and a standard normal error, with its d.
RESPONSES = {
    "noise": (lambda x, e: e, 0),
    "noise, two classes": (lambda x, e: e > 0.8, 0),
    "x1 + x2": (lambda x, e: x[:, 0] + x[:, 1] + e / 2, 1),
    "x1²": (lambda x, e: pysdr.scale(x[:, 0]) ** 2 + e / 2, 1),
}
METHODS = ("sir", "save", "phd", "dr", "mave", "sparse")
ROWS = [
    *((method, response) for response in list(RESPONSES)[:2] for method in METHODS),
    *((method, "x1 + x2") for method in ("sir", "mave", "sparse")),
    *((method, "x1²") for method in ("save", "phd", "dr", "mave")),
]


def share_right(method, response, predictors, runs, permutations=None, n=N):
    rng, (formula, d), right = np.random.default_rng(1), RESPONSES[response], 0
    for seed in range(runs):
        x = PREDICTORS[predictors](rng, (n, P))
        fit = pysdr.sdr_fit(x, formula(x, rng.normal(size=n)), method=method)
        right += fit.select_d(permutations=permutations, seed=seed) == d
    return right / runs


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("| y (d) | `method` |", " | ".join(PREDICTORS), "|")
    print("| --- | --- |", " ---: |" * len(PREDICTORS), sep="")
    for method, response in ROWS:
        runs = {"mave": 40, "sparse": 60}.get(method, 200)
        shares = (f"{100 * share_right(method, response, x, runs):.0f}" for x in PREDICTORS)
        print(
            f"| {response} ({RESPONSES[response][1]}) | {method} |",
            " | ".join(shares),
            "|",
            flush=True,
        )
