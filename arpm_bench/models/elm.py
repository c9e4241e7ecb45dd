"""Extreme learning machines: ridge regression on a random hidden layer."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions

from arpm_bench.models.arrays import Floats, Indices, new_rows, training_set
from arpm_bench.models.hyperplanes import Hyperplanes, signs, winners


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


def solve_path(
    elm: ELMClassifier, hidden: Floats, X: Floats, y: Indices, c_values: Sequence[float]
) -> list[Hyperplanes]:
    """The output layer at each C, from one SVD. The normal equations would fail on unscaled columns."""
    inputs, targets = features(elm, hidden, X), signs(y, int(y.max()) + 1)
    p = inputs.shape[1] + 1
    # H = [inputs, 1] mixing
    if elm.activation == "linear":
        mixing = np.zeros((p, elm.n_hidden + 1))
        mixing[:-1, :-1], mixing[-1, -1] = hidden[:-1], 1.0
    else:
        mixing = np.eye(p, p - 1)
    stacked: Floats = np.vstack([inputs.T, np.ones(len(y)), targets]).T
    triangle = np.asarray(np.linalg.qr(stacked, mode="r"))[:p]
    left, singular, right = np.linalg.svd(triangle[:, :p] @ mixing, full_matrices=False)
    projected, back = left.T @ triangle[:, p:], mixing @ right.T
    solutions = [(back * (singular / (singular**2 + 1 / C))) @ projected for C in c_values]
    return [Hyperplanes(w[:-1].T, w[-1]) for w in solutions]
