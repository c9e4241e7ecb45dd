"""Step 1: which rows of a grid are headers, which hold figures, and which are titles and notes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from arpm_bench.errors import InputError
from arpm_bench.published import words
from arpm_bench.published.cells import bare, is_figure, is_gap
from arpm_bench.published.choices import Choices
from arpm_bench.published.grid import SPANNED, CellGrid, Row, filled

_SPREAD = re.compile(r"[(±]+ ?\d*\.\d+%?\)?")
_SPOILT_FIGURE = re.compile(r"[-+]?\d*[.,]\d.*|[-+]?\d+[^\w\s/-]\d+\W*")


@dataclass
class HeadedRows:
    """A header of one or more rows, and the rows under it. All have one width."""

    header: list[Row]
    body: list[Row] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)
    """For each row of the body, the last heading above it that stands alone on its line."""


@dataclass(frozen=True)
class Outline:
    blocks: list[HeadedRows]
    title: str
    """The lines above the header."""
    unread: list[Row]
    """The titles, the notes and the headings between rows."""


def find_outline(grid: CellGrid, path: Path, choices: Choices) -> Outline:
    """Divide the grid at its headers."""
    rows = [row for row in grid.rows if filled(row.cells)]
    margin = min((row.cells.index(filled(row.cells)[0]) for row in rows), default=0)
    rows = [Row(line, cells[margin:]) for line, cells in rows]
    start = next((index for index in range(len(rows)) if _starts_header(rows, index)), len(rows))
    if len(rows) - start < 2:
        raise InputError(f"{path}: found no table. Give a header, and rows that have a name and figures.")
    unread = rows[:start]
    title = " ".join(text for row in unread for text in filled(row.cells))
    while len(rows) > start + 1 and _is_note(rows[-1], rows[start]):
        unread.append(rows.pop())
    blocks = [HeadedRows([rows[start]])]
    section = title or "first block"
    for row in rows[start + 1 :]:
        block = blocks[-1]
        stands_alone = len(filled(row.cells)) == 1 and not _has_figures(row)
        if not block.body and _continues_header(row, block.header[-1], choices):
            if row.cells not in [header.cells for header in block.header]:
                block.header.append(row)
        elif stands_alone and not block.body and words.heads_names(row.cells[0]):
            block.header[-1].cells[0] = row.cells[0]  # pandas gives this heading a row of its own.
        elif stands_alone:
            section = filled(row.cells)[0]
            unread.append(row)
        elif block.body and _is_new_header(row, block):
            blocks.append(HeadedRows([row]))
        else:
            block.body.append(row)
            block.sections.append(section)
    if not blocks[-1].body:
        unread += blocks.pop().header
    if not blocks:
        raise InputError(f"{path}:{rows[start].line}: found no figures under the header. Check the file.")
    for block in blocks:
        if SPANNED in block.header[-1].cells:  # A later block may repeat only the headings of the groups.
            block.header += blocks[0].header[len(block.header) :]
        _bring_to_one_width(block, path)
    return Outline(blocks, title, unread)


def _has_figures(row: Row) -> bool:
    """Whether it has, after its name, a figure, a spread or the mark of none."""
    cells = filter(None, map(bare, filled(row.cells[1:])))
    return any(is_figure(cell) or is_gap(cell) or _SPREAD.fullmatch(cell) for cell in cells)


def _starts_header(rows: list[Row], index: int) -> bool:
    """A title has its text in the corner, or a comma of its own; a header has text beyond the corner."""
    cells = rows[index].cells
    if not filled(cells[1:]):
        return False
    following = next((row for row in rows[index + 1 :] if filled(row.cells[1:])), None)
    if following is None or _has_figures(following):
        return True
    return len(cells) >= len(following.cells) and not words.TITLE.match(cells[0])


def _is_note(row: Row, header: Row) -> bool:
    is_sentence = len(filled(row.cells)) == 1 or len(row.cells) != len(header.cells)
    return is_sentence and not _has_figures(row)


def _continues_header(row: Row, above: Row, choices: Choices) -> bool:
    if not filled(row.cells[1:]) or (len(filled(row.cells)) == 1 and row.cells.count(SPANNED) > 1):
        return False
    names = [cell for cell, top in zip(row.cells, above.cells, strict=False) if words.heads_names(top)]
    if len(filled(names)) > 1 and not any(map(words.heads_names, names)):
        return False  # A long table's row that has no figure.
    if not _has_figures(row):
        is_known = choices.keeps(row.cells[0]) or words.mentions(row.cells[0], words.DATASETS)
        return not is_known and not any(map(_SPOILT_FIGURE.fullmatch, row.cells[1:]))
    # Numbers are headings where they divide a heading that spans them, as k = 1, 3 and 5 do.
    spans = {index - step for index, cell in enumerate(above.cells) if cell == SPANNED for step in (0, 1)}
    numbers = {index for index, cell in enumerate(row.cells) if is_figure(cell)}
    has_name = any(len(cell) > 1 for cell in row.cells[: min(numbers, default=1)])
    has_name = has_name and bool(row.cells[0] or re.search(r"\d[.,]\d", " ".join(row.cells)))
    is_headed = any(words.heads_names(cell) for cell in row.cells) or not has_name
    return is_headed and bool(numbers) and numbers <= spans and "±" not in "".join(row.cells)


def _is_new_header(row: Row, block: HeadedRows) -> bool:
    """Whether the header is repeated here, or the table goes on with other columns."""
    corner = row.cells[0]
    if any(filled(row.cells[1:]) == filled(header.cells[1:]) for header in block.header):
        # Numbers that head the columns may as well be a row's figures.
        return not _has_figures(row) or corner == block.header[0].cells[0]
    if _has_figures(row) or any(re.match(r"[(± ]*[\d.]", cell) for cell in row.cells[1:]):
        return False
    if any(words.kind(cell) in ("summary", "aside") for cell in row.cells[:2]):
        return False
    return corner in ("", *(header.cells[0] for header in block.header))


def _bring_to_one_width(block: HeadedRows, path: Path) -> None:
    """Refuse a row that has lost or gained a cell, since its figures would stand under other names."""
    if all(len(row.cells) == len(block.header[-1].cells) + 1 and row.cells[-1] for row in block.body):
        # R leaves out the corner above its row names.
        block.header = [Row(row.line, ["", *row.cells]) for row in block.header]
    named = max(index + 1 for row in block.header for index, cell in enumerate(row.cells) if cell)
    width = max(len(row.cells) for row in block.header)
    for row in block.body:
        if len(row.cells) < named or filled(row.cells[width:]):
            raise InputError(
                f"{path}:{row.line}: {len(row.cells)} fields, but the header on line {block.header[0].line} "
                f"names {named}. Give every column a name, and every row a field for each: - for none."
            )
    for row in (*block.header, *block.body):
        row.cells[:] = (row.cells + [""] * width)[:width]
