"""Judge solutions of the courseworks, in R or Python."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pysdr.commands.options import checked, path
from pysdr.inputs.scalars import as_number
from pysdr.progress import progress
from pysdr.reports.output import staging
from pysdr.threads import cores

if TYPE_CHECKING:
    from pysdr.checker.judge import Court, Judgement


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The files are run with your rights: this is not a sandbox."
    formats = ".R, .Rmd, .qmd, .py or .ipynb files, or folders of them"
    parser.add_argument("paths", nargs="+", type=path, metavar="PATH", help=formats)
    pages = "write verdicts.csv and a feedback page for each file here"
    parser.add_argument("--out", type=path, metavar="DIR", help=pages)
    seconds = checked(partial(as_number, name="timeout", least=0.1))
    parser.add_argument(
        "--timeout", type=seconds, default=60, help="seconds for each function (default: 60)"
    )
    parser.add_argument("--rscript", type=path, metavar="PATH", help="the Rscript to use")


def run(options: argparse.Namespace) -> int:
    from pysdr.checker import results
    from pysdr.checker.judge import Court
    from pysdr.checker.reading import find

    files = find(options.paths)
    if not files:
        raise FileNotFoundError("found no .R, .Rmd, .qmd, .py or .ipynb file to check")
    with staging(options.out) if options.out else nullcontext() as folder:
        judgements = _judge_all(Court(options.timeout, options.rscript), files)
        if folder is not None:
            results.write_files(folder, judgements)

    without_r = [j for j in judgements if j.problem.startswith("R was not found")]
    if without_r:
        fix = f"{len(without_r)} R file(s) not judged. Install R, or give --rscript"
        print(f"pysdr: {without_r[0].problem}; {fix}", file=sys.stderr)
    if len(files) > 1:
        shown = [j._replace(problem="needs R") if j in without_r else j for j in judgements]
        print(*results.table(shown), sep="\n")
    elif not without_r:
        print(*results.lines(judgements[0]), sep="\n")
    if options.out:
        print(f"\nWrote verdicts.csv and the feedback pages to {options.out}")
    elif len(files) > 1:
        print("\nFor the reasons, check one file, or add --out DIR.")
    return results.exit_status(judgements)


def _judge_all(court: "Court", files: list[Path]) -> "list[Judgement]":
    with (
        ThreadPoolExecutor(max(cores(), 2)) as pool,
        progress(
            len(files), "files", 0 if len(files) > 1 and sys.stderr.isatty() else None
        ) as advance,
    ):
        try:
            futures = [pool.submit(court.judge, file) for file in files]
            waiting = set(futures)
            while waiting:  # Short waits, as a long one would not see Ctrl-C on Windows.
                done, waiting = wait(waiting, timeout=0.1)
                advance(len(done))
            return [future.result() for future in futures]
        finally:
            court.stop.set()
            pool.shutdown(cancel_futures=True)
