"""Delimited text as rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from arpm_bench.data import limits
from arpm_bench.data.columns.numerals import is_numeral
from arpm_bench.data.readers.decoding import lines
from arpm_bench.errors import InputError
from arpm_bench.text import printable

BLANKS = " "
TELLING_LINES = 200
"""The lines by which the separator is judged."""
# In order of preference. A comma comes late because it also occurs within numbers and sentences.
_MARKS = "\t;|,"
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    """Where the row starts, from 1."""
    cells: list[str]


class OpenQuoteError(InputError):
    """The text ends within a quoted value."""


def split_rows(text: str, origin: str, separator: str | None = None, first_line: int = 1) -> list[Row]:
    """Split text into the rows that hold anything, as stripped cells. A separator of " " is any blanks."""
    separator = separator or detect_separator(text)
    text = single_spaced(without_hint(text), separator)
    limits.check_cells(text.count(separator) + text.count("\n"), origin)
    return list(_rows(lines(_standard_quotes(text, separator)), origin, separator, first_line))


def detect_separator(text: str) -> str:
    """Find the separator that gives rows of one width, with the fewest other separators left in cells."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1]
    sample = "".join(islice((line for line in lines(text[: 2**22]) if line.strip()), TELLING_LINES))
    scores = {mark: _score(sample, mark) for mark in _MARKS if mark in sample}
    best = max(scores, key=scores.__getitem__, default=",")
    marked = scores.get(best, 0)
    blanks = _score(single_spaced(sample, BLANKS), BLANKS)
    # Any sentence can be split at blanks, so they win only when they fit almost perfectly, or far better.
    if blanks > marked and (blanks > 0.9 or blanks > marked + 0.2 or not marked):
        return BLANKS
    # R quotes its texts, which may then hold any mark, and puts blanks between them.
    if blanks and sample.startswith('"') and not _quotes_fit(sample, best):
        return BLANKS if _quotes_fit(_standard_quotes(sample, BLANKS), BLANKS) else best
    return best


def without_hint(text: str) -> str:
    """Empty the first line if it is Excel's sep=;"""
    return _EXCEL_HINT.sub("", text)


def single_spaced(text: str, separator: str) -> str:
    """Where blanks separate, leave one between cells and none around a line. Other text stays as it is."""
    if separator != BLANKS:
        return text
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return "\n".join(line.strip() for line in text.split("\n"))


def has_plain_quotes(text: str, separator: str) -> bool:
    """Tell whether each quote is part of a quoted cell that touches its separators and stays on one line."""
    edge = rf"[^{re.escape(separator)}\n]"
    cell = rf'(?<!{edge})"[^"\n]*+(?:""[^"\n]*+)*+"(?!{edge})'
    return '"' not in text or bool(re.fullmatch(rf'[^"]*+(?:{cell}[^"]*+)*+', text))


def _score(sample: str, separator: str) -> float:
    """Rate a separator from 0 to 1, by the share of rows of the usual width and of cells with one value."""
    rows = []
    # With an unclosed quote, the rows before it still tell.
    with suppress(InputError):
        for row in _rows(lines(_standard_quotes(sample, separator)), "", separator, strict=False):
            rows.append(row.cells)
    if not rows:
        return 0
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width))
    if width == 1:
        return 0
    cells = [cell for row in rows if len(row) == width for cell in row[:50] if cell]
    return widths[width] / len(rows) * (sum(map(_is_one_value, cells)) + 1) / (len(cells) + 1)


def _is_one_value(cell: str) -> bool:
    """Tell whether neither another separator nor a run of numbers is left in a cell."""
    pieces = cell.split(None, 2)[:2]
    joined = any(mark in cell for mark in _MARKS) or (len(pieces) > 1 and all(map(is_numeral, pieces)))
    return not joined or is_numeral(cell)


def _quotes_fit(text: str, separator: str) -> bool:
    """Tell whether each quote is part of a quoted cell, which may have blanks around it and span lines."""
    mark = re.escape(separator)
    blanks = "" if separator == BLANKS else " *+"
    quoted_cell = rf'(?<![^{mark}\n]){blanks}"(?:[^"]++|"")*+(?:"{blanks}(?![^{mark}\n])|\Z)'
    return '"' not in re.sub(quoted_cell, "", text) if '"' in text else True


def _standard_quotes(text: str, separator: str) -> str:
    """Rewrite what the strict parser would refuse: R's \\" within a quoted cell, and blanks after one."""
    mark = re.escape(separator)
    if '\\"' in text and not _quotes_fit(text, separator):
        escaped = rf'(?<![^{mark}\n])"(?:\\"|[^"])*"(?![^{mark}\n])'
        text = re.sub(escaped, lambda cell: cell[0][:-1].replace('\\"', '""') + '"', text)
    if '" ' in text and separator != BLANKS:
        text = re.sub(rf'(?m)((?:^|{mark}) *+"(?:[^"\n]|"")*+") +(?={mark}|$)', r"\1", text)
    return text


def _rows(
    source: Iterable[str], origin: str, separator: str, first_line: int = 1, strict: bool = True
) -> Iterator[Row]:
    """Parse lines into rows. Without strictness, one stray quote swallows the rows after it."""
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
    line = first_line
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = first_line + reader.line_num
    except csv.Error as error:
        cause = printable(str(error).replace("\t", "\\t"))
        kind = OpenQuoteError if "end of data" in cause else InputError
        raise kind(
            f"{origin}:{line}: a quoted value does not end where it should ({cause}). "
            'Close the quote, and write a quote inside a value as "".'
        ) from None
