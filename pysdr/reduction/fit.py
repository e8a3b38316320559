"""``sdr_fit``: dimension reduction on real data."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats, Ints
from pysdr.inputs.frames import in_pandas, is_series, like
from pysdr.inputs.labels import row_labels
from pysdr.inputs.naming import naming
from pysdr.inputs.numeric import as_new_rows
from pysdr.inputs.scalars import as_count, as_level
from pysdr.random.stream import as_seed
from pysdr.reduction.dimension import USUAL_PERMUTATIONS, DimensionTests
from pysdr.reduction.estimate import Estimate, warn_of_tie
from pysdr.reduction.methods import as_method
from pysdr.reduction.methods.base import KernelMethod, Method, ValidatedMethod
from pysdr.reduction.methods.partial import PartialSIR
from pysdr.reduction.methods.sir import SIR
from pysdr.reduction.predictors import coordinate_tests
from pysdr.reduction.problem import Problem, as_problem
from pysdr.reduction.slicing import USUAL_H

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_SHOWN_DIRECTIONS = 4


class SDRFit:
    """What `sdr_fit` returns. It keeps its own copy of the data, for its tests and plot.

    Attributes
    ----------
    method : str
    eigenvalues : ndarray of shape (r,)
        By falling size, with divisor n. r is d if that was given.
    directions : ndarray or DataFrame of shape (p, r)
        Scaled and signed as `sdr`'s; labelled if x was.
    centre : ndarray of shape (p,)
        The mean of x.
    slices : ndarray of shape (n,) or None
        Each row's slice, from 1, if the method slices.
    selected : list or None
        The predictors that method "sparse" keeps, by label or else by position.
    n_dropped : int
        How many rows a formula left out for a missing value.
    """

    def __init__(self, method: Method, problem: Problem, estimate: Estimate, d: int | None) -> None:
        self.method, self.n_dropped = method.name, problem.n_dropped
        self._method, self._problem, self._estimate = (
            method,
            problem._replace(source=None),
            estimate,
        )
        self._basis = estimate.directions[:, :d]
        self._H = method.slice_count(*problem.x.shape)

    @property
    def eigenvalues(self) -> Floats:
        return self._estimate.eigenvalues()[: self._basis.shape[1]]

    @property
    def directions(self) -> Any:
        return _labelled(self._basis.copy(), self._problem.columns)

    @property
    def centre(self) -> Floats:
        return np.array(self._estimate.centre[0])

    @property
    def slices(self) -> Ints | None:
        return None if self._H is None else self._estimate.slices.numbers() + 1

    @property
    def selected(self) -> list[Any] | None:
        kept, columns = self._estimate.selected, self._problem.columns
        return None if kept is None else list((kept if columns is None else columns[kept]).tolist())

    def transform(self, x: Any, d: int | None = None) -> Any:
        """Return the scores of rows on the first d directions, centred on the training mean.

        `x` is (m, p), or one row; for a formula, it is data. The result is labelled if `x` is.
        """
        (p, rank), recipe = self._basis.shape, self._problem.recipe
        count = rank if d is None else as_count(d, "d", most=rank)
        if recipe is not None:
            design, _, labels = recipe.design(x, "x")
            return like(x, _labelled(self._scores(design[:, 1:], count), labels))
        matrix = as_new_rows(x, "x", p, self._problem.columns, "the fit")
        rows: Any = [x.name or 0] if is_series(x) and p > 1 else row_labels(in_pandas(x))
        scores = self._scores(matrix, count)
        return (
            scores if rows is None or len(rows) != len(scores) else like(x, _labelled(scores, rows))
        )

    def test(self, permutations: int | None = None, seed: int = 1) -> "pd.DataFrame":
        """Test "there are d directions" against "there are more", for each d that can be tested.

        Parameters
        ----------
        permutations : int, optional
            For the local permutation test; 499 by default. 0 leaves only the normal theory.
        seed : int
            For a stream of the test's own. The caller's is left alone.

        Returns
        -------
        DataFrame
            With ``d``, ``statistic`` and ``p_value``; and ``df`` and ``p_normal``, from the
            chi-squared limit that holds on normal predictors.
        """
        if not isinstance(self._method, KernelMethod):
            raise ValueError(f"method {self.method!r} has no test of d; use select_d()")
        tests = DimensionTests(self._method, self._problem.x, self._estimate)
        return tests.table(_permutations(permutations), as_seed(seed))

    def select_d(self, alpha: float = 0.05, permutations: int | None = None, seed: int = 1) -> int:
        """Return the first d that `test` does not reject at level `alpha`, or else the largest.

        For "mave" and "sparse" it is the choice of cross-validation, which has no such settings.
        """
        settings = as_level(alpha, "alpha"), _permutations(permutations), as_seed(seed)
        method, problem, chosen = self._method, self._problem, self._estimate.chosen_d
        if isinstance(method, ValidatedMethod):
            return (
                method.choose_d(problem.x, problem.slices or problem.y)
                if chosen is None
                else chosen
            )
        assert isinstance(method, KernelMethod)
        return DimensionTests(method, problem.x, self._estimate).first_kept(*settings)

    def test_predictors(self) -> "pd.DataFrame":
        """Test whether y depends on each predictor, or term of the formula, given the others.

        This is Cook's (2004) marginal coordinate test, for SIR. The columns are ``statistic``
        and ``p_value``.
        """
        import pandas as pd

        method, problem = self._method, self._problem
        if not isinstance(method, SIR):
            other = "fit.selected" if self.selected else "method='sir'"
            raise ValueError(f"test_predictors is for SIR, not {self.method!r}; use {other}")
        z, groups = method.standardised(problem.x), method.strata(len(problem.x))
        terms = problem.terms()
        rows = coordinate_tests(z, self._estimate.slices, groups, terms.values())
        labels = list(terms) if problem.recipe else problem.columns
        return pd.DataFrame(rows, labels, ["statistic", "p_value"])

    def plot(self, d: int = 2) -> "Figure":
        """Draw the eigenvalues, and y against up to d scores; return the figure."""
        from pysdr.reduction.plot import MOST_PANELS, by_value, plot_fit

        problem, count = (
            self._problem,
            min(as_count(d, "d", most=MOST_PANELS), self._basis.shape[1]),
        )
        y, name = by_value(problem.y, self._H or USUAL_H), problem.response_name
        scores = self._scores(problem.x, count)
        return plot_fit(
            self._method.title, self.eigenvalues, scores, y, "y" if name is None else name
        )

    def __repr__(self) -> str:
        (n, p), rank, columns = self._problem.x.shape, self._basis.shape[1], self._problem.columns
        shown, sizes = min(_SHOWN_DIRECTIONS, rank), self._estimate.slices.sizes
        kept = np.arange(p) if self._estimate.selected is None else self._estimate.selected
        labels = [f"x{j}" if columns is None else columns[j] for j in kept]
        values = np.vstack((self._basis[kept, :shown], self.eigenvalues[:shown]))
        table = _labelled(values, [*labels, "Eigenvalue"]).to_string(float_format="{:.4g}".format)
        directions, eigenvalues = table.rsplit("\n", 1)
        lines = [f"{self._method.title}: n = {n}, p = {p}"]
        if self.n_dropped:
            lines.append(f"{self.n_dropped} rows dropped for a missing value")
        if self._H is not None:
            lines.append(f"{len(sizes)} slices of {sizes.min():.0f} to {sizes.max():.0f} rows")
        if self._estimate.chosen_d is not None:
            lines.append(f"Cross-validation chose d = {self._estimate.chosen_d}")
        return "\n".join(
            [*lines, f"\nDirections ({shown} of {rank}):", directions, "", eigenvalues]
        )

    def _scores(self, x: Floats, d: int) -> Floats:
        return (x - self._estimate.centre) @ self._basis[:, :d]


def sdr_fit(
    x: ArrayLike,
    y: ArrayLike | None = None,
    H: int | None = None,
    method: str = "sir",
    *,
    d: int | None = None,
    data: Any = None,
    slices: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> SDRFit:
    """Find the directions of x that y depends on, with tests of how many there are.

    Parameters
    ----------
    x, y
        As in `sdr`; or x is a formula as in `lm`, with `data`.
    H : int, optional
        How many slices: 10, or for SAVE n // 3p, held within 2 to 5. pHd and MAVE use none.
    method : {"sir", "save", "phd", "dr", "mave", "sparse"}
        Sliced inverse regression; three relatives that see symmetric dependence; minimum average
        variance estimation, which assumes nothing about x; and SIR for p > n.
    d : int, optional
        How many directions. By default all, or for the last two as cross-validation chooses.
    data : DataFrame or mapping, optional
    slices : array_like of shape (n,), optional
        Each row's slice, in place of H. With `data`, this or `groups` may be a column's name.
    groups : array_like of shape (n,), optional
        Each row's group, for partial SIR.

    Examples
    --------
    >>> from pysdr import datacr, set_seed
    >>> set_seed(1)
    >>> x, y, _ = datacr(n=400, model=2)
    >>> sdr_fit(x, y).select_d()
    2
    """
    problem = as_problem(x, y, data, slices, groups)
    count, response = None if d is None else as_count(d, "d"), problem.slices or problem.y
    n, p = problem.x.shape
    chosen = _with_options(as_method(method, H, classes=response.classes is not None), H, problem)
    chosen.check(n, p, count)
    with naming(problem.source, "x"):
        # The tests of d need every direction, whatever d is.
        estimate = chosen.fit(
            problem.x, response, None if isinstance(chosen, KernelMethod) else count
        )
    if count is not None and count > (rank := estimate.directions.shape[1]):
        raise ValueError(f"d must be at most the {rank} directions that the slices show; got {d}")
    warn_of_tie(estimate._replace(directions=estimate.directions[:, :count]).first_tie())
    return SDRFit(chosen, problem, estimate, count)


def _with_options(method: Method, H: object, problem: Problem) -> Method:
    if problem.slices is not None:
        if method.slice_count(*problem.x.shape) is None:
            raise ValueError(f"method {method.name!r} takes no slices; use 'sir', 'save' or 'dr'")
        if H is not None:
            raise ValueError("give H or slices, but not both")
        if problem.slices.values.max() == 0:
            raise ValueError("slices must have 2 or more distinct labels; got 1")
    if problem.groups is None:
        return method
    if not isinstance(method, SIR):
        raise ValueError(f"method {method.name!r} takes no groups; use 'sir', or fit each group")
    return PartialSIR(method.H, groups=problem.groups.values)


def _permutations(value: object) -> int:
    return USUAL_PERMUTATIONS if value is None else as_count(value, "permutations", least=0)


def direction_names(d: int) -> list[str]:
    return [f"Dir{k}" for k in range(1, d + 1)]


def _labelled(values: Floats, rows: Any) -> Any:
    if rows is None:
        return values
    import pandas as pd

    return pd.DataFrame(values, rows, direction_names(values.shape[1]), copy=False)
