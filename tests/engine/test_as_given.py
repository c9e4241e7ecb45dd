"""A live estimator gets what `cross_val_score` would give it, and a figure that misleads gets a warning."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from scipy.stats import loguniform
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier, StackingClassifier
from sklearn.feature_selection import RFECV
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import r2_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    ParameterSampler,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

FOLDS = KFold(2, shuffle=True, random_state=0)
X, Y = load_iris(return_X_y=True)
GROUPS = np.arange(150) % 15
NEIGHBOURS = {"n_neighbors": [1, 15]}


@pytest.fixture
def scores(measure):
    def run(method, X=X, y=Y, cv=FOLDS, task="classification", metric=None, **entry):
        source = {"name": "mine", "X": X, "y": y, **entry}
        config = {"task": task, "datasets": [source], "methods": {"M": method}}
        config["cv"] = cv if isinstance(cv, dict) else {"splitter": cv}
        results = measure(config | ({"metric": metric} if metric else {}))
        assert results.summary["status"][0] == "ok", results.summary["reason"][0]
        return results.folds["score"].to_numpy() / results.metric.scale

    return run


def test_a_stack_with_its_default_final_estimator(scores):
    stack = StackingClassifier([("a", SVC()), ("b", GaussianNB())], cv=2)
    assert scores(stack) == pytest.approx(cross_val_score(stack, X, Y, cv=FOLDS))


@pytest.mark.parametrize("estimator", [SVC(), "sklearn.svm.SVC"])
def test_a_precomputed_kernel_has_its_columns_split_too(scores, estimator):
    kernel, grid = X @ X.T, {"C": [1e-4, 1e-3, 1]}
    search = GridSearchCV(SVC(kernel="precomputed"), grid, cv=FOLDS)
    method = {"estimator": estimator, "params": {"kernel": "precomputed"}, "grid": grid}
    found = scores(method, kernel, cv={"splitter": FOLDS, "inner": FOLDS})
    assert found == pytest.approx(cross_val_score(search, kernel, Y, cv=FOLDS))


@pytest.mark.parametrize("in_a_grid", [False, True])
def test_an_inner_splitter_gets_the_groups(scores, in_a_grid, caplog):
    method = estimator = GridSearchCV(KNeighborsClassifier(), NEIGHBOURS, cv=GroupKFold(2))
    if in_a_grid:
        if sklearn.__version__.startswith("1.6."):
            pytest.skip("This release does not route groups to an RFECV in a pipeline.")
        pipeline = make_pipeline(RFECV(RidgeClassifier(), step=3, cv=GroupKFold(2)), KNeighborsClassifier())
        grid = {"kneighborsclassifier__n_neighbors": [1, 15]}
        method, estimator = (
            {"estimator": pipeline, "grid": grid},
            GridSearchCV(pipeline, grid, cv=GroupKFold(2)),
        )
    with config_context(enable_metadata_routing=True):
        expected = cross_val_score(estimator, X, Y, cv=GroupKFold(2), params={"groups": GROUPS})
    cv = {"splitter": GroupKFold(2), "inner": GroupKFold(2)}
    assert scores(method, cv=cv, groups=GROUPS) == pytest.approx(expected)
    assert "both sides, which" not in caplog.text


def test_a_search_gets_the_groups_where_scikit_learn_cannot_route_them(scores):
    search = GridSearchCV(AdaBoostClassifier(random_state=0), {"n_estimators": [1, 2]}, cv=GroupKFold(2))
    expected = cross_val_score(search, X, Y, groups=GROUPS, cv=GroupKFold(2), params={"groups": GROUPS})
    assert scores(search, cv=GroupKFold(2), groups=GROUPS) == pytest.approx(expected)


def test_a_search_that_ignores_the_groups_gets_a_warning(scores, caplog):
    scores(GridSearchCV(KNeighborsClassifier(), NEIGHBOURS, cv=2), cv=GroupKFold(2), groups=GROUPS)
    assert "the inner splitter of GridSearchCV in M puts a group on both sides" in caplog.text


class PolarsMean(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        self.level_ = y.filter(X["square"] > 30).mean()
        return self

    def predict(self, X):
        return X["square"].to_numpy() * 0 + self.level_


@pytest.mark.parametrize("grid", [None, {"functiontransformer__accept_sparse": [False, True]}])
def test_polars_stays_polars(scores, grid):
    frame, y = pl.DataFrame({"x": X[:, 0]}), pl.Series("y", X[:, 1])
    squared = FunctionTransformer(lambda rows: rows.with_columns(square=pl.col("x") ** 2))
    model = make_pipeline(squared, PolarsMean())
    found = scores({"estimator": model, "grid": grid}, frame, y, task="regression", metric="r2")
    assert found == pytest.approx(cross_val_score(model, frame, y, cv=FOLDS))


@pytest.mark.parametrize(("types", "warned"), [([object, "string"], True), ("category", False)])
def test_a_selector_that_misses_the_text_of_a_file_gets_a_warning(measure, tmp_path, caplog, types, warned):
    pd.DataFrame({"x": X[:, 0], "kind": np.array(list("abc"))[Y], "y": X[:, 2]}).to_csv(
        tmp_path / "t.csv", index=False
    )
    columns = make_column_transformer(
        (OneHotEncoder(), make_column_selector(dtype_include=types)),
        (StandardScaler(), make_column_selector(dtype_include="number")),
        (StandardScaler(), make_column_selector(dtype_include=bool)),
    )
    config = {"task": "regression", "datasets": [{"path": tmp_path / "t.csv"}], "cv": {"folds": 2}}
    measure(config | {"methods": {"M": make_pipeline(columns, Ridge())}})
    assert ("picks no column" in caplog.text) == warned


@pytest.mark.parametrize(
    ("method", "inner", "warning"),
    [
        ({"estimator": Ridge(), "grid": {"alpha": [1, 9]}}, {"folds": 2}, "Set cv.inner to a splitter"),
        ({"estimator": Ridge(), "grid": {"alpha": [1, 9]}}, TimeSeriesSplit(2), ""),
        (GridSearchCV(Ridge(), {"alpha": [1, 9]}, cv=2), {"folds": 2}, "Give it cv=TimeSeriesSplit()"),
    ],
)
def test_tuning_that_trains_on_the_future_gets_a_warning(scores, caplog, method, inner, warning):
    scores(method, X[:, 1:], X[:, 0], {"splitter": TimeSeriesSplit(2), "inner": inner}, "regression")
    assert warning in caplog.text
    assert ("the future" in caplog.text) == bool(warning)


def test_a_random_search_follows_the_seed_of_its_data_set(measure):
    space = {"var_smoothing": loguniform(1e-3, 1)}
    method = {"estimator": GaussianNB(), "grid": space, "draws": 2, "select": "best"}
    source = {"name": "iris", "cv": {"seed": 3}}
    results = measure({"datasets": [source], "cv": {"folds": 2}, "methods": {"M": method}})
    drawn = [json.loads(point)["var_smoothing"] for point in results.grid["point"]]
    assert drawn == pytest.approx(
        [one["var_smoothing"] for one in ParameterSampler(space, 2, random_state=3)]
    )


def test_r2_is_zero_on_a_constant_fold_whatever_the_rounding_of_its_mean(scores):
    y = np.r_[np.full(75, 0.1), X[75:, 0]]
    assert r2_score(y[:75], np.ones(75)) < -1e20
    assert scores(Ridge(), y=y, cv=KFold(2), task="regression", metric="r2")[0] == 0
