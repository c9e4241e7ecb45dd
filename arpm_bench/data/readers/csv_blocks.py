"""Parse a block of delimited text, once the dialect and the layout are known.

A clean block takes one call of pyarrow. Any other goes through Python's reader, which can name a bad line.
"""

import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from arpm_bench.data.columns import numerals
from arpm_bench.data.readers.delimited import Row, has_plain_quotes, split_rows
from arpm_bench.data.readers.layout import squared
from arpm_bench.data.table import Part, Value

# No text holds a control character, so under this mark only whole numbers are read.
_NO_MARK = "\x01"


class Text(NamedTuple):
    """Whole lines of a file, with their numbers."""

    content: str
    lines: range


class ParsedBlock(NamedTuple):
    lines: Sequence[int]
    """Where each row starts."""
    numbers: NDArray[np.float64]
    """(rows, numeric columns)"""
    texts: dict[int, list[str]]
    """The stripped cells of the other columns, by index."""
    worded: frozenset[int] = frozenset()
    """The numeric columns that turned out to hold more than plain numbers."""
    repeats_header: bool = False


def data_rows(text: Text, origin: str, separator: str) -> list[Row]:
    """Split text into rows, without the comment lines. A lone cell cannot be a row of data."""
    rows = split_rows(text.content, origin, separator, text.lines.start)
    return [row for row in rows if len(row.cells) > 1 or not row.cells[0].startswith("# ")]


@dataclass(frozen=True)
class BlockParser:
    """Parses the blocks of one file."""

    origin: str
    separator: str
    header: Sequence[Value] | None
    width: int
    length: int
    """The cells in a row: `width`, and any empty ones that separators at its end make."""
    decimal: str | None
    """None where the mark is unknown, and only whole numbers are safe to convert."""
    missing: Collection[str]
    numeric: Sequence[int] = ()
    """The columns to convert."""
    usual_gaps: Collection[str] = ()
    """The spellings of a missing number for pyarrow, which would keep all the others for each column."""

    def quickly(self, text: Text) -> ParsedBlock | None:
        """Parse a block with one row on each line that is not empty. None is any other block."""
        if self.width == 1 or not self.separator.isascii():
            return None
        if not has_plain_quotes(text.content, self.separator):
            return None
        try:
            numbers, texts = self._with_pyarrow(text.content)
        except pa.ArrowInvalid:
            return None
        lines: Sequence[int] = text.lines
        if len(numbers) != len(lines):
            lines = [number for number, line in enumerate(text.content.split("\n"), lines[0]) if line]
        # Under a header, nothing may stand beyond its last name.
        beyond = [texts.pop(index) for index in range(self.width, self.length)] if self.header else []
        if any(map(any, beyond)) or self._may_hold_other_rows(numbers, texts):
            return None
        return ParsedBlock(lines, numbers, texts)

    def carefully(self, text: Text) -> ParsedBlock:
        """Parse a block with comments, uneven rows, loose quotes or words among its numbers."""
        length = self.width if self.header else self.length
        rows = data_rows(text, self.origin, self.separator)
        for row in rows:
            if len(row.cells) >= self.width:
                row.cells.extend([""] * (length - len(row.cells)))
        squared(rows, length, Part(self.origin, ()))
        data = [row for row in rows if row.cells[:length] != self.header]
        texts = {index: [row.cells[index] for row in data] for index in range(length)}
        numbers = np.empty((len(data), len(self.numeric)))
        worded = set()
        for position, index in enumerate(self.numeric):
            cells = texts.pop(index)
            gaps = self.gaps_in(cells)
            if self._convertible(cells, gaps):
                numbers[:, position] = ["nan" if cell in gaps else cell.replace(",", ".") for cell in cells]
            else:
                worded.add(index)
        texts = {index: list(map(sys.intern, cells)) for index, cells in texts.items()}
        return ParsedBlock(
            [row.line for row in data], numbers, texts, frozenset(worded), len(data) < len(rows)
        )

    def holds_numbers(self, cells: Sequence[Value]) -> bool:
        """Tell whether cells are plain numbers, with or without gaps, and not gaps alone."""
        gaps = self.gaps_in(cells)
        return self._convertible(cells, gaps) and not gaps.issuperset(cells)

    def gaps_in(self, cells: Sequence[Value]) -> set[str]:
        """Collect the spellings of a missing value among cells."""
        texts = set(map(str, cells))
        return {text for text in texts if text.lower() in numerals.MISSING or text in self.missing}

    def _with_pyarrow(self, content: str) -> tuple[NDArray[np.float64], dict[int, list[str]]]:
        """Return the numbers, and the texts of the other columns."""
        # After a line end, the start of a cell cannot pass for a byte order mark.
        data = b"\n" + content.encode()
        # pyarrow's threads may outlive the call, so they get a buffer that Python does not own.
        buffer = pa.allocate_buffer(len(data))
        pa.FixedSizeBufferWriter(buffer).write(data)
        names = list(map(str, range(self.length)))
        types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
        types |= dict.fromkeys(map(str, self.numeric), pa.float64())
        gaps = [*self.usual_gaps, *(f" {gap}" for gap in self.usual_gaps)]
        table = pyarrow.csv.read_csv(
            pa.BufferReader(buffer),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=self.separator),
            pyarrow.csv.ConvertOptions(
                column_types=types, null_values=gaps, decimal_point=self.decimal or _NO_MARK
            ),
            # pyarrow's own pool is slow with thousands of small columns.
            memory_pool=pa.system_memory_pool(),
        )
        numbers = np.empty((table.num_rows, len(self.numeric)))
        if numbers.size:
            (batch,) = table.select(self.numeric).combine_chunks().to_batches()
            numbers = batch.to_tensor(null_to_nan=True).to_numpy()
        others = sorted(set(range(self.length)).difference(self.numeric))
        return numbers, {index: _stripped(table.column(index)) for index in others}

    def _may_hold_other_rows(self, numbers: NDArray[np.float64], texts: dict[int, list[str]]) -> bool:
        """Tell whether a row may be empty, or may repeat the header."""
        if all("" in cells for cells in texts.values()) and np.isnan(numbers).all(axis=1).any():
            return True
        if not self.header:
            return False
        names = [self.header[index] for index in self.numeric]
        in_texts = all(self.header[index] in cells for index, cells in texts.items())
        return in_texts and self._convertible(names, self.gaps_in(names))

    def _convertible(self, cells: Sequence[Value], gaps: set[str]) -> bool:
        """Tell whether all cells are plain numbers or gaps."""
        texts = set(map(str, cells)) - gaps
        return bool(self._numerals.fullmatch("\0".join([*texts, ""])))

    @cached_property
    def _numerals(self) -> re.Pattern[str]:
        """Numerals that pyarrow and Python read alike. A longer whole number may be an id."""
        mark = re.escape(self.decimal or _NO_MARK)
        digits = rf"[0-9]{{1,15}}+(?:{mark}[0-9]*+)?+|[0-9]*+{mark}[0-9]++"
        return re.compile(rf"(?:[-+]?+(?:{digits})(?:[eE][-+]?+[0-9]++)?+\0)*+")


def _stripped(column: pa.ChunkedArray) -> list[str]:
    """List a column's cells, with one string for all those of one value."""
    coded = column.combine_chunks()
    values = np.array([value.strip() for value in coded.dictionary.to_pylist()], dtype=object)
    return values[coded.indices.to_numpy()].tolist()
