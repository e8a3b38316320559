"""Options that several commands take, and how a report command ends."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pysdr.inputs.scalars import as_count
from pysdr.random.stream import as_seed
from pysdr.reports.output import staging


def path(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise argparse.ArgumentTypeError(f"cannot find the home folder in {text!r}") from None


def checked(check: Callable[[float], float]) -> Callable[[str], float]:
    """Make an option's type from one of the checks that the functions use."""

    def number(text: str) -> float:
        value = float(text)
        try:
            return check(int(value) if value.is_integer() else value)
        except ValueError as error:
            raise argparse.ArgumentTypeError(error) from None

    return number


def add_report_options(parser: argparse.ArgumentParser, nsim: int | None = None) -> None:
    parser.formatter_class = argparse.ArgumentDefaultsHelpFormatter
    parser.add_argument("--out", type=path, default="tables", help="the folder")
    parser.add_argument("--seed", type=checked(as_seed), default=1, help="as in set.seed")
    if nsim:
        count = checked(partial(as_count, name="nsim", least=2))
        parser.add_argument("--nsim", type=count, default=nsim, help="data sets for each cell")


def publish(out: Path, write: Callable[[Path], str]) -> int:
    """Have ``write`` make files, put them in ``out``, and print its summary and their names."""
    with staging(out) as folder:
        summary = write(folder)
        names = sorted(file.name for file in folder.iterdir())
    print(summary)
    print(f"Wrote to {out}:", *names, sep="\n  ")
    return 0
