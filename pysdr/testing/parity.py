"""``assert_parity``: a Python function against its R original."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from pysdr.bridge.literals import Notation
from pysdr.bridge.values import from_r, to_r
from pysdr.bridge.wire import as_received
from pysdr.inputs.frames import is_frame
from pysdr.inputs.scalars import as_number
from pysdr.testing.running import for_all
from pysdr.testing.session import R, RError

_AS_R, _AS_PYTHON = Notation(r=True, most=1000), Notation(r=False, most=1000)


def assert_parity(
    function: Callable[..., Any],
    r: R,
    name: str,
    arguments: SearchStrategy[tuple[Any, ...]],
    tolerance: float = 1e-9,
) -> None:
    """Assert that ``function`` gives what R's function ``name`` does, from one seed in both.

    Parameters
    ----------
    function : callable
        The port. If it draws, it should use pysdr's `rnorm`, `sample` and so on.
    r : R
    name : str
    arguments : hypothesis strategy
        It gives tuples, which both functions take by position. Both may refuse one, but not all.
    tolerance : float
        For each number's difference, divided by the size of R's number if that is above 1.

    Examples
    --------
    >>> from hypothesis import strategies as st
    >>> from pysdr import rnorm
    >>> with R() as r:
    ...     assert_parity(rnorm, r, "rnorm", st.tuples(st.integers(0, 9)), tolerance=1e-15)
    """
    tolerance = as_number(tolerance, "tolerance", least=0)
    r.eval("f <- eval(str2lang(f)); stopifnot(is.function(f))", f=name)
    refusals: list[Exception | None] = []

    def compare(case: tuple[Any, ...], seed: int) -> None:
        if not isinstance(case, tuple):
            raise TypeError(f"arguments must give tuples; got {type(case).__name__}. Use st.tuples")
        r.call("base::set.seed", seed)
        theirs = _outcome(lambda: r.call(name, *case), RError)
        ours = _outcome(lambda: function(*copy.deepcopy(case)), Exception)
        failed = [isinstance(outcome, Exception) for outcome in (ours, theirs)]
        refusals.append(theirs if all(failed) else None)
        if all(failed) or (
            not any(failed) and _same(from_r(as_received(to_r(ours))), theirs, tolerance)
        ):
            return
        ours_name = getattr(function, "__name__", name)
        raise AssertionError(
            f"{ours_name} differs from R's {name}\n"
            f"  in R:      set.seed({seed}); {_AS_R.call(name, case)}\n"
            f"  in Python: set_seed({seed}); {_AS_PYTHON.call(ours_name, case)}\n"
            f"  R gives:      {_shown(theirs)}\n"
            f"  Python gives: {_shown(ours)}"
        ) from (ours if failed[0] else None)

    try:
        for_all(arguments, compare)
    except AssertionError as error:  # Without hypothesis's notes, which say the same again.
        raise AssertionError(*error.args) from error.__cause__
    if all(refusals):
        raise AssertionError(f"both refused every input, so nothing was compared: {refusals[0]}")


def _outcome(call: Callable[[], Any], refusal: type[Exception]) -> Any:
    try:
        return call()
    except refusal as error:
        return error


def _shown(outcome: Any) -> str:
    return repr(outcome) if isinstance(outcome, Exception) else _AS_PYTHON(outcome)


def _same(ours: Any, theirs: Any, tolerance: float) -> bool:
    """A vector may be a row or a column, and a named list may be a tuple."""
    ours, theirs = (dict(v.items()) if is_frame(v) else v for v in (ours, theirs))
    if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        names = ours.keys() == theirs.keys()
        return names and all(_same(ours[key], theirs[key], tolerance) for key in ours)
    if any(_has_parts(value) for value in (ours, theirs)):
        a, b = ([*v.values()] if isinstance(v, Mapping) else v for v in (ours, theirs))
        sized = all(isinstance(v, list | np.ndarray) for v in (a, b)) and len(a) == len(b)
        return sized and all(_same(*pair, tolerance) for pair in zip(a, b, strict=True))
    a, b = np.asarray(ours).squeeze(), np.asarray(theirs).squeeze()
    if a.shape != b.shape:
        return False
    if a.dtype.kind not in "biufc" or b.dtype.kind not in "biufc":
        plain = [[None if v != v else v for v in side.ravel().tolist()] for side in (a, b)]
        return plain[0] == plain[1]
    with np.errstate(all="ignore"):
        near = np.isfinite(b) & (np.abs(1.0 * a - b) <= tolerance * np.maximum(np.abs(b), 1))
    return bool((near | (a == b) | (np.isnan(a) & np.isnan(b))).all())


def _has_parts(value: Any) -> bool:
    if isinstance(value, list):
        return not all(isinstance(item, str | None) for item in value)
    return isinstance(value, Mapping)
