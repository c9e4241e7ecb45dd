"""Results on standard output: the answer first, and then the tables behind it."""

import math
from collections.abc import Callable, Mapping
from typing import IO

import pandas as pd

from arpm_bench.analysis.gate import Drift
from arpm_bench.analysis.ranking import Ranking
from arpm_bench.method import CellKey
from arpm_bench.report.document import Block, Items, Section, Styled, TextTable
from arpm_bench.report.printing import Printer
from arpm_bench.report.sections.ablation import ablation_section
from arpm_bench.report.sections.captions import caption, citation, metric_label, title
from arpm_bench.report.sections.claims import claim_reports, claims_section
from arpm_bench.report.sections.glossary import glossary
from arpm_bench.report.sections.grids import best_points_section, grids_of, grids_section
from arpm_bench.report.sections.headline import headline, summary_sections
from arpm_bench.report.sections.leaderboard import leaderboard_blocks, leaderboard_section
from arpm_bench.report.sections.leans import agreement_section
from arpm_bench.report.sections.margins import margins_section
from arpm_bench.report.sections.notes import cautions, remarks, tracebacks
from arpm_bench.report.sections.provenance import time_section
from arpm_bench.report.sections.scores import ScoreTable, ShownScore, further_tables, score_table
from arpm_bench.report.sections.statistics import (
    findings,
    pairs_blocks,
    ranking_json,
    ranking_of,
    ranks_table,
    statistics_section,
)
from arpm_bench.report.sections.verdicts import deviations_section, tolerance_rule
from arpm_bench.report.wording import counted
from arpm_bench.results.tables import Results

_MOST_REMARKS = 3
_TOP = 10
_MOST_PAIRS = 28

Asides = Mapping[str, Callable[[ShownScore], str]]
"""The figures that stand beside or under a measured one, by their heading."""


def print_results(
    results: Results,
    *,
    verbose: bool = False,
    best_points: bool = False,
    drifts: Mapping[CellKey, Drift] | None = None,
    file: IO[str] | None = None,
) -> None:
    """Print the answer, the tables, and the claims in a line each; with `verbose`, all that the page has.

    The answer is given again at the end if it has scrolled away.
    `best_points` adds those of the largest grid, and `drifts` each cell's figure in a reference run.
    """
    printer, table = Printer(file), score_table(results)
    printer.line(Styled(title(results), bold=True))
    _print_answer(printer, results)
    printer.gap()
    for line in filter(None, [citation(results), caption(results)]):
        printer.line(line)
    _print_scores(printer, table, _asides(table, verbose, drifts or {}), tolerance_rule(results))
    for further in further_tables(results):
        printer.gap()
        printer.line(further.heading)
        _print_scores(printer, further, {})
    if verbose:
        _print_details(printer, results, table)
    else:
        sections = _best_points(results, table) if best_points else summary_sections(results)
        for section in sections:
            printer.section(section)
        _print_claims(printer, results)
    if notes := _notes(results, verbose, most_remarks=1 if best_points else _MOST_REMARKS):
        printer.gap()
        printer.block(Items(notes))
    if printer.has_scrolled:
        printer.gap()
        _print_answer(printer, results)


def print_ranking(
    ranking: Ranking, as_json: bool = False, leaderboard: pd.DataFrame | None = None, verbose: bool = False
) -> None:
    """Print the ranks and tests of `arpm-bench stats`: one screen, or with `verbose` every row and pair."""
    if as_json:
        print(ranking_json(ranking))
        return
    blocks: list[Block] = [" ".join(findings(ranking))]
    if leaderboard is not None:
        blocks += leaderboard_blocks(leaderboard, ranking.control, None if verbose else _TOP)
    if leaderboard is None or (ranking.dropped_datasets and (verbose or len(ranking.mean_ranks) <= _TOP)):
        blocks.append(ranks_table(ranking))
    Printer().blocks([*blocks, *pairs_blocks(ranking, None if verbose else _MOST_PAIRS)])


def _best_points(results: Results, table: ScoreTable) -> list[Section]:
    """Tabulate the best points of the method with the largest grid. The others are its rivals."""
    grids = grids_of(results)
    if not grids:
        return []
    largest = max(grids, key=lambda grid: grid.surface.scores.shape[1])
    return [best_points_section(results, table, largest)]


def _print_answer(printer: Printer, results: Results) -> None:
    for line in headline(results):
        printer.line(Styled(line, bold=True))


def _asides(table: ScoreTable, verbose: bool, drifts: Mapping[CellKey, Drift]) -> Asides:
    """Choose the further figures of each cell. Those that no cell has are left out."""
    unknown = Drift(math.nan, math.nan, math.nan)

    def drift(score: ShownScore) -> Drift:
        return drifts.get((score.cell.dataset, score.cell.method), unknown)

    asides: Asides = {
        "paper": lambda score: score.published,
        "corrected": lambda score: score.corrected if verbose else "-",
        "reference": lambda score: score.format(drift(score).reference),
        "drift": lambda score: score.format(drift(score).change, sign="+"),
    }
    return {name: aside for name, aside in asides.items() if any(aside(s) != "-" for s in table.scores)}


