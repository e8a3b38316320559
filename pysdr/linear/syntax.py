"""R's expressions, read into trees and printed as R prints them. A tree is walked, never run."""

import re
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from lark import Lark, Token, Transformer, UnexpectedInput

from pysdr.inputs.text import number_label

LONGEST_FORMULA = 200_000

# One rule for each of R's levels of precedence, loosest first.
_GRAMMAR = r"""
start: or "~" or
?or: and | or OR and -> binary
?and: not | and AND not -> binary
?not: comparison | NOT not -> unary
?comparison: sum | sum COMPARE sum -> binary
?sum: product | sum SIGN product -> binary
?product: special | product TIMES special -> binary
?special: range | special SPECIAL range -> binary
?range: signed | range COLON signed -> binary
?signed: power | SIGN signed -> unary
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number | STRING -> string | NAME -> name | "(" or ")" -> brackets
     | NAME "(" (argument ("," argument)*)? ")" -> call
?argument: or | NAME "=" or -> named
OR: "|"
AND: "&"
NOT: "!"
COMPARE.2: /[<>=!]=|[<>]/
SIGN: /[-+]/
TIMES: /[*\/]/
SPECIAL: /%(in|\/)?%/
COLON: ":"
POWER.2: "^" | "**"
NUMBER.2: /(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?L?/
STRING: /"[^"]*"|'[^']*'/
NAME: /`[^`]+`|([^\W\d]|\.)[\w.]*/
%ignore /\s+/
"""
_RESERVED = re.compile(
    "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN"
    "|NA(_(integer|real|complex|character)_)?"
)


class Name(NamedTuple):
    name: str


class Constant(NamedTuple):
    value: float | str | bool
    text: str


class Call(NamedTuple):
    """A function or an operator. ``labels`` has each argument's name, or "", for a function."""

    head: str
    arguments: tuple["Node", ...]
    labels: tuple[str, ...] | None = None


Node: TypeAlias = Name | Constant | Call


def parse(formula: object) -> tuple[Node, Node]:
    """Return the two sides."""
    if not isinstance(formula, str):
        raise TypeError(f"formula must be a string such as 'y ~ x'; got {formula!r}")
    if len(formula) > LONGEST_FORMULA:
        raise ValueError(f"formula must have at most 200,000 characters; got {len(formula):,}")
    if formula.count("~") < 1 or formula.lstrip().startswith("~"):
        raise ValueError(f"formula must be 'response ~ terms'; got {formula!r}")
    try:
        sides: Any = _parser().parse(formula)
    except UnexpectedInput as error:
        ended = getattr(error, "token", None) == ""
        found = "it ends too soon" if ended else f"found {formula[error.pos_in_stream or 0]!r}"
        raise ValueError(f"formula cannot be read: {found} in {formula!r}") from None
    return sides[0], sides[1]


def deparse(node: Node) -> str:
    """The text by which R names a variable."""
    match node:
        case Name(name):
            plain = re.fullmatch(r"(?:[^\W\d_]|\.(?!\d))[\w.]*", name)
            return name if plain and not _RESERVED.fullmatch(name) else f"`{name}`"
        case Constant(_, text):
            return text
    parts = [deparse(argument) for argument in node.arguments]
    if node.labels is not None:
        named = (f"{k} = {part}" if k else part for k, part in zip(node.labels, parts, strict=True))
        return f"{node.head}({', '.join(named)})"
    if len(parts) == 1:
        return f"({parts[0]})" if node.head == "(" else node.head + parts[0]
    return (node.head if node.head in ("/", "^", ":", "%%", "%/%") else f" {node.head} ").join(
        parts
    )


def names_in(node: Node) -> set[str]:
    if isinstance(node, Call):
        return set().union(*map(names_in, node.arguments))
    return {node.name} if isinstance(node, Name) else set()


class _Builder(Transformer[Token, Any]):
    def start(self, sides: list[Node]) -> list[Node]:
        return sides

    def binary(self, parts: list[Any]) -> Node:
        return Call("^" if parts[1] == "**" else str(parts[1]), (parts[0], parts[2]))

    def unary(self, parts: list[Any]) -> Node:
        return Call(str(parts[0]), (parts[1],))

    def brackets(self, parts: list[Node]) -> Node:
        return Call("(", tuple(parts))

    def number(self, parts: list[str]) -> Node:
        value = float(parts[0].rstrip("L"))
        return Constant(value, f"{value:.0f}L" if "L" in parts[0] else number_label(value))

    def string(self, parts: list[str]) -> Node:
        return Constant(parts[0][1:-1], '"{}"'.format(parts[0][1:-1].replace('"', r"\"")))

    def name(self, parts: list[str]) -> Node:
        constants = {"TRUE": True, "FALSE": False, "Inf": float("inf")}
        text = str(parts[0])
        return Constant(constants[text], text) if text in constants else Name(text.strip("`"))

    def named(self, parts: list[Any]) -> list[Any]:
        return [str(parts[0]), parts[1]]

    def call(self, parts: list[Any]) -> Node:
        pairs: list[list[Any]] = [
            part if isinstance(part, list) else ["", part] for part in parts[1:]
        ]
        return Call(str(parts[0]), tuple(v for _, v in pairs), tuple(k for k, _ in pairs))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())
