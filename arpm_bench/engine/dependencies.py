"""What a run's jobs depend on beyond their keys: the session, and whatever their fits have read."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache

from arpm_bench.engine.job import Job
from arpm_bench.engine.packages import is_covered
from arpm_bench.engine.reads import (
    CHANGED,
    Read,
    described,
    is_code,
    merged,
    names_of,
    source_files,
    state_of,
)
from arpm_bench.engine.session import Session, session_of
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.engine.user_parts import UserParts
from arpm_bench.engine.variables import Digests
from arpm_bench.engine.worker import Surroundings, ask_a_worker
from arpm_bench.engine.worker_process import variables_as_imported
from arpm_bench.errors import InputError
from arpm_bench.method import digest_of

log = logging.getLogger(__name__)


class Dependencies:
    """Each run has its own, since files and variables may change between two."""

    def __init__(self, plan: Sequence[Job]) -> None:
        self.read: dict[Job, Read] = {}
        """What the tasks of each finished job have read, whether now or when they were cached."""
        self._plan = plan
        self._parts = cache(UserParts.of)
        self._codes = [code for job in plan for code in self._parts_of(job).codes]
        self._sessions: dict[frozenset[str], Session] = {}
        self._states: dict[tuple[str, ...], str] = {}
        self._said: set[str] = set()

    def session(self, job: Job) -> Session:
        modules = self._parts_of(job).live_modules
        if modules not in self._sessions:
            self._sessions[modules] = session_of(modules, self._variables_as_imported, self._say)
        return self._sessions[modules]

    def key(self, job: Job) -> str:
        """Give the key under which a job is cached."""
        of_session = self.session(job).code
        return digest_of([job.key, of_session]) if of_session else job.key

    def can_cache(self, job: Job) -> bool:
        """Whether all that a job depends on can be known. If not, say why."""
        doubt = self._parts_of(job).with_live(self.session(job).values).doubt
        if doubt and not job.method.doubt:  # Loading the config has told of the method's own.
            self._say(f"{job.name} is not cached, because {doubt}.")
        return not doubt

    def can_store(self, job: Job, outcome: Outcome) -> bool:
        """Whether the worker has seen all that a task read, and another try would give the same."""
        for reason in names_of("unseen", outcome.read):
            self._say(f"{job.name} is not cached, because {reason}, so what it depends on cannot be known.")
            return False
        return outcome.repeatable and self.can_cache(job)

    def holds(self, job: Job, read: Read) -> bool:
        """Whether all that a task has read is still in that state."""
        return all(self._state(job, entry) == state for entry, state in read.items())

    def require_same_code(self, job: Job, read: Read) -> None:
        """Refuse the outcome of a machine that has other code than this one."""
        for entry in filter(is_code, read):
            if read[entry] != self._state(job, entry):
                raise InputError(
                    f"--scheduler: a worker differs: {described(entry)} is {read[entry]} there, and "
                    f"{self._state(job, entry)} here. Put the same code on every machine."
                )

    def finish(self, job: Job, outcomes: list[Outcome]) -> list[Outcome] | Failure:
        """Note what a job's tasks have read. They must all have run the same code."""
        read = merged(outcome.read for outcome in outcomes)
        for entry in filter(is_code, read):
            if read[entry] == CHANGED:
                return Failure(f"{described(entry)} changed during the run, so its fits differ. Run it again")
        self.read[job] = read
        return outcomes

    def warn_of_changes(self, jobs: Iterable[Job]) -> None:
        """Say where a figure is not that of the files as they are now."""
        self._states.clear()
        for job in jobs:
            for entry, state in self.read.get(job, {}).items():
                # A cluster may well have other versions of what a package imports in passing.
                if not entry.startswith("version ") and state != self._state(job, entry):
                    self._say(f"{job.name} read {described(entry)} in another state than it has here now.")
                    break

    def code_of(self, job: Job) -> dict[str, str]:
        """Give the digest or version of each piece of code that a job's fits ran, for the manifest."""
        read = self.read.get(job, {})
        files = {f"the file {path}": digest for path, digest in source_files(read).items()}
        return {**job.code, **self.session(job).code, **files, **names_of("package", read)}

    def surroundings(self) -> Surroundings:
        """Say what the run expects of workers on this machine."""
        return Surroundings(self._codes)

    def packages(self) -> list[str]:
        """Name those that the jobs name, and that another machine must have for itself."""
        named = {name for job in self._plan for name in self._parts_of(job).packages}
        sent = {name for code in self._codes for name in code.modules}
        return sorted(name for name in named - sent if not is_covered(name))

    def _parts_of(self, job: Job) -> UserParts:
        return self._parts(job.method, job.metric if job.is_tuned else None)

    def _variables_as_imported(self, modules: list[str]) -> Digests:
        return ask_a_worker(variables_as_imported, modules, self._codes)

    def _state(self, job: Job, entry: str) -> str:
        codes = self._parts_of(job).codes
        key = (entry, *(code.folder + code.digest for code in codes))
        if key not in self._states:
            self._states[key] = state_of(entry, codes)
        return self._states[key]

    def _say(self, message: str, level: int = logging.WARNING) -> None:
        if message not in self._said:
            self._said.add(message)
            log.log(level, "%s", message)
