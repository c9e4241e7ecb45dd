"""The answer: who wins, which margins hold, and whether a column leans."""

import re

import pytest

from arpm_bench.analysis.merging import merge
from arpm_bench.report.folder import read_results
from arpm_bench.report.latex.tables import render_latex, render_leaderboard, render_margins
from arpm_bench.report.markdown import render_markdown
from arpm_bench.report.page import render_notebook
from arpm_bench.report.terminal import print_results
from scripts.leaderboards import without_rivals
from scripts.papers import REFERENCE
from tests import made_up
from tests.report import studies


@pytest.fixture
def said(shown):
    """What the terminal says of results, on one line."""
    return lambda results, **options: " ".join(shown(print_results, results, **options).split())


def test_a_method_does_not_win_by_failing_on_a_data_set(said):
    scores = {"a": [90, 80, 70, 60], "b": [91, 81, 71, 61], "c": ["failed", 80, 70, 60]}
    text = said(made_up.results(scores, "ABCD"))
    assert "over 3 data sets: B (1.67)" in text
    assert "A method that failed takes last place, as on c." in text


def test_a_control_that_failed_is_not_called_ahead(said):
    scores = {name: [90 + i / 10, 70] for i, name in enumerate("abcd")} | {"e": ["failed", 70]}
    text = said(made_up.results(scores, control="A"))
    assert "A is clearly ahead" not in text
    assert "It failed on e" in text


def test_a_rival_that_failed_is_said_to_have_a_margin_on_fewer_sets(said):
    scores = {name: [90 + i / 10, 70] for i, name in enumerate("abcd")} | {"e": [90, "failed"]}
    assert re.search(r"Rival Sets .* B 4 \+20\.", said(made_up.results(scores, control="A")))


def test_an_honest_table_is_told_what_could_not_have_been_seen(said):
    results = studies.rerun()
    text, least = said(results), results.leans["detectable"].min()
    assert "Mine is clearly ahead of SVM; it is not clearly ahead of or behind kNN." in text
    assert f"No column leans, but a lean of less than {least:.1f}" in text
    assert "overstated" not in text


def test_a_column_that_is_too_good_is_named_in_every_format_and_nobody_is_blamed(said):
    results = studies.rerun(better_in_print=2.5)
    assert set(results.summary["verdict"]) <= {"match", "close"}
    for text in (said(results), render_markdown(results), render_notebook(results)):
        assert "Mine leans: against the other columns, it is 2.5 points better as published" in text
        assert "SVM (+4.5 published, +2.1 measured)" in text
        assert "supported, overstated" in text
        assert "procedures differ, and not why" in text
        assert "SVM leans" not in text


@pytest.mark.parametrize(
    ("better_in_print", "methods", "words"),
    [
        (-2.5, ["Mine", "SVM", "kNN"], r"Mine leans: .* 2\.\d points worse as published"),
        (-2.5, ["Mine", "SVM"], "SVM and Mine lean apart: .* Two columns cannot tell which"),
        (2.5, ["Mine"], "With no other column to set it against"),
    ],
)
def test_a_lean_claims_no_more_than_the_columns_can_tell(said, better_in_print, methods, words):
    assert re.search(words, said(studies.rerun(better_in_print, methods)))


def test_two_data_sets_are_too_few_for_a_lean(said):
    scores = {"a": [80, 70], "b": [60, 65]}
    text = said(made_up.results(scores, published=scores))
    assert "It takes 3 data sets" in text
    assert "No column leans" not in text


def test_a_printed_column_is_said_to_come_from_other_splits(said):
    text = said(studies.rerun(methods=["SVM", "kNN"], printed={"Mine": 3}))
    assert "Mine was not run: its published figures come from other splits" in text
    assert "reproduce, which they do in 16 of 16 cells" in text


