"""The ``pysdr`` command. Each subcommand is a file, with ``add_options`` and ``run``."""

import argparse
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from pysdr import __version__
from pysdr.commands import check, homework, methods, tables
from pysdr.inputs.memory import TooLargeError

_COMMANDS = {"tables": tables, "homework": homework, "methods": methods, "check": check}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may be beyond the console's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    try:
        with _flushed(), _orderly_termination():
            options = parser.parse_args(argv)
            return int(_COMMANDS[options.command].run(options))
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would try the pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (OSError, TooLargeError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "pysdr: interrupted\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pysdr", description="Two R statistics courseworks in Python.")
    parser.add_argument("--version", action="version", version=f"pysdr {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in _COMMANDS.items():
        command.add_options(commands.add_parser(name, help=command.__doc__))
    return parser


@contextmanager
def _flushed() -> Iterator[None]:
    try:
        yield
    finally:
        sys.stdout.flush()


@contextmanager
def _orderly_termination() -> Iterator[None]:
    """Turn a request to end into an exception, so that scratch folders are removed."""
    requests = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
    if threading.current_thread() is not threading.main_thread():
        requests = []
    fatal = [s for s in requests if signal.getsignal(s) is signal.SIG_DFL]
    for request in fatal:
        signal.signal(request, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for request in fatal:
            signal.signal(request, signal.SIG_DFL)
