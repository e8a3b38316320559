"""One function of a submission, as the checks call it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from pysdr.arrays import Floats
from pysdr.bridge.process import Child, EndedError, RemoteError
from pysdr.checker.brief import PARAMETERS, match

# What the wanted part of a list is usually called, if several have its shape.
_USUAL_NAMES = (
    "b",
    "beta",
    "bhat",
    "betahat",
    "coef",
    "coefficients",
    "directions",
    "pred",
    "predictions",
    "yhat",
)


class Differs(Exception):
    """What is wrong, and the two answers if they help."""

    def __init__(self, what: str, yours: Any = None, expected: Any = None) -> None:
        super().__init__(what)
        self.what, self.yours, self.expected = what, yours, expected


class Description(NamedTuple):
    """``borrowed`` names what it uses from outside; ``problems`` may explain a later error."""

    parameters: list[str]
    required: list[str]
    takes_more: bool
    borrowed: list[str]
    problems: list[str]


class Style(NamedTuple):
    """Choices that the briefs leave open: data frames for matrices, and how a model is named."""

    frames: bool = False
    models: tuple[object, ...] = (1, 2, 3)


class Subject:
    """Call it with the brief's names. It remembers its last call, to show with a verdict."""

    def __init__(
        self,
        child: Child,
        name: str,
        language: str,
        description: Description,
        style: Style,
        answer: Callable[[Any], Any],
    ) -> None:
        self.name, self.language, self.description, self.style = name, language, description, style
        self._child, self._answer = child, answer
        self.names = match(name, description.parameters)
        if description.takes_more:
            self.names = {parameter: parameter for parameter in PARAMETERS[name]} | self.names
        self.notes: list[str] = []
        self.calls = 0
        self.arguments: dict[str, Any] = {}
        # Its last whole answer, and where in that the wanted parts were.
        self.whole: Any = None
        self.keys: dict[str, Any] = {}

    def seed(self, seed: int) -> None:
        self._child.request("seed", seed)

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)

    def has_default(self, parameter: str) -> bool:
        return self.names[parameter] not in self.description.required

    def __call__(self, **arguments: Any) -> Any:
        if "model" in arguments:
            arguments["model"] = self.style.models[arguments["model"] - 1]
        self.arguments = {self.names[name]: self._styled(v) for name, v in arguments.items()}
        self.whole = self._child.request("run", self.name, self.arguments, answer=self._answer)
        self.calls += 1
        return self.whole

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Make calls that may go wrong, and that do not become the one shown with a verdict."""
        shown = self.arguments
        with tolerating():
            yield
        self.arguments = shown

    def probe(self, expected: Any, **arguments: Any) -> None:
        """Learn which part of a list is the answer, from sizes that no other part shares."""
        with tolerating():
            self.numbers("", self(**arguments), expected)

    def numbers(self, what: str, answer: Any, expected: Any) -> Floats:
        """Return the answer, or its one fitting part, in the shape of ``expected``."""
        shape = np.shape(expected)
        array, parts = fitted(answer, shape), parts_of(answer)
        if array is None and parts:
            keys = [key for key, part in parts.items() if fitted(part, shape) is not None]
            if len(keys) > 1:
                known = [key for key in keys if key == self.keys.get("answer")]
                keys = known or [key for key in keys if plain_name(key) in _USUAL_NAMES][:1]
            if len(keys) == 1:
                self.keys["answer"] = keys[0]
                self.note(f"its answer was taken from part {keys[0]} of what it returns")
                array = fitted(parts[keys[0]], shape)
        if array is None:
            raise Differs(f"the shape of {what}", answer, expected)
        if not np.isfinite(array).all():
            raise Differs(f"{what}: a value is not finite", answer, expected)
        return array

    def _styled(self, value: Any) -> Any:
        if not (self.style.frames and np.ndim(value) == 2):
            return value
        import pandas as pd

        return pd.DataFrame(value, columns=[f"X{j + 1}" for j in range(value.shape[1])])


@contextmanager
def tolerating() -> Iterator[None]:
    """Go on after an error or a wrong answer, but not if the process has ended."""
    try:
        yield
    except EndedError:
        raise
    except (RemoteError, Differs):
        pass


def fitted(value: Any, shape: tuple[int, ...]) -> Floats | None:
    """Return numbers in this shape, if they have it. A vector may be a row or a column."""
    with suppress(ValueError):
        array = np.asarray(value)
        if array.dtype.kind == "c" and np.abs(array.imag).max(initial=0) < 1e-9:
            array = array.real
        if array.dtype.kind in "iuf" and array.squeeze().shape == tuple(n for n in shape if n != 1):
            return array.astype(np.float64).reshape(shape)
    return None


def parts_of(answer: Any) -> Mapping[Any, Any]:
    if isinstance(answer, list):
        return dict(enumerate(answer, start=1))
    return answer if isinstance(answer, dict) else {}


def plain_name(key: object) -> str:
    return "".join(filter(str.isalnum, str(key).lower()))
