import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import StratifiedKFold, cross_val_score

from arpm_bench import ARPMPlusClassifier
from arpm_bench.models.arpm import nodes
from arpm_bench.models.arpm.banks import PENALTIES, IntervalBank, KernelBank
from arpm_bench.models.arpm.strategies import TrainingSet
from arpm_bench.models.arpm.stretch import ByRelevance, ByScatter
from tests.models.problems import blobs, parity, split


@pytest.mark.parametrize("kernel", ["gaussian", "laplacian"])
@pytest.mark.parametrize("n_centres", [25, 60])
def test_a_kernel_bank_is_ridge_regression_on_nystroem_features(monkeypatch, kernel, n_centres):
    monkeypatch.setattr(nodes, "_BLOCK_CELLS", 400)
    X, y, new = split(n=60)
    rows, order = TrainingSet(X, y, 3, np.random.RandomState(0)), np.random.default_rng(0).permutation(60)
    bank, held_out = KernelBank.fit(rows, order, order[:n_centres], np.asarray, kernel, 0.5)

    name, gamma = ("rbf", 0.5 / bank.sigma**2) if kernel == "gaussian" else (kernel, 1 / bank.sigma)
    features = Nystroem(name, gamma=gamma, n_components=n_centres).fit(X[order[:n_centres]])
    H, targets = features.transform(X), np.eye(3)[y] - np.bincount(y) / 60
    ridge = RidgeCV(PENALTIES, fit_intercept=False).fit(H, targets)
    assert bank.penalty == ridge.alpha_
    assert_allclose(bank.scores(new), ridge.predict(features.transform(new)), atol=1e-8)
    without = Ridge(bank.penalty, fit_intercept=False).fit(H[order[1:]], targets[order[1:]])
    assert_allclose(held_out[:1], without.predict(H[order[:1]]), atol=1e-8)


def test_held_out_interval_scores_know_nothing_of_shuffled_classes():
    X, y = np.random.default_rng(0).normal(size=(300, 8)), np.arange(300) % 5
    bank, held_out = IntervalBank.fit(TrainingSet(X, y, 5, np.random.RandomState(0)), np.arange(300), 2)
    assert len(bank.machines) == 6
    assert (held_out.argmax(axis=1) == y).mean() < 0.27
    assert (bank.scores(X).argmax(axis=1) == y).mean() > 0.7


def test_on_many_columns_each_machine_takes_its_own_hundred_axes():
    machines = ARPMPlusClassifier(rounds=1, random_state=0).fit(*blobs(n=30, d=400)).banks_[0].machines
    axes = [{n.direction.argmax() for n in m.intervals if n.direction.max() == 1} for m in machines]
    assert max(map(len, axes)) <= 100 < len(set.union(*axes))


def test_relevance_is_the_variance_explained_by_quintiles():
    X, y = blobs(n=100)
    targets = np.eye(3)[y] - np.bincount(y) / 100
    explained = np.array([(targets[x.argsort()].reshape(5, 20, 3).mean(axis=1) ** 2).sum() for x in X.T])
    assert_allclose(ByRelevance.of(X, y)(X), X * np.sqrt(explained / explained.mean()))


@pytest.mark.parametrize("d", [4, 50])
def test_scatter_gives_a_mahalanobis_distance(d):
    X, y, new = split(n=30, d=d)
    within = sum(np.cov(X[y == k].T, bias=True) * (y == k).mean() for k in range(3))
    floor = 0.05 * np.trace(within) / d
    expected = pdist(new, "mahalanobis", VI=floor * np.linalg.inv(within + floor * np.eye(d)))
    assert_allclose(pdist(ByScatter.of(X, y)(new)), expected)


def test_the_interval_nodes_solve_parity():
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    assert cross_val_score(ARPMPlusClassifier(random_state=0), *parity(8), cv=folds).min() == 1
    assert cross_val_score(ARPMPlusClassifier(rounds=0, random_state=0), *parity(8), cv=folds).mean() < 0.6


@pytest.mark.parametrize("options", [{}, {"max_centres": 40, "max_rows": 150}], ids=str)
def test_comes_near_bayes_rule_and_is_calibrated(options):
    random, centres = np.random.default_rng(0), np.array([[0, 0, 0], [2, 2, 0], [0, 2, 0], [2, 0, 0]])
    blob = random.integers(0, 4, 3400)
    X, y = centres[blob] + 0.6 * random.normal(size=(3400, 3)), blob // 2
    shares = ARPMPlusClassifier(random_state=0, **options).fit(X[:400], y[:400]).predict_proba(X[400:])
    accuracy = (shares.argmax(axis=1) == y[400:]).mean()
    assert accuracy > (cdist(X[400:], centres).argmin(axis=1) // 2 == y[400:]).mean() - 0.03
    assert shares.max(axis=1).mean() == pytest.approx(accuracy, abs=0.04)


def test_a_rare_class_gets_a_kernel_node():
    X, y = blobs(n=400, classes=2)
    X[:3], y[:3] = X[:3] / 10 + 8, 2
    model = ARPMPlusClassifier(rounds=0, max_centres=10, max_rows=60, random_state=0).fit(X, y)
    assert model.predict([[8, 8, 8, 8]]) == [2]


def test_the_activations_of_all_rows_are_never_held_at_once(monkeypatch):
    monkeypatch.setattr(nodes, "_BLOCK_CELLS", 50_000)
    model, (X, y) = ARPMPlusClassifier(rounds=1, max_centres=200, max_rows=300), blobs(n=10_000)
    model.fit(X[:50], y[:50])
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(y) * 200 / 2


@pytest.mark.parametrize("X", [np.zeros((4, 2)), np.array([[0.0], [0], [1], [1]]), np.eye(4, 300)])
def test_degenerate_rows_give_finite_probabilities(X):
    assert_allclose(ARPMPlusClassifier(random_state=0).fit(X, [0, 0, 1, 2]).predict_proba(X).sum(axis=1), 1)


def test_it_needs_some_nodes():
    with pytest.raises(ValueError, match="leaves no nodes"):
        ARPMPlusClassifier(rounds=0, max_centres=0).fit(*blobs())
