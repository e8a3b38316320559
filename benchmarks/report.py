"""Print the benchmarks as Markdown tables."""

import argparse
import os
import platform
import re
import warnings
from datetime import date
from importlib.metadata import version
from itertools import compress
from pathlib import Path

from benchmarks import growth
from benchmarks.cases import SECTIONS
from benchmarks.timing import best_times, r
from tests.environment import ROOT

MARK = "<!-- python benchmarks/run.py --write fills in the rest of this page. -->\n"


def duration(seconds):
    scale, unit = next(
        pair for pair in [(1, "s"), (1e3, "ms"), (1e6, "µs")] if seconds * pair[0] >= 1
    )
    return (
        f"{seconds * scale:.0f} {unit}"
        if seconds * scale >= 10
        else f"{seconds * scale:.1f} {unit}"
    )


def times(ratio):
    text = f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.1f}x" if ratio >= 1 else f"{ratio:.2g}x"
    return text if ratio >= 1 else f"**{text}**"


def table(title, header, rows, keys_only):
    """A label that starts with * is a key row. Columns with nothing in them are left out."""
    rows = [
        [label.lstrip("*"), *cells] for label, *cells in rows if label[0] == "*" or not keys_only
    ]
    rule = ["---", *["---:"] * (len(header) - 1)]
    used = [any(column) for column in zip(*rows, strict=True)]
    lines = (f"| {' | '.join(compress(row, used))} |\n" for row in (header, rule, *rows))
    return f"### {title}\n\n{''.join(lines)}" if rows else ""


def comparison(section):
    results = {}
    for label, contenders in section():
        best = results[label] = {}
        # A peer that is run in several ways, as (name, way), is credited with its fastest.
        for key, seconds in best_times(contenders).items():
            name = key if isinstance(key, str) else key[0]
            best[name] = min(seconds, best.get(name, seconds))
    _, *peers = dict.fromkeys(name for best in results.values() for name in best)
    rows = [
        [
            label,
            duration(best["pysdr"]),
            *(times(best[p] / best["pysdr"]) if p in best else "" for p in peers),
        ]
        for label, best in results.items()
    ]
    return SECTIONS[section], ["Case", "pysdr", *peers], rows


def growth_table():
    rows = [
        [label, duration(t), f"{ratio:.1f}x", f"{mb:.0f} MB"]
        for label, t, ratio, mb in growth.rows()
    ]
    return "Growth and memory", ["Case", "Time", "Against a tenth the size", "Peak memory"], rows


def machine():
    info = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    names = ("numpy", "scipy", "pandas", "statsmodels", "scikit-learn", "pykdtree", "rrng", "hea")
    return (
        f"Run on {date.today()}: {os.cpu_count()} cores, {next(iter(models), platform.machine())}, "
        f"{platform.system()}. {r()('R.version.string')[0]}, Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in names)}.\n"
    )


def main():
    parts = {section.__name__: lambda s=section: comparison(s) for section in SECTIONS}
    parts["growth"] = growth_table
    parser = argparse.ArgumentParser(prog="python benchmarks/run.py", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    choice.add_argument("--write", action="store_true", help="also update docs/performance.md")
    options = parser.parse_args()

    warnings.simplefilter("ignore")
    texts = [machine()]
    print(texts[0])
    for name in options.only:
        results = parts[name]()
        print(table(*results, keys_only=False), flush=True)
        texts.append(table(*results, keys_only=True))
    if options.write:
        page = ROOT / "docs" / "performance.md"
        method = page.read_text(encoding="utf-8").split(MARK)[0]
        page.write_text("\n".join([method + MARK, *filter(None, texts)]), encoding="utf-8")


if __name__ == "__main__":
    main()
