"""Each table of a run as LaTeX: the scores, the leaderboard, the margins, the ablation and the methods."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from arpm_bench.analysis.ranking import Ranking
from arpm_bench.report.document import Styled, TextTable
from arpm_bench.report.latex.floats import Tabular, centred, render_floats
from arpm_bench.report.latex.layout import DEFAULT_LAYOUT, TableLayout
from arpm_bench.report.latex.matrix import ROWS_IN_A_FLOAT, Line, evenly, render_matrix
from arpm_bench.report.latex.methods import render_methods
from arpm_bench.report.latex.text import escape, figure_text
from arpm_bench.report.sections.ablation import ablation_legend, ablation_rows, other_methods, with_variants
from arpm_bench.report.sections.captions import caption, metric_label, title
from arpm_bench.report.sections.leaderboard import has_leaderboard, leaderboard_legend, leaderboard_table
from arpm_bench.report.sections.margins import margins_legend, margins_section, printed_headline
from arpm_bench.report.sections.methods import methods_table
from arpm_bench.report.sections.notes import tuned_on_test
from arpm_bench.report.sections.scores import (
    ScoreTable,
    ShownScore,
    further_tables,
    score_table,
    with_decimals,
)
from arpm_bench.report.sections.statistics import ranking_of
from arpm_bench.report.wording import counted, number, sentence
from arpm_bench.results.tables import Results


def render_latex(results: Results, layout: TableLayout = DEFAULT_LAYOUT) -> str:
    """Write the table of the main metrics, and one for each further metric."""
    table = _as_chosen(score_table(results), layout)
    ranking = ranking_of(results)
    ranks = [ranking.mean_ranks.get(method, math.nan) for method in table.methods] if ranking else []
    lines = _score_lines(table, layout, ranks)
    sentences = [sentence(title(results)), caption(results), _legend(table, layout), tuned_on_test(results)]
    if ranking and layout.means:
        sentences += rank_notes(ranking)
    methods = _labels(results, table.methods)
    parts = [render_matrix(methods, lines, _joined(sentences), _label(results), layout)]
    for further in (_as_chosen(one, layout) for one in further_tables(results)):
        text = f"{further.heading}, for the same fitted models. {_legend(further, layout)}"
        label = _label(results, further.scores[0].metric.name)
        parts.append(render_matrix(methods, _score_lines(further, layout), text, label, layout))
    return "\n".join(parts)


def render_ablation(results: Results, layout: TableLayout = DEFAULT_LAYOUT) -> str:
    """Write each method's differences from the control. Empty if there are none."""
    table = _as_chosen(score_table(results), layout)
    if layout.ablation:
        table = with_variants(table, layout.ablation)
    rows = [row for row in ablation_rows(results, table) if layout.means or not row.is_mean]
    if not rows:
        return ""
    lines = []
    for row in rows:
        cells = [
            figure_text(row.control_score),
            *(figure_text(gap.text, gap.bold) for gap in row.differences),
        ]
        lines.append(Line(row.label, cells, metric_label(row.metric) if table.is_mixed else "", row.is_mean))
    methods = _labels(results, [str(table.control), *other_methods(table)])
    text = _joined([sentence(table.heading), ablation_legend(table, rows), tuned_on_test(results)])
    return render_matrix(methods, lines, text, _label(results, "ablation"), layout)


def render_leaderboard(results: Results, layout: TableLayout = DEFAULT_LAYOUT) -> str:
    """Write the leaderboard. Empty if there is none."""
    if not has_leaderboard(results):
        return ""
    board, control = results.leaderboard, results.record.config.control
    notes = _joined([printed_headline(results), tuned_on_test(results)])
    labels = dict(zip(board["method"], _labels(results, list(board["method"])), strict=True))
    return leaderboard_floats(board, control, labels, notes, _label(results, "leaderboard"), layout)


def leaderboard_floats(
    board: pd.DataFrame,
    marked: str | None,
    labels: Mapping[str, str],
    notes: str,
    label: str,
    layout: TableLayout = DEFAULT_LAYOUT,
) -> str:
    """Write any leaderboard. `labels` has each method's name in LaTeX, and `notes` ends the caption."""
    table = leaderboard_table(board, marked)
    names = [
        labels[method] + escape(row[1].text.removeprefix(method))
        for method, row in zip(board["method"], table.entries, strict=True)
    ]
    opening = f"Leaderboard over {counted(int(board['datasets'].max()), 'data set')}"
    bold = f", with {marked} in bold" if marked in labels else ""
    text = _joined([f"{opening}{bold}.", leaderboard_legend(board), notes])
    return _listing(table, names, text, label, layout)


def render_margins(results: Results, layout: TableLayout = DEFAULT_LAYOUT) -> str:
    """Write the control's margins. Empty if there are none."""
    for table in margins_section(results).blocks:
        if isinstance(table, TextTable):
            names = _labels(results, [row[0].text for row in table.entries])
            text = _joined([margins_legend(results), printed_headline(results), tuned_on_test(results)])
            return _listing(table, names, text, _label(results, "margins"), layout)
    return ""


