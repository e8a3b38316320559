"""Run the tests, with R. Any argument not listed here goes to pytest."""

import argparse
import sys
from pathlib import Path


def main():
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from tests.environment import CONDA, REFERENCE_BLAS, WINDOWS, run

    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--r-source", type=Path, metavar="FILE", help="pysdr check FILE, with the tests' R"
    )
    mode.add_argument("--lint", action="store_true", help="run ruff and mypy instead")
    mode.add_argument("--oldest", action="store_true", help="use the oldest dependencies allowed")
    options, rest = parser.parse_known_args()
    if rest and (options.r_source or options.lint):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")

    commands = [["pytest", *rest]]
    if options.lint:
        commands = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]
    elif options.r_source:
        if not options.r_source.is_file():
            parser.error(f"{options.r_source} is not a file")
        commands = [["pysdr", "check", options.r_source.resolve()]]
    name = "oldest" if options.oldest else "tests"
    statuses = [run(name, [*CONDA, REFERENCE_BLAS], ["-m", *c], options.oldest) for c in commands]
    if WINDOWS and commands[0][0] == "pytest":
        print("Left out: the comparisons with live R, as conda-forge has no rpy2 for Windows.")
    return next(filter(None, statuses), 0)


if __name__ == "__main__":
    sys.exit(main())
