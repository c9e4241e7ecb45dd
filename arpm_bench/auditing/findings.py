"""Carrying out an audit, and what it found."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from arpm_bench.analysis.recording import majority_share
from arpm_bench.analysis.tabulation import summarise
from arpm_bench.auditing.planning import AuditPlan, Entrant, RivalKind
from arpm_bench.auditing.reruns import Reruns, compare_reruns
from arpm_bench.auditing.setting import Setting, setting_of
from arpm_bench.auditing.weakness import Gain, gain_of
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.majority import majority_columns
from arpm_bench.comparison.margins import Margin, margins
from arpm_bench.comparison.perfect import wrong_perfects
from arpm_bench.engine.runner import Runner
from arpm_bench.errors import InputError
from arpm_bench.explaining.planning import comparable_sets


@dataclass(frozen=True)
class Rival:
    """The audited method's margin over one column."""

    name: str
    kind: RivalKind | Literal["printed"]
    datasets: int
    published: float
    """The margin as printed. NaN for a repaired or a standard rival."""
    published_datasets: int
    """Those of the data sets for which both figures are printed."""
    measured: float
    low: float
    high: float
    wins: int
    ties: int
    losses: int
    """The data sets on which the audited method is ahead, level and behind."""
    support: str
    """supported, contradicted or inconclusive. The last also where printed figures are not comparable."""
    cells: Mapping[str, float]
    """Its figure on each data set. NaN where it failed."""
    estimator: str = ""
    """The class that stands in for a rival of the paper's."""
    repairs: tuple[str, ...] = ()
    """`scaling`, `search` or both, for a repaired rival."""
    gain: float = math.nan
    """How much better the repairs make the rival."""
    revived: bool = False
    """Whether the repairs make it work where it failed."""
    capped: tuple[str, ...] = ()
    """The data sets on which a ratio of errors was capped, in its margins or its gain."""


@dataclass(frozen=True, repr=False)
class Audit:
    method: str
    printed: bool
    """Whether the method's figures are the paper's, because it cannot be run."""
    cells: Mapping[str, float]
    """The method's figure on each data set."""
    metrics: Sequence[str]
    relative: bool
    """Whether margins are shares of the rival's error. Else they are points."""
    rivals: Sequence[Rival]
    printed_rivals: Sequence[Rival]
    """The paper's columns that were not run, and stand as printed."""
    weak: Sequence[str]
    """The paper's rivals that a repair clearly improves."""
    reruns: Reruns
    tuned_on_test: Sequence[str]
    """The columns whose grid point was chosen with the test rows, as the config asks."""
    not_run: Sequence[str]
    """The paper's other columns, printed or not."""
    setting: Setting
    departures: Sequence[str]
    """How the splits differ from the config's."""
    searches: str
    """How the repairs and the standard methods were tuned."""
    notes: Sequence[str]
    seconds: float
    """The processor time of all fits, whichever run made them."""


def carry_out_audit(planned: AuditPlan, runner: Runner) -> Audit:
    """Measure every column, and set the method against each rival."""
    planned.batch.measure(runner)
    own = _figures(planned, planned.own) if planned.own else _printed(planned, planned.method)
    if all(map(math.isnan, own.values())):
        failure = next(_failures(planned), "It has no figure on these data sets.")
        raise InputError(f"{planned.method} cannot be audited. {failure}")
    experiment = planned.plan.experiment
    columns = dict.fromkeys([*experiment.declared_methods, *(name for _, name in experiment.figures)])
    not_run = [name for name in columns if name not in (planned.method, *experiment.columns)]
    configured = [entrant for entrant in planned.entrants if entrant.kind == "as-configured"]
    long = long_table(_scores(planned, list(columns)))
    reruns = compare_reruns(long, _verdicts(planned, configured))
    by_label = {margin.rival: margin for margin in margins(long, planned.method)}
    relative = any(margin.relative for margin in by_label.values())
    repaired = [rival for rival in planned.rivals if rival.kind == "repaired"]
    wrong = {one.metric: str(one) for one in wrong_perfects(long)}
    gains = {rival.label: _gain(planned, rival, relative, wrong) for rival in repaired}
    papers_rows = long[long["method"].isin(list(columns))]
    return Audit(
        method=planned.method,
        printed=planned.own is None,
        cells=own,
        metrics=list(dict.fromkeys(splits.metric.title for splits in planned.splits.values())),
        relative=relative,
        rivals=[
            _with_repairs(
                _rival(one.name, one.kind, _figures(planned, one), by_label[one.label], reruns),
                one,
                gains.get(one.label),
            )
            for one in planned.rivals
        ],
        printed_rivals=[
            _rival(name, "printed", _printed(planned, name), by_label[name], reruns)
            for name in not_run
            if name in by_label
        ],
        weak=[rival.name for rival in repaired if gains[rival.label].is_clear],
        reruns=reruns,
        tuned_on_test=[entrant.name for entrant in configured if _is_tuned_on_test(planned, entrant)],
        not_run=not_run,
        setting=setting_of(planned),
        departures=planned.departures,
        searches=planned.searches,
        notes=[
            *wrong.values(),
            *_majority_notes(planned, papers_rows),
            *_failures(planned),
            *planned.notes,
            *_missing(planned),
        ],
        seconds=sum(cell.seconds for cell in planned.batch.cells),
    )


