"""The appendix of methods: a table whose cells are paragraphs, as wide as the line."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from arpm_bench.report.document import Styled, TextTable
from arpm_bench.report.latex.floats import Tabular, render_floats
from arpm_bench.report.latex.layout import TableLayout
from arpm_bench.report.latex.text import escape

_CAPTION = "The methods, with their search spaces and budgets. Other parameters have their defaults."
_SHARES = (0.13, 0.22, 0.17, 0.24, 0.15)
"""Of the line, for each column. The rest is for the gaps."""
_CHARACTERS_IN_A_LINE = 80
_LINES_IN_A_FLOAT = 48


def render_methods(table: TextTable, names: Sequence[str], label: str, layout: TableLayout) -> str:
    """Write the table of methods, whose `names` are in LaTeX."""
    pieces: list[list[list[str]]] = [[]]
    height = 0
    for index, (name, row) in enumerate(zip(names, table.entries, strict=True)):
        height += _lines(row)
        if height > _LINES_IN_A_FLOAT and pieces[-1] and not layout.bare:
            pieces.append([])
            height = _lines(row)
        is_repeated = bool(pieces[-1]) and name == names[index - 1]
        cells = ["" if is_repeated else name, *(_breakable(entry.text) for entry in row[1:])]
        pieces[-1].append([_paragraph(cell, share) for cell, share in zip(cells, _SHARES, strict=True)])
    header = [escape(heading) for heading in table.header]
    layout = replace(layout, wide=layout.wide is not False)
    return render_floats([Tabular(table.align, header, [piece]) for piece in pieces], _CAPTION, label, layout)


def _lines(row: Sequence[Styled]) -> int:
    """Guess how many lines a row takes."""
    lengths = (len(entry.text) / share for entry, share in zip(row, _SHARES, strict=True))
    return 1 + math.ceil(max(lengths) / _CHARACTERS_IN_A_LINE)


def _paragraph(cell: str, share: float) -> str:
    return rf"\parbox[t]{{{share}\linewidth}}{{\raggedright\strut {cell}\strut\smallskip}}"


def _breakable(text: str) -> str:
    """Escape text, with its powers raised, and let a long name break between its parts."""
    pieces = re.split(r"(?<=[\de])\^(-?\d+(?:\.\d+)?)", text)
    return "".join(
        f"$^{{{piece}}}$" if index % 2 else _with_breaks(piece) for index, piece in enumerate(pieces)
    )


def _with_breaks(text: str) -> str:
    parts = re.split(r"(?<=[._=(])(?=[A-Za-z])|(?<=[a-z]{3})(?=[A-Z][a-z])", text)
    return r"\allowbreak{}".join(map(escape, parts))
