"""Which figures apply to a run, and what each shows."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from arpm_bench.analysis.agreement import judged_cells
from arpm_bench.analysis.claims import spearman_points
from arpm_bench.analysis.effects import Surface, effects
from arpm_bench.analysis.ranking import Ranking, complete_part
from arpm_bench.analysis.verdicts import DEVIATING, JUDGED
from arpm_bench.report.plots.charts import (
    CaptionedChart,
    Dot,
    Heatmap,
    RankDiagram,
    Scatter,
    Series,
    Strips,
)
from arpm_bench.report.sections.grids import corrected_cells
from arpm_bench.report.sections.scores import Verdict
from arpm_bench.report.sections.statistics import best_first, ranking_of
from arpm_bench.report.wording import capitalised, counted, number, p_value, sentence
from arpm_bench.results.manifest import StoredClaim
from arpm_bench.results.tables import Results, SummaryRow
from arpm_bench.text import value_text

_LABELLED_DEVIATIONS = 12
_LOGARITHMIC_FROM = 30
"""The ratio of the largest figure to the smallest, from which a linear axis hides the small ones."""


def published_charts(results: Results) -> list[CaptionedChart]:
    """Chart the measured figures against the published ones, and each method's differences."""
    cells = judged_cells(results)
    if len(cells) < 2:
        return []
    deviating = [cell for cell in cells if cell.verdict in DEVIATING]
    named = sorted(deviating, key=lambda cell: -abs(cell.difference) / cell.tolerance)[:_LABELLED_DEVIATIONS]
    methods = [name for name in results.record.config.methods if any(cell.method == name for cell in cells)]
    datasets = list(results.record.datasets)

    def by_verdict(dot: Callable[[SummaryRow], Dot]) -> tuple[Series, ...]:
        series = []
        for verdict in JUDGED:
            if dots := tuple(dot(cell) for cell in cells if cell.verdict == verdict):
                series.append(Series(Verdict.of(verdict, results.metric).words, dots))
        return tuple(series)

    def figures(cell: SummaryRow) -> Dot:
        label = f"{results.record.datasets[cell.dataset].label}, {cell.method}" if cell in named else ""
        return Dot(cell.published, cell.mean, label, cell.tolerance)

    def gap(cell: SummaryRow) -> Dot:
        spread = (datasets.index(cell.dataset) + 0.5) / len(datasets) - 0.5
        return Dot(cell.difference / cell.tolerance, methods.index(cell.method) + 0.55 * spread)

    unit = _unit(results)
    scatter = _against_diagonal(results, f"Published {unit}", f"Measured {unit}", by_verdict(figures))
    bars = (
        "Measured against published. A bar reaches one tolerance each way, so a match's crosses the diagonal."
    )
    bands = "Each cell's difference from the published figure. The dark band is match, the light close."
    return [
        CaptionedChart("published", bars + (" The largest deviations are named." if named else ""), scatter),
        CaptionedChart("differences", bands, Strips(tuple(methods), by_verdict(gap))),
    ]


def claim_charts(results: Results) -> list[CaptionedChart]:
    """Chart the data sets of each correlation that has a value."""
    charts = []
    for row in results.claims[results.claims["source"] == "measured"].itertuples():
        claim = results.record.config.claims[row.number - 1]
        if claim.spearman and not math.isnan(row.statistic):
            title = f"Claim {row.number}: rho = {number(row.statistic, 3)}, p = {p_value(row.p)}, n = {row.n}"
            series = (_claim_series(results, claim, source) for source in ("published", "measured"))
            x, y = (side.replace("`", "") for side in (claim.spearman.x, claim.spearman.y))
            chart = Scatter(x, y, tuple(one for one in series if one.dots), title)
            charts.append(CaptionedChart(f"claim-{row.number}", sentence(claim.says), chart))
    return charts


def rank_charts(ranking: Ranking | None) -> list[CaptionedChart]:
    """Chart the mean ranks, if they have a critical difference."""
    if ranking is None or ranking.all_tied or math.isnan(ranking.nemenyi_cd):
        return []
    caption = (
        f"Mean ranks over {counted(ranking.n, 'data set')}; 1 is best. A bar joins methods that are within "
        "Nemenyi's critical difference (CD) of each other."
    )
    return [CaptionedChart("ranks", caption, RankDiagram(tuple(best_first(ranking)), ranking.nemenyi_cd))]