def _figures(planned: AuditPlan, entrant: Entrant) -> dict[str, float]:
    """Give a column's figures, in the order of the config's data sets."""
    trials = entrant.trials
    return {name: planned.batch.figure(trials[name]) for name in planned.splits if name in trials}


def _printed(planned: AuditPlan, method: str) -> dict[str, float]:
    """Give a column's published figures, on those of the run's data sets that are the paper's."""
    experiment = planned.plan.experiment
    comparable = comparable_sets(experiment, method)
    figures = {name: experiment.figures[name, method] for name in planned.splits if name in comparable}
    return {name: figure.mean for name, figure in figures.items() if not figure.imputed}


def _scores(planned: AuditPlan, columns: Sequence[str]) -> Iterator[Score]:
    """Yield the rows of the long table: the paper's columns as printed, and then all that were run."""
    scales = {name: Scale.of(splits.metric) for name, splits in planned.splits.items()}
    for column in columns:
        for name, figure in _printed(planned, column).items():
            yield Score(name, column, figure, scales[name], "published")
    for entrant in planned.entrants:
        for name, figure in _figures(planned, entrant).items():
            yield Score(name, entrant.label, figure, scales[name], imputed=math.isnan(figure))


def _gain(planned: AuditPlan, repaired: Entrant, relative: bool, wrong_perfect: Collection[str]) -> Gain:
    before = next(one for one in planned.rivals if (one.name, one.kind) == (repaired.name, "as-configured"))
    cell = planned.batch.cell
    pairs = [(cell(trial), cell(repaired.trials[name])) for name, trial in before.trials.items()]
    return gain_of(pairs, relative, wrong_perfect)


def _rival(
    name: str,
    kind: RivalKind | Literal["printed"],
    cells: Mapping[str, float],
    margin: Margin,
    reruns: Reruns,
) -> Rival:
    return Rival(
        name=name,
        kind=kind,
        datasets=margin.datasets,
        published=margin.published,
        published_datasets=margin.published_datasets,
        measured=margin.measured,
        low=margin.low,
        high=margin.high,
        wins=margin.wins,
        ties=margin.ties,
        losses=margin.losses,
        support=reruns.support(margin),
        cells=cells,
        capped=margin.capped,
    )


def _with_repairs(rival: Rival, entrant: Entrant, gain: Gain | None) -> Rival:
    """Add what stands in for a rival and, if it is the repaired one, what was done to it."""
    repairs = list(entrant.repairs.values())
    rival = replace(rival, estimator=" and ".join(dict.fromkeys(one.estimator for one in repairs)))
    if gain is None:
        return rival
    made = {"scaling": any(one.scaled for one in repairs), "search": any(one.searched for one in repairs)}
    names = tuple(name for name in made if made[name])
    capped = tuple(dict.fromkeys(rival.capped + gain.capped))
    return replace(rival, repairs=names, gain=gain.size, revived=gain.revives, capped=capped)


def _verdicts(planned: AuditPlan, configured: Sequence[Entrant]) -> list[str]:
    """Judge the cells as `run` does."""
    return [
        summarise(planned.plan.experiment, trial.job.dataset, planned.batch.cell(trial)).verdict
        for entrant in configured
        for trial in entrant.trials.values()
    ]


def _is_tuned_on_test(planned: AuditPlan, entrant: Entrant) -> bool:
    return any(planned.batch.cell(trial).tuned_on_test for trial in entrant.trials.values())


def _majority_notes(planned: AuditPlan, long: pd.DataFrame) -> list[str]:
    """Note the paper's columns, printed or rerun, that only ever answer the largest class."""
    sets = {name: splits.dataset for name, splits in planned.splits.items() if splits.metric.binomial}
    shares = {name: share for name, dataset in sets.items() if (share := majority_share(dataset))}
    return [str(column) for column in majority_columns(long, shares)]


def _failures(planned: AuditPlan) -> Iterator[str]:
    for entrant in planned.entrants:
        for dataset, trial in entrant.trials.items():
            if math.isnan(planned.batch.figure(trial)):
                yield f"{entrant.label} failed on {dataset}: {planned.batch.cell(trial).reason or 'no score'}"


def _missing(planned: AuditPlan) -> list[str]:
    return [f"{name} is left out, as it could not be downloaded." for name in planned.plan.unavailable]
