"""Best-of-grid selection in words: the winning points, how much they flatter, and what matters."""

import json
import math
import statistics
from collections.abc import Mapping

from arpm_bench.analysis.effects import Surface, effects, surfaces
from arpm_bench.report.document import Block, Section, TextTable
from arpm_bench.report.sections.glossary import glossary
from arpm_bench.report.sections.memo import once_per_run
from arpm_bench.report.sections.scores import ScoreTable, decimals_for
from arpm_bench.report.wording import counted, listed, number
from arpm_bench.results.tables import Results, SummaryRow
from arpm_bench.text import value_text

surfaces_of = once_per_run(surfaces)


def corrected_cells(results: Results) -> dict[str, list[SummaryRow]]:
    """Group by method the cells that have a bias-corrected estimate."""
    grouped: dict[str, list[SummaryRow]] = {name: [] for name in results.record.config.methods}
    for cell in results.cells.values():
        if not math.isnan(cell.corrected):
            grouped[cell.method].append(cell)
    return {method: cells for method, cells in grouped.items() if cells}


def selection_bias(results: Results) -> str:
    """Say by how much each method's best point flatters it."""
    metric, gaps = results.metric, []
    for method, cells in corrected_cells(results).items():
        gap = statistics.fmean(metric.sign * (cell.mean - cell.corrected) for cell in cells)
        size = statistics.fmean(cell.mean for cell in cells)
        gaps.append(f"{number(gap, decimals_for(metric, size))} for {method}")
    if not gaps:
        return ""
    unit = "in points " if metric.percent else ""
    return (
        "Reporting the grid's best on the test rows flatters a method. "
        f"The bias-corrected estimates are {metric.worse}, {unit}on average, by {listed(gaps)}."
    )


def best_points_section(results: Results, table: ScoreTable, method: str, surface: Surface) -> Section:
    """Give a method's winning parameters on each data set."""
    column = table.methods.index(method)
    scores = [(label, row[column]) for label, row in table.rows if row[column].cell.status == "ok"]
    rows = []
    for label, score in scores:
        point = json.loads(score.cell.point or "{}")
        values = [value_text(point[name]) if name in point else "-" for name in surface.values]
        rows.append([label, score.mean, score.corrected, *values])
    header = ["Data set", "Best", "Corrected", *surface.values]
    blocks: list[Block] = [TextTable(header, rows, "l" + "r" * (len(header) - 1))]
    meanings = ["Corrected: the best score, less the luck of picking it.", *glossary(results, surface.values)]
    title = f"{method}: the best of {counted(surface.scores.shape[1], 'parameter setting')}"
    return Section(title, [*blocks, " ".join(meanings)])


def grids_section(results: Results, grids: Mapping[str, Surface]) -> Section:
    """Say how much the best points flatter, and how much each parameter matters."""
    blocks: list[Block] = [bias] if (bias := selection_bias(results)) else []
    rows = []
    for method, surface in grids.items():
        decimals = decimals_for(results.metric, surface.best) + 1
        for effect in effects(surface):
            least = f"{number(effect.least_loss, decimals)} (fixed at {value_text(effect.best_value)})"
            most = f"{number(effect.most_loss, decimals)} (fixed at {value_text(effect.worst_value)})"
            rows.append([method, effect.parameter, least, most])
    if rows:
        unit = "points" if results.metric.percent else results.metric.title
        blocks += [
            f"How much each parameter matters: the loss in {unit}, on average over the data sets, when it is "
            "fixed at one value and the others are still tuned for each data set.",
            TextTable(["Method", "Parameter", "Least loss", "Most loss"], rows, "llll"),
            *glossary(results, [parameter for _, parameter, *_ in rows]),
        ]
    return Section("Grids", blocks)
