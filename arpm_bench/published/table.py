"""A paper's table, read: one entry for each data set and method. The log says how it was read."""

import logging
from dataclasses import dataclass
from pathlib import Path

from arpm_bench.errors import InputError, suggest
from arpm_bench.published import words
from arpm_bench.published.choices import Choices
from arpm_bench.published.formats.opening import read_grid
from arpm_bench.published.grid import CellGrid, filled
from arpm_bench.published.reading.accounting import account_for_labels, account_for_lines
from arpm_bench.published.reading.entries import PrintedEntry, read_entries
from arpm_bench.published.reading.long import add_long
from arpm_bench.published.reading.matrix import BLOCK, Matrix
from arpm_bench.published.reading.orientation import Names, find_names
from arpm_bench.published.reading.outline import find_outline
from arpm_bench.published.reading.selection import select
from arpm_bench.published.reading.spreads import join_spreads
from arpm_bench.published.reading.wide import add_wide
from arpm_bench.text import plural, printable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PaperTable:
    path: Path
    header_line: int
    entries: tuple[PrintedEntry, ...]
    measure: str
    """What the headings and the corner say that all the figures are."""
    corner: str
    caption: str
    unread: tuple[str, ...]
    """A sentence for each line that starts with one of a config's data sets, but gave no figures."""
    n_ignored: int
    """The figures that `ignore` leaves out."""

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(entry.dataset for entry in self.entries))

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(entry.method for entry in self.entries))


def read_paper_table(path: Path, choices: Choices) -> PaperTable:
    """Read a table in any format and layout. An error shows the grid as it was seen."""
    grid = read_grid(path, choices)
    try:
        return _read(grid, path, choices)
    except InputError as error:
        raise InputError(f"{error}\n{grid.shown()}".strip()) from None


def _read(grid: CellGrid, path: Path, choices: Choices) -> PaperTable:
    outline = find_outline(grid, path, choices)
    header = outline.blocks[0].header
    matrix = Matrix(path, header[0].line, title=outline.title, warnings=filled([grid.warning]))
    if not add_long(matrix, outline.blocks, choices):
        add_wide(matrix, outline.blocks, choices)
        join_spreads(matrix, choices)
    labels = [label for level in matrix.levels() for label in matrix.labels(level)]
    select(matrix, choices)
    names = find_names(matrix, choices, grid.typeset)
    account_for_labels(matrix, names, choices)
    entries = read_entries(matrix, names, grid, choices)

    used = {name for entry in entries for name in (entry.dataset, entry.method)}
    unread = account_for_lines(matrix, outline.unread, grid.outside, used, choices)
    if not choices.config:  # A config may serve several printings of a table, but a flag is then a slip.
        header_rows = [row for block in outline.blocks for row in block.header]
        labels += [cell for row in header_rows for cell in filled(row.cells)]
        labels += [" ".join(filled(both)) for levels in names[:2] for both in matrix.combinations(levels)]
        if name := next((name for name in (*choices.ignore, *choices.keep) if name not in labels), None):
            flag = "--keep" if name in choices.keep else "--ignore"
            raise InputError(f'{path}: {flag}: no row or column "{name}". {suggest(name, labels)}')
    corner = next(iter(matrix.labels(BLOCK)), matrix.corner)
    table = PaperTable(
        path=path,
        header_line=matrix.header_line,
        entries=tuple(entries),
        measure=_measure(matrix, names, corner),
        corner=corner,
        caption=f"{grid.caption} {outline.title}".strip(),
        unread=tuple(unread),
        n_ignored=matrix.n_ignored,
    )
    _log(table, matrix, names, choices)
    if grid.advice:
        log.info("%s: %s", path, grid.advice)
    return table


def _measure(matrix: Matrix, names: Names, corner: str) -> str:
    """Join the headings that stand over all the figures. The corner counts unless one names a metric."""
    shared = map(matrix.labels, sorted({*matrix.levels()} - {*names.datasets, *names.methods}))
    headings = [labels[0] for labels in shared if len(labels) == 1 and words.is_measure(labels[0])]
    headings.append(matrix.measure)
    is_telling = words.metrics_in(corner) or words.direction(corner) or words.mentions(corner, words.MEASURES)
    if is_telling and not words.metrics_in(" ".join(headings)):
        headings.append(corner)
    return " ".join(dict.fromkeys(filled(headings)))


def _log(table: PaperTable, matrix: Matrix, names: Names, choices: Choices) -> None:
    """Say how the table was read. A config's plain table needs no word on every run."""
    notes = list(dict.fromkeys(matrix.notes))
    if not choices.config or matrix.left_out or len(notes) > matrix.is_long:
        sides = [f" in the {levels[0].side}" for levels in (names.datasets, names.methods)]
        down, across = ("", "") if matrix.is_long or sides[0] == sides[1] else sides
        counts = f"{_count(table.datasets, 'data set')}{down} and {_count(table.methods, 'method')}{across}"
        summary = "; ".join([counts, *notes])
        log.info("%s: read %s.", table.path, printable(summary))
    if left_out := ", ".join(dict.fromkeys(matrix.left_out)):
        if left_out.startswith('"'):
            left_out += f". If one holds scores, name it with {choices.option('keep')}"
        log.log(logging.INFO if choices.config else logging.WARNING, "%s: left out %s.", table.path, left_out)
    for warning in dict.fromkeys(matrix.warnings):
        log.warning("%s: %s", table.path, warning)


def _count(names: list[str], kind: str) -> str:
    examples = ", ".join(names if len(names) < 4 else [names[0], "...", names[-1]])
    return f"{len(names)} {plural(kind, len(names))} ({examples})"
