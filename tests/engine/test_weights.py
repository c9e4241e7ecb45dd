"""Weights reach fitting and scoring. tests/differential has them in grids, pipelines and every protocol."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context, get_config
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import make_regression
from sklearn.ensemble import RandomForestRegressor, VotingRegressor
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import max_error, mean_absolute_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from arpm_bench import InputError

FOLDS = KFold(2, shuffle=True, random_state=0)
X, Y = make_regression(60, 3, noise=30, random_state=0)
WEIGHTS = np.random.default_rng(0).exponential(size=60) ** 2
SOURCE = {"name": "mine", "X": X, "y": Y, "weight": WEIGHTS}
AUTO_REQUESTS = "enable_metadata_auto_requests" in get_config()


def study(method, source=SOURCE, metric="mae"):
    methods = {"Mine": method}
    return {"task": "regression", "metric": metric, "datasets": [source], "cv": FOLDS, "methods": methods}


def weighted_errors(fit):
    """Score what `fit` makes of each split's training rows and their weights."""
    return [
        mean_absolute_error(
            Y[test], fit(X[train], Y[train], WEIGHTS[train]).predict(X[test]), sample_weight=WEIGHTS[test]
        )
        for train, test in FOLDS.split(X)
    ]


def test_the_column_of_weights_is_no_feature(measure, tmp_path):
    pd.DataFrame(X).add_prefix("x").assign(exposure=WEIGHTS, y=Y).to_csv(tmp_path / "t.csv", index=False)
    results = measure(study(Ridge(), {"path": tmp_path / "t.csv", "weight": "exposure"}))
    assert results.folds["score"].tolist() == pytest.approx(weighted_errors(Ridge().fit))


@pytest.mark.parametrize(
    ("model", "keyword"),
    [
        (make_pipeline(StandardScaler(), make_pipeline(Ridge(9))), "pipeline__ridge__sample_weight"),
        (TransformedTargetRegressor(make_pipeline(Ridge(9))), "ridge__sample_weight"),
        (VotingRegressor([("a", Ridge(9)), ("b", Ridge())]), "sample_weight"),
    ],
)
def test_weights_reach_the_part_that_predicts(measure, model, keyword):
    found = measure(study(model)).folds["score"].tolist()
    assert found == pytest.approx(
        weighted_errors(lambda X, y, weights: model.fit(X, y, **{keyword: weights}))
    )


def test_with_routing_on_the_requests_decide(measure):
    with config_context(enable_metadata_routing=True):
        steps = [step.set_fit_request(sample_weight=True) for step in (StandardScaler(), Ridge(9))]
        model = make_pipeline(*steps)
        method = {"estimator": model, "grid": {"ridge__solver": ["svd", "cholesky"]}, "select": "best"}
        results = measure(study(method))
        expected = weighted_errors(lambda X, y, weights: model.fit(X, y, sample_weight=weights))
    assert results.grid["mean"].tolist() == pytest.approx([np.mean(expected)] * 2)


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline])
def test_a_method_that_declines_the_weights_is_only_scored_with_them(measure, wrap):
    with config_context(enable_metadata_routing=True):
        results = measure(study(wrap(Ridge().set_fit_request(sample_weight=False))))
    expected = weighted_errors(lambda X, y, weights: Ridge().fit(X, y))
    assert results.folds["score"].tolist() == pytest.approx(expected)


def test_a_part_that_neither_requests_nor_declines_the_weights_is_refused(measure):
    with config_context(enable_metadata_routing=True):
        model = make_pipeline(StandardScaler().set_fit_request(sample_weight=False), Ridge())
        unasked = {"enable_metadata_auto_requests": False} if AUTO_REQUESTS else {}
        with config_context(**unasked), pytest.raises(InputError, match="Ridge does not say, by set_fit"):
            measure(study(model))


@pytest.mark.skipif(not AUTO_REQUESTS, reason="needs scikit-learn 1.10")
def test_with_routing_on_the_parts_that_request_the_weights_unasked_get_them(measure):
    with config_context(enable_metadata_routing=True):
        model = make_pipeline(StandardScaler(), Ridge(9))
        results = measure(study(model))
        expected = weighted_errors(lambda X, y, weights: model.fit(X, y, sample_weight=weights))
    assert results.folds["score"].tolist() == pytest.approx(expected)


def test_a_calibration_that_would_leave_its_model_unweighted_is_refused(measure):
    config = study(
        CalibratedClassifierCV(make_pipeline(RidgeClassifier())), SOURCE | {"y": Y > 0}, "accuracy"
    )
    with pytest.raises(InputError, match="CalibratedClassifierCV does not pass weights on"):
        measure(config | {"task": "classification"})


class Dropping(Ridge):
    def fit(self, X, y, sample_weight=None):
        warnings.warn("The scoring max_error does not support sample_weight", stacklevel=1)
        return super().fit(X, y)


def test_a_fit_that_warns_of_dropping_the_weights_fails(measure):
    (cell,) = measure(study(Dropping())).cells.values()
    assert (cell.status, "does not support sample_weight" in cell.reason) == ("failed", True)


@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")
def test_the_out_of_bag_score_is_weighted(measure):
    params, depths = {"n_estimators": 10, "random_state": 0}, [1, 2, 3, 4]

    def best_forest(X, y, weights):
        forests = [
            RandomForestRegressor(**params, max_depth=d, oob_score=True).fit(X, y, weights) for d in depths
        ]
        return min(
            forests, key=lambda one: mean_absolute_error(y, one.oob_prediction_, sample_weight=weights)
        )

    method = {"estimator": RandomForestRegressor(**params), "grid": {"max_depth": depths}, "select": "oob"}
    assert measure(study(method)).folds["score"].tolist() == pytest.approx(weighted_errors(best_forest))


@pytest.mark.parametrize(
    "method",
    [
        KNeighborsRegressor(),
        GridSearchCV(make_pipeline(KNeighborsRegressor()), {}),
        {"estimator": make_pipeline(Ridge()), "grid": {"ridge": [Ridge(), KNeighborsRegressor()]}},
    ],
)
def test_a_method_that_takes_no_weights_is_refused_by_name(measure, method):
    with pytest.raises(
        InputError, match=r'mine: the method "Mine" cannot take the weights.*KNeighborsRegressor'
    ):
        measure(study(method))


def test_a_sampler_is_refused(measure):
    imblearn = pytest.importorskip("imblearn")
    with pytest.raises(InputError, match="FunctionSampler changes the rows"):
        measure(study(imblearn.pipeline.make_pipeline(imblearn.FunctionSampler(), Ridge())))


def test_a_metric_that_takes_no_weights_is_refused_by_name(measure):
    with pytest.raises(InputError, match="the metric max_error cannot take the weights"):
        measure(study(Ridge(), metric={"object": max_error, "needs": "values", "better": "lower"}))


def test_a_search_that_scores_without_the_weights_gets_a_warning(measure, caplog):
    measure(study(GridSearchCV(make_pipeline(Ridge()), {"ridge__alpha": [1, 9]}, cv=2)))
    assert "GridSearchCV fits its pipeline with the weights, but scores it without them" in caplog.text
