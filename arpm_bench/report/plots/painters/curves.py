"""Curves with error bands."""

import itertools
import math

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from arpm_bench.report.plots.charts import Curves
from arpm_bench.report.plots.labels import fitted
from arpm_bench.report.plots.painters.marks import (
    cycle_colour,
    legend_below,
    marked_colour,
    plain_log_ticks,
    set_named_ticks,
)
from arpm_bench.report.plots.style import SHAPES

_MOST_MARKERS = 25


def size(chart: Curves) -> tuple[float, float]:
    return 23, 14


def paint(chart: Curves, axes: Axes) -> None:
    handles = {}
    # The second colour is the marked curve's alone.
    colours = (cycle_colour(index) for index in itertools.count() if index != 1)
    for index, curve in enumerate(chart.curves):
        colour = marked_colour() if curve.marked else next(colours)
        y, band = np.array(curve.y), np.array(curve.band)
        axes.fill_between(curve.x, y - band, y + band, color=colour, alpha=0.18, linewidth=0)
        (handles[curve.name],) = axes.plot(
            curve.x,
            y,
            color=colour,
            linewidth=matplotlib.rcParams["lines.linewidth"] * (1.8 if curve.marked else 1),
            marker=SHAPES[index % len(SHAPES)],
            markevery=math.ceil(len(y) / _MOST_MARKERS),
            zorder=3 if curve.marked else 2,
        )
    axes.set(xlabel=fitted(chart.x_label), ylabel=fitted(chart.y_label, 26), title=fitted(chart.title))
    if chart.x_ticks:
        set_named_ticks(axes, range(len(chart.x_ticks)), chart.x_ticks)
    elif chart.log_x:
        axes.set_xscale("log")
        plain_log_ticks(axes.xaxis)
    elif all(float(x).is_integer() for curve in chart.curves for x in curve.x):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    handles.pop("", None)
    legend_below(axes, handles)
