"""Reading scores, chosen points and predictions out of a job's outcomes."""

import json
import statistics
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from arpm_bench.engine.job import Job
from arpm_bench.engine.task.selection import Predicted, fold_scores, pool
from arpm_bench.engine.task.task import Outcome
from arpm_bench.method import Point
from arpm_bench.metrics import Metric
from arpm_bench.results.cells import FoldScore, Prediction
from arpm_bench.scoring import Floats


class Finished:
    """A job's outcomes, unpacked, in the order of its splits and then its seeds."""

    def __init__(self, job: Job, outcomes: Sequence[Outcome]) -> None:
        self.job, self.outcomes = job, outcomes
        self._arrays = [outcome.predictions() for outcome in outcomes]

    def _tasks_of(self, place: int) -> range:
        seeds = self.job.method.seeds
        return range(place * seeds, (place + 1) * seeds)

    def predicted(self, metric: Metric, choices: NDArray[Any] | None = None) -> list[Predicted]:
        """Gather what a metric scores: each split, or each pool of splits.

        With `choices` (tasks, n), each task gives the predictions of its own n points.
        """
        arrays = [of_task[metric.output(self.job.dataset.kind)] for of_task in self._arrays]
        if choices is not None:
            arrays = [array[points] for array, points in zip(arrays, choices, strict=True)]
        each = [
            Predicted(split.test, [arrays[task] for task in self._tasks_of(place)])
            for place, split in enumerate(self.job.splits.each)
        ]
        return [pool([each[place] for place in places]) for places in self.job.splits.scored_together(metric)]

    def scores(self, metric: Metric, choices: NDArray[Any] | None = None) -> Floats:
        """Score (splits or pools, points)."""
        return fold_scores(metric, self.job.dataset, self.predicted(metric, choices))

    def folds(self, scores: Floats, best: int) -> tuple[FoldScore, ...]:
        """Name each score by its split, or by the first split of its pool."""
        splits, folds = self.job.splits, []
        for places, score in zip(splits.scored_together(self.job.metric), scores.tolist(), strict=True):
            first = splits.each[places[0]]
            folds.append(FoldScore(first.repeat, first.fold, score, self.point(places, best)))
        return tuple(folds)

    def point(self, places: Sequence[int], best: int) -> Point:
        """Find the point that these splits chose most often, with what an estimator's own search chose."""
        outcomes = [self.outcomes[task] for place in places for task in self._tasks_of(place)]
        chosen = [best if outcome.chosen is None else outcome.chosen for outcome in outcomes]
        point = self.job.method.points[max(sorted(set(chosen)), key=chosen.count)]
        searched = [json.dumps(outcome.best_params) for outcome in outcomes if outcome.best_params]
        return point | json.loads(statistics.mode(searched)) if searched else point

    def predictions(self, best: int) -> tuple[Prediction, ...]:
        """Copy out the predictions of one point, so that those of the others can be freed."""
        plain, kept = "labels" if self.job.dataset.classes else "values", []
        for place, split in enumerate(self.job.splits.each):
            for seed, task in enumerate(self._tasks_of(place)):
                arrays = self._arrays[task]
                chances = arrays["probabilities"][best].copy() if "probabilities" in arrays else None
                kept.append(
                    Prediction(
                        split.repeat, split.fold, seed, split.test, arrays[plain][best].copy(), chances
                    )
                )
        return tuple(kept)
