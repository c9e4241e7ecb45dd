"""Find the table in rows of cells, as delimited text and spreadsheets give them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arpm_bench.data import limits
from arpm_bench.data.columns import numerals
from arpm_bench.data.readers.header import gather_evidence, is_header
from arpm_bench.data.source import ReadOptions
from arpm_bench.data.table import Columns, FileColumn, Part, Value, Values, numbered
from arpm_bench.errors import InputError
from arpm_bench.text import plural, quoted

NumberedRow = tuple[int, Sequence[Value]]
"""A line number and its cells, "" where there is nothing."""
MAX_TITLE_ROWS = 100


class HeaderInDoubtError(InputError):
    """The first row could be names or data."""


@dataclass(frozen=True)
class FileLayout:
    """Where a table's data are among the rows, and what its columns are called."""

    header: Sequence[Value] | None
    body: Sequence[NumberedRow]
    """The rows of data, all of one width, without any that repeat the header."""
    repeats_header: bool = False
    row_names: bool = False
    """The first column is R's names of the rows."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def table(self, cells: Sequence[Values], part: Part) -> Columns:
        """Name the columns' cells, leaving out the columns that have neither a name nor a value."""
        header = [*(self.header or ()), *[""] * len(cells)]
        names = [" ".join(name.split()) if isinstance(name, str) else numerals.spell(name) for name in header]
        kept = [(name, column) for name, column in zip(names, cells, strict=False) if name or _in_use(column)]
        columns = [
            FileColumn(name or spare, column)
            for (name, column), spare in zip(kept, numbered(len(kept)), strict=True)
        ]
        # pandas and R save their row labels in a first column with no name.
        first_name, first_cells = kept[0]
        unnamed = self.header is not None and first_name in ("", "Unnamed: 0")
        if (unnamed or self.row_names) and _all_differ(first_cells):
            columns[0] = replace(columns[0], ignored=True)
        elif unnamed and self.row_names:
            raise InputError(
                f"{part.origin}: the header has one name fewer than the rows have values. Add it."
            )
        repeats = [f"{part.origin}: left out the lines that repeat the header"] if self.repeats_header else []
        named = self.header is not None
        return Columns(
            tuple(columns), (part,), named=named, notes=(*self.notes, *repeats), warnings=self.warnings
        )


def find_layout(rows: Sequence[NumberedRow], part: Part, options: ReadOptions) -> FileLayout:
    """Find the header and the data in rows that are not empty, below any titles."""
    if not rows:
        raise InputError(f"{part.place(1)}: the table is empty. Check the file, and `skip` if set.")
    notes, warnings = [], []
    width = _width(rows)
    limits.check_shape(len(rows), width, part.origin)
    if options.skip is None and (start := _start(rows, width, options)):
        notes.append(f"{part.place(rows[start][0])}: the table starts here, below a title")
        rows = rows[start:]
    line, first = rows[0]
    if row_names := _lacks_name_for_row_names(rows, width, options):
        first = ["", *first]
        if fraction := next((cells[0] for _, cells in rows[1:] if _is_fraction(cells[0])), None):
            warnings.append(
                f"{part.place(line)}: the header is one name short, so the first column, with values such as "
                f"{quoted(fraction)}, was left out as R's row names. If it is a feature, complete the header."
            )
    rows = squared([(line, _uncommented(first, width)), *rows[1:]], width, part)
    first, below = rows[0][1], rows[1:]

    named = is_header(first, [cells for _, cells in below]) if options.header is None else options.header
    if named is None:
        raise HeaderInDoubtError(
            f"{part.place(line)}: {_preview(first)} could be column names or data. "
            "Set `header` to true or false (--header, --no-header)."
        )
    if not named:
        return FileLayout(None, rows, notes=(*notes, f"{part.origin}: no header, so the first row is data"))

    body = [row for row in below if row[1] != first]
    repeats_header = len(body) < len(below)
    while len(body) > 2 and _is_subheader(body):
        (subheader_line, subheader), *body = body
        warnings.append(
            f"{part.place(subheader_line)}: {_preview(subheader)} was left out as a second header row. "
            "If it holds the column names, set `skip`."
        )
    if not body:
        raise InputError(f"{part.place(line)}: there are no rows below the header. Add the data.")
    return FileLayout(first, body, repeats_header, row_names, tuple(notes), tuple(warnings))


