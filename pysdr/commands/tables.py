"""Run the SIR study; write its four tables and its report."""

import argparse
import sys

from pysdr.commands.options import add_report_options, publish
from pysdr.reports.sir import sir_report


def add_options(parser: argparse.ArgumentParser) -> None:
    add_report_options(parser, nsim=500)


def run(options: argparse.Namespace) -> int:
    terminal = sys.stderr.isatty()
    return publish(options.out, lambda to: sir_report(to, options.nsim, options.seed, terminal))
