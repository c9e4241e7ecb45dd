"""Charts as plain values. Equal values draw the same picture, so a chart's `repr` can key its drawing."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    label: str = ""
    bar: float = 0.0
    """Half the height of an error bar."""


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


@dataclass(frozen=True)
class Strips:
    """Differences in units of the tolerance; a dot's y is its place among `rows`."""

    rows: tuple[str, ...]
    series: tuple[Series, ...]


@dataclass(frozen=True)
class RankDiagram:
    ranks: tuple[tuple[str, float], ...]
    """Best first."""
    critical_difference: float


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


Chart = Scatter | Strips | RankDiagram | Heatmap


@dataclass(frozen=True)
class CaptionedChart:
    """A chart as a report shows it."""

    name: str
    """Of the PDF file. It never holds a user's text."""
    caption: str
    chart: Chart
