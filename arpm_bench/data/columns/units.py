"""Numbers that a spreadsheet saved with their display format: 40%, $1.50, 66.2 kg."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from arpm_bench.data.columns import numerals
from arpm_bench.data.table import FileColumn, Value

# A word counts only after a blank, since 4G and 12A are names.
_MEASURE = re.compile(
    r"""(?P<sign>-?)(?P<before>[$€£¥]|'|="|)\s?(?P<number>[-+]?[\d.,]*\d)"""
    r"""(?P<after>\s?[%$€£¥'"]|\s?°[CF]?|\s(?:[^\W\d]|/){1,8}|)"""
)


def without_unit(column: FileColumn, missing: Collection[str]) -> tuple[FileColumn, str]:
    """Take off a unit that all values share, and return it too. Without one, the unit is empty."""
    if column.categorical or isinstance(column.cells, np.ndarray):
        return column, ""
    bare: dict[Value, str] = {}
    unit = ""
    for cell in column.cells:
        if cell in bare or cell != cell or cell in missing or str(cell).lower() in numerals.MISSING:
            continue
        match = _MEASURE.fullmatch(str(cell))
        found = match and match["before"] + match["after"].strip()
        if not match or not found or unit not in ("", found):
            return column, ""
        unit, bare[cell] = found, match["sign"] + match["number"]
    if not unit or not all(map(numerals.is_numeral, bare.values())):
        return column, ""
    return replace(column, cells=[bare.get(cell, cell) for cell in column.cells]), unit
