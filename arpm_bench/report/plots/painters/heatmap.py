"""A score over two parameters, as colours."""

import math

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from arpm_bench.report.plots.charts import Heatmap
from arpm_bench.report.plots.labels import fitted
from arpm_bench.report.plots.painters.marks import clipped, set_named_ticks


def size(chart: Heatmap) -> tuple[float, float]:
    return 20, min(18, max(8, 3 * len(chart.values)))


def paint(chart: Heatmap, axes: Axes) -> None:
    values = np.ma.masked_invalid(chart.values)
    rows, columns = values.shape
    colours = matplotlib.colormaps.get_cmap(matplotlib.rcParams["image.cmap"])
    best = values.argmax() if chart.higher_is_better else values.argmin()
    mesh = axes.pcolormesh(
        values, cmap=colours if chart.higher_is_better else colours.reversed(), rasterized=values.size > 600
    )
    row, column = np.unravel_index(best, values.shape)
    axes.plot(column + 0.5, row + 0.5, marker="*", color="black", markersize=7)
    across = range(0, columns, math.ceil(columns / 10))
    down = range(0, rows, math.ceil(rows / 10))
    set_named_ticks(axes, [index + 0.5 for index in across], [chart.x_ticks[index] for index in across])
    axes.set_yticks([index + 0.5 for index in down], [clipped(chart.y_ticks[index]) for index in down])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set(title=fitted(chart.title), xlabel=fitted(chart.x_label), ylabel=fitted(chart.y_label))
    scale = axes.inset_axes((1.03, 0, 0.04, 1))
    axes.figure.colorbar(mesh, scale, label=fitted(chart.unit, 24), ticks=MaxNLocator(4))
