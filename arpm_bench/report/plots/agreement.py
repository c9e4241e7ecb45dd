"""Charts of one figure against another: measured against published, claims, and the bias of selection."""

import math
from collections.abc import Callable, Sequence

from arpm_bench.analysis.agreement import judged_cells
from arpm_bench.analysis.claims import spearman_points
from arpm_bench.analysis.verdicts import DEVIATING, JUDGED
from arpm_bench.metrics import Metric
from arpm_bench.report.plots.charts import CaptionedChart, Dot, Scatter, Series, Strips
from arpm_bench.report.sections.captions import axis_label
from arpm_bench.report.sections.grids import corrected_cells
from arpm_bench.report.sections.scores import ShownVerdict
from arpm_bench.report.wording import number, p_value, sentence
from arpm_bench.results.manifest import StoredClaim
from arpm_bench.results.tables import Results, SummaryRow

_LABELLED_DEVIATIONS = 12
_LOGARITHMIC_FROM = 30
"""The ratio of the largest figure to the smallest, from which a linear axis hides the small ones."""


def published_charts(results: Results) -> list[CaptionedChart]:
    """Chart the measured figures against the published ones, for each metric that has two."""
    return [chart for metric in results.record.main_metrics if (chart := published_chart(results, metric))]


def published_chart(results: Results, metric: Metric) -> CaptionedChart | None:
    record = results.record
    cells = [cell for cell in judged_cells(results) if results.metric_of(cell.dataset) == metric]
    if len(cells) < 2:
        return None
    deviating = [cell for cell in cells if cell.verdict in DEVIATING]
    named = sorted(deviating, key=lambda cell: -abs(cell.difference) / cell.tolerance)[:_LABELLED_DEVIATIONS]

    def dot(cell: SummaryRow) -> Dot:
        label = f"{record.datasets[cell.dataset].label}, {cell.method}" if cell in named else ""
        return Dot(cell.published, cell.mean, label, cell.tolerance, cell.method == record.config.control)

    chart = _against_diagonal(metric, "Published", "Measured", _by_verdict(results, cells, dot))
    caption = (
        "Measured against published. A bar reaches one tolerance each way, so a match's crosses the diagonal."
    )
    if named:
        caption += " The largest deviations are named."
    return CaptionedChart(_file_name(results, "published", metric), caption + _rings(results, cells), chart)


def difference_charts(results: Results) -> list[CaptionedChart]:
    """Chart each method's differences from the published figures. In tolerances, all metrics are alike."""
    cells, config = judged_cells(results), results.record.config
    if len(cells) < 2:
        return []
    methods = [name for name in config.methods if any(cell.method == name for cell in cells)]
    datasets = list(results.record.datasets)

    def dot(cell: SummaryRow) -> Dot:
        spread = (datasets.index(cell.dataset) + 0.5) / len(datasets) - 0.5
        return Dot(cell.difference / cell.tolerance, methods.index(cell.method) + 0.55 * spread)

    caption = "Each cell's difference from the published figure. The dark band is match, the light close."
    chart = Strips(tuple(methods), _by_verdict(results, cells, dot), config.control)
    return [CaptionedChart("differences", caption, chart)]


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


def bias_charts(results: Results) -> list[CaptionedChart]:
    """Chart the best score on each grid against its bias-corrected estimate, for each metric that has two."""
    return [chart for metric in results.record.main_metrics if (chart := bias_chart(results, metric))]


def bias_chart(results: Results, metric: Metric) -> CaptionedChart | None:
    by_method = corrected_cells(results, metric)
    control = results.record.config.control
    cells = [cell for own in by_method.values() for cell in own]
    if len(cells) < 2:
        return None
    series = [
        Series(method, tuple(Dot(cell.mean, cell.corrected, marked=method == control) for cell in own))
        for method, own in by_method.items()
    ]
    side = "below" if metric.higher_is_better else "above"
    caption = f"The further {side} the diagonal, the more the best flatters.{_rings(results, cells)}"
    chart = _against_diagonal(metric, "Best", "Bias-corrected", series)
    return CaptionedChart(_file_name(results, "bias", metric), caption, chart)


def _file_name(results: Results, stem: str, metric: Metric) -> str:
    """Name the chart of a run's first metric by its stem, and number those of the others."""
    place = results.record.main_metrics.index(metric)
    return f"{stem}-{place + 1}" if place else stem


def _rings(results: Results, cells: Sequence[SummaryRow]) -> str:
    control = results.record.config.control
    return f" The dots of {control} have a ring." if any(cell.method == control for cell in cells) else ""


def _by_verdict(
    results: Results, cells: Sequence[SummaryRow], dot: Callable[[SummaryRow], Dot]
) -> tuple[Series, ...]:
    dots: dict[str, list[Dot]] = {}
    for cell in sorted(cells, key=lambda cell: JUDGED.index(cell.verdict)):
        verdict = ShownVerdict.of(cell.verdict, results.metric_of(cell.dataset))
        dots.setdefault(verdict.words, []).append(dot(cell))
    return tuple(Series(words, tuple(own)) for words, own in dots.items())


def _against_diagonal(metric: Metric, x_words: str, y_words: str, series: Sequence[Series]) -> Scatter:
    """Chart two figures in the metric's unit, on logarithmic axes if the data sets differ in scale."""
    dots = [dot for one in series for dot in one.dots]
    figures = [figure for dot in dots for figure in (dot.x, dot.y)]
    is_wide = not metric.percent and 0 < _LOGARITHMIC_FROM * min(figures) < max(figures)
    labels = axis_label(metric, x_words), axis_label(metric, y_words)
    return Scatter(*labels, tuple(series), diagonal=True, log_x=is_wide)


def _claim_series(results: Results, claim: StoredClaim, source: str) -> Series:
    dots = tuple(
        Dot(x, y, results.record.datasets[name].label if source == "measured" else "")
        for name, x, y in spearman_points(results, claim, source).itertuples()
        if math.isfinite(x) and math.isfinite(y)
    )
    return Series(source, dots)
