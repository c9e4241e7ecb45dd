import json

import numpy as np
import pytest
import sklearn
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.naive_bayes import GaussianNB

from arpm_bench.errors import InputError
from arpm_bench.metrics import METRICS, from_description, own_metric

SKLEARN_1_6 = sklearn.__version__.startswith("1.6.")
FROM_LABELS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "f1_macro": lambda *pair, **more: metrics.f1_score(*pair, average="macro", zero_division=0, **more),
    "error": metrics.zero_one_loss,
    "mcc": metrics.matthews_corrcoef,
    "kappa": metrics.cohen_kappa_score,
}
FROM_SCORES = {"roc_auc": metrics.roc_auc_score, "average_precision": metrics.average_precision_score}


@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")
@given(seed=st.integers(0, 10**6), classes=st.integers(2, 5), rows=st.integers(4, 30))
def test_every_metric_equals_scikit_learns_with_ties_weights_and_absent_classes(seed, classes, rows):
    random = np.random.RandomState(seed)
    y, weights = np.r_[0, 1, random.randint(classes, size=rows)], random.randint(1, 4, (1, rows + 2)) * 1.0
    labels, scores = (
        random.randint(classes, size=(1, len(y))),
        random.randint(4, size=(1, len(y), classes)) * 1.0,
    )
    for name, reference in FROM_LABELS.items():
        expected = reference(y, labels[0], sample_weight=weights[0])
        assert METRICS[name].score(y, labels, None, weights)[0, 0] == pytest.approx(expected, abs=1e-12)
    for name, reference in FROM_SCORES.items():
        each = [reference(y == k, scores[0, :, k], sample_weight=weights[0]) for k in np.unique(y)]
        assert METRICS[name].score(y, scores, 0, weights)[0, 0] == pytest.approx(each[0])
        assert METRICS[name].score(y, scores, None, weights)[0, 0] == pytest.approx(
            np.mean(each) if classes > 2 else each[1]
        )


@given(seed=st.integers(0, 10**6), classes=st.integers(2, 4), rows=st.integers(1, 12))
def test_the_metrics_of_one_class_and_of_probabilities_equal_scikit_learns(seed, classes, rows):
    random = np.random.RandomState(seed)
    y, labels = random.randint(classes, size=(2, rows))
    weights = random.randint(1, 4, rows) * 1.0
    each = metrics.precision_recall_fscore_support(
        y, labels, labels=range(classes), average=None, sample_weight=weights, zero_division=0
    )
    for name, expected in zip(["precision", "recall", "f1"], each[:3], strict=True):
        found = [
            METRICS[name].score(y, labels[None], k, weights[None])[0, 0] for k in (None, *range(classes))
        ]
        assert found == pytest.approx([expected[1], *expected])
    probabilities = random.multinomial(3, np.full(classes, 1 / classes), rows) / 3  # Some are 0 or 1.
    references = {"log_loss": metrics.log_loss}
    if not SKLEARN_1_6:  # Its Brier score takes two classes only.
        references["brier"] = metrics.brier_score_loss
    for name, reference in references.items():
        expected = reference(y, probabilities, labels=range(classes), sample_weight=weights)
        assert METRICS[name].score(y, probabilities[None], None, weights[None])[0, 0] == pytest.approx(
            expected
        )


FROM_VALUES = {
    "rmse": metrics.root_mean_squared_error,
    "mse": metrics.mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "r2": metrics.r2_score,
}


@given(seed=st.integers(0, 10**6), rows=st.integers(2, 12), offset=st.sampled_from([0, 1e9]))
def test_the_regression_metrics_equal_scikit_learns_with_constant_and_far_off_targets(seed, rows, offset):
    random = np.random.RandomState(seed)
    y, values = random.randint(3, size=(2, rows)) + float(offset)
    weights = random.randint(1, 4, rows) * 1.0
    for name, reference in FROM_VALUES.items():
        found = METRICS[name].score(y, np.array([values, y * np.nan]), None, weights[None])[0]
        assert found == pytest.approx(
            [reference(y, values, sample_weight=weights), np.nan], nan_ok=True, abs=1e-9
        )


def test_several_classes_need_a_positive_one():
    METRICS["f1"].require_classes("iris", 3, 0)
    METRICS["f1"].require_classes("sonar", 2, None)
    with pytest.raises(InputError, match="iris: f1 is of one class, and there are 3"):
        METRICS["f1"].require_classes("iris", 3, None)


