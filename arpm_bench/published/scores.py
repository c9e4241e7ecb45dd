"""Anybody's data set x method table, with no config to match it to."""

import csv
import io
import logging
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

import pandas as pd

from arpm_bench.errors import InputError
from arpm_bench.published.choices import Choices
from arpm_bench.published.formats.opening import WhichPdfTableError
from arpm_bench.published.reading.figures import Entry
from arpm_bench.published.table import PaperTable, read_table
from arpm_bench.published.words import LOSSES, direction, fold, mentions
from arpm_bench.text import printable, quoted

log = logging.getLogger(__name__)

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def read_bare_table(path: Path, choices: Choices) -> PaperTable:
    """A table that has one figure for each cell, all in one unit. A folder stands for its summary.csv."""
    if (path / "summary.csv").is_file():
        path, choices = path / "summary.csv", replace(choices, keep_all=True)
    table = read_table(path, choices)
    seen = set()
    for entry in table.entries:
        if (entry.dataset, entry.method) in seen:
            raise InputError(
                f"{path}:{entry.line}: a second figure for {entry.method} on {entry.dataset}. It takes one "
                "for each, so average the folds or runs first; the first column must name the data sets."
            )
        seen.add((entry.dataset, entry.method))
    _refuse_mixed_units(table)
    _warn_of_summaries(table, choices)
    _warn_of_twins(table)
    return table


@dataclass(frozen=True)
class Scores:
    """A table's figures, with what it says of each data set."""

    figures: pd.DataFrame
    """As they are printed, with the data sets in the rows and NaN for none."""
    lower_is_better: dict[str, bool]
    """By data set."""
    metrics: dict[str, str]
    """The name that the table gives a data set's metric, for those that have one."""


def read_directed_scores(path: Path, choices: Choices | None = None, lower_is_better: bool = False) -> Scores:
    """Read scores, and each data set's direction: by its arrow, else by the flag, else by its metric."""
    table = read_bare_table(path, choices or Choices())
    if len(table.methods) < 2:
        raise InputError(
            f"{table.path}: it takes two methods to compare, and the table has "
            f"{', '.join(table.methods) or 'none'}. "
            "Give a column of data set names, then one column for each method."
        )
    metrics = {entry.dataset: entry.metric for entry in table.entries if entry.metric}
    directions = {
        name: _is_lower_better(name, metrics.get(name, ""), lower_is_better) for name in table.datasets
    }
    _warn_of_directions(table, directions, metrics, lower_is_better)
    figures: dict[str, dict[str, float]] = {method: {} for method in table.methods}
    for entry in table.entries:
        if entry.numbers:
            figures[entry.method][entry.dataset] = float(entry.numbers.mean)
    return Scores(pd.DataFrame(figures, index=table.datasets, dtype=float), directions, metrics)


def _is_lower_better(dataset: str, metric: str, by_flag: bool) -> bool:
    arrows = re.findall("[↑↓]", dataset + metric)
    return arrows[0] == "↓" if arrows else by_flag or direction(metric) < 0


def _warn_of_directions(
    table: PaperTable, lower: dict[str, bool], metrics: dict[str, str], by_flag: bool
) -> None:
    """Warn where the direction that is taken may not be the table's."""
    heading = table.measure or f"{table.corner} {table.caption}"
    says_lower = mentions(heading, LOSSES | {"time", "runtime", "ce"}) or "↓" in heading
    if says_lower and not any(lower.values()):
        log.warning("%s: the table seems to hold errors. If so, pass --lower-is-better.", table.path)
    for metric in {
        metrics[name] for name in metrics if direction(metrics[name]) != (-1 if lower[name] else 1)
    }:
        taken = "lower" if by_flag else "higher"
        log.warning(
            "%s: %s is taken to be better for %s. If not, add an arrow.", table.path, taken, quoted(metric)
        )


def read_scores(path: Path, choices: Choices | None = None, lower_is_better: bool = False) -> pd.DataFrame:
    """Read scores as they are printed, with the data sets in the rows and NaN for none."""
    return read_directed_scores(path, choices, lower_is_better).figures


