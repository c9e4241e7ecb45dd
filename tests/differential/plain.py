"""A study's figures by scikit-learn alone."""

from functools import partial

import numpy as np
from sklearn import metrics
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from tests.differential.methods import encoder
from tests.differential.studies import pinball


def _each_class(area):
    """Average over the classes, each against the rest."""

    def score(y, scores, sample_weight):
        return area(
            y if scores.ndim == 1 else np.eye(scores.shape[1])[y], scores, sample_weight=sample_weight
        )

    return score


def _log_loss(y, probabilities, sample_weight):
    labels = range(2 if probabilities.ndim == 1 else probabilities.shape[1])
    return metrics.log_loss(y, probabilities, labels=labels, sample_weight=sample_weight)


def _brier(y, probabilities, sample_weight):
    if probabilities.ndim == 1:
        return metrics.brier_score_loss(y, probabilities, pos_label=1, sample_weight=sample_weight)
    classes = probabilities.shape[1]
    return classes * metrics.mean_squared_error(
        np.eye(classes)[y], probabilities, sample_weight=sample_weight
    )


GAINS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "f1_macro": partial(metrics.f1_score, average="macro"),
    "mcc": metrics.matthews_corrcoef,
    "kappa": metrics.cohen_kappa_score,
    "f1": metrics.f1_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "roc_auc": _each_class(metrics.roc_auc_score),
    "average_precision": _each_class(metrics.average_precision_score),
    "r2": metrics.r2_score,
    "own labels": partial(metrics.jaccard_score, average="macro"),
    "own scores": _each_class(metrics.average_precision_score),
}
LOSSES = {
    "error": metrics.zero_one_loss,
    "log_loss": _log_loss,
    "brier": _brier,
    "rmse": metrics.root_mean_squared_error,
    "mse": metrics.mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "own probabilities": _log_loss,
    "own values": pinball,
}
_SCALERS = {"none": FunctionTransformer(), "standard": StandardScaler(), "minmax": MinMaxScaler((-1, 1))}


class Plain:
    """One method of a study. Its scores are signed so that the higher is the better."""

    def __init__(self, study, method):
        self.study, self.method, self.estimator = study, method, method.estimator
        self.points = list(ParameterGrid(method.grids))
        self.X, self.y = study.table.X, study.table.y
        if study.task == "classification":
            self.y = np.unique(self.y, return_inverse=True)[1]  # As XGBoost demands.
        self.sign = -1 if study.metric in LOSSES else 1
        self.function = (GAINS | LOSSES)[study.metric]
        self.response = self._response()

    def _response(self):
        if self.study.metric in ("log_loss", "brier", "own probabilities"):
            return "predict_proba"
        if self.study.metric in ("roc_auc", "average_precision", "own scores"):
            order = ["decision_function", "predict_proba"]
            if self.study.metric == "roc_auc" and self.y.max() > 1:  # As the scorer roc_auc_ovr.
                order.reverse()
            return next(name for name in order if hasattr(self.estimator, name))
        return "predict"

    def outer_splits(self):
        protocol = self.study.protocol
        return list(protocol.outer.split(self.X, self.y, protocol.groups))

    def inner_splits(self, train):
        protocol = self.study.protocol
        groups = None if protocol.groups is None else protocol.groups[train]
        return [(train[fit], train[test]) for fit, test in protocol.inner.split(train, self.y[train], groups)]

    def scores(self, points, splits):
        """Score (points, splits), as `GridSearchCV` tabulates them; or, pooled, (points, 1)."""
        by_point = zip(*(self._outputs(points, *split) for split in splits), strict=True)
        tests = [test for _, test in splits]
        if self.study.protocol.pooled:
            return np.array([[self._score(np.concatenate(tests), np.concatenate(one))] for one in by_point])
        return np.array([list(map(self._score, tests, outputs)) for outputs in by_point])

    def pooled(self, points, splits):
        """Score the test rows of all the splits together. Each split has its own point."""
        outputs = [self._outputs([point], *split)[0] for point, split in zip(points, splits, strict=True)]
        return self._score(np.concatenate([test for _, test in splits]), np.concatenate(outputs))

    def _score(self, test, output):
        weights = None if self.study.weights is None else self.study.weights[test]
        return self.sign * self.function(self.y[test], output, sample_weight=weights)

    def _outputs(self, points, train, test):
        """Fit the whole estimator anew at each point."""
        X, new = self.X.iloc[train], self.X.iloc[test]
        if self.method.form == "prepared":
            as_numbers = FunctionTransformer(np.ascontiguousarray)
            steps = [] if self.study.table.clean else [encoder(self.study.table)]
            prepare = clone(make_pipeline(*steps, as_numbers, _SCALERS[self.method.scale]))
            X, new = prepare.fit_transform(X), prepare.transform(new)
        keyword = "model__sample_weight" if self.method.form == "pipeline" else "sample_weight"
        weighted = {} if self.study.weights is None else {keyword: self.study.weights[train]}
        unfitted = (clone(self.estimator).set_params(**point) for point in points)
        models = (model.fit(X, self.y[train], **weighted) for model in unfitted)
        outputs = (getattr(model, self.response)(new) for model in models)
        return [output[:, 1] if output.shape[1:] == (2,) else output for output in outputs]
