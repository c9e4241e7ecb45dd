import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from arpm_bench.analysis.ranking import nemenyi_cd, rank_methods
from arpm_bench.errors import InputError
from arpm_bench.published.scores import read_directed_scores


def random_table(n, k, seed=0):
    scores = np.random.default_rng(seed).normal(80 + np.arange(k), 2, (n, k))
    return pd.DataFrame(scores, [f"set{i}" for i in range(n)], list("ABCDEFGH"[:k]))


@pytest.mark.parametrize(
    ("name", "ranks", "statistics"),
    [
        ("demsar2006_ranks", [3.1429, 2, 2.8929, 1.9643], [9.2786, 10.2283, 3.6863, 1.2536]),
        ("demsar2006", [3.1429, 2, 2.9286, 1.9286], [9.8571, 10.9524, 3.9867, 1.2536]),
    ],
)
def test_demsars_example(outside, name, ranks, statistics):
    table = read_directed_scores(outside / f"statistics/{name}.csv").figures
    found = rank_methods(-table if name.endswith("ranks") else table)
    assert list(found.mean_ranks.values()) == pytest.approx(ranks, abs=5e-5)
    values = [
        found.friedman_chi2,
        found.friedman_chi2_tie_corrected,
        found.iman_davenport_f,
        found.nemenyi_cd,
    ]
    assert values == pytest.approx(statistics, abs=5e-5)


def test_demsars_wilcoxon_and_a_hole(outside):
    table = read_directed_scores(outside / "statistics/demsar2006.csv").figures
    pair = rank_methods(table).pairs[0]
    assert (pair.second, pair.wilcoxon_t, pair.wins, pair.ties, pair.losses) == ("C4.5+m", 12, 2, 2, 10)
    table.iloc[1, 2] = math.nan
    assert (rank_methods(table).n, rank_methods(table).dropped_datasets) == (13, ("breast cancer",))


def test_critical_difference_at_ten_percent():
    assert nemenyi_cd(4, 14, 0.10) == pytest.approx(1.1181, abs=5e-5)


@pytest.mark.parametrize(("n", "k", "digits"), [(6, 3, 9), (12, 5, 0), (30, 8, 0), (20, 4, 9)])
def test_agrees_with_autorank(n, k, digits):
    autorank = pytest.importorskip("autorank")
    table = random_table(n, k, seed=n).round(digits)
    theirs, ours = autorank.autorank(table, force_mode="nonparametric"), rank_methods(table)
    assert ours.mean_ranks == pytest.approx(theirs.rankdf["meanrank"].to_dict())
    assert ours.nemenyi_cd == pytest.approx(theirs.cd, rel=1e-3)
    assert stats.chi2.sf(ours.friedman_chi2_tie_corrected, k - 1) == pytest.approx(theirs.pvalue)


def test_a_control_makes_the_tests_one_sided():
    table = random_table(15, 3)
    pairs = rank_methods(table, control="B").pairs
    p = [stats.wilcoxon(table["B"], table[other], alternative="greater").pvalue for other in "AC"]
    assert [(pair.first, pair.second) for pair in pairs] == [("B", "A"), ("B", "C")]
    assert [pair.p for pair in pairs] == pytest.approx(p)
    assert pairs[0].p_holm == pytest.approx(2 * p[0])


@pytest.mark.parametrize(("k", "control"), [(2, None), (2, "B"), (4, None), (4, "D")])
def test_datasets_needed_is_where_a_clean_sweep_becomes_significant(k, control):
    def sweep(n):
        return rank_methods(random_table(n, k) + 100 * np.arange(k), control)

    needed = sweep(2).datasets_needed
    assert min(p.p_holm for p in sweep(needed).pairs) < 0.05 <= min(p.p_holm for p in sweep(needed - 1).pairs)


def test_rounding_error_ties():
    ranking = rank_methods(pd.DataFrame({"A": [0.1 + 0.2, 1], "B": [0.3, 1], "C": [0.3, 1]}))
    assert ranking.all_tied
    assert (ranking.friedman_chi2, ranking.iman_davenport_p) == (0, 1)


def test_full_agreement_has_an_exact_p():
    ranking = rank_methods(pd.DataFrame([[1, 2, 3]] * 2, columns=list("ABC")))
    assert (ranking.iman_davenport_f, ranking.iman_davenport_p) == (math.inf, pytest.approx(1 / 6))


def test_a_method_with_no_scores_costs_no_data_sets():
    ranking = rank_methods(random_table(5, 3).assign(B=math.nan))
    assert (ranking.n, ranking.dropped_methods) == (5, ("B",))


def test_refusals():
    with pytest.raises(InputError, match='Did you mean "A"'):
        rank_methods(random_table(3, 2), control="a")
    with pytest.raises(InputError, match="nothing to compare"):
        rank_methods(pd.DataFrame({"A": [1, math.nan], "B": [math.nan, 2]}))


def test_a_method_that_diverged_does_not_make_the_others_tie():
    errors = pd.DataFrame({"A": [7.2, 1.4, 2], "B": [10.4, 9.1, 3], "C": [6e14, 14.6, np.inf]})
    errors["D"] = [6e14, 20, np.inf]
    found = rank_methods(-errors)
    assert found.mean_ranks == pytest.approx({"A": 1, "B": 2, "C": 10 / 3, "D": 11 / 3})
    assert [(pair.wins, pair.ties) for pair in found.pairs] == [(3, 0)] * 5 + [(1, 2)]
