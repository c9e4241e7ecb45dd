"""The plain text that Weka's Experimenter prints for a paired test."""

import re
from collections import Counter
from pathlib import Path

from arpm_bench.errors import InputError
from arpm_bench.published.grid import CellGrid, Row, clean

_TEST = re.compile(r"^ *Dataset +\(\d+\).*\n *-+ *$", re.MULTILINE)
_COLUMN = re.compile(r"\((\d+)\) *([^\s(|]*)")
# Weka cuts a count to five characters, so that (1000) loses its bracket.
_ROW = re.compile(r"(.*?)\( *\d+\)(?=\s)|(.*?)\(\d{4}(?=\s)|\s*(Average)(?=\s)")
_FIGURE = re.compile(r"(?:-?\d[\d.,]*(?:E-?\d+)?|NaN)(?:\s*\([^()]*\))?")
_KEY = re.compile(r"^ *\((\d+)\) (\S+)(?: '(.*)')?", re.MULTILINE)


def read(text: str, path: Path) -> list[CellGrid]:
    """Give one grid for each test, with the methods named from its key. None if the text is not Weka's."""
    starts = [match.start() for match in _TEST.finditer(text)]
    grids = []
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        analysed = ["", *re.findall(r"Analysing: *(\S+)", text[:start])]
        grids.append(_grid(text[start:end], text.count("\n", 0, start) + 1, analysed[-1], path))
    return grids


def _grid(test: str, first_line: int, caption: str, path: Path) -> CellGrid:
    header, *lines = test.split("\n")
    entries = _KEY.findall(test)
    uses = Counter(name for _, name, _ in entries)
    key = {number: clean(f"{name} {flags}") if uses[name] > 1 else name for number, name, flags in entries}
    columns = list(_COLUMN.finditer(header))
    rows = [Row(first_line, ["Dataset", *(key.get(column[1], column[0]) for column in columns)])]
    outside = []
    for number, line in enumerate(lines, first_line + 1):
        if _KEY.match(line) or "(v/ /*)" in line:
            continue
        if not (name := _ROW.match(line)):
            outside.append(Row(number, [clean(line)]))
            continue
        figures = list(_FIGURE.finditer(line, name.end()))
        places = list(range(len(figures)))
        if len(figures) < len(columns):  # A missing result is printed as blanks, so the places tell which.
            places = [sum(column.start() < figure.end() for column in columns) - 1 for figure in figures]
        cells = {place: figure[0] for place, figure in zip(places, figures, strict=True)}
        if len(cells) < len(figures) or not set(cells) <= set(range(len(columns))):
            raise InputError(f"{path}:{number}: the figures are not under the methods. Write NaN for none.")
        texts = [re.sub(r"\s*\((.*)\)", r" ± \1", cells.get(index, "")) for index in range(len(columns))]
        dataset = clean("".join(name.groups(""))).strip("'")
        rows.append(Row(number, [dataset, *texts]))
    return CellGrid(rows, caption, outside)
