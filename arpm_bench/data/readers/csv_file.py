"""Delimited text as a table. A sample settles the dialect and the layout, and the rest comes in blocks."""

import os
import re
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from arpm_bench.data import limits
from arpm_bench.data.columns import numerals
from arpm_bench.data.readers import delimited
from arpm_bench.data.readers.c45 import c45_cleaner
from arpm_bench.data.readers.csv_blocks import BlockParser, Text, data_rows
from arpm_bench.data.readers.decoding import count_byte, numbered_blocks
from arpm_bench.data.readers.layout import (
    MAX_TITLE_ROWS,
    FileLayout,
    HeaderInDoubtError,
    NumberedRow,
    find_layout,
    usual_length,
)
from arpm_bench.data.source import ReadOptions, Source
from arpm_bench.data.table import Columns, Part, Values
from arpm_bench.errors import InputError

T = TypeVar("T")

SAMPLE_BYTES = 2**18
SAMPLE_ROWS = 12
"""The fewest rows of the table itself in a sample, however wide they are."""
BLOCK_BYTES = 2**20
BLOCK_ROWS = 120
"""The fewest rows in a block. With fewer, pyarrow's cost for each column would outweigh the parsing."""
THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class _CsvText:
    """A file's text, and how its lines divide into cells."""

    utf8: bytes
    origin: str
    separator: str
    clean: Callable[[str], str] | None
    """Turns a dialect into plain CSV, line for line."""

    def blocks(self, first_line: int, size: int) -> Iterator[Text]:
        """Yield blocks of whole lines from a line on, in plain CSV."""
        for content, lines in numbered_blocks(self.utf8, first_line, size):
            plain = delimited.without_hint(content) if lines.start == 1 else content
            plain = self.clean(plain) if self.clean else plain
            yield Text(delimited.single_spaced(plain, self.separator), lines)


def read_delimited(utf8: bytes, origin: str, suffix: str, options: ReadOptions, convert: bool) -> Columns:
    """Read a table. With `convert`, features that are plain numbers come as floats; all else is text."""
    file = _with_dialect(utf8, origin, suffix, options)
    try:
        layout, length = _sampled_layout(file, options, SAMPLE_BYTES)
    except HeaderInDoubtError:
        # In a sorted table, the first row's class may come again only much later.
        layout, length = _sampled_layout(file, options, 64 * SAMPLE_BYTES)
    sample = list(zip(*(cells for _, cells in layout.body), strict=True))
    features, dropped = _convertible_columns(layout, sample, options) if convert else ([], [])
    shown = numerals.decimal_mark(chain.from_iterable(sample[index] for index in features))
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    assumed = None if file.separator == ";" else "."
    parser = BlockParser(
        origin=origin,
        separator=file.separator,
        header=layout.header,
        width=len(sample),
        length=length,
        decimal=options.decimal or shown or assumed,
        missing=options.missing,
    )
    # As floats, the numbers of a column that will be dropped take the least memory too.
    numeric = [index for index in sorted(features + dropped) if parser.holds_numbers(sample[index])]
    gaps = parser.gaps_in(list(chain.from_iterable(sample)))
    parser = replace(parser, numeric=numeric, usual_gaps={"", "?", "NA", *options.missing, *gaps})

    cells, lines, repeats_header = _read_columns(file, parser, layout.body)
    layout = replace(
        layout,
        repeats_header=layout.repeats_header or repeats_header,
        row_names=layout.row_names if layout.header else _starts_with_row_name(file, layout.body),
    )
    return replace(layout.table(cells, Part(origin, lines)), decimal=assumed, marks=frozenset(shown or ()))


def _parsed(blocks: Iterable[tuple[Text, T | None]], parse: Callable[[Text], T]) -> Iterator[T]:
    """Parse the blocks that come with no result. A quoted value may span blocks."""
    pending = unclosed = None
    for block, result in blocks:
        text = block
        if pending:
            text = Text(pending.content + block.content, range(pending.lines.start, block.lines.stop))
        try:
            yield parse(text) if pending or result is None else result
            pending = unclosed = None
        except delimited.OpenQuoteError as error:
            pending, unclosed = text, error
    if unclosed:
        raise unclosed


def _in_threads(parse: Callable[[Text], T], blocks: Iterable[Text]) -> Iterator[tuple[Text, T]]:
    """Yield each block with its result, working only a few blocks ahead so that they take little memory."""
    with ThreadPoolExecutor(THREADS) as pool:
        started = ((block, pool.submit(parse, block)) for block in blocks)
        ahead = deque(islice(started, 2 * THREADS))
        while ahead:
            block, future = ahead.popleft()
            ahead.extend(islice(started, 1))
            yield block, future.result()


