"""The appendix of methods: a table whose cells are paragraphs, as wide as the line."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from arpm_bench.report.document import Styled, TextTable
from arpm_bench.report.latex.floats import Tabular, render_floats
from arpm_bench.report.latex.layout import TableLayout
from arpm_bench.report.latex.text import escape
from arpm_bench.report.wording import between_joints

_CAPTION = (
    "The methods, with their search spaces and budgets. Other parameters have their defaults. "
    "A class without a module is scikit-learn's or arpm-bench's."
)
_TWO_ESTIMATORS = " Of two estimators, the first is for classification and the second for regression."
_SHARES = (0.13, 0.185, 0.155, 0.3, 0.135)
"""Of the line, for each column. The rest is for the gaps."""
_CHARACTERS_IN_A_LINE = 85
_LINES_IN_A_FLOAT = 48
"""Both are for a plain one-column article, which has the least room."""


def render_methods(table: TextTable, names: Sequence[str], label: str, layout: TableLayout) -> str:
    """Write the table of methods, whose `names` are in LaTeX."""
    pieces: list[list[list[str]]] = [[]]
    height = 0.0
    for name, row in zip(names, table.entries, strict=True):
        height += _lines(row)
        if height > _LINES_IN_A_FLOAT and pieces[-1] and not layout.bare:
            pieces.append([])
            height = _lines(row)
        cells = [_breakable(entry.text) for entry in row]
        cells[0] = _with_breaks(row[0].text) if name == escape(row[0].text) else name
        pieces[-1].append([_paragraph(cell, share) for cell, share in zip(cells, _SHARES, strict=True)])
    header = [escape(heading) for heading in table.header]
    caption = _CAPTION + (_TWO_ESTIMATORS if any(" / " in row[1].text for row in table.entries) else "")
    layout = replace(layout, wide=layout.wide is not False)
    return render_floats([Tabular(table.align, header, [piece]) for piece in pieces], caption, label, layout)


def _lines(row: Sequence[Styled]) -> float:
    """Guess how many lines a row takes, with the gap under it."""
    lengths = (len(entry.text) / share for entry, share in zip(row, _SHARES, strict=True))
    return 0.7 + math.ceil(max(lengths) / _CHARACTERS_IN_A_LINE)


def _paragraph(cell: str, share: float) -> str:
    return rf"\parbox[t]{{{share}\linewidth}}{{\raggedright\strut {cell}\strut\smallskip}}"


def _breakable(text: str) -> str:
    """Escape text, with its powers raised, and let a long name break between its parts."""
    pieces = re.split(r"(?<=[\de])\^(-?\d+(?:\.\d+)?)", text)
    latex = "".join(
        f"$^{{{piece}}}$" if index % 2 else _with_breaks(piece) for index, piece in enumerate(pieces)
    )
    return latex.replace(". Regression: ", r".\newline Regression: ").replace(" / ", r"~/\newline ")


def _with_breaks(text: str) -> str:
    return r"\allowbreak{}".join(map(escape, between_joints(text)))
