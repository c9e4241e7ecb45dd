"""A paper's table, matched to a config's data sets and methods."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from arpm_bench.errors import InputError, suggest
from arpm_bench.method import CellKey
from arpm_bench.metrics import Metric
from arpm_bench.published.choices import Choices
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.published.options import Published
from arpm_bench.published.stored import stored_figures, table_file
from arpm_bench.published.table import read_paper_table
from arpm_bench.published.units import to_figures
from arpm_bench.published.words import plain_spelling
from arpm_bench.text import printable, quoted

log = logging.getLogger(__name__)

T = TypeVar("T")
_MOST_LISTED = 5


@dataclass(frozen=True)
class _Names:
    """The config's data sets, or its methods."""

    kind: str
    labels: Mapping[str, str]
    """Each name with the way that tables print it."""
    rename: Mapping[str, str]

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(map(plain_spelling, [*self.labels, *self.labels.values()]))

    def has(self, printed: str) -> bool:
        return plain_spelling(self.rename.get(printed, printed)) in self._spellings

    def resolve(self, printed: str, place: str) -> str:
        """Give the one name that a printed one means. The strictest comparison that finds any wins."""
        wanted = self.rename.get(printed, printed)
        if wanted in self.labels:
            return wanted
        alike = [
            name
            for name, label in self.labels.items()
            if plain_spelling(wanted) in (plain_spelling(name), plain_spelling(label))
        ]
        found = [name for name in alike if self.labels[name] == wanted] or alike
        if len(found) == 1:
            return found[0]
        if found:
            problem = f'"{printed}" could be the {self.kind} {" or ".join(found)}'
            raise InputError(f"{place}: {problem}. Say which under published.rename.")
        key = "rivals" if self.kind == "method" else "subset"
        renamed = f' (renamed from "{printed}")' if wanted != printed else ""
        raise InputError(
            f'{place}: the config has no {self.kind} "{wanted}"{renamed}. {suggest(wanted, self.labels)} '
            f"Map it under published.rename, or list it under published.ignore; or set published.{key}: true."
        )


@dataclass(frozen=True)
class PublishedFigures:
    """What a config gets from its paper's table."""

    figures: dict[CellKey, PublishedFigure]
    """By data set and method, each in the unit of its data set's metric. The rivals' are among them."""
    rivals: tuple[str, ...] = ()
    """The table's methods that the config does not have."""
    unread: tuple[str, ...] = ()
    """A sentence for each line that starts with one of the config's data sets, but gave no figures."""
    n_datasets: int = 0
    """The table's data sets, with those that `subset` or a reader leaves out."""
    set_aside: Mapping[str, int] = field(default_factory=dict)
    """How many figures each key leaves out, such as published.ignore."""


def read_published(
    published: Published,
    datasets: Sequence[str],
    methods: Sequence[str],
    labels: Mapping[str, str],
    metric: Metric | Callable[[str], Metric | None],
) -> PublishedFigures:
    """Read a config's table. The names are those that the declaring config knows.

    Where data sets differ in their metric, `metric` gives it by name, or None to pass over a set's figures.
    """
    _require_datasets(published, datasets)
    rows = _Names("data set", {name: labels.get(name) or name for name in datasets}, published.rename)
    columns = _Names("method", {name: name for name in methods}, published.rename)
    for name in filter(rows.has, published.ignore):
        log.info("published.ignore: the paper's figures for %s are left out, though the config has it.", name)
    path = table_file(published)
    unread: tuple[str, ...] = ()
    if published.reader:
        stored = stored_figures(published).items()
        cells = [(0, key, figure) for key, figure in stored if set(key).isdisjoint(published.ignore)]
        figures = _matched(cells, path, rows, columns, published)
        in_table = [dataset for _, (dataset, _), _ in cells]
        of_figures = in_table
        n_ignored = len(stored) - len(cells)
    else:
        options = published.model_dump(include={option.name for option in fields(Choices)})
        options["part"] = [published.part] if isinstance(published.part, str) else published.part
        options["config"] = {"datasets": rows.has, "methods": columns.has}
        options["metric"] = metric if isinstance(metric, Metric) else None
        table = read_paper_table(path, Choices(**options))
        printed = [(entry.line, (entry.dataset, entry.method), entry) for entry in table.entries]
        entries = _matched(printed, path, rows, columns, published)
        metrics = {name: metric if isinstance(metric, Metric) else metric(name) for name, _ in entries}
        figures = to_figures(entries, table, published, metrics)
        unread = table.unread
        in_table = table.datasets
        of_figures = [entry.dataset for entry in table.entries if entry.numbers]
        n_ignored = table.n_ignored
    rivals = dict.fromkeys(method for _, method in figures if method not in methods)
    n_not_run = sum(not rows.has(dataset) for dataset in of_figures)
    subset_key = "published.reader" if published.reader else "published.subset"
    counts = {"published.ignore": n_ignored, subset_key: n_not_run}
    set_aside = {key: count for key, count in counts.items() if count}
    return PublishedFigures(figures, tuple(rivals), unread, len(set(in_table)), set_aside)


