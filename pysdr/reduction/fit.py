"""``sdr_fit``: dimension reduction on real data."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pysdr.arrays import Floats
from pysdr.inputs.labels import column_labels, is_series, row_labels
from pysdr.inputs.numeric import as_new_rows
from pysdr.inputs.scalars import as_count, as_number, as_option
from pysdr.reduction.dimension import DEFAULT_PERMUTATIONS, dimension_tests
from pysdr.reduction.directions import Reduction, prepare, reduce, warn_of_tie
from pysdr.reduction.methods import METHODS
from pysdr.reduction.slicing import Slices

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

    def __init__(self, method: str, x: Floats, reduction: Reduction, labels: Any, y: Any) -> None:
        self.method = method
        self._x, self._reduction, self._basis = x, reduction, reduction.basis()
        self._labels, self._response = labels, "y" if y is None else y

    @property
    def eigenvalues(self) -> Floats:
        return self._reduction.eigenvalues()

    @property
    def directions(self) -> Any:
        return self._labelled(self._basis.copy(), self._labels)

    def transform(self, x: ArrayLike, d: int) -> Any:
        """Return the scores of rows on the first d directions, centred on the training mean.

        `x` is (m, p), or one row. The result is (m, d), and labelled if `x` is.
        """
        p, rank = self._basis.shape
        matrix = as_new_rows(x, "x", p, self._labels, "the fit")
        rows: Any = [x.name or 0] if is_series(x) and p > 1 else row_labels(x)
        return self._labelled(self._scores(matrix, as_count(d, "d", most=rank)), rows)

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
        return dimension_tests(self._x, self._reduction, self._permutations(permutations))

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
        return plot_fit(self._reduction.kernel, self.eigenvalues, scores, self._response)

    def __repr__(self) -> str:
        kernel, shown = self._reduction.kernel, min(4, len(self.eigenvalues))
        z, sizes = kernel.z, kernel.z.slices.layout.sizes
        labels = [f"x{j}" for j in range(z.p)] if self._labels is None else self._labels
        table = self._labelled(
            np.vstack((self._basis[:, :shown], self.eigenvalues[:shown])), [*labels, "Eigenvalue"]
        )
        *directions, eigenvalues = table.to_string(float_format="{:.4g}".format).splitlines()
        tests = "test() gives permutation tests."
        if kernel.degrees_of_freedom(0) is not None:
            tests = self.test().head(shown).to_string(index=False, float_format="{:.4g}".format)
        return "\n".join(
            (
                f"{kernel.title}: n = {z.n}, p = {z.p}",
                f"{len(sizes)} slices of {sizes.min():.0f} to {sizes.max():.0f} rows",
                f"\nDirections ({shown} of {len(self.eigenvalues)}):",
                *directions,
                f"\n{eigenvalues}",
                f"\nTests of d directions against more:\n{tests}",
            )
        )

    def _scores(self, x: Floats, d: int) -> Floats:
        return (x - self._reduction.kernel.z.centre) @ self._basis[:, :d]

    def _permutations(self, permutations: object) -> int | None:
        if permutations is not None:
            return as_count(permutations, "permutations")
        has_limit = self._reduction.kernel.degrees_of_freedom(0) is not None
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
    method = as_option(method, "method", METHODS)
    rows, slices = prepare(x, y, H)
    # Copies, so that a later change to the caller's data cannot change the tests.
    matrix, slices = rows[..., :, :].copy("K"), Slices(slices.y.copy(), *slices[1:])
    reduction = reduce(matrix, slices, METHODS[method], None, original=x)
    warn_of_tie(reduction.first_tie())
    return SDRFit(method, matrix, reduction, _names(x), getattr(y, "name", None))


def direction_names(d: int) -> list[str]:
    return [f"Dir{k}" for k in range(1, d + 1)]


def _names(data: Any) -> Any:
    if is_series(data):
        return None if data.name is None else data.to_frame().columns
    return column_labels(data)
