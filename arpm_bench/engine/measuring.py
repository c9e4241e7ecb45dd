"""From planned jobs to measured cells.

A cell takes up to two rounds. The first runs the job. If that only found the point (as under `once`, or
under `best` with a stand-in sweep or further metrics), the second fits that point on every split. For
the curves of a tuned method, it fits every point.
"""

import logging
import math
import warnings
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arpm_bench.engine.curves import best_curves, tuned_curves
from arpm_bench.engine.finished import Finished
from arpm_bench.engine.grid_edges import edge_notes, warn_of_edges
from arpm_bench.engine.job import Job
from arpm_bench.engine.plan import Plan
from arpm_bench.engine.resuming import resumed
from arpm_bench.engine.runner import Runner
from arpm_bench.engine.task.bias import corrected_estimate
from arpm_bench.engine.task.selection import choose_on_test_folds
from arpm_bench.engine.task.selectors import EmptySelectorWarning
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.method import digest_of
from arpm_bench.metrics import Metric
from arpm_bench.results.cells import Cell, CurvePoint
from arpm_bench.scoring import Floats
from arpm_bench.user_code.metric_function import MetricError
from arpm_bench.user_code.modules import one_line

log = logging.getLogger(__name__)

_NO_CORRECTION = "the best point is not corrected for selection: the bootstrap needs rows that have no order"


def measure_plan(plan: Plan, runner: Runner) -> list[Cell]:
    """Measure the whole table, in its order. A cell that could not be planned is unavailable."""
    experiment = plan.experiment
    measured = {(cell.dataset, cell.method): cell for cell in measure(plan.jobs, runner, curves=True)}
    # Where a paper gives the figure, the grid is the paper's and not the user's to widen.
    warn_of_edges([cell for key, cell in measured.items() if key not in experiment.figures])
    _warn_of_empty_selectors(list(measured.values()))
    cells = []
    for dataset in (source.name for source in experiment.config.datasets):
        splits = plan.splits[dataset].facts if dataset in plan.splits else None
        metric = plan.splits[dataset].metric if dataset in plan.splits else None
        for method in experiment.config.methods:
            reason = plan.unavailable.get(dataset) or experiment.unavailable.get(method, "")
            missing = Cell(dataset, method, "unavailable", reason, splits=splits, metric=metric)
            cells.append(measured.get((dataset, method), missing))
    return cells


def _warn_of_empty_selectors(cells: Sequence[Cell]) -> None:
    """Log this warning of the fits, since unlike most it changes what the figure means."""
    for cell in cells:
        for kind, _, message in (warning.partition(": ") for warning in cell.warnings):
            if kind == EmptySelectorWarning.__name__:
                log.warning("%s on %s: %s", cell.method, cell.dataset, message)


def measure(jobs: Sequence[Job], runner: Runner, curves: bool = False) -> list[Cell]:
    """Run and score the jobs and, with `curves`, make those that they ask for."""
    first = runner.gather([resumed(job, runner) for job in jobs])
    cells = {}
    refits = {}
    grids = {}
    for job, outcomes in first.items():
        cells[job] = _cell(job, outcomes, runner)
        if isinstance(outcomes, Failure) or cells[job].status != "ok":
            continue
        if _needs_refit(job, outcomes):
            refits[job] = job.at(cells[job].point)
        if curves and job.curves and job.is_tuned:
            grids[job] = resumed(job.on_test_rows(), runner), outcomes
    again = [*refits.values(), *(grid for grid, _ in grids.values())]
    second = runner.gather(again) if again else {}
    for job, refit in refits.items():
        cells[job] = _with_refit(cells[job], _cell(refit, second[refit], runner))
    for job, (grid, search) in grids.items():
        cells[job] = _with_curves(cells[job], search, grid, second[grid])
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
        curves=tuple(_at_winner(point, search, final) for point in search.curves),
        corrected=search.corrected,
        tuned_on_test=search.tuned_on_test,
        seconds=search.seconds + final.seconds,
        warnings=Counter(search.warnings) + Counter(final.warnings),
        notes=search.notes + final.notes,
    )


def _at_winner(point: CurvePoint, search: Cell, final: Cell) -> CurvePoint:
    """Let a curve pass through the cell's own scores, and not those of a stand-in."""
    if repr(search.point.get(str(point.parameter))) != repr(point.value):
        return point
    return replace(point, scores=tuple(fold.score for fold in final.folds))


