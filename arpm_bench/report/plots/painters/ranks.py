"""Demšar's critical-difference diagram. Its y axis is in multiples of the font size, down from the scale."""

import math
from typing import Any

from matplotlib.axes import Axes

from arpm_bench.report.plots.charts import RankDiagram
from arpm_bench.report.plots.labels import fitted
from arpm_bench.report.plots.painters.marks import cycle_colour, ink, marked_colour, most_lines

_ABOVE_THE_SCALE = 4.5
_BAR_PITCH = 0.7


def size(chart: RankDiagram) -> tuple[float, float]:
    return min(25, 6 + 1.2 * len(chart.ranks)), _ABOVE_THE_SCALE + _depths(chart)[-1] + 1


def paint(chart: RankDiagram, axes: Axes) -> None:
    k = len(chart.ranks)
    gap = chart.critical_difference
    depths = _depths(chart)
    left, right = 1 - 0.04 * k, 1.04 * k
    # With very few data sets, the critical difference is longer than the scale.
    axes.set(xlim=(left, max(right, 1 + gap)), ylim=(depths[-1] + 1, -_ABOVE_THE_SCALE))
    axes.set_axis_off()
    line: dict[str, Any] = {"color": ink(), "linewidth": 0.7, "clip_on": False}
    ticks = range(1, k + 1, math.ceil(k / 12))
    axes.plot([1, k], [0, 0], **line)
    axes.vlines(ticks, -0.35, 0, **line)
    for tick in ticks:
        axes.text(tick, -0.6, str(tick), ha="center", va="bottom")
    axes.plot([1, 1 + gap], [-2.8, -2.8], marker="|", **line)
    axes.text(1 + gap / 2, -3.2, f"CD = {gap:.2f}", ha="center", va="bottom")
    for index, ((method, rank), name) in enumerate(zip(chart.ranks, _names(chart), strict=True)):
        edge, depth, side = (left, depths[index], -1) if index < k / 2 else (right, depths[k - 1 - index], 1)
        stroke: dict[str, Any] = (
            {"color": marked_colour(), "linewidth": 1.4} if method == chart.marked else {}
        )
        axes.plot([rank, rank, edge], [0, depth, depth], **line | stroke)
        text = axes.text(
            edge + 0.015 * k * side, depth, name, ha="left" if side > 0 else "right", va="center"
        )
        if method == chart.marked:
            text.set(color=marked_colour(), fontweight="bold")
    for level, ends in enumerate(_bars(chart)):
        axes.plot(ends, [1 + _BAR_PITCH * level] * 2, color=cycle_colour(0), linewidth=3)


def _names(chart: RankDiagram) -> list[str]:
    return [fitted(f"{name} ({rank:.2f})", 20) for name, rank in chart.ranks]


def _bars(chart: RankDiagram) -> list[tuple[float, float]]:
    """Find the first and last rank of each largest group of methods within the critical difference."""
    ranks = [rank for _, rank in chart.ranks]
    bars: list[tuple[float, float]] = []
    for index, first in enumerate(ranks):
        near = [rank for rank in ranks[index + 1 :] if rank - first < chart.critical_difference]
        if near and (not bars or bars[-1][1] < near[-1]):
            bars.append((first, near[-1]))
    return bars


def _depths(chart: RankDiagram) -> list[float]:
    """Give the y of each line of names. Half of the methods are named on either side."""
    top = 2 + _BAR_PITCH * len(_bars(chart))
    pitch = 0.5 + 1.2 * most_lines(_names(chart))
    return [top + pitch * line for line in range(math.ceil(len(chart.ranks) / 2))]
