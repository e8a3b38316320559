"""Do the KNN and gradient descent homework; write its report."""

import argparse

from pysdr.commands.options import add_report_options, publish
from pysdr.reports.homework import SAMPLERS, homework_report


def add_options(parser: argparse.ArgumentParser) -> None:
    add_report_options(parser)
    parser.add_argument(
        "--sampler",
        type=str.lower,
        choices=list(SAMPLERS),
        default="mvrnorm",
        help="the R function whose draws to match",
    )


def run(options: argparse.Namespace) -> int:
    return publish(options.out, lambda to: homework_report(to, options.seed, options.sampler))
