"""The paper's three variants, against the algorithm written as slowly and plainly as possible."""

import csv
import math
import tracemalloc
from itertools import groupby, permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from arpm_bench import ARPMClassifier
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from tests.models.problems import blobs, parity, split

VARIANTS = {"aRPM-no": {"margin": False}, "aRPM(WTA)": {}, "aRPM(LDA)": {"readout": "lda"}}


def pure_intervals(t, y, eta):
    """(class, low, high) of each maximal pure run."""
    values = np.unique(t)
    classes = [set(y[t == value]) for value in values]
    edges = [-np.inf, *(values[1:] + values[:-1]) / 2, np.inf]
    for labels, run in groupby(range(len(values)), key=classes.__getitem__):
        places = list(run)
        low, high = edges[places[0]], edges[places[-1] + 1]
        if len(labels) == 1 and ((low < t) & (t <= high)).sum() >= eta:
            yield min(labels), low, high


def border_rows(X, y):
    overlapping = set()
    for a, b in permutations(set(y), 2):
        t = X @ (X[y == b].mean(axis=0) - X[y == a].mean(axis=0))
        overlapping |= set(np.flatnonzero((y == a) & (t >= t[y == b].min())))
    return sorted(overlapping) or range(len(y))


def slow_nodes(train, y, new, margin, seed):
    """The new rows standardised, their activations (rows, nodes), and the nodes' classes."""
    both, (n, d) = StandardScaler().fit(train).transform(np.vstack([train, new])), train.shape
    eta, random = max(3, math.ceil(np.bincount(y).min() / 10)), np.random.RandomState(seed)
    nodes, margins, seen = [], np.zeros(n), np.zeros(n, bool)

    def offer(label, h, tested=True):
        moved = margins + np.where(y == label, h[:n], -h[:n])
        passes = (expit(moved) - expit(margins)).sum() > 0.01 if margin else (h[:n] * ~seen).any()
        if passes or not tested:
            nodes.append((label, h))
            margins[:], seen[h[:n] > 0] = moved, True
        return passes

    def project(w, tested=True):
        t = both @ (w / np.linalg.norm(w))
        found = pure_intervals(t[:n].round(12), y, eta)
        return sum(offer(label, 1.0 * ((low < t) & (t <= high)), tested) for label, low, high in found)

    for axis in np.eye(d):
        project(axis, tested=False)
    border, idle, turn = border_rows(both[:n], y), 0, 0
    while idle < 20:
        w = random.random_sample(d) if turn % 2 else both[border[random.randint(len(border))]]
        idle, turn = 0 if project(w) else idle + 1, turn + 1
    for sigma in 2.0 ** np.array([5, 2, -1, -4, -7]) if margin else []:
        for i in range(n):
            h = np.exp(-((both - both[i]) ** 2).sum(axis=1) / (2 * sigma**2))
            if (h[:n] > 0.01).sum() >= eta:
                offer(y[i], h)
    return both[n:], np.array([h[n:] for _, h in nodes]).T, np.array([label for label, _ in nodes])


@pytest.mark.parametrize("margin", [True, False])
@pytest.mark.parametrize(("seed", "classes", "spread"), [(0, 2, 0.5), (1, 3, 1.0), (2, 2, 9.0)])
def test_grows_the_nodes_of_the_plain_algorithm(seed, classes, spread, margin):
    X, y, new = split(seed, n=110 if classes == 2 else 60, d=3, classes=classes, spread=spread)
    X[:, 0] = X[:, 0].round()
    inputs, activations, labels = slow_nodes(X, y, new, margin, seed)
    model = ARPMClassifier(margin=margin, random_state=seed).fit(X, y)
    assert_allclose(model.transform(new), np.hstack([inputs, activations]), atol=1e-9)
    assert_allclose(model.activations(new), activations @ np.eye(classes)[labels], atol=1e-9)
    assert_array_equal(model.predict(X), (model.activations(X) + 1e-99 * np.bincount(y)).argmax(axis=1))


def test_with_no_activation_the_larger_class_wins():
    X, y = np.zeros((9, 2)), np.array(list("abbbbbccc"))
    model = ARPMClassifier(margin=False).fit(X, y)
    assert_array_equal(model.activations(X), np.zeros((9, 3)))
    assert set(model.predict(X)) == set(model.classes_[model.predict_proba(X).argmax(axis=1)]) == {"b"}


@pytest.mark.parametrize(("classes", "C"), [(2, None), (4, None), (3, 5.0)])
def test_the_lda_readout_is_libsvm_on_h(classes, C):
    X, y, new = split(classes=classes, n_test=300)
    model = ARPMClassifier(readout="lda", C=C, random_state=0).fit(X, y)
    H = model.transform(X)
    svm = SVC(kernel="linear", C=C or 1 / H.var(axis=0).sum(), break_ties=True).fit(H, y)
    assert_array_equal(model.predict(new), svm.predict(model.transform(new)))


@pytest.mark.parametrize("readout", ["wta", "lda"])
def test_solves_parity(readout):
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    assert cross_val_score(ARPMClassifier(readout=readout, random_state=0), *parity(8), cv=folds).min() == 1


def test_another_classifier_can_follow_it():
    folds, neighbour = StratifiedKFold(5, shuffle=True, random_state=0), KNeighborsClassifier(1)
    in_h = make_pipeline(ARPMClassifier(random_state=0), neighbour)
    assert cross_val_score(neighbour, *parity(8), cv=folds).mean() < 0.1
    assert cross_val_score(in_h, *parity(8), cv=folds).mean() > 0.9


def test_the_columns_of_h_have_names():
    X, y = blobs(d=2, spread=0.5)
    frame = pd.DataFrame(X, columns=["age", "weight"])
    H = ARPMClassifier(random_state=0).set_output(transform="pandas").fit_transform(frame, y)
    assert list(H.columns[:3]) == ["age", "weight", "interval0"]
    assert set(H["interval0"]) == {0, 1}
    assert H["kernel0"].max() == 1


def test_the_kernel_step_holds_no_square_matrix():
    model = ARPMClassifier(sigmas=[0.05], eta=3, min_gain=0.7, patience=0)
    X, y = blobs(n=4000, d=2, classes=2)
    model.fit(X[:50], y[:50])
    tracemalloc.start()  # It sees numba's arrays too.
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.network_.kernels
    assert peak < 4 * len(y) ** 2


@pytest.mark.parametrize("method", VARIANTS)
def test_one_repeat_is_near_an_independent_implementation(outside, method):
    with (outside / "arpm_trial.csv").open() as file:
        trial = {(row["dataset"], row["method"]): float(row["mean"]) for row in csv.DictReader(file)}
    heart, folds = load(Source(name="cleveland")), StratifiedKFold(10, shuffle=True, random_state=0)
    scores = cross_val_score(ARPMClassifier(**VARIANTS[method], random_state=0), heart.X, heart.y, cv=folds)
    assert 100 * scores.mean() == pytest.approx(trial["cleveland", method], abs=3)
