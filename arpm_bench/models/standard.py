"""What the standard methods need beyond their libraries' own estimators."""

import inspect
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

_PARTS = 5
"""Early stopping holds out one of so many parts of the rows, and calibration each in turn."""


class Logistic(ClassifierMixin, BaseEstimator):
    """scikit-learn's logistic regression, with `C` in every version. From 1.10 on it takes alpha = 1 / C."""

    def __init__(self, C: float = 1.0, max_iter: int = 1000, tol: float = 1e-4, class_weight: Any = None):
        self.C = C
        self.max_iter = max_iter
        self.tol = tol
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y)
        model = LogisticRegression(max_iter=self.max_iter, tol=self.tol, class_weight=self.class_weight)
        penalty = {"alpha": 1 / self.C} if "alpha" in model.get_params() else {"C": self.C}
        self.model_ = model.set_params(**penalty).fit(X, y, sample_weight=sample_weight)
        self.classes_ = self.model_.classes_
        self.n_iter_ = self.model_.n_iter_
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        return _ask(self, "predict", X)

    def decision_function(self, X: Any) -> NDArray[Any]:
        return _ask(self, "decision_function", X)

    def predict_proba(self, X: Any) -> NDArray[Any]:
        return _ask(self, "predict_proba", X)


class CalibratedSVC(ClassifierMixin, BaseEstimator):
    """scikit-learn's SVC with a Gaussian kernel, which also gives probabilities.

    Labels and scores are the SVC's own. Probabilities cost five more fits, which are made only when they
    are asked for.
    """

    def __init__(
        self, C: float = 1.0, gamma: Any = "scale", class_weight: Any = None, random_state: Any = None
    ):
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y)
        model = SVC(C=self.C, gamma=self.gamma, class_weight=self.class_weight)
        self.model_ = model.fit(X, y, sample_weight=sample_weight)
        self.classes_ = self.model_.classes_
        self.training_rows_ = X, y, sample_weight
        self.splits_ = held_out_parts(y, self.random_state)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        return _ask(self, "predict", X)

    def decision_function(self, X: Any) -> NDArray[Any]:
        return _ask(self, "decision_function", X)

    def predict_proba(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        calibrated = CalibratedClassifierCV(clone(self.model_), cv=self.splits_, ensemble=True)
        return np.asarray(calibrated.fit(*self.training_rows_).predict_proba(X))


class _EarlyStopped(BaseEstimator):
    def __init__(self, estimator: Any, patience: int = 30, random_state: Any = None):
        self.estimator = estimator
        self.patience = patience
        self.random_state = random_state

    def _fit(self, X: Any, y: NDArray[Any], strata: NDArray[Any], sample_weight: Any) -> None:
        train, held = held_out_parts(strata, self.random_state)[0]
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
        self.model_ = clone(self.estimator)
        library = type(self.model_).__module__.partition(".")[0]
        if library not in _STOPPING:
            raise ValueError(f"early stopping is for estimators of {', '.join(_STOPPING)}, not of {library}")
        stopping = _STOPPING[library](self.model_, X[held], y[held], weights[held], self.patience)
        self.model_.fit(X[train], y[train], sample_weight=weights[train], **stopping)


class EarlyStoppedClassifier(ClassifierMixin, _EarlyStopped):
    """A classifier of LightGBM, XGBoost or CatBoost that stops early on a fifth of its training rows.

    It stops after `patience` rounds with no gain there, and predicts with its best round.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        self._fit(X, indices, indices, sample_weight)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        probabilities = self.predict_proba(X)
        return np.asarray(self.classes_[probabilities.argmax(axis=1)])

    def predict_proba(self, X: Any) -> NDArray[Any]:
        # XGBoost's are float32, and so do not sum to 1 in float64.
        probabilities = _ask(self, "predict_proba", X).astype(float)
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))


class EarlyStoppedRegressor(RegressorMixin, _EarlyStopped):
    """A regressor of LightGBM, XGBoost or CatBoost that stops early on a fifth of its training rows."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True)
        self._fit(X, y, np.zeros(len(y)), sample_weight)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        return _ask(self, "predict", X)


def held_out_parts(strata: NDArray[Any], random_state: Any) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """Split the rows into stratified parts, as pairs of training and held-out rows.

    A row that is alone in its class is never held out, so that every training part has every class.
    """
    _, indices, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    shuffled = check_random_state(random_state).permutation(len(indices))
    by_class = shuffled[np.argsort(indices[shuffled], kind="stable")]
    dealt = by_class[sizes[indices[by_class]] > 1]
    parts = [np.sort(dealt[start::_PARTS]) for start in range(min(_PARTS, len(dealt)))]
    return [(np.setdiff1d(np.arange(len(indices)), held), held) for held in parts]


def _ask(wrapper: Any, method: str, X: Any) -> NDArray[Any]:
    """Check the input, and pass it to a method of the fitted model inside."""
    check_is_fitted(wrapper)
    return np.asarray(getattr(wrapper.model_, method)(validate_data(wrapper, X, reset=False)))


def _stop_lightgbm(model: Any, X: Any, y: Any, weights: Any, patience: int) -> dict[str, Any]:
    model.set_params(early_stopping_round=patience)
    # From 4.7 on, eval_set is deprecated.
    rows = (
        {"eval_X": X, "eval_y": y}
        if "eval_X" in inspect.signature(model.fit).parameters
        else {"eval_set": [(X, y)]}
    )
    return rows | {"eval_sample_weight": [weights]}


def _stop_xgboost(model: Any, X: Any, y: Any, weights: Any, patience: int) -> dict[str, Any]:
    model.set_params(early_stopping_rounds=patience)
    return {"eval_set": [(X, y)], "sample_weight_eval_set": [weights], "verbose": False}


def _stop_catboost(model: Any, X: Any, y: Any, weights: Any, patience: int) -> dict[str, Any]:
    from catboost import Pool

    return {"eval_set": Pool(X, y, weight=weights), "early_stopping_rounds": patience}


_STOPPING = {"lightgbm": _stop_lightgbm, "xgboost": _stop_xgboost, "catboost": _stop_catboost}
"""By library: set a model up to stop early on these rows, and give the further arguments of its `fit`."""
