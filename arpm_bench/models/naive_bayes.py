"""Naive Bayes with kernel densities."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils._param_validation import Interval

from arpm_bench.models.arrays import Floats, new_rows, training_set
from arpm_bench.models.jit import kernel


@kernel
def log_density(samples: Floats, X: Floats, h: float) -> Floats:
    """sum_j log mean_i N(x_j; samples_ji, h^2) for each row x of X (n, d); samples is (d, m)."""
    d, m = samples.shape
    total = np.empty(len(X))
    for row in range(len(X)):
        total[row] = 0.0
        for j in range(d):
            # Relative to the nearest sample, so that a distant row does not underflow.
            nearest = np.inf
            for i in range(m):
                nearest = min(nearest, (X[row, j] - samples[j, i]) ** 2)
            mass = 0.0
            for i in range(m):
                exponent = (nearest - (X[row, j] - samples[j, i]) ** 2) / (2 * h * h)
                if exponent > -45.0:
                    mass += np.exp(exponent)
            total[row] += np.log(mass / (m * h * np.sqrt(2 * np.pi))) - nearest / (2 * h * h)
    return total


class KernelNB(ClassifierMixin, BaseEstimator):
    """Naive Bayes with a Gaussian kernel density for each feature and class. Standardise its input.

    Parameters
    ----------
    bandwidth : float, default=1.0
        A class of m rows uses bandwidth / sqrt(m).

    Attributes
    ----------
    samples_ : list of ndarray of shape (d, m)
        The training rows of each class.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import StandardScaler
    >>> from arpm_bench import KernelNB
    >>> X, y = load_iris(return_X_y=True)
    >>> model = make_pipeline(StandardScaler(), KernelNB()).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 61, 121]])
    array([0, 1, 2])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "bandwidth": [Interval(Real, 0, None, closed="neither")]
    }

    def __init__(self, bandwidth: float = 1.0) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        rows, codes = training_set(self, X, y)
        self.samples_ = [np.ascontiguousarray(rows[codes == k].T) for k in range(len(self.classes_))]
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._log_joint(X), axis=1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = self._log_joint(X).argmax(axis=1)
        return self.classes_[chosen]

    def _log_joint(self, X: ArrayLike) -> Floats:
        rows = new_rows(self, X)
        joint = []
        for samples in self.samples_:
            size = samples.shape[1]
            joint.append(np.log(size) + log_density(samples, rows, self.bandwidth / np.sqrt(size)))
        return np.column_stack(joint)
