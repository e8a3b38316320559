"""Cut a Python submission into top-level statements, and choose those that a name needs."""

import ast
import copy
import re
import symtable
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MUTATORS = {"append", "extend", "insert", "update", "add", "setdefault"}
_STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")


class Statement(NamedTuple):
    """It ``assigns`` names, wholly if it ``replaces`` them; reads some ``now``, some if called."""

    node: ast.stmt
    place: str
    assigns: set[str]
    replaces: bool
    now: set[str]
    if_called: set[str]


def statements_of(code: str, place: str, first: int) -> Iterator[Statement]:
    """A syntax error or a %magic costs only its own statement."""
    for node, line in _nodes(code.split("\n")):
        for part in _parts(node):
            try:
                yield _statement(part, f"{place} {first + line + part.lineno - 1}")
            except SyntaxError:  # Such as `return` outside a function.
                continue


def needed_by(name: str, program: list[Statement]) -> list[Statement]:
    """The statements that give ``name`` its last value, in the order of the file."""
    end, seen = len(program), set[tuple[int, int]]()

    def add(i: int, called_at: int) -> None:
        if (i, called_at) not in seen:
            seen.add((i, called_at))
            for used in program[i].now:
                need(used, i, i)
            for used in program[i].if_called:
                for when in {called_at, end}:
                    need(used, when, when)

    def need(used: str, before: int, called_at: int) -> None:
        earlier = [i for i in range(before) if used in program[i].assigns]
        for i in reversed(earlier):
            if i == earlier[0] or not _calls(program[i].node, used):
                add(i, called_at)
                if program[i].replaces:
                    break

    need(name, end, end)
    defined = {s.node.name for s in program if isinstance(s.node, _DEFINITIONS)}
    for i, statement in enumerate(program):
        # A star import may supply any name, and the file's own decorator may fill a table.
        decorated = getattr(statement.node, "decorator_list", None) and statement.now & defined
        if decorated or statement.assigns & {"*", "sys"}:
            add(i, end)
    return [program[i] for i in sorted({i for i, _ in seen})]


def _calls(node: ast.stmt, name: str) -> bool:
    """Whether this is ``name = name(...)``, which uses a function and does not replace it."""
    calls = [n.func for n in ast.walk(node) if isinstance(n, ast.Call)]
    return isinstance(node, ast.Assign) and name in [getattr(f, "id", None) for f in calls]


def _nodes(lines: list[str]) -> Iterator[tuple[ast.stmt, int]]:
    starts = [0, *(i for i, line in enumerate(lines) if i and _STARTS_A_STATEMENT.match(line))]
    bounds = dict(pairwise([*starts, len(lines)]))
    start = 0
    while start < len(lines):
        # All the rest if that can be read; or else up to where the error's statement begins.
        stop = len(lines)
        while True:
            try:
                nodes = ast.parse("\n".join(lines[start:stop])).body
                break
            except SyntaxError as error:
                line = min(start + (error.lineno or 1), stop) - 1
                if line < bounds[start]:
                    nodes, stop = _broken(lines[start], error), bounds[start]
                    break
                stop = max(s for s in starts if s <= line)
        yield from ((node, start) for node in nodes)
        start = stop


def _broken(text: str, error: SyntaxError) -> list[ast.stmt]:
    """A function that cannot be read still counts as the last definition of its name."""
    found = re.match(r"def\s+(\w+)", text)
    if found is None:
        return []
    body = f"def {found[1]}(*_, **__): raise SyntaxError({error.msg!r})"
    return ast.parse("\n" * ((error.lineno or 1) - 1) + body).body


def _parts(node: ast.stmt) -> Iterator[ast.stmt]:
    """Open up the main block, and import one name at a time, as another may be missing."""
    if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
        for inner in node.body:
            yield from _parts(inner)
    elif isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            part = copy.copy(node)
            part.names = [alias]
            yield part
    elif not isinstance(node, ast.Delete):
        yield node


def _statement(node: ast.stmt, place: str) -> Statement:
    table = symtable.symtable(ast.unparse(node), place, "exec")
    symbols = table.get_symbols()
    assigns = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    now = {s.get_name() for s in symbols if s.is_referenced()}
    inner = {name for child in table.get_children() for name in _globals(child)}
    whole = isinstance(node, (*_DEFINITIONS, ast.Assign, ast.AnnAssign, ast.ImportFrom))
    if not isinstance(node, _DEFINITIONS):
        changed = {name for part in ast.walk(node) for name in _changed(part)}
        assigns, whole = assigns | changed, whole and not changed
    if not isinstance(node, ast.FunctionDef):
        now |= inner
    return Statement(node, place, assigns, whole, now, inner)


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _globals(child)


def _changed(node: ast.AST) -> Iterator[str]:
    """The name that ``x[i] = ...`` or ``x.append(...)`` changes in place; "*" for a star import."""
    if isinstance(node, ast.alias) and node.name == "*":
        yield "*"
    if isinstance(node, ast.Subscript | ast.Attribute) and (
        isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _MUTATORS
    ):
        base: ast.expr = node
        while isinstance(base, ast.Subscript | ast.Attribute):
            base = base.value
        if isinstance(base, ast.Name):
            yield base.id
