"""The answer of a run, in a few sentences whose words need no legend."""

from arpm_bench.analysis.agreement import judged_cells, verdict_counts
from arpm_bench.analysis.verdicts import JUDGED
from arpm_bench.report.document import Section
from arpm_bench.report.sections.claims import claims_headline
from arpm_bench.report.sections.leaderboard import (
    has_printed_methods,
    leaderboard_headline,
    leaderboard_section,
)
from arpm_bench.report.sections.leans import leans_headline
from arpm_bench.report.sections.margins import (
    margins_headline,
    margins_section,
    overstated_headline,
    printed_headline,
)
from arpm_bench.report.sections.scores import labels_of
from arpm_bench.report.sections.statistics import ranking_headline, ranking_of
from arpm_bench.report.sections.verdicts import deviating_headline, reproducing_headline
from arpm_bench.report.wording import listed, out_of, tally
from arpm_bench.results.tables import Results

_TOP = 10
_MOST_RIVALS = 8


def headline(results: Results) -> list[str]:
    """Say who wins and by how much, whether the published table holds up, and which claims hold."""
    lines = [
        _winner(results),
        margins_headline(results),
        printed_headline(results),
        overstated_headline(results),
        leans_headline(results),
        *cells_headline(results),
        claims_headline(results),
    ]
    return list(filter(None, lines))


def cells_headline(results: Results) -> list[str]:
    """Count the cells that reproduce or, with no published table, those that were measured."""
    others = {verdict: count for verdict, count in verdict_counts(results).items() if verdict not in JUDGED}
    if judged_cells(results):
        lines = [reproducing_headline(results), deviating_headline(results)]
        return list(filter(None, [*lines, f"Other cells: {tally(others)}." if others else ""]))
    others.pop("unpublished", None)
    measured = sum(cell.status == "ok" for cell in results.cells.values())
    rest = f"; {tally(others)}" if others else ""
    return [f"{out_of(measured, len(results.cells), 'cell')} measured{rest}."]


def summary_sections(results: Results) -> list[Section]:
    """Give the short tables behind the headline: the top of the leaderboard, and a few rivals' margins."""
    sections = []
    if asks_who_wins(results) and len(results.leaderboard) > 2:
        sections.append(leaderboard_section(results, most=_TOP))
    if len(results.margin_details) <= _MOST_RIVALS:
        sections.append(margins_section(results, brief=True))
    return [section for section in sections if section.blocks]


def asks_who_wins(results: Results) -> bool:
    """Whether the run is a contest, and not only the rerun of a published table."""
    return has_printed_methods(results) or not judged_cells(results)


def _winner(results: Results) -> str:
    if not asks_who_wins(results):
        return ""
    if has_printed_methods(results):
        return leaderboard_headline(results.leaderboard, results.record.config.control) + _failures(results)
    if ranking := ranking_of(results):
        metrics = listed([metric.title for metric in results.record.main_metrics])
        return ranking_headline(ranking, metrics) + _failures(results)
    return ""


def _failures(results: Results) -> str:
    """Say how the ranking treats the cells that failed."""
    failed = [cell.dataset for cell in results.cells.values() if cell.status == "failed"]
    scored = {cell.dataset for cell in results.cells.values() if cell.status == "ok"}
    if has_printed_methods(results):
        scored |= set(results.rivals["dataset"])
    places = labels_of(results, (name for name in failed if name in scored))
    return f" A method that failed takes last place, as on {listed(places, 4)}." if places else ""
