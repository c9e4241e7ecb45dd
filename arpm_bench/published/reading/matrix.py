"""The rows and columns that hold figures, each with its labels. The later steps all work on these."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from arpm_bench.published.cells import is_gap
from arpm_bench.published.choices import Side


@dataclass(frozen=True, order=True)
class Level:
    """A column of labels, or a row of headings. Most tables have one on each side."""

    side: Side
    depth: int
    """0 for the one next to the figures, and less for those further out."""
    heading: str = field(default="", compare=False)


Labels = dict[Level, str]
SECTION = Level("rows", -1000)
"""The headings that stand alone between rows."""
BLOCK = Level("rows", SECTION.depth - 1)
"""The corners of a wide table's headers, where it has several that differ."""


@dataclass
class Printed:
    """The text of one cell, and its line in the file."""

    line: int
    text: str


@dataclass(eq=False)
class Strip:
    """A row or a column of figures."""

    labels: Labels
    cells: dict["Strip", Printed] = field(default_factory=dict)
    """By the strip that crosses this one there."""

    def label(self, level: Level) -> str:
        return self.labels.get(level, "")

    def put(self, crossing: "Strip", cell: Printed) -> None:
        self.cells[crossing] = crossing.cells[self] = cell


@dataclass
class Matrix:
    """A table on its way to one data set and one method for each cell, with what to tell the user."""

    path: Path
    header_line: int
    strips: dict[Side, list[Strip]] = field(default_factory=lambda: {"rows": [], "columns": []})
    is_long: bool = False
    """Whether the file has a row for each cell. The data sets are then in the rows here."""
    measure: str = ""
    """The heading of a long table's figures."""
    corner: str = ""
    """What heads the rows' names in a wide table's first header: the top-left cell, as a rule."""
    title: str = ""
    """The lines above the header."""
    n_ignored: int = 0
    """The figures that `ignore` leaves out."""
    chosen: list[Level] = field(default_factory=list)
    """The levels of which one part is read."""
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.header_line}"

    def levels(self, *sides: Side) -> list[Level]:
        """List the levels of these sides, or of both, from the outermost."""
        strips = [strip for side in sides or self.strips for strip in self.strips[side]]
        return sorted({level for strip in strips for level in strip.labels})

    def varying(self, side: Side) -> list[Level]:
        """List the levels on which a side's strips differ, and of which no part is chosen."""
        levels = [level for level in self.levels(side) if level not in self.chosen]
        return [level for level in levels if len(self.combinations([level])) > 1]

    def labels(self, level: Level) -> list[str]:
        """List a level's different labels, in the table's order."""
        return [label for (label,) in self.combinations([level]) if label]

    def combinations(self, levels: list[Level]) -> list[tuple[str, ...]]:
        """List the different sequences of labels on some levels of one side."""
        strips = self.strips[levels[0].side]
        return list(dict.fromkeys(tuple(map(strip.label, levels)) for strip in strips))

    def under(self, level: Level, labels: Iterable[str]) -> list[Strip]:
        """List the strips that have one of these labels."""
        wanted = set(labels)
        return [strip for strip in self.strips[level.side] if strip.label(level) in wanted]

    def texts(self, level: Level) -> dict[str, list[str]]:
        """Gather what is written under each label that has more than gaps."""
        texts: dict[str, list[str]] = {}
        for strip in self.strips[level.side]:
            written = [cell.text for cell in strip.cells.values() if not is_gap(cell.text)]
            if written and strip.label(level):
                texts.setdefault(strip.label(level), []).extend(written)
        return texts

    def remove(self, unwanted: Iterable[Strip]) -> None:
        """Take strips out, and with them any that is left without cells."""
        for strip in unwanted:
            while strip.cells:
                crossing, _ = strip.cells.popitem()
                del crossing.cells[strip]
        self.strips = {side: [kept for kept in self.strips[side] if kept.cells] for side in self.strips}
