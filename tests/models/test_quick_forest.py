"""The quick forest against scikit-learn's public estimators, bit for bit."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from arpm_bench.models.quick_forest import QuickForest
from arpm_bench.models.sweeps import quicker

FORESTS = [RandomForestClassifier, RandomForestRegressor, ExtraTreesClassifier, ExtraTreesRegressor]
CHOICES = {
    "max_features": [1, 3, 0.5, "sqrt", "log2", None],
    "max_depth": [None, None, 3],
    "max_leaf_nodes": [None, None, 6],
    "min_samples_leaf": [1, 1, 3, 0.04],
    "min_samples_split": [2, 2, 7, 0.11],
    "min_weight_fraction_leaf": [0.0, 0.0, 0.05],
    "min_impurity_decrease": [0.0, 0.0, 0.01],
}


def table(forest, seed=0):
    """Rows with ties, their target, and test rows."""
    random = np.random.RandomState(seed)
    X = random.standard_normal((90, 5)).round(1)
    y = np.exp(X[:, 0] / 2 + random.standard_normal(90) / 3)
    if is_classifier(forest):
        y = np.array(["low", "mid", "high"])[np.digitize(y, [0.8, 1.4])]
    return X[:70], y[:70], X[70:]


def assert_same(quick, public, X_test):
    np.testing.assert_array_equal(quick.predict(X_test), public.predict(X_test), strict=True)
    assert hasattr(quick, "predict_proba") == hasattr(public, "predict_proba")
    if is_classifier(public):
        np.testing.assert_array_equal(quick.predict_proba(X_test), public.predict_proba(X_test), strict=True)
    for name in ("classes_", "oob_decision_function_", "oob_prediction_"):
        np.testing.assert_array_equal(getattr(quick, name, None), getattr(public, name, None), strict=True)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", FORESTS)
def test_random_settings_give_the_same_bits(kind, seed):
    random = np.random.RandomState([seed, FORESTS.index(kind)])
    forest = kind(12, random_state=seed, bootstrap=seed % 3 > 0)
    forest.set_params(**{name: values[random.randint(len(values))] for name, values in CHOICES.items()})
    criteria = ["gini", "entropy"] if is_classifier(forest) else ["squared_error", "poisson"]
    forest.set_params(criterion=criteria[seed % 2])
    if seed % 3 == 2:
        forest.set_params(n_estimators=25, oob_score=True, max_samples=0.6)
    X, y, X_test = table(forest, seed)
    if seed > 3:
        X[::7, 1] = X_test[::3, 1] = X_test[::4, 2] = np.nan
    quick = QuickForest(forest).fit(X, y)
    assert len(quick.trees_) == forest.n_estimators
    assert_same(quick, clone(forest).fit(X, y), X_test)


@pytest.mark.parametrize(
    "forest",
    [
        RandomForestClassifier(40, oob_score=True, max_samples=30),
        RandomForestClassifier(12, class_weight="balanced"),
        RandomForestRegressor(12, max_samples=0.5, criterion="absolute_error"),
        ExtraTreesClassifier(12, class_weight={"low": 3, "mid": 1, "high": 1}),
        ExtraTreesRegressor(12, min_weight_fraction_leaf=0.05),
    ],
    ids=repr,
)
def test_weights_give_the_same_bits(forest):
    X, y, X_test = table(forest.set_params(random_state=1))
    weights = np.random.RandomState(0).randint(4, size=len(y)) / 1.7
    quick = QuickForest(forest).fit(X, y, sample_weight=weights)
    draws_by_weight = hasattr(quick.public_, "_sample_weight")
    assert (quick.trees_ is not None) == draws_by_weight
    assert_same(quick, clone(forest).fit(X, y, sample_weight=weights), X_test)


def test_the_weight_of_a_row_that_the_first_trees_leave_out_counts():
    forest = RandomForestRegressor(12, random_state=0, min_samples_leaf=5)
    X, y, _ = table(forest)
    first, second, *_ = clone(forest).fit(X, y).estimators_samples_
    weights = np.ones(len(y))
    weights[np.setdiff1d(np.arange(len(y)), [first, second])] = 9
    assert_same(QuickForest(forest).fit(X, y, weights), clone(forest).fit(X, y, weights), X)


@pytest.mark.parametrize(
    ("params", "form"),
    [
        ({"ccp_alpha": 0.02}, np.asarray),
        ({"class_weight": "balanced_subsample"}, np.asarray),
        ({"random_state": np.random.RandomState(0)}, np.asarray),
        ({"n_estimators": 30, "oob_score": True}, sparse.csr_matrix),
    ],
)
def test_what_the_builder_cannot_do_is_left_to_scikit_learn(params, form):
    forest = RandomForestClassifier(12, random_state=0).set_params(**params)
    X, y, X_test = table(forest)
    quick = QuickForest(forest).fit(form(X), y)
    assert quick.trees_ is None
    assert_same(quick, clone(forest).fit(form(X), y), form(X_test))


@pytest.mark.parametrize("kind", [RandomForestRegressor, ExtraTreesClassifier])
def test_categories_give_the_same_bits(kind):
    forest = kind(12, random_state=0)
    if "categorical_features" not in forest.get_params():
        pytest.skip("Forests take categories from scikit-learn 1.10.")
    X, y, X_test = table(forest.set_params(categorical_features=[0]))
    X[:, 0], X_test[:, 0] = X[:, 0].round() + 5, X_test[:, 0].round() + 6
    quick = QuickForest(forest).fit(X, y)
    assert len(quick.trees_) == 12
    assert_same(quick, clone(forest).fit(X, y), X_test)


class SeedsOtherwise(ExtraTreesClassifier):
    def _make_estimator(self, append=True, random_state=None):
        tree = super()._make_estimator(append, random_state)
        random_state.rand()
        return tree


class AveragesOtherwise(RandomForestClassifier):
    def predict_proba(self, X):
        return super().predict_proba(X) * 0.9 + 0.1 / 3


class VotesOtherwise(RandomForestClassifier):
    def _compute_oob_predictions(self, X, y):
        return super()._compute_oob_predictions(X, y) / 2


@pytest.mark.parametrize(
    "forest", [SeedsOtherwise(12), AveragesOtherwise(12), VotesOtherwise(30, oob_score=True)], ids=repr
)
def test_a_release_that_works_otherwise_costs_no_figure(forest):
    X, y, X_test = table(forest.set_params(random_state=0))
    assert_same(QuickForest(forest).fit(X, y), clone(forest).fit(X, y), X_test)


def test_a_release_that_moves_the_builder_costs_no_figure(monkeypatch):
    forest = RandomForestRegressor(12, random_state=0)
    X, y, X_test = table(forest)
    monkeypatch.setattr("sklearn.tree._classes", None)
    quick = QuickForest(forest).fit(X, y)
    assert quick.trees_ is None
    assert_same(quick, clone(forest).fit(X, y), X_test)


def test_errors_and_warnings_are_scikit_learns():
    forest = RandomForestClassifier(10, random_state=0, oob_score=True)
    X, y, _ = table(forest)
    with pytest.warns(UserWarning, match="do not have OOB scores"):
        QuickForest(forest).fit(np.tile(X, (7, 1)), np.tile(y, 7))
    with pytest.raises(ValueError, match="'n_jobs' parameter of RandomForestClassifier"):
        QuickForest(clone(forest).set_params(n_jobs="all")).fit(X, y)
    with pytest.raises(ValueError, match="infinity"):
        QuickForest(forest).fit(np.where(X > 2, np.inf, X), y)


def test_a_pipeline_routes_weights_and_frames_to_its_quick_forest():
    with sklearn.config_context(enable_metadata_routing=True, transform_output="pandas"):
        forest = RandomForestClassifier(12, random_state=0).set_fit_request(sample_weight=True)
        pipeline = make_pipeline(StandardScaler().set_fit_request(sample_weight=False), forest)
        X, y, X_test = table(forest)
        weights = np.arange(len(y)) % 3 + 1
        quick = quicker(clone(pipeline)).fit(pd.DataFrame(X), y, sample_weight=weights)
        assert isinstance(quick[-1], QuickForest)
        assert_same(quick, pipeline.fit(pd.DataFrame(X), y, sample_weight=weights), pd.DataFrame(X_test))


def test_a_subclass_is_left_alone():
    forest = AveragesOtherwise()
    assert quicker(forest) is forest
