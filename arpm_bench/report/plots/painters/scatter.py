"""Labelled dots, with a diagonal or with Pareto fronts."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from arpm_bench.report.plots.charts import Dot, Scatter
from arpm_bench.report.plots.labels import fitted, label_dots
from arpm_bench.report.plots.painters.marks import look_of, plain_log_ticks, plot_series


def size(chart: Scatter) -> tuple[float, float]:
    n_labels = sum(bool(dot.label) for one in chart.series for dot in one.dots)
    room = max(1.0, math.sqrt(n_labels / 9))
    return 23 * room, (16 if chart.log_x and not chart.diagonal else 20) * room


def paint(chart: Scatter, axes: Axes) -> None:
    dots = [dot for one in chart.series for dot in one.dots]
    axes.set(xlabel=fitted(chart.x_label, 44), ylabel=fitted(chart.y_label), title=fitted(chart.title, 44))
    plot_series(axes, chart.series)
    axes.margins(0.05 if chart.diagonal else 0.14)
    if chart.log_x:
        axes.set(xscale="log", xlim=_log_limits([dot.x for dot in dots]))
        plain_log_ticks(axes.xaxis)
    if chart.log_x and chart.diagonal:
        axes.set(yscale="log", ylim=_log_limits([dot.y for dot in dots]))
        plain_log_ticks(axes.yaxis)
    x_limits, y_limits = axes.get_xlim(), axes.get_ylim()
    lines = []
    if chart.diagonal:
        x_limits = y_limits = min(x_limits[0], y_limits[0]), max(x_limits[1], y_limits[1])
        lines += axes.plot(x_limits, y_limits, color="0.4", linewidth=0.6, zorder=0)
    if chart.joined and len(chart.series) > 1:
        for same in zip(*(one.dots for one in chart.series), strict=True):
            x, y = [dot.x for dot in same], [dot.y for dot in same]
            lines += axes.plot(x, y, color="0.8", linewidth=0.5, zorder=0)
    if chart.front:
        lines += _plot_fronts(chart, axes, right_edge=x_limits[1])
    axes.set(xlim=x_limits, ylim=y_limits)
    # Labels are placed by the size of the axes, which a layout engine is yet to settle.
    if engine := axes.figure.figure.get_layout_engine():
        engine.execute(axes.figure.figure)
    label_dots(axes, dots, lines)


def pareto_front(dots: Sequence[Dot], better: str) -> list[Dot]:
    """Keep, from left to right, the dots whose y is `better` than that of every dot to their left."""
    sign = 1 if better == "higher" else -1
    front: list[Dot] = []
    for dot in sorted(dots, key=lambda dot: (dot.x, -sign * dot.y)):
        if not front or sign * dot.y > sign * front[-1].y:
            front.append(dot)
    return front


def _plot_fronts(chart: Scatter, axes: Axes, right_edge: float) -> list[Line2D]:
    lines = []
    for index, one in enumerate(chart.series):
        front = pareto_front(one.dots, str(chart.front))
        x = [*(dot.x for dot in front), right_edge]
        y = [*(dot.y for dot in front), front[-1].y]
        colour = look_of(one.name, index)["color"]
        lines += axes.step(x, y, where="post", color=colour, linestyle="--", linewidth=0.8, zorder=1)
    return lines


def _log_limits(values: Sequence[float]) -> tuple[float, float]:
    room = max(2.2, (max(values) / min(values)) ** 0.12)
    return min(values) / room, max(values) * room
