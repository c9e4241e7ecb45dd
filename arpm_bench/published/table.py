"""A paper's table, read: one entry for each data set and method, and how it was read."""

import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path

from arpm_bench.errors import InputError, suggest
from arpm_bench.published import brackets, parts, words
from arpm_bench.published.axes import Axes, find_axes
from arpm_bench.published.blocks import Outline, outline
from arpm_bench.published.cells import Numbers, bare, is_figure, is_gap, parse
from arpm_bench.published.choices import Choices
from arpm_bench.published.formats.files import read_grid
from arpm_bench.published.grid import Row
from arpm_bench.published.layout import LabelledCell, Layout, Level
from arpm_bench.published.long import add_long, is_long
from arpm_bench.published.unread import account_for
from arpm_bench.published.wide import add_wide
from arpm_bench.text import printable, quoted

log = logging.getLogger(__name__)

_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")


@dataclass(frozen=True)
class Entry:
    """One cell, with its names as the paper prints them."""

    line: int
    dataset: str
    method: str
    text: str
    numbers: Numbers | None = None
    """None where the paper has no figure."""


@dataclass(frozen=True)
class PaperTable:
    path: Path
    header_line: int
    entries: tuple[Entry, ...]
    measure: str
    """What the heading of the figures says that they are."""
    corner: str
    caption: str
    unread: tuple[str, ...] = ()
    """A sentence for each line that starts with one of a config's data sets, but gave no figures."""

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(entry.dataset for entry in self.entries))

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(entry.method for entry in self.entries))


def read_table(path: Path, choices: Choices) -> PaperTable:
    """Read a table in any format and layout, and log how."""
    grid = read_grid(path, choices)
    blocks = outline(grid, path)
    layout = _lay_out(blocks, path, choices)
    labels = [label for level in layout.levels() for label in (level.heading, *layout.labels(level))]
    labels += [cell for block in blocks.blocks for row in block.header for cell in row.cells]

    layout.keep(lambda cell: not any(label and choices.ignores(label) for label in cell.labels.values()))
    parts.choose_parts(layout, choices)
    parts.leave_out_non_scores(layout, choices)
    parts.settle_measures(layout, choices)
    if not layout.cells:
        raise InputError(
            f"{path}: no figure is left to compare with. Check the file and {choices.option('ignore')}."
        )
    axes = find_axes(layout, choices, grid.typeset)
    if not choices.config:  # A config refuses every name that it does not have.
        for level in axes.methods:
            parts.question_counts(layout, level, choices)
        for level in (*axes.datasets, *axes.methods):
            parts.question_names(layout, level, choices)

    entries = [_entry(cell, axes) for cell in layout.cells]
    entries = [entry for entry in entries if (entry.dataset and entry.method) or not is_gap(entry.text)]
    names = {name for entry in entries for name in (entry.dataset, entry.method)}
    _require_options_used([*labels, *names], path, choices)
    entries = [
        entry for entry in entries if not (choices.ignores(entry.dataset) or choices.ignores(entry.method))
    ]
    entries = [replace(entry, numbers=_numbers(entry, path, choices, grid.advice)) for entry in entries]
    if not choices.config or not choices.config.metric.percent:
        _refuse_thousands(entries, path)
    inside = [*blocks.unread, *_stray_headers(blocks, choices)]
    unread = account_for(inside, grid.outside, names, layout, choices)
    if grid.advice:
        layout.notes.append(grid.advice[0].lower() + grid.advice[1:-1])
    table = PaperTable(
        path=path,
        header_line=layout.header_line,
        entries=tuple(_with_brackets_settled(entries, layout, grid.typeset)),
        measure=layout.measure or _measure(layout, axes),
        corner=blocks.blocks[0].header[-1].cells[0].strip("\0"),
        caption=f"{grid.caption} {blocks.title}".strip(),
        unread=tuple(unread),
    )
    _log(table, layout, axes, choices)
    return table


def _lay_out(blocks: Outline, path: Path, choices: Choices) -> Layout:
    layout = Layout(path, blocks.blocks[0].header[0].line)
    if is_long(blocks, choices):
        add_long(layout, blocks, choices)
    elif choices.column is None:
        add_wide(layout, blocks, choices)
    else:
        option = choices.option("column")
        raise InputError(
            f"{layout.place}: {option} is for a long table, which has the columns dataset and method. "
            f"Name them so, or remove {option}; {choices.option('part')} chooses in a wide table."
        )
    return layout


def _entry(cell: LabelledCell, axes: Axes) -> Entry:
    def name(levels: list[Level]) -> str:
        return " ".join(dict.fromkeys(filter(None, map(cell.label, levels))))

    return Entry(cell.line, name(axes.datasets), name(axes.methods), cell.text)


