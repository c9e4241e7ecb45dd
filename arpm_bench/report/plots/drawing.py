"""Charts to SVG and PDF, with matplotlib."""

import io
import itertools
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import BboxTransformFrom, BboxTransformTo

from arpm_bench.report.plots.charts import Chart, Heatmap, RankDiagram, Scatter, Series, Strips
from arpm_bench.report.plots.labels import extent, fitted, label_dots
from arpm_bench.report.plots.style import COLOURS, FONT_SIZE, NO_METADATA, SHAPES, house_style

_SCREEN_DPI = 100
_LOOKS: dict[str, dict[str, Any]] = {
    "match": {"color": "#009e73", "marker": "o"},
    "close": {"color": "#e69f00", "marker": "s"},
    "higher (better)": {"color": "#0072b2", "marker": "^"},
    "lower (better)": {"color": "#0072b2", "marker": "v"},
    "higher (worse)": {"color": "#d55e00", "marker": "^"},
    "lower (worse)": {"color": "#d55e00", "marker": "v"},
    "published": {"color": "0.6", "marker": "o", "markerfacecolor": "none"},
    "measured": {"color": "#0072b2", "marker": "o"},
}


class NotebookFigure(Figure):
    """A figure that Jupyter shows even if pyplot was never imported."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=2 * _SCREEN_DPI)
        return png.getvalue(), {"width": round(self.get_figwidth() * _SCREEN_DPI)}


def draw(chart: Chart, stamp: str) -> tuple[str, bytes]:
    """Draw an <svg> element for a page, and a PDF file. The stamp keeps ids apart within the page."""
    svg, pdf = io.StringIO(), io.BytesIO()
    with house_style(stamp):
        figure = build(chart)
        figure.savefig(svg, format="svg", metadata=NO_METADATA["svg"])
        figure.savefig(pdf, format="pdf", metadata=NO_METADATA["pdf"])
    return _inline(svg.getvalue()), pdf.getvalue()


def build(chart: Chart) -> Figure:
    """Build a chart's figure. Call this inside `house_style`."""
    match chart:
        case Scatter():
            figure = _scatter(chart)
        case Strips():
            figure = _strips(chart)
        case RankDiagram():
            figure = _ranks(chart)
        case Heatmap():
            figure = _heatmap(chart)
    _hold_labels(figure)
    figure.set_dpi(_SCREEN_DPI)
    return figure


def _hold_labels(figure: Figure) -> None:
    """Widen the figure to hold all its labels, while its axes keep their size."""
    whole = figure.get_tightbbox().padded(0.08)
    to_new_fractions = BboxTransformTo(figure.bbox_inches.frozen()) + BboxTransformFrom(whole)
    for axes in figure.axes:
        axes.set_position(axes.get_position().transformed(to_new_fractions))
    figure.set_size_inches(whole.width, whole.height)


def _inline(svg: str) -> str:
    """Drop the prolog, the group ids that would repeat in a page, and digits that nobody can see."""
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)

    def shorten(tag: re.Match[str]) -> str:
        text = re.sub(r'^<g id="[^"]*"| xmlns(:\w+)?="[^"]*"', lambda m: "<g" * m[0].startswith("<g"), tag[0])
        text = re.sub(r"font-family: [^;\"]*;? ?", "", text)
        return " ".join((text if "scale(" in text else re.sub(r"(\.\d\d)\d+", r"\1", text)).split())

    return re.sub(r">\n\s*<", "><", re.sub(r"<[^>]+>", shorten, svg)).strip()


def _axes(width: float, height: float) -> tuple[Figure, Axes]:
    """Make axes of that size in inches. They fill the figure until `_hold_labels` widens it."""
    figure = NotebookFigure((width, height), dpi=72)
    FigureCanvasAgg(figure)
    return figure, figure.add_axes((0, 0, 1, 1))


