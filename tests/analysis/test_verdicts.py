import math

import pytest

from arpm_bench.analysis.verdicts import default_tolerance, describe_tolerance, is_exact
from arpm_bench.metrics import METRICS
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.results.manifest import DatasetRecord
from tests import made_up

FOLDS = DatasetRecord(label="", facts={"N": 400}, kind="folds", count=10, scored_rows=400, test_rows=40)
HOLDOUTS = FOLDS.model_copy(update={"kind": "holdout", "count": 20, "scored_rows": 350})
PROTOCOLS = [
    FOLDS,
    HOLDOUTS,
    *(FOLDS.model_copy(update={"kind": kind}) for kind in ("given", "splitter", "drawn")),
]


@pytest.mark.parametrize("name", METRICS)
def test_every_metric_has_a_tolerance_that_noise_widens_at_most_threefold(name):
    metric = METRICS[name]
    for splits in PROTOCOLS:
        for figure in (PublishedFigure(0.8 * metric.scale), PublishedFigure(metric.perfect)):
            quiet, noisy = (default_tolerance(figure, sd, splits, metric) for sd in (0, 1e9))
            assert 0 < quiet <= noisy <= 3 * quiet * (1 + 1e-12)


@pytest.mark.parametrize("name", ["accuracy", "error"])
def test_a_share_under_folds_ignores_spreads_and_digits(name):
    assert default_tolerance(PublishedFigure(80, sd=30, decimals=-1), 30, FOLDS, METRICS[name]) == 2


def test_a_loss_takes_the_larger_spread_and_the_printed_digit():
    rmse = METRICS["rmse"]
    assert default_tolerance(PublishedFigure(1), 0, FOLDS, rmse) == pytest.approx(1 / math.sqrt(400))
    assert default_tolerance(PublishedFigure(1), 0.3, FOLDS, rmse) == pytest.approx(0.3 / math.sqrt(10))
    assert default_tolerance(PublishedFigure(1, sd=0.4), 0.3, FOLDS, rmse) == pytest.approx(
        0.4 / math.sqrt(10)
    )
    assert default_tolerance(PublishedFigure(1, decimals=0), 0.3, FOLDS, rmse) == 0.5


def test_one_hold_out_allows_for_the_luck_of_both_runs():
    once = HOLDOUTS.model_copy(update={"count": 1, "scored_rows": 100, "test_rows": 100})
    assert default_tolerance(PublishedFigure(80), math.nan, once, METRICS["accuracy"]) == pytest.approx(2 * 4)


def test_a_splitter_that_makes_folds_is_judged_as_folds_are():
    splitter = FOLDS.model_copy(update={"kind": "splitter"})
    assert default_tolerance(PublishedFigure(80), 9, splitter, METRICS["accuracy"]) == 2


def test_a_tolerance_by_data_set_leaves_the_others_their_default():
    table = {"a": [80], "b": [80]}
    results = made_up.results(table, ["A"], table, table={"tolerance": {"a": 0.3}})
    assert results.summary["tolerance"].tolist() == [0.3, 2]


@pytest.mark.parametrize(
    ("mean", "printed", "decimals", "own_decimals", "exact"),
    [
        (87.84, 87.8, 1, 1, True),
        (87.86, 87.8, 1, 1, False),
        (96.875, 96.88, 2, 2, True),
        (87.8049, 87.8, 3, 1, True),
        (55.63, 56, 1, 0, True),
        (99.6, 100, 1, None, False),
        (99.6, 100, 0, None, True),
        (80, 80, None, None, None),
    ],
)
def test_exact_means_that_our_figure_rounds_to_the_printed_one(mean, printed, decimals, own_decimals, exact):
    figure = PublishedFigure(printed, decimals=decimals, own_decimals=own_decimals)
    assert is_exact(mean, figure) is exact
    assert made_up.results({"a": [mean]}, ["A"], {"a": [figure]}).cells["a", "A"].exact is exact


@pytest.mark.parametrize(("cv", "widens"), [({"folds": 3}, False), ({"holdout": 0.3, "repeats": 3}, True)])
def test_the_legend_says_when_our_own_spread_can_raise_the_tolerance(measure, cv, widens):
    methods = {"NB": {"estimator": "sklearn.naive_bayes.GaussianNB"}}
    results = measure({"datasets": ["iris"], "methods": methods, "cv": cv})
    assert ("raises it" in describe_tolerance(results.record)) == widens
