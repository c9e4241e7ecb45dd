import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from arpm_bench import LinearSVM
from arpm_bench.models import linear_svm
from tests.models.problems import blobs, split

SHAPES = [
    "plain",
    "unscaled",
    "offset",
    "constant",
    "repeated",
    "huge twins",
    "separable",
    "two rows",
    "wide",
]


def awkward(shape, seed):
    random = np.random.default_rng(seed)
    n, d = (12, 150) if shape == "wide" else (random.integers(20, 80), random.integers(2, 9))
    X, y = blobs(seed, n, d, classes=2)
    if shape in ("unscaled", "huge twins"):
        X *= 10.0 ** np.append(7, random.integers(-2, 8, d - 1)) / np.abs(X).max(axis=0)
    if shape == "offset":
        X[:, 0] = 1e7 - 1e3 * np.abs(X[:, 0])
    if shape == "constant":
        X[:, 0], X[:, -1] = 0.0, 5.0
    if shape in ("repeated", "huge twins"):
        X = np.tile(X, 3)
    if shape == "separable":
        X[:, 0] += 20 * y
    if shape == "two rows":
        y = (np.arange(n) < 2).astype(int)
    return X, y


def signed_rows(X, y):
    return np.column_stack([X, np.ones(len(y))]) * (2 * y - 1)[:, None]


def objective(Z, C, w):
    return w @ w / 2 + C * np.maximum(0, 1 - Z @ w).sum()


def optimum(Z, C):
    """By the textbook barrier method, whose own bound on the gap is 2 n mu.

    With the slack variables minimised out, a row with r = 1 - w.z costs C s - mu log(s (s - r)) at the
    best s. Each Newton step is a least-squares problem, which keeps unscaled columns accurate.
    """
    n, p = Z.shape
    w, mu = np.zeros(p), C

    def barrier(at):
        r = 1 - Z @ at
        small = mu / C + 2 * (mu / C) ** 2 / (np.hypot(r, 2 * mu / C) + np.abs(r))
        s, gap = small + np.maximum(r, 0), small + np.maximum(-r, 0)
        return at @ at / 2 + (C * s - mu * np.log(s * gap)).sum(), mu / gap, mu / (s**2 + gap**2)

    while True:
        for _ in range(200):
            value, slope, bend = barrier(w)
            A, b = np.vstack([np.sqrt(bend)[:, None] * Z, np.eye(p)]), np.append(slope / np.sqrt(bend), -w)
            q, triangle = np.linalg.qr(A)
            step, decrement, t = np.linalg.solve(triangle, q.T @ b), ((q.T @ b) ** 2).sum(), 1.0
            if decrement < 0.1 * mu:
                break
            while barrier(w + t * step)[0] > value - 0.1 * t * decrement and t > 1e-12:
                t /= 2
            w = w + t * step
        else:
            pytest.fail("the reference did not converge")
        if 2 * n * mu < 1e-4 * objective(Z, C, w):
            return objective(Z, C, w)
        mu /= 10


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=12)
@given(seed=st.integers(0, 9999), log_c=st.integers(-7, 8))
def test_the_objective_is_within_a_thousandth_of_the_optimum(shape, seed, log_c):
    (X, y), C = awkward(shape, seed), np.exp(log_c)
    model, Z = LinearSVM(C).fit(X, y), signed_rows(X, y)
    ratio = objective(Z, C, np.append(model.coef_, model.intercept_)) / optimum(Z, C)
    assert 0.9998 <= ratio <= 1.001


@pytest.mark.parametrize(
    ("shape", "seed", "log_c"),
    [("unscaled", 63, 8), ("unscaled", 95, 8), ("unscaled", 140, 5), ("huge twins", 118, -1)],
)
def test_problems_on_which_rounding_stalls_or_misleads_the_fast_solver(shape, seed, log_c):
    (X, y), C = awkward(shape, seed), np.exp(log_c)
    model, Z = LinearSVM(C).fit(X, y), signed_rows(X, y)
    assert objective(Z, C, np.append(model.coef_, model.intercept_)) <= 1.001 * optimum(Z, C)


def test_the_slow_solver_grows_its_working_set_from_a_misleading_start():
    X, y = blobs(n=1600, classes=2)
    Z, sign = signed_rows(X, y), 2.0 * y - 1
    w = linear_svm._solve_slowly(LinearSVM(), Z * sign[:, None], sign, np.ones(1600), np.eye(5)[0] * 1e3)
    assert objective(Z, 1, w) <= 1.001 * optimum(Z, 1)


@pytest.mark.parametrize("n", [80, 2000])
def test_warm_starts_and_working_sets_keep_the_tolerance(n):
    (X, y), costs = blobs(n=n, classes=2), np.exp([0, -2, 4, 8])
    Z = signed_rows(X, y)
    for C, planes in zip(costs, linear_svm.solve_path(LinearSVM(), X, y, list(costs)), strict=True):
        assert objective(Z, C, np.append(planes.coef, planes.intercept)) <= 1.001 * optimum(Z, C)


@pytest.mark.parametrize("class_weight", [None, "balanced", {"b": 3.0}], ids=str)
@pytest.mark.parametrize("classes", [2, 4])
def test_poses_liblinears_problem(classes, class_weight):
    X, y = blobs(classes=classes)
    y = np.array(list("dbca"))[y]
    ours = LinearSVM(0.3, class_weight=class_weight, tol=1e-9).fit(X, y)
    theirs = LinearSVC(C=0.3, loss="hinge", class_weight=class_weight, tol=1e-8, max_iter=10**6)
    theirs.set_params(random_state=0).fit(X, y)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-3)


def test_large_in_both_directions_goes_to_liblinear(monkeypatch):
    X, y, new = split(d=12)
    monkeypatch.setattr(linear_svm, "NEWTON_MAX_COLUMNS", 10)
    expected = LinearSVC(C=0.1, loss="hinge", max_iter=10_000, random_state=0).fit(X, y)
    assert_array_equal(LinearSVM(0.1).fit(X, y).coef_, expected.coef_)
    assert_array_equal(LinearSVM(0.1).fit(X, y).predict(new), expected.predict(new))


def test_a_class_weight_of_zero_is_refused():
    with pytest.raises(ValueError, match="class_weight must be positive"):
        LinearSVM(class_weight={0: 0}).fit(*blobs())


def test_a_fit_that_does_not_converge_warns_and_stays_finite():
    X, y = blobs(classes=2)
    with pytest.warns(ConvergenceWarning, match="raise max_steps"):
        model = LinearSVM(100, max_steps=2).fit(X, y)
    assert np.isfinite(model.decision_function(X)).all()
