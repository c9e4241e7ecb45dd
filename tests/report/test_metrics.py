"""Every format under other metrics and protocols than accuracy by folds."""

import re

import pytest

from arpm_bench.published.figure import PublishedFigure
from arpm_bench.report.latex.tables import render_latex
from arpm_bench.report.markdown import render_markdown
from arpm_bench.report.page import render_notebook
from arpm_bench.report.plots.agreement import published_charts
from arpm_bench.report.plots.times import time_charts
from arpm_bench.report.sections.captions import caption
from arpm_bench.report.sections.scores import score_table
from arpm_bench.report.terminal import print_results
from arpm_bench.results.cells import ReadingResult
from tests import made_up


@pytest.fixture(scope="module")
def rmse():
    scores = {"wine": [0.4612, 0.35, 0.7], "houses": [1204.4, 900, 1800]}
    published = {"wine": [PublishedFigure(0.46, None, 2, 2), 0.6, 0.4], "houses": [1200, None, None]}
    fields = {"A": {"also": {"r2": (0.002, 0.004, 0.002, 0.004)}}, "B": {"also": {"r2": (-0.5,) * 4}}}
    return made_up.losses(scores, "ABC", published, control="A", also=["r2"], fields=fields)


def test_the_lowest_rmse_is_bold_and_marked_better_than_the_control(rmse):
    markdown = render_markdown(rmse)
    assert "| wine | 0.461 ± 0.012 | **0.350 ± 0.009 ◦** | 0.700 ± 0.018 • |" in markdown
    assert "| houses | 1204 ± 31 | **900 ± 23 ◦** | 1800 ± 46 • |" in markdown
    (row,) = (line.split("&")[1:] for line in render_latex(rmse).splitlines() if "0.461" in line)
    found = [[word for word in ("textbf", "circ", "bullet") if word in cell] for cell in row]
    assert found == [[], ["textbf", "circ"], ["bullet"]]
    assert "<b>0.350</b>" in render_notebook(rmse)


def test_a_lower_rmse_is_called_better(rmse, shown):
    cells = [
        "0.461 (0.46) exact match",
        "**0.350 (0.600) lower (better)**",
        "**0.700 (0.400) higher (worse)**",
    ]
    assert " | ".join(cells) in render_markdown(rmse)
    assert "2 do not: 1 higher (worse), 1 lower (better)." in shown(print_results, rmse)
    assert '<td class="better"><div><b>0.350' in render_notebook(rmse)


def test_no_format_speaks_of_points_or_percent(rmse, shown):
    for text in (shown(print_results, rmse, verbose=True), render_markdown(rmse), render_latex(rmse)):
        assert "RMSE (lower is better)" in text
        assert not re.search(r"\bpoints?\b|percent|\(%\)", text)


def test_a_further_metric_has_its_own_table_and_direction(rmse, shown):
    assert "| wine | **0.003 ± 0.001** | -0.500 ± 0.000 | - |" in render_markdown(rmse).partition("## R²")[2]
    assert "not tested against A" in render_markdown(rmse).partition("## R²")[2].splitlines()[0]
    assert "tab:trial-r2" in render_latex(rmse)
    assert "-0.500" in shown(print_results, rmse)


def test_figures_do_not_mix_the_scales_of_data_sets(rmse):
    assert published_charts(rmse)[0].chart.log_x
    (dots,) = (series.dots for series in time_charts(rmse)[0].chart.series)
    assert {dot.label: dot.y for dot in dots} == {"A": 2, "B": 1, "C": 3}


def test_one_extreme_figure_does_not_spoil_its_row():
    (_, row), (_, other) = score_table(made_up.losses({"a": [1e-14, 12.5], "b": [0.46, 3e12]})).rows
    assert [score.mean for score in row + other] == ["1.00e-14", "12.500", "0.460", "3.00e+12"]


def test_a_data_set_with_its_own_protocol_is_named():
    cells = [made_up.cell(name, "A", 80) for name in "ab"]
    cells.append(made_up.cell("c", "A", 80, protocol={"description": "20 hold-outs"}))
    datasets = {name: made_up.dataset(name) for name in "abc"}
    results = made_up.tabulate(made_up.study("abc", "A"), datasets, cells, {})
    assert "by 4-fold stratified cross-validation (for c, by 20 hold-outs)" in caption(results)


def test_what_is_left_out_or_flattered_is_said(shown):
    fields = {"B": {"tuned_on_test": True, "notes": ("no bias correction, since the scores are pooled",)}}
    protocol = {"test_share": None, "no_t_test": "there is one split"}
    results = made_up.results({"a": [80, 70]}, control="A", protocol=protocol, fields=fields)
    for text in (shown(print_results, results, verbose=True), render_markdown(results)):
        assert "No t-test on a: there is one split." in text
        assert "B on a: no bias correction" in text
        assert "Test rows took part in tuning B" in text
    assert "Test rows took part in tuning B" in render_latex(results)


def test_a_deviation_shows_its_reading_and_whether_that_fits():
    entry = {"dataset": "a", "verdict": "lower", "reading": "unscaled", "reason": "So."}
    deviations = [entry | {"method": method} for method in "AB"]
    readings = [ReadingResult("a", method, "unscaled", 79.5, 0.5, method == "A", False) for method in "AB"]
    results = made_up.results(
        {"a": [70, 70]}, published={"a": [80, 80]}, deviations=deviations, readings=readings
    )
    text = render_markdown(results)
    assert "| a | A | 70.0 | 80.0 | 79.5 | 2.0 | lower (worse) | Reading that fits: unscaled. So. |" in text
    assert "| Lead: unscaled. So. |" in text
    assert "Another reading of the paper fits 1 of those, and might explain 1 more." in text
    assert not re.search(r"(?i)\bcause", text)
