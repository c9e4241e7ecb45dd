"""Getting every task's outcome: from the cache, or from a back end and into the cache."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.cache import Cache
from arpm_bench.engine.dependencies import Dependencies
from arpm_bench.engine.job import Job
from arpm_bench.engine.progress import Progress, Watcher
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.engine.worker_process import Order
from arpm_bench.errors import InputError

if TYPE_CHECKING:
    from arpm_bench.engine.cluster import ClusterBackend
    from arpm_bench.engine.local import LocalBackend

TaskPlace = tuple[Job, int, str]
"""A task's job, its place there, and its key."""


@dataclass(frozen=True)
class Execution:
    """How to run. None of this changes a result, except where a stand-in sweep would choose otherwise."""

    jobs: int | None = None
    scheduler: str | None = None
    fresh: bool = False
    timeout: float | None = None
    sweeps: bool = True

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"--jobs is {self.jobs}. Give 1 or more, or leave it out for all cores.")
        if self.timeout is not None and not 0 < self.timeout < 1e9:
            raise InputError(f"--timeout is {self.timeout:g}. Give a positive number of seconds.")


class Runner:
    """Close it to release its workers."""

    def __init__(self, plan: Sequence[Job], execution: Execution, watcher: Watcher | None = None) -> None:
        self.cache, self.progress = Cache(), Progress()
        self.dependencies = Dependencies(plan)
        self._plan = plan
        self._execution = execution
        self._watcher = watcher
        self._forgotten: set[str] = set()
        """Under `fresh`, the jobs whose cached outcomes are all this run's own."""
        self._backend: LocalBackend | ClusterBackend | None = None

    def cached(self, job: Job) -> list[Outcome | None]:
        """Look up the outcome of each of a job's tasks."""
        job_key, known = self.dependencies.key(job), {}
        is_discarded = self._execution.fresh and job_key not in self._forgotten
        if self.dependencies.can_cache(job) and not is_discarded:
            known = self.cache.read(job_key, partial(self.dependencies.holds, job))
        return [known.get(key) for key, _ in job.tasks()]

    def gather(self, jobs: Sequence[Job]) -> dict[Job, list[Outcome] | Failure]:
        """Each job's outcomes in the order of its tasks, or the first of its failures."""
        if self._execution.fresh:
            for key in set(map(self.dependencies.key, jobs)) - self._forgotten:
                self.cache.forget(key)  # Or resuming would mix old results with new.
                self._forgotten.add(key)
        outcomes = {job: self.cached(job) for job in jobs}
        failures: dict[Job, dict[int, Failure]] = {}
        for job, found in outcomes.items():
            self.progress.expect(job, len(found) - found.count(None))

        def waiting() -> Iterator[tuple[TaskPlace, Order]]:
            for job in jobs:
                if None not in outcomes[job]:
                    continue
                for place, (key, task) in enumerate(job.tasks()):
                    if outcomes[job][place] is None and job in failures:
                        self.progress.fail(job)
                    elif outcomes[job][place] is None:
                        yield (job, place, key), Order(task, self.dependencies.session(job))

        if self.progress.finished < self.progress.total or self._execution.scheduler:
            backend = self._connect()
            self._tell()
            for (job, place, key), result in backend.run(waiting()):
                if isinstance(result, Failure):
                    failures.setdefault(job, {})[place] = result
                    self.progress.fail(job)
                else:
                    self._store(job, key, result)
                    outcomes[job][place] = result
                    self.progress.succeed(job, result.seconds)
                self._tell()
        self._tell()
        results: dict[Job, list[Outcome] | Failure] = {}
        for job, found in outcomes.items():
            if job in failures:
                results[job] = failures[job][min(failures[job])]
            else:
                results[job] = self.dependencies.finish(job, list(filter(None, found)))
        self.dependencies.warn_of_changes(jobs)
        return results

    def code_of(self, job: Job) -> dict[str, str]:
        """Give the digest or version of each piece of code that a job's fits ran."""
        return self.dependencies.code_of(job)

    def remember(self, key: str, compute: Callable[[], float]) -> float:
        """Return a figure that is costly to derive from outcomes, from the cache if it is there."""
        figure = None if self._execution.fresh else self.cache.read_note(key)
        if figure is None:
            figure = float(compute())
            self.cache.write_note(key, figure)
        return figure

    def close(self) -> None:
        if self._backend is not None:
            self._backend.close()
        with closing(self.cache), suppress(InputError):  # A cache that cannot be used has said so.
            self.cache.trim()

    def _store(self, job: Job, key: str, outcome: Outcome) -> None:
        if self._execution.scheduler:
            self.dependencies.require_same_code(job, outcome.read)
        if self.dependencies.can_store(job, outcome):
            self.cache.write(self.dependencies.key(job), key, outcome)

    def _tell(self) -> None:
        if self._watcher is not None:
            self._watcher(self.progress)

    def _connect(self) -> "LocalBackend | ClusterBackend":
        if self._backend is not None:
            return self._backend
        execution = self._execution
        datasets = _datasets_for_workers(self._plan)
        if execution.scheduler is None:
            from arpm_bench.engine.local import LocalBackend

            surroundings = self.dependencies.surroundings()
            self._backend = LocalBackend(datasets, surroundings, execution.jobs, execution.timeout)
            return self._backend
        try:
            from arpm_bench.engine.cluster import ClusterBackend
        except ModuleNotFoundError:
            raise InputError('--scheduler needs Dask. Install the extra: pip install ".[cluster]"') from None
        packages = self.dependencies.packages()
        self._backend = ClusterBackend(execution.scheduler, datasets, packages, execution.timeout)
        return self._backend


def _datasets_for_workers(jobs: Sequence[Job]) -> dict[str, Dataset]:
    """Gather the data sets by name. A table from Python travels only if some method takes it raw."""
    datasets = {job.dataset.name: job.dataset for job in jobs}
    taken_raw = {job.dataset.name for job in jobs if job.method.raw}
    return {
        name: data if name in taken_raw else replace(data, own_table=None, own_target=None)
        for name, data in datasets.items()
    }
