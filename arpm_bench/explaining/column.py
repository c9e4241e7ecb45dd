"""Explaining one column: what to try, what that costs, and what came of it."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from arpm_bench.analysis.tabulation import summarise
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.stock_readings import AS_CONFIGURED, STOCK_READINGS
from arpm_bench.engine.plan import Plan
from arpm_bench.engine.runner import Runner
from arpm_bench.errors import InputError, suggest
from arpm_bench.explaining import planning, rule
from arpm_bench.explaining.explanation import Explanation, ReadingFit
from arpm_bench.explaining.notes import notes_on
from arpm_bench.explaining.stock import with_further_metrics
from arpm_bench.explaining.trials import Trial, TrialSet
from arpm_bench.results.tables import SummaryRow
from arpm_bench.scoring import Floats

log = logging.getLogger(__name__)

Trials = Mapping[str, Trial]
"""One for each data set."""


@dataclass(frozen=True)
class Inquiry:
    """All that is to be tried on a column. Nothing is fitted until `explain_column`."""

    plan: Plan
    method: str
    configured: Trials
    seeds: Sequence[Trials]
    readings: Mapping[str, Trials]
    """Where a reading does not apply, the cell is as configured."""
    notes: Sequence[str]

    @cached_property
    def batch(self) -> TrialSet:
        columns = [self.configured, *self.seeds, *self.readings.values()]
        return TrialSet(trial for column in columns for trial in column.values())


def with_published_cells(experiment: Experiment, method: str) -> Experiment:
    """Narrow an experiment to the data sets on which there is something to explain."""
    if method in experiment.unavailable:
        raise InputError(experiment.unavailable[method])
    if experiment.config.published is None:
        raise InputError("explain needs figures to explain. Name the paper's table under `published`.")
    comparable = planning.comparable_sets(experiment, method)
    sources = tuple(source for source in experiment.config.datasets if source.name in comparable)
    if not sources:
        advice = f"It has one on: {', '.join(comparable)}." if comparable else "Choose another --method."
        raise InputError(f"{method} has no published figure to compare with on these data sets. {advice}")
    return replace(
        experiment, config=experiment.config.model_copy(update={"datasets": sources, "claims": ()})
    )


def plan_inquiry(plan: Plan, method: str, only: Sequence[str] = ()) -> Inquiry:
    """Plan the readings that apply to the plan's one column: all of them, or else those named."""
    experiment = plan.experiment
    names = planning.reading_names(plan.experiment, method)
    for name in only:
        if name not in (*names, AS_CONFIGURED):
            raise InputError(f'--reading: {method} has no reading "{name}". {suggest(name, names)}')
    planned = {job.dataset.name: job for job in plan.jobs}
    jobs = {name: with_further_metrics(planned[name]) for name in plan.datasets}
    configured = {dataset: Trial(job) for dataset, job in jobs.items()}
    readings = {}
    for name in (name for name in names if name in (only or names)):
        trials = {dataset: planning.reading_trial(experiment, job, name) for dataset, job in jobs.items()}
        if any(trials.values()):
            readings[name] = {dataset: trial or configured[dataset] for dataset, trial in trials.items()}
        elif only:
            log.warning("The reading %s does not apply to %s here.", name, method)
    by_dataset = [planning.seed_trials(experiment, job) for job in jobs.values()]
    seeds = [dict(zip(jobs, trials, strict=True)) for trials in zip(*by_dataset, strict=True)]
    notes = [note for job in jobs.values() for note in notes_on(experiment, job)]
    return Inquiry(plan, method, configured, seeds, readings, notes)


def explain_column(inquiry: Inquiry, runner: Runner) -> Explanation:
    """Measure every trial, and judge the readings on the cells that have a score as configured."""
    experiment = inquiry.plan.experiment
    method = inquiry.method
    batch = inquiry.batch
    batch.measure(runner)
    rows, lost = _configured_cells(inquiry)

    def figures(trials: Trials) -> dict[str, float]:
        return {dataset: batch.figure(trials[dataset]) for dataset in rows}

    def gaps(cells: Mapping[str, float]) -> Floats:
        return np.array([(cells[name] - row.published) / row.tolerance for name, row in rows.items()])

    # Where another seed fails, the config's own figure stands in for it.
    own = figures(inquiry.configured)
    others = [
        {name: own[name] if math.isnan(figure) else figure for name, figure in figures(trials).items()}
        for trials in inquiry.seeds
    ]
    seeds = np.array([gaps(cells) for cells in (own, *others)])
    columns, failed = {AS_CONFIGURED: own}, {}
    for name, trials in inquiry.readings.items():
        cells = figures(trials)
        if missing := [dataset for dataset, figure in cells.items() if math.isnan(figure)]:
            failed[name] = f"{missing[0]}: {batch.cell(trials[missing[0]]).reason or 'it has no score'}"
        else:
            columns[name] = cells
    left = {name: gaps(cells) for name, cells in columns.items()}
    fits = [
        ReadingFit(
            name,
            rule.distance(left[name]),
            columns[name],
            standing,
            mends=list(compress(rows, rule.mended(left[name], seeds[0]))),
            spoils=list(compress(rows, rule.spoilt(left[name], seeds[0]))),
            meaning=STOCK_READINGS[name] if planning.is_stock(experiment, method, name) else "",
            source=planning.entry_of(experiment, method, name).source,
        )
        for name, standing in rule.standings(left, seeds).items()
    ]
    causes = [fit.name for fit in fits if fit.standing == "cause"]
    return Explanation(
        method=method,
        metrics={name: inquiry.configured[name].job.metric for name in rows},
        published={name: row.published for name, row in rows.items()},
        tolerances={name: row.tolerance for name, row in rows.items()},
        verdicts={name: row.verdict for name, row in rows.items()},
        readings=fits,
        seeds=[ReadingFit(AS_CONFIGURED, rule.distance(gaps(cells)), cells) for cells in others],
        cause=causes[0] if causes else None,
        alike=causes[1:],
        failed=failed,
        notes=[*inquiry.notes, *lost],
        labels={entry.name: entry.label for entry in experiment.config.datasets if entry.label},
    )


def _configured_cells(inquiry: Inquiry) -> tuple[dict[str, SummaryRow], list[str]]:
    """Judge the column as `run` does. Returns the cells that have a score, and a note on each other."""
    plan = inquiry.plan
    cells = [inquiry.batch.cell(trial) for trial in inquiry.configured.values()]
    summary = [summarise(plan.experiment, plan.datasets[cell.dataset], cell) for cell in cells]
    rows = {row.dataset: row for row in summary if row.status == "ok"}
    reasons = {row.dataset: row.reason for row in summary if row.status != "ok"}
    if not rows:
        raise InputError(f"{inquiry.method} fails as configured, so mend that first: {cells[0].reason}")
    reasons |= dict.fromkeys(plan.unavailable, "it could not be downloaded")
    return rows, [f"{dataset} is left out: {reason}" for dataset, reason in reasons.items()]
