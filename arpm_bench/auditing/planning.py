"""What an audit runs: the method, its rivals as configured and repaired, and the standard methods."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

import numpy as np

from arpm_bench.auditing.repairs import Repair, repair
from arpm_bench.config.cross_validation import CrossValidation
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.schema import DatasetEntry
from arpm_bench.config.standard import standard_method
from arpm_bench.engine.fingerprints import method_code
from arpm_bench.engine.job import Job
from arpm_bench.engine.job_checks import check_job
from arpm_bench.engine.plan import Plan
from arpm_bench.engine.splits import Splits
from arpm_bench.engine.task.protocol import Listed
from arpm_bench.errors import InputError, suggest
from arpm_bench.explaining.trials import Trial, TrialSet
from arpm_bench.method import Method

RivalKind = Literal["as-configured", "repaired", "standard"]

STANDARD_METHODS = ("linear", "knn", "svm", "forest", "boosting")
DRAWS = 10
MOST_HOLDOUTS = 10
INNER_HOLDOUT = 0.25
"""The share of the training rows on which the audit's own searches choose a point."""


@dataclass(frozen=True, eq=False)
class Entrant:
    """One column of an audit."""

    name: str
    kind: RivalKind
    trials: Mapping[str, Trial]
    """By data set. Where a repair does not apply, the cell is as configured."""
    repairs: Mapping[str, Repair] = field(default_factory=dict)
    """By data set, for a rival of the paper's, as configured or repaired."""

    @property
    def label(self) -> str:
        """A name that tells it from the same rival's other column."""
        return self.name if self.kind == "as-configured" else f"{self.name} ({self.kind})"


@dataclass(frozen=True)
class AuditPlan:
    """All that is to be run. Nothing is fitted until `carry_out_audit`."""

    plan: Plan
    method: str
    own: Entrant | None
    """The audited method. None if it cannot be run, and so stands as printed."""
    rivals: Sequence[Entrant]
    splits: Mapping[str, Splits]
    departures: Sequence[str]
    """How the splits differ from the config's."""
    notes: Sequence[str]

    @property
    def entrants(self) -> list[Entrant]:
        return [*filter(None, [self.own]), *self.rivals]

    @property
    def searches(self) -> str:
        """How the audit's own searches choose a point, in words."""
        holdout = f"one hold-out of {INNER_HOLDOUT:.0%} of the training rows"
        ways = [
            "the config's inner splitter" if _has_inner_splitter(own) else holdout
            for own in self.splits.values()
        ]
        return f"{DRAWS} random draws, judged on {' or '.join(dict.fromkeys(ways))}"

    @cached_property
    def batch(self) -> TrialSet:
        return TrialSet(trial for entrant in self.entrants for trial in entrant.trials.values())


def narrowed(experiment: Experiment, method: str, rivals: Sequence[str]) -> Experiment:
    """Keep the method and the rivals named, or all. Unless --repeats is given, take fewer repeats."""
    config = experiment.config
    _require_method(experiment, method)
    others = [name for name in config.methods if name != method]
    for name in rivals:
        if name not in others:
            raise InputError(f'--rival: the config runs no rival "{name}". {suggest(name, others)}')
    kept = {method, *(rivals or others)}
    datasets = config.datasets
    if experiment.selection.repeats is None:
        datasets = tuple(_with_fewer_repeats(source, config.cv_of(source)) for source in datasets)
    methods = {name: entry for name, entry in config.methods.items() if name in kept}
    return replace(
        experiment,
        config=config.model_copy(
            update={"datasets": datasets, "methods": methods, "also": (), "curves": False}
        ),
        columns={name: column for name, column in experiment.columns.items() if name in kept},
    )


def _require_method(experiment: Experiment, method: str) -> None:
    """Refuse a method that can neither be run nor be read from the published table."""
    printed = dict.fromkeys(name for _, name in experiment.figures)
    if method in experiment.columns or method in printed:
        return
    if method in experiment.unavailable:
        raise InputError(experiment.unavailable[method])
    advice = " To audit a printed column, set `published.rivals: true` and do not `ignore` it."
    hint = suggest(method, {**printed, **experiment.config.methods})
    raise InputError(f'--method: the config has no method "{method}". {hint}{advice}')


def _with_fewer_repeats(source: DatasetEntry, cv: CrossValidation) -> DatasetEntry:
    is_holdout = cv.holdout or (source.generator and source.generator.train)
    repeats = min(cv.repeats, MOST_HOLDOUTS if is_holdout else 1)
    if repeats == cv.repeats:
        return source
    fewer = CrossValidation(repeats=repeats)
    return source.model_copy(update={"cv": source.cv.under(fewer) if source.cv else fewer})


