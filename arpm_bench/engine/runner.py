"""Getting every task's outcome: from the cache, or from a back end and into the cache."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.cache import Cache
from arpm_bench.engine.job import Job
from arpm_bench.engine.packages import is_covered
from arpm_bench.engine.progress import Progress, Watcher
from arpm_bench.engine.reads import CHANGED, Read, described, names_of, source_files, state_of
from arpm_bench.engine.session import Digests, Session, session_of
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.engine.user_parts import UserParts
from arpm_bench.engine.worker import Surroundings, ask_a_worker
from arpm_bench.engine.worker_process import Order, variables_as_imported
from arpm_bench.errors import InputError
from arpm_bench.method import digest_of
from arpm_bench.user_code.files import UserCode

if TYPE_CHECKING:
    from arpm_bench.engine.cluster import ClusterBackend
    from arpm_bench.engine.local import LocalBackend

log = logging.getLogger(__name__)

Ticket = tuple[Job, int, str]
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
        self.read: dict[Job, dict[str, str]] = {}
        """What the tasks of each finished job have read, whether now or when they were cached."""
        self._plan, self._execution, self._watcher = plan, execution, watcher
        self._forgotten: set[str] = set()
        """Under `fresh`, the jobs whose cached outcomes are all this run's own."""
        self._backend: LocalBackend | ClusterBackend | None = None
        self._parts: dict[Job, UserParts] = {}
        self._sessions: dict[frozenset[str], Session] = {}
        self._states: dict[tuple[str, ...], str] = {}
        """Of what tasks have read, as this run first found them."""
        self._said: set[str] = set()

    def cached(self, job: Job) -> list[Outcome | None]:
        """Look up the outcome of each of a job's tasks."""
        stale = self._execution.fresh and self._key(job) not in self._forgotten
        known = (
            {} if stale or self._doubt(job) else self.cache.read(self._key(job), partial(self._holds, job))
        )
        return [known.get(key) for key, _ in job.tasks()]

    def gather(self, jobs: Sequence[Job]) -> dict[Job, list[Outcome] | Failure]:
        """Each job's outcomes in the order of its tasks, or the first of its failures."""
        if self._execution.fresh:
            for key in set(map(self._key, jobs)) - self._forgotten:
                self.cache.forget(key)  # Or resuming would mix old results with new.
                self._forgotten.add(key)
        outcomes = {job: self.cached(job) for job in jobs}
        failures: dict[Job, dict[int, Failure]] = {}
        for job, found in outcomes.items():
            self.progress.expect(job, len(found) - found.count(None))

        def waiting() -> Iterator[tuple[Ticket, Order]]:
            for job in jobs:
                for place, (key, task) in enumerate(job.tasks() if None in outcomes[job] else ()):
                    if outcomes[job][place] is None and job in failures:
                        self.progress.fail(job)
                    elif outcomes[job][place] is None:
                        yield (job, place, key), Order(task, self._session(job))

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
        results = {
            job: failures[job][min(failures[job])] if job in failures else self._finished(job, found)
            for job, found in outcomes.items()
        }
        self._warn_of_changes([job for job in jobs if not isinstance(results[job], Failure)])
        return results

    def code_of(self, job: Job) -> dict[str, str]:
        """Give the digest or version of each piece of code that a job's fits ran, for the manifest."""
        read = self.read.get(job, {})
        files = {f"the file {path}": digest for path, digest in source_files(read).items()}
        return {**job.code, **self._session(job).code, **files, **names_of("package", read)}

    def remember(self, key: str, compute: Callable[[], float]) -> float:
        """Return a figure that is costly to derive from outcomes, from the cache if it is there."""
        known = {} if self._execution.fresh else self.cache.read(key)
        if "figure" not in known:
            known["figure"] = Outcome.of({"values": np.array([compute()])})
            self.cache.write(key, "figure", known["figure"])
        return float(known["figure"].predictions()["values"][0])

    def close(self) -> None:
        if self._backend is not None:
            self._backend.close()
        with closing(self.cache), suppress(InputError):  # A cache that cannot be used has said so.
            self.cache.trim()

    def _parts_of(self, job: Job) -> UserParts:
        if job not in self._parts:
            tuned = job.select not in ("", "best")
            self._parts[job] = UserParts.of(job.method, job.metric if tuned else None)
        return self._parts[job]

    @cached_property
    def _codes(self) -> list[UserCode]:
        return [code for job in self._plan for code in self._parts_of(job).codes]

    def _session(self, job: Job) -> Session:
        modules = self._parts_of(job).live_modules
        if modules not in self._sessions:
            self._sessions[modules] = session_of(modules, self._variables_as_imported, self._say)
        return self._sessions[modules]

    def _variables_as_imported(self, modules: list[str]) -> Digests:
        return ask_a_worker(variables_as_imported, modules, self._codes)

    def _key(self, job: Job) -> str:
        of_session = self._session(job).code
        return digest_of([job.key, of_session]) if of_session else job.key

    def _doubt(self, job: Job) -> str:
        return self._parts_of(job).with_live(self._session(job).values).doubt

    def _state(self, job: Job, entry: str) -> str:
        codes = self._parts_of(job).codes
        key = (entry, *(code.folder + code.digest for code in codes))
        if key not in self._states:
            self._states[key] = state_of(entry, codes)
        return self._states[key]

    def _holds(self, job: Job, read: Read) -> bool:
        return all(self._state(job, entry) == state for entry, state in read.items())

    def _store(self, job: Job, key: str, outcome: Outcome) -> None:
        for entry, state in outcome.read.items() if self._execution.scheduler else ():
            if entry.startswith(("module ", "package ")) and state != self._state(job, entry):
                raise InputError(
                    f"--scheduler: a worker differs: {described(entry)} is {state} there, and "
                    f"{self._state(job, entry)} here. Put the same code on every machine."
                )
        if not (doubt := self._doubt(job)):
            if outcome.repeatable:
                self.cache.write(self._key(job), key, outcome)
        elif not job.method.doubt:  # That one was told as the config was loaded.
            self._say(f"{job.name} is not cached, because {doubt}.")

    def _finished(self, job: Job, found: Sequence[Outcome | None]) -> list[Outcome] | Failure:
        """Note what a job's tasks have read. They must all have run the same code."""
        outcomes, read = list(filter(None, found)), self.read.setdefault(job, {})
        for outcome in outcomes:
            for entry, state in outcome.read.items():
                read[entry] = state if read.get(entry, state) == state else CHANGED
        for entry, state in read.items():
            if state == CHANGED and entry.startswith(("module ", "package ")):
                return Failure(f"{described(entry)} changed during the run, so its fits differ. Run it again")
        return outcomes

    def _warn_of_changes(self, jobs: Sequence[Job]) -> None:
        """Say where a figure is not that of the files as they are now."""
        self._states.clear()
        for job in jobs:
            for entry, state in self.read.get(job, {}).items():
                if not entry.startswith("version ") and state != self._state(job, entry):
                    self._say(f"{job.name} read {described(entry)}, which is now different. Run it again.")
                    break

    def _say(self, message: str, level: int = logging.WARNING) -> None:
        if message not in self._said:
            self._said.add(message)
            log.log(level, "%s", message)

    def _tell(self) -> None:
        if self._watcher is not None:
            self._watcher(self.progress)

    def _connect(self) -> "LocalBackend | ClusterBackend":
        if self._backend is not None:
            return self._backend
        execution, datasets = self._execution, _datasets_for_workers(self._plan)
        if execution.scheduler is None:
            from arpm_bench.engine.local import LocalBackend

            variables = frozenset(part for job in self._plan for part in self._session(job).code.items())
            surroundings = Surroundings(self._codes, variables, execution.fresh)
            self._backend = LocalBackend(datasets, surroundings, execution.jobs, execution.timeout)
            return self._backend
        try:
            from arpm_bench.engine.cluster import ClusterBackend
        except ModuleNotFoundError:
            raise InputError('--scheduler needs Dask. Install the extra: pip install ".[cluster]"') from None
        named = {name for job in self._plan for name in self._parts_of(job).packages}
        sent = {name for code in self._codes for name in code.modules}
        packages = sorted(name for name in named - sent if not is_covered(name))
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
