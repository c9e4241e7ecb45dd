"""A study whose data sets have different metrics: its tables, its differences and its curves."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from arpm_bench.analysis.ablation import difference_on, difference_over
from arpm_bench.metrics import own_metric
from arpm_bench.report.markdown import render_markdown
from arpm_bench.report.page import render_notebook
from arpm_bench.report.plots.times import time_charts
from arpm_bench.report.plots.tuning import grid_charts, parameter_chart, parameter_charts, search_charts
from arpm_bench.report.sections.ablation import ablation_rows
from arpm_bench.report.sections.methods import methods_table
from arpm_bench.report.sections.scores import score_table
from arpm_bench.report.terminal import print_results
from tests import made_up
from tests.report import studies


def test_every_format_groups_the_rows_by_metric_and_mentions_the_weights(mixed, shown):
    order = r"(?s)ROC AUC \(\\?%\).*heart.*sonar.*RMSE.*yacht.*houses.*Log loss.*wine.*glass"
    for text in (shown(print_results, mixed, verbose=True), render_notebook(mixed), mixed.to_latex()):
        assert re.search(order, text)
        assert "The rows of houses are weighted" in " ".join(text.split())
    markdown = render_markdown(mixed)
    assert re.search(r"\| heart \| ROC AUC \(%\) ↑ \| \*\*91.2 .*\n\| sonar", markdown)
    assert re.search(r"\| yacht \| RMSE ↓ \| 0.610 .*\| \*\*0.550 ", markdown)


def test_only_figures_on_one_scale_are_averaged(mixed):
    (means,) = re.findall(r"(?m)^Mean & (.*)", mixed.to_latex(spread=False))
    heart, sonar = studies.MIXED["heart"][1], studies.MIXED["sonar"][1]
    printed = [float(re.search(r"\d+\.\d", cell)[0]) for cell in means.split("&")]
    assert printed == pytest.approx(np.mean([heart, sonar], axis=0), abs=0.051)


def test_the_mean_ranks_follow_each_rows_direction(mixed):
    merits = [np.multiply(row, 1 if metric == "roc_auc" else -1) for metric, row in studies.MIXED.values()]
    ranks = stats.rankdata(np.negative(merits), axis=1).mean(axis=0)
    (line,) = re.findall(r"(?m)^Mean rank & (.*)", mixed.to_latex())
    assert re.findall(r"\d\.\d\d", line) == [f"{rank:.2f}" for rank in ranks]
    fitting, prediction = time_charts(mixed)[0].chart.series
    assert [dot.y for dot in fitting.dots] == pytest.approx(ranks)
    assert [
        one.x + other.x for one, other in zip(fitting.dots, prediction.dots, strict=True)
    ] == pytest.approx(np.multiply(studies.SECONDS, 6))


def test_a_method_that_lacks_a_data_set_has_no_mean():
    results = made_up.results({"a": [90, 70], "b": ["failed", 60], "c": ["unavailable"] * 2})
    assert r"Mean & \multicolumn{1}{c}{$-$} & \multicolumn{1}{c}{65.0} \\" in studies.ReportedResults.of(
        results
    ).to_latex(spread=False)


def test_a_difference_has_the_interval_of_the_corrected_t_test(mixed):
    ours, theirs = (mixed.fold_scores["yacht", method] for method in ("Forest", "Mine"))
    low, high = stats.ttest_rel(ours, theirs).confidence_interval(0.9)
    widening = np.sqrt(1 + len(ours) * mixed.record.datasets["yacht"].test_share)
    found = difference_on(mixed, "yacht", "Forest", "Mine")
    assert (found.size, found.reach) == pytest.approx((0.39, widening * (high - low) / 2))
    assert rf"\textbf{{+0.390$\pm${found.reach:.3f}}}" in mixed.to_latex("ablation")


def test_a_difference_is_bold_exactly_where_the_score_is_marked():
    random = np.random.default_rng(0)
    scores = {f"set{i}": random.normal([[80], [82]], 1, (2, 4)).tolist() for i in range(40)}
    scores |= {"same": [[80.1, 70.3] * 2] * 2, "steady": [[80, 70] * 2, [81, 71] * 2]}
    results = made_up.results(scores, control="A")
    table = score_table(results)
    marked = [bool(row[1].mark) for _, row in table.rows]
    assert [row.differences[0].bold for row in ablation_rows(results, table) if not row.is_mean] == marked
    assert 5 < sum(marked) < 35


def test_the_ablation_keeps_the_chosen_methods(mixed):
    def cells(**options):
        (row,) = re.findall(r"(?m)^yacht & (.*) \\\\", mixed.to_latex("ablation", **options))
        return row.split(" & ")

    every = dict(zip(studies.METHODS, cells(), strict=True))
    assert cells(methods=["SVM", "No gates"]) == [every[name] for name in ("Mine", "SVM", "No gates")]


def test_curves_are_numbered_in_the_configs_order(mixed):
    costs = mixed.curves[mixed.curves["parameter"] == "C"]
    curves = pd.concat([costs.assign(parameter="gamma"), costs])
    charts = parameter_charts(replace(mixed, curves=curves))
    assert {one.name: one.chart.x_label for one in charts} == {"curve-5-1": "C", "curve-5-2": "gamma"}


def test_the_search_curve_names_the_methods_that_it_leaves_out(mixed):
    assert search_charts(mixed)[0].caption.endswith("left out: No gates, Linear, kNN, Forest and Boosting.")


def test_tied_methods_are_named_at_both_their_times():
    results = made_up.results({"a": [70, 70, 90]}, "ABC")
    results = replace(results, times=results.times.assign(seconds=[2.0, 3, 4], predict_seconds=1.0))
    fitting, prediction = time_charts(results)[0].chart.series
    assert [dot.label for dot in (*fitting.dots, *prediction.dots)] == ["A", "B", "C", "A", "B", ""]


def test_the_time_plot_says_when_its_times_leave_out_a_data_set_that_is_ranked():
    results = made_up.results({"a": [70, 80], "b": [70, 80], "c": [90, "failed"]})
    (plot,) = time_charts(results)
    assert [dot.y for dot in plot.chart.series[0].dots] == pytest.approx([5 / 3, 4 / 3])
    assert "The times are of the 2 data sets with no missing cell." in plot.caption


def test_a_mean_difference_is_the_margin_seen_from_the_other_side():
    results = studies.rerun()
    margin = results.margins.set_index("rival").loc["SVM"]
    found = difference_over(results, list(results.record.datasets), "SVM", "Mine")
    assert (-found.size - found.reach, -found.size + found.reach) == pytest.approx((margin.low, margin.high))


def test_a_curve_on_one_data_set_is_its_mean_and_standard_error(mixed):
    _, svm = search_charts(mixed, ["yacht"])[0].chart.curves
    folds = mixed.fold_scores["yacht", "SVM"]
    assert svm.x == tuple(range(1, 9))
    assert (svm.y[0], svm.y[-1], svm.band[-1]) == pytest.approx((4.4, 2.2, stats.sem(folds)))


def test_a_curve_over_several_metrics_is_of_relative_errors(mixed):
    chart = parameter_chart(mixed, "SVM", "C").chart
    errors = np.array([2, 1.25, 1, 1.25, 2])
    assert (chart.y_label, chart.log_x) == ("Relative test error", True)
    assert chart.curves[0].y == pytest.approx(errors / errors.mean())


def test_a_value_that_failed_on_one_split_is_left_off_the_curve(mixed):
    curves = mixed.curves.copy()
    curves.loc[curves.index[(curves["parameter"] == "C") & (curves["value"] == "100")][0], "score"] = np.nan
    (curve,) = parameter_chart(replace(mixed, curves=curves), "SVM", "C").chart.curves
    assert list(curve.x) == studies.COSTS[:-1]


def test_a_grid_of_one_parameter_is_a_curve():
    entries = {"A": {"grid": {"kernel": ["rbf", "poly", "linear"]}, "select": "best"}}
    (captioned,) = grid_charts(made_up.results({"a": [80, 70], "b": [60, 70]}, entries=entries))
    assert dict(zip(captioned.chart.x_ticks, captioned.chart.curves[0].y, strict=True)) == {
        "rbf": 68,
        "poly": 69,
        "linear": 70,
    }


def test_a_metric_of_ones_own_keeps_its_name_and_direction(shown):
    cost = own_metric("sklearn.metrics.hamming_loss", name="cost_$", needs="labels", better="lower")
    scores = {name: [[1.0 + i] * 4, [2.5 + i] * 4, [4.0 + i] * 4] for i, name in enumerate("abc")}
    study = made_up.study(scores, "ABC", control="A")
    config = study.config.model_copy(update={"metric": cost.name})
    study = replace(study, config=config, own_metrics={cost.name: cost})
    cells = [made_up.cell(name, *pair) for name in scores for pair in zip("ABC", scores[name], strict=True)]
    results = made_up.tabulate(study, {name: made_up.dataset(name) for name in scores}, cells, {})
    text = " ".join(shown(print_results, results, verbose=True).split())
    assert "Best mean rank by cost_$ over 3 data sets: A (1.00)" in text
    assert "cost_$ (lower is better)" in text
    assert "Margins need the `perfect` figure of cost_$" in text
    assert "Improvability" not in text
    assert "nan" not in text.lower()


@pytest.mark.parametrize(
    ("cv", "words"),
    [
        ({}, "5 inner folds"),
        ({"inner": {"folds": 3}}, "3 inner folds"),
        ({"inner": {"holdout": 0.2}}, "one inner"),
    ],
)
def test_the_appendix_gives_the_search_space_and_the_budget(cv, words):
    grid = {"C": {"base": 2, "from": -5, "to": 5, "step": 2}, "kernel": ["rbf", "poly"]}
    entries = {"A": {"grid": grid, "params": {"C": 3, "tol": 0.1}}}
    _, _, fixed, space, budget = methods_table(made_up.results({"a": [1, 2]}, entries=entries, cv=cv)).rows[0]
    assert (fixed, space) == ("tol=0.1", "C: 2^-5 to 2^5, exponent in steps of 2; kernel: rbf, poly")
    assert budget.startswith(f"12 settings; chosen on {words}")


def test_a_long_name_on_a_page_may_break_between_its_parts_and_stays_text():
    page = render_notebook(made_up.results({"oocytes_merluccius_<b>": [80, 70], "short_name": [60, 70]}))
    assert ">oocytes_<wbr>merluccius_&lt;b&gt;</th>" in page
    assert ">short_name</th>" in page
