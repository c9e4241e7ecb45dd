"""Measuring the readings that a config's deviations name, as part of a run."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from arpm_bench.analysis.tabulation import summarise
from arpm_bench.engine.job import Job
from arpm_bench.engine.plan import Plan
from arpm_bench.engine.runner import Runner
from arpm_bench.explaining import planning, rule
from arpm_bench.explaining.trials import Trial, TrialSet
from arpm_bench.results.cells import Cell, ReadingResult
from arpm_bench.results.tables import SummaryRow

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Named:
    """A deviation's reading, with all that is needed to judge it."""

    dataset: str
    method: str
    reading: str
    sourced: bool
    trial: Trial | None
    seeds: Sequence[Trial]
    column: Mapping[str, Trial | None]
    """The reading on every published cell. Empty where the column has no say."""


class NamedReadings:
    """The readings that the deviations among a plan's cells name."""

    def __init__(self, plan: Plan, costly_too: bool) -> None:
        self._plan = plan
        self._jobs = {(job.dataset.name, job.name): job for job in plan.jobs}
        self._trial = cache(self._plan_trial)
        self._named = []
        experiment = plan.experiment
        for entry in experiment.config.deviations:
            dataset = entry.dataset
            method = entry.method
            reading = entry.reading
            if reading is None or dataset is None or (dataset, method) not in self._jobs:
                continue
            is_wanted = costly_too or not planning.entry_of(experiment, method, reading).costly
            if is_wanted and dataset in planning.comparable_sets(experiment, method):
                self._named.append(self._plan_reading(dataset, method, reading))
        trials = [trial for one in self._named for trial in (one.trial, *one.seeds, *one.column.values())]
        self._batch = TrialSet(filter(None, trials))

    @property
    def jobs(self) -> list[Job]:
        return self._batch.jobs

    def measure(self, cells: Sequence[Cell], runner: Runner) -> list[ReadingResult]:
        """Run the readings, and set them against the table's own cells."""
        if not self._named:
            return []
        self._batch.measure(runner)
        plan, methods = self._plan, {one.method for one in self._named}
        rows = {
            (cell.dataset, cell.method): summarise(plan.experiment, plan.datasets.get(cell.dataset), cell)
            for cell in cells
            if cell.method in methods
        }
        return [
            self._result(one, rows) for one in self._named if rows[one.dataset, one.method].status == "ok"
        ]

    def _plan_trial(self, dataset: str, method: str, reading: str) -> Trial | None:
        return planning.reading_trial(self._plan.experiment, self._jobs[dataset, method], reading)

    def _plan_reading(self, dataset: str, method: str, reading: str) -> _Named:
        experiment = self._plan.experiment
        sourced = bool(planning.entry_of(experiment, method, reading).source)
        wanted = set(experiment.declared_datasets) - set(self._plan.unavailable)
        sets = [name for name in planning.comparable_sets(experiment, method) if name in wanted]
        # The authors' word needs no column behind it, and a part of a column must not pass for the whole.
        is_whole = len(sets) >= rule.FEWEST_CELLS and all((name, method) in self._jobs for name in sets)
        column = {name: self._trial(name, method, reading) for name in sets if is_whole and not sourced}
        seeds = planning.seed_trials(experiment, self._jobs[dataset, method])
        return _Named(dataset, method, reading, sourced, self._trial(dataset, method, reading), seeds, column)

    def _result(self, one: _Named, rows: Mapping[tuple[str, str], SummaryRow]) -> ReadingResult:
        mean = self._batch.figure(one.trial) if one.trial else math.nan
        if math.isnan(mean):
            why = self._batch.cell(one.trial).reason if one.trial else "it does not apply there"
            log.warning(
                "The reading %s of %s has no score on %s: %s", one.reading, one.method, one.dataset, why
            )
        by_seed = [rows[one.dataset, one.method].mean, *map(self._batch.figure, one.seeds)]
        spread = float(np.nanmax(by_seed) - np.nanmin(by_seed))
        no_worse = self._column_no_worse(one, rows) if one.column else None
        return ReadingResult(one.dataset, one.method, one.reading, mean, spread, no_worse, one.sourced)

    def _column_no_worse(self, one: _Named, rows: Mapping[tuple[str, str], SummaryRow]) -> bool:
        before, after = [], []
        for dataset, trial in one.column.items():
            if (row := rows[dataset, one.method]).status == "ok":
                figure = self._batch.figure(trial) if trial else row.mean
                before.append(row.difference / row.tolerance)
                after.append((figure - row.published) / row.tolerance)
        return rule.distance(np.array(after)) <= rule.distance(np.array(before))
