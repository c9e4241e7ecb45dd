"""Excel workbooks, with their merged cells and their percentages as Excel shows them."""

import re
from pathlib import Path
from typing import Any

from openpyxl.worksheet.cell_range import CellRange

from arpm_bench.data.readers.binary import open_zip, parsing
from arpm_bench.data.readers.workbook import open_workbook, unescaped
from arpm_bench.errors import InputError
from arpm_bench.published.grid import SPANNED, CellGrid, Row, clean
from arpm_bench.text import quoted

MAX_BYTES = 20 * 2**20
MAX_CELLS = 1_000_000
MAX_MERGED = 10_000
"""Cells. openpyxl makes and styles each one."""


def read(content: bytes, path: Path) -> list[CellGrid]:
    """One grid for each visible sheet."""
    with parsing(str(path), "xlsx"):
        archive = open_zip(content, str(path))
        if "word/document.xml" in archive.namelist():
            raise InputError(f"{path}: this is a Word document. Save it as a web page or a PDF first.")
        advice = "Copy only the table into a new workbook."
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"{path}: the workbook holds over {MAX_BYTES // 2**20} MiB. {advice}")
        merged = re.findall(rb"mergeCell ref=[\"']([\w:]+)", b"".join(map(archive.read, archive.namelist())))
        sizes = [CellRange(cells.decode()).size for cells in merged]
        if sum(size["rows"] * size["columns"] for size in sizes) > MAX_MERGED:
            raise InputError(f"{path}: over {MAX_MERGED:,} cells are merged. {advice}")
        results, formulas = (open_workbook(content, str(path), results=only) for only in (True, False))
        visible = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
        return [_grid(sheet, formulas[sheet.title], path) for sheet in visible]


def _grid(sheet: Any, formulas: Any, path: Path) -> CellGrid:
    place = f"{path}, sheet {quoted(sheet.title)}"
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise InputError(f"{place}: {sheet.dimensions} is over {MAX_CELLS:,} cells. Copy out the table.")
    rows = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        for cell in cells:
            if cell.value is None and cell.data_type == "n" and formulas[cell.coordinate].data_type == "f":
                raise InputError(
                    f"{place}: the formula in {cell.coordinate} has no saved result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
        rows.append(Row(number, [_text(cell) for cell in cells]))
    for merged in sheet.merged_cells.ranges:
        spanned = [SPANNED] * (merged.max_col - merged.min_col)
        rows[merged.min_row - 1].cells[merged.min_col : merged.max_col] = spanned
    return CellGrid(rows, sheet.title)


def _text(cell: Any) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return clean(unescaped(str(cell.value)).replace(SPANNED, ""))
    # A percent sign in quotes, or after a backslash, is only a label.
    is_percentage = "%" in cell.number_format.replace('"%"', "").replace("\\%", "")
    return f"{100 * cell.value:.15g}%" if is_percentage else f"{cell.value:.15g}"
