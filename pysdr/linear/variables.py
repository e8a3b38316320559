"""One variable of a formula, such as ``x`` or ``log(x + 1)``: its value and R's name for it."""

import ast
import re
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pysdr.linear.frame import Column, Columns, Numeric, number_label, quoted, to_factor

SUPPORTED = "+ - : * . 0 1, I(), log(), exp(), sqrt() and factor()"

_TOKEN = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<function>[\w.]+)\s*(?=\()"
    r"|`(?P<quoted>[^`]+)`|(?P<name>[\w.]+)|(?P<symbol>\*\*|\S)"
)
_FUNCTIONS = {"log": np.log, "exp": np.exp, "sqrt": np.sqrt}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    # R's arithmetic keeps a missing value, except in x^0 and 1^x; so does NumPy's.
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
}


class Variable(NamedTuple):
    """R's ``label`` for it, the ``columns`` that it reads, and Python that calls those _0, _1..."""

    label: str
    columns: tuple[str, ...]
    source: str = "_0"

    @classmethod
    def named(cls, name: str) -> "Variable":
        return cls(quoted(name), (name,))

    @classmethod
    def parse(cls, call: str) -> "Variable":
        """Read a function call, and space its label as R does."""
        label, source = "", ""
        columns: list[str] = []
        for token in _TOKEN.finditer(call):
            if name := token["quoted"] or token["name"]:
                shown, code = quoted(name), f"_{len(columns)}"
                columns.append(name)
            elif token["number"]:
                shown, code = number_label(float(token[0])), repr(float(token[0]))
            elif token["function"] in (*_FUNCTIONS, "I", "factor"):
                shown = code = token["function"]
            elif token["symbol"] in ("^", "**"):
                shown, code = "^", "**"
            elif token["symbol"] in tuple("+-*/()"):
                binary = token[0] in "+-*" and not source.endswith(tuple("+-*/("))
                shown, code = f" {token[0]} " if binary else token[0], token[0]
            else:
                raise unsupported(token[0].strip(), call)
            label, source = label + shown, f"{source} {code}"
        return cls(label, tuple(columns), source.strip())

    def evaluate(self, table: Columns) -> Column:
        """Compute the variable. The tree is walked, never run, so a formula cannot run code."""
        if self.source == "_0":
            return table.column(self.columns[0])
        try:
            tree = ast.parse(self.source, mode="eval").body
        except SyntaxError:
            raise ValueError(f"formula has a term that cannot be read: {self.label}") from None
        if not self.columns:
            raise ValueError(f"formula has a term that uses no column: {self.label}")
        return self._value(tree, table)

    def _value(self, node: ast.expr, table: Columns) -> Column:
        match node:
            case ast.Name(id=name) if name.startswith("_"):
                return table.column(self.columns[int(name[1:])])
            case ast.Constant(value=float(number)):
                return Numeric(np.array([[number]]), [""])
            case ast.Call(func=ast.Name(id="I"), args=[argument]):
                return self._value(argument, table)
            case ast.Call(func=ast.Name(id="factor"), args=[argument]):
                return to_factor(self._value(argument, table), self.label)
            case ast.Call(func=ast.Name(id=name), args=[argument]) if name in _FUNCTIONS:
                return self._apply(_FUNCTIONS[name], [argument], table)
            case ast.BinOp(left, operator, right):
                return self._apply(_OPERATORS[type(operator)], [left, right], table)
            case ast.UnaryOp(sign, operand):
                return self._apply(_OPERATORS[type(sign)], [operand], table)
        raise ValueError(f"formula has a term that cannot be read: {self.label}")

    def _apply(
        self, function: Callable[..., Any], nodes: list[ast.expr], table: Columns
    ) -> Numeric:
        operands = []
        for node in nodes:
            value = self._value(node, table)
            if isinstance(value, pd.Categorical):
                raise TypeError(f"{self.label} needs numbers; found text or categories")
            operands.append(value)
        with np.errstate(all="ignore"):
            result = function(*(operand.values for operand in operands))
        lost = np.isnan(result)
        for operand in operands:
            lost &= ~np.isnan(operand.values)
        if lost.any():
            message = f"{self.label} is undefined in {lost.any(axis=1).sum()} rows, now missing"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        return Numeric(result, max((operand.suffixes for operand in operands), key=len))


def unsupported(part: str, text: str) -> ValueError:
    return ValueError(f"formula may use {SUPPORTED}; found {part!r} in {text!r}")
