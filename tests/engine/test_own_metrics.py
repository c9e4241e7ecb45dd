"""A user's metric in a run. tests/test_metrics.py has how its function is called."""

import json

import numpy as np
import pytest
from sklearn.datasets import make_regression
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_log_error

X, Y = make_regression(40, 2, noise=5, random_state=0)
TUNED = {"estimator": "sklearn.linear_model.Ridge", "grid": {"alpha": [0.1, 1000]}}


def study(method=TUNED, **keys):
    source = {"name": "mine", "X": X, "y": Y}
    cv = {"folds": 2, "inner_folds": 2}
    return {"task": "regression", "datasets": [source], "cv": cv, "methods": {"M": method}, **keys}


def loss(function, **keys):
    return {"object": function, "name": "mine", "needs": "values", "better": "lower", **keys}


def alpha_of(results):
    return json.loads(results.summary["point"][0])["alpha"]


def test_an_edited_function_chooses_anew(measure):
    assert alpha_of(measure(study(metric=loss(lambda y, values: np.abs(y - values).mean())))) == 0.1
    assert alpha_of(measure(study(metric=loss(lambda y, values: np.abs(values).mean())))) == 1000


@pytest.mark.parametrize("method", [TUNED, Ridge()])
def test_a_function_that_fails_gives_the_cell_its_reason(measure, method):
    (cell,) = measure(study(method, metric=loss(mean_squared_log_error))).cells.values()
    assert cell.status == "failed"
    assert cell.reason.startswith("the metric mine failed: ValueError: Mean Squared Logarithmic Error cannot")


def test_a_further_metric_that_fails_leaves_the_score(measure, caplog):
    results = measure(study(also=[loss(mean_squared_log_error)]))
    assert results.summary["status"].tolist() == ["ok"]
    assert results.wide("mine").isna().all(axis=None)
    assert "M on mine: the metric mine failed" in caplog.text
