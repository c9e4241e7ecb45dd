"""From planned jobs to measured cells.

A cell takes up to two rounds. The first runs the job. If that only found the point (as under `once`, or
under `best` with a stand-in sweep or further metrics), the second fits that point on every split.
"""

import json
import math
import statistics
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arpm_bench.engine.grid_edges import edge_notes, warn_of_edges
from arpm_bench.engine.job import Job
from arpm_bench.engine.plan import Plan
from arpm_bench.engine.runner import Runner
from arpm_bench.engine.task.bias import corrected_estimate
from arpm_bench.engine.task.selection import Predicted, choose_on_test_folds, fold_scores, pool
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.method import Point, digest_of
from arpm_bench.metrics import Metric
from arpm_bench.results.cells import Cell, FoldScore, Prediction
from arpm_bench.scoring import Floats

_NO_CORRECTION = "the best point is not corrected for selection: the bootstrap needs rows that have no order"


def measure_plan(plan: Plan, runner: Runner) -> list[Cell]:
    """Measure the whole table, in its order. A cell that could not be planned is unavailable."""
    experiment = plan.experiment
    measured = {(cell.dataset, cell.method): cell for cell in measure(plan.jobs, runner)}
    # Where a paper gives the figure, the grid is the paper's and not the user's to widen.
    warn_of_edges([cell for key, cell in measured.items() if key not in experiment.figures])
    cells = []
    for dataset in (source.name for source in experiment.config.datasets):
        splits = plan.splits[dataset].facts if dataset in plan.splits else None
        metric = plan.splits[dataset].metric if dataset in plan.splits else None
        for method in experiment.config.methods:
            reason = plan.unavailable.get(dataset) or experiment.unavailable.get(method, "")
            missing = Cell(dataset, method, "unavailable", reason, splits=splits, metric=metric)
            cells.append(measured.get((dataset, method), missing))
    return cells


def measure(jobs: Sequence[Job], runner: Runner) -> list[Cell]:
    """Run and score the jobs."""
    cells, again = {}, {}
    for job, outcomes in runner.gather(jobs).items():
        cells[job] = _cell(job, outcomes, runner)
        if cells[job].status == "ok" and not isinstance(outcomes, Failure) and _needs_refit(job, outcomes):
            again[job] = job.at(cells[job].point)
    second = runner.gather(list(again.values())) if again else {}
    for job, refit in again.items():
        cells[job] = _with_refit(cells[job], _cell(refit, second[refit], runner))
    return list(cells.values())


def _needs_refit(job: Job, outcomes: Sequence[Outcome]) -> bool:
    return job.outputs != job.final_outputs or not all(outcome.exact for outcome in outcomes)


def _with_refit(search: Cell, final: Cell) -> Cell:
    """Join the scores of the final fits with what the search found and cost."""
    if final.status != "ok":
        return final
    mean = math.fsum(fold.score for fold in final.folds) / len(final.folds)
    return replace(
        final,
        grid=tuple((point, mean if point is search.point else other) for point, other in search.grid),
        corrected=search.corrected,
        tuned_on_test=search.tuned_on_test,
        seconds=search.seconds + final.seconds,
        warnings=Counter(search.warnings) + Counter(final.warnings),
        notes=search.notes + final.notes,
    )


def _cell(job: Job, outcomes: list[Outcome] | Failure, runner: Runner) -> Cell:
    cell = Cell(job.dataset.name, job.name, splits=job.splits.facts, code=job.code, metric=job.metric)
    if isinstance(outcomes, Failure):
        return replace(cell, status="failed", reason=outcomes.reason, traceback=outcomes.traceback)
    cell = replace(
        cell,
        seconds=sum(outcome.seconds for outcome in outcomes),
        warnings=_warnings(outcomes),
        tuned_on_test=job.select in ("best", "once"),
    )
    if job.select == "once":
        point = job.method.points[outcomes[0].chosen or 0]
        return replace(cell, point=point, notes=edge_notes(job.method, [point]))
    finished = _Finished(job, outcomes)
    scores = finished.scores(job.metric)
    best = choose_on_test_folds(job.metric, scores)
    if best is None:
        causes = (cause for outcome in outcomes for cause in outcome.failed_points)
        reason = next(causes, f"{job.metric.name} is undefined on a test fold, so the score is NaN")
        return replace(cell, status="failed", reason=reason, warnings={})
    folds = finished.folds(scores[:, best], best)
    cell = replace(
        cell,
        folds=folds,
        point=finished.point(range(len(job.splits.each)), best),
        notes=edge_notes(job.method, [fold.point for fold in folds]),
    )
    if job.select == "best":
        cell = _with_grid(cell, finished, scores.mean(axis=0), runner)
    else:
        cell = replace(
            cell,
            fit_seconds=sum(outcome.fit_seconds for outcome in outcomes),
            predict_seconds=sum(outcome.predict_seconds for outcome in outcomes),
        )
    if _needs_refit(job, outcomes):
        return cell
    also = {metric.name: tuple(finished.scores(metric)[:, best].tolist()) for metric in job.also}
    return replace(cell, also=also, predictions=finished.predictions(best))


def _with_grid(cell: Cell, finished: "_Finished", means: Floats, runner: Runner) -> Cell:
    """Add every point's mean, and the estimate without the bias of selection, which is worth caching."""
    job = finished.job
    cell = replace(cell, grid=tuple(zip(job.method.points, means.tolist(), strict=True)))
    if job.splits.ordered_in_time:
        return replace(cell, notes=(*cell.notes, _NO_CORRECTION))
    usable = ~np.isnan(means)
    depends_on = [job.metric.name, job.dataset.positive, job.splits.facts.digest, usable.tobytes()]
    corrected = runner.remember(
        digest_of([job.key, depends_on, [zlib.crc32(one.packed) for one in finished.outcomes]]),
        lambda: corrected_estimate(job.metric, job.dataset, finished.predicted(job.metric), usable),
    )
    return replace(cell, corrected=corrected)


class _Finished:
    """A job's outcomes, unpacked, in the order of its splits and then its seeds."""

    def __init__(self, job: Job, outcomes: Sequence[Outcome]) -> None:
        self.job, self.outcomes = job, outcomes
        self._arrays = [outcome.predictions() for outcome in outcomes]

    def _tasks_of(self, place: int) -> range:
        seeds = self.job.method.seeds
        return range(place * seeds, (place + 1) * seeds)

    def predicted(self, metric: Metric) -> list[Predicted]:
        """Gather what a metric scores: each split, or each pool of splits."""
        each = [
            Predicted(split.test, [self._arrays[task][metric.needs] for task in self._tasks_of(place)])
            for place, split in enumerate(self.job.splits.each)
        ]
        return [pool([each[place] for place in places]) for places in self.job.splits.scored_together(metric)]

    def scores(self, metric: Metric) -> Floats:
        """Score (splits or pools, points)."""
        return fold_scores(metric, self.job.dataset, self.predicted(metric))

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


def _warnings(outcomes: Sequence[Outcome]) -> Counter[str]:
    warnings: Counter[str] = Counter()
    for outcome in outcomes:
        warnings.update(outcome.warnings)
        for cause, count in outcome.failed_points.items():
            warnings[f"a grid point failed, and cannot win: {cause}"] += count
    return warnings
