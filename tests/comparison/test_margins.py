import math

import numpy as np
import pytest
from scipy import stats

from arpm_bench.comparison.long_table import Scale
from arpm_bench.comparison.margins import margins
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
    assert margin.measured == pytest.approx((0.5 + 0.25 - 1 + 0) / 4)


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