def _require_options_used(labels: list[str], path: Path, choices: Choices) -> None:
    """A flag that names nothing is a slip. A config may serve several printings of a table."""
    for key, names in (("ignore", choices.ignore), ("keep", choices.keep)):
        for name in names:
            if name not in labels and not choices.config:
                raise InputError(
                    f'{path}: --{key}: no row or column "{name}". {suggest(name, filter(None, labels))}'
                )


def _numbers(entry: Entry, path: Path, choices: Choices, advice: str) -> Numbers | None:
    if is_gap(entry.text):
        return None
    if not (entry.dataset and entry.method):
        raise InputError(
            f"{path}:{entry.line}: {quoted(entry.text)} has no data set or no method. Fill in the name."
        )
    numbers = parse(entry.text)
    if numbers is None:
        raise InputError(
            f"{path}:{entry.line}: {quoted(entry.text)} ({entry.dataset}, {entry.method}) is not a figure. "
            "Write it like 83.1, 83.1 ± 10.2 or 83.1 (10.2), and - for none. "
            f"Leave out a row or column that is no score with {choices.option('ignore')}. {advice}".strip()
        )
    return numbers


def _refuse_thousands(entries: list[Entry], path: Path) -> None:
    """1,234 is a decimal only where the table shows that its commas are."""
    with_comma = [entry for entry in entries if re.search(r"\d,\d", bare(entry.text))]
    doubtful = [entry for entry in with_comma if _THOUSANDS.search(entry.text)]
    if doubtful and len(doubtful) == len(with_comma):
        raise InputError(
            f'{path}:{doubtful[0].line}: the comma in "{doubtful[0].text}" could mark decimals or '
            "thousands. Write decimals with a point, and thousands with nothing."
        )


def _stray_headers(blocks: Outline, choices: Choices) -> list[Row]:
    """Header rows that may be rows of figures: those of a table without a header, or with spoilt figures."""
    first = blocks.blocks[0].header[0]
    has_decimals = all(is_figure(cell) and "." in cell for cell in first.cells[1:] if cell)
    rows = [row for block in blocks.blocks for row in block.header if row != first or has_decimals]
    is_dataset = choices.config.is_dataset if choices.config else words.like_dataset
    return [row for row in rows if is_dataset(row.cells[0])]


def _with_brackets_settled(entries: list[Entry], layout: Layout, typeset: bool) -> list[Entry]:
    """Take the numbers in brackets for spreads, unless the table shows that they are not."""
    cells = {(entry.dataset, entry.method): entry.numbers for entry in entries if entry.numbers}
    if any(numbers.has_remark or None not in (numbers.sd, numbers.bracketed) for numbers in cells.values()):
        layout.left_out.append("the remarks in brackets after figures")
    open_cells = {key: numbers for key, numbers in cells.items() if numbers.sd is None}
    if all(numbers.bracketed is None for numbers in open_cells.values()):
        return entries
    if brackets.are_ranks(open_cells):
        layout.left_out.append("the ranks in brackets")
        return entries
    if not brackets.are_spreads(open_cells.values(), typeset):
        layout.left_out.append("the whole numbers in brackets")
        return entries
    layout.notes.append("the numbers in brackets are taken for spreads")
    return [
        replace(entry, numbers=replace(entry.numbers, sd=entry.numbers.bracketed))
        if entry.numbers and entry.numbers.sd is None
        else entry
        for entry in entries
    ]


def _measure(layout: Layout, axes: Axes) -> str:
    """The labels that all the figures share, as far as they name what was measured."""
    levels = [level for level in layout.levels() if level not in (*axes.datasets, *axes.methods)]
    shared = [labels[0] for labels in map(layout.labels, levels) if len(labels) == 1]
    return " ".join(filter(words.is_measure, shared))


def _log(table: PaperTable, layout: Layout, axes: Axes, choices: Choices) -> None:
    """Say how the table was read. A config's plain table needs no word on every run."""
    if not choices.config or layout.left_out or (layout.notes and not layout.is_long):
        is_one_side = layout.is_long or axes.methods[0].side == axes.datasets[0].side
        sides = [_count(table.datasets, "data set"), _count(table.methods, "method")]
        if not is_one_side:
            sides = [
                f"{sides[0]} in the {axes.datasets[0].side}",
                f"{sides[1]} in the {axes.methods[0].side}",
            ]
        summary = "; ".join([" and ".join(sides), *dict.fromkeys(layout.notes)])
        log.info("%s: read %s.", table.path, printable(summary))
    if layout.left_out:
        left_out = ", ".join(dict.fromkeys(layout.left_out))
        advice = f" If one holds scores, name it with {choices.option('keep')}." * left_out.startswith('"')
        level = logging.INFO if choices.config else logging.WARNING
        log.log(level, "%s: left out %s.%s", table.path, left_out, advice)
    for warning in layout.warnings:
        log.warning("%s: %s", table.path, warning)


def _count(names: list[str], kind: str) -> str:
    examples = ", ".join(names if len(names) < 4 else [names[0], "...", names[-1]])
    return f"{len(names)} {kind}{'s' * (len(names) != 1)} ({examples})"
