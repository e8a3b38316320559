"""Read a formula into R's terms. Formulaic does the tokens and the algebra."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.algos.tokenize import tokenize
from formulaic.parser.types import Token

from pysdr.linear.variables import Variable, unsupported


class Terms(NamedTuple):
    """``variables`` are the response, then all others named; each term lists their positions."""

    variables: list[Variable]
    terms: list[tuple[int, ...]]
    intercept: bool


def parse(formula: str, columns: Sequence[str]) -> Terms:
    """Read ``formula``, in which ``.`` stands for the ``columns`` that the response leaves."""
    if not isinstance(formula, str):
        raise TypeError(f"formula must be a string such as 'y ~ x'; got {formula!r}")
    try:
        return _parse(formula, tuple(columns))
    except FormulaicError:
        raise ValueError(
            f"formula cannot be read: check the operators and brackets in {formula!r}"
        ) from None


@lru_cache(maxsize=64)
def _parse(formula: str, columns: tuple[str, ...]) -> Terms:
    # R allows a space between a function and its bracket.
    formula = re.sub(r"(`[^`]*`)|(?<=\w)\s+(?=\()", r"\1", formula)
    tokens = list(tokenize(formula))
    if len(tokens) < 3 or not tokens[1].token.startswith("~") or not _is_variable(tokens[0]):
        raise ValueError(
            f"formula must be 'response ~ terms', with one column or call on the left; "
            f"got {formula!r}"
        )
    response = _variable(tokens[0], formula)
    positions = {response: 0}

    # Formulaic sees only stand-ins, so that no column name is ever taken for an operator or code.
    def stand_in(variable: Variable) -> str:
        return f"v{positions.setdefault(variable, len(positions))}"

    symbols, depth = list(tokens[1].token[1:]), 0
    for token in tokens[2:]:
        if _is_variable(token):
            symbols.append(stand_in(_variable(token, formula)))
        elif token.token == ".":
            rest = [Variable.named(name) for name in columns if name not in response.columns]
            symbols.append(f"({' + '.join(map(stand_in, rest))})" if rest else "1")
        else:
            depth += token.token.count("(") - token.token.count(")")
            if token.token in ("0", "1") and depth:
                raise ValueError(f"formula must have {token.token} outside brackets: {formula!r}")
            symbols.extend(token.token if token.kind is Token.Kind.OPERATOR else [token.token])
    for before, symbol, after in zip(["+", *symbols], symbols, [*symbols[1:], "+"], strict=False):
        if not (symbol[0] in "v(" or symbol in tuple("+-:*)01")):
            raise unsupported(symbol, formula)
        if symbol in "01" and not (before in "+-" and after in "+-"):
            raise ValueError(f"formula must have {symbol} as a term of its own: {formula!r}")

    parsed = DefaultFormulaParser().get_terms(" ".join(symbols)).root
    names = [[factor.expr for factor in term.factors] for term in parsed]
    terms = [tuple(sorted(int(name[1:]) for name in term)) for term in names if term != ["1"]]
    if any(0 in term for term in terms):
        raise ValueError(f"formula must not have its response {response.label} on the right")
    return Terms(list(positions), sorted(terms, key=len), ["1"] in names)


def _is_variable(token: Token) -> bool:
    return token.kind in (Token.Kind.NAME, Token.Kind.PYTHON)


def _variable(token: Token, formula: str) -> Variable:
    if token.kind is Token.Kind.NAME:
        return Variable.named(token.token)
    if formula[token.source_start or 0] == "{":  # Formulaic's own way to quote Python.
        raise unsupported("{", formula)
    return Variable.parse(token.token)
