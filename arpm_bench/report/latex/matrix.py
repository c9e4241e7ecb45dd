"""A data set x method table, either way up, in parts that fit on a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from arpm_bench.report.latex.floats import Tabular, centred, render_floats
from arpm_bench.report.latex.layout import TableLayout
from arpm_bench.report.latex.text import escape

T = TypeVar("T")

ROWS_IN_A_FLOAT = 44
_COLUMNS_IN_A_FLOAT = 8


@dataclass(frozen=True)
class Line:
    """A data set, or a summary such as the mean."""

    name: str
    cells: Sequence[str]
    """In LaTeX, one for each method."""
    group: str = ""
    """The heading that it stands under, such as its metric."""
    is_summary: bool = False


def render_matrix(
    methods: Sequence[str], lines: Sequence[Line], caption: str, label: str, layout: TableLayout
) -> str:
    """Write a table whose `methods` are labels in LaTeX."""
    places = range(len(methods))
    if layout.bare:
        pieces: list[tuple[Sequence[int], Sequence[Line]]] = [(places, lines)]
    elif layout.transpose:
        across = evenly(lines, _COLUMNS_IN_A_FLOAT + 1)
        pieces = [(some, part) for some in evenly(places, ROWS_IN_A_FLOAT) for part in across]
    else:
        down = evenly(lines, ROWS_IN_A_FLOAT)
        pieces = [(some, part) for part in down for some in evenly(places, _COLUMNS_IN_A_FLOAT)]
    lay_out = _methods_down if layout.transpose else _methods_across
    return render_floats([lay_out(methods, *piece) for piece in pieces], caption, label, layout)


def evenly(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """Cut items into the fewest pieces that have at most `most`, of about one length."""
    length = math.ceil(len(items) / math.ceil(len(items) / most))
    return [items[start : start + length] for start in range(0, len(items), length)]


def _methods_across(methods: Sequence[str], places: Sequence[int], lines: Sequence[Line]) -> Tabular:
    blocks = []
    for (group, _), own in groupby(lines, key=lambda line: (line.group, line.is_summary and not line.group)):
        heading = [[escape(group)]] if group else []
        blocks.append(heading + [[escape(line.name), *(line.cells[i] for i in places)] for line in own])
    header = ["Data set", *(centred(methods[place]) for place in places)]
    return Tabular("l" + "r" * len(places), header, blocks)


def _methods_down(methods: Sequence[str], places: Sequence[int], lines: Sequence[Line]) -> Tabular:
    spans = [""]
    rules = []
    column = 2
    for group, own in groupby(lines, key=lambda line: line.group):
        width = len(list(own))
        spans.append(centred(escape(group), width))
        if group:
            rules.append(rf"\cmidrule(lr){{{column}-{column + width - 1}}}")
        column += width
    over_header = " & ".join(spans) + " \\\\\n" + "".join(rules) if rules else ""
    header = ["Method", *(centred(escape(line.name)) for line in lines)]
    rows = [[methods[place], *(line.cells[place] for line in lines)] for place in places]
    return Tabular("l" + "r" * len(lines), header, [rows], over_header)
