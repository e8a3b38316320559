"""Dimension reduction as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pysdr.arrays import Floats
from pysdr.inputs.frames import in_pandas, is_frame
from pysdr.inputs.naming import naming
from pysdr.inputs.numeric import as_matrix
from pysdr.inputs.regression import as_regression
from pysdr.inputs.scalars import as_count
from pysdr.reduction.estimate import warn_of_tie
from pysdr.reduction.fit import direction_names
from pysdr.reduction.methods import as_method


class SDRTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replace x by its scores on the first d directions of `sdr_fit`.

    Parameters
    ----------
    d : int, optional
        How many directions; by default all that the method can identify.
    H, method
        As in `sdr_fit`.

    Attributes
    ----------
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

    def __init__(self, d: int | None = None, H: int = 10, method: str = "sir") -> None:
        self.d = d
        self.H = H
        self.method = method

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the directions."""
        d = None if self.d is None else as_count(self.d, "d")
        rows, response = as_regression(self._validated(X, y), y)
        method = as_method(self.method, self.H, classes=response.classes is not None)
        method.check(rows.shape[0], rows.shape[1], d)
        with naming(X, "X"):
            estimate = method.fit(rows, response, d)
        warn_of_tie(estimate.first_tie())
        self.directions_ = estimate.directions
        self.eigenvalues_ = estimate.eigenvalues()
        self.mean_ = estimate.centre[0]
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
