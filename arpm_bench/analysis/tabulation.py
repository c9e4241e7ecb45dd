"""Measured cells to the tables of a run."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from arpm_bench.analysis.claims import judge_claims
from arpm_bench.analysis.readings import judge_readings
from arpm_bench.analysis.recording import make_manifest, portable, split_record
from arpm_bench.analysis.verdicts import Verdict, exact_decimals, judge_cell
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.grids import Point
from arpm_bench.data.dataset import Dataset
from arpm_bench.metrics import Metric
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.results.cells import Cell, ReadingResult
from arpm_bench.results.manifest import Manifest
from arpm_bench.results.predictions import tabulate_predictions
from arpm_bench.results.tables import COLUMNS, Results, SummaryRow, frame


def tabulate(
    experiment: Experiment,
    datasets: Mapping[str, Dataset],
    cells: Sequence[Cell],
    environment: Mapping[str, Any],
    readings: Sequence[ReadingResult] = (),
) -> Results:
    """Make the results of a run. `datasets` has the sets that were loaded, and `cells` the whole table."""
    cells = [_fail_if_nan(cell) for cell in cells]
    manifest = make_manifest(experiment, datasets, cells, environment)
    record = Manifest.model_validate(manifest)
    folds = [
        (cell.dataset, cell.method, fold.repeat, fold.fold, fold.score, _as_text(fold.point))
        for cell in cells
        for fold in cell.folds
    ]
    times = [
        (cell.dataset, cell.method, *np.round([cell.seconds, cell.fit_seconds, cell.predict_seconds], 4))
        for cell in cells
    ]
    truths = {
        name: (dataset.y, record.datasets[name].classes, dataset.file_rows)
        for name, dataset in datasets.items()
    }
    results = Results(
        summary=frame("summary", [summarise(experiment, datasets.get(cell.dataset), cell) for cell in cells]),
        folds=frame("folds", folds),
        grid=frame("grid", list(_grid_rows(cells, record))),
        claims=frame("claims", []),
        times=frame("times", times),
        manifest=manifest,
        metrics=frame("metrics", list(_metric_rows(cells, record))),
        make_predictions=partial(tabulate_predictions, cells, truths),
        curves=frame("curves", list(_curve_rows(cells))),
        rivals=frame("rivals", list(_rival_rows(experiment, record))),
    )
    return completed(replace(results, readings=judge_readings(results, readings)))


def completed(results: Results) -> Results:
    """Judge the claims on the other tables, and note the length of each in the manifest."""
    results = replace(results, claims=judge_claims(results))
    rows = {table: len(getattr(results, table)) for table in COLUMNS}
    return replace(results, manifest=results.manifest | {"rows": rows})


def _as_text(point: Point) -> str:
    return json.dumps(point, ensure_ascii=False, sort_keys=True, default=str) if point else ""


def _fail_if_nan(cell: Cell) -> Cell:
    """Fail a cell that lacks a score in some fold, and leave no figure in a cell that is not ok."""
    if cell.status != "ok":
        return replace(cell, folds=(), grid=(), corrected=math.nan, also={}, predictions=(), curves=())
    undefined = sum(not math.isfinite(fold.score) for fold in cell.folds)
    if cell.folds and not undefined:
        return cell
    reason = f"the score is NaN in {undefined} of {len(cell.folds)} folds"
    return _fail_if_nan(replace(cell, status="failed", reason=reason))


def _mean_and_sd(scores: Sequence[float]) -> tuple[float, float]:
    """Average scores over the splits. Both are NaN if some score is not finite."""
    if not len(scores) or not np.isfinite(scores).all():
        return math.nan, math.nan
    return math.fsum(scores) / len(scores), float(np.std(scores, ddof=1)) if len(scores) > 1 else math.nan


def summarise(experiment: Experiment, dataset: Dataset | None, cell: Cell) -> SummaryRow:
    """Average a cell's folds, and judge the mean against the published figure."""
    cell = _fail_if_nan(cell)
    metric = experiment.metric_for(cell.dataset, dataset.kind if dataset else None)
    mean, sd = _mean_and_sd([fold.score for fold in cell.folds])
    figure = experiment.figures.get((cell.dataset, cell.method), PublishedFigure(math.nan))
    published = experiment.config.published
    if cell.status != "ok":
        judged, reason = Verdict(cell.status), portable(cell.reason)
    elif published is None or math.isnan(figure.mean):
        judged, reason = Verdict("unpublished"), ""
    elif cell.dataset in published.not_comparable:
        judged = Verdict("not comparable")
        reason = published.not_comparable[cell.dataset]
    elif figure.imputed:
        judged = Verdict("not comparable")
        reason = "the benchmark filled in another method's figure"
    else:
        splits = split_record(dataset, cell.splits)
        chosen = published.tolerance
        tolerance = chosen.get(cell.dataset) if isinstance(chosen, dict) else chosen
        judged = judge_cell(mean, sd, figure, splits, metric, tolerance, published.test_rows)
        reason = _listed_reason(experiment, cell, judged.verdict)
    decimals = exact_decimals(figure)
    return SummaryRow(
        cell.dataset,
        cell.method,
        mean=mean,
        sd=sd,
        published=figure.mean,
        published_sd=math.nan if figure.sd is None else figure.sd,
        corrected=cell.corrected,
        point=_as_text(cell.point),
        status=cell.status,
        reason=reason,
        published_decimals=math.nan if decimals is None else decimals,
        metric=metric.name,
        **judged._asdict(),
    )


