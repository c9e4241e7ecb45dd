import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.task.bias import DRAWS, OWN_METRIC_DRAWS, corrected_estimate
from arpm_bench.engine.task.selection import Predicted, choose_on_test_folds, fold_scores
from arpm_bench.metrics import METRICS, own_metric
from arpm_bench.scoring import FAILED

ACCURACY = METRICS["accuracy"]


def dataset(y, groups=None, weights=None):
    return Dataset("d", np.zeros((len(y), 1)), y, ("a", "b"), ("x",), groups=groups, weights=weights)


def test_nan_cannot_win_and_ties_go_to_the_first_point():
    assert choose_on_test_folds(ACCURACY, np.array([[0.8, np.nan, 0.9]])) == 2
    assert choose_on_test_folds(ACCURACY, np.array([[0.3, 0.1], [0.2, 0.2], [0.1, 0.3]])) == 0
    assert choose_on_test_folds(ACCURACY, np.array([[np.nan, 1.0], [1.0, np.nan]])) is None


def test_a_point_that_failed_for_one_seed_has_no_score():
    y = np.array([0, 1, 1, 0])
    seeds = [np.array([y, y]), np.array([[FAILED] * 4, [0, 0, 0, 0]])]
    scores = fold_scores(ACCURACY, dataset(y), [Predicted(np.arange(4), seeds)])
    np.testing.assert_array_equal(scores, [[np.nan, 75]])


def test_the_best_of_many_guesses_is_corrected_to_chance():
    random = np.random.RandomState(0)
    y, splits = random.randint(2, size=200), [Predicted(np.arange(200), [random.randint(2, size=(500, 200))])]
    assert fold_scores(ACCURACY, dataset(y), splits).max() > 59
    assert corrected_estimate(ACCURACY, dataset(y), splits, np.ones(500, bool)) == pytest.approx(50, abs=2.5)


def share_right(y, labels, sample_weight=None):
    return np.average(y == labels, weights=sample_weight)


@pytest.mark.parametrize(
    ("metric", "own"), [("accuracy", False), ("balanced_accuracy", False), ("accuracy", True)]
)
@pytest.mark.parametrize(("grouped", "weighted"), [(False, False), (True, True)])
def test_the_estimate_equals_a_plain_bootstrap_over_original_rows(metric, own, grouped, weighted):
    random = np.random.RandomState(3)
    y, groups = np.arange(36) % 2, np.arange(36) // 3 if grouped else None
    halves = [half for _ in range(2) for half in np.split(random.permutation(36), 2)]
    splits = [Predicted(test, [y[test] ^ (random.rand(3, 18) < 0.3) for _ in range(2)]) for test in halves]
    rows = np.concatenate([split.test for split in splits for _ in split.by_seed])
    labels = np.hstack([part for split in splits for part in split.by_seed])[[0, 2]]
    units = groups[rows] if grouped else rows

    def plain(weights, guess):
        right = [weights[(y[rows] == k) & (guess == k)].sum() for k in (0, 1)]
        sizes = [weights[y[rows] == k].sum() for k in (0, 1)]
        if metric == "accuracy":
            return sum(right) / sum(sizes)
        return np.mean([hit / size for hit, size in zip(right, sizes, strict=True) if size])

    reference = {"accuracy": accuracy_score, "balanced_accuracy": balanced_accuracy_score}[metric]
    assert plain(units + 1, labels[0]) == pytest.approx(
        reference(y[rows], labels[0], sample_weight=units + 1)
    )
    draws, n, estimates = np.random.RandomState(0), units.max() + 1, []
    of_rows = random.exponential(size=36) if weighted else np.ones(36)
    for _ in range(OWN_METRIC_DRAWS if own else DRAWS):
        weights = np.bincount(draws.randint(n, size=n), minlength=n)[units] * of_rows[rows]
        best = max(labels, key=lambda guess, weights=weights: plain(weights, guess))
        if (weights == 0).any():
            estimates.append(plain((weights == 0) * of_rows[rows], best))
    scored_by = own_metric(share_right, needs="labels", better="higher") if own else METRICS[metric]
    data = dataset(y, groups, of_rows if weighted else None)
    estimate = corrected_estimate(scored_by, data, splits, np.array([True, False, True]))
    assert estimate == pytest.approx(scored_by.scale * np.mean(estimates))