def _with_curves(cell: Cell, search: Sequence[Outcome], grid: Job, outcomes: list[Outcome] | Failure) -> Cell:
    """Add the curves. Their cost is not the method's, and their failure does not fail it."""
    if cell.status != "ok":
        return cell
    if isinstance(outcomes, Failure):
        return replace(cell, notes=(*cell.notes, f"there are no curves: {outcomes.reason}"))
    try:
        with warnings.catch_warnings(action="ignore"):
            return replace(cell, curves=tuned_curves(search, Finished(grid, outcomes)))
    except MetricError as error:
        return replace(cell, notes=(*cell.notes, f"there are no curves: {error}"))


def _cell(job: Job, outcomes: list[Outcome] | Failure, runner: Runner) -> Cell:
    """Make a cell of a job's outcomes. A user's metric runs here, and may warn or fail."""
    code = runner.code_of(job)
    cell = Cell(job.dataset.name, job.name, splits=job.splits.facts, code=code, metric=job.metric)
    if isinstance(outcomes, Failure):
        return replace(cell, status="failed", reason=outcomes.reason, traceback=outcomes.traceback)
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            cell = _scored(cell, job, outcomes, runner)
        except MetricError as error:
            return replace(cell, status="failed", reason=str(error))
    if cell.status != "ok":
        return cell
    of_scoring = Counter(one_line(f"{warning.category.__name__}: {warning.message}") for warning in caught)
    return replace(cell, warnings=_warnings(outcomes) + of_scoring)


def _scored(cell: Cell, job: Job, outcomes: list[Outcome], runner: Runner) -> Cell:
    seconds = sum(outcome.seconds for outcome in outcomes)
    cell = replace(cell, seconds=seconds, tuned_on_test=job.select in ("best", "once"))
    if job.select == "once":
        point = job.method.points[outcomes[0].chosen or 0]
        return replace(cell, point=point, notes=edge_notes(job.method, [point]))
    finished = Finished(job, outcomes)
    scores = finished.scores(job.metric)
    best = choose_on_test_folds(job.metric, scores)
    if best is None:
        causes = (cause for outcome in outcomes for cause in outcome.failed_points)
        reason = next(causes, f"{job.metric.name} is undefined on a test fold, so the score is NaN")
        return replace(cell, status="failed", reason=reason)
    folds = finished.folds(scores[:, best], best)
    cell = replace(
        cell,
        folds=folds,
        point=finished.point(range(len(job.splits.each)), best),
        notes=edge_notes(job.method, [fold.point for fold in folds]),
    )
    if job.select == "best":
        cell = _with_grid(cell, finished, scores, runner)
    else:
        cell = replace(
            cell,
            fit_seconds=sum(outcome.fit_seconds for outcome in outcomes),
            predict_seconds=sum(outcome.predict_seconds for outcome in outcomes),
        )
    if _needs_refit(job, outcomes):
        return cell
    also = {metric.name: _further_scores(finished, metric, best) for metric in job.also}
    return replace(cell, also=also, predictions=finished.predictions(best))


def _further_scores(finished: Finished, metric: Metric, best: int) -> tuple[float, ...]:
    """Score a metric of `also`. If a user's function fails, that costs the cell only these figures."""
    try:
        return tuple(finished.scores(metric)[:, best].tolist())
    except MetricError as error:
        log.warning("%s on %s: %s", finished.job.name, finished.job.dataset.name, error)
        return (math.nan,) * len(finished.job.splits.scored_together(metric))


def _with_grid(cell: Cell, finished: Finished, scores: Floats, runner: Runner) -> Cell:
    """Add every point's mean, and the estimate without the bias of selection, which is worth caching."""
    job, means = finished.job, scores.mean(axis=0)
    cell = replace(cell, grid=tuple(zip(job.method.points, means.tolist(), strict=True)))
    if job.curves or len(job.method.varied) == 1:
        cell = replace(cell, curves=best_curves(finished, scores))
    if job.splits.ordered_in_time:
        return replace(cell, notes=(*cell.notes, _NO_CORRECTION))
    usable = ~np.isnan(means)

    def corrected() -> float:
        return corrected_estimate(job.metric, job.dataset, finished.predicted(job.metric), usable)

    if job.metric.own:  # No worker watches what its code reads here, so the figure cannot be cached.
        with warnings.catch_warnings(action="ignore"):
            return replace(cell, corrected=corrected())
    depends_on = [job.metric.name, job.dataset.positive, job.splits.facts.digest, usable.tobytes()]
    key = digest_of([job.key, depends_on, [zlib.crc32(one.packed) for one in finished.outcomes]])
    return replace(cell, corrected=runner.remember(key, corrected))


def _warnings(outcomes: Sequence[Outcome]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for outcome in outcomes:
        counts.update(outcome.warnings)
        for cause, count in outcome.failed_points.items():
            counts[f"a grid point failed, and cannot win: {cause}"] += count
    return counts
