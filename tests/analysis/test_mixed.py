"""Runs whose data sets have different metrics, or a metric of the user's own."""

import math

import pytest

from arpm_bench.analysis.merging import merge
from arpm_bench.analysis.ranking import ranking_of_run
from arpm_bench.analysis.verdicts import describe_tolerance, drift_limit
from arpm_bench.errors import InputError
from arpm_bench.metrics import own_metric
from arpm_bench.results.folder import read_whole, write_folder
from tests import made_up

METRICS = {"a": "roc_auc", "b": "rmse", "c": "rmse"}
SCORES = {"a": [90, 80], "b": [100, 120], "c": [10, 11]}
WORST = own_metric("sklearn.metrics.max_error", name="worst", needs="values", better="lower")


def mixed(scores=SCORES, **config):
    return made_up.results(scores, **{"metrics": METRICS} | config)


def outcome(rule, **config):
    claims = mixed(claims=[{"says": "so", **rule}], **config).claims
    return claims["outcome"].iloc[-1], claims["detail"].iloc[-1]


def test_each_row_is_judged_as_it_would_be_in_a_run_of_its_own():
    published = {"a": [91, 70], "b": [101, 160], "c": [10, 11]}
    together = mixed(published=published)
    for name, metric in METRICS.items():
        alone = mixed({name: SCORES[name]}, published={name: published[name]}, metrics={name: metric})
        assert [repr(together.cells[key]) for key in alone.cells] == list(map(repr, alone.cells.values()))
    assert list(together.summary["metric"]) == ["roc_auc"] * 2 + ["rmse"] * 4
    assert "one point for ROC AUC, 2% of the figure for RMSE" in describe_tolerance(together.record)
    with pytest.raises(InputError, match="several metrics: roc_auc, rmse"):
        _ = together.metric


def test_ranks_and_claims_follow_each_rows_direction():
    assert ranking_of_run(mixed()).mean_ranks == {"A": 1, "B": 2}
    assert outcome({"compare": {"method": "A", "is": "better", "than": ["B"]}})[0] == "holds"


def test_the_unit_of_a_target_does_not_sway_wilcoxons_test():
    def rank_sum(unit):
        scores = {"a": [90, 80], "b": [[101 * unit] * 4, [100 * unit] * 4], "c": [10, 11]}
        return ranking_of_run(mixed(scores)).pairs[0].wilcoxon_t

    assert rank_sum(1) == rank_sum(1e6) == 1


@pytest.mark.parametrize(
    "rule",
    [
        {"compare": {"method": "A", "is": "better", "than": ["B"], "across": "mean"}},
        {"compare": {"method": "A", "is": "not_worse", "than": ["B"], "within": 1}},
        {"threshold": {"method": "A", "at_most": 100}},
    ],
)
def test_no_claim_puts_figures_of_different_metrics_together(rule):
    found, detail = outcome(rule)
    assert found == "undefined"
    assert "different metrics (roc_auc, rmse)" in detail
    assert outcome(rule | {"datasets": ["b", "c"]})[0] == "holds"


def test_a_metric_of_ones_own_asks_for_its_tolerances():
    metrics = dict.fromkeys(SCORES, WORST)
    rule = {"compare": {"method": "A", "is": "not_worse", "than": ["B"]}}
    assert outcome(rule, metrics=metrics) == (
        "undefined",
        "worst has no default tolerance; give the claim `within`",
    )
    assert drift_limit(1, 100, WORST) is None


def test_a_folder_opens_without_the_code_of_its_metric(tmp_path):
    write_folder(mixed(metrics=METRICS | {"c": WORST}), tmp_path, {})
    results = read_whole(tmp_path)
    metric = results.metric_of("c")
    assert (metric.name, metric.better, metric.scorer) == ("worst", "lower", None)
    assert list(results.leaderboard["mean_rank"]) == [1, 2]
    assert math.isnan(results.leaderboard["improvability"][0])


def test_mixed_runs_merge_only_if_each_data_set_has_one_metric():
    merged = merge([mixed(), mixed(methods=("C", "D"))])
    assert list(merged.summary["metric"]) == ["roc_auc"] * 4 + ["rmse"] * 8
    with pytest.raises(InputError, match="it holds mae on c, not rmse"):
        merge([mixed(), mixed(methods=("C", "D"), metrics=METRICS | {"c": "mae"})])
