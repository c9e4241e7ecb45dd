"""Best-of-grid selection in words: the winning points, how much they flatter, and what matters."""

import json
import math
import statistics
from dataclasses import dataclass

from arpm_bench.analysis.effects import Surface, effects, surfaces
from arpm_bench.metrics import Metric
from arpm_bench.report.document import Block, Section, TextTable
from arpm_bench.report.sections.glossary import glossary
from arpm_bench.report.sections.memo import once_per_run
from arpm_bench.report.sections.scores import ScoreTable, decimals_for
from arpm_bench.report.wording import counted, listed, number
from arpm_bench.results.tables import Results, SummaryRow
from arpm_bench.text import value_text


@dataclass(frozen=True)
class MethodGrid:
    """A method's grid over the data sets of one metric."""

    method: str
    metric: Metric
    surface: Surface
    name: str
    """The method's, and in a run with several metrics the metric's too."""


@once_per_run
def grids_of(results: Results) -> list[MethodGrid]:
    """List the grids of the methods that report their best point, in the order of the methods."""
    by_metric = {metric: surfaces(results, metric) for metric in results.record.main_metrics}
    grids = []
    for method in results.record.config.methods:
        for metric, found in by_metric.items():
            name = f"{method}, by {metric.title}" if len(by_metric) > 1 else method
            if method in found:
                grids.append(MethodGrid(method, metric, found[method], name))
    return grids


def corrected_cells(results: Results, metric: Metric | None = None) -> dict[str, list[SummaryRow]]:
    """Group by method the cells that have a bias-corrected estimate, under one metric or all."""
    grouped: dict[str, list[SummaryRow]] = {name: [] for name in results.record.config.methods}
    for cell in results.cells.values():
        if not math.isnan(cell.corrected) and metric in (None, results.metric_of(cell.dataset)):
            grouped[cell.method].append(cell)
    return {method: cells for method, cells in grouped.items() if cells}


def selection_bias(results: Results) -> str:
    """Say by how much each method's best point flatters it, metric by metric."""
    metrics, sentences = results.record.main_metrics, []
    for metric in metrics:
        gaps = []
        for method, cells in corrected_cells(results, metric).items():
            gap = statistics.fmean(metric.sign * (cell.mean - cell.corrected) for cell in cells)
            size = statistics.fmean(cell.mean for cell in cells)
            gaps.append(f"{number(gap, decimals_for(metric, size))} for {method}")
        estimates = f"estimates of {metric.title}" if len(metrics) > 1 else "estimates"
        unit = "in points " if metric.percent else ""
        if gaps:
            sentences.append(
                f"The bias-corrected {estimates} are {metric.worse}, {unit}on average, by {listed(gaps)}."
            )
    if not sentences:
        return ""
    return " ".join(["Reporting the grid's best on the test rows flatters a method.", *sentences])


def best_points_section(results: Results, table: ScoreTable, grid: MethodGrid) -> Section:
    """Give a method's winning parameters on each data set."""
    column, surface = table.methods.index(grid.method), grid.surface
    own_rows = table.by_metric[grid.metric].rows
    scores = [(label, row[column]) for label, row in own_rows if row[column].cell.status == "ok"]
    rows = []
    for label, score in scores:
        point = json.loads(score.cell.point or "{}")
        values = [value_text(point[name]) if name in point else "-" for name in surface.values]
        rows.append([label, score.mean, score.corrected, *values])
    header = ["Data set", "Best", "Corrected", *surface.values]
    blocks: list[Block] = [TextTable(header, rows, "l" + "r" * (len(header) - 1))]
    meanings = ["Corrected: the best score, less the luck of picking it.", *glossary(results, surface.values)]
    title = f"{grid.name}: the best of {counted(surface.scores.shape[1], 'parameter setting')}"
    return Section(title, [*blocks, " ".join(meanings)])


def grids_section(results: Results) -> Section:
    """Say how much the best points flatter, and how much each parameter matters."""
    blocks: list[Block] = [bias] if (bias := selection_bias(results)) else []
    rows = []
    for grid in grids_of(results):
        decimals = decimals_for(grid.metric, grid.surface.best) + 1
        for effect in effects(grid.surface):
            least = f"{number(effect.least_loss, decimals)} (fixed at {value_text(effect.best_value)})"
            most = f"{number(effect.most_loss, decimals)} (fixed at {value_text(effect.worst_value)})"
            rows.append([grid.name, effect.parameter, least, most])
    if rows:
        metrics = [grid.metric for grid in grids_of(results)]
        unit = " or ".join(dict.fromkeys("points" if metric.percent else metric.title for metric in metrics))
        blocks += [
            f"How much each parameter matters: the loss in {unit}, on average over the data sets, when it is "
            "fixed at one value and the others are still tuned for each data set.",
            TextTable(["Method", "Parameter", "Least loss", "Most loss"], rows, "llll"),
            *glossary(results, [parameter for _, parameter, *_ in rows]),
        ]
    return Section("Grids", blocks)
