import math

import numpy as np
import pytest
from scipy import stats

from arpm_bench.comparison.long_table import Scale
from arpm_bench.comparison.margins import margins
from arpm_bench.comparison.perfect import wrong_perfects
from arpm_bench.report.sections.margins import margins_table
from tests.comparison.tables import ACCURACY, FAILED, RMSE, long_of

NAN = math.nan


def table(seed=0, means=(84, 80, 84, 88)):
    random = np.random.default_rng(seed)
    return random.normal(means, 1.5, (10, len(means))) + random.normal(0, 3, (10, 1))


def test_a_margin_has_the_interval_of_the_paired_t_test():
    scores = table()
    found = margins(long_of(scores), "A")
    for margin, theirs in zip(found, scores.T[1:], strict=True):
        assert (margin.low, margin.high) == pytest.approx(
            stats.ttest_rel(scores[:, 0], theirs).confidence_interval()
        )
        assert (margin.overstated, margin.relative, math.isnan(margin.published)) == (None, False, True)
    assert [margin.support for margin in found] == ["supported", "inconclusive", "contradicted"]


def test_unless_all_metrics_are_in_percent_a_margin_is_a_share_of_the_rivals_error():
    scores = [[95, 90], [3, 4], [99, 100], [100, 100]]
    (margin,) = margins(long_of(scores, scale=[ACCURACY, RMSE, ACCURACY, ACCURACY]), "A")
    assert margin.relative
    assert margin.measured == pytest.approx(1 - stats.gmean([5 / 10, 3 / 4, 10, 1]))
    assert (margin.wins, margin.ties, margin.losses) == (2, 1, 1)


def test_a_relative_margin_has_the_t_interval_of_the_log_ratios():
    errors = np.exp(table() / 10)
    margin = margins(long_of(errors, errors, RMSE), "A")[0]
    high, low = 1 - np.exp(stats.ttest_rel(*np.log(errors.T[:2])).confidence_interval())
    assert (margin.low, margin.high, margin.published) == pytest.approx((low, high, margin.measured))
    assert margins(long_of([[3, 4]], scale=RMSE), "A")[0].measured == pytest.approx(0.25)


def test_equal_methods_are_supported_and_contradicted_equally_rarely():
    random = np.random.default_rng(0)
    found = []
    for _ in range(100):
        long = long_of(random.lognormal(0, 0.3, (51, 2)), scale=RMSE)
        found += [margins(long, "A")[0].support, margins(long, "B")[0].support]
    assert found.count("supported") == found.count("contradicted") <= 10


def test_an_error_of_zero_counts_as_a_tiny_one_does():
    tables = [long_of([[0.02, tiny]] + [[0.1, 0.2]] * 9, scale=RMSE) for tiny in (0, 1e-4)]
    at_zero, near_zero = (margins(long, "A")[0].measured for long in tables)
    assert at_zero == near_zero > 0.3


def test_a_figure_that_a_benchmark_filled_in_does_not_count():
    long = long_of([[90, NAN]] * 3, published=[[NAN, 89], [NAN, 87], [NAN, 50]])
    (margin,) = margins(long.assign(imputed=long["figure"] == 50), "A")
    assert (margin.datasets, margin.measured) == (2, 2)


def test_two_data_sets_cannot_clear_a_margin_of_overstatement():
    (margin,) = margins(long_of([[80, 80]] * 2, [[95, 80]] * 2), "A")
    assert (margin.published, margin.measured, margin.overstated) == (15, 0, None)


def test_a_margin_that_is_published_on_fewer_data_sets_says_so():
    long = long_of([[90, 80]] * 3 + [[74, 80]] * 5, [[90, 80]] * 3 + [[NAN, NAN]] * 5)
    (row,) = margins_table(margins(long, "A")).rows
    assert row[1].endswith("on 3 of 8 sets")
    assert "3-0-5" in row


def test_a_metric_without_a_perfect_figure_leaves_it_empty():
    scores = [[1, 2], [3, 4], [5, 6]]
    (margin,) = margins(long_of(scores, scores, scale=[RMSE, RMSE, Scale("own", -1)]), "A")
    assert np.isnan([margin.published, margin.measured, margin.low, margin.high]).all()
    assert (margin.datasets, margin.support) == (3, "inconclusive")


def test_an_overstatement_shows_though_it_lies_inside_the_interval():
    measured = table()
    published = measured + np.random.default_rng(1).normal(0, 0.2, measured.shape)
    published[:, 1] -= 1
    published[:, 2] += 1
    found = margins(long_of(measured, published), "A")
    assert found[0].low < found[0].published < found[0].high
    assert [margin.overstated for margin in found] == [True, False, False]


def test_a_wild_cell_neither_makes_nor_hides_an_overstatement():
    measured = table(means=(84, 80))
    published = measured + np.array([1, 0])
    published[3, 1] += 30
    (margin,) = margins(long_of(measured, published), "A")
    assert (margin.overstated, margin.wild, margin.datasets) == (True, ("d3",), 10)


def test_a_control_that_is_only_printed_stands_against_the_reruns():
    (margin,) = margins(long_of([[NAN, 80], [NAN, 72]], published=[[85, 78], [75, 70]]), "A")
    assert (margin.published, margin.measured) == (6, 4)
    assert (margin.overstated, margin.printed) == (None, ("A",))


def test_no_margin_is_supported_by_dropping_the_set_on_which_the_control_failed():
    scores = table(means=(84, 80))
    scores[2, 0] = FAILED
    (margin,) = margins(long_of(scores), "A")
    assert margin.low > 0
    assert (margin.datasets, margin.failed, margin.support) == (9, ("d2",), "inconclusive")


@pytest.mark.parametrize("scores", [[[90, 80]], [[0.1 + 0.2, 0.3]] * 3, [[90, NAN], [NAN, 80]]])
def test_one_data_set_or_rounding_error_supports_nothing(scores):
    assert [margin.support for margin in margins(long_of(scores), "A")] == ["inconclusive"]


def test_a_margin_names_the_data_sets_on_which_a_ratio_was_capped():
    measured = [[1, 10], [1e9, 3], [0, 0], [0, 1], [1, 2], [FAILED, 1]]
    published = [[NAN, NAN]] * 4 + [[1, 50], [1, 50]]
    assert margins(long_of(measured, published, RMSE), "A")[0].capped == ("d1", "d3", "d4")
    assert margins(long_of([[100, 50]]), "A")[0].capped == ()


def test_figures_beyond_the_perfect_one_make_no_ties():
    long = long_of([[5, 50], [6, 60], [0.7, 0.8]], scale=Scale("own", 1, 1))
    (margin,) = margins(long, "A")
    assert (math.isnan(margin.measured), margin.ties) == (True, 0)
    assert [(wrong.dataset, wrong.method) for wrong in wrong_perfects(long)] == [("d1", "B")]


@pytest.mark.parametrize(("best", "scale"), [(1 + 1e-7, Scale("own", 1, 1)), (-1e-7, RMSE)])
def test_rounding_may_carry_a_figure_beyond_the_perfect_one(best, scale):
    (margin,) = margins(long_of([[best, 0.5], [0.5, 0.5]], scale=scale), "A")
    assert margin.measured == pytest.approx(1 - 0.1**0.5)
