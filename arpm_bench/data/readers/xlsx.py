"""Excel workbooks."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import Any

from openpyxl.utils import get_column_letter

from arpm_bench.data import limits
from arpm_bench.data.readers.binary import parsing
from arpm_bench.data.readers.layout import NumberedRow, find_layout
from arpm_bench.data.readers.workbook import open_workbook, unescaped
from arpm_bench.data.source import ReadOptions
from arpm_bench.data.table import Columns, Part, Value, caseless
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import printable, quoted

EXCEL_ROWS = 2**20
NOTES_SHARE = 0.2
"""A sheet with less than this share of the largest one's cells is taken for notes."""
FAR = 10
"""So many empty columns, or ten times as many empty rows, set a few cells apart from the table."""
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
Filled = dict[int, dict[int, Value]]
"""The cells that hold anything, by row and column, both from 1."""


def read_xlsx(data: bytes, origin: str, options: ReadOptions) -> Columns:
    """Read the table on one sheet of a workbook."""
    with parsing(origin, "xlsx"):
        with closing(open_workbook(data, origin, results=True, read_only=True)) as book:
            title = _chosen(book, origin, options.sheet)
            if len(book.worksheets) > 1:
                origin = f"{origin}, sheet {quoted(title)}"
            filled, blanks = _cells(book[title], origin, options.skip or 0)
        if blanks:
            _require_results(data, title, blanks, origin)
    strays = _strays(filled)
    for row, column in strays:
        del filled[row][column]
    layout = find_layout(_rows(filled, origin), Part(origin, (), ", row "), options)
    lines, rows = zip(*layout.body, strict=True)
    table = layout.table(list(zip(*rows, strict=True)), Part(origin, lines, ", row "))
    if not strays:
        return table
    others = f" and {len(strays) - 1} more" if len(strays) > 1 else ""
    warning = f"{origin}: left out the cell {_address(*strays[0])}{others}, as lying outside the table."
    return replace(table, warnings=(*table.warnings, warning))


def _chosen(book: Any, origin: str, wanted: str | None) -> str:
    """Choose a sheet: the wanted one, or else the only one that holds a table."""
    titles = [sheet.title for sheet in book.worksheets]
    if wanted is not None:
        by_number = {str(number): title for number, title in enumerate(titles, 1)}
        if title := (by_number | {caseless(title): title for title in titles}).get(caseless(wanted)):
            return title
        raise InputError(
            f"{origin}: there is no sheet {quoted(wanted)}. {printable(suggest(wanted, titles))}"
        )
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"] or book.worksheets
    if len(visible) == 1:
        return visible[0].title
    sizes = {sheet.title: _table_size(sheet) for sheet in visible}
    tables = [title for title, size in sizes.items() if size > NOTES_SHARE * max(sizes.values())]
    if len(tables) > 1:
        raise InputError(
            f"{origin}: the sheets {', '.join(map(quoted, tables))} all hold tables. Choose one with `sheet`."
        )
    return tables[0] if tables else visible[0].title


def _table_size(sheet: Any) -> int:
    """Count the filled cells at the top of a sheet, in rows that have more than one."""
    counts = (len(row) - row.count(None) for row in islice(sheet.iter_rows(values_only=True), 1000))
    return sum(count for count in counts if count > 1)


def _cells(sheet: Any, origin: str, skip: int) -> tuple[Filled, set[tuple[int, int]]]:
    """Collect the cells that hold anything, and the places of those that exist but have no value."""
    filled: Filled = {}
    blanks = set()
    seen = 0
    for number, row in enumerate(islice(sheet.iter_rows(), EXCEL_ROWS), 1):
        if row:
            seen += len(row)
            limits.check_cells(seen, f"{origin}, up to the cell {_address(number, len(row))}")
        if number <= skip:
            continue
        # openpyxl fills the gaps of a row with stand-ins that have no place.
        for cell in (cell for cell in row if hasattr(cell, "row")):
            if (value := _value(cell.value)) != "":
                filled.setdefault(number, {})[cell.column] = value
            elif cell.value is None and cell.data_type == "n":
                blanks.add((number, cell.column))
    return filled, blanks


def _value(value: object) -> Value:
    """Convert a cell to a number, or to the text that Excel shows."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    text = "" if value is None else str(value)
    if "_x" in text:
        text = _INVISIBLE.sub("", unescaped(text))
    return text.strip()


def _strays(filled: Filled) -> list[tuple[int, int]]:
    """Find the few cells that lie apart to the right of the table, or alone far below it."""
    counts = Counter(column for cells in filled.values() for column in cells)
    full_columns = [column for column, count in counts.items() if 2 * count > max(counts.values())]
    full_rows = [row for row, cells in filled.items() if len(cells) > 1]
    if not full_rows:
        return []
    right = _last_within(FAR, max(full_columns), (column for column, count in counts.items() if count > 1))
    # A column with one cell belongs to the table only if it touches it.
    right = _last_within(1, right, counts)
    bottom = _last_within(10 * FAR, max(full_rows), filled)
    return [
        (row, column) for row, cells in filled.items() for column in cells if column > right or row > bottom
    ]


def _last_within(gap: int, start: int, used: Iterable[int]) -> int:
    """Go on from `start` over the rows or columns in use, until so many in a row are empty."""
    last = start
    for position in sorted(used):
        if last < position <= last + gap:
            last = position
    return last


def _rows(filled: Filled, origin: str) -> list[NumberedRow]:
    """Lay the cells out in rows of one width, from the first column in use."""
    rows = {number: cells for number, cells in filled.items() if cells}
    if not rows:
        return []
    widest = max(rows, key=lambda number: max(rows[number]))
    left, right = min(map(min, rows.values())), max(rows[widest])
    limits.check_shape(len(rows), right, f"{origin}, out to the cell {_address(widest, right)}")
    return [(number, [cells.get(at, "") for at in range(left, right + 1)]) for number, cells in rows.items()]


def _address(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"


def _require_results(data: bytes, title: str, blanks: set[tuple[int, int]], origin: str) -> None:
    """Refuse a formula that was never calculated, which would pass for a missing value."""
    with closing(open_workbook(data, origin, results=False, read_only=True)) as book:
        for row in islice(book[title].iter_rows(), max(blanks)[0]):
            for cell in row:
                if cell.data_type == "f" and (cell.row, cell.column) in blanks:
                    raise InputError(
                        f"{origin}: the formula in {cell.coordinate} has no saved result. "
                        "Open the workbook in a spreadsheet program and save it again."
                    )
