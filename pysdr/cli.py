"""The ``pysdr`` command."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from pysdr.inputs.memory import TooLargeError
from pysdr.inputs.scalars import as_count
from pysdr.random.stream import as_seed
from pysdr.reports.homework import SAMPLERS, homework_report
from pysdr.reports.output import staging
from pysdr.reports.sir import sir_report


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    parser = _parser()
    options = parser.parse_args(argv)
    try:
        with staging(options.out) as folder:
            if options.command == "tables":
                summary = sir_report(folder, options.nsim, options.seed, sys.stderr.isatty())
            else:
                summary = homework_report(folder, options.seed, options.sampler)
            names = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        parser.error(f"cannot write to {options.out}: {error.strerror}")
    except TooLargeError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "pysdr: interrupted\n")
    print(summary)
    print(f"Wrote to {options.out}:", *names, sep="\n  ")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pysdr", description="Write the two courseworks' reports.")
    commands = parser.add_subparsers(dest="command", required=True)
    add = partial(commands.add_parser, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    tables = add("tables", help="run the SIR study; write its four tables and its report")
    homework = add("homework", help="do the KNN and gradient descent homework; write its report")
    for command in (tables, homework):
        command.add_argument(
            "--out", type=lambda text: Path(text).expanduser(), default="tables", help="the folder"
        )
        command.add_argument("--seed", type=_checked(as_seed), default=1, help="as in set.seed")
    tables.add_argument(
        "--nsim",
        type=_checked(partial(as_count, name="nsim", least=2)),
        default=500,
        help="data sets for each cell",
    )
    homework.add_argument(
        "--sampler",
        type=str.lower,
        choices=list(SAMPLERS),
        default="mvrnorm",
        help="the R function whose draws to match",
    )
    return parser


def _checked(check: Callable[[float], int]) -> Callable[[str], int]:
    def number(text: str) -> int:
        value = float(text)
        try:
            return check(int(value) if value.is_integer() else value)
        except ValueError as error:
            raise argparse.ArgumentTypeError(error) from None

    return number
