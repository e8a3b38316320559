"""What ``factor`` and ``cut`` do, on checked columns. Formulas use these too."""

from itertools import pairwise
from typing import Any

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.columns import Factor
from pysdr.inputs.memory import require_memory
from pysdr.inputs.scalars import as_count
from pysdr.inputs.text import level_label


def with_levels(factor: Factor, levels: list[Any], labels: list[Any] | None) -> Factor:
    """Keep these levels, in this order, and rename them. Equal labels merge their levels."""
    if len(set(map(level_label, levels))) < len(levels):
        raise ValueError(f"levels must be distinct; got {levels}")
    factor = factor.recoded(levels)
    if labels is None:
        return factor
    names = [level_label(label) for label in labels]
    if len(names) == 1 < len(levels):
        names = [f"{names[0]}{i + 1}" for i in range(len(levels))]
    if len(names) != len(levels):
        raise ValueError(f"labels must be one for each of {len(levels)} levels; got {len(names)}")
    return factor._replace(levels=names).recoded(list(dict.fromkeys(names)))


def break_points(x: Floats, breaks: Floats) -> Floats:
    """Sort the breaks. One number asks for so many equal intervals, a little wider than x."""
    if len(breaks) != 1:
        points = np.sort(breaks[~np.isnan(breaks)])
        if len(points) < 2 or (points[1:] == points[:-1]).any():
            raise ValueError(f"breaks must be 2 or more distinct numbers; got {breaks.tolist()}")
        return points
    count, present = as_count(breaks[0], "breaks", least=2), x[~np.isnan(x)]
    require_memory(50 * count, f"breaks = {count:,}")
    if not present.size or np.isinf(present).any():
        raise ValueError("x must have a finite range, to be cut into a number of intervals")
    low, high = present.min(), present.max()
    margin = (high - low or abs(low) or 1) / 1000
    points = np.linspace(*((low, high) if low < high else (low - margin, high + margin)), count + 1)
    points[[0, -1]] = low - margin, high + margin
    return points


def intervals(
    x: Floats, breaks: Floats, labels: list[Any] | None, include_lowest: bool, right: bool
) -> Factor:
    codes = breaks.searchsorted(x, "left" if right else "right") - 1
    if include_lowest:
        codes[x == breaks[0 if right else -1]] = 0 if right else len(breaks) - 2
    codes[codes == len(breaks) - 1] = -1
    if labels is not None and len(labels) != len(breaks) - 1:
        raise ValueError(
            f"labels must be one for each of {len(breaks) - 1} intervals; got {len(labels)}"
        )
    numbers = list(range(len(breaks) - 1))
    return with_levels(
        Factor(codes, numbers), numbers, labels or _names(breaks, include_lowest, right)
    )


def _names(breaks: Floats, include_lowest: bool, right: bool) -> list[str]:
    """Use three digits, or as many more as tell the breaks apart."""
    for digits in range(3, 13):
        ends = [f"{point + 0:.{digits}g}".replace("inf", "Inf") for point in breaks]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{i}" for i in range(1, len(breaks))]
    if ends[0] == "-Inf" and ends[-1] == "Inf":  # R pads the two to one width.
        ends[-1] = " Inf"
    names = [f"({a},{b}]" if right else f"[{a},{b})" for a, b in pairwise(ends)]
    if include_lowest:
        names[0 if right else -1] = f"[{names[0 if right else -1][1:-1]}]"
    return names
