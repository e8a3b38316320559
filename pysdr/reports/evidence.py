"""What a run supports saying: a difference counts only if it exceeds Monte Carlo error."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from pysdr.arrays import Floats

Key = TypeVar("Key")

LEVEL = 0.01


def change(before: Floats, after: Floats) -> int:
    """Return 1 for a rise in the mean, -1 for a fall, and 0 if a paired t-test cannot tell."""
    differences = after - before
    n, mean, sd = len(differences), differences.mean(), differences.std(ddof=1)
    return int(np.sign(mean)) * (t_test(mean * np.sqrt(n), sd, n - 1) < LEVEL)


def t_test(effect: float, error: float, df: int) -> float:
    """The two-sided p-value of t = effect / error. SciPy takes longer to load than a table to run.

    The angle whose tangent is t / sqrt(df) has a density in proportion to cos^(df - 1).
    """
    angles = np.linspace(0, min(np.pi / 2, 12 / np.sqrt(df)), 2001)
    density = np.cos(angles) ** (df - 1)
    area = np.append(0, (density[1:] + density[:-1]).cumsum())
    return float(
        1 - np.interp(np.arctan2(abs(effect), error * np.sqrt(df)), angles, area / area[-1])
    )


def leaders(scores: Mapping[Key, Floats], lowest: bool = False) -> list[Key]:
    """Return the key with the highest mean, then any that the run cannot tell from it."""
    ranked = sorted(scores, key=lambda key: scores[key].mean(), reverse=not lowest)
    return [key for key in ranked if not change(scores[key], scores[ranked[0]])]
