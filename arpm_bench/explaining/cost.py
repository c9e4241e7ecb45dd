"""What explaining a column will cost, before anything is fitted."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from arpm_bench.config.stock_readings import AS_CONFIGURED
from arpm_bench.engine.job import Job
from arpm_bench.engine.runner import Runner
from arpm_bench.explaining.column import Inquiry


@dataclass(frozen=True)
class Cost:
    method: str
    datasets: Sequence[str]
    readings: Sequence[str]
    seeds: int
    """Beside the config's own."""
    fits: Mapping[str, tuple[int, int]]
    """For each part of the work, the fits that no earlier part makes, and how many of those are cached."""
    seconds: float
    """A guess at the processor time still needed. NaN until the column as configured is in the cache."""
    notes: Sequence[str]


def cost_of(inquiry: Inquiry, runner: Runner) -> Cost:
    """Count the fits, and price them by those of the same data set as configured."""
    parts = {
        AS_CONFIGURED: [inquiry.configured],
        "other seeds": inquiry.seeds,
        **{name: [trials] for name, trials in inquiry.readings.items()},
    }
    batch = inquiry.batch
    dataset_of = {}
    jobs: dict[str, list[Job]] = {name: [] for name in parts}
    for name, columns in parts.items():
        for dataset, trial in (cell for column in columns for cell in column.items()):
            jobs[name].append(batch.job(trial))
            dataset_of[batch.job(trial)] = dataset
    fits, waiting = count_fits(jobs, runner)
    prices = {dataset: _seconds_a_fit(trial.job, runner) for dataset, trial in inquiry.configured.items()}
    seconds = math.fsum(count * prices[dataset_of[job]] for job, count in waiting.items() if count)
    datasets, readings = list(inquiry.configured), list(inquiry.readings)
    return Cost(inquiry.method, datasets, readings, len(inquiry.seeds), fits, seconds, inquiry.notes)


def count_fits(
    parts: Mapping[str, Iterable[Job]], runner: Runner
) -> tuple[dict[str, tuple[int, int]], dict[Job, int]]:
    """Count each part's own fits and the cached ones among them, and the fits that each job still needs."""
    fits = {}
    waiting: dict[Job, int] = {}
    for name, jobs in parts.items():
        new = [job for job in dict.fromkeys(jobs) if job not in waiting]
        waiting |= {job: job.fits * runner.cached(job).count(None) // len(job) for job in new}
        total = sum(job.fits for job in new)
        fits[name] = total, total - sum(waiting[job] for job in new)
    return fits, waiting


def _seconds_a_fit(job: Job, runner: Runner) -> float:
    known = [outcome.seconds for outcome in runner.cached(job) if outcome]
    return sum(known) / len(known) * len(job) / job.fits if known else math.nan