def _plot(axes: Axes, series: Sequence[Series], legend_at: float) -> None:
    """Plot the dots, and a legend that hangs that many points under the axes."""
    handles = []
    for one, colour, shape in zip(series, itertools.cycle(COLOURS), itertools.cycle(SHAPES)):
        look = _LOOKS.get(one.name, {"color": colour, "marker": shape})
        x, y, bar = np.array([(dot.x, dot.y, dot.bar) for dot in one.dots]).T
        if bar.any():
            ends = np.column_stack([y - bar, y + bar, np.full_like(y, np.nan)])
            axes.plot(np.repeat(x, 3), ends.ravel(), color=look["color"], linewidth=0.7, alpha=0.55)
        handles += axes.plot(x, y, linestyle="", markersize=4, markeredgewidth=0.7, alpha=0.85, **look)
    if names := [fitted(one.name) for one in series if one.name]:
        widest = max(extent(name, 8)[0] for name in names) + 26
        n_lines = math.ceil(len(names) / max(1, axes.bbox.width // widest))
        axes.legend(
            handles,
            names,
            loc="upper center",
            bbox_to_anchor=(0.5, -legend_at / axes.bbox.height),
            ncols=math.ceil(len(names) / n_lines),
        )


def _scatter(chart: Scatter) -> Figure:
    dots = [dot for one in chart.series for dot in one.dots]
    room = max(1.0, math.sqrt(sum(bool(dot.label) for dot in dots) / 24))
    figure, axes = _axes(4.2 * room, (2.6 if chart.log_x and not chart.diagonal else 3.6) * room)
    x_label = fitted(chart.x_label, 60)
    _plot(axes, chart.series, legend_at=20 + extent(x_label, FONT_SIZE)[1])
    axes.set(xlabel=x_label, ylabel=fitted(chart.y_label, 50), title=chart.title)
    axes.margins(0.05 if chart.diagonal else 0.12)
    if chart.log_x:
        axes.set(xscale="log", xlim=_log_limits([dot.x for dot in dots]))
        _plain_log_ticks(axes.xaxis)
    if chart.log_x and chart.diagonal:
        axes.set(yscale="log", ylim=_log_limits([dot.y for dot in dots]))
        _plain_log_ticks(axes.yaxis)
    x_limits, y_limits = axes.get_xlim(), axes.get_ylim()
    if chart.diagonal:
        x_limits = y_limits = min(x_limits[0], y_limits[0]), max(x_limits[1], y_limits[1])
        axes.plot(x_limits, y_limits, color="0.4", linewidth=0.6, zorder=0)
    axes.set(xlim=x_limits, ylim=y_limits)
    label_dots(axes, dots, chart.diagonal)
    return figure


def _log_limits(values: Sequence[float]) -> tuple[float, float]:
    return min(values) / 2.2, max(values) * 2.2


def _plain_log_ticks(axis: Axis) -> None:
    least, most = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if most / least < 500 else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


def _strips(chart: Strips) -> Figure:
    names = [fitted(name, 22) for name in chart.rows]
    pitch = max(28, 4 + max(extent(name, FONT_SIZE)[1] for name in names))
    figure, axes = _axes(3.9, max(len(names) * pitch / 72, 0.8))
    for reach, shade in ((2, "0.94"), (1, "0.86")):
        axes.axvspan(-reach, reach, color=shade, linewidth=0, zorder=0)
    axes.axvline(0, color="0.4", linewidth=0.6, zorder=1)
    _plot(axes, chart.series, legend_at=30)
    limit = max(3.0, 1.2 * max(abs(dot.x) for one in chart.series for dot in one.dots))
    label = "Measured - published, in tolerances"
    if limit > 6:
        axes.set_xscale("symlog", linthresh=2, linscale=0.6 * math.log10(limit))
        steps = [5, 10, 20] if limit < 40 else [10**power for power in range(1, 1 + int(math.log10(limit)))]
        ticks = [sign * tick for tick in (1, 2, *steps[-3:]) if tick < limit for sign in (-1, 1)]
        axes.set_xticks([0, *ticks], [f"{tick:g}" for tick in [0, *ticks]])
        axes.xaxis.set_minor_locator(NullLocator())
        label += " (logarithmic beyond 2)"
    axes.set(xlabel=label, xlim=(-limit, limit), ylim=(len(names) - 0.5, -0.5))
    axes.set_yticks(range(len(names)), names)
    return figure


def _ranks(chart: RankDiagram) -> Figure:
    """Demšar's diagram. The y axis is in points, downwards from the scale."""
    k, gap = len(chart.ranks), chart.critical_difference
    ranks = [rank for _, rank in chart.ranks]
    names = [fitted(f"{name} ({rank:.2f})", 24) for name, rank in chart.ranks]
    last = [max(j for j in range(k) if ranks[j] - rank < gap) for rank in ranks]
    groups = [(i, j) for i, j in enumerate(last) if j > i and (i == 0 or last[i - 1] < j)]
    top, pitch = 16 + 6 * len(groups), 4 + max(extent(name, FONT_SIZE)[1] for name in names)
    bottom = top + pitch * (math.ceil(k / 2) - 0.5)
    figure, axes = _axes(3.0, (bottom + 38) / 72)
    # With very few data sets, the critical difference is longer than the scale.
    left, right = 1 - 0.04 * k, 1.04 * k
    axes.set(xlim=(left, max(right, 1 + gap)), ylim=(bottom, -38))
    axes.set_axis_off()
    line: dict[str, Any] = {"color": "black", "linewidth": 0.7, "clip_on": False}
    ticks = range(1, k + 1, math.ceil(k / 12))
    axes.plot([1, k], [0, 0], **line)
    axes.vlines(ticks, -3, 0, **line)
    for tick in ticks:
        axes.text(tick, -5, str(tick), ha="center", va="bottom")
    axes.plot([1, 1 + gap], [-24, -24], marker="|", **line)
    axes.text(1 + gap / 2, -27, f"CD = {gap:.2f}", ha="center", va="bottom")
    for index, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        edge, row, side = (left, index, -1) if index < k / 2 else (right, k - 1 - index, 1)
        y = top + pitch * row
        axes.plot([rank, rank, edge], [0, y, y], **line)
        axes.text(edge + 0.015 * k * side, y, name, ha="left" if side > 0 else "right", va="center")
    for level, (first, final) in enumerate(groups):
        axes.plot([ranks[first], ranks[final]], [8 + 6 * level] * 2, color=COLOURS[0], linewidth=3)
    return figure


def _heatmap(chart: Heatmap) -> Figure:
    values = np.ma.masked_invalid(chart.values)
    rows, columns = values.shape
    figure, axes = _axes(3.4, min(2.4, max(0.8, 0.42 * rows)))
    colours, best = ("viridis", values.argmax()) if chart.higher_is_better else ("viridis_r", values.argmin())
    mesh = axes.pcolormesh(values, cmap=colours, rasterized=values.size > 600)
    row, column = np.unravel_index(best, values.shape)
    axes.plot(column + 0.5, row + 0.5, marker="*", color="black", markersize=7)
    across, down = range(0, columns, math.ceil(columns / 16)), range(0, rows, math.ceil(rows / 12))
    x_ticks = [_clipped(chart.x_ticks[index]) for index in across]
    crowded = max(extent(text, FONT_SIZE)[0] + 4 for text in x_ticks) > axes.bbox.width / len(x_ticks)
    slant: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks([index + 0.5 for index in across], x_ticks, **slant)
    axes.set_yticks([index + 0.5 for index in down], [_clipped(chart.y_ticks[index]) for index in down])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set(title=fitted(chart.title, 44), xlabel=fitted(chart.x_label), ylabel=fitted(chart.y_label))
    figure.colorbar(mesh, figure.add_axes((1.03, 0, 0.035, 1)), label=chart.unit, ticks=MaxNLocator(4))
    return figure


def _clipped(text: str) -> str:
    return fitted(text if len(text) <= 28 else f"{text[:12]}...{text[-13:]}")
