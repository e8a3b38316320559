"""R's algebra of formulas: from a tree to a list of terms."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from pysdr.linear.syntax import Call, Constant, Name, Node, deparse, names_in, parse

MOST_TERMS = 10_000
_DOT = Name(".")

Term = frozenset[int]


class Terms(NamedTuple):
    """``variables`` are the response, then all others named; each term lists their positions."""

    variables: list[Node]
    labels: list[str]
    terms: list[tuple[int, ...]]
    offsets: list[int]
    intercept: bool

    def term_labels(self) -> list[str]:
        return [":".join(self.labels[i] for i in term) for term in self.terms]

    def predictors(self) -> list[int]:
        """The variables that a prediction needs."""
        return sorted({*self.offsets, *(i for term in self.terms for i in term)})

    def right_side(self) -> Node:
        """A plain sum that has these terms, and no variable that was taken away."""
        side: Node = Constant(float(self.intercept), str(int(self.intercept)))
        for term in [*self.terms, *((i,) for i in self.offsets)]:
            product = reduce(lambda a, b: Call(":", (a, b)), (self.variables[i] for i in term))
            side = Call("+", (side, product))
        return side

    def text(self) -> str:
        parts = [*self.term_labels(), *(self.labels[i] for i in self.offsets)]
        return f"{self.labels[0]} ~ {' + '.join(parts) or 1}{'' if self.intercept else ' - 1'}"


def read_terms(formula: str, columns: Sequence[str]) -> Terms:
    """Read ``formula``, in which ``.`` stands for the ``columns`` that the response leaves."""
    return (
        _read(formula, tuple(columns))
        if isinstance(formula, str)
        else _read.__wrapped__(formula, ())
    )


@lru_cache(maxsize=64)
def _read(formula: str, columns: tuple[str, ...]) -> Terms:
    return expand(*parse(formula), columns)


def updated(old: Terms, formula: str) -> Terms:
    """Read a formula in which ``.`` stands for what was on that side before."""
    left, right = parse(f". {formula}" if str(formula).lstrip().startswith("~") else formula)
    new = expand(_substituted(left, old.variables[0]), _substituted(right, old.right_side()), ())
    return expand(new.variables[0], new.right_side(), ())


def _substituted(node: Node, dot: Node) -> Node:
    if isinstance(node, Call):
        return node._replace(arguments=tuple(_substituted(part, dot) for part in node.arguments))
    return dot if node == _DOT else node


def expand(left: Node, right: Node, columns: Sequence[str]) -> Terms:
    try:
        response = names_in(left)
        algebra = _Algebra(left, [name for name in columns if name not in response])
        terms = algebra.terms(right)
        variables = list(algebra.positions)
        labels = [deparse(variable) for variable in variables]
    except RecursionError:
        raise ValueError("formula is nested too deeply to read") from None
    if any(0 in term for term in terms):
        raise ValueError(f"formula must not have its response {labels[0]} on the right")
    offsets = [i for i, v in enumerate(variables) if isinstance(v, Call) and v.head == "offset"]
    kept = [tuple(sorted(term)) for term in terms if term.isdisjoint(offsets)]
    return Terms(variables, labels, sorted(kept, key=len), offsets, algebra.intercept)


class _Algebra:
    def __init__(self, response: Node, others: list[str]) -> None:
        self.positions, self.intercept = {response: 0}, True
        self._others = others

    def terms(self, node: Node, adding: bool = True) -> list[Term]:
        """Expand a sum. A long one leans to the left, so walk down that side without recursion."""
        steps = []
        while isinstance(node, Call) and node.head in ("+", "-") and len(node.arguments) == 2:
            steps.append((node.head == "+", node.arguments[1]))
            node = node.arguments[0]
        found: dict[Term, None] = {}
        for plus, part in [(True, node), *reversed(steps)]:
            for term in self._summand(part, adding == plus):
                if plus:
                    found[term] = None
                else:
                    found.pop(term, None)
        return _distinct(found)

    def _summand(self, node: Node, adding: bool) -> list[Term]:
        match node:
            case Constant(value) if value in (0, 1):
                self.intercept = bool(value) == adding
                return []
            case Constant(_, text):
                raise ValueError(f"formula must have no constant but 0 or 1; found {text!r}")
            case Name("."):
                return [self._variable(Name(name)) for name in self._others]
            case Call("(" | "+", (inner,), None):
                return self.terms(inner, adding)
            case Call("-", (inner,), None):
                self.terms(inner, not adding)
                return []
            case Call("^", (base, exponent), None):
                return _power(self._operand(base), exponent)
            case Call(":" | "*" | "/" | "%in%" as operator, (a, b), None):
                left, right = self._operand(a), self._operand(b)
                return _OPERATORS[operator](left, right)
            case Call("|", _, None):
                raise ValueError("formula has '|', but lm has no random effects; for 'or' use I()")
        return [self._variable(node)]

    def _operand(self, node: Node) -> list[Term]:
        if isinstance(node, Constant):
            raise ValueError(f"formula must have {node.text} as a term of its own, or inside I()")
        return self.terms(node)

    def _variable(self, node: Node) -> Term:
        return frozenset([self.positions.setdefault(node, len(self.positions))])


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Term, None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MOST_TERMS:
            raise ValueError(f"formula must expand to at most {MOST_TERMS:,} terms; this has more")
    return list(found)


def _interact(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(a | b for a in left for b in right)


def _within(left: list[Term], right: list[Term]) -> list[Term]:
    return _interact(left, [reduce(or_, right, Term())])


def _power(base: list[Term], exponent: Node) -> list[Term]:
    value = exponent.value if isinstance(exponent, Constant) else None
    if not isinstance(value, float) or value < 1 or value % 1:
        raise ValueError(f"formula's ^ needs a whole number from 1; got {deparse(exponent)}")
    terms = base
    for _ in range(min(int(value), len(base)) - 1):
        terms = _interact(base, terms)
    return terms


_OPERATORS: dict[str, Callable[[list[Term], list[Term]], list[Term]]] = {
    ":": _interact,
    "*": lambda left, right: [*left, *right, *_interact(left, right)],
    "%in%": _within,
    "/": lambda left, right: [*left, *_within(right, left)],
}
