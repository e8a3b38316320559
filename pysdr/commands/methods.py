"""Compare SIR with SAVE, pHd, directional regression and MAVE; write that report."""

import argparse
import sys

from pysdr.commands.options import add_report_options, publish
from pysdr.reports.methods import methods_report


def add_options(parser: argparse.ArgumentParser) -> None:
    add_report_options(parser, nsim=500)


def run(options: argparse.Namespace) -> int:
    terminal = sys.stderr.isatty()
    return publish(options.out, lambda to: methods_report(to, options.nsim, options.seed, terminal))
