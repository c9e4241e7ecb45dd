"""The one place that counts what a check owes: every published figure, and every score of the reference.

Each is judged, or set aside by a flag or a key that the user gave. Any other fails the check.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arpm_bench.analysis.checks import Check, CheckKind, CheckStatus
from arpm_bench.config.experiment import Experiment, Inherited
from arpm_bench.config.flags import Flags
from arpm_bench.method import CellKey
from arpm_bench.results.tables import Results

_NARROW = "or narrow the check with --dataset and --method"


@dataclass(frozen=True)
class CheckScope:
    """What the config and the flags say of a run, beyond its results."""

    selection: Flags = field(default_factory=Flags)
    published: Sequence[CellKey] = ()
    """The cells of the published table, whatever the flags leave out."""
    unread: Sequence[str] = ()
    """A sentence for each published row that names one of the data sets, and could not be read."""
    extended: Inherited = field(default_factory=Inherited)
    """The names in the reference's config, if this config extends it."""
    declared_methods: Sequence[str] = ()
    """The config's methods before any flag."""
    set_aside: Mapping[str, int] = field(default_factory=dict)
    """How many of the table's figures each key, such as published.subset, keeps out of `published`."""

    @classmethod
    def of(cls, experiment: Experiment, against: Results | None) -> "CheckScope":
        extended = Inherited()
        if against is not None:
            extended = experiment.inherited_from(against.record.name, against.record.config.extends)
        return cls(
            selection=experiment.selection,
            published=list(experiment.figures),
            unread=experiment.unread,
            extended=extended,
            declared_methods=experiment.declared_methods,
            set_aside=experiment.set_aside,
        )


@dataclass(frozen=True)
class Ledger:
    """What is left to say of the figures that no comparison covered."""

    checks: Sequence[Check]
    """A skipped one for each that a key sets aside, and a failed one for each that nothing does."""
    narrowed: Mapping[str, int]
    """How many each flag or key left out. Like the tests that pytest deselects, they are only counted."""


class _Owed(NamedTuple):
    kind: CheckKind
    """The kind of check that would judge it."""
    cell: CellKey
    metric: str = ""
    """A further metric, or empty for the main one."""


def settle(results: Results, against: Results | None, scope: CheckScope, checks: Iterable[Check]) -> Ledger:
    """Account for each published figure and reference score that `checks` do not cover."""
    made = {(check.kind, check.cell, check.metric) for check in checks}
    owed = [_Owed("published", cell) for cell in scope.published]
    if against is not None:
        owed += _scores_of(against)
    left = [_unread(sentence) for sentence in scope.unread]
    narrowed = Counter(scope.set_aside)
    for figure in owed:
        has_no_score = ("run", figure.cell, "") in made
        if figure in made or has_no_score:
            continue
        if figure.kind == "published" and figure.cell[1] in results.record.rivals:
            narrowed["published.rivals"] += 1
        elif flag := _flag_against(results, scope, figure):
            narrowed[flag] += 1
        elif figure.kind == "published":
            left.append(_unjudged_figure(results, figure))
        elif figure.kind == "reference" or figure.cell in results.cells:  # A lost cell is named once.
            left.append(_lost_score(results, scope.extended, figure))
    return Ledger(left, narrowed)


def _scores_of(reference: Results) -> Iterator[_Owed]:
    for key, cell in reference.cells.items():
        if cell.status == "ok":
            yield _Owed("reference", key)
    for row in reference.metrics.itertuples():
        if row.metric != reference.metric_of(row.dataset).name and not math.isnan(row.mean):
            yield _Owed("metric", (row.dataset, row.method), row.metric)


def _flag_against(results: Results, scope: CheckScope, figure: _Owed) -> str:
    """Name the flag that left a figure's data set or method out of the run, if one did."""
    dataset, method = figure.cell
    record = results.record
    if scope.selection.quick:
        # The quick part is the config's to name, so it must not hide what the config has lost.
        is_declared = dataset in record.declared_datasets and method in scope.declared_methods
        return "--quick" if is_declared and figure.cell not in results.cells else ""
    if scope.selection.datasets and dataset not in record.datasets:
        return "--dataset"
    if scope.selection.methods and method not in record.config.methods:
        return "--method"
    return ""


def _unjudged_figure(results: Results, figure: _Owed) -> Check:
    cell = results.cells.get(figure.cell)
    if cell is None:
        # Loading refuses a printed name that no config of the chain has, so one of them removed this cell.
        return _check(figure, "skipped", "the published figure is of a cell that this config removes")
    if cell.verdict == "not comparable":
        return _check(figure, "skipped", f"the published figure is not comparable: {cell.reason}")
    advice = "Give its data set a tolerance, or list it under published.not_comparable."
    return _check(figure, "failed", "the published figure was not judged", advice)


def _lost_score(results: Results, extended: Inherited, figure: _Owed) -> Check:
    """Fail a score that the config has lost, unless it removes that from the reference's own config."""
    (dataset, method), record = figure.cell, results.record
    if figure.metric:
        finding = f"the reference has {figure.metric}, but the config no longer does"
        is_removed = figure.metric in extended.metrics
        advice = "Put it back under `also`, or make the reference again."
    else:
        finding = "the reference has this cell, but the config no longer does"
        removes_dataset = dataset in extended.datasets and dataset not in record.datasets
        removes_method = method in extended.methods and method not in record.config.methods
        is_removed = removes_dataset or removes_method
        advice = f"Put it back, make the reference again, {_NARROW}."
    return _check(figure, "skipped" if is_removed else "failed", finding, advice)


def _unread(sentence: str) -> Check:
    advice = "Correct that row, or set it aside under published.ignore."
    return Check("run", "the published table", "failed", sentence, advice)


def _check(figure: _Owed, status: CheckStatus, finding: str, advice: str = "") -> Check:
    return Check("run", " / ".join(figure.cell), status, finding, advice, figure.cell, metric=figure.metric)
