"""Step 6: each cell that is left becomes an entry, or is refused as no figure."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

from arpm_bench.errors import InputError
from arpm_bench.published import words
from arpm_bench.published.cells import Numbers, bare, decimals, is_figure, is_gap, parse
from arpm_bench.published.choices import Choices
from arpm_bench.published.grid import CellGrid
from arpm_bench.published.multipliers import power_in
from arpm_bench.published.reading.matrix import Labels, Level, Matrix
from arpm_bench.published.reading.orientation import Names
from arpm_bench.text import quoted


@dataclass(frozen=True)
class PrintedEntry:
    """One cell, with its names as the paper prints them."""

    line: int
    dataset: str
    method: str
    text: str
    metric: str = ""
    """What a label says that this data set is measured by, where data sets differ in that."""
    multiplier: str = ""
    """The heading or label that scales it by a power of ten, such as "RMSE (x100)"."""
    numbers: Numbers | None = None
    """None where the paper has no figure."""


def read_entries(matrix: Matrix, names: Names, grid: CellGrid, choices: Choices) -> list[PrintedEntry]:
    """Name and parse every cell of the matrix."""
    entries = []
    for row in matrix.strips["rows"]:
        for column, cell in row.cells.items():
            labels = row.labels | column.labels
            dataset, method, metric = (_joined(labels, levels) for levels in names)
            if choices.ignores(dataset) or choices.ignores(method):
                matrix.n_ignored += is_figure(cell.text)
            elif (dataset and method) or not is_gap(cell.text):
                multiplier = _multiplier(labels, matrix, names)
                entry = PrintedEntry(cell.line, dataset, method, cell.text, metric, multiplier)
                entries.append(replace(entry, numbers=_numbers(entry, matrix, grid, choices)))
    if matrix.is_long:
        entries.sort(key=lambda entry: entry.line)
    if not choices.decimal and not (choices.metric and choices.metric.percent):
        _refuse_doubtful_marks(entries, matrix, choices)
    return _with_brackets_settled(entries, matrix, grid.typeset)


def _joined(labels: Labels, levels: list[Level]) -> str:
    return " ".join(dict.fromkeys(filter(None, map(labels.get, levels))))


def _multiplier(labels: Labels, matrix: Matrix, names: Names) -> str:
    """Find a multiplier among a cell's labels, or in the headings of those."""
    for level, label in labels.items():
        # In a method's name or in a title, a power of ten may be anything.
        is_free_text = level in names.methods or label == matrix.title
        if power_in(label) and (not is_free_text or words.is_measure(label)):
            return label
        if power_in(level.heading) and words.kind(level.heading) != "size":
            return level.heading
    return matrix.measure if power_in(matrix.measure) else ""


def _numbers(entry: PrintedEntry, matrix: Matrix, grid: CellGrid, choices: Choices) -> Numbers | None:
    if is_gap(entry.text):
        return None
    place = f"{matrix.path}:{entry.line}: {quoted(entry.text)}"
    if not (entry.dataset and entry.method):
        raise InputError(f"{place} has no data set or no method. Fill in the name.")
    text = entry.text
    if choices.decimal:
        grouping = "." if choices.decimal == "," else ","
        text = _grouped(grouping).sub(lambda number: number[0].replace(grouping, ""), text)
    if numbers := parse(text):
        return numbers
    if is_figure(text):
        raise InputError(
            f"{place} ({entry.dataset}, {entry.method}) is not a figure: its power of ten may or may not "
            "scale the mean. Give each number its own, as in 1.23e-3 ± 4e-5, or write them without powers."
        )
    raise InputError(
        f"{place} ({entry.dataset}, {entry.method}) is not a figure. "
        "Write it like 83.1, 83.1 ± 10.2 or 83.1 (10.2), and - for none. "
        f"Leave out a row or column that is no score with {choices.option('ignore')}. {grid.advice}".strip()
    )


def _grouped(mark: str) -> re.Pattern[str]:
    """Match a number in which this mark may group thousands: 1,234."""
    return re.compile(rf"(?<![\d.,])[1-9]\d{{0,2}}(\{mark}\d{{3}})+(?!\d)")


def _refuse_doubtful_marks(entries: list[PrintedEntry], matrix: Matrix, choices: Choices) -> None:
    """1,234 is a decimal only if other cells show that commas are. Then 1.234 may not be one."""
    with_comma = [entry for entry in entries if re.search(r"\d,\d", bare(entry.text).partition("[")[0])]
    doubtful = [entry for entry in with_comma if _grouped(",").search(entry.text)]
    if len(doubtful) < len(with_comma):
        doubtful = [entry for entry in entries if _grouped(".").search(bare(entry.text))]
    if doubtful:
        raise InputError(
            f"{matrix.path}:{doubtful[0].line}: the mark in {quoted(doubtful[0].text)} may be for decimals "
            f"or thousands. Say which is the decimal mark, as in {choices.option('decimal', ',')}"
        )


def _with_brackets_settled(entries: list[PrintedEntry], matrix: Matrix, typeset: bool) -> list[PrintedEntry]:
    """Take the numbers in brackets for spreads, unless the table shows that they are not."""
    by_dataset: dict[str, list[tuple[Decimal, Decimal]]] = {}
    for entry in entries:
        if numbers := entry.numbers:
            if numbers.has_remark or None not in (numbers.sd, numbers.bracketed):
                matrix.left_out.append("the remarks after figures")
            if numbers.sd is None and numbers.bracketed is not None:
                by_dataset.setdefault(entry.dataset, []).append((numbers.mean, numbers.bracketed))
    pairs = [pair for own in by_dataset.values() for pair in own]
    # Whole numbers are counts if they dwarf the figures; on a page, 83.1(12) may mean ± 1.2.
    are_whole = not any(decimals(bracketed) for _, bracketed in pairs)
    are_counts = are_whole and any(count > abs(mean) or (typeset and decimals(mean)) for mean, count in pairs)
    if _are_ranks(list(by_dataset.values())):
        matrix.left_out.append("the ranks in brackets")
    elif are_counts:
        matrix.left_out.append("the whole numbers in brackets")
    elif pairs:
        matrix.notes.append("the numbers in brackets are taken for spreads")
        for index, entry in enumerate(entries):
            if entry.numbers and entry.numbers.sd is None:
                entries[index] = replace(entry, numbers=replace(entry.numbers, sd=entry.numbers.bracketed))
    return entries


def _are_ranks(datasets: list[list[tuple[Decimal, Decimal]]]) -> bool:
    """Ranks are whole or halves, and follow the order of each data set's figures, up or down."""
    if any(rank < 1 or 2 * rank != int(2 * rank) for pairs in datasets for _, rank in pairs):
        return False
    agreements = [
        int(((a - b) * (rank_a - rank_b)).compare(0))
        for pairs in datasets
        for (a, rank_a), (b, rank_b) in combinations(pairs, 2)
        if a != b
    ]
    # Papers rank before they round, and make slips.
    return bool(agreements) and abs(sum(agreements)) >= 0.8 * len(agreements)
