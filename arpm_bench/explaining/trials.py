"""A trial: one cell as one reading has it. Trials that need the same fits share them."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from arpm_bench.config.cross_validation import CrossValidation
from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.job import Job
from arpm_bench.engine.measuring import measure
from arpm_bench.engine.runner import Runner
from arpm_bench.engine.splits import Splits, outer_protocol
from arpm_bench.results.cells import Cell


def mean_score(cell: Cell) -> float:
    """Average a cell's scores over its splits. NaN if it has none."""
    return fmean(fold.score for fold in cell.folds) if cell.folds else math.nan


@dataclass(frozen=True, eq=False)
class Trial:
    job: Job
    figure: Callable[[Cell], float] = mean_score
    """What the authors would have printed of the measured cell."""


class TrialSet:
    """Trials that are measured together."""

    def __init__(self, trials: Iterable[Trial]) -> None:
        distinct: dict[Hashable, Job] = {}
        self._job_of = {trial: distinct.setdefault(identity(trial.job), trial.job) for trial in trials}
        self.jobs = list(distinct.values())
        self._cells: dict[Job, Cell] = {}

    def measure(self, runner: Runner) -> None:
        self._cells = dict(zip(self.jobs, measure(self.jobs, runner), strict=True))

    @property
    def cells(self) -> list[Cell]:
        """One for each of `jobs`, once they are measured."""
        return list(self._cells.values())

    def job(self, trial: Trial) -> Job:
        """Find the job that is run for a trial."""
        return self._job_of[trial]

    def cell(self, trial: Trial) -> Cell:
        return self._cells[self.job(trial)]

    def figure(self, trial: Trial) -> float:
        """Give a measured trial's figure, or NaN if it failed."""
        cell = self.cell(trial)
        figure = trial.figure(cell) if cell.status == "ok" else math.nan
        return figure if math.isfinite(figure) else math.nan


def identity(job: Job) -> Hashable:
    """Return something that is equal for jobs that give the same cell."""
    # The key of a method that cannot be cached may not tell it from another.
    method = job.method if job.method.doubt else job.method.seeds
    splits = job.splits
    return job.name, job.dataset.name, job.key, method, splits.facts.digest, repr(splits.cv), tuple(job.also)


def split_otherwise(job: Job, **changes: Any) -> Job:
    """Change keys of the job's `cv` that leave the sizes of its splits as they are."""
    dataset = job.dataset
    cv = job.splits.cv.under(CrossValidation.model_validate(changes))
    protocol = outer_protocol(dataset, cv)
    each = protocol.split(dataset.y, dataset.groups)
    return replace(job, splits=Splits(dataset, cv, job.metric, protocol, each))


def on_other_data(job: Job, dataset: Dataset) -> Job:
    """Move a job to other numbers for the same rows. They get a name of their own, as workers go by that."""
    renamed = replace(dataset, name=f"{dataset.name} ({dataset.digest[:8]})")
    return replace(job, splits=replace(job.splits, dataset=renamed))
