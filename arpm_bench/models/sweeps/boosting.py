"""The sizes of scikit-learn's boosted models: a smaller one is the first rounds of a larger one."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.base import clone

from arpm_bench.models.sweeps import Outputs, Points, counts_of


def sweep_gradient(model: Any, points: Points, X: Any, y: Any, X_test: Any, method: str) -> Outputs | None:
    sizes = counts_of(model, points, "n_estimators")
    if sizes is None or model.n_iter_no_change is not None:
        return None
    largest = clone(model).set_params(n_estimators=max(sizes)).fit(X, y)
    return _stages(largest, sizes, X_test, method)


def sweep_histogram(model: Any, points: Points, X: Any, y: Any, X_test: Any, method: str) -> Outputs | None:
    sizes = counts_of(model, points, "max_iter")
    stops_early = len(y) > 10_000 if model.early_stopping == "auto" else model.early_stopping
    if sizes is None or stops_early:
        return None
    largest = clone(model).set_params(max_iter=max(sizes)).fit(X, y)
    return _stages(largest, sizes, X_test, method)


def _stages(largest: Any, sizes: list[int], X_test: Any, method: str) -> Outputs:
    stages = enumerate(getattr(largest, f"staged_{method}")(X_test), 1)
    kept = {size: np.array(output, ndmin=1) for size, output in stages if size in sizes}
    outputs = np.array([kept[size] for size in sizes])
    # Between two classes, a stage's decision values can come as a column.
    return outputs[:, :, 0] if method == "decision_function" and outputs.shape[2:] == (1,) else outputs


def sweep_adaboost(model: Any, points: Points, X: Any, y: Any, X_test: Any, method: str) -> Outputs | None:
    """Cut the largest model short. Its staged methods round otherwise, which would move ties."""
    sizes = counts_of(model, points, "n_estimators")
    if sizes is None:
        return None
    largest = clone(model).set_params(n_estimators=max(sizes)).fit(X, y)
    members = [_AskedOnce(member) for member in largest.estimators_]
    outputs = []
    for size in sizes:
        smaller = copy(largest)
        smaller.estimators_ = members[:size]
        smaller.estimator_weights_ = largest.estimator_weights_[:size]
        outputs.append(getattr(smaller, method)(X_test))
    return np.array(outputs)


class _AskedOnce:
    """A member of an ensemble that is only ever asked about the same rows."""

    def __init__(self, member: Any) -> None:
        self.member = member
        self.predictions: Outputs | None = None

    def predict(self, X: Any) -> Outputs:
        if self.predictions is None:
            self.predictions = self.member.predict(X)
        return self.predictions
