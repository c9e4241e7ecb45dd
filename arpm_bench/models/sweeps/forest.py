"""The sizes of a random forest or of extra trees: a smaller forest is the first trees of a larger one."""

from typing import Any

from sklearn.base import clone, is_classifier

from arpm_bench.models.quick_forest import QuickForest
from arpm_bench.models.sweeps import Outputs, Points, counts_of


def sweep_forest(model: Any, points: Points, X: Any, y: Any, X_test: Any, method: str) -> Outputs | None:
    """Fit the largest forest, and average its first trees."""
    sizes = counts_of(model, points, "n_estimators")
    if sizes is None or model.oob_score:
        return None
    forest = QuickForest(clone(model).set_params(n_estimators=max(sizes))).fit(X, y)
    outputs = forest.means(X_test, sizes)
    if is_classifier(model) and method == "predict":
        return forest.classes_[outputs.argmax(axis=2)]
    return outputs
