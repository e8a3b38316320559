"""Run only what a Python submission's functions need. It has the operations of ``runner.R``."""

import __future__

import ast
import inspect
import itertools
import os
import random
import socket
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from pysdr.bridge import wire
from pysdr.bridge.values import from_r, to_r
from pysdr.checker.runners.statements import Statement, needed_by, statements_of
from pysdr.inputs.frames import in_pandas, is_frame, is_series
from pysdr.random.stream import set_seed

_default_rng = np.random.default_rng


class Runner:
    def __init__(self, parent: socket.socket) -> None:
        self._parent = parent
        self._program: list[Statement] = []
        self._names: dict[str, Any] = {}

    def load(self, chunks: list[dict[str, Any]], functions: list[str]) -> None:
        self._program = [statement for chunk in chunks for statement in statements_of(**chunk)]

    def describe(self, name: str) -> dict[str, Any] | None:
        """Build a fresh module with just what this function needs."""
        module = sys.modules["submission"] = ModuleType("submission")
        self._names, problems = vars(module), []
        needed = needed_by(name, self._program)
        for statement in needed:
            try:
                tree = ast.Module([statement.node], [])
                flags = __future__.annotations.compiler_flag
                exec(compile(tree, statement.place, "exec", flags), self._names)
            except (Exception, SystemExit) as error:
                problems.append(f"{statement.place}: {_message(error)}")
                if name in statement.assigns and name not in self._names:
                    raise RuntimeError(problems[-1]) from None
        function = self._names.get(name)
        if not callable(function) or str(function.__module__).startswith("pysdr."):
            return None
        parameters = inspect.signature(function).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        return {
            "parameters": [p.name for p in named],
            "required": [p.name for p in named if p.default is p.empty],
            "takes_more": len(named) < len(parameters),
            "borrowed": sorted(set(_borrowed(needed))),
            "problems": problems,
        }

    def seed(self, seed: int) -> None:
        """Seed every usual source of random numbers, those that the submission makes too."""
        fresh = itertools.count(1000 * seed)
        np.random.default_rng = lambda seed=None: _default_rng(
            next(fresh) if seed is None else seed
        )
        np.random.seed(seed)  # noqa: NPY002
        random.seed(seed)
        set_seed(seed)
        for value in self._names.values():
            if isinstance(value, np.random.Generator):
                value.bit_generator.state = type(value.bit_generator)(next(fresh)).state
            elif isinstance(value, np.random.RandomState | random.Random):
                value.seed(next(fresh))

    def run(self, name: str, arguments: dict[str, Any]) -> Any:
        function = self._names[name]
        parameters = inspect.signature(function).parameters.values()
        first = [p.name for p in parameters if p.kind is p.POSITIONAL_ONLY and p.name in arguments]
        if any(p.kind is p.VAR_POSITIONAL for p in parameters):
            first = list(arguments)
        return _tidy(function(*[arguments.pop(key) for key in first], **arguments))

    def stand_in(self, name: str) -> None:
        """Replace a function by one that asks the checker for the answer."""
        if name not in self._names:
            return
        signature = inspect.signature(self._names[name])

        def ask(*arguments: Any, **named: Any) -> Any:
            given = signature.bind(*arguments, **named)
            given.apply_defaults()
            self.send("question", [name, _tidy(given.arguments)])
            status, value = self.receive()
            if status == "error":
                raise ValueError(value)
            return _Parts(value) if isinstance(value, dict) else value

        self._names[name] = ask

    def send(self, status: str, value: Any) -> None:
        parts = [to_r(status), to_r(value, doubles=False)]
        wire.send(self._parent, wire.Vector(wire.Kind.LIST, parts, {}))

    def receive(self) -> list[Any]:
        return [from_r(part) for part in wire.receive(self._parent).elements]


class _Parts(dict[str, Any]):
    """An answer that can be read as a dict, an object or a tuple, whichever the original was."""

    def __getattr__(self, name: str) -> Any:
        return self[name]

    def __missing__(self, position: int) -> Any:
        return list(self.values())[position]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values())


def _borrowed(statements: list[Statement]) -> Iterator[str]:
    """Every imported name, and every name that the code reads."""
    for node in (node for statement in statements for node in ast.walk(statement.node)):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield ast.unparse(node)
    own = {name for statement in statements for name in statement.assigns}
    yield from {name for statement in statements for name in statement.if_called} - own


def _tidy(value: Any, depth: int = 0) -> Any:
    """Reduce an answer to numbers, text, lists and dicts."""
    value = in_pandas(value)
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, Mapping):
        with suppress(ValueError, TypeError):
            array = np.asarray(value)
            if is_frame(value) or is_series(value) or array.dtype == object:
                array = array.astype(float)
            several = isinstance(value, tuple) and array.ndim > 1
            if array.dtype.kind in "biufc" and not several:
                return array
    if depth < 3:
        if isinstance(value, list | tuple):
            return {str(i): _tidy(item, depth + 1) for i, item in enumerate(value)}
        parts = value if isinstance(value, Mapping) else getattr(value, "__dict__", None)
        if parts:
            return {str(key): _tidy(item, depth + 1) for key, item in parts.items()}
    return f"<{type(value).__name__}>"


def _message(error: BaseException) -> str:
    """The error, and the submission's last line on the way to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if " line " in f" {f.filename}"]
    inside = f" (in {frames[-1].name}, which is at {frames[-1].filename})" if frames else ""
    return f"{type(error).__name__}: {error}" + inside * (
        bool(frames) and frames[-1].name[0] != "<"
    )


def serve() -> None:
    warnings.simplefilter("ignore")
    sys.path.append(str(Path.cwd()))  # Last, so that a neighbour's numpy.py cannot stand in.
    with socket.create_connection(("127.0.0.1", int(os.environ["PYSDR_PORT"]))) as parent:
        parent.sendall(os.environ["PYSDR_TOKEN"].encode())
        runner = Runner(parent)
        while True:
            operation, *arguments = runner.receive()
            try:
                runner.send("value", getattr(runner, operation)(*arguments))
            except (Exception, SystemExit) as error:
                runner.send("error", _message(error))
