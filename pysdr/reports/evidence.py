"""What a run supports saying: a difference counts only if it exceeds Monte Carlo error."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from pysdr.arrays import Floats

Key = TypeVar("Key")

LEVEL = 0.01


def change(before: Floats, after: Floats) -> int:
    """Return 1 for a rise in the mean, -1 for a fall, and 0 if a paired t-test cannot tell."""
    from scipy.special import stdtrit

    differences = after - before
    n = len(differences)
    margin = stdtrit(n - 1, 1 - LEVEL / 2) * differences.std(ddof=1) / np.sqrt(n)
    return int(np.sign(differences.mean())) if abs(differences.mean()) > margin else 0


def leaders(scores: Mapping[Key, Floats]) -> list[Key]:
    """Return the key with the highest mean, then any that the run cannot tell from it."""
    ranked = sorted(scores, key=lambda key: -scores[key].mean())
    return [key for key in ranked if not change(scores[key], scores[ranked[0]])]
