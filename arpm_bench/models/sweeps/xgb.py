"""The sizes of an XGBoost model: a smaller one is the first rounds of a larger one."""

from typing import Any

import numpy as np
from sklearn.base import clone

from arpm_bench.models.sweeps import Outputs, Points, counts_of

_STOPS_OR_DROPS = ("early_stopping_rounds", "callbacks", "rate_drop", "one_drop")


def sweep_xgboost(model: Any, points: Points, X: Any, y: Any, X_test: Any, method: str) -> Outputs | None:
    sizes = counts_of(model, points, "n_estimators")
    settings = model.get_params()
    plain = settings["booster"] in (None, "gbtree") and not any(map(settings.get, _STOPS_OR_DROPS))
    if sizes is None or not plain:
        return None
    largest = clone(model).set_params(n_estimators=max(sizes)).fit(X, y)
    return np.array([getattr(largest, method)(X_test, iteration_range=(0, size)) for size in sizes])