def _with_dialect(utf8: bytes, origin: str, suffix: str, options: ReadOptions) -> _CsvText:
    """Settle the separator, and whether the rules of C4.5 apply, on the first lines."""
    head = ""
    for text, _ in islice(numbered_blocks(utf8, (options.skip or 0) + 1, 2**16), SAMPLE_ROWS):
        head += text
        if head.strip().count("\n") >= delimited.TELLING_LINES:
            break
    clean = c45_cleaner(head, suffix) if options.separator in (None, ",") else None
    separator = options.separator or ("," if clean else delimited.detect_separator(head))
    return _CsvText(utf8, origin, separator, clean)


def _sampled_layout(file: _CsvText, options: ReadOptions, size: int) -> tuple[FileLayout, int]:
    """Find the layout in the first rows, and how many cells a row has with any empty ones at its end."""
    blocks = ((block, None) for block in file.blocks((options.skip or 0) + 1, size))
    rows: list[delimited.Row] = []
    for more in _parsed(blocks, lambda block: data_rows(block, file.origin, file.separator)):
        rows += more
        # Above a wide table, the titles may outnumber the rows that fit in a block.
        alike = sum(len(row.cells) == len(rows[-1].cells) for row in rows)
        if (alike >= SAMPLE_ROWS and 2 * alike > len(rows)) or len(rows) > 10 * MAX_TITLE_ROWS:
            break
    return find_layout(rows, Part(file.origin, ()), options), usual_length(rows)


def _convertible_columns(
    layout: FileLayout, sample: Sequence[Values], options: ReadOptions
) -> tuple[list[int], list[int]]:
    """List the features and the dropped columns. In a class, a group or a category, 007 and NA are names."""
    table = layout.table(sample, Part("", ()))
    # The table leaves out the empty columns, so its indices are not the sample's.
    indices = {id(cells): index for index, cells in enumerate(sample)}
    in_table = [indices[id(column.cells)] for column in table.columns]

    def find(*names: str | None) -> set[int]:
        found = set()
        for name in filter(None, names):
            # A wrong name is reported later, for the whole table.
            with suppress(InputError):
                found.add(in_table[table.find(name, "")])
        return found

    source = options if isinstance(options, Source) else Source.model_construct()
    weight = source.weight.value if source.weight else None
    weights = find(str(weight)) if isinstance(weight, str | int) else set()
    free = sorted(set(in_table) - find(source.group, *source.drop) - weights)
    names = find(*options.categorical)
    if source.task != "regression":
        names |= set(free[-1:]) if source.target is None else find(source.target)
    return sorted({*free, *weights} - names), sorted(find(*source.drop) - weights)


def _read_columns(
    file: _CsvText, parser: BlockParser, sample: Sequence[NumberedRow]
) -> tuple[list[Values], array, bool]:
    """Parse all the data. Return each column's cells, each row's line, and whether the header came again."""
    first_line, first_row = sample[0]
    size = max(BLOCK_BYTES, BLOCK_ROWS * sum(len(str(cell)) + 1 for cell in first_row))
    numbers = np.empty((_most_rows(file, parser.width), len(parser.numeric)))
    texts: dict[int, list[str]] = {}
    lines = array("q")
    worded: set[int] = set()
    repeats_header = False
    for block in _parsed(_in_threads(parser.quickly, file.blocks(first_line, size)), parser.carefully):
        start = len(lines)
        lines.frombytes(np.asarray(block.lines, dtype=np.int64).tobytes())
        limits.check_shape(len(lines), parser.width, file.origin)
        numbers[start : len(lines)] = block.numbers
        for index, cells in block.texts.items():
            texts.setdefault(index, []).extend(cells)
        worded |= block.worded
        repeats_header |= block.repeats_header
    if worded:
        # Words turned up among numbers. Now that all such columns are known, read them as they are written.
        del numbers, texts
        numeric = [index for index in parser.numeric if index not in worded]
        return _read_columns(file, replace(parser, numeric=numeric), sample)
    numbers.resize((len(lines), len(parser.numeric)), refcheck=False)
    columns: dict[int, Values] = {**texts, **dict(zip(parser.numeric, numbers.T, strict=True))}
    return [columns[index] for index in sorted(columns)], lines, repeats_header


def _most_rows(file: _CsvText, width: int) -> int:
    """Bound the number of rows, and refuse a table that is clearly over the limit."""
    if len(file.utf8) > limits.MAX_CELLS and file.separator != delimited.BLANKS and file.separator.isascii():
        limits.check_cells(count_byte(file.utf8, file.separator.encode()), file.origin)
    # Memory that is never written to costs nothing, so a loose bound will do.
    return min(len(file.utf8) // width + 1, limits.MAX_CELLS // width)


def _starts_with_row_name(file: _CsvText, sample: Sequence[NumberedRow]) -> bool:
    """Tell R's row numbers in a file with no header: they are quoted, unlike the numbers beside them."""
    block, _ = next(numbered_blocks(file.utf8, sample[0][0], 2**16))
    mark = re.escape(file.separator) if file.separator != delimited.BLANKS else "[ \t]"
    quoted_number = re.match(rf'"[0-9]+"(?:{mark}.*)?{mark}-?[0-9]', block)
    return bool(quoted_number) and all(str(cells[0]).isdecimal() for _, cells in sample)
