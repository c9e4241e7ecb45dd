"""Estimates with their intervals, one under another: a leaderboard, or margins."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from arpm_bench.report.plots.charts import Intervals
from arpm_bench.report.plots.labels import fitted
from arpm_bench.report.plots.painters.marks import legend_below, look_of, marked_colour, most_lines, name_rows


def size(chart: Intervals) -> tuple[float, float]:
    """Leave room for the names, so that the whole is about as wide as a column of a paper."""
    names = _names(chart)
    longest = max(len(line) for name in names for line in name.splitlines())
    pitch = 0.3 + 1.2 * most_lines(names)
    return max(14, 26 - 0.6 * longest), max(len(names) * pitch, 5)


def paint(chart: Intervals, axes: Axes) -> None:
    handles = {}
    for y, estimate in enumerate(chart.estimates):
        figures = {"measured": estimate.measured, "published": estimate.published}
        figures = {source: x for source, x in figures.items() if not math.isnan(x)}
        if not figures:
            continue
        stress: dict[str, Any] = {"color": marked_colour()} if estimate.marked else {}
        looks = {source: look_of(source) | stress for source in figures}
        colour = next(iter(looks.values()))["color"]
        axes.plot([estimate.low, estimate.high], [y, y], color=colour, solid_capstyle="butt")
        for source, x in figures.items():
            (dot,) = axes.plot(x, y, linestyle="", **looks[source])
            if source not in handles or not estimate.marked:
                handles[source] = dot
        if estimate.marked:
            axes.axhspan(y - 0.5, y + 0.5, color=marked_colour(), alpha=0.12, linewidth=0)
    if chart.zero_line:
        axes.axvline(0, color="0.4", linewidth=0.6, zorder=0)
    axes.set(xlabel=fitted(chart.x_label, 40), title=fitted(chart.title, 34))
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    name_rows(axes, _names(chart), [estimate.marked for estimate in chart.estimates])
    axes.tick_params(axis="y", length=0)
    if "published" in handles:
        legend_below(axes, dict(sorted(handles.items())))


def _names(chart: Intervals) -> list[str]:
    return [fitted(estimate.label, 36) for estimate in chart.estimates]
