"""A chart as a matplotlib figure, and as SVG and PDF."""

import io
import re
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import BboxTransformFrom, BboxTransformTo

from arpm_bench.report.plots.charts import Chart, Curves, Heatmap, Intervals, RankDiagram, Scatter, Strips
from arpm_bench.report.plots.labels import font_size
from arpm_bench.report.plots.painters import curves, heatmap, intervals, ranks, scatter, strips
from arpm_bench.report.plots.style import NO_METADATA, house_style

_SCREEN_DPI = 100
_PAINTERS: dict[type, Any] = {
    Scatter: scatter,
    Strips: strips,
    RankDiagram: ranks,
    Heatmap: heatmap,
    Intervals: intervals,
    Curves: curves,
}


class NotebookFigure(Figure):
    """A figure that Jupyter shows even if pyplot was never imported."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=2 * _SCREEN_DPI)
        return png.getvalue(), {"width": round(self.get_figwidth() * _SCREEN_DPI)}


def plot(chart: Chart, ax: Axes | None = None) -> Figure:
    """Draw a chart as the current rcParams say, on `ax` or in a new figure, and return the figure.

    A new figure is as large as the chart needs, unless the rcParams set `figure.figsize`.
    """
    painter = _PAINTERS[type(chart)]
    if ax is not None:
        painter.paint(chart, ax)
        return ax.figure.figure
    if matplotlib.rcParams["figure.figsize"] != matplotlib.rcParamsDefault["figure.figsize"]:
        figure = NotebookFigure(layout="constrained")
        FigureCanvasAgg(figure)
        painter.paint(chart, figure.add_subplot())
        return figure
    width, height = (ems * font_size() / 72 for ems in painter.size(chart))
    figure = NotebookFigure((width, height))
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    painter.paint(chart, figure.add_axes((0, 0, 1, 1)))
    _hold_labels(figure)
    return figure


def draw(chart: Chart, stamp: str) -> tuple[str, bytes]:
    """Draw an <svg> element for a page, and a PDF file. The stamp keeps ids apart within the page."""
    svg, pdf = io.StringIO(), io.BytesIO()
    with house_style(stamp):
        figure = plot(chart)
        figure.savefig(svg, format="svg", metadata=NO_METADATA["svg"])
        figure.savefig(pdf, format="pdf", metadata=NO_METADATA["pdf"])
    return _inline(svg.getvalue()), pdf.getvalue()


def _hold_labels(figure: Figure) -> None:
    """Widen the figure to hold all its labels, while its axes keep their size."""
    whole = figure.get_tightbbox().padded(0.05)
    to_new_fractions = BboxTransformTo(figure.bbox_inches.frozen()) + BboxTransformFrom(whole)
    for axes in figure.axes:
        axes.set_position(axes.get_position().transformed(to_new_fractions))
    figure.set_size_inches(whole.width, whole.height)


def _inline(svg: str) -> str:
    """Drop the prolog, the group ids that would repeat in a page, and digits that nobody can see."""
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)

    def shorten(tag: re.Match[str]) -> str:
        text = re.sub(r'^<g id="[^"]*"', "<g", tag[0])
        text = re.sub(r' xmlns(:\w+)?="[^"]*"', "", text)
        text = re.sub(r"font-family: [^;\"]*;? ?", "", text)
        if "scale(" not in text:
            text = re.sub(r"(\.\d\d)\d+", r"\1", text)
        return " ".join(text.split())

    return re.sub(r">\n\s*<", "><", re.sub(r"<[^>]+>", shorten, svg)).strip()
