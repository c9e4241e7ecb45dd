"""Results on standard output. The answer comes last, where the eye lands."""

import math
from collections.abc import Callable, Mapping
from typing import IO

from arpm_bench.analysis.gate import Drift
from arpm_bench.analysis.ranking import Ranking
from arpm_bench.report.document import Items, Section, Styled, TextTable
from arpm_bench.report.printing import Printer
from arpm_bench.report.sections.claims import claim_reports, claims_section
from arpm_bench.report.sections.glossary import glossary
from arpm_bench.report.sections.grids import best_points_section, grids_section, surfaces_of
from arpm_bench.report.sections.notes import cautions, remarks, tracebacks
from arpm_bench.report.sections.provenance import time_section
from arpm_bench.report.sections.scores import (
    Key,
    Score,
    ScoreTable,
    caption,
    citation,
    further_tables,
    score_table,
    title,
)
from arpm_bench.report.sections.statistics import ranking_json, ranking_of, statistics_section
from arpm_bench.report.sections.verdicts import (
    agreement_section,
    deviations_section,
    headline,
    tolerance_rule,
)
from arpm_bench.report.wording import counted
from arpm_bench.results.tables import Results

_MOST_REMARKS = 3

Asides = Mapping[str, Callable[[Score], str]]
"""The figures that stand beside or under a measured one, by their heading."""


def print_results(
    results: Results,
    *,
    verbose: bool = False,
    best_points: bool = False,
    drifts: Mapping[Key, Drift] | None = None,
    file: IO[str] | None = None,
) -> None:
    """Print the tables, the claims in a line each, and the answer; with `verbose`, all that the page has.

    `best_points` adds those of the first method, and `drifts` each cell's figure in a reference run.
    """
    printer, table = Printer(file), score_table(results)
    printer.line(Styled(title(results), bold=True))
    for line in filter(None, [citation(results), caption(results)]):
        printer.line(line)
    printer.gap()
    _print_scores(printer, table, _asides(table, verbose, drifts or {}), tolerance_rule(results))
    for further in further_tables(results):
        printer.gap()
        printer.line(further.heading)
        _print_scores(printer, further, {})
    if verbose:
        _print_details(printer, results, table)
    else:
        if best_points and (surface := surfaces_of(results).get(table.methods[0])):
            printer.section(best_points_section(results, table, table.methods[0], surface))
        _print_claims(printer, results)
    if notes := _notes(results, verbose):
        printer.gap()
        printer.block(Items(notes))
    printer.gap()
    for line in headline(results):
        printer.line(Styled(line, bold=True))


def print_ranking(ranking: Ranking, as_json: bool = False) -> None:
    """Print the ranks and tests of `arpm-bench stats`."""
    if as_json:
        print(ranking_json(ranking))
    else:
        Printer().blocks(statistics_section(ranking).blocks)


def _asides(table: ScoreTable, verbose: bool, drifts: Mapping[Key, Drift]) -> Asides:
    """Choose the further figures of each cell. Those that no cell has are left out."""
    unknown = Drift(math.nan, math.nan, math.nan)

    def drift(score: Score) -> Drift:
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
    if table.verdicts or (table.marks_legend and in_full):
        printer.gap()
    for verdict in table.verdicts:
        sign = Styled(f"{verdict.sign} ", tone=verdict.tone)
        printer.line(Styled(f"{verdict.words}: {verdict.meaning}", tone="aside"), sign)
    for line in filter(None, [tolerance, table.marks_legend if in_full else ""]):
        printer.line(Styled(line, tone="aside"))


class _Padding:
    """Lines up the means of a table, whatever follows them. In full, that includes spreads and marks."""

    def __init__(self, table: ScoreTable, in_full: bool) -> None:
        self._sd = max(len(score.sd) for score in table.scores) if in_full else 0
        self._has_marks = in_full and bool(table.marks_legend)
        self._has_signs = bool(table.verdicts)

    def measured(self, score: Score) -> Styled:
        text = score.mean + self._tail(score.sd, score.mark, score.verdict.sign)
        return Styled(text, score.best, "failed" if score.cell.status == "failed" else score.verdict.tone)

    def aside(self, text: str) -> Styled:
        return Styled(text + self._tail("", "", ""), tone="aside")

    def _tail(self, sd: str, mark: str, sign: str) -> str:
        spread = f" {'±' if sd else ' '} {sd:<{self._sd}}" if self._sd else ""
        return spread + (f" {mark:1}" if self._has_marks else "") + (f" {sign:1}" if self._has_signs else "")


def _beside(table: ScoreTable, asides: Asides, padding: _Padding) -> TextTable:
    """Lay out a line for each data set, with the further figures in columns of their own."""
    header = ["", *(heading for method in table.methods for heading in (method, *asides))]
    rows = []
    for label, scores in table.rows:
        row: list[Styled | str] = [label]
        for score in scores:
            row += [
                padding.measured(score),
                *(Styled(aside(score), tone="aside") for aside in asides.values()),
            ]
        rows.append(row)
    return TextTable(header, rows, "l" + "r" * (len(header) - 1))


def _under(table: ScoreTable, asides: Asides, padding: _Padding) -> TextTable:
    """Lay out a column for each method, with the further figures on lines of their own."""
    rows: list[list[Styled | str]] = []
    for label, scores in table.rows:
        rows.append([label, *map(padding.measured, scores)])
        for name, aside in asides.items():
            figures = list(map(aside, scores))
            if set(figures) != {"-"}:
                rows.append([Styled(f"  {name}", tone="aside"), *map(padding.aside, figures)])
    return TextTable(["", *table.methods], rows, "l" + "r" * len(table.methods))


def _print_claims(printer: Printer, results: Results) -> None:
    reports = claim_reports(results)
    if not reports:
        return
    printer.gap()
    printer.line(Styled("Claims", bold=True))
    findings = [report.findings["measured"] for report in reports]
    width = max(len(finding.outcome) for finding in findings)
    for report, finding in zip(reports, findings, strict=True):
        outcome = Styled(f"{report.number:>2}. {finding.outcome:<{width}}  ", tone=finding.tone or "aside")
        printer.line(report.brief, outcome)
    for text in glossary(results, [report.brief for report in reports]):
        printer.line(Styled(text, tone="aside"))


def _print_details(printer: Printer, results: Results, table: ScoreTable) -> None:
    grids = surfaces_of(results)
    sections: list[Section] = [
        deviations_section(results, table),
        claims_section(results),
        agreement_section(results),
        statistics_section(ranking_of(results)),
        *(best_points_section(results, table, method, surface) for method, surface in grids.items()),
        grids_section(results, grids),
        time_section(results),
    ]
    for section in sections:
        printer.section(section)
    for traceback, cells in tracebacks(results).items():
        printer.gap()
        printer.line(Styled(f"Why {cells} failed", bold=True))
        printer.verbatim(traceback)


def _notes(results: Results, verbose: bool) -> list[str]:
    """List the cautions, and the lesser remarks too unless they would bury the answer."""
    notes, lesser = cautions(results), remarks(results, on_cells=verbose)
    if not verbose and tracebacks(results):
        notes.append("--verbose shows the traceback of each failure.")
    if not verbose and len(lesser) > _MOST_REMARKS:
        lesser = [f"The report and --verbose have {counted(len(lesser), 'note')} on the data."]
    return notes + lesser
