"""Grid points share work, and predict what they would alone."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Split
from arpm_bench.engine.fingerprints import _models_behind
from arpm_bench.engine.task.compute import compute
from arpm_bench.engine.task.grid import GridPredictor
from arpm_bench.engine.task.task import Task, Tuning
from arpm_bench.method import Method
from arpm_bench.metrics import METRICS
from arpm_bench.user_code.live import LiveObject
from tests.models.problems import blobs

FITS = Counter()
X, Y = blobs(n=90)
DATA = Dataset("", X, Y, ("x", "y", "z"), tuple("abcd"))
TRAIN, TEST = np.arange(60), np.arange(60, 90)


class Noisy(TransformerMixin, BaseEstimator):
    """Counts its fits, draws from the global generator, and adds noise to the training rows alone."""

    def __init__(self, name="", size=1.0):
        self.name, self.size = name, size

    def fit(self, X, y):
        FITS[self.name] += 1
        self.shift_ = np.random.normal(size=np.shape(X)[1])
        return self

    def transform(self, X):
        return np.asarray(X) + self.shift_

    def fit_transform(self, X, y):
        return self.fit(X, y).transform(X) + self.size * np.random.normal(size=np.shape(X))


class Greedy(LogisticRegression):
    """Draws from the global generator, and overwrites its input."""

    def fit(self, X, y):
        X += np.random.normal(size=X.shape)
        return super().fit(X, y)


def method_of(estimator, grid):
    def live(values):
        return [LiveObject(value) if hasattr(value, "fit") else value for value in values]

    grids = [{name: live(one[name]) for name in one} for one in ParameterGrid(grid).param_grid]
    return Method(LiveObject(estimator), {}, list(ParameterGrid(grids)), raw=True)


def predicted(estimator, grid, sweeps=True, output="probabilities", train=TRAIN):
    FITS.clear()
    task = Task("", method_of(estimator, grid), Split(0, 0, TEST, len(X)), 5, (output,), sweeps=sweeps)
    predicted.grid = GridPredictor(task, DATA, output)
    return predicted.grid.predict(train, TEST)


def assert_as_alone(estimator, grid, **options):
    alone, _ = predicted(estimator, grid, sweeps=False, **options)
    shared, exact = predicted(estimator, grid, **options)
    assert_array_equal(shared, alone)
    assert exact
    assert len(np.unique(np.nan_to_num(alone), axis=0)) > 1


@pytest.fixture
def fits_of(monkeypatch):
    def count(kind, name="fit"):
        original = getattr(kind, name)

        def fit(self, X, y, **options):
            FITS[kind.__name__] += 1
            return original(self, X, y, **options)

        monkeypatch.setattr(kind, name, fit)

    return count


def test_an_early_step_is_fitted_once_for_each_setting_of_it_and_those_before():
    steps = [
        ("a", Noisy("a")),
        ("skip", "passthrough"),
        ("b", Noisy("b")),
        ("c", Noisy("c")),
        ("m", Greedy()),
    ]
    grids = [{"b__size": [0.1, 2.0], "m__tol": [1e-4, 0.01]}, {"b__size": [0.1], "m__tol": [0.1]}]
    assert_as_alone(Pipeline(steps), grids)
    assert FITS == {"a": 1, "b": 2, "c": 2}


def test_other_axes_split_a_grid_into_sweeps(fits_of):
    fits_of(RandomForestClassifier)
    grids = [
        {"n_estimators": [1, 3], "class_weight": [None, {"x": 9}]},
        {"n_estimators": [2]},
        {"n_estimators": [2], "class_weight": [{"x": 9}]},
    ]
    assert_as_alone(RandomForestClassifier(), grids)
    assert FITS == {"RandomForestClassifier": 3}


def test_a_grid_may_replace_the_steps(fits_of):
    fits_of(RandomForestClassifier)
    pipeline = Pipeline([("a", Noisy("a")), ("m", SVC())])
    grids = [
        {"m": [RandomForestClassifier()], "m__n_estimators": [1, 2], "a": [Noisy("other"), "passthrough"]},
        {"m": [KNeighborsClassifier()], "m__n_neighbors": [1, 4]},
        {"m": [LogisticRegression()]},
    ]
    assert_as_alone(pipeline, grids)
    assert FITS == {"a": 1, "other": 1, "RandomForestClassifier": 2}


def test_the_cache_key_covers_the_sweeps_of_every_last_step_and_no_other():
    grids = [{"m__C": [1, 2]}, {"m": [KNeighborsClassifier()], "m__n_neighbors": [1, 4]}]
    modules = _models_behind(method_of(Pipeline([("a", StandardScaler()), ("m", SVC())]), grids))
    assert {name.rpartition(".")[2] for name in modules if "sweeps" in name} == {"svc", "knn"}


def test_a_sampler_acts_on_the_training_rows_alone():
    imblearn = pytest.importorskip("imblearn")
    sampler = imblearn.over_sampling.RandomOverSampler(sampling_strategy={"x": 50})
    pipeline = imblearn.pipeline.Pipeline([("s", sampler), ("a", Noisy("a")), ("m", KNeighborsClassifier())])
    assert_as_alone(pipeline, {"m__n_neighbors": [1, 5], "m__p": [1, 2]})
    assert FITS == {"a": 1}


@pytest.mark.parametrize("output", ["labels", "probabilities"])
def test_xgboost_is_swept_with_any_labels_and_a_class_missing(fits_of, output):
    kind = pytest.importorskip("xgboost").XGBClassifier
    fits_of(kind)
    pipeline = Pipeline([("a", Noisy("a")), ("m", kind(n_jobs=1))])
    grids = [{"m__n_estimators": [1, 3, 9]}, {"m__n_estimators": [2], "m__max_depth": [1]}]
    assert_as_alone(pipeline, grids, output=output, train=TRAIN[Y[TRAIN] != 1])
    assert FITS["XGBClassifier"] == 4  # Each batch is refused once.


def test_steps_may_pass_on_sparse_rows_or_lists():
    bins = KBinsDiscretizer(3, strategy="uniform")
    assert_as_alone(Pipeline([("a", bins), ("m", KNeighborsClassifier())]), {"m__n_neighbors": [1, 4]})
    listed = FunctionTransformer(lambda rows: np.asarray(rows).tolist())
    assert_as_alone(Pipeline([("a", listed), ("m", LogisticRegression())]), {"m__tol": [1e-4, 0.1]})


def test_a_failing_step_or_size_fails_only_its_own_points():
    pipeline = Pipeline([("a", Noisy()), ("m", KNeighborsClassifier())])
    assert_as_alone(pipeline, {"a__size": [1.0, np.nan], "m__n_neighbors": [1, 4, 999]})
    assert len(predicted.grid.failures) == 4


@pytest.mark.parametrize("output", ["labels", "scores"])
def test_svc_stands_in_within_a_pipeline_and_with_weights(output, monkeypatch):
    pipeline = Pipeline([("a", StandardScaler()), ("m", SVC(class_weight={"y": 3}))])
    alone, exact = predicted(pipeline, {"m__C": [0.1, 10]}, sweeps=False, output=output)
    assert exact
    monkeypatch.setattr(SVC, "fit", None)
    shared, exact = predicted(pipeline, {"m__C": [0.1, 10]}, output=output)
    assert not exact
    assert shared == pytest.approx(alone, abs=0.01)


@pytest.mark.parametrize("tuning", [None, Tuning(METRICS["log_loss"], None)], ids=["alone", "out of bag"])
@pytest.mark.parametrize("prefix", ["", "m__"], ids=["bare", "in a pipeline"])
def test_a_forest_takes_the_quick_route_unless_sweeps_are_off(fits_of, prefix, tuning):
    fits_of(DecisionTreeClassifier, "_fit")
    forest = RandomForestClassifier(30)
    estimator = Pipeline([("a", Noisy("a")), ("m", forest)]) if prefix else forest
    depths = [1, 4] if tuning else [4]
    method = method_of(estimator, {f"{prefix}max_depth": depths})
    outcomes = []
    for sweeps, public_trees in ((True, 2), (False, 30)):
        FITS.clear()
        task = Task("", method, Split(0, 0, TEST, len(X)), 5, ("probabilities",), tuning, sweeps)
        outcomes.append(compute(task, DATA))
        assert FITS["DecisionTreeClassifier"] == public_trees * len(depths)
    quick, public = outcomes
    assert (quick.packed, quick.chosen, quick.warnings) == (public.packed, public.chosen, public.warnings)
