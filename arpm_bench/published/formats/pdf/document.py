"""A PDF's tables, page by page, each with the paper's own number."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import pypdfium2

from arpm_bench.data.readers.binary import parsing
from arpm_bench.errors import InputError
from arpm_bench.published.cells import is_figure
from arpm_bench.published.choices import Choices
from arpm_bench.published.formats.captions import numbered_caption
from arpm_bench.published.formats.pdf import ink
from arpm_bench.published.formats.pdf.layout import cells_of
from arpm_bench.published.formats.pdf.regions import Region, find_regions, rows_of_figures
from arpm_bench.published.grid import CellGrid, Row

MAX_BYTES = 100 * 2**20
MAX_PAGES = 200
"""That are searched for tables. A page of a longer file can still be named."""
MAX_CHARACTERS = 30_000
"""On one page."""
_RECOGNISED = "the page is a scan whose text a program has recognised. Compare every figure with the page."


def read(content: bytes, path: Path, choices: Choices) -> list[CellGrid]:
    """Give a grid for each table of the file, or for each that starts on the chosen page."""
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{path}: the PDF is over {MAX_BYTES // 2**20} MiB. Save the table's page as a new one."
        )
    with parsing(str(path), "PDF"):
        document = pypdfium2.PdfDocument(content)
    with document:
        count = len(document)
        if choices.page is None and count > MAX_PAGES:
            raise InputError(
                f"{path}: {count} pages, and at most {MAX_PAGES} are searched. Give {choices.option('page')}."
            )
        if choices.page is not None and not 1 <= choices.page <= count:
            raise InputError(
                f"{path}: {choices.option('page')} is {choices.page}, but the pages are 1 to {count}."
            )
        grids: list[CellGrid] = []
        unreadable = []
        goes_on = False
        for number in range(choices.page or 1, count + 1):
            if choices.page and number > choices.page and not goes_on:
                break
            found, is_readable = _read_page(document, number, path)
            if not is_readable:
                unreadable.append(number)
            is_continued = goes_on and bool(found) and _continues(found[0], grids[-1])
            if is_continued:
                grids[-1] = _joined(grids[-1], found.pop(0))
            if choices.page in (None, number):
                grids += _with_loose_named(found)
                goes_on = is_continued or bool(found)
            else:
                goes_on = is_continued and not found
        if grids and choices.page and choices.page > 1:
            before, _ = _read_page(document, choices.page - 1, path)
            if before and _continues(grids[0], before[-1]):
                advice = f"To read all its rows, set {choices.option('page')} to its first page."
                grids[0] = _doubted(grids[0], f"it seems to go on from page {choices.page - 1}. {advice}")
    if not grids:
        raise InputError(_why_none(path, unreadable, choices))
    return grids


def _read_page(document: Any, number: int, path: Path) -> tuple[list[CellGrid], bool]:
    """Give a page's tables, and whether its text could be read."""
    with parsing(str(path), "PDF"):
        page = document[number - 1]
        characters = page.get_textpage().count_chars()
    is_scan = not characters or (characters < 200 and ink.is_picture(page))
    is_too_full = characters > MAX_CHARACTERS
    grids = [] if is_too_full else _grids(page, number)
    page.close()
    return grids, not (is_scan or is_too_full)


def _grids(page: Any, number: int) -> list[CellGrid]:
    """Give the tables of one page. One without a caption is called after its page: p3a, p3b and so on."""
    phrases = ink.phrases_on(page)
    turns = Counter(row.turn for row in rows_of_figures(phrases))
    grids = []
    uncaptioned = 0
    for turn in sorted(turns):
        rules = ink.rules_on(page, turn)
        for region in find_regions(phrases, rules, turn):
            if not region.caption and not _is_table(region):
                continue
            own_number, caption = numbered_caption(region.caption)
            uncaptioned += not own_number
            cells = cells_of(region.lines, rules)
            beyond = [" ".join(phrase.text for phrase in line) for line in region.beyond]
            doubts = [cells.doubt]
            if region.is_caption_doubtful:
                doubts.append("its caption stands nearer to another table, so check that this is the one.")
            grid = CellGrid(
                rows=[Row(line, row) for line, row in enumerate(cells.rows, 1)],
                caption=caption,
                outside=[Row(line, [text]) for line, text in enumerate(beyond, len(cells.rows) + 1)],
                typeset=True,
                warning=_RECOGNISED if ink.is_picture(page) else " ".join(doubts).strip(),
                number=own_number or f"p{number}{chr(ord('a') + (uncaptioned - 1) % 26)}",
                page=number,
            )
            grids.append(grid)
    return grids


def _with_loose_named(grids: list[CellGrid]) -> list[CellGrid]:
    """Warn of figures without a caption on a page that has other tables, since they may belong to one."""
    loose = [grid.number for grid in grids if grid.number.startswith("p")]
    if not loose or len(grids) == 1:
        return grids
    doubt = f"the page has figures without a caption, as table {loose[0]}. They may be part of another table."
    return [_doubted(grid, doubt) for grid in grids]


def _doubted(grid: CellGrid, doubt: str) -> CellGrid:
    return replace(grid, warning=f"{grid.warning} {doubt}".strip())


def _is_table(region: Region) -> bool:
    """Whether lines without a caption have names and figures in columns, as the ticks of plots do not."""
    rows = [
        line
        for line in region.lines
        if re.search("[A-Za-z]", line[0].text)
        and len(line) > 2
        and all(phrase.is_value for phrase in line[-2:])
    ]
    return len(rows) > 1 and len(rows) >= len(region.lines) / 3


def _continues(grid: CellGrid, before: CellGrid) -> bool:
    """Whether a page's first table goes on with the last page's: it has its number, or else its columns."""
    first = grid.rows[0].cells
    has_new_header = first not in [row.cells for row in before.rows] and not is_figure(first[-1])
    fits = len(first) == len(before.rows[0].cells) and not has_new_header
    return grid.number == before.number or (grid.number.startswith("p") and fits)


def _joined(grid: CellGrid, more: CellGrid) -> CellGrid:
    rows = [Row(line, row.cells) for line, row in enumerate([*grid.rows, *more.rows], 1)]
    advice = f"It goes on to page {more.page}, whose rows are read too."
    return replace(grid, rows=rows, advice=advice, warning=grid.warning or more.warning)


def _why_none(path: Path, unreadable: list[int], choices: Choices) -> str:
    where = f" on page {choices.page}" if choices.page else ""
    if not unreadable:
        return (
            f"{path}: found no table of figures{where}. If it is a picture, type its figures into a CSV file."
        )
    return (
        f"{path}: found no table{where}. Page {unreadable[0]} is scanned or has no text, or has over "
        f"{MAX_CHARACTERS:,} characters. Type the table into a CSV file, or use the paper's HTML or LaTeX."
    )
