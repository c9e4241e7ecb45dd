"""Measured against published, in words."""

from collections import Counter
from typing import Any

from arpm_bench.analysis.agreement import column_shifts, count_within, judged_cells, verdict_counts
from arpm_bench.analysis.significance import ALPHA
from arpm_bench.analysis.verdicts import DEVIATING, JUDGED, describe_tolerance
from arpm_bench.report.document import Block, Section, Styled, TextTable
from arpm_bench.report.sections.claims import claims_headline
from arpm_bench.report.sections.scores import ScoreTable, Verdict
from arpm_bench.report.sections.statistics import ranking_headline, ranking_of
from arpm_bench.report.wording import counted, listed, out_of, p_value, signed
from arpm_bench.results.tables import Results

_STANDINGS = {"cause": "Cause", "lead": "Lead", "fails": "Reading that does not fit"}
_READINGS = (
    "A reading is another way in which the authors may have got a column, rerun here. One that gives the "
    "published figure is a cause if chance cannot explain that, and if the rest of the column or the "
    "authors' own account supports it. Otherwise it is a lead."
)


def headline(results: Results) -> list[str]:
    """Give the answer in a few sentences, whose words need no legend."""
    counts = verdict_counts(results)
    others = {verdict: count for verdict, count in counts.items() if verdict not in JUDGED}
    if judged_cells(results):
        lines = [_reproducing(results, counts), _deviating(results, counts)]
        lines.append(f"Other cells: {_tally(others)}." if others else "")
    else:
        measured = sum(cell.status == "ok" for cell in results.cells.values())
        others.pop("unpublished", None)
        rest = f"; {_tally(others)}" if others else ""
        ranking = ranking_of(results)
        lines = [f"{out_of(measured, len(results.cells), 'cell')} measured{rest}."]
        lines.append(ranking_headline(ranking, results.metric.title) if ranking else "")
    return list(filter(None, [*lines, claims_headline(results)]))


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)


def _reproducing(results: Results, counts: dict[str, int]) -> str:
    cells = judged_cells(results)
    exact = sum(cell.verdict == "match" and bool(cell.exact) for cell in cells)
    match = f"match ({exact:,} to the printed digit)" if exact else "match"
    near = {match: counts.get("match", 0), "close": counts.get("close", 0)}
    total = sum(near.values())
    text = f"{out_of(total, len(cells), 'published cell')} {'reproduces' if total == 1 else 'reproduce'}"
    return f"{text}: {_tally(near)}." if total else f"{text}."


def _deviating(results: Results, counts: dict[str, int]) -> str:
    far = {Verdict.of(verdict, results.metric).words: counts.get(verdict, 0) for verdict in DEVIATING}
    if not (total := sum(far.values())):
        return ""
    text = f"{total:,} {'does' if total == 1 else 'do'} not: {_tally(far)}."
    standings = Counter(row.standing for row in _readings(results).values())
    found = [
        f"a {standing} for {standings[standing]}" for standing in ("cause", "lead") if standings[standing]
    ]
    return f"{text} Reruns show {listed(found)}." if found else text


def tolerance_rule(results: Results) -> str:
    """Say how the tolerance was set, if any cell was judged by it."""
    return describe_tolerance(results.record) if judged_cells(results) else ""


def closeness(results: Results) -> str:
    half, one, two = (count_within(results, multiple) for multiple in (0.5, 1, 2))
    cells = counted(len(judged_cells(results)), "cell")
    return f"Of {cells}, {half:,} are within half the tolerance, {one:,} within it, and {two:,} within twice."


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


def agreement_section(results: Results) -> Section:
    """Show whether whole columns lean one way."""
    rows: list[list[Styled | str]] = []
    for shift in column_shifts(results):
        p = Styled(p_value(shift.p), bold=shift.p < ALPHA)
        rows.append([shift.method, str(shift.n), signed(mean_shift(results, shift.method), 2), p])
    blocks: list[Block] = [
        closeness(results),
        "A match says that a score is plausible, not that the method is the same: different methods often "
        "score alike. A column that leans one way is stronger evidence, so each has the mean of measured "
        "minus published, and a two-sided Wilcoxon test of those differences, each divided by its tolerance.",
        TextTable(["Method", "Data sets", shift_heading(results), "p"], rows, "lrrr"),
    ]
    return Section("Agreement with the published table", blocks if rows else [])


def mean_shift(results: Results, method: str) -> float:
    """Average a column's differences: in points, or in tolerances where each data set has its own scale."""
    cells = [cell for cell in judged_cells(results) if cell.method == method]
    gaps = [cell.difference / (1 if results.metric.percent else cell.tolerance) for cell in cells]
    return sum(gaps) / len(gaps)


def shift_heading(results: Results) -> str:
    return "Mean difference" if results.metric.percent else "Mean difference, in tolerances"
