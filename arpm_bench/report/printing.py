"""Paragraphs and tables on standard output, fitted to its width."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import IO

from rich import box
from rich.align import Align, AlignMethod
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from arpm_bench.report.document import Block, Command, Items, Section, Styled, TextTable
from arpm_bench.text import printable

_COLOURS = {
    "match": "green",
    "holds": "green",
    "close": "yellow",
    "better": "blue",
    "worse": "red",
    "fails": "red",
    "failed": "red",
    "undefined": "red",
    "aside": "dim",
}
_READABLE_WIDTH = 100
_TALL_SCREEN = 60
_PLAIN_SIGNS = {"±": "+-", "•": "*", "◦": "o", "≡": "#", "²": "2", "↑": "^", "↓": "v"}


class Printer:
    """Prints the blocks of a report, on standard output, or without colour to a file."""

    def __init__(self, file: IO[str] | None = None) -> None:
        colour = None if file is None else False
        self._console = Console(file=file, highlight=False, force_jupyter=False, force_terminal=colour)
        self._console.width = self.width = max(self._console.width, 40)
        self._lines = 0
        """How many have been printed. A row of a table counts as one."""

    @property
    def has_scrolled(self) -> bool:
        """Whether the first line has left the screen. For a file or a pipe, a tall screen is assumed."""
        return self._lines > (self._console.height if self._console.is_terminal else _TALL_SCREEN)

    def gap(self) -> None:
        self._print("")

    def _print(self, content: RenderableType, lines: int = 1, soft_wrap: bool = False) -> None:
        self._console.print(content, soft_wrap=soft_wrap)
        self._lines += lines

    def line(self, entry: Styled | str, prefix: Styled | str = "") -> None:
        """Print a paragraph, whose later lines hang under the end of the prefix."""
        lead = self._text(prefix)
        width = min(self.width, _READABLE_WIDTH) - len(lead)
        for part in self._text(entry).wrap(self._console, width, overflow="fold"):
            part.rstrip()
            self._print(Text.assemble(lead, part))
            lead = Text(" " * len(lead))

    def block(self, block: Block) -> None:
        match block:
            case TextTable() if block.has_sentences and not self.fits(block):
                self._records(block)
            case TextTable():
                self._table(block)
            case Items():
                for line in block.lines:
                    self.line(line, "- ")
            case Command():
                self.verbatim(printable(block.text), "  ")
            case _:
                self.line(block)

    def section(self, section: Section) -> None:
        """Print a title and its blocks, or nothing if there are no blocks."""
        if section.blocks:
            self.gap()
            self.line(Styled(section.title, bold=True))
        self.blocks(section.blocks)

    def blocks(self, blocks: Sequence[Block]) -> None:
        """Print blocks with a gap between them, but for a paragraph under a table, which is its legend."""
        for index, block in enumerate(blocks):
            if index and not (isinstance(block, str) and isinstance(blocks[index - 1], TextTable)):
                self.gap()
            self.block(block)

    def verbatim(self, text: str, indent: str = "") -> None:
        """Print lines as they are, however long."""
        for line in text.splitlines():
            self._print(Text(indent) + self._text(line), soft_wrap=True)

    def fits(self, table: TextTable, gap: int = 1) -> bool:
        """Tell whether the table can be printed in one piece, with that gap between columns."""
        return _span(self._widths(table), gap) + gap - 1 <= self.width

    def _table(self, table: TextTable) -> None:
        """Print a table. Left alone, rich would cut the figures of a wide one, so that goes in panels."""
        widths = self._widths(table)
        if not self.fits(table):
            widths = [min(width, self.width // 3) for width in widths]
        sides: list[AlignMethod] = ["right" if side == "r" else "left" for side in table.align]
        # A column's own justifying would drop the trailing spaces by which figures line up.
        header, *rows = (list(map(Align, map(self._text, row), sides)) for row in [table.header, *table.rows])
        for number, shown in enumerate(self._panels(widths, table.name_column + 1)):
            roomy = _span([widths[index] for index in shown], gap=2) < self.width
            columns = [Column(header[index], width=widths[index]) for index in shown]
            panel = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, int(roomy), 0, 0))
            for row in rows:
                panel.add_row(*(row[index] for index in shown))
            if number:
                self.gap()
            self._print(panel, lines=len(rows) + 2)

    def _records(self, table: TextTable) -> None:
        """Print each row as a paragraph of its names and short entries, and under it each long entry."""
        long = [any(entry.is_prose for entry in column) for column in zip(*table.entries, strict=True)]
        n_names = len(table.align) - len(table.align.lstrip("l"))
        for row in table.entries:
            short, sentences = [], []
            for column, (heading, entry) in enumerate(zip(table.header, row, strict=True)):
                if entry.text and long[column]:
                    sentences.append(replace(entry, text=f"{heading}: {entry.text}"))
                elif entry.text:
                    short.append(entry.text if column < n_names else f"{heading.lower()} {entry.text}")
            self.line(", ".join(short), "- ")
            for sentence in sentences:
                self.line(sentence, "    ")

    def _panels(self, widths: Sequence[int], n_names: int) -> Iterator[list[int]]:
        """Group the columns into panels that fit, each of which repeats the first `n_names`."""
        columns = list(range(n_names))
        for column in range(n_names, len(widths)):
            if _span([widths[index] for index in [*columns, column]]) > self.width:
                yield columns
                columns = list(range(n_names))
            columns.append(column)
        yield columns

    def _widths(self, table: TextTable) -> list[int]:
        columns = zip(table.header, *table.rows, strict=True)
        return [max(self._text(entry).cell_len for entry in column) for column in columns]

    def _text(self, entry: Styled | str) -> Text:
        """Style an entry, in characters that the terminal has."""
        entry = entry if isinstance(entry, Styled) else Styled(entry)
        text, encoding = printable(entry.text), self._console.encoding
        for sign, plain in _PLAIN_SIGNS.items():
            if not sign.encode(encoding, "ignore"):
                text = text.replace(sign, plain)
        text = text.encode(encoding, "backslashreplace").decode(encoding)
        colour = _COLOURS.get(entry.tone, "")
        style = f"bold {colour}" if entry.bold else colour
        return Text(text, style, overflow="fold")


def _span(widths: Sequence[int], gap: int = 1) -> int:
    """Add up the widths of columns and of the gaps between them."""
    return sum(widths) + gap * (len(widths) - 1)
