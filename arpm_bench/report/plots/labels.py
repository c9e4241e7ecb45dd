"""Text in plots: its size, and places for point labels where they cover nothing."""

import math
import textwrap
from collections.abc import Sequence
from itertools import pairwise

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from arpm_bench.report.latex.text import escape
from arpm_bench.report.plots.charts import Dot
from arpm_bench.text import printable

_LABEL_SHARE = 0.88
"""The size of a dot's label, as a share of the font size."""
_DOT_RADIUS = 3.5
_DISTANCES = np.repeat([5.0, 12, 20, 30, 42, 56, 72, 90, 115, 145], 24)
_ANGLES = np.tile(np.linspace(0, 2 * np.pi, 24, endpoint=False), 10)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_ALONG = np.linspace(0.1, 0.95, 16)[:, None, None]

_Array = NDArray[np.float64]


def font_size() -> float:
    return float(matplotlib.rcParams["font.size"])


def fitted(text: str, width: int = 36) -> str:
    """Wrap text to lines of that many characters, and keep matplotlib from reading it as mathematics."""
    text = printable(text)
    lines = [text] if len(text) <= width else textwrap.wrap(text, width, max_lines=4, placeholder="...")
    if matplotlib.rcParams["text.usetex"]:
        lines = [escape(line) for line in lines]
    elif matplotlib.rcParams["text.parse_math"]:
        lines = [line.replace("$", r"\$") for line in lines]
    return "\n".join(lines)


def extent(text: str, size: float | None = None) -> tuple[float, float]:
    """Measure the width and height of text in points, by default at the font size."""
    size = size or font_size()
    font, lines = FontProperties(size=size), text.split("\n")
    widths = [text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines]
    return max(widths), 1.2 * size * len(lines)


def label_dots(axes: Axes, dots: Sequence[Dot], lines: Sequence[Line2D] = ()) -> None:
    """Write each dot's label near it, the most crowded dot first. The limits must be final.

    A label avoids the `lines` if it can. One that fits nowhere is left out.
    """
    to_points, size = 72 / axes.figure.dpi, _LABEL_SHARE * font_size()
    centres = axes.transData.transform([(dot.x, dot.y) for dot in dots]) * to_points
    frame = np.array(axes.bbox.extents) * to_points
    # A box is its centre and half its size.
    boxes = np.hstack([centres, np.full_like(centres, _DOT_RADIUS)])
    if legend := axes.get_legend():
        left, bottom, width, height = np.array(legend.get_window_extent().bounds) * to_points
        boxes = np.vstack([boxes, [left + width / 2, bottom + height / 2, width / 2, height / 2]])
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    crowding = (apart < 30).sum(axis=1)
    touching = (apart < 3 * _DOT_RADIUS).sum(axis=1) > 1
    to_data, leaders = axes.transData.inverted(), []
    # Lines that a label should not cross, as rows of small boxes.
    trails = np.vstack([np.empty((0, 4)), *(_trail(line, to_points) for line in lines)])
    for index in np.argsort(-crowding, kind="stable"):
        if not dots[index].label:
            continue
        text = fitted(dots[index].label, 24)
        width, height = extent(text, size)
        half = np.array([width * (1.15 if dots[index].marked else 1), height]) / 2 + [1.5, 0.3]
        ends = centres[index] + _DISTANCES[:, None] * _DIRECTIONS
        middles = ends + half * np.clip(3 * _DIRECTIONS, -1, 1)
        inside = (middles - half >= frame[:2]).all(axis=1) & (middles + half <= frame[2:]).all(axis=1)
        free = inside & ~_overlaps(middles, half, boxes)
        if not free.any():
            continue
        paths = centres[index] + _ALONG * (ends - centres[index])
        crosses = _overlaps(paths, np.zeros(2), boxes[len(dots) :]).any(axis=0)
        cost = (
            _DISTANCES
            + 2 * np.abs(_DIRECTIONS[:, 1])
            + 200 * (crosses + 1.0 * _overlaps(middles, half, trails))
        )
        if touching[index]:  # Only a leader that is long enough to see tells whose label it is.
            cost += 50 * (_DISTANCES[0] == _DISTANCES) + 12 * np.abs(_DIRECTIONS[:, 0])
        best = np.where(free, cost, np.inf).argmin()
        boxes = np.vstack([boxes, [*middles[best], *half]])
        x, y = to_data.transform(middles[best] / to_points)
        weight = "bold" if dots[index].marked else None
        axes.text(x, y, text, fontsize=size, fontweight=weight, ha="center", va="center")
        if _DISTANCES[best] > _DISTANCES[0] or crowding[index] > 1:
            leaders.append(to_data.transform(np.array([centres[index], ends[best]]) / to_points))
            trails = np.vstack([trails, np.hstack([paths[:, best], np.ones((len(paths), 2))])])
    axes.add_collection(LineCollection(leaders, colors="0.5", linewidths=0.4, zorder=1), autolim=False)


def _trail(line: Line2D, to_points: float) -> _Array:
    """Cover a line with small boxes, a few points apart."""
    corners = line.get_transform().transform(np.asarray(line.get_path().vertices)) * to_points
    pieces = [np.linspace(start, end, 2 + int(math.dist(start, end) / 4)) for start, end in pairwise(corners)]
    centres = np.vstack(pieces)
    return np.hstack([centres, np.ones_like(centres)])


def _overlaps(centres: _Array, half: _Array, boxes: _Array) -> NDArray[np.bool_]:
    """For each of (..., 2) centres, whether a box there meets any of the (n, 4) boxes."""
    return np.asarray(
        (np.abs(centres[..., None, :] - boxes[:, :2]) < half + boxes[:, 2:]).all(axis=-1).any(axis=-1)
    )
