"""Dimension reduction as a scikit-learn transformer."""

from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pysdr.arrays import Floats
from pysdr.inputs.frames import in_pandas, is_frame
from pysdr.inputs.numeric import as_matrix
from pysdr.inputs.scalars import as_option
from pysdr.reduction.fit import direction_names, sdr_fit


class SDRTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replace x by its scores on the first d directions of `sdr_fit`.

    Parameters
    ----------
    d : int or "auto", optional
        How many directions; by default all that the method can identify. "auto" takes
        ``select_d()``, but at least 1, so that the next step has a column.
    H, method
        As in `sdr_fit`.

    Attributes
    ----------
    d_ : int
    directions_ : ndarray of shape (p, d)
    eigenvalues_ : ndarray of shape (d,)
    mean_ : ndarray of shape (p,)

    Examples
    --------
    >>> from pysdr import datacr
    >>> x, y, _ = datacr(model=2)
    >>> SDRTransformer(d=2).fit_transform(x, y).shape
    (100, 2)
    """

    def __init__(
        self, d: int | str | None = None, H: int | None = None, method: str = "sir"
    ) -> None:
        self.d = d
        self.H = H
        self.method = method

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the directions."""
        checked = self._validated(X, y)
        auto = isinstance(self.d, str) and bool(as_option(self.d, "d", ["auto"]))
        fit = sdr_fit(checked, y, self.H, self.method, d=None if auto else cast(int, self.d))
        self.d_ = max(fit.select_d(), 1) if auto else len(fit.eigenvalues)
        self.directions_ = np.array(fit.directions)[:, : self.d_]
        self.eigenvalues_ = fit.eigenvalues[: self.d_]
        self.mean_ = fit.centre
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Return the scores, centred on the training mean."""
        check_is_fitted(self)
        matrix = as_matrix(self._validated(X), "X")
        scores: Floats = (matrix - self.mean_) @ self.directions_
        return scores

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Return Dir1, Dir2 and so on."""
        check_is_fitted(self)
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # It checks the names.
        return np.array(direction_names(self.directions_.shape[1]), dtype=object)

    def _validated(self, X: ArrayLike, *y: ArrayLike) -> Any:
        """Check X, with y when fitting. Of a DataFrame, scikit-learn checks only the names.

        pysdr's checks do the rest, since they name a bad column and refuse categories.
        """
        X = in_pandas(X)
        options = {"skip_check_array": is_frame(X), "ensure_min_samples": 1 + len(y)}
        checked = validate_data(self, X, *y, reset=bool(y), **options)
        return checked[0] if y else checked

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
