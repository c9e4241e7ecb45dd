"""A table's cells, each with all the labels that its row and its column give it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from arpm_bench.published.choices import Side


@dataclass(frozen=True, order=True)
class Level:
    """A column of labels, or a row of headings. Most tables have one on each side."""

    side: Side
    depth: int
    """0 for the one next to the figures, and less for those further out."""
    heading: str = field(default="", compare=False)


SECTION = Level("rows", -1000)
"""The headings that stand alone between rows."""
FIRST_SECTION = "first block"
"""Stands for the heading that the rows before any other lack."""


@dataclass(frozen=True)
class LabelledCell:
    line: int
    labels: dict[Level, str]
    text: str

    def label(self, level: Level) -> str:
        return self.labels.get(level, "")


@dataclass
class Layout:
    """A table on its way to one data set and one method for each cell. The steps narrow it down."""

    path: Path
    header_line: int
    cells: list[LabelledCell] = field(default_factory=list)
    is_long: bool = False
    """Whether the header names a column of data sets and a column of methods."""
    measure: str = ""
    """What a heading says that the figures are."""
    chosen: list[Level] = field(default_factory=list)
    """The levels of which one part is read."""
    left_out: list[str] = field(default_factory=list)
    doubted: list[str] = field(default_factory=list)
    """Labels that are named like no score, and stay because their figures look like scores."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _labels: dict[Level, list[str]] = field(default_factory=dict)
    """Each level's labels, which every step asks for. Gathered anew when cells are removed."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.header_line}"

    def levels(self, side: Side | None = None) -> list[Level]:
        """From the outermost."""
        return sorted(level for level in self._gathered() if side in (None, level.side))

    def labels(self, level: Level) -> list[str]:
        """The different ones, in the table's order."""
        return self._gathered().get(level, [])

    def combinations(self, levels: Iterable[Level]) -> list[tuple[str, ...]]:
        """The different sequences of labels on these levels."""
        levels = list(levels)
        return list(dict.fromkeys(tuple(map(cell.label, levels)) for cell in self.cells))

    def varying(self, side: Side) -> list[Level]:
        """The levels on which that side's cells differ."""
        return [level for level in self.levels(side) if len(self.combinations([level])) > 1]

    def keep(self, wanted: Callable[[LabelledCell], bool]) -> None:
        """Remove the other cells."""
        self.cells, self._labels = list(filter(wanted, self.cells)), {}

    def drop(self, level: Level, labels: Iterable[str]) -> None:
        """Remove the cells that have one of these labels."""
        if unwanted := set(labels):
            self.keep(lambda cell: cell.label(level) not in unwanted)

    def _gathered(self) -> dict[Level, list[str]]:
        if not self._labels:
            for level, label in dict.fromkeys(pair for cell in self.cells for pair in cell.labels.items()):
                self._labels.setdefault(level, []).extend([label] if label else [])
        return self._labels
