"""A paper's table, matched to a config's data sets and methods."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from arpm_bench.errors import InputError, suggest
from arpm_bench.metrics import METRICS, Metric
from arpm_bench.published.choices import Choices, ConfigNames
from arpm_bench.published.figure import Figure
from arpm_bench.published.options import Published
from arpm_bench.published.table import Entry, PaperTable, read_table
from arpm_bench.published.units import Key, to_figures
from arpm_bench.published.words import fold
from arpm_bench.text import quoted

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Names:
    """The config's data sets, or its methods."""

    kind: str
    labels: Mapping[str, str]
    """Each name with the way that tables print it."""
    rename: Mapping[str, str]

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(map(fold, [*self.labels, *self.labels.values()]))

    def has(self, printed: str) -> bool:
        return fold(self.rename.get(printed, printed)) in self._spellings

    def matches(self, printed: str) -> list[str]:
        """The names that a printed one may mean; the strictest comparison that gives any wins."""
        wanted = self.rename.get(printed, printed)
        return (
            [name for name in self.labels if name == wanted]
            or [name for name, label in self.labels.items() if label == wanted]
            or [name for name, label in self.labels.items() if fold(wanted) in (fold(name), fold(label))]
        )

    def resolve(self, printed: str, place: str) -> str:
        """The one name that a printed one means."""
        found = self.matches(printed)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f'{place}: "{printed}" could be the {self.kind} {" or ".join(found)}. '
                "Say which under published.rename."
            )
        wanted = self.rename.get(printed, printed)
        renamed = f' (renamed from "{printed}")' if wanted != printed else ""
        raise InputError(
            f'{place}: the config has no {self.kind} "{wanted}"{renamed}. {suggest(wanted, self.labels)} '
            "Map it under published.rename, or list it under published.ignore."
        )


@dataclass(frozen=True)
class PublishedFigures:
    """What a config gets from its paper's table."""

    figures: dict[Key, Figure]
    """By data set and method, each in the unit of its data set's metric. The rivals' are among them."""
    rivals: tuple[str, ...] = ()
    """The table's methods that the config does not have."""
    unread: tuple[str, ...] = ()
    """A sentence for each line that starts with one of the config's data sets, but gave no figures."""


def read_published(
    published: Published,
    datasets: Sequence[str],
    methods: Sequence[str],
    labels: Mapping[str, str],
    metric: Metric | Callable[[str], Metric],
) -> PublishedFigures:
    """Read a config's table. The names are those that the declaring config knows.

    Where the data sets differ in their metric, `metric` gives it by the data set's name.
    """
    _require_datasets(published, datasets)
    rows = _Names("data set", {name: labels.get(name) or name for name in datasets}, published.rename)
    columns = _Names("method", {name: name for name in methods}, published.rename)
    for name in filter(rows.has, published.ignore):
        log.info("published.ignore: the paper's figures for %s are left out, though the config has it.", name)
    shared_metric = metric if isinstance(metric, Metric) else None
    table = read_table(published.path, _choices(published, ConfigNames(rows.has, columns.has, shared_metric)))
    entries = _matched(table, rows, columns, published)

    by_metric: dict[Metric, dict[Key, Entry]] = {}
    for key, entry in entries.items():
        if entry.numbers:
            own = metric if isinstance(metric, Metric) else metric(key[0])
            by_metric.setdefault(own, {})[key] = entry
    figures: dict[Key, Figure] = {}
    for own, group in by_metric.items():
        figures |= to_figures(group, table, published, own)
    if not figures:
        raise InputError(
            f"{table.path}: no figure is left to compare with. Check the file and published.ignore."
        )
    figures = {key: figures[key] for key in entries if key in figures}
    rivals = dict.fromkeys(method for _, method in figures if method not in methods)
    return PublishedFigures(figures, tuple(rivals), table.unread)


def read_figures(
    published: Published,
    datasets: Sequence[str],
    methods: Sequence[str],
    labels: Mapping[str, str],
    metric_name: str,
) -> dict[Key, Figure]:
    """Read only the figures of a config's table, under one of the built-in metrics."""
    return read_published(published, datasets, methods, labels, METRICS[metric_name]).figures


def _choices(published: Published, names: ConfigNames) -> Choices:
    return Choices(
        table=published.table,
        part=[published.part] if isinstance(published.part, str) else published.part,
        column=published.column,
        methods_in=published.methods_in,
        ignore=published.ignore,
        keep=published.keep,
        config=names,
    )


def _matched(table: PaperTable, rows: _Names, columns: _Names, published: Published) -> dict[Key, Entry]:
    """Give each entry the config's names. A rival keeps the paper's, unless it is renamed."""
    others = [name for name in table.datasets if published.subset and not rows.has(name)]
    if others:
        log.info(
            "%s: left out %s, which the config does not run.", table.path, ", ".join(map(quoted, others))
        )
    entries: dict[Key, Entry] = {}
    for entry in table.entries:
        if entry.dataset in others:
            continue
        place = f"{table.path}:{entry.line}"
        dataset = rows.resolve(entry.dataset, place)
        if published.rivals and not columns.has(entry.method):
            method = published.rename.get(entry.method, entry.method)
        else:
            method = columns.resolve(entry.method, place)
        if first := entries.get((dataset, method)):
            raise InputError(
                f"{place}: a second figure for {method} on {dataset}; the first is on line "
                f"{first.line}. Remove one, or use published.rename or published.ignore."
            )
        entries[dataset, method] = entry
    return entries


def _require_datasets(published: Published, datasets: Sequence[str]) -> None:
    with_tolerance = published.tolerance if isinstance(published.tolerance, dict) else {}
    for key, names in (("not_comparable", published.not_comparable), ("tolerance", with_tolerance)):
        for name in names:
            if name not in datasets:
                raise InputError(f'published.{key}: no data set "{name}". {suggest(name, datasets)}')
