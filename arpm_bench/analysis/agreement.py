"""Counts of how the measured cells agree with the published ones."""

from collections import Counter

from arpm_bench.analysis.verdicts import JUDGED, within
from arpm_bench.results.tables import WORDS, Results, SummaryRow


def judged_cells(results: Results) -> list[SummaryRow]:
    """The cells that were compared with a published figure."""
    return [cell for cell in results.cells.values() if cell.verdict in JUDGED]


def verdict_counts(results: Results) -> dict[str, int]:
    """The verdicts that occur, best first."""
    counts = Counter(cell.verdict for cell in results.cells.values())
    return {verdict: counts[verdict] for verdict in WORDS["verdict"] if counts[verdict]}


def count_within(results: Results, tolerances: float) -> int:
    """The cells within that multiple of T."""
    return sum(within(cell.difference, tolerances * cell.tolerance) for cell in judged_cells(results))