def render_appendix(results: Results, layout: TableLayout = DEFAULT_LAYOUT) -> str:
    """Write the methods, with their search spaces and budgets."""
    table = methods_table(results)
    names = _labels(results, [row[0].text for row in table.entries])
    return render_methods(table, names, _label(results, "methods"), layout)


TABLES: Mapping[str, Callable[[Results, TableLayout], str]] = {
    "table": render_latex,
    "leaderboard": render_leaderboard,
    "margins": render_margins,
    "ablation": render_ablation,
    "methods": render_appendix,
}
"""By the stem of their file."""


def rank_line(ranks: Sequence[float]) -> Line:
    """Make the line of mean ranks, in which NaN is a method that was not ranked."""
    return Line("Mean rank", _best_in_bold(ranks, 2, sign=-1), is_summary=True)


def rank_notes(ranking: Ranking) -> list[str]:
    """Say how the line of mean ranks treats failed and missing cells, if there are any."""
    notes = ["A method that failed takes the last rank."] if ranking.failed else []
    if ranking.dropped_datasets:
        notes.append(f"The mean rank is over the {counted(ranking.n, 'data set')} with no missing cell.")
    return notes


def _best_in_bold(figures: Sequence[float], decimals: int, sign: int) -> list[str]:
    """Typeset the figures of a summary, each in the middle of its column."""
    known = [figure for figure in figures if not math.isnan(figure)]
    best = number(max(known, key=lambda figure: sign * figure), decimals) if len(known) > 1 else ""
    texts = [number(figure, decimals) for figure in figures]
    return [centred(figure_text(text, text == best)) for text in texts]


def _as_chosen(table: ScoreTable, layout: TableLayout) -> ScoreTable:
    return table if layout.decimals is None else with_decimals(table, layout.decimals)


def _legend(table: ScoreTable, layout: TableLayout) -> str:
    return table.legend if layout.spread else table.legend_without_spread


def _score_lines(table: ScoreTable, layout: TableLayout, ranks: Sequence[float] = ()) -> list[Line]:
    """Make a line for each data set, the mean of a metric's where that has a meaning, and the mean ranks.

    Cells are padded, so that the means of a column line up.
    """
    lines = []
    for metric, part in table.by_metric.items():
        group = metric_label(metric) if table.is_mixed else ""
        widths = _sd_widths(part, layout)
        for name, scores in part.rows:
            cells = [_cell(score, width) for score, width in zip(scores, widths, strict=True)]
            lines.append(Line(name, cells, group))
        if layout.means and part.means:
            means = _best_in_bold(part.means, part.scores[0].decimals, metric.sign)
            lines.append(Line("Mean", means, group, is_summary=True))
    if layout.means and ranks:
        lines.append(rank_line(ranks))
    return lines


def _sd_widths(table: ScoreTable, layout: TableLayout) -> list[int]:
    """Count the characters of each method's longest standard deviation."""
    if not layout.spread:
        return [0] * len(table.methods)
    if layout.transpose:
        return [max(len(score.sd) for score in table.scores)] * len(table.methods)
    columns = zip(*(scores for _, scores in table.rows), strict=True)
    return [max(len(score.sd) for score in column) for column in columns]


def _cell(score: ShownScore, sd_width: int) -> str:
    """Typeset a score with its mark, and then pad it. A width of 0 leaves out the standard deviation."""
    text, padding = figure_text(score.mean, score.best), ""
    if sd_width and score.sd:
        text += rf"$\pm${score.sd}"
        padding = "0" * (sd_width - len(score.sd))
    elif sd_width:
        padding = rf"$\pm$.{'0' * (sd_width - 1)}"
    if score.mark:  # It hangs into the gap after the column, so that the table is no wider for it.
        text += rf"\makebox[0pt][l]{{\textsuperscript{{{escape(score.mark)}}}}}"
    return rf"{text}\phantom{{{padding}}}" if padding else text


def _listing(table: TextTable, names: Sequence[str], text: str, label: str, layout: TableLayout) -> str:
    """Write a table that has a row for each method. `names` are the methods in LaTeX."""
    rows = [[_entry(entry) for entry in row] for row in table.entries]
    for row, entries, name in zip(rows, table.entries, names, strict=True):
        row[table.name_column] = rf"\textbf{{{name}}}" if entries[table.name_column].bold else name
    header = [escape(heading) for heading in table.header]
    pieces = [rows] if layout.bare else evenly(rows, ROWS_IN_A_FLOAT)
    return render_floats([Tabular(table.align, header, [piece]) for piece in pieces], text, label, layout)


def _entry(entry: Styled) -> str:
    return figure_text(entry.text, entry.bold)


def _labels(results: Results, methods: Sequence[str]) -> list[str]:
    """Name methods in LaTeX: by their `latex` key as it was written, or else by their name as text."""
    own = {name: entry.latex for name, entry in results.record.config.methods.items() if entry.latex}
    return [f"{{{own[method]}}}" if method in own else escape(method) for method in methods]


def _label(results: Results, suffix: str = "") -> str:
    return "-".join(re.sub(r"[^A-Za-z0-9]+", "-", part) for part in (results.record.name, suffix) if part)


def _joined(sentences: Sequence[str]) -> str:
    return " ".join(filter(None, sentences))
