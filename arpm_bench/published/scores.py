"""Anybody's data set x method table, with no config to match it to."""

import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from arpm_bench.errors import InputError
from arpm_bench.published.cells import decimals
from arpm_bench.published.choices import Choices
from arpm_bench.published.formats.opening import WhichPdfTableError
from arpm_bench.published.multipliers import power_in
from arpm_bench.published.reading.entries import PrintedEntry
from arpm_bench.published.table import PaperTable, read_paper_table
from arpm_bench.published.words import LOSSES, bracketed_metric, direction, mentions, plain_spelling
from arpm_bench.text import printable, quoted

log = logging.getLogger(__name__)

_FORMULA = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True)
class Scores:
    """A table's figures, with what it says of each data set."""

    figures: pd.DataFrame
    """As they are printed, with the data sets in the rows and NaN for none."""
    lower_is_better: dict[str, bool]
    metrics: dict[str, str]
    """The name that the table gives a data set's metric, for those that have one."""


def read_bare_table(path: Path, choices: Choices) -> PaperTable:
    """Read a table that has one figure for each cell, in one unit. A folder stands for its summary.csv."""
    if (path / "summary.csv").is_file():
        path, choices = path / "summary.csv", replace(choices, keep_all=True)
    table = read_paper_table(path, choices)
    firsts: dict[tuple[str, str], PrintedEntry] = {}
    signs: dict[str, bool] = {}
    for entry in table.entries:
        if firsts.setdefault((entry.dataset, entry.method), entry) is not entry:
            raise InputError(
                f"{path}:{entry.line}: a second figure for {entry.method} on {entry.dataset}. Average the "
                'runs first, or head their column "fold"; the first column must name the data sets.'
            )
        numbers = entry.numbers
        if not numbers or not numbers.mean or (abs(numbers.mean) > 1 and not numbers.percent_sign):
            continue
        if signs.setdefault(entry.metric, numbers.percent_sign) != numbers.percent_sign:
            problem = f"{quoted(entry.text)} mixes fractions with percentages"
            raise InputError(f"{path}:{entry.line}: {problem}. Write all in one unit.")
    _warn_of_summaries(table, choices)
    has_gaps = len(firsts) < _frame(table).size
    if has_gaps:
        _warn_of_spellings(table.datasets, path)
        _warn_of_spellings(table.methods, path)
    return table


def read_directed_scores(path: Path, choices: Choices | None = None, lower_is_better: bool = False) -> Scores:
    """Read scores, and each data set's direction: by its arrow, else by the flag, else by its metric."""
    table = read_bare_table(path, choices or Choices())
    if len(table.methods) < 2:
        raise InputError(
            f"{path}: it takes two methods to compare, and it has {', '.join(table.methods) or 'none'}. "
            "Give a column of data set names, then one column for each method."
        )
    in_names = {name: bracketed_metric(name) for name in table.datasets if bracketed_metric(name)}
    metrics = in_names | {entry.dataset: entry.metric for entry in table.entries if entry.metric}
    lower = {}
    for name in table.datasets:
        metric = metrics.get(name, "")
        arrow = re.search("[↑↓]", name + metric)
        lower[name] = arrow[0] == "↓" if arrow else lower_is_better or direction(metric) < 0
        if metric and not arrow and direction(metric) != (-1 if lower[name] else 1):
            taken = "lower" if lower[name] else "higher"
            log.warning("%s: %s is taken as better on %s. If not, add an arrow.", path, taken, quoted(name))
    # A heading such as "Test" leaves the direction to the caption.
    heading = table.measure if direction(table.measure) else f"{table.measure} {table.corner} {table.caption}"
    has_losses = mentions(heading, LOSSES | {"time", "runtime", "ce"}) or "↓" in heading
    # The metric in one data set's name says nothing of the others.
    others = [lower[name] for name in table.datasets if name not in in_names]
    if has_losses and others and not any(others):
        log.warning("%s: the table seems to hold errors. If so, pass --lower-is-better.", table.path)
    return Scores(_frame(table), lower, metrics)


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
    """The table with its data sets in the rows. If `whole`, spreads, percent signs and multipliers stay."""
    rows: dict[str, dict[str, str]] = {}
    for entry in table.entries:
        text = "-" if whole else ""
        if numbers := entry.numbers:
            text = f"{numbers.mean:f}"
            if whole and numbers.sd is not None:
                text += f" ± {numbers.sd:f}"
            if whole and numbers.percent_sign:
                text += "%"
        rows.setdefault(entry.dataset, {})[entry.method] = text
    frame = pd.DataFrame(list(rows.values()), list(rows), table.methods)
    frame = frame.rename(index=_guarded, columns=_guarded)
    metrics = {entry.dataset: _guarded(entry.metric) for entry in table.entries}
    if any(metrics.values()):
        frame.insert(0, "metric", list(metrics.values()), allow_duplicates=True)
    title, corner = _multipliers(table) if whole else ("", "")
    return title + frame.to_csv(index_label=f"dataset{corner}", lineterminator="\n")


def _multipliers(table: PaperTable) -> tuple[str, str]:
    """Restate the caption's multiplier as a title, and that of a heading as an addition to the corner."""
    in_caption = power_in(table.caption)
    lost = [entry for entry in table.entries if entry.multiplier not in ("", entry.dataset, entry.metric)]
    title = f"Figures x10^{in_caption}\n" if in_caption else ""
    corner = f" (x10^{power_in(lost[0].multiplier)})" if lost else ""
    return title, corner


def _frame(table: PaperTable) -> pd.DataFrame:
    figures: dict[str, dict[str, float]] = {method: {} for method in table.methods}
    for entry in table.entries:
        figures[entry.method][entry.dataset] = float(entry.numbers.mean if entry.numbers else "nan")
    return pd.DataFrame(figures, index=table.datasets, dtype=float)


def _guarded(name: str) -> str:
    """A spreadsheet takes some names for formulas, unless an apostrophe leads."""
    return printable(f"'{name}" if _FORMULA.match(name) else name)


def _warn_of_spellings(names: list[str], path: Path) -> None:
    """Two spellings of one name would split its figures between two rows or columns."""
    spellings: dict[str, str] = {}
    for name in names:
        first = spellings.setdefault(plain_spelling(name).rstrip("."), name)
        if first != name:
            log.warning("%s: %s and %s are read as two names.", path, quoted(first), quoted(name))


def _warn_of_summaries(table: PaperTable, choices: Choices) -> None:
    """Whatever they are called, the last rows may hold the means or the mean ranks of those above."""
    complete = _frame(table).dropna()
    count = len(table.methods)
    if count < 2:
        return
    for index in range(max(len(complete) - 3, 3), len(complete)):
        name, row = complete.index[index], complete.iloc[index]
        places = max(decimals(e.numbers.mean) for e in table.entries if e.numbers and e.dataset == name)
        slack = 1.001 * 10**-places
        are_means = (row - complete.iloc[:index].mean()).abs().max() <= slack
        are_ranks = row.min() >= 1 and abs(2 * row.mean() - count - 1) <= slack
        if (are_means or are_ranks) and places and not choices.keeps(name):
            kind = "means" if are_means else "mean ranks"
            option = choices.option("ignore", name)
            log.warning("%s: %s seems to hold %s. If so, use %s.", table.path, quoted(name), kind, option)
