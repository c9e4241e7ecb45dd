"""Step 3: a row or a column of spreads joins its figures, and a row of marks is left out."""

import re
from collections.abc import Iterable
from itertools import pairwise

from arpm_bench.published import words
from arpm_bench.published.cells import bare, is_gap, with_spread
from arpm_bench.published.choices import Choices
from arpm_bench.published.reading.matrix import Level, Matrix, Strip

_NAMES = Level("rows", 0)


def join_spreads(matrix: Matrix, choices: Choices) -> None:
    """Leave only strips of figures, each cell with its spread."""
    _join_columns(matrix, choices)
    _join_rows(matrix, choices)
    has_points = any("." in text for row in matrix.strips["rows"] for text in _written(row))
    rows = [row for row in matrix.strips["rows"] if not choices.keeps(row.label(_NAMES))]
    matrix.remove(row for row in rows if not any(cell.text for cell in row.cells.values()))
    nameless = [row for row in matrix.under(_NAMES, [""]) if has_points and _written(row)]
    if marks := [row for row in nameless if not re.search(r"\.|[a-z]{3}", " ".join(_written(row)))]:
        matrix.left_out.append("the rows of marks, which have no name and no decimals")
        matrix.remove(marks)


def _join_columns(matrix: Matrix, choices: Choices) -> None:
    """A lone column of spreads, after many of figures, sums them up and stays as it is."""
    columns = matrix.strips["columns"]
    spreads = [column for column in columns if _names_spreads(column.labels.values(), choices)]
    if len(spreads) < 2 and len(columns) > 2:
        return
    for column in spreads:
        before = [other for other in columns[: columns.index(column)] if other not in spreads]
        # Under "Mean" and "SD" that each span all methods, the figures are not next to their spreads.
        namesakes = [other for other in before if _name(other) == _name(column)]
        if namesakes or (before and words.heads(_name(column)) == "spreads"):
            _join(matrix, (namesakes or before)[-1], column)


def _join_rows(matrix: Matrix, choices: Choices) -> None:
    rows = matrix.strips["rows"]
    named = [row for row in rows if _names_spreads([row.label(_NAMES)], choices)]
    for above, row in pairwise(rows):
        written = _written(row)
        is_enclosed = bool(written) and all(text.startswith(("(", "±")) for text in written)
        is_named = row in named and (len(named) > 1 or words.kind(above.label(_NAMES)) == "summary")
        if is_named or (is_enclosed and row.label(_NAMES) in ("", above.label(_NAMES))):
            _join(matrix, above, row)


def _names_spreads(labels: Iterable[str], choices: Choices) -> bool:
    return any(words.heads(label) == "spreads" and not choices.keeps(label) for label in labels)


def _join(matrix: Matrix, figures: Strip, spreads: Strip) -> None:
    if figures.cells.keys() == spreads.cells.keys():
        for crossing, cell in figures.cells.items():
            cell.text = with_spread(cell.text, spreads.cells[crossing].text)
        matrix.remove([spreads])


def _name(column: Strip) -> str:
    """Give a column's lowest heading."""
    headings = [label for level, label in sorted(column.labels.items()) if label and level.depth <= 0]
    return headings[-1] if headings else ""


def _written(row: Strip) -> list[str]:
    return [bare(cell.text) for cell in row.cells.values() if not is_gap(cell.text)]