def bias_charts(results: Results) -> list[CaptionedChart]:
    """Chart the best score on each grid against its bias-corrected estimate."""
    series = [
        Series(method, tuple(Dot(cell.mean, cell.corrected) for cell in cells))
        for method, cells in corrected_cells(results).items()
    ]
    if sum(len(one.dots) for one in series) < 2:
        return []
    unit, side = _unit(results), "below" if results.metric.higher_is_better else "above"
    chart = _against_diagonal(results, f"Best {unit} on the grid", f"Bias-corrected {unit}", series)
    return [CaptionedChart("bias", f"The further {side} the diagonal, the more the best flatters.", chart)]


def grid_charts(results: Results, grids: Mapping[str, Surface]) -> list[CaptionedChart]:
    """Chart each grid over the one or two parameters that matter most."""
    charts = []
    for column, method in enumerate(results.record.config.methods, start=1):
        surface = grids.get(method)
        if surface is None or not (names := [effect.parameter for effect in effects(surface)[:2]]):
            continue
        names.sort(key=lambda name: len(surface.values[name]))
        ticks = [tuple(map(value_text, surface.values[name])) for name in names]
        y_label, y_ticks = (names[0], ticks[0]) if len(names) == 2 else ("", ("",))
        values = tuple(map(tuple, np.atleast_2d(surface.profile(names)).tolist()))
        unit, rising = capitalised(_unit(results)), results.metric.higher_is_better
        heatmap = Heatmap(method, names[-1], ticks[-1], y_label, y_ticks, values, unit, rising)
        charts.append(CaptionedChart(f"grid-{column}", _grid_caption(method, names, surface), heatmap))
    return charts


def _grid_caption(method: str, names: Sequence[str], surface: Surface) -> str:
    text = f"{method} over {' and '.join(names)}, averaged over {counted(len(surface.scores), 'data set')}"
    if len(surface.values) > len(names):
        text += ", with the other parameters tuned"
    if len(names) == 1:
        return f"{text}. A star marks the best value."
    return f"{text}. A star marks the best pair to fix together; the table above fixes one at a time."


def time_charts(results: Results) -> list[CaptionedChart]:
    """Chart each method's score against its time. Scores on scales of their own give way to ranks."""
    table = complete_part(results.wide())
    seconds = results.times[results.times["dataset"].isin(table.index)].groupby("method")["seconds"].sum()
    heights, label = table.mean().to_dict(), f"Mean {_unit(results)}"
    if not results.metric.percent and (ranking := ranking_of(results)):
        heights, label = ranking.mean_ranks, "Mean rank (1 is best)"
    timed = [method for method in table.columns if seconds.get(method, 0) > 0]
    if len(timed) < 2:
        return []
    dots = tuple(Dot(float(seconds[method]), float(heights[method]), method) for method in timed)
    chart = Scatter("Seconds of computing", label, (Series("", dots),), log_x=True)
    caption = f"Result against total time, tuning included, on {counted(len(table), 'data set')}."
    return [CaptionedChart("time", caption, chart)]


def _unit(results: Results) -> str:
    metric = results.metric
    return f"{metric.title} ({metric.unit})" if metric.unit else metric.title


def _against_diagonal(results: Results, x_label: str, y_label: str, series: Sequence[Series]) -> Scatter:
    """Chart two figures in the metric's unit, on logarithmic axes if the data sets differ in scale."""
    figures = [figure for one in series for dot in one.dots for figure in (dot.x, dot.y)]
    is_wide = not results.metric.percent and 0 < _LOGARITHMIC_FROM * min(figures) < max(figures)
    return Scatter(x_label, y_label, tuple(series), diagonal=True, log_x=is_wide)


def _claim_series(results: Results, claim: StoredClaim, source: str) -> Series:
    dots = tuple(
        Dot(x, y, results.record.datasets[name].label if source == "measured" else "")
        for name, x, y in spearman_points(results, claim, source).itertuples()
        if math.isfinite(x) and math.isfinite(y)
    )
    return Series(source, dots)
