"""How far a run is, and how long the rest will take."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from arpm_bench.engine.job import Job


@dataclass
class Progress:
    """Counts of tasks. When a cell fails, those of its tasks that had not run count as failed."""

    total: int = 0
    done: int = 0
    cached: int = 0
    failed: int = 0
    current: str = ""
    _started: float = 0.0
    _waiting: Counter[Job] = field(default_factory=Counter)
    _seconds: dict[Job, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def finished(self) -> int:
        return self.done + self.cached + self.failed

    def expect(self, job: Job, cached: int) -> None:
        self.total += len(job)
        self.cached += cached
        self._waiting[job] += len(job) - cached

    def succeed(self, job: Job, seconds: float) -> None:
        if not self.done:  # Starting and compiling will not happen again.
            self._started = time.monotonic() - seconds
        self.done += 1
        self._leave(job, 1)
        self._seconds[job].append(seconds)

    def fail(self, job: Job, tasks: int = 1) -> None:
        self.failed += tasks
        self._leave(job, tasks)

    def seconds_left(self) -> float | None:
        """Tasks differ a thousandfold, so each waiting cell is priced by its method's cost so far."""
        spent, work = Counter[str](), Counter[str]()
        means = {job: sum(seconds) / len(seconds) for job, seconds in self._seconds.items()}
        for job, seconds in self._seconds.items():
            for name in (job.name, ""):
                spent[name] += sum(seconds)  # type: ignore[assignment]
                work[name] += len(seconds) * job.splits.size
        if not spent[""]:
            return None
        left = 0.0
        for job, count in self._waiting.items():
            name = job.name if work[job.name] else ""
            left += count * means.get(job, spent[name] / work[name] * job.splits.size)
        return left * (time.monotonic() - self._started) / spent[""]

    def _leave(self, job: Job, tasks: int) -> None:
        self._waiting[job] -= tasks
        self.current = f"{job.dataset.name} / {job.name}"


Watcher = Callable[[Progress], None]
"""Called whenever the counts change."""
