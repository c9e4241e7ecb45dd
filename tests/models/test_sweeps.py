import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from arpm_bench import ELMClassifier, LinearSVM, R2Classifier, SSVTreeClassifier
from arpm_bench.models.sweeps import find_sweep, knn, smo, svc
from tests.models.grids import generic, swept
from tests.models.problems import blobs, split

SWITCHES = {"fit_c": [True, False], "recurrent": [True, False], "scale": [True, False]}
R2_GRID = {**SWITCHES, "alpha": [0.1, 2.0], "depth": [1, 2, 6]}
SMALL_R2_GRID = {**SWITCHES, "alpha": [1.0], "depth": [4]}


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("estimator", "grid"),
    [
        (SSVTreeClassifier(), {"leaf_cost": [0, 0.5, 1, 3, 1000]}),
        (LinearSVM(), {"C": np.exp([-7, -3, 0, 6]).tolist()}),
        (ELMClassifier(random_state=1), {"n_hidden": [5, 40], "C": [1, 1e6]}),
        (ELMClassifier(activation="linear", random_state=1), {"C": [1e-4, 10]}),
        (R2Classifier(random_state=1), R2_GRID),
        (R2Classifier(ELMClassifier(activation="linear"), random_state=1), R2_GRID),
        (R2Classifier(LinearSVM(class_weight="balanced"), middle="ones", copies=3, random_state=1), R2_GRID),
        (R2Classifier(middle="random", random_state=1), SMALL_R2_GRID),
        (R2Classifier(LinearSVM(2.0), random_state=1), SMALL_R2_GRID),
        (R2Classifier(SVC(), c_values=[1.0, 5.0], random_state=1), SMALL_R2_GRID),
        (R2Classifier(alpha=1.2, fit_c=True, random_state=1), {"depth": [10, 1]}),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else type(value).__name__,
)
def test_a_sweep_of_our_model_equals_lone_fits(estimator, grid, classes):
    problem = split(classes=classes, n_test=200)
    labels = swept(estimator, grid, *problem)
    assert find_sweep(estimator, grid).exact
    assert_array_equal(labels, generic(estimator, grid, *problem))
    assert len(np.unique(labels, axis=0)) > 1


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (SVC(kernel="linear"), {"C": [32, 2**-5, 0.5, 2]}),
        (SVC(), {"C": [2**-3, 2, 128, np.exp(6)], "gamma": [2**-9, 0.1, 2, np.exp(10), "scale", "auto"]}),
        (SVC(class_weight="balanced"), {"C": [0.1, 2, 50], "gamma": [0.02, "scale"]}),
        (SVC(kernel="linear", class_weight={0: 5, 1: 0.3}), {"C": [0.1, 2]}),
    ],
    ids=["linear", "rbf", "balanced", "weights"],
)
def test_svc_differs_from_libsvm_on_at_most_one_row_in_a_hundred(model, grid, classes):
    X, y, new = split(n=150, n_test=400, classes=classes)
    problem = X + 10, y, new + 10
    assert not find_sweep(model, grid).exact
    assert (swept(model, grid, *problem) != generic(model, grid, *problem)).mean(axis=1).max() <= 0.01


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("class_weight", [None, "balanced", {"b": 4}])
def test_svc_gives_libsvms_decision_values(classes, class_weight):
    X, y, new = split(n=150, n_test=200, classes=classes)
    model, grid = SVC(class_weight=class_weight), {"C": [0.3, 30], "gamma": [0.02, 1]}
    problem = X, np.array(["d", "b", "c", "a"])[y], new, "decision_function"
    gaps = np.abs(swept(model, grid, *problem) - generic(model, grid, *problem))
    assert np.quantile(gaps, 0.99) < 0.01  # Among several classes, a vote near zero may turn.


@pytest.mark.parametrize("steps", [1, 60])
@pytest.mark.parametrize("model", [SVC(class_weight="balanced"), SVC(kernel="linear")], ids=str)
def test_svc_leaves_to_libsvm_the_points_that_it_cannot_solve(monkeypatch, model, steps):
    monkeypatch.setattr(svc, "_MAX_STEPS", steps)
    grid = {"C": [30, 0.01, 1], "gamma": [0.02, 1]}
    problem = *split(n=150, n_test=200, classes=3), "decision_function"
    assert np.quantile(np.abs(swept(model, grid, *problem) - generic(model, grid, *problem)), 0.99) < 0.01


