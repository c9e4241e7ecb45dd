"""A strip of differences for each method, over the bands of the tolerance."""

import math

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from arpm_bench.report.plots.charts import Strips
from arpm_bench.report.plots.labels import fitted
from arpm_bench.report.plots.painters.marks import most_lines, name_rows, plot_series


def size(chart: Strips) -> tuple[float, float]:
    pitch = max(3.0, 0.5 + 1.2 * most_lines(_names(chart)))
    return 22, max(len(chart.rows) * pitch, 7)


def paint(chart: Strips, axes: Axes) -> None:
    for reach in (2, 1):
        axes.axvspan(-reach, reach, color="0.5", alpha=0.14, linewidth=0, zorder=0)
    axes.axvline(0, color="0.4", linewidth=0.6, zorder=1)
    limit = max(3.0, 1.2 * max(abs(dot.x) for one in chart.series for dot in one.dots))
    label = "Measured - published, in tolerances"
    if limit > 6:
        axes.set_xscale("symlog", linthresh=2, linscale=0.6 * math.log10(limit))
        steps = [5, 20] if limit < 40 else [10**power for power in range(1, 1 + int(math.log10(limit)))]
        ticks = [sign * tick for tick in (2, *steps[-2:]) if tick < limit for sign in (-1, 1)]
        axes.set_xticks([0, *ticks], [f"{tick:g}" for tick in [0, *ticks]])
        axes.xaxis.set_minor_locator(NullLocator())
        label += "\n(logarithmic beyond 2)"
    axes.set(xlabel=label, xlim=(-limit, limit))
    plot_series(axes, chart.series)
    name_rows(axes, _names(chart), [name == chart.marked for name in chart.rows])


def _names(chart: Strips) -> list[str]:
    return [fitted(name, 22) for name in chart.rows]