def _print_scores(printer: Printer, table: ScoreTable, asides: Asides, tolerance: str = "") -> None:
    """Print a table in the fullest form that fits the terminal, and its legend."""
    for layout, in_full in ((_beside, True), (_under, True), (_beside, False), (_under, False)):
        laid_out = layout(table, asides, _Padding(table, in_full))
        if printer.fits(laid_out, gap=2 if in_full else 1):
            break
    printer.block(laid_out)
    for verdict in table.verdicts:
        sign = Styled(f"{verdict.sign} ", tone=verdict.tone)
        printer.line(Styled(f"{verdict.words}: {verdict.meaning}", tone="aside"), sign)
    if tolerance:
        printer.line(Styled(tolerance, tone="aside"))
    if in_full and table.marks_legend:
        printer.line(Styled(table.marks_legend, tone="aside"))


class _Padding:
    """Lines up the means of a table, whatever follows them. In full, that includes spreads and marks."""

    def __init__(self, table: ScoreTable, in_full: bool) -> None:
        self._sd = max(len(score.sd) for score in table.scores) if in_full else 0
        self._has_marks = in_full and bool(table.marks_legend)
        self._has_signs = bool(table.verdicts)

    def measured(self, score: ShownScore) -> Styled:
        text = score.mean + self._tail(score.sd, score.mark, score.verdict.sign)
        return Styled(text, score.best, "failed" if score.cell.status == "failed" else score.verdict.tone)

    def aside(self, text: str) -> Styled:
        return Styled(text + self._tail("", "", ""), tone="aside")

    def _tail(self, sd: str, mark: str, sign: str) -> str:
        tail = ""
        if self._sd:
            plus_minus = "±" if sd else " "
            tail += f" {plus_minus} {sd:<{self._sd}}"
        if self._has_marks:
            tail += f" {mark:1}"
        if self._has_signs:
            tail += f" {sign:1}"
        return tail


def _beside(table: ScoreTable, asides: Asides, padding: _Padding) -> TextTable:
    """Lay out a line for each data set, with the further figures in columns of their own."""
    header = ["", *(heading for method in table.methods for heading in (method, *asides))]
    rows = []
    for part in table.by_metric.values():
        rows += _metric_row(table, part, len(header))
        for label, scores in part.rows:
            row: list[Styled | str] = [label]
            for score in scores:
                row.append(padding.measured(score))
                row += [Styled(aside(score), tone="aside") for aside in asides.values()]
            rows.append(row)
    return TextTable(header, rows, "l" + "r" * (len(header) - 1))


def _under(table: ScoreTable, asides: Asides, padding: _Padding) -> TextTable:
    """Lay out a column for each method, with the further figures on lines of their own."""
    rows: list[list[Styled | str]] = []
    for part in table.by_metric.values():
        rows += _metric_row(table, part, 1 + len(table.methods))
        for label, scores in part.rows:
            rows.append([label, *map(padding.measured, scores)])
            for name, aside in asides.items():
                figures = list(map(aside, scores))
                if set(figures) != {"-"}:
                    rows.append([Styled(f"  {name}", tone="aside"), *map(padding.aside, figures)])
    return TextTable(["", *table.methods], rows, "l" + "r" * len(table.methods))


def _metric_row(table: ScoreTable, part: ScoreTable, columns: int) -> list[list[Styled | str]]:
    """Head the rows of one metric, if the table has several."""
    heading = Styled(metric_label(part.scores[0].metric), bold=True)
    return [[heading, *[""] * (columns - 1)]] if table.is_mixed else []


def _print_claims(printer: Printer, results: Results) -> None:
    reports = claim_reports(results)
    if not reports:
        return
    printer.gap()
    measured = [report.findings["measured"] for report in reports]
    shared_gap = measured[0].gap if len(measured) > 1 and len({one.gap for one in measured}) == 1 else ""
    printer.line(Styled(f"Claims (for each, {shared_gap})" if shared_gap else "Claims", bold=True))
    briefs = [report.brief(with_gap=not shared_gap) for report in reports]
    width = max(len(finding.outcome) for finding in measured)
    for report, finding, brief in zip(reports, measured, briefs, strict=True):
        outcome = Styled(f"{report.number:>2}. {finding.outcome:<{width}}  ", tone=finding.tone or "aside")
        printer.line(brief, outcome)
    for text in glossary(results, briefs):
        printer.line(Styled(text, tone="aside"))


def _print_details(printer: Printer, results: Results, table: ScoreTable) -> None:
    sections: list[Section] = [
        leaderboard_section(results),
        margins_section(results),
        deviations_section(results, table),
        claims_section(results),
        agreement_section(results),
        statistics_section(ranking_of(results)),
        ablation_section(results, table),
        *(best_points_section(results, table, grid) for grid in grids_of(results)),
        grids_section(results),
        time_section(results),
    ]
    for section in sections:
        printer.section(section)
    for traceback, cells in tracebacks(results).items():
        printer.gap()
        printer.line(Styled(f"Why {cells} failed", bold=True))
        printer.verbatim(traceback)


def _notes(results: Results, verbose: bool, most_remarks: int) -> list[str]:
    """List the cautions, and the lesser remarks too unless they would bury the answer."""
    notes, lesser = cautions(results), remarks(results, on_cells=verbose)
    if not verbose and tracebacks(results):
        notes.append("--verbose shows the traceback of each failure.")
    if not verbose and len(lesser) > most_remarks:
        lesser = [f"The report and --verbose have {counted(len(lesser), 'note')} on the data."]
    return notes + lesser
