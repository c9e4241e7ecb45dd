"""What several kinds of chart draw alike: dots, legends, names down the side, and logarithmic ticks."""

import math
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from matplotlib.transforms import offset_copy

from arpm_bench.report.plots.charts import Series
from arpm_bench.report.plots.labels import extent, fitted, font_size
from arpm_bench.report.plots.style import SHAPES

_LOOKS: dict[str, dict[str, Any]] = {
    "match": {"color": "#009e73", "marker": "o"},
    "close": {"color": "#e69f00", "marker": "s"},
    "higher (better)": {"color": "#0072b2", "marker": "^"},
    "lower (better)": {"color": "#0072b2", "marker": "v"},
    "higher (worse)": {"color": "#d55e00", "marker": "^"},
    "lower (worse)": {"color": "#d55e00", "marker": "v"},
    "published": {"color": "0.45", "marker": "D", "markerfacecolor": "none"},
    "measured": {"color": "C0", "marker": "o"},
    "prediction": {"color": "C2", "marker": "s"},
}
"""The series that look the same in every chart, by name."""


def look_of(name: str, index: int = 0) -> dict[str, Any]:
    """Give the colour and shape of a chart's series at that index."""
    look = _LOOKS.get(name, {"color": f"C{index}", "marker": SHAPES[index % len(SHAPES)]})
    return look | {"color": to_hex(look["color"])}


def cycle_colour(index: int) -> str:
    """Give a colour of the current cycle. Left as "C0", it would be looked up only when the plot is saved."""
    return to_hex(f"C{index}")


def marked_colour() -> str:
    """Give the control's colour."""
    return cycle_colour(1)


def ink() -> Any:
    """Give the colour of text, which plain lines share."""
    return matplotlib.rcParams["text.color"]


def plot_series(axes: Axes, series: Sequence[Series]) -> None:
    """Plot the dots with their error bars, a ring around those that are marked, and a legend."""
    handles = {}
    for index, one in enumerate(series):
        look = look_of(one.name, index)
        x, y, bar = np.array([(dot.x, dot.y, dot.bar) for dot in one.dots]).T
        if bar.any():
            ends = np.column_stack([y - bar, y + bar, np.full_like(y, np.nan)])
            axes.plot(np.repeat(x, 3), ends.ravel(), color=look["color"], linewidth=0.7, alpha=0.55)
        (handles[one.name],) = axes.plot(x, y, linestyle="", markeredgewidth=0.7, alpha=0.85, **look)
    if marked := [(dot.x, dot.y) for one in series for dot in one.dots if dot.marked]:
        ring: dict[str, Any] = {"color": ink(), "markerfacecolor": "none", "markeredgewidth": 0.7}
        size = 2 * matplotlib.rcParams["lines.markersize"]
        axes.plot(*np.transpose(marked), linestyle="", marker="o", markersize=size, **ring)
    handles.pop("", None)
    legend_below(axes, handles)


def legend_below(axes: Axes, handles: dict[str, Any]) -> None:
    """Hang a legend under the label of the x axis, in as many columns as fit."""
    if not handles:
        return
    names = [fitted(name) for name in handles]
    widest = max(extent(name)[0] for name in names) + 3 * font_size()
    n_lines = math.ceil(len(names) / max(1, 1.15 * width_in_points(axes) // widest))
    drop = 8 + 1.2 * font_size() + extent(axes.get_xlabel())[1]
    artists: list[Artist] = list(handles.values())
    legend = axes.legend(
        artists,
        [""] * len(names),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=offset_copy(axes.transAxes, axes.figure.figure, y=-drop, units="points"),
        ncols=math.ceil(len(names) / n_lines),
    )
    # Given to `legend`, a name that starts with an underscore would be left out.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def width_in_points(axes: Axes) -> float:
    return axes.bbox.width * 72 / axes.figure.dpi


def name_rows(axes: Axes, names: Sequence[str], marked: Sequence[bool]) -> None:
    """Write a name beside y = 0, 1, ... from the top down, the marked ones in bold."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.yaxis.set_minor_locator(NullLocator())
    for label, is_marked in zip(axes.get_yticklabels(), marked, strict=True):
        if is_marked:
            label.set_fontweight("bold")


def most_lines(texts: Sequence[str]) -> int:
    return 1 + max(text.count("\n") for text in texts)


def plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis with plain numbers, few enough not to touch."""
    least, most = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if most / least < 150 else (1,), numticks=6))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


def set_named_ticks(axes: Axes, places: Sequence[float], names: Sequence[str]) -> None:
    """Name places on the x axis, aslant if the names would touch."""
    texts = [clipped(name) for name in names]
    crowded = max(extent(text)[0] + 4 for text in texts) > width_in_points(axes) / len(texts)
    slant: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(places, texts, **slant)


def clipped(text: str) -> str:
    return fitted(text if len(text) <= 28 else f"{text[:12]}...{text[-13:]}")
