import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import make_moons
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.svm import SVC

from arpm_bench.analysis.significance import (
    corrected_t,
    differences,
    holm,
    spearman,
    tied,
    wilcoxon,
    wilcoxon_by_row,
)


def test_rounding_error_ties_and_a_small_real_difference_does_not():
    gaps = differences([0.3, 0.2, 0.1 + 0.2, 0.5 + 1e-8], [0.2, 0.1, 0.3, 0.5])
    assert gaps[0] == gaps[1]
    assert gaps[2] == 0 < gaps[3]


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize("n", [2, 5, 7, 14, 60])
def test_wilcoxon_is_scipys_with_ties_and_zeros(n, alternative):
    gaps = np.random.default_rng(n).integers(-2, 5, n).astype(float)
    statistic, p = wilcoxon(gaps, alternative)
    assert statistic == stats.wilcoxon(gaps, zero_method="zsplit").statistic
    assert p == pytest.approx(stats.wilcoxon(gaps, zero_method="zsplit", alternative=alternative).pvalue)


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize("n", [1, 6, 14, 50, 51])
def test_each_row_of_a_table_gets_scipys_choice_of_test(n, alternative):
    gaps = np.random.default_rng(n).normal([[0], [0.5], [-1], [9], [0.3], [0.3]], size=(6, n))
    if n > 1:
        gaps[4, 0], gaps[5, 0] = 0, -gaps[5, 1]
    statistics, p = wilcoxon_by_row(gaps, alternative)
    for place, row in enumerate(gaps):
        assert statistics[place] == stats.wilcoxon(row, zero_method="zsplit").statistic
        expected = stats.wilcoxon(row, zero_method="zsplit", alternative=alternative).pvalue
        assert p[place] == pytest.approx(expected, rel=1e-9, abs=1e-15)


def test_thirteen_tied_gaps_are_the_exact_sign_test():
    gaps = np.repeat([1.0, -1.0], [10, 3])
    assert wilcoxon(gaps)[1] == pytest.approx(stats.binomtest(10, 13).pvalue)


def test_each_difference_has_its_own_rounding_error():
    gaps = differences([0.1 + 0.2, 1e-6], [[0.3, 0], [1e9, 0]])
    assert gaps.tolist() == [[0, 1e-6], [0.3 - 1e9, 1e-6]]


def test_a_missing_value_is_never_ranked():
    with pytest.raises(ValueError, match="finite"):
        differences([1, math.nan], [0, 0])


def test_wilcoxon_without_evidence():
    assert wilcoxon(np.zeros(20))[1] == wilcoxon(np.ones(1))[1] == 1


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_by_its_definition(p):
    ascending = sorted(p)
    expected = [
        min(1, max((len(p) - i) * other for i, other in enumerate(ascending) if other <= value))
        for value in p
    ]
    assert holm(p) == pytest.approx(expected)


def test_corrected_t_on_scikit_learns_example():
    X, y = make_moons(noise=0.352, random_state=1, n_samples=100)
    splits = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    rbf, linear = (
        cross_val_score(SVC(kernel=k), X, y, cv=splits, scoring="roc_auc") for k in ("rbf", "linear")
    )
    assert corrected_t(rbf, linear, 10 / 90) == pytest.approx((0.750, 0.227), abs=5e-4)
    assert corrected_t(rbf, linear, 0) == pytest.approx((2.611, 0.005), abs=5e-4)


@pytest.mark.parametrize(("folds", "repeats"), [(5, 3), (2, 5), (10, 1), (3, 7)])
def test_corrected_t_agrees_with_baycomp(folds, repeats):
    baycomp = pytest.importorskip("baycomp")
    first, second = np.random.default_rng(folds).normal([[81], [80]], 3, (2, folds * repeats))
    _, second_is_better = baycomp.two_on_single(first, second, runs=repeats)
    assert corrected_t(first, second, 1 / (folds - 1))[1] == pytest.approx(second_is_better)


def test_corrected_t_without_spread():
    assert corrected_t([0.1 + 0.2, 1], [0.3, 1], 0.25) == (0, 0.5)
    assert corrected_t([2, 3], [1, 2], 0.25) == (math.inf, 0)
    assert np.isnan(corrected_t([2], [1], 0.25)).all()


@pytest.mark.parametrize("y", [[1, 2, 3], [1, 2, 4, 3], [2, 1, 2, 5, 4], [6, 4, 5, 3, 1, 1]])
def test_spearmans_p_is_exact_for_few_pairs(y):
    x, ranks = np.arange(len(y)), stats.rankdata(y)
    rho = np.corrcoef(x, ranks)[0, 1]
    chance = [abs(np.corrcoef(other, ranks)[0, 1]) > abs(rho) - 1e-12 for other in itertools.permutations(x)]
    assert spearman(x, y) == pytest.approx((rho, np.mean(chance)))


@pytest.mark.parametrize(
    "y", [[1, 1, 1, 1], [0.3, 0.1 + 0.2, 0.3, 0.3], [1, 2, math.nan, 4], [1, 2, 3, math.inf]]
)
def test_spearman_can_be_undefined(y):
    assert np.isnan(spearman([1, 2, 3, 4], y)).all()


def test_the_r2_papers_correlations(outside):
    scores = pd.read_csv(outside / "published/r2_accuracy.csv")
    table = scores.pivot(index="dataset", columns="method", values="accuracy").dropna(subset="R2SVM")
    facts = pd.read_csv(outside / "published/r2_datasets.csv", index_col="dataset").loc[table.index]
    ratio = table["R2SVM"] / table["SVM+RBF"]
    for x, y, rho, p in [
        (table["SVM"] / table["SVM+RBF"], ratio, 0.9113, 2.3e-8),
        ((facts.d - facts.M) / facts.d, ratio, 0.6888, 7.8e-4),
        (facts.d - facts.M, table["R2SVM"], 0.0716, 0.76),
    ]:
        assert spearman(x, y) == (pytest.approx(rho, abs=5e-5), pytest.approx(p, rel=0.025))


def test_one_huge_value_does_not_make_the_others_tie_in_a_correlation():
    assert spearman([1, 2, 3, 4, 5, 6e14], [1, 2, 3, 4, 5, 6]) == pytest.approx((1, 2 / 720))


def test_ties_are_by_rounding_error_unless_a_noise_is_given():
    assert tied([0.1 + 0.2, 0.3, 0.4]).tolist() == [0.3, 0.3, 0.4]
    assert tied([1, 1.05, 2], noise=0.1).tolist() == [1, 1, 2]
