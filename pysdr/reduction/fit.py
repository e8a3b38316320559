"""``sdr_fit``: dimension reduction on real data."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.frames import in_pandas, is_series, like
from pysdr.inputs.labels import column_labels, row_labels
from pysdr.inputs.naming import naming
from pysdr.inputs.numeric import as_new_rows
from pysdr.inputs.regression import as_regression
from pysdr.inputs.response import Response
from pysdr.inputs.scalars import as_count, as_number
from pysdr.reduction.dimension import DEFAULT_PERMUTATIONS, dimension_tests
from pysdr.reduction.estimate import Estimate, warn_of_tie
from pysdr.reduction.methods import as_method

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class SDRFit:
    """What `sdr_fit` returns. It keeps its own copy of the data, for `test` and `plot`.

    Attributes
    ----------
    method : str
    eigenvalues : ndarray of shape (r,)
        By falling size, with divisor n. For SIR r is min(p, slices - 1), and otherwise p.
    directions : ndarray or DataFrame of shape (p, r)
        Scaled and signed as `sdr`'s; labelled if x was.
    """

    def __init__(
        self, method: Any, x: Floats, y: Response, estimate: Estimate, labels: Any, name: Any
    ) -> None:
        self.method: str = method.name
        self._method, self._x, self._y, self._estimate = method, x, y, estimate
        self._basis = estimate.directions
        self._labels, self._response = labels, "y" if name is None else name

    @property
    def eigenvalues(self) -> Floats:
        return self._estimate.eigenvalues()

    @property
    def directions(self) -> Any:
        return self._labelled(self._basis.copy(), self._labels)

    def transform(self, x: ArrayLike, d: int) -> Any:
        """Return the scores of rows on the first d directions, centred on the training mean.

        `x` is (m, p), or one row. The result is (m, d), and labelled if `x` is.
        """
        p, rank = self._basis.shape
        matrix = as_new_rows(x, "x", p, self._labels, "the fit")
        rows: Any = [x.name or 0] if is_series(x) and p > 1 else row_labels(in_pandas(x))
        return like(x, self._labelled(self._scores(matrix, as_count(d, "d", most=rank)), rows))

    def test(self, permutations: int | None = None) -> "pd.DataFrame":
        """Test "there are d directions" against "there are more", for each d that can be tested.

        Parameters
        ----------
        permutations : int, optional
            Take p-values from this many permutations on the seeded stream, not from the
            chi-squared limit. Method "dr" has no such limit, and uses 499 by default.

        Returns
        -------
        DataFrame
            With columns ``d``, ``statistic``, ``df`` (missing with permutations) and ``p_value``.
        """
        return dimension_tests(
            self._method, self._x, self._estimate, self._permutations(permutations)
        )

    def select_d(self, alpha: float = 0.05, permutations: int | None = None) -> int:
        """Return the first d that `test` does not reject at level `alpha`, or else the largest."""
        level, count = as_number(alpha, "alpha"), self._permutations(permutations)
        if not 0 < level < 1:
            raise ValueError(f"alpha must lie strictly between 0 and 1; got {level}")
        if count is not None and level < 1 / (count + 1):
            raise ValueError(
                f"permutations must be at least 1/alpha - 1, or no test can reject; "
                f"got {count} with alpha = {level}"
            )
        rejected = self.test(count)["p_value"].to_numpy() <= level
        return int(rejected.cumprod().sum())

    def plot(self) -> "Figure":
        """Draw the eigenvalues, and y against the leading scores; return the figure."""
        from pysdr.reduction.plot import plot_fit

        scores = self._scores(self._x, min(2, len(self.eigenvalues)))
        return plot_fit(self._method.title, self.eigenvalues, scores, self._y, self._response)

    def __repr__(self) -> str:
        (n, p), shown = self._x.shape, min(4, len(self.eigenvalues))
        sizes = self._estimate.slices.sizes
        labels = [f"x{j}" for j in range(p)] if self._labels is None else self._labels
        table = self._labelled(
            np.vstack((self._basis[:, :shown], self.eigenvalues[:shown])), [*labels, "Eigenvalue"]
        )
        *directions, eigenvalues = table.to_string(float_format="{:.4g}".format).splitlines()
        tests = "test() gives permutation tests."
        if self._method.degrees_of_freedom(1, 2, 0) is not None:
            tests = self.test().head(shown).to_string(index=False, float_format="{:.4g}".format)
        return "\n".join(
            (
                f"{self._method.title}: n = {n}, p = {p}",
                *[f"{len(sizes)} slices of {sizes.min():.0f} to {sizes.max():.0f} rows"]
                * (self._method.slice_count(n, p) is not None),
                f"\nDirections ({shown} of {len(self.eigenvalues)}):",
                *directions,
                f"\n{eigenvalues}",
                f"\nTests of d directions against more:\n{tests}",
            )
        )

    def _scores(self, x: Floats, d: int) -> Floats:
        return (x - self._estimate.centre) @ self._basis[:, :d]

    def _permutations(self, permutations: object) -> int | None:
        if permutations is not None:
            return as_count(permutations, "permutations")
        has_limit = self._method.degrees_of_freedom(1, 2, 0) is not None
        return None if has_limit else DEFAULT_PERMUTATIONS

    @staticmethod
    def _labelled(values: Floats, rows: Any) -> Any:
        if rows is None:
            return values
        import pandas as pd

        return pd.DataFrame(values, rows, direction_names(values.shape[1]), copy=False)


def sdr_fit(x: ArrayLike, y: ArrayLike, H: int = 10, method: str = "sir") -> SDRFit:
    """Find the directions of x that y depends on, with tests of how many there are.

    Parameters
    ----------
    x, y, H
        As in `sdr`.
    method : {"sir", "save", "phd", "dr"}
        Sliced inverse regression, sliced average variance estimation, principal Hessian
        directions, or directional regression. The last three see symmetric dependence.

    Returns
    -------
    SDRFit
        With ``eigenvalues``, ``directions``, ``transform``, ``test``, ``select_d`` and ``plot``.

    Examples
    --------
    >>> from pysdr import datacr, set_seed
    >>> set_seed(1)
    >>> x, y, _ = datacr(n=400, model=2)
    >>> sdr_fit(x, y).select_d()
    2
    """
    rows, response = as_regression(x, y)
    chosen = as_method(method, H, classes=response.classes is not None)
    chosen.check(rows.shape[0], rows.shape[1])
    # Copies, so that a later change to the caller's data cannot change the tests.
    matrix, response = rows[..., :, :].copy("K"), response._replace(values=response.values.copy())
    with naming(x, "x"):
        estimate = chosen.fit(matrix, response, None)
    warn_of_tie(estimate.first_tie())
    return SDRFit(chosen, matrix, response, estimate, _names(x), getattr(y, "name", None))


def direction_names(d: int) -> list[str]:
    return [f"Dir{k}" for k in range(1, d + 1)]


def _names(data: Any) -> Any:
    if is_series(data):
        return None if data.name is None else data.to_frame().columns
    return column_labels(data)