def squared(rows: Sequence[NumberedRow], width: int, part: Part) -> list[NumberedRow]:
    """Cut the empty cells off rows that are wider than the table, and refuse a row that does not fit."""
    for line, cells in rows:
        if not _fits(cells, width):
            raise InputError(
                f"{part.place(line)}: the row {_preview(cells)} has {len(cells)} "
                f"{plural('value', len(cells))}, but other rows have {width}. Correct or delete it, "
                "quote any value that holds the separator, or set `separator` or `skip`."
            )
    return [row if len(row[1]) == width else (row[0], row[1][:width]) for row in rows]


def usual_length(rows: Sequence[NumberedRow]) -> int:
    """Find the commonest number of cells in a row; of two that are equally common, the larger."""
    lengths = Counter(len(cells) for _, cells in rows)
    return max(lengths, key=lambda length: (lengths[length], length))


def _width(rows: Sequence[NumberedRow]) -> int:
    """Find the usual number of cells, less any separators at the end of every row."""
    width = usual_length(rows)
    usual = [cells for _, cells in rows if len(cells) == width]
    while all(cells[width - 1] == "" for cells in usual):
        width -= 1
    return width


def _fits(cells: Sequence[Value], width: int) -> bool:
    return len(cells) == width or (len(cells) > width and _filled(cells[width:]) == 0)


def _filled(cells: Sequence[Value]) -> int:
    return len(cells) - cells.count("")


def _start(rows: Sequence[NumberedRow], width: int, options: ReadOptions) -> int:
    """Count the rows of titles, comments and export details that come before the table."""
    head = [cells for _, cells in rows[:MAX_TITLE_ROWS]]
    start = 0
    while start < len(head) - 1 and _is_title(head[start], width):
        start += 1
    if options.header is False:
        return start
    # The first cell does not count, because a header leaves it empty above row numbers.
    filled = [_filled(cells[1:]) if _fits(cells, width) else -1 for cells in head]
    top = filled.index(max(filled[start:]), start)
    if top == start or filled[top] < 0:
        return start
    below = [cells[:width] for _, cells in rows[top + 1 :] if _fits(cells, width)]
    seen = gather_evidence(head[top][:width], below)
    # A full row of names that has only sparser rows above it is the header.
    return top if seen.only_names and (seen.words or len(seen.strangers) > 1) else start


def _is_title(cells: Sequence[Value], width: int) -> bool:
    """Tell a comment, or a lone text where a row of the table has several cells."""
    first = cells[0]
    if not isinstance(first, str) or not first or numerals.is_numeral(first) or width == 1:
        return False
    if first.startswith(("#", "%")) and not _fits(_uncommented(cells, width), width):
        return True
    return _filled(cells) == 1 and (width > 2 or len(cells) == 1)


def _uncommented(cells: Sequence[Value], width: int) -> Sequence[Value]:
    """Take the # off a header, which NumPy writes as a comment."""
    if cells[0] == "#" and len(cells) == width + 1:
        return cells[1:]
    return [cells[0].removeprefix("# "), *cells[1:]] if isinstance(cells[0], str) else cells


def _lacks_name_for_row_names(rows: Sequence[NumberedRow], width: int, options: ReadOptions) -> bool:
    """Tell whether the first row is a header as R writes it, with nothing above the rows' own names."""
    _, first = rows[0]
    below = [cells[:width] for _, cells in rows[1:] if _fits(cells, width)]
    if len(first) != width - 1 or not below or not _all_differ([cells[0] for cells in below]):
        return False
    # Unless it may hold names, the row is merely short.
    return is_header(["", *first], below) is not False if options.header is None else options.header


def _is_fraction(cell: Value) -> bool:
    return (numerals.parse(str(cell)) or 0) % 1 > 0


def _is_subheader(body: Sequence[NumberedRow]) -> bool:
    """Tell units or types: text where every later row has numbers, and nothing that data rows have."""
    seen = gather_evidence(body[0][1], [cells for _, cells in body[1:]])
    return seen.only_names and len(seen.words) > 1


def _in_use(cells: Values) -> bool:
    return isinstance(cells, np.ndarray) or _filled(cells) > 0


def _all_differ(cells: Values) -> bool:
    return len(np.unique(cells) if isinstance(cells, np.ndarray) else set(cells)) == len(cells)


def _preview(cells: Sequence[Value]) -> str:
    return quoted(", ".join(map(str, cells[:30])))