def _matched(
    cells: Sequence[tuple[int, CellKey, T]], path: Path, rows: _Names, columns: _Names, published: Published
) -> dict[CellKey, T]:
    """Key each (line or 0, printed names, cell) by the config's names. A rival keeps the paper's."""
    matched: dict[CellKey, T] = {}
    places: dict[CellKey, str] = {}
    not_run: dict[str, None] = {}
    for line, (dataset, method), cell in cells:
        place = f"{path}:{line}" if line else str(path)
        if (published.subset or published.reader) and not rows.has(dataset):
            not_run[dataset] = None
            continue
        is_rival = published.rivals and not columns.has(method)
        method = published.rename.get(method, method) if is_rival else columns.resolve(method, place)
        key = rows.resolve(dataset, place), method
        if key in matched:
            raise InputError(
                f"{place}: a second figure for {method} on {key[0]}; the first is {places[key]}. "
                "Remove one, or use published.rename or published.ignore."
            )
        matched[key] = cell
        places[key] = f"on line {line}" if line else "under another spelling"
    if not_run:
        _warn_of_datasets({dataset for dataset, _ in matched}, not_run, path, rows, published)
    if published.reader:
        return matched
    methods = {method for _, method in matched}
    # A method of one's own has no figures as a rule, so only a rival of a like name is worth a word.
    for name in sorted(set(columns.labels) - methods):
        for near in get_close_matches(name, methods - set(columns.labels), 1, 0.7):
            log.warning(
                '%s: "%s" has no figures. If it is %s, use published.rename.', path, name, quoted(near)
            )
    if not_run:
        log.info(
            "published.subset: left out %s, which the config does not run.", printable(", ".join(not_run))
        )
    return matched


def _warn_of_datasets(
    matched: Collection[str], not_run: Collection[str], path: Path, rows: _Names, published: Published
) -> None:
    """Name the config's data sets that the table lacks, since each may be a row that was left out."""
    ignored = {plain_spelling(rows.rename.get(name, name)) for name in published.ignore}
    missing = [
        name
        for name, label in rows.labels.items()
        if name not in matched
        and name not in published.not_comparable
        and ignored.isdisjoint(map(plain_spelling, (name, label)))
    ]
    for name in missing:
        likeliest = sorted(not_run, key=lambda row: plain_spelling(name) not in plain_spelling(row))
        listing = " or ".join(map(quoted, likeliest[:_MOST_LISTED]))
        if len(likeliest) > _MOST_LISTED:
            listing += " or another row that was left out"
        log.warning(
            '%s: "%s" has no figures. If it is %s, use published.rename. If the table lacks it, '
            "list it under published.ignore.",
            path,
            name,
            listing,
        )


def _require_datasets(published: Published, datasets: Sequence[str]) -> None:
    with_tolerance = published.tolerance if isinstance(published.tolerance, dict) else {}
    for key, names in (("not_comparable", published.not_comparable), ("tolerance", with_tolerance)):
        for name in names:
            if name not in datasets:
                raise InputError(f'published.{key}: no data set "{name}". {suggest(name, datasets)}')