def table_or_listing(path: Path, choices: Choices) -> str:
    """Give the table as CSV. Of a PDF with several, and no option to choose by, give their list."""
    try:
        return wide_csv(read_bare_table(path, choices))
    except WhichPdfTableError as error:
        if choices != Choices():
            raise
        log.info("%s has these tables. Choose one with --table.", path)
        return str(error).partition("\n")[2] + "\n"


def wide_csv(table: PaperTable, *, whole: bool = False) -> str:
    """The table with its data sets in the rows. If `whole`, figures keep their spreads and percent signs."""
    texts = {(entry.dataset, entry.method): _text(entry, whole) for entry in table.entries}
    methods = table.methods
    metrics = {entry.dataset: [_guarded(entry.metric)] for entry in table.entries}
    has_metrics = any(entry.metric for entry in table.entries)
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["dataset", *(["metric"] if has_metrics else []), *map(_guarded, methods)])
    for dataset, metric in metrics.items():
        figures = [texts.get((dataset, method), "") for method in methods]
        writer.writerow([_guarded(dataset), *(metric if has_metrics else []), *figures])
    return out.getvalue()


def _text(entry: Entry, whole: bool) -> str:
    numbers = entry.numbers
    if numbers is None:
        return "-" if whole else ""
    if not whole:
        return f"{numbers.mean:f}"
    spread = "" if numbers.sd is None else f" ± {numbers.sd:f}"
    return f"{numbers.mean:f}{spread}{'%' * numbers.percent_sign}"


def _guarded(name: str) -> str:
    """A spreadsheet takes some names for formulas, unless an apostrophe leads."""
    return printable(f"'{name}" if _FORMULA.match(name) else name)


def _warn_of_summaries(table: PaperTable, choices: Choices) -> None:
    """Whatever they are called, the last rows may hold the means or the mean ranks of those above."""
    rows: dict[str, list[Decimal]] = {}
    for entry in table.entries:
        if entry.numbers:
            rows.setdefault(entry.dataset, []).append(entry.numbers.mean)
    count = len(table.methods)
    complete = [(name, row) for name, row in rows.items() if len(row) == count > 1]
    for index in range(max(len(complete) - 3, 3), len(complete)):
        name, row = complete[index]
        last_digit = Decimal(10) ** min(int(figure.as_tuple().exponent) for figure in row)
        means = [
            sum((above[column] for _, above in complete[:index]), Decimal(0)) / index
            for column in range(count)
        ]
        are_means = all(abs(mean - figure) <= last_digit for mean, figure in zip(means, row, strict=True))
        are_ranks = (
            min(row) >= 1 and abs(2 * sum(row, Decimal(0)) - count * (count + 1)) <= count * last_digit
        )
        if (are_means or are_ranks) and last_digit < 1 and not choices.keeps(name):
            kind, option = "means" if are_means else "mean ranks", choices.option("ignore", name)
            log.warning("%s: %s seems to hold %s. If so, use %s.", table.path, quoted(name), kind, option)


def _warn_of_twins(table: PaperTable) -> None:
    """Two spellings of one name would split its figures between two rows or columns."""
    if len(table.entries) == len(table.datasets) * len(table.methods):
        return
    for names in (table.datasets, table.methods):
        first_spellings: dict[str, str] = {}
        for name in names:
            first = first_spellings.setdefault(fold(name).rstrip("."), name)
            if first != name:
                log.warning("%s: %s and %s are read as two names.", table.path, quoted(first), quoted(name))


def _refuse_mixed_units(table: PaperTable) -> None:
    signs_by_metric: dict[str, set[bool]] = {}
    for entry in table.entries:
        signs = signs_by_metric.setdefault(entry.metric, set())
        numbers = entry.numbers
        if numbers and numbers.mean and (numbers.percent_sign or abs(numbers.mean) <= 1):
            signs.add(numbers.percent_sign)
        if len(signs) > 1:
            raise InputError(
                f'{table.path}:{entry.line}: "{entry.text}" mixes fractions with percentages. '
                "Write all in one unit."
            )
