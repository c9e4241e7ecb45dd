"""Extreme learning machines: ridge regression on a random hidden layer."""

from collections.abc import Iterator, Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg.lapack import dposv
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions

from arpm_bench.models.arrays import Floats, Indices, new_rows, training_set
from arpm_bench.models.hyperplanes import Hyperplanes, signs, winners

_WORST_CONDITION = 1e10  # Of the normal equations. At least six digits of the solution are then left.


class ELMClassifier(ClassifierMixin, BaseEstimator):
    """Minimises |H b - Y|^2 + |b|^2 / C, where Y is 1 for a row's class and -1 for the others.

    Parameters
    ----------
    n_hidden : int, default=60
        Hidden nodes. Their weights are standard normal.
    C : float, default=100.0
        Inverse of the ridge penalty.
    activation : {"sigmoid", "linear"}, default="sigmoid"
        H is sigmoid(X W + biases), or else the projections X W and a constant column.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    hidden_ : ndarray of shape (d + 1, n_hidden)
        Weights, then biases. The linear machine folds its weights into `output_`.
    output_ : Hyperplanes

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from arpm_bench import ELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = ELMClassifier(n_hidden=20, random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 61, 121]])
    array([0, 1, 2])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_hidden": [Interval(Integral, 1, None, closed="left")],
        "C": [Interval(Real, 0, None, closed="neither")],
        "activation": [StrOptions({"sigmoid", "linear"})],
        "random_state": ["random_state"],
    }

    def __init__(
        self, n_hidden: int = 60, *, C: float = 100.0, activation: str = "sigmoid", random_state: Any = None
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.activation = activation
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        rows, codes = training_set(self, X, y)
        self.hidden_ = draw_hidden(self, rows.shape[1], self.random_state)
        (self.output_,) = solve_path(self, self.hidden_, rows, codes, [self.C])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        rows = new_rows(self, X)
        return self.output_.decision_function(features(self, self.hidden_, rows))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = winners(self.decision_function(X))
        return self.classes_[chosen]


def draw_hidden(elm: ELMClassifier, d: int, random_state: Any) -> Floats:
    return check_random_state(random_state).standard_normal((d + 1, elm.n_hidden))


def features(elm: ELMClassifier, hidden: Floats, X: Floats) -> Floats:
    """What the output hyperplanes take."""
    return X if elm.activation == "linear" else expit(X @ hidden[:-1] + hidden[-1])


def mixing_of(elm: ELMClassifier, hidden: Floats) -> Floats:
    """The matrix M for which H = [features, 1] M."""
    if elm.activation == "sigmoid":
        return np.eye(elm.n_hidden + 1, elm.n_hidden)
    mixing = np.zeros((len(hidden), elm.n_hidden + 1))
    mixing[:-1, :-1], mixing[-1, -1] = hidden[:-1], 1.0
    return mixing


def narrowed(mixing: Floats) -> Floats:
    """A matrix with the same M M', and so the same ridge regression, but with no more columns than rows."""
    return np.asarray(np.linalg.qr(mixing.T, mode="r")).T.copy()


def solve_path(
    elm: ELMClassifier, hidden: Floats, X: Floats, y: Indices, c_values: Sequence[float]
) -> list[Hyperplanes]:
    """The output layer at each C."""
    targets = signs(y, int(y.max()) + 1)
    return solve_by_svd(mixing_of(elm, hidden), features(elm, hidden, X).T, targets, c_values)


def solve_by_svd(
    mixing: Floats, columns: Floats, targets: Floats, c_values: Sequence[float]
) -> list[Hyperplanes]:
    """Ridge regression of targets (K, n) on H = [columns', 1] mixing, at each C, from one SVD."""
    p = len(mixing)
    n = columns.shape[1]
    stacked: Floats = np.vstack([columns, np.ones(n), targets]).T
    triangle = np.asarray(np.linalg.qr(stacked, mode="r"))[:p]
    left, singular, right = np.linalg.svd(triangle[:, :p] @ mixing, full_matrices=False)
    projected = left.T @ triangle[:, p:]
    back = mixing @ right.T
    solutions = [(back * (singular / (singular**2 + 1 / C))) @ projected for C in c_values]
    return [Hyperplanes(w[:-1].T, w[-1]) for w in solutions]


def solve_by_cholesky(
    mixing: Floats, columns: Floats, targets: Floats, c_values: Sequence[float]
) -> Iterator[Hyperplanes]:
    """The same from the normal equations, which are several times quicker.

    Where their rounding errors would near the penalty 1 / C, as on unscaled columns, the SVD is used.
    """
    inputs = np.empty((len(mixing), columns.shape[1]))
    inputs[:-1], inputs[-1] = columns, 1.0
    gram = mixing.T.dot(inputs.dot(inputs.T)).dot(mixing)
    moments = targets.dot(inputs.T).dot(mixing)
    size = gram.trace()
    identity = np.eye(len(gram))
    for C in c_values:
        if size * C < _WORST_CONDITION:
            _, solution, _ = dposv((gram + identity / C).T, moments.T, lower=True, overwrite_a=True)
            w = solution.T.dot(mixing.T)
            yield Hyperplanes(w[:, :-1], w[:, -1])
        else:
            yield from solve_by_svd(mixing, columns, targets, [C])
