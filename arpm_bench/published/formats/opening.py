"""Which format a file has, and which of its tables is meant."""

import re
from dataclasses import replace
from pathlib import Path

from arpm_bench.data.readers.opening import decode, read_bytes
from arpm_bench.errors import InputError
from arpm_bench.published.cells import bare
from arpm_bench.published.choices import Choices
from arpm_bench.published.formats import delimited, markdown, weka
from arpm_bench.published.grid import CellGrid
from arpm_bench.published.words import plain_spelling
from arpm_bench.text import printable, quoted

_LATEX = re.compile(r"\\begin\s*\{(\w*tab\w*\*?|array|\w*tblr|NiceTabular)\}|&[^&\n]*\\\\")
_HTML = re.compile(r"(?i)<table[\s>]|class=\"ltx_tabular")


class WhichPdfTableError(InputError):
    """A PDF has several tables, and none was chosen. The lines after the first list them."""


def read_grid(path: Path, choices: Choices) -> CellGrid:
    """Give the file's one table with figures, or the one that the user chose."""
    found = _grids(path, choices)
    grids = [grid for grid in found if _has_figures(grid)] or found[:1] or [CellGrid([])]
    grids = [replace(grid, number=grid.number or str(number)) for number, grid in enumerate(grids, 1)]
    chosen = grids
    if choices.table is not None:
        wanted = plain_spelling(choices.table)
        by_number = [grid for grid in grids if plain_spelling(grid.number) == wanted.removeprefix("table")]
        chosen = by_number or [grid for grid in grids if plain_spelling(grid.caption) == wanted]
    if len(chosen) == 1:
        return replace(chosen[0], outside=()) if len(grids) > 1 else chosen[0]
    listing = [_describe(grid) for grid in grids]
    advice = f"Choose one, as in {choices.option('table', grids[0].number)}."
    problem = f"{path}: {quoted(choices.table)} names {'several tables' if chosen else 'no table'}"
    if choices.table is None and grids[0].page:
        problem = f"{path}: several tables"
    elif choices.table is None:
        problem = f"{path}:{grids[1].rows[0].line}: a second table"
    if grids[0].page:
        raise WhichPdfTableError("\n".join([f"{problem}. {advice}", *listing]))
    raise InputError(f"{problem}. The file has: {'; '.join(listing[:50])}. {advice}")


def _grids(path: Path, choices: Choices) -> list[CellGrid]:
    """Give every table in the file. A format's library is imported late, since runs come this way."""
    content = read_bytes(path)
    if b"%PDF-" in content[:100]:
        from arpm_bench.published.formats.pdf import document

        return document.read(content, path, choices)
    if choices.page:
        raise InputError(f"{path}: {choices.option('page')} is for a PDF. Use {choices.option('table')}.")
    if content.startswith(b"PK\x03\x04"):
        from arpm_bench.published.formats import xlsx

        return xlsx.read(content, path)
    text = decode(content, str(path))
    if grids := weka.read(text, path) or markdown.read(text):
        return grids
    if _HTML.search(text):
        from arpm_bench.published.formats import html

        return html.read(text, path)
    if _LATEX.search(text):
        from arpm_bench.published.formats import latex

        return latex.read(text, path)
    return [delimited.read(text, path)]


def _has_figures(grid: CellGrid) -> bool:
    return any(bare(cell).lstrip("-+.(")[:1].isdigit() for row in grid.rows[1:] for cell in row.cells[1:])


def _describe(grid: CellGrid) -> str:
    line = grid.rows[0].line if grid.rows else 1
    place = f"page {grid.page}" if grid.page else f"line {line}"
    return printable(f'{grid.number}, "{grid.caption[:100]}" on {place}'.replace(' "" ', " "))
