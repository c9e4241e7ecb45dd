"""The tasks of one cell, each with the key under which it is cached."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Split
from arpm_bench.engine.fingerprints import libraries, metric_code
from arpm_bench.engine.splits import Splits
from arpm_bench.engine.task.batches import is_exact
from arpm_bench.engine.task.task import Outcome, Task, Tuning
from arpm_bench.method import Method, Point, digest_of
from arpm_bench.metrics import Metric, Output


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    """Of the method."""
    method: Method
    splits: Splits
    code: Mapping[str, str]
    """Digests of the code that is known before a fit. The workers report the rest."""
    also: Sequence[Metric] = ()
    sweeps: bool = True
    curves: bool = False
    """Whether every point is also scored on the test rows, for the curves."""
    earlier: Sequence[Outcome | None] = ()
    """For each task, the outcome of a shorter search that it can go on from."""

    @property
    def dataset(self) -> Dataset:
        return self.splits.dataset

    @property
    def metric(self) -> Metric:
        return self.splits.metric

    @property
    def select(self) -> str:
        """How the grid point is chosen; empty if there is only one."""
        return self.method.select if len(self.method.points) > 1 else ""

    @property
    def is_tuned(self) -> bool:
        """Whether a worker chooses the point, by the metric."""
        return self.select not in ("", "best")

    @cached_property
    def outputs(self) -> tuple[Output, ...]:
        """What the tasks predict. A search gives only what it needs, so that `also` cannot sway it."""
        if self.select == "once":
            return ()
        return (self.metric.output(self.dataset.kind),) if self.select == "best" else self.final_outputs

    @property
    def final_outputs(self) -> tuple[Output, ...]:
        """What the chosen point must predict."""
        plain: Output = "labels" if self.dataset.classes else "values"
        needed = {metric.output(self.dataset.kind) for metric in (self.metric, *self.also)}
        return tuple(sorted({plain, *needed}))

    def __len__(self) -> int:
        return 1 if self.select == "once" else len(self.splits.each) * self.method.seeds

    @property
    def fits(self) -> int:
        """What fitting each point on its own would take."""
        points = len(self.method.points)
        final = len(self.splits.each) * self.method.seeds
        if self.select not in ("nested", "once"):
            return final * points
        inner = self.splits.inner(self._task_splits[0]).count(0)
        for_curves = final * points if self.curves else 0
        return len(self) * points * inner + final + for_curves

    @cached_property
    def key(self) -> str:
        data = self.dataset
        rows = [data.raw_digest if self.method.raw else data.digest, data.classes]
        search = [self.select, self.sweeps] if self.select else []
        if self.is_tuned:
            search += [
                self.metric.described(),
                metric_code(self.metric),
                data.positive,
                self.splits.cv.pooled,
            ]
        return digest_of([rows, self.method.digest, self.outputs, search, self.code, libraries()])

    def tasks(self) -> Iterator[tuple[str, Task]]:
        """Yield each task with its key under the job's own: split by split, each with its seeds."""
        earlier = iter(self.earlier)
        seeds = 1 if self.select == "once" else self.method.seeds
        for split in self._task_splits:
            tuning = self._tuning(split)
            inner = f"-{digest_of(tuning.protocol)[:16]}" if tuning else ""
            for number in range(seeds):
                seed = model_seed(self.splits.cv.seed, split.repeat, split.fold, number)
                known = next(earlier, None)
                task = Task(
                    self.dataset.name, self.method, split, seed, self.outputs, tuning, self.sweeps, known
                )
                yield f"{split.digest}-{seed}{inner}", task

    def at(self, point: Point) -> "Job":
        """Narrow the cell to one grid point."""
        return replace(self, method=self.method.at(point), earlier=())

    def on_test_rows(self) -> "Job":
        """Make the job in which every point predicts the test rows, as the named estimator would."""
        method = replace(self.method, select="best")
        sweeps = self.sweeps and is_exact(self.method)
        return replace(self, method=method, sweeps=sweeps, earlier=())

    def check(self) -> None:
        """Refuse input or inner splits that this data set cannot have."""
        if not self.method.raw:
            self.dataset.require_encodable()
        for split in self._task_splits:
            self._tuning(split)

    @property
    def _task_splits(self) -> Sequence[Split]:
        return [self.splits.all_rows] if self.select == "once" else self.splits.each

    def _tuning(self, split: Split) -> Tuning | None:
        if self.select in ("nested", "once"):
            return Tuning(self.metric, self.splits.inner(split), self.splits.cv.pooled)
        return Tuning(self.metric, None) if self.select == "oob" else None


@cache
def model_seed(seed: int, repeat: int, fold: int, number: int) -> int:
    """Derive what every `random_state` that the config leaves unset becomes."""
    return int(np.random.SeedSequence([seed, repeat, fold, number]).generate_state(1)[0] >> 1)
