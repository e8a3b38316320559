"""The arguments of ``sdr_fit``, as arrays, whether x is a matrix or a formula."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pysdr.arrays import Floats
from pysdr.inputs.frames import is_series
from pysdr.inputs.labels import column_labels, require_same_rows
from pysdr.inputs.regression import as_regression
from pysdr.inputs.response import Response, as_labels

if TYPE_CHECKING:
    from pysdr.linear.model_frame import Recipe


class Problem(NamedTuple):
    """``source`` is x with its labels, for naming a fault. x and y are copies of the user's."""

    x: Floats
    y: Response
    slices: Response | None
    groups: Response | None
    source: Any
    columns: Any
    response_name: Any
    recipe: "Recipe | None" = None
    n_dropped: int = 0

    def terms(self) -> dict[Any, list[int]]:
        """The columns of each term of the formula; or else each column alone, by its position."""
        if self.recipe is None:
            return {j: [j] for j in range(self.x.shape[1])}
        assign, labels = np.array(self.recipe.coding.assign[1:]), self.recipe.terms.term_labels()
        return {label: np.flatnonzero(assign == t).tolist() for t, label in enumerate(labels)}


def as_problem(x: Any, y: Any, data: Any, slices: Any, groups: Any) -> Problem:
    if isinstance(x, str):
        if y is not None and data is not None:
            raise TypeError("y must be left out when x is a formula, which names the response")
        return _from_formula(x, y if data is None else data, slices, groups)
    if data is not None:
        raise TypeError("data goes with a formula; x must then be a string such as 'y ~ .'")
    if y is None and slices is None:
        raise TypeError("sdr_fit() missing required argument: 'y'")
    rows, response = as_regression(x, slices if y is None else y)

    def labels(value: Any, name: str) -> Response | None:
        if value is None:
            return None
        coded = as_labels(value, name)
        require_same_rows(x, rows.shape[0], value, len(coded.values), ("x", name))
        return coded

    return Problem(
        rows[..., :, :].copy("K"),
        response._replace(values=response.values.copy()),
        labels(slices, "slices"),
        labels(groups, "groups"),
        x,
        _names(x),
        getattr(y, "name", None),
    )


def _names(x: Any) -> Any:
    if is_series(x):
        return None if x.name is None else x.to_frame().columns
    return column_labels(x)


def _from_formula(formula: str, data: Any, slices: Any, groups: Any) -> Problem:
    """As `lm` does, drop the rows that have a missing value."""
    import pandas as pd

    from pysdr.inputs.columns import Factor, as_factor
    from pysdr.linear.frame import Frame
    from pysdr.linear.model_frame import model_frame
    from pysdr.linear.terms import read_terms

    frame, given = Frame(data, "data"), {"slices": slices, "groups": groups}
    named = [value for value in given.values() if isinstance(value, str)]
    # Centring takes the place of an intercept, so factors always get contrasts.
    terms = read_terms(formula, [c for c in frame.names if c not in named])._replace(intercept=True)
    if terms.offsets or not terms.terms:
        raise ValueError(f"formula must have a predictor, and no offset; got {formula!r}")
    factors = {k: as_factor(frame.vector(v, k), k) for k, v in given.items() if v is not None}
    model = model_frame(terms, frame, also=factors)

    def categorical(factor: Factor) -> Any:
        return pd.Categorical.from_codes(factor.values, pd.Index(factor.levels))

    response = model.response
    y = categorical(response) if isinstance(response, Factor) else response.values
    if getattr(response, "kind", "") == "boolean":
        y = y.astype(bool)
    x = pd.DataFrame(model.x[:, 1:], model.rows, model.recipe.coding.names[1:], copy=False)
    kept = {k: categorical(factor.take(model.positions)) for k, factor in factors.items()}
    problem = as_problem(x, y, None, kept.get("slices"), kept.get("groups"))
    return problem._replace(
        response_name=terms.labels[0], recipe=model.recipe, n_dropped=model.n_dropped
    )
