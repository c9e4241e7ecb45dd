"""The plain grid that every format becomes before anything interprets it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from arpm_bench.data.readers.delimited import Row
from arpm_bench.text import printable

__all__ = ["SPANNED", "CellGrid", "Row", "clean", "filled", "padded"]

SPANNED = "\0"
"""Stands in a cell that the one on its left spans. No text holds this character."""


@dataclass(frozen=True)
class CellGrid:
    """One table of a file, as rows of text. Titles and notes may be among the rows."""

    rows: Sequence[Row]
    caption: str = ""
    """Or the name of the sheet."""
    outside: Sequence[Row] = ()
    """The lines of the file that are in no table."""
    typeset: bool = False
    """Whether it was laid out for a page, where methods are in rows as often as in columns."""
    advice: str = ""
    """A sentence on what may have spoilt a cell."""
    warning: str = ""
    """A sentence on why figures that parse may yet be wrong."""
    number: str = ""
    """The paper's own, such as 3 or IV."""
    page: int | None = None

    def shown(self, rows: int = 12, columns: int = 8) -> str:
        """Lay out the first rows and columns for a message. An arrow marks a cell that is spanned."""
        lines = [
            [str(line), *(printable(cell.replace(SPANNED, "<-"))[:16] for cell in cells[:columns])]
            for line, cells in padded([row for row in self.rows if filled(row.cells)][:rows])
        ]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        laid_out = [f"  {' | '.join(map(str.ljust, line, widths))}".rstrip() for line in lines]
        return "\n".join(["The table starts like this, by line:", *laid_out]) if lines else ""


def clean(text: str) -> str:
    """The text with single spaces, none of them invisible, and with one spelling of each accent."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def filled(cells: Sequence[str]) -> list[str]:
    """The cells that have text of their own."""
    return [cell for cell in cells if cell and cell != SPANNED]


def padded(rows: Sequence[Row]) -> list[Row]:
    """The rows, filled up to one width with empty cells."""
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
