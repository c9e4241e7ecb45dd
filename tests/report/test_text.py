"""The terminal and Markdown."""

import html
import math
import re
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from arpm_bench.analysis.gate import judge
from arpm_bench.analysis.ranking import rank_methods
from arpm_bench.published.scores import read_directed_scores
from arpm_bench.report.document import Command, TextTable
from arpm_bench.report.markdown import render_block, render_markdown
from arpm_bench.report.sections.provenance import repeat_section
from arpm_bench.report.terminal import print_ranking, print_results
from arpm_bench.report.wording import out_of, shift
from arpm_bench.results.folder import read_results
from arpm_bench.text import value_text
from tests import made_up
from tests.conftest import ROOT

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def one_line(text):
    return " ".join(text.split())


def test_the_terminal_shows_names_as_typed_and_leads_with_the_answer(shown, awkward):
    text = shown(print_results, awkward)
    assert all(name in text for name in made_up.AWKWARD_NAMES)
    assert re.search(r"wine +70.0 ± 2.6 • < .*\n +paper +80.0 +75.0 +72.0", text)
    assert "Failed, C on sonar" in text
    answer, _, rest = one_line(text).partition(" Published figures: paper.csv")
    assert rest
    assert answer.endswith(
        "4 of 5 published cells reproduce: 4 match. 1 does not: 1 lower (worse). "
        "Other cells: 6 unpublished, 1 failed, 3 unavailable. This run settles no claim."
    )


def test_verbose_has_what_the_default_leaves_out(shown, awkward):
    brief, full = (one_line(shown(print_results, awkward, verbose=verbose)) for verbose in (False, True))
    for words in (
        "73.5",
        "Friedman",
        "-1 & <script>x",
        "wine 75.0 73.5 3 <i>",
        "p 0.00 (fixed at 3) 2.00 (fixed at 1)",
    ):
        assert (words in brief, words in full) == (False, True)


def test_the_papers_grid_defines_its_terms_and_repeats_the_answer_that_has_scrolled_away(shown):
    text = shown(print_results, read_results(ROOT / "results/reference/r2"), best_points=True)
    assert one_line(text).count("published cells reproduce") == 2
    assert max(map(len, text.splitlines())) <= 80
    assert "d: the number of features" in one_line(text)
    assert "R2SVM: the best of 640" in text
    assert not re.search(r"\b2?T\b", text)


def test_a_claim_that_the_run_does_not_settle_neither_holds_nor_fails(shown):
    scores = {name: [60 + i, 70 + i**2] for i, name in enumerate("abcd")}
    claim = {"says": "Both rise", "spearman": {"x": "`A`", "y": "`B`"}}
    results = made_up.results(scores, published=scores, declared=list("abcdefg"), claims=[claim])
    for text in (one_line(shown(print_results, results)), render_markdown(results)):
        assert "this run has only 4 of the claim's 7 data sets; rho = 1.000" in text
        assert not re.search("fails|holds", text)


def test_the_end_of_an_interval_shows_its_side_of_zero():
    points = [shift(value, relative=False) for value in (1.26, -0.04, 0.0021, -1e-15)]
    shares = [shift(value, relative=True) for value in (0.126, -0.0004, math.nan)]
    assert points + shares == ["+1.3", "-0.04", "+0.002", "+0.0", "+13%", "-0.04%", "-"]


@pytest.mark.parametrize(
    ("study", "commands"),
    [
        (None, ["arpm-bench run trial.yaml"]),
        ({"config": "trial.yaml"}, ["arpm-bench check FOLDER", "arpm-bench run trial.yaml"]),
        ({"unstorable": ["methods.A"]}, []),
    ],
)
def test_only_a_folder_that_holds_its_study_is_said_to_rerun(awkward, study, commands):
    results = replace(awkward, manifest=awkward.manifest | ({"study": study} if study else {}))
    shown = [block.text for block in repeat_section(results).blocks if isinstance(block, Command)]
    assert [text for text in shown if text.startswith("arpm-bench")] == commands


