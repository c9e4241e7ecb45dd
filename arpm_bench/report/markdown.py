"""table.md."""

import math
import re
from collections.abc import Callable

from arpm_bench.analysis.verdicts import DEVIATING
from arpm_bench.report.document import Block, Command, Items, Section, Styled, TextTable
from arpm_bench.report.sections.ablation import ablation_section
from arpm_bench.report.sections.captions import caption, citation, metric_label, title
from arpm_bench.report.sections.claims import claims_section
from arpm_bench.report.sections.grids import best_points_section, grids_of, selection_bias
from arpm_bench.report.sections.headline import headline
from arpm_bench.report.sections.leaderboard import leaderboard_section
from arpm_bench.report.sections.leans import agreement_section
from arpm_bench.report.sections.margins import margins_section
from arpm_bench.report.sections.notes import cautions, remarks
from arpm_bench.report.sections.scores import ScoreTable, ShownScore, further_tables, score_table
from arpm_bench.report.sections.statistics import ranking_of, statistics_section
from arpm_bench.report.sections.verdicts import deviations_section, tolerance_rule
from arpm_bench.results.tables import Results
from arpm_bench.text import printable

_SPECIAL = re.compile(r"[\\`*\[\]|$~#]|<(?! )|&(?! )|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+>]))")


def render_markdown(results: Results) -> str:
    """Write the answer, the tables and all that supports them."""
    table = score_table(results)
    notes = [*cautions(results), *remarks(results)]
    opening: list[Block] = [
        citation(results),
        " ".join(headline(results)),
        f"{caption(results)} {table.legend}",
        measured_table(table),
    ]
    sections = [
        *(Section(further.heading, [measured_table(further)]) for further in further_tables(results)),
        leaderboard_section(results),
        margins_section(results),
        Section("Measured against published", _comparison(results, table)),
        deviations_section(results, table),
        claims_section(results),
        Section("Notes", [Items(notes)] if notes else []),
        Section("Corrected for selection", _corrected(results, table)),
        *(best_points_section(results, table, grid) for grid in grids_of(results)),
        agreement_section(results),
        statistics_section(ranking_of(results)),
        ablation_section(results, table),
    ]
    parts = [render_section(Section(title(results), opening), level=1)]
    parts += [render_section(section) for section in sections if section.blocks]
    return "\n\n".join(parts) + "\n"


def render_section(section: Section, level: int = 2) -> str:
    heading = f"{'#' * level} {escape(section.title)}"
    return "\n\n".join([heading, *filter(None, map(render_block, section.blocks))])


def escape(text: str) -> str:
    """Make text come out as it was typed."""
    return _SPECIAL.sub(r"\\\g<0>", printable(text).strip())


def render_block(block: Block) -> str:
    match block:
        case TextTable():
            lines = [
                [escape(name) for name in block.header],
                ["---:" if side == "r" else ":---" for side in block.align],
                *([_entry(entry) for entry in row] for row in block.entries),
            ]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Items():
            return "\n".join(f"- {render_block(line)}" for line in block.lines)
        case Command():
            return f"    {printable(block.text)}"
    return _BLOCK_START.sub(r"\1\\", escape(block), count=1)


def measured_table(table: ScoreTable) -> TextTable:
    """Show each mean with its spread and mark, the best in bold."""
    return _by_dataset(table, lambda score: Styled(f"{score.with_sd} {score.mark}", bold=score.best), "r")


def verdict_table(table: ScoreTable) -> TextTable:
    """Show each mean with its published figure and verdict, deviations in bold."""

    def entry(score: ShownScore) -> Styled:
        figures = score.mean if math.isnan(score.cell.published) else f"{score.mean} ({score.published})"
        verdict = score.verdict.words if score.verdict.sign else ""
        return Styled(f"{figures} {verdict}", bold=score.cell.verdict in DEVIATING)

    return _by_dataset(table, entry, "l")


def _by_dataset(table: ScoreTable, entry: Callable[[ShownScore], Styled | str], side: str) -> TextTable:
    """Lay out an entry for each cell. Where the metrics differ, each row names its own."""
    names = ["Data set", "Metric"] if table.is_mixed else ["Data set"]
    rows: list[list[Styled | str]] = []
    for label, scores in table.rows:
        metric = [metric_label(scores[0].metric)] if table.is_mixed else []
        rows.append([label, *metric, *map(entry, scores)])
    return TextTable([*names, *table.methods], rows, "l" * len(names) + side * len(table.methods))


def _comparison(results: Results, table: ScoreTable) -> list[Block]:
    if not table.has_published:
        return []
    meanings = [f"{verdict.words.capitalize()}: {verdict.meaning}." for verdict in table.verdicts]
    return [
        "Each cell gives the measured score, the published one in brackets, and the verdict.",
        verdict_table(table),
        " ".join([*meanings, tolerance_rule(results)]),
    ]


def _corrected(results: Results, table: ScoreTable) -> list[Block]:
    if not (text := selection_bias(results)):
        return []
    return [text, _by_dataset(table, lambda score: score.corrected, "r")]


def _entry(entry: Styled) -> str:
    return f"**{escape(entry.text)}**" if entry.bold else escape(entry.text)
