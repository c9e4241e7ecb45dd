"""Measured against published, in words."""

from collections import Counter
from typing import Any

from arpm_bench.analysis.agreement import judged_cells, verdict_counts
from arpm_bench.analysis.verdicts import DEVIATING, describe_tolerance
from arpm_bench.report.document import Block, Section, Styled, TextTable
from arpm_bench.report.sections.scores import ScoreTable, ShownVerdict
from arpm_bench.report.wording import out_of, tally
from arpm_bench.results.tables import Results

_STANDINGS = {"cause": "Reading that fits", "lead": "Lead", "fails": "Reading that does not fit"}
"""By the stored value. People read of a cause only where `explain` finds one, for a whole column."""
_READINGS = (
    "A reading is another way in which the authors may have got a column, rerun here. One that gives the "
    "published figure fits if chance cannot explain that, and if the rest of the column or the authors' own "
    "account supports it. Otherwise it is a lead. arpm-bench explain tests readings on a whole column."
)


def reproducing_headline(results: Results) -> str:
    """Count the cells that reproduce."""
    cells, counts = judged_cells(results), verdict_counts(results)
    exact = sum(cell.verdict == "match" and bool(cell.exact) for cell in cells)
    match = f"match ({exact:,} to the printed digit)" if exact else "match"
    near = {match: counts.get("match", 0), "close": counts.get("close", 0)}
    total = sum(near.values())
    text = f"{out_of(total, len(cells), 'published cell')} {'reproduces' if total == 1 else 'reproduce'}"
    return f"{text}: {tally(near)}." if total else f"{text}."


def deviating_headline(results: Results) -> str:
    """Count the cells that do not reproduce, and those for which a reading was found."""
    cells = [cell for verdict in DEVIATING for cell in judged_cells(results) if cell.verdict == verdict]
    far = Counter(ShownVerdict.of(cell.verdict, results.metric_of(cell.dataset)).words for cell in cells)
    if not (total := sum(far.values())):
        return ""
    text = f"{total:,} {'does' if total == 1 else 'do'} not: {tally(far)}."
    standings = Counter(row.standing for row in _readings(results).values())
    fitting, leads = standings["cause"], standings["lead"]
    if fitting:
        more = f", and might explain {leads} more" if leads else ""
        return f"{text} Another reading of the paper fits {fitting} of those{more}."
    return f"{text} Another reading of the paper might explain {leads} of those." if leads else text


def tolerance_rule(results: Results) -> str:
    """Say how the tolerance was set, if any cell was judged by it."""
    return describe_tolerance(results.record) if judged_cells(results) else ""


def _readings(results: Results) -> dict[tuple[str, str], Any]:
    """Find the reading that was run for each deviating cell."""
    rows = {(row.dataset, row.method): row for row in results.readings.itertuples()}
    return {key: row for key, row in rows.items() if results.cells[key].verdict in DEVIATING}


def deviations_section(results: Results, table: ScoreTable) -> Section:
    """List the cells that do not reproduce, each with its reason and with what its reading gave."""
    readings = _readings(results)
    rows: list[list[Styled | str]] = []
    for key, score in table.by_cell.items():
        cell = score.cell
        if cell.verdict not in DEVIATING:
            continue
        reason, rerun = cell.reason or "Not listed under deviations.", ""
        if reading := readings.get(key):
            reason = f"{_STANDINGS[reading.standing]}: {reading.reading}. {reason}"
            rerun = score.format(reading.mean)
        names = [results.record.datasets[cell.dataset].label, cell.method]
        figures = [score.mean, score.published, *([rerun] if readings else []), score.format(cell.tolerance)]
        rows.append([*names, *figures, Styled(score.verdict.words, tone=score.verdict.tone), reason])
    headings = ["Measured", "Published", *(["Reading"] if readings else []), "Tolerance"]
    header = ["Data set", "Method", *headings, "Verdict", "Reason"]
    blocks: list[Block] = [TextTable(header, rows, "ll" + "r" * len(headings) + "ll")] if rows else []
    return Section("Deviations", [*blocks, _READINGS] if readings else blocks)
