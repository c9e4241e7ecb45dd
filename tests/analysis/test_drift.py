"""Limits on the drift of a study with several metrics."""

from functools import partial

import pytest
from sklearn.metrics import mean_absolute_percentage_error

import arpm_bench
from arpm_bench.analysis.gate import judge

MAPE = {"object": mean_absolute_percentage_error, "name": "mape", "needs": "values", "better": "lower"}


@pytest.fixture
def runs(measure):
    """Two runs between which the regression alone moved, by less than 1%."""

    def study(alpha):
        ridge = {"estimator": "sklearn.linear_model.Ridge", "params": {"alpha": alpha}}
        method = {"estimator": "sklearn.naive_bayes.GaussianNB", "per_task": {"regression": ridge}}
        values = {"name": "line", "X": [[x] for x in range(30)], "y": [1.5 + x + x % 3 for x in range(30)]}
        return measure(
            {
                "task": "mixed",
                "datasets": ["iris", values],
                "cv": {"folds": 3},
                "also": [MAPE],
                "methods": {"M": method},
            }
        )

    return partial(judge, study(1.1), against=study(1.0))


def failures(judgement):
    return [check.subject for check in judgement.having("failed")]


def test_a_metric_of_ones_own_may_not_move_without_a_limit(runs):
    (failure,) = runs().having("failed")
    assert failure.subject == "line / M, mape"
    assert "--max-drift mape=X" in failure.advice
    assert runs(max_drift={"mape": 0.01}).passed


def test_each_metric_may_have_its_own_limit(runs):
    assert failures(runs(max_drift={"mape": 0.01, "rmse": 1e-9})) == ["line / M"]
    with pytest.raises(arpm_bench.InputError, match='no metric "mae"'):
        runs(max_drift={"mae": 1})


def test_one_limit_for_different_units_gets_a_warning(runs, caplog):
    assert failures(runs(max_drift=1)) == ["line / M, mape"]
    assert "--max-drift log_loss=X --max-drift rmse=X" in caplog.text
