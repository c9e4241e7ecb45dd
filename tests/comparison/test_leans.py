import math

import numpy as np
import pytest
from scipy import stats

from arpm_bench.comparison.leans import leans
from arpm_bench.comparison.majority import majority_columns
from arpm_bench.comparison.margins import margins
from tests.comparison.tables import ACCURACY, RMSE, long_of


def tables(columns, datasets=8, noise=0.25, seed=0):
    """A rerun, and an honest paper whose rows have all moved, as with other copies of the data."""
    random = np.random.default_rng(seed)
    measured = random.uniform(60, 90, (datasets, columns))
    return measured, measured + random.normal(0, 1.5, (datasets, 1)) + random.normal(0, noise, measured.shape)


def flagged(*arguments, **options):
    return [lean.method for lean in leans(long_of(*arguments, **options)) if lean.leans]


def test_with_equal_tolerances_it_is_the_t_test_with_bonferronis_correction():
    measured, published = tables(4)
    gaps = published - measured
    own = gaps[:, 0] - gaps[:, 1:].mean(axis=1)
    first = leans(long_of(measured, published))[0]
    assert (first.low, first.high) == pytest.approx(
        stats.ttest_1samp(own, 0).confidence_interval(1 - 0.02 / 4)
    )
    assert first.against == ("B", "C", "D")


def test_a_data_set_weighs_by_its_tolerance():
    (lean,) = leans(long_of([[80]] * 3, [[81], [81], [84]], tolerance=[1, 1, 4]))
    assert (lean.gap, lean.against) == (pytest.approx(np.average([1, 1, 4], weights=[4, 4, 1])), ())


@pytest.mark.parametrize("columns", [3, 8])
@pytest.mark.parametrize("shift", [-3, 1.5])
def test_the_column_that_is_off_is_named_alone(columns, shift):
    measured, published = tables(columns)
    published[:, 1] += shift
    found = leans(long_of(measured, published))
    assert [lean.method for lean in found if lean.leans] == ["B"]
    assert found[1].low < shift < found[1].high


def test_with_two_columns_the_lean_is_of_the_pair():
    measured, published = tables(2)
    first, second = leans(long_of(measured, published + np.array([2, 0])))
    assert (first.leans, second.leans, first.gap) == (True, True, -second.gap)


def test_honest_tables_pass_and_the_detectable_size_shows_about_four_times_in_five():
    false_alarms = shown = 0
    for seed in range(60):
        measured, published = tables(3, noise=0.7, seed=seed)
        found = leans(long_of(measured, published))
        false_alarms += any(lean.leans for lean in found)
        shown += flagged(measured, published + np.array([found[0].detectable, 0, 0])) == ["A"]
    assert false_alarms <= 3
    assert 42 <= shown <= 56


def test_a_lean_that_is_sure_but_too_small_to_matter_is_not_named():
    measured, published = tables(3, datasets=90)
    first = leans(long_of(measured, published + np.array([0.3, 0, 0])))[0]
    assert (first.low > 0, first.leans) == (True, False)
    assert first.detectable > 0.5


def test_a_wild_cell_is_named_and_hides_nothing():
    measured, published = tables(3)
    published[:, 0] += 2
    published[5, 0] -= 60
    first = leans(long_of(measured, published))[0]
    assert (first.leans, first.wild, first.datasets) == (True, ("d5",), 7)


def test_a_lean_in_a_loss_is_a_share_of_the_error_and_positive_where_the_paper_is_better():
    measured = np.outer([1, 10, 100, 1000], [1, 2, 3])
    first, *others = leans(long_of(measured, measured * [0.9, 1, 1], RMSE, tolerance=measured[:, 0] / 20))
    assert (first.leans, first.relative, first.gap) == (True, True, pytest.approx(0.1))
    assert not any(lean.leans for lean in others)


@pytest.mark.parametrize("columns", [1, 3])
def test_honest_tables_of_losses_seldom_lean_or_overstate(columns):
    random = np.random.default_rng(0)
    false_alarms = 0
    for _ in range(100):
        long = long_of(*random.lognormal(0, 0.3, (2, 51, columns)), RMSE)
        long["tolerance"] = 0.3 * long["figure"]  # As by default, it is a share of the published loss.
        overstated = any(margin.overstated for margin in margins(long, "A"))
        false_alarms += overstated or any(lean.leans for lean in leans(long))
    assert false_alarms <= 5


def test_two_data_sets_are_too_few():
    (lean,) = leans(long_of([[80], [70]], [[85], [75]]))
    assert (lean.tested, lean.leans, lean.gap, math.isnan(lean.detectable)) == (False, False, 5, True)


@pytest.mark.parametrize(
    ("scale", "written"),
    [
        (ACCURACY, lambda x: x),
        (ACCURACY._replace(sign=-1), lambda x: 100 - x),
        (ACCURACY._replace(percent=False), lambda x: x / 100),
    ],
)
def test_a_column_that_equals_the_largest_class_is_found_in_any_unit(scale, written):
    scores = np.array([[65.1, 77.3], [70.0, 70.0], [96.5, 97.2]])
    (column,) = majority_columns(long_of(written(scores), scale=scale), {"d0": 65.104, "d1": 70, "d2": 33.3})
    assert (column.method, column.datasets, column.of) == ("A", ("d0", "d1"), 3)


@pytest.mark.parametrize("own_sets", [0, 3])
def test_a_column_that_shares_too_few_sets_does_not_say_which_other_is_off(own_sets):
    measured, _ = tables(3, datasets=8 + own_sets)
    published = measured + np.random.default_rng(1).normal([0, -3, -2], 0.1, measured.shape)
    published[2:8, 2] = math.nan
    published[8:, :2] = math.nan
    first, second, short = leans(long_of(measured, published))
    assert [first, second] == leans(long_of(measured[:, :2], published[:, :2]))
    assert (first.against, second.leans, short.tested) == (("B",), True, False)