def test_svc_leaves_pairwise_decision_values_to_libsvm():
    model = SVC(decision_function_shape="ovo")
    assert swept(model, {"C": [1, 2]}, *split(), "decision_function") is None


@given(st.integers(0, 999), st.sampled_from([0.01, 0.3, 5.0]))
def test_smo_reaches_libsvms_objective_and_decision_values(seed, gamma):
    X, y = blobs(seed, n=50, classes=2)
    K, signs, costs = rbf_kernel(X, gamma=gamma), 2.0 * y - 1, np.array([0.1, 1.0, 30.0])
    path, biases, converged = smo.solve_path(K.astype(np.float32), signs, costs, 10**6)
    assert converged
    for C, b, bias in zip(costs, path, biases, strict=True):
        reference, best = SVC(C=C, kernel="precomputed", tol=1e-8).fit(K, y), np.zeros(len(y))
        best[reference.support_] = reference.dual_coef_[0]
        assert abs(b.sum()) < 1e-9
        assert (signs * b >= 0).all()
        assert np.abs(b).max() <= C
        assert signs @ b - b @ K @ b / 2 == pytest.approx(signs @ best - best @ K @ best / 2, rel=1e-4)
        assert_allclose(K @ b + bias, reference.decision_function(K), atol=0.02)


def test_classes_missing_from_the_training_rows_keep_their_indices():
    (X, y, new), model, grid = split(), LinearSVM(), {"C": [0.1, 1]}
    assert_array_equal(swept(model, grid, X, 2 * y + 1, new), generic(model, grid, X, 2 * y + 1, new))


def test_other_classes_and_parameters_have_no_sweep():
    class Mine(SVC):
        pass

    assert find_sweep(Mine(), ["C"]) is None
    assert find_sweep(LogisticRegression(), ["C"]) is None
    assert find_sweep(SVC(), ["C", "kernel"]) is None
    assert find_sweep(R2Classifier(), ["depth", "copies"]) is None


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (SVC(kernel="poly"), {"C": [1]}),
        (SVC(class_weight={0: 0.0}), {"C": [1]}),
        (SVC(max_iter=5), {"C": [1]}),
        (SVC(tol=0.1), {"C": [1]}),
        (SVC(break_ties=True), {"C": [1]}),
        (SVC(kernel="linear"), {"C": [1e6]}),
        (SVC(), {"gamma": [1, "wide"]}),
        (KNeighborsClassifier(weights=np.exp), {"n_neighbors": [3]}),
        (KNeighborsClassifier(), {"n_neighbors": [3, 1000]}),
        (KNeighborsClassifier(), {"n_neighbors": [3, 0]}),
        (KNeighborsClassifier(), {"n_neighbors": [3, None]}),
        (R2Classifier(), {"depth": [0, 1]}),
        (LinearSVM(class_weight={1: 2.0}), {"C": [1]}),
        (LinearSVM(tol=-1), {"C": [1]}),
    ],
    ids=str,
)
def test_steps_aside_at_parameters_that_it_does_not_handle(model, grid):
    assert swept(model, grid, *split()) is None


def test_steps_aside_at_rows_that_a_lone_fit_refuses():
    X, y, new = split()
    assert swept(LinearSVM(), {"C": [1]}, X, 0 * y, new) is None
    assert swept(LinearSVM(), {"C": [1]}, X, y, new * np.nan) is None


@pytest.mark.parametrize(("module", "limit"), [(svc, "MAX_CELLS"), (smo, "MAX_ROWS"), (knn, "MAX_VOTES")])
def test_steps_aside_past_its_limits(monkeypatch, module, limit):
    model, grid = (KNeighborsClassifier(), {"n_neighbors": [3]}) if module is knn else (SVC(), {"C": [1]})
    assert swept(model, grid, *split()) is not None
    monkeypatch.setattr(module, limit, 3)
    assert swept(model, grid, *split()) is None
