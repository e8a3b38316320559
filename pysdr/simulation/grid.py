"""The combinations of a study's settings, each checked and ready to run."""

import inspect
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import product
from reprlib import repr as brief
from typing import Any, NamedTuple

from pysdr.inputs.scalars import plain
from pysdr.reduction.methods import as_method
from pysdr.reduction.slicing import USUAL_H
from pysdr.simulation.datacr import datacr
from pysdr.simulation.own_parts import Loop
from pysdr.simulation.population import Population
from pysdr.simulation.replicates import Cell

STANDARD: Mapping[str, Any] = {
    "n": 100,
    "p": 10,
    "H": USUAL_H,
    "si": 0.2,
    "model": (1, 2, 3),
    "depend": False,
    "v": 0.8,
    "method": "sir",
}
_PARTS = ("model", "method")


class Combination(NamedTuple):
    """``row`` is its settings as the table shows them. A `Cell` can run in batches."""

    row: dict[str, Any]
    loop: Loop
    cell: Cell | None


def grid(**given: Any) -> list[Combination]:
    """Check every combination. The last of `STANDARD`, and then of new settings, varies fastest."""
    parts = {name: _labelled(given.get(name, STANDARD[name]), name) for name in _PARTS}
    taken = {
        s for name in _PARTS for _, part in parts[name] for s in _parameters(part, name, given)
    }
    for name in given.keys() - taken - set(_PARTS):
        raise TypeError(
            f"study() has no setting {name!r}; its models and methods take {sorted(taken)}"
        )
    names = [name for name in {**STANDARD, **given} if name in given or name in parts]
    axes = [parts.get(name) or _as_list(given[name], name) for name in names]
    return [_combination(dict(zip(names, values, strict=True))) for values in product(*axes)]


def _combination(given: dict[str, Any]) -> Combination:
    (model_label, model), (method_label, method) = given.pop("model"), given.pop("method")
    for_model, for_method = _arguments(model, "model", given), _arguments(method, "method", given)
    row, cell = {**given, **for_model, **for_method}, None
    if callable(model):
        draw = partial(model, **for_model)
    else:
        population = Population.checked(model=model, **for_model)
        draw = partial(datacr, model=model, **for_model)
        row |= population._asdict()
        model_label = population.model.number if model_label is None else model_label
    if callable(method):
        # d goes by name if it can, as in `sdr` it comes after H.
        d = inspect.signature(method).parameters.get("d")
        estimator: Any = partial(method, **for_method)
        if d and d.kind is not d.POSITIONAL_ONLY:
            estimator = partial(_with_d_by_name, estimator)
    else:
        estimator = as_method(method, row["H"])
        method_label = estimator.name if method_label is None else method_label
        if not callable(model):
            cell = Cell.checked(population, estimator)
            row["H"] = estimator.slice_count(population.n, population.p) or row["H"]
        elif row["H"] is None:
            del row["H"]
    row |= {"model": model_label, "method": method_label}
    label = ", ".join(f"{name}={brief(value)}" for name, value in row.items() if value is not None)
    return Combination(row, Loop(draw, estimator, label), cell)


def _with_d_by_name(method: Any, x: Any, y: Any, d: int) -> Any:
    return method(x, y, d=d)


def _parameters(part: Any, role: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a model or a method takes, each with its default."""
    if not callable(part):
        return (
            {"H": None}
            if role == "method"
            else {k: STANDARD[k] for k in Population._fields if k != "model"}
        )
    found: dict[str, Any] = {}
    parameters = inspect.signature(part).parameters
    data = [] if role == "model" else [*list(parameters)[: 2 if "d" in parameters else 3], "d"]
    for name, parameter in parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            found |= {key: None for key in given if key not in _PARTS and key not in found}
        elif name not in data and parameter.kind is not parameter.VAR_POSITIONAL:
            own = parameter.default is not parameter.empty or name in _PARTS
            found[name] = parameter.default if own else STANDARD.get(name, parameter.empty)
    return found


def _arguments(part: Any, role: str, given: dict[str, Any]) -> dict[str, Any]:
    defaults = _parameters(part, role, given)
    for name, default in defaults.items():
        if default is inspect.Parameter.empty and name not in given:
            raise TypeError(f"the {role} needs the setting {name!r}; give it to study()")
    # A parameter that is neither given nor standard keeps its own default, and gets no column.
    return {
        name: given.get(name, default)
        for name, default in defaults.items()
        if name in given or (name in STANDARD and name not in _PARTS)
    }


def _labelled(value: Any, name: str) -> list[tuple[Any, Any]]:
    """Pair each model or method with its label, or with None if it is built in and has its own."""
    if isinstance(value, Mapping):
        return _as_list(list(value.items()), name)
    return [
        (
            getattr(getattr(part, "func", part), "__name__", repr(part))
            if callable(part)
            else None,
            part,
        )
        for part in _as_list(value, name)
    ]


def _as_list(value: Any, name: str) -> list[Any]:
    value = plain(value)
    single = isinstance(value, str | Mapping) or getattr(value, "ndim", 1) > 1
    values = list(value) if isinstance(value, Iterable) and not single else [value]
    if not values:
        raise ValueError(f"{name} must be a value or a non-empty list; got {value!r}")
    return values
