"""What a report says, apart from how any format shows it. Every string is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

_LONGEST_LABEL = 26


@dataclass(frozen=True)
class Styled:
    """Text with emphasis, as a table cell or a paragraph."""

    text: str
    bold: bool = False
    tone: str = ""
    """A verdict or a claim's outcome, for formats with colour."""

    @property
    def is_prose(self) -> bool:
        return len(self.text) > _LONGEST_LABEL


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[Styled | str]]
    align: str
    """l or r for each column."""
    name_column: int = 0
    """The last of the columns that say which row this is."""

    @property
    def entries(self) -> list[list[Styled]]:
        return [[cell if isinstance(cell, Styled) else Styled(cell) for cell in row] for row in self.rows]

    @cached_property
    def has_sentences(self) -> bool:
        """Whether any entry but a row's name is too long to keep on one line."""
        return any(entry.is_prose for row in self.entries for entry in row[self.name_column + 1 :])


@dataclass(frozen=True)
class Items:
    lines: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


Block = str | TextTable | Items | Command


@dataclass(frozen=True)
class Section:
    """Left out of a report when it has no blocks."""

    title: str
    blocks: Sequence[Block]
