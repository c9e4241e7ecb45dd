"""Charts as plain values. Equal values draw the same picture, so a chart's `repr` can key its drawing."""

import math
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    label: str = ""
    bar: float = 0.0
    """Half the height of an error bar."""
    marked: bool = False
    """Whether it stands out, as the control's dots do."""


@dataclass(frozen=True)
class Series:
    """A name that is a verdict, or "published", has its own look."""

    name: str
    dots: tuple[Dot, ...]


@dataclass(frozen=True)
class Scatter:
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    title: str = ""
    diagonal: bool = False
    log_x: bool = False
    """With a diagonal, both axes are then logarithmic."""
    front: Literal["higher", "lower"] | None = None
    """Draws the Pareto front of each series, on which x is low and y is this."""
    joined: bool = False
    """Whether a line joins the first dot of each series, the second, and so on."""


@dataclass(frozen=True)
class Strips:
    """Differences in units of the tolerance; a dot's y is its place among `rows`."""

    rows: tuple[str, ...]
    series: tuple[Series, ...]
    marked: str | None = None


@dataclass(frozen=True)
class RankDiagram:
    ranks: tuple[tuple[str, float], ...]
    """Best first."""
    critical_difference: float
    marked: str | None = None


@dataclass(frozen=True)
class Heatmap:
    title: str
    x_label: str
    x_ticks: tuple[str, ...]
    y_label: str
    y_ticks: tuple[str, ...]
    values: tuple[tuple[float, ...], ...]
    """One row for each y tick."""
    unit: str
    higher_is_better: bool


@dataclass(frozen=True)
class Estimate:
    """One line of an `Intervals` chart. What is NaN is not drawn."""

    label: str
    measured: float = math.nan
    published: float = math.nan
    low: float = math.nan
    high: float = math.nan
    marked: bool = False


@dataclass(frozen=True)
class Intervals:
    """Estimates with their intervals, one under another."""

    x_label: str
    estimates: tuple[Estimate, ...]
    title: str = ""
    zero_line: bool = False


@dataclass(frozen=True)
class Curve:
    name: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    band: tuple[float, ...]
    """Half the height of the error band at each x. NaN where there is none."""
    marked: bool = False


@dataclass(frozen=True)
class Curves:
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    title: str = ""
    log_x: bool = False
    x_ticks: tuple[str, ...] = ()
    """The names of x = 0, 1, ..., where the values are not numbers."""


Chart = Scatter | Strips | RankDiagram | Heatmap | Intervals | Curves


@dataclass(frozen=True)
class CaptionedChart:
    """A chart as a report shows it."""

    name: str
    """Of the PDF file. It never holds a user's text."""
    caption: str
    chart: Chart