def test_among_many_rivals_the_terminal_shows_the_top_and_the_controls_neighbours(shown):
    results = studies.rerun(printed={f"R{index}": 4 - index / 10 for index in range(40)})
    methods = list(results.leaderboard["method"])
    own = methods.index("Mine")
    text = shown(print_results, results)
    rows = re.findall(r"(?m)^ +\d+ +(R\d+|Mine|kNN|SVM) ", text)
    assert rows == methods[:10] + methods[own - 2 : own + 3]
    assert f"Mine is in place {own + 1}." in " ".join(text.split())
    assert all(f"| {method} " in render_markdown(results) for method in methods if method != "Mine")


def test_a_run_stored_without_its_rivals_figures_keeps_its_place(said):
    results = without_rivals(studies.rerun(printed={"Best": 9, "Worst": -9}))
    for text in (said(results, verbose=True), render_markdown(results), render_leaderboard(results)):
        assert "Worst" in text
    assert "Highest Elo of 5 methods on 8 data sets: Best." in said(results)


def test_cells_that_the_test_of_leans_sets_aside_are_counted_and_named(said):
    scores = {name: [80 + i, 70 + i**2 / 4] for i, name in enumerate("abcdef")}
    text = said(made_up.results(scores, published=scores | {"c": [40, 71]}))
    assert "No column leans, but" in text
    assert "That test leaves out 1 far-off cell." in text
    assert "from their column's usual gap: A on c." in text


def test_the_best_points_are_the_models_although_its_rivals_come_first(said):
    results = read_results(REFERENCE / "grid-r2svm-random")
    assert next(iter(results.record.config.methods)) == "SVM+RBF"
    text = said(results, best_points=True)
    assert "recurrent" in text
    assert "gamma" not in text


@pytest.mark.parametrize("control", ["A", "B"])
def test_the_caption_of_the_margins_says_why_a_clear_lead_is_inconclusive(control):
    scores = {name: [70, 80 + i / 10] for i, name in enumerate("abcd")} | {"e": [70, "failed"]}
    text = render_margins(made_up.results(scores, control=control))
    assert "B failed on e, so its lead on the other sets does not count." in text


def test_an_overstated_margin_is_given_without_the_cell_that_its_test_left_out(said):
    scores = {name: [80 + i / 10, 80] for i, name in enumerate("abcde")} | {"f": [90, 60]}
    published = {name: [ours + 2, 80] for name, (ours, _) in scores.items()} | {"f": [92, 90]}
    results = made_up.results(scores, published=published, control="A")
    assert "larger than our rerun's over B (by 2.0 points, without f)." in said(results)
    assert "leaves out far-off cells on f" in render_margins(results)


def test_a_mean_rank_over_fewer_rows_than_the_table_says_so():
    scores = {"a": [90, 80], "b": [91, 80], "c": [70, "unavailable"]}
    assert "The mean rank is over the 2 data sets with no missing cell." in render_latex(
        made_up.results(scores)
    )


def test_the_caption_names_a_data_sets_own_seed(measure):
    methods = {"NB": {"estimator": "sklearn.naive_bayes.GaussianNB"}}
    datasets = ["iris", {"name": "wine", "cv": {"seed": 7}}, {"name": "heart", "cv": {"repeats": 1}}]
    results = measure({"datasets": datasets, "cv": {"folds": 2, "seed": 3}, "methods": methods})
    assert "seed 3 (7 for wine)." in render_markdown(results)


def test_a_merge_does_not_lend_the_first_runs_tolerance_to_the_others():
    parts = [
        made_up.results({"a": [80]}, method, published={"a": [84]}, table={"tolerance": tolerance})
        for method, tolerance in {"A": 0.5, "B": 5.0}.items()
    ]
    assert "tolerance to 0.5" in render_markdown(parts[0])
    assert "tolerance to 0.5" not in render_markdown(merge(parts))


def test_the_terminal_names_the_data_sets_that_a_claim_leaves_out(said):
    claims = [{"says": "A wins", "compare": {"method": "A", "is": "better", "than": ["R"]}}]
    results = made_up.results(
        {name: [80] for name in "abc"}, "A", rivals={"R": [70, 70, None]}, claims=claims
    )
    assert "(met on 2 of 2 data sets; without c," in said(results)
