"""A few of scikit-learn's estimators give `cross_validate`'s figure. benchmarks/differential.py tries all."""

import pytest

from tests.differential.catalogue import compare_estimator


@pytest.mark.parametrize(
    ("name", "form", "verdict"),
    [
        ("LinearDiscriminantAnalysis", "pandas", "equal"),
        ("ColumnTransformer", "polars", "equal"),
        ("VotingRegressor", "weights", "equal"),
        ("OneVsOneClassifier", "arrays", "equal"),
        ("KNeighborsClassifier", "weights", "refused"),
        ("DBSCAN", "pandas", "refused"),
    ],
)
def test_an_estimator_equals_scikit_learn_or_is_refused_for_a_true_reason(name, form, verdict, measure):
    (case,) = compare_estimator(name, measure, [form])
    assert case.verdict == verdict, case.detail
