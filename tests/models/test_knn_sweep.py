import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import scale

from tests.models.grids import generic, swept
from tests.models.problems import parity, split

FORMS = [np.asarray, scale, lambda X: scale(X) + 1000, np.float32, pd.DataFrame, sparse.csr_matrix]
SETTINGS = [{}, {}, {"p": 1}, {"algorithm": "brute"}, {"algorithm": "ball_tree"}, {"metric": "cosine"}, {}]


def tied_problem(seed):
    """Answers on a three-point scale, so that many rows are equal and most distances tie."""
    random = np.random.default_rng(seed)
    n, d = random.choice([24, 70, 150]), random.choice([2, 4, 18])
    X = FORMS[seed % len(FORMS)](random.integers(1, 4, (n + 30, d)).astype(float))
    # As digits, since scikit-learn 1.6 turns the labels into integers in its brute Manhattan search.
    y = np.array(["2", "0", "1"])[random.integers(random.integers(2, 4), size=n)]
    grid = {"n_neighbors": random.choice(22, 3, replace=False) + 1, "weights": ["uniform", "distance"]}
    return SETTINGS[seed % len(SETTINGS)], grid, X[:n], y, X[n:]


@pytest.mark.filterwarnings("ignore:cannot use tree")
@pytest.mark.parametrize("seed", range(14))
def test_equals_lone_fits_among_ties(seed):
    settings, grid, X, y, new = tied_problem(seed)
    model = KNeighborsClassifier(**settings)
    for method in ("predict", "predict_proba"):
        assert_array_equal(*(way(model, grid, X, y, new, method) for way in (swept, generic)))
    model, values = KNeighborsRegressor(**settings), np.random.default_rng(seed).normal(size=len(y))
    assert_allclose(*(way(model, grid, X, values, new) for way in (swept, generic)), atol=1e-6)


def test_scikit_learn_is_not_asked_where_no_tie_could_change_the_vote(monkeypatch):
    X, y = parity(8)
    rows = np.random.default_rng(0).permutation(256)
    train, test = rows[:190], rows[190:]
    centred = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    model, grid = KNeighborsClassifier(), {"n_neighbors": [1, 2, 3, 9, 15]}
    problems = [(centred[train], y[train], centred[test]), split()]
    expected = [generic(model, grid, *problem) for problem in problems]
    monkeypatch.delattr(KNeighborsClassifier, "fit")
    for problem, labels in zip(problems, expected, strict=True):
        assert_array_equal(swept(model, grid, *problem), labels)