def test_large_counts_are_written_alike():
    assert out_of(3600, 3600, "cell") == "3,600 of 3,600 cells"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (math.exp(-7), "e^-7"),
        (2.0**-15, "2^-15"),
        (0.125, "0.125"),
        (32768.0, "32768"),
        (1e-5, "1e-05"),
        (0.37142857, "0.3714"),
    ],
)
def test_a_parameter_is_written_as_its_grid_was(value, text):
    assert value_text(value) == text


def test_the_table_shows_the_reference_and_the_drift(shown):
    results, reference = made_up.results({"a": [80, 70]}), made_up.results({"a": [80, 71.5]})
    text = one_line(shown(print_results, results, drifts=judge(results, against=reference).drifts))
    assert "A reference drift B reference drift" in text
    assert "a 80.0 ± 2.6 80.0 +0.0 70.0 ± 2.6 71.5 -1.5" in text


def test_a_wide_table_fits_80_columns_and_loses_no_cell(shown):
    methods = [f"method number {i}" for i in range(12)]
    text = shown(print_results, made_up.results({"a": [50.5 + i for i in range(12)]}, methods))
    assert max(map(len, text.splitlines())) <= 80
    assert re.findall(r"\d\d\.5", text) == [f"{50.5 + i}" for i in range(12)]


def test_a_name_cannot_steer_the_terminal(shown):
    assert r"a\x1b[2Jb" in shown(print_results, made_up.results({"a": [80]}, ["a\x1b[2Jb"]))


def test_flags_that_changed_the_protocol_are_named(shown):
    results = made_up.results({"a": [80, 70]}, changes=("repeats 1, not 10",))
    for text in (shown(print_results, results), render_markdown(results)):
        assert "The protocol was changed: repeats 1, not 10." in text


def test_a_data_sets_oddities_stand_under_the_table(shown):
    odd = replace(made_up.dataset("a"), oddities=("keeps an id column",))
    results = made_up.tabulate(made_up.study(["a"], ["A"]), {"a": odd}, [made_up.cell("a", "A", 80)], {})
    for text in (shown(print_results, results), render_markdown(results)):
        assert "- a: keeps an id column." in text


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"A": [1, 2], "B": [1, 2], "C": [1, 2]}, "no differences"),
        ({"A": range(6), "B": range(0, 60, 10)}, "0 won, 1 tied, 5 lost; Wilcoxon's rank sum 0.5"),
        ({"A": [1, 2, 3], "B": [2, 3, 1], "C": [3, 4, 2]}, "too few data sets"),
        ({"A": [1, 2, None], "B": [2, 3, 1]}, "2 methods on 2 data sets"),
    ],
)
def test_statistics_in_words(shown, table, words):
    assert words in one_line(shown(print_ranking, rank_methods(pd.DataFrame(table).rename(index=str))))


@given(st.text("ab1 *_`[]()<>|\\&#~!-+.;:/", min_size=1, max_size=10).map(one_line).filter(bool))
def test_markdown_shows_any_text_as_typed(text):
    for block, tag in ((text, "p"), (TextTable(["x"], [[text]], "l"), "td")):
        (inner,) = re.findall(rf"<{tag}[^>]*>(.*)</{tag}>", MARKDOWN.render(render_block(block)))
        assert "<" not in inner
        assert html.unescape(inner) == text


def test_table_md(awkward):
    page = MARKDOWN.render(render_markdown(awkward))
    assert all(f">{html.escape(name)}</th>" in page for name in made_up.AWKWARD_NAMES)
    for part in (
        "<strong>91.0 ± 2.6 ◦</strong>",
        "<strong>70.0 (80.0) lower (worse)</strong>",
        ">73.5<",
        "the best of 6",
        "Friedman",
    ):
        assert part in page


def test_the_tools_own_tables_read_back(written, tmp_path):
    first_table = re.search(r"(?m)(^\|.*\n)+", (written / "table.md").read_text(encoding="utf-8"))[0]
    (tmp_path / "t.md").write_text(first_table, encoding="utf-8")
    for path in (written, tmp_path / "t.md"):
        assert read_directed_scores(path).figures.loc["iris"].to_dict() == dict(
            zip([*made_up.AWKWARD_NAMES, "C"], [91, 70, 80], strict=True)
        )
