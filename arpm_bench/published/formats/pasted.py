"""Text with only spaces between its cells, as a PDF viewer copies it."""

import re
import unicodedata
from collections import Counter
from itertools import takewhile
from pathlib import Path

from arpm_bench.errors import InputError
from arpm_bench.published.cells import bare, is_count, is_figure, is_gap
from arpm_bench.published.grid import SPANNED, CellGrid, Row, clean
from arpm_bench.published.words import TITLE, heads_names
from arpm_bench.text import quoted

_WORD = re.compile(r'"[^"]*"|(?i:data sets?)\b|(?:\([^()]*\)|\[[^][]*\]|\S)+')
_RULE = re.compile(r"\s*|\s*([-=_+\u2500-\u257f]\s*){3,}")
_PLUS_MINUS = ("±", "+/-", "+-")


def read(text: str, path: Path) -> CellGrid:
    """Split each line into a name and the figures at its end, and the line above them into headings."""
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    lines = text.split("\n")
    rows = [Row(number, _words(line)) for number, line in enumerate(lines, 1) if not _RULE.fullmatch(line)]
    counts = [_count_figures(row.cells) if index else 0 for index, row in enumerate(rows)]
    alone = sum(len(row.cells) == 1 and _is_value(row.cells[0]) for row in rows)
    if alone > max(1, sum(map(bool, counts))):
        return _from_single_cells(rows)
    if not any(counts):
        return CellGrid([])
    tally = Counter(filter(None, counts))
    width = max(tally, key=lambda count: (tally[count], count))
    is_decimal = [bool(row.cells) and "." in row.cells[-1].rstrip(".") for row in rows]
    first = next(index for index, count in enumerate(counts) if count >= min(width, 2 - is_decimal[index]))
    if first > 1 and len(rows[first - 1].cells) == 1 and heads_names(rows[first - 1].cells[0]):
        # pandas gives the heading of the names a line of its own.
        first -= 1
        rows[first - 1].cells[:-width] = rows.pop(first).cells
    header, body = rows[first - 1], rows[first:]
    # A name may end in a number, as "Monks 1" does.
    full = [row.cells for row in body if _count_figures(row.cells) >= width]
    repeat = len({tuple(cells[:-width]) for cells in full}) < len(full)
    are_numbered = repeat and all(cells[-width].isdigit() for cells in full)
    size = len(header.cells)
    if not are_numbered and all(len(row.cells) == size for row in body if _count_figures(row.cells)):
        body = [row if len(row.cells) == size else _unsplit(row) for row in body]  # Each cell is one word.
        return CellGrid([*map(_unsplit, rows[: first - 1]), header, *body])
    if len(header.cells) > width > 1 and are_numbered:
        width -= 1
    if heads_names(header.cells[0]) and len(header.cells) > 1:
        width = min(width, len(header.cells) - 1)
    headings = _header_rows(rows[:first], lines[header.line - 1], width, path)
    return CellGrid([*headings, *(_split(row, width, path) for row in body)])


def _words(line: str) -> list[str]:
    """Split at spaces, but not within quotes or brackets, and not before a spread, a unit or a mark."""
    words: list[str] = []
    for word in _WORD.findall(clean(line)):
        continues = word.startswith((*_PLUS_MINUS, "(", "[", "%")) or not bare(word)
        if words and (continues or words[-1].endswith(_PLUS_MINUS)):
            words[-1] += f" {word}"
        else:
            words.append(word.strip('"'))
    return words


def _from_single_cells(lines: list[Row]) -> CellGrid:
    """Each name starts a row. The header is as many of the lines before the first row as it has cells."""
    rows: list[Row] = []
    for line in map(_unsplit, lines):
        if rows and _is_value(line.cells[0]):
            rows[-1].cells.extend(line.cells)
        else:
            rows.append(line)
    first = next((index for index, row in enumerate(rows) if len(row.cells) > 1), 0)
    start = max(first - len(rows[first].cells), 0)
    header = Row(rows[start].line, [row.cells[0] for row in rows[start:first]])
    return CellGrid([*rows[:start], header, *rows[first:]], typeset=True)


def _count_figures(words: list[str]) -> int:
    """How many figures end the line. A title or a header has none, whatever numbers are in it."""
    if not words or TITLE.match(" ".join(words)) or heads_names(words[0]):
        return 0
    return len(list(takewhile(_is_value, reversed(words[1:]))))


def _is_value(word: str) -> bool:
    return is_figure(word) or is_gap(word) or (is_count(word) and word[-1] in "kKM")


def _split(row: Row, width: int, path: Path) -> Row:
    """A name and its figures; or one cell, for a line that has no figures."""
    count = _count_figures(row.cells)
    name, figures = row.cells[:-width], row.cells[-width:]
    surplus = row.cells[len(row.cells) - count : -width]
    if count >= width and all(word.isdigit() or is_gap(word) for word in surplus):
        return Row(row.line, [" ".join(name), *figures])
    is_sentence = len(row.cells) - count > 3
    if count and not is_sentence:
        raise InputError(
            f"{path}:{row.line}: {quoted(' '.join(row.cells))} has {count} figures, where the table has "
            f"{width} columns of them. Give each row a figure for every column; write - for none."
        )
    return _unsplit(row)


def _unsplit(row: Row) -> Row:
    return Row(row.line, [" ".join(row.cells)])


def _header_rows(above: list[Row], last_line: str, width: int, path: Path) -> list[Row]:
    """The titles, then a row of group headings if the names repeat, then the names."""
    *titles, header = above
    aligned = [clean(name) for name in re.split(r"\s{2,}|\t", last_line.strip())]
    names = aligned if len(aligned) in (width, width + 1) and len(aligned) > 1 else header.cells
    if len(names) not in (width, width + 1):
        raise InputError(
            f"{path}:{header.line}: the header has {len(names)} words for {width} columns of figures. "
            'Put the header on one line, and quotes around each name of several words, as in "Random forest".'
        )
    rows = [Row(header.line, names if len(names) > width else ["", *names])]
    period = len(set(names[-width:]))
    groups = [word for title in titles[-1:] for word in title.cells if not heads_names(word)]
    if period < width == len(groups) * period:
        line, top = titles.pop()
        spans = [cell for group in groups for cell in (group, *[SPANNED] * (period - 1))]
        rows.insert(0, Row(line, [" ".join(filter(heads_names, top)), *spans]))
    return [*map(_unsplit, titles), *rows]
