"""A child process that answers requests over a socket on this machine.

Its input is empty and its output is thrown away, so nothing that it reads or prints can reach the
conversation. A request is an operation's name and arguments. The reply is a value, an error, or a
question, which the parent answers before the operation goes on.
"""

import os
import secrets
import selectors
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pysdr.bridge import wire
from pysdr.bridge.values import from_r, to_r

_SECONDS_TO_START = 60
_POLL = 0.1  # On Windows, Ctrl-C is seen only between waits.


class RemoteError(Exception):
    """An error in the child, with its message."""


class EndedError(RemoteError):
    """The child ended without an answer."""


def r_command(rscript: str | os.PathLike[str] | None, *scripts: Path) -> list[str]:
    """The command that starts R's side, with the operations in ``scripts`` added."""
    found = shutil.which(rscript or "Rscript")
    if found is None:
        where = f"there is no program {rscript}" if rscript else "there is no Rscript on PATH"
        raise FileNotFoundError(f"R was not found: {where}")
    server = Path(__file__).with_name("server.R")
    return [str(Path(found).absolute()), "--no-init-file", *map(str, (server, *scripts))]


class Child:
    """A running child. Past ``deadline``, by `time.monotonic`, a wait is a `TimeoutError`."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
        *,
        doubles: bool = True,
        interrupt: Callable[[], None] = lambda: None,
    ) -> None:
        self.deadline = time.monotonic() + _SECONDS_TO_START
        self._doubles, self._interrupt = doubles, interrupt
        self._token, self._started = secrets.token_hex(16), time.time()
        self._connection: socket.socket | None = None
        with socket.create_server(("127.0.0.1", 0)) as server, tempfile.TemporaryFile() as errors:
            address = {"PYSDR_PORT": str(server.getsockname()[1]), "PYSDR_TOKEN": self._token}
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **(variables or {}), **address},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            try:
                self._connect(server)
            except BaseException as error:
                self.close()
                if isinstance(error, EOFError | TimeoutError):
                    errors.seek(0)
                    said = errors.read(500).decode(errors="replace").strip()
                    raise OSError(f"{command[0]} did not start: {said or 'no answer'}") from None
                raise
        self.deadline = float("inf")

    @property
    def running(self) -> bool:
        return self._connection is not None

    def request(
        self, operation: str, *arguments: Any, answer: Callable[[Any], Any] = lambda asked: None
    ) -> Any:
        """Have the child do something, and return the result."""
        if self._connection is None:
            raise EndedError("the process is not running")
        message = self._list(operation, *arguments)
        try:
            while True:
                self._connection.settimeout(_SECONDS_TO_START)
                wire.send(self._connection, message)
                self._wait(self._connection)
                status, value = map(from_r, wire.receive(self._connection).elements)
                if status != "question":
                    break
                try:
                    message = self._list("value", answer(value))
                except (ValueError, TypeError) as error:
                    message = self._list("error", str(error))
        except (EOFError, ConnectionError):
            self.close()
            raise EndedError("the process ended before it answered") from None
        except BaseException:  # The two sides are no longer in step.
            self.close()
            raise
        if status == "error":
            raise RemoteError(value)
        return value

    def close(self) -> None:
        """End the child, and all that it started."""
        if self._connection is not None:
            self._connection.close()
            self._connection = None
        if not self._token:
            return
        # A process whose parent has gone is in nobody's tree, but still has the token.
        family = [p for p in psutil.process_iter() if self._is_descendant(p)]
        with suppress(psutil.Error):
            family += psutil.Process(self._process.pid).children(recursive=True)
        self._process.kill()
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        self._token = ""

    def _is_descendant(self, process: psutil.Process) -> bool:
        try:
            recent = process.create_time() > self._started - 60
            return recent and process.environ().get("PYSDR_TOKEN") == self._token
        except (psutil.Error, OSError):
            return False

    def _list(self, *items: Any) -> wire.Vector:
        return wire.Vector(wire.Kind.LIST, [to_r(i, doubles=self._doubles) for i in items], {})

    def _connect(self, server: socket.socket) -> None:
        self._wait(server)
        self._connection = server.accept()[0]
        self._connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connection.settimeout(_SECONDS_TO_START)
        if wire.read_exactly(self._connection, len(self._token)) != self._token.encode():
            raise EOFError

    def _wait(self, channel: socket.socket) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(channel, selectors.EVENT_READ)
            while True:
                self._interrupt()
                if time.monotonic() > self.deadline:
                    raise TimeoutError
                if selector.select(_POLL):
                    return
                if self._process.poll() is not None and not selector.select(0):
                    raise EOFError