@pytest.mark.parametrize(
    ("name", "figure", "text"),
    [("error", 4.26, "4.3"), ("mae", 0.46123, "0.461"), ("rmse", 10.34, "10.3"), ("mse", 2900.4, "2900")],
)
def test_figures_are_shown_with_the_digits_that_matter(name, figure, text):
    assert METRICS[name].format(figure) == text


@pytest.mark.parametrize("labels", [["b", "a"], [0, 1], [2, 1], ["10.5", "2.5", "0.5"]])
@pytest.mark.parametrize("scoring", ["f1_macro", "neg_log_loss", "roc_auc_ovr", "average_precision"])
def test_a_scorer_gives_what_it_gives_in_scikit_learn(scoring, labels):
    if SKLEARN_1_6 and scoring == "average_precision" and len(labels) > 2:
        pytest.skip("This release's scorer looks for a class 1 among three named ones.")
    labels, scorer = np.array(labels), metrics.get_scorer(scoring)
    X, y = make_classification(40, n_informative=4, n_classes=len(labels), flip_y=0.3, random_state=0)
    if scoring == "average_precision" and "a" in labels.tolist():
        scorer = metrics.make_scorer(
            metrics.average_precision_score, response_method="predict_proba", pos_label="a"
        )
    model = GaussianNB().fit(X[:, :2], labels[y])
    metric = own_metric(scorer, task="classification")
    by_class = model.predict_proba(X[:, :2])[:, np.searchsorted(model.classes_, labels)]
    output = by_class.argmax(axis=1) if metric.needs == "labels" else by_class
    (figure,) = metric.score(y, output[None], None, labels=labels)
    assert metric.sign * figure == pytest.approx(scorer(model, X[:, :2], labels[y]))


def test_an_own_function_looks_for_the_positive_class_of_the_data_set():
    recall = own_metric(metrics.recall_score, needs="labels", better="higher")
    y, said, labels = np.array([0, 0, 1, 1]), np.array([[0, 1, 1, 1]]), np.array(["no", "yes"])
    assert [recall.score(y, said, positive, labels=labels)[0] for positive in (0, 1, None)] == [0.5, 1, 1]


def test_a_point_that_an_own_function_refuses_has_no_score():
    metric = own_metric(metrics.mean_squared_log_error, needs="values", better="lower")
    with pytest.warns(UserWarning, match="mean_squared_log_error failed: ValueError"):
        found = metric.score(np.array([1.0, 2]), np.array([[1.0, 2], [-3, 2]]), None)
    np.testing.assert_array_equal(found, [0, np.nan])


@pytest.mark.parametrize(("perfect", "error"), [(None, np.nan), (1, 0.25)])
def test_an_own_metric_is_described_without_its_code(perfect, error):
    metric = own_metric(metrics.jaccard_score, needs="labels", better="higher", perfect=perfect)
    stored = from_description(json.loads(json.dumps(metric.described(), allow_nan=False)))
    assert stored == metric
    assert (stored.name, stored.perfect, stored.has_default_tolerance) == ("jaccard_score", perfect, False)
    assert stored.error(0.75) == pytest.approx(error, nan_ok=True)


@pytest.mark.parametrize(
    ("function", "keys", "message"),
    [
        (metrics.max_error, {"needs": "values"}, "which figures are `better`"),
        (metrics.max_error, {"better": "lower"}, "what it `needs`"),
        (metrics.max_error, {"name": "mae"}, "name of a built-in metric"),
        (metrics.max_error, {"params": {"power": 2}}, "cannot be called with two arrays"),
        (lambda y, values: 0, {}, "has no name"),
        (lambda model, X, y: 0, {"name": "mine"}, "cannot be called with two arrays"),
        ("sklearn.svm.SVC", {}, "is not a function"),
        ("sklearn.metrics.max_eror", {}, 'Did you mean "max_error"'),
        (
            metrics.make_scorer(metrics.max_error, response_method=["predict_log_proba"]),
            {},
            "predict_log_proba",
        ),
        (metrics.get_scorer("neg_max_error"), {"better": "higher"}, "its scorer says lower"),
        (metrics.get_scorer("neg_log_loss"), {"needs": "labels"}, "its scorer says probabilities"),
    ],
)
def test_a_function_that_cannot_be_a_metric_is_refused(function, keys, message):
    with pytest.raises(InputError, match=message):
        own_metric(function, **keys)


def test_log_loss_on_two_classes_reads_the_second_column_as_the_scorer_does():
    y, probabilities = np.array([0, 1]), np.array([[3e-16, 1 - 3e-16], [0.5, 0.5]])
    (found,) = METRICS["log_loss"].score(y, probabilities[None], None)
    assert found == pytest.approx(metrics.log_loss(y, probabilities[:, 1]), rel=1e-12)
