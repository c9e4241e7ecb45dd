"""Carrying out an audit, and what it found."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from arpm_bench.analysis.recording import majority_share
from arpm_bench.analysis.tabulation import summarise
from arpm_bench.analysis.verdicts import DEVIATING, JUDGED
from arpm_bench.auditing.planning import AuditPlan, Entrant, RivalKind
from arpm_bench.auditing.weakness import Gain, gain_of
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.majority import majority_columns
from arpm_bench.comparison.margins import Margin, margins
from arpm_bench.engine.runner import Runner
from arpm_bench.errors import InputError
from arpm_bench.explaining.planning import comparable_sets


@dataclass(frozen=True)
class Rival:
    """The audited method's margin over one column."""

    name: str
    kind: RivalKind
    datasets: int
    published: float
    """The margin as printed. NaN but for a rival as configured."""
    measured: float
    low: float
    high: float
    support: str
    """supported, contradicted or inconclusive."""
    estimator: str
    """The class that stands in for a rival of the paper's."""
    repairs: tuple[str, ...]
    """`scaling`, `search` or both, for a repaired rival."""
    gain: float
    """How much better the repairs make the rival. NaN for the other kinds."""
    cells: Mapping[str, float]
    """Its figure on each data set. NaN where it failed."""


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
    weak: Sequence[str]
    """The paper's rivals that a repair clearly improves."""
    reproduced: tuple[int, int]
    """Of the published figures that were rerun as configured: those that reproduce, and all."""
    tuned_on_test: Sequence[str]
    """The columns whose grid point was chosen with the test rows, as the config asks."""
    not_run: Sequence[str]
    """The paper's other columns, which were not audited."""
    departures: Sequence[str]
    """How the splits differ from the paper's."""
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
    found = margins(long_table(_scores(planned)), planned.method)
    by_label = {margin.rival: margin for margin in found}
    relative = any(margin.relative for margin in found)
    gains = {
        rival.name: _gain(planned, rival, relative) for rival in planned.rivals if rival.kind == "repaired"
    }
    configured = [entrant for entrant in planned.entrants if entrant.kind == "as-configured"]
    experiment = planned.plan.experiment
    columns = dict.fromkeys([*experiment.config.methods, *(name for _, name in experiment.figures)])
    return Audit(
        method=planned.method,
        printed=planned.own is None,
        cells=own,
        metrics=list(dict.fromkeys(splits.metric.title for splits in planned.splits.values())),
        relative=relative,
        rivals=[_rival(planned, rival, by_label[rival.label], gains) for rival in planned.rivals],
        weak=[name for name, gain in gains.items() if gain.is_clear],
        reproduced=_reproduced(planned, configured),
        tuned_on_test=[entrant.name for entrant in configured if _is_tuned_on_test(planned, entrant)],
        not_run=[name for name in columns if name not in (planned.method, *experiment.columns)],
        departures=planned.departures,
        searches=planned.searches,
        notes=[*_majority_notes(planned), *_failures(planned), *planned.notes, *_missing(planned)],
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


def _scores(planned: AuditPlan) -> Iterator[Score]:
    """Yield the rows of the long table. A rival goes by its label, since it may be there twice."""
    scales = {name: Scale.of(splits.metric) for name, splits in planned.splits.items()}
    for name, figure in _printed(planned, planned.method).items():
        yield Score(name, planned.method, figure, scales[name], "published")
    for entrant in planned.entrants:
        label = planned.method if entrant is planned.own else entrant.label
        for name, figure in _figures(planned, entrant).items():
            yield Score(name, label, figure, scales[name], imputed=math.isnan(figure))
        if entrant.kind == "as-configured" and entrant is not planned.own:
            for name, figure in _printed(planned, entrant.name).items():
                yield Score(name, label, figure, scales[name], "published")


def _gain(planned: AuditPlan, repaired: Entrant, relative: bool) -> Gain:
    before = next(one for one in planned.rivals if (one.name, one.kind) == (repaired.name, "as-configured"))
    cell = planned.batch.cell
    return gain_of(
        [(cell(trial), cell(repaired.trials[name])) for name, trial in before.trials.items()], relative
    )


def _rival(planned: AuditPlan, entrant: Entrant, margin: Margin, gains: Mapping[str, Gain]) -> Rival:
    repairs = list(entrant.repairs.values())
    made = {"scaling": any(one.scaled for one in repairs), "search": any(one.searched for one in repairs)}
    is_repaired = entrant.kind == "repaired"
    return Rival(
        name=entrant.name,
        kind=entrant.kind,
        datasets=margin.datasets,
        published=margin.published,
        measured=margin.measured,
        low=margin.low,
        high=margin.high,
        support=margin.support,
        estimator=" and ".join(dict.fromkeys(one.estimator for one in repairs)),
        repairs=tuple(name for name in made if made[name] and is_repaired),
        gain=gains[entrant.name].size if is_repaired else math.nan,
        cells=_figures(planned, entrant),
    )


def _reproduced(planned: AuditPlan, configured: Sequence[Entrant]) -> tuple[int, int]:
    """Judge the cells as `run` does, and count those that reproduce."""
    experiment = planned.plan.experiment
    verdicts = [
        summarise(experiment, trial.job.dataset, planned.batch.cell(trial)).verdict
        for entrant in configured
        for trial in entrant.trials.values()
    ]
    judged = [verdict for verdict in verdicts if verdict in JUDGED]
    return sum(verdict not in DEVIATING for verdict in judged), len(judged)


def _is_tuned_on_test(planned: AuditPlan, entrant: Entrant) -> bool:
    return any(planned.batch.cell(trial).tuned_on_test for trial in entrant.trials.values())


def _majority_notes(planned: AuditPlan) -> list[str]:
    """Note the paper's columns, printed or rerun, that only ever answer the largest class."""
    sets = {name: splits for name, splits in planned.splits.items() if splits.metric.binomial}
    shares = {name: share for name, splits in sets.items() if (share := majority_share(splits.dataset))}
    printed = dict.fromkeys(name for _, name in planned.plan.experiment.figures)
    columns = [(name, "published", _printed(planned, name)) for name in printed]
    columns += [
        (entrant.name, "measured", _figures(planned, entrant))
        for entrant in planned.entrants
        if entrant.kind == "as-configured"
    ]
    long = long_table(
        Score(name, method, figures[name], Scale.of(sets[name].metric), source)
        for method, source, figures in columns
        for name in shares
        if name in figures
    )
    return [str(column) for column in majority_columns(long, shares)]


def _failures(planned: AuditPlan) -> Iterator[str]:
    for entrant in planned.entrants:
        for dataset, trial in entrant.trials.items():
            if math.isnan(planned.batch.figure(trial)):
                yield f"{entrant.label} failed on {dataset}: {planned.batch.cell(trial).reason or 'no score'}"


def _missing(planned: AuditPlan) -> list[str]:
    return [f"{name} is left out, as it could not be downloaded." for name in planned.plan.unavailable]
