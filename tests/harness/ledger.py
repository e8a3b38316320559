"""Compare with R, and keep the largest difference seen for each function."""

import platform
from collections import defaultdict
from importlib.metadata import version

import numpy as np


class Ledger:
    def __init__(self):
        self.differences = defaultdict(list)

    def agree(self, name, ours, theirs, tolerance):
        """Assert equal shapes, equal missing values, and a small difference.

        The difference is the largest absolute one, divided by R's largest value if that is above 1.
        """
        ours, theirs = np.atleast_1d(np.asarray(ours, float), np.asarray(theirs, float))
        assert ours.shape == theirs.shape, f"{name}: shape {ours.shape}, and in R {theirs.shape}"
        present = ~np.isnan(theirs)
        assert (np.isnan(ours) != present).all(), f"{name}: missing in\n{ours}\nR:\n{theirs}"
        largest = np.abs(theirs[present]).max(initial=1)
        difference = np.abs(ours[present] - theirs[present]).max(initial=0) / largest
        assert difference <= tolerance, f"{name} differs by {difference:g}:\n{ours}\nR:\n{theirs}"
        self.differences[name, tolerance].append(difference)

    def table(self, r, command):
        packages = ("MASS", "mlbench", "mvtnorm")
        in_r = [f"{p} {r('as.character(packageVersion(p))', p=p)[0]}" for p in packages]
        in_python = [
            f"{p} {version(p)}" for p in ("numpy", "scipy", "pandas", "statsmodels", "rpy2")
        ]
        rows = [
            f"| {name} | {len(seen):,} | {max(seen):.1g} | {tolerance:g} |"
            for (name, tolerance), seen in sorted(self.differences.items())
        ]
        lines = [
            "# Parity with R",
            "",
            f"Written by `{command}`.",
            "",
            "A case is one result computed in both languages. Its difference is the largest"
            " absolute one, divided by R's largest value if that is above 1.",
            "",
            "| Function | Cases | Largest difference | Tolerance |",
            "| --- | ---: | ---: | ---: |",
            *rows,
            "",
            f"- {r('R.version.string')[0]}, LAPACK {r('La_version()')[0]}, {', '.join(in_r)}",
            f"- Python {platform.python_version()}, {', '.join(in_python)}",
        ]
        return "\n".join(lines) + "\n"