def _listed_reason(experiment: Experiment, cell: Cell, verdict: str) -> str:
    """Find the reason that the config gives for this verdict on a cell."""
    reasons = {
        (entry.dataset, entry.method, str(entry.verdict)): entry.reason
        for entry in experiment.config.deviations
    }
    return reasons.get((cell.dataset, cell.method, verdict), "")


def _metric_rows(cells: Sequence[Cell], record: Manifest) -> Iterator[tuple[str, str, str, float, float]]:
    for cell in cells:
        dataset = record.datasets[cell.dataset]
        yield cell.dataset, cell.method, dataset.metric, *_mean_and_sd([fold.score for fold in cell.folds])
        for name in dataset.also:
            yield cell.dataset, cell.method, name, *_mean_and_sd(cell.also.get(name, ()))


def _curve_rows(cells: Sequence[Cell]) -> Iterator[tuple[str, str, str, str, int, int, float]]:
    for cell in cells:
        for point in cell.curves:
            parameter = point.parameter or ""
            value = json.dumps(point.value, ensure_ascii=False, sort_keys=True, default=str)
            for fold, score in zip(cell.folds, point.scores, strict=True):
                finite = score if math.isfinite(score) else math.nan
                yield cell.dataset, cell.method, parameter, value, fold.repeat, fold.fold, finite


def _rival_rows(experiment: Experiment, record: Manifest) -> Iterator[dict[str, Any]]:
    for dataset in record.datasets:
        for rival in record.rivals:
            if figure := experiment.figures.get((dataset, rival)):
                yield {
                    "dataset": dataset,
                    "method": rival,
                    "published": figure.mean,
                    "published_sd": figure.sd,
                    "imputed": figure.imputed,
                    "seconds": figure.seconds,
                }


def _grid_rows(cells: Sequence[Cell], record: Manifest) -> Iterator[tuple[str, str, str, float]]:
    # A method mostly has the same points on every data set, and there can be many of both.
    known: dict[str, tuple[list[Point], list[str]]] = {}
    for cell in cells:
        if not cell.grid:
            continue
        points = [point for point, _ in cell.grid]
        means = [mean for _, mean in cell.grid]
        if cell.method not in known or known[cell.method][0] != points:
            known[cell.method] = points, [_as_text(point) for point in points]
        shortened = _shortened(means, record.metric_of(cell.dataset))
        for text, mean in zip(known[cell.method][1], shortened, strict=True):
            yield cell.dataset, cell.method, text, mean


def _shortened(means: list[float], metric: Metric) -> list[float]:
    """Keep about eight digits of each, which halves a large file. A point that overflowed has no mean."""
    if metric.percent:
        return list(np.round(means, 6).tolist())
    return [float(f"{mean:.8g}") if math.isfinite(mean) else math.nan for mean in means]
