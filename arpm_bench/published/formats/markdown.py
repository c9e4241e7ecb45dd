"""Markdown's pipe tables."""

import re

from arpm_bench.published.grid import CellGrid, Row, clean

_RULE = re.compile(r"\s*+\|?(\s*+:?-++:?\s*+\|)+(\s*+:?-++:?)?\s*+")
_CELL = re.compile(r"((?:\\.|[^|\\]|\\$)*)(?:\||$)")
_EMPHASIS = re.compile(r"(\*\*|__|\*|_|`)(.+?)(?<!\\)\1")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def read(text: str) -> list[CellGrid]:
    """The tables of a document. Rows that a blank line or a remark has cut off still belong to theirs."""
    lines = text.split("\n")
    rules = {index for index, line in enumerate(lines) if index and _RULE.fullmatch(line)}
    tables: list[list[Row]] = []
    outside = []
    unbroken = False
    for index, line in enumerate(lines):
        if index in rules:
            continue
        cells = _CELL.finditer(line.strip().removeprefix("|"))
        row = Row(index + 1, [_unmarked(cell[1]) for cell in cells if cell[0]])
        if "|" not in line:
            unbroken = False
        elif index + 1 in rules and not unbroken:
            tables.append([])
            unbroken = True
        fits = tables and tables[-1] and len(row.cells) == len(tables[-1][0].cells)
        if unbroken or (tables and "|" in line and (line.lstrip().startswith("|") or fits)):
            tables[-1].append(row)
        elif line.strip():
            outside.append(Row(index + 1, [clean(line)]))
    return [CellGrid(rows, outside=outside) for rows in tables]


def _unmarked(cell: str) -> str:
    cell = clean(re.sub(r"<br ?/?>", " ", cell))
    while match := _EMPHASIS.fullmatch(cell):
        cell = match[2]
    return _ESCAPE.sub(r"\1", cell)
