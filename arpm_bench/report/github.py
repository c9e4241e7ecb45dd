"""The outcome of a check, as GitHub Actions shows it: annotations, and the step's summary."""

import logging
import os
from pathlib import Path

from arpm_bench.analysis.gate import Judgement
from arpm_bench.report.document import Block, Items, Section, Styled, TextTable
from arpm_bench.report.gate import context_blocks, grouped, outcome
from arpm_bench.report.markdown import measured_table, render_section, verdict_table
from arpm_bench.report.printing import Printer
from arpm_bench.report.sections.captions import caption, title
from arpm_bench.report.sections.headline import headline
from arpm_bench.report.sections.notes import cautions
from arpm_bench.report.sections.scores import ScoreTable, score_table
from arpm_bench.results.tables import Results
from arpm_bench.text import printable

log = logging.getLogger(__name__)

_MOST_ANNOTATIONS = 10
"""GitHub shows no more errors of one step than this."""


def report_to_github(judgement: Judgement, results: Results) -> None:
    """Under GitHub Actions, annotate each failure and add to the step's summary. Elsewhere, do nothing."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    failures = [f"{text} {advice}" for text, advice in grouped(judgement.having("failed"))]
    for failure in _few_enough(failures):
        Printer().verbatim(_annotation(f"arpm-bench check {judgement.name}", failure))
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("a", encoding="utf-8") as summary:
                summary.write(f"{render_section(_summary(judgement, results, failures))}\n\n")
        except OSError as error:
            log.warning("%s: cannot write the step's summary: %s.", path, error.strerror)


def _few_enough(failures: list[str]) -> list[str]:
    """Cut the failures to as many as GitHub shows, of which the last says how many more there are."""
    if len(failures) <= _MOST_ANNOTATIONS:
        return failures
    shown = failures[: _MOST_ANNOTATIONS - 1]
    return [*shown, f"{len(failures) - len(shown):,} more failures are in the step's summary."]


def _annotation(heading: str, message: str) -> str:
    """Write a workflow command, in which % is the escape, and a property may hold no : or comma."""
    heading, message = (printable(text).replace("%", "%25") for text in (heading, message))
    return f"::error title={heading.replace(':', '%3A').replace(',', '%2C')}::{message}"


def _summary(judgement: Judgement, results: Results, failures: list[str]) -> Section:
    table = score_table(results)
    blocks: list[Block] = [outcome(judgement), Items(failures), " ".join(headline(results)), caption(results)]
    if table.has_published:
        blocks += ["Measured, and in brackets published:", verdict_table(table)]
    if judgement.drifts:
        blocks += ["Measured, and in brackets the reference and the drift:", _drift_table(judgement, table)]
    if not table.has_published and not judgement.drifts:
        blocks.append(measured_table(table))
    return Section(title(results), [*blocks, Items(cautions(results)), *context_blocks(judgement)])


def _drift_table(judgement: Judgement, table: ScoreTable) -> TextTable:
    """Show each cell against the reference, in bold where that failed."""
    failed = {check.cell for check in judgement.having("failed") if check.kind == "reference"}
    rows = []
    for label, scores in table.rows:
        row: list[Styled | str] = [label]
        for score in scores:
            key, text = (score.cell.dataset, score.cell.method), score.mean
            if drift := judgement.drifts.get(key):
                text += f" ({score.format(drift.reference)}, {score.format(drift.change, sign='+')})"
            row.append(Styled(text, bold=key in failed))
        rows.append(row)
    return TextTable(["Data set", *table.methods], rows, "l" + "r" * len(table.methods))
