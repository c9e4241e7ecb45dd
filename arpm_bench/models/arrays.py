"""The array types of the models, and the check of a training set that they share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.int64]


def training_set(estimator: Any, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Indices]:
    """Validate, set `classes_`, and return X (n, d) in C order with y (n,) as class indices."""
    rows, labels = validate_data(estimator, X, y, dtype=np.float64, order="C", force_writeable=True)
    check_classification_targets(labels)
    estimator.classes_, codes = np.unique(labels, return_inverse=True)
    if len(estimator.classes_) < 2:
        raise ValueError(f"{type(estimator).__name__} needs at least two classes, but y has one class.")
    return rows, codes.astype(np.int64, copy=False)


def new_rows(estimator: Any, X: ArrayLike) -> Floats:
    """Validate the rows given to a fitted estimator."""
    check_is_fitted(estimator)
    return validate_data(estimator, X, dtype=np.float64, order="C", force_writeable=True, reset=False)
