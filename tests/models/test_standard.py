"""The estimators behind the standard methods."""

import warnings

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from arpm_bench.config.loading import load_experiment
from arpm_bench.config.standard import standard_method
from arpm_bench.models.standard import CalibratedSVC, Logistic, held_out_parts

X, Y = load_wine(return_X_y=True)
X = scale(X)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([Logistic()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


# As with SVC's own, its probabilities come from other fits than its labels, so the two may disagree.
@parametrize_with_checks([CalibratedSVC()], legacy=False)
def test_scikit_learns_checks_of_the_interface(estimator, check):
    check(estimator)


def test_logistic_is_scikit_learns_in_every_version():
    ours = Logistic(C=0.05).fit(X, Y).predict_proba(X)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        assert ours == pytest.approx(LogisticRegression(C=0.05).fit(X, Y).predict_proba(X))


def test_the_bundled_logistic_regression_sets_no_deprecated_parameter():
    method = load_experiment("esl2009").methods_on("vowel")["Logistic regression"]
    assert not isinstance(method.build({}), LogisticRegression)
    assert method.build({}).fit(X, Y).score(X, Y) == 1


def test_the_svm_is_svc_with_probabilities_even_for_a_class_of_one_row():
    y = np.where(np.arange(len(Y)) == 0, 3, Y)
    model = CalibratedSVC(C=3, random_state=0).fit(X[::2], y[::2])
    assert np.array_equal(model.decision_function(X), SVC(C=3).fit(X[::2], y[::2]).decision_function(X))
    assert log_loss(y[1::2], model.predict_proba(X[1::2]), labels=range(4)) < 0.4


def test_the_parts_are_stratified_and_every_training_part_has_every_class():
    strata = np.repeat([0, 1, 2, 3], [50, 10, 2, 1])
    parts = held_out_parts(strata, 0)
    assert sorted(np.concatenate([held for _, held in parts])) == list(range(62))
    for train, held in parts:
        assert sorted([*train, *held]) == list(range(63))
        assert set(strata[train]) == {0, 1, 2, 3}
        assert list(np.bincount(strata[held])[:2]) == [10, 2]


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("library", ["lightgbm", "xgboost", "catboost"])
def test_a_boosting_library_stops_early_and_leaves_no_files(library, task, tmp_path, monkeypatch):
    pytest.importorskip(library)
    monkeypatch.chdir(tmp_path)
    features, target = load_diabetes(return_X_y=True)
    target = target if task == "regression" else np.where(target > 140, "high", "low")
    model = standard_method(library, task, 1, 0).seeded({"estimator__learning_rate": 0.3}, 0)
    fitted = model.fit(features[::2], target[::2]).model_
    rounds = next(
        getattr(fitted, name) for name in ("best_iteration_", "best_iteration") if hasattr(fitted, name)
    )
    assert 0 < rounds < 100
    assert model.score(features[1::2], target[1::2]) > (0.2 if task == "regression" else 0.65)
    assert not list(tmp_path.iterdir())