def plan_audit(plan: Plan, whole: Experiment, method: str, sweeps: bool = True) -> AuditPlan:
    """Plan the columns. `plan` is of the narrowed experiment, and `whole` the one before that."""
    is_shortened = whole.selection.repeats is None
    splits = {name: _fewer_listed(own) if is_shortened else own for name, own in plan.splits.items()}
    configured: dict[str, dict[str, Job]] = {name: {} for name in plan.experiment.columns}
    for job in plan.jobs:
        configured[job.name][job.dataset.name] = replace(job, splits=splits[job.dataset.name])
    tuning = {name: _with_one_inner_holdout(own) for name, own in splits.items()}
    own = None
    rivals: list[Entrant] = []
    notes: list[str] = []
    with plan.experiment.code_importable():
        for name, jobs in configured.items():
            trials = {dataset: Trial(job) for dataset, job in jobs.items()}
            if name == method:
                own = Entrant(name, "as-configured", trials)
                continue
            repairs = {dataset: repair(job, DRAWS) for dataset, job in jobs.items()}
            rival = Entrant(name, "as-configured", trials, repairs)
            rivals += [rival, *_repaired(rival, tuning, notes)]
        rivals += _standard(tuning, sweeps, notes)
    departures = [*whole.protocol_changes, *_departures(whole, plan, splits)]
    return AuditPlan(plan, method, own, rivals, splits, departures, list(dict.fromkeys(notes)))


def _fewer_listed(splits: Splits) -> Splits:
    """Shorten splits that are given or come from a splitter: to one repeat of folds, or to ten hold-outs."""
    if not isinstance(splits.protocol, Listed) or splits.ordered_in_time or splits.dataset.drawn_anew:
        return splits
    each = tuple(splits.each[: _folds_in_a_repeat(splits) or MOST_HOLDOUTS])
    if len(each) == len(splits.each):
        return splits
    protocol = Listed(each, f"the first {len(each)} of {splits.facts.description}", splits.protocol.kind)
    return Splits(splits.dataset, splits.cv, splits.metric, protocol, each)


def _folds_in_a_repeat(splits: Splits) -> int:
    """Count the first splits that between them test every scored row just once. 0 if there are none such."""
    times_tested = np.zeros(len(splits.dataset.y), dtype=int)
    for count, split in enumerate(splits.each, start=1):
        times_tested[split.test] += 1
        if times_tested.max() > 1:
            break
        if times_tested.sum() == splits.facts.scored_rows:
            return count if count > 1 else 0
    return 0


def _with_one_inner_holdout(splits: Splits) -> Splits:
    """Tune on one hold-out. A config's own inner splitter stays, since it may keep an order of time."""
    if _has_inner_splitter(splits):
        return splits
    cv = splits.cv.under(CrossValidation.model_validate({"inner": {"holdout": INNER_HOLDOUT}}))
    return Splits(splits.dataset, cv, splits.metric, splits.protocol, splits.each)


def _has_inner_splitter(splits: Splits) -> bool:
    return splits.cv.inner is not None and splits.cv.inner.splitter is not None


def _repaired(rival: Entrant, tuning: Mapping[str, Splits], notes: list[str]) -> Iterator[Entrant]:
    """Yield the rival with its repairs, if it has any. What cannot be repaired goes to `notes`."""
    trials, made = dict(rival.trials), {}
    for dataset, found in rival.repairs.items():
        notes += [f"{rival.name} {gap}." for gap in found.gaps]
        if found.scaled or found.searched:
            job = rival.trials[dataset].job
            # A rival that has its own search keeps its inner splits, so that only the scaling differs.
            job = replace(job, method=found.method, splits=tuning[dataset] if found.searched else job.splits)
            if reason := _why_unfit(job):
                notes.append(f"{rival.name} is not repaired on {dataset}: {reason}")
            else:
                trials[dataset], made[dataset] = Trial(job), found
    if made:
        yield Entrant(rival.name, "repaired", trials, made)


def _standard(tuning: Mapping[str, Splits], sweeps: bool, notes: list[str]) -> Iterator[Entrant]:
    method_for = cache(standard_method)
    code_of = cache(method_code)
    for name in STANDARD_METHODS:
        trials = {}
        for dataset, splits in tuning.items():
            method: Method = method_for(name, splits.dataset.task, DRAWS, splits.cv.seed)
            job = Job(f"standard {name}", method, splits, code_of(method), sweeps=sweeps)
            if reason := _why_unfit(job):
                notes.append(f"The standard {name} is left out on {dataset}: {reason}")
            else:
                trials[dataset] = Trial(job)
        if trials:
            yield Entrant(name, "standard", trials)


def _why_unfit(job: Job) -> str:
    """Say why a job cannot be run, as when a method takes no weights. Empty if it can."""
    try:
        check_job(job)
    except InputError as error:
        return str(error).removeprefix(f"{job.dataset.name}: ")
    return ""


def _departures(whole: Experiment, plan: Plan, splits: Mapping[str, Splits]) -> list[str]:
    """Say where the audit takes fewer splits than the config does."""
    found = []
    for name, own in splits.items():
        asked = whole.config.cv_of(whole.source(name)).repeats
        taken = own.cv.repeats
        if own is not plan.splits[name]:
            found.append(own.facts.description)
        elif taken < asked and (own.dataset.drawn_anew or own.facts.kind in ("folds", "holdout")):
            noun = {"folds": "repeats", "holdout": "hold-outs"}.get(own.facts.kind, "draws")
            found.append(f"{taken} of the {asked} {noun}")
    return list(dict.fromkeys(found))
