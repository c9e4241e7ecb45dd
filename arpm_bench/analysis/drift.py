"""Checking each score against the same one in a reference run."""

import logging
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from arpm_bench.analysis.checks import Check, check_on, has_score, written
from arpm_bench.analysis.verdicts import drift_limit, rounding, within
from arpm_bench.errors import InputError, suggest
from arpm_bench.method import CellKey
from arpm_bench.metrics import Metric
from arpm_bench.results.tables import Results, SummaryRow

log = logging.getLogger(__name__)

MaxDrift = float | Mapping[str, float] | None
"""One limit for the main metric, or a limit for each metric that is named."""


@dataclass(frozen=True)
class Drift:
    """How far a cell is from its figure in the reference run."""

    reference: float
    change: float
    limit: float
    """0 for a metric of the user's own, unless they give one."""


def limits_by_metric(max_drift: MaxDrift, reference: Results) -> Mapping[str, float]:
    """Say which metrics --max-drift holds for. A bare number holds for those in the main metric's unit."""
    record = reference.record
    if max_drift is None:
        return {}
    main = record.main_metrics
    further = [metric for dataset in record.datasets for metric in record.also_of(dataset)]
    if isinstance(max_drift, Mapping):
        known = [metric.name for metric in (*main, *further)]
        for name in max_drift.keys() - known:
            raise InputError(f'--max-drift: the reference has no metric "{name}". {suggest(name, known)}')
        return max_drift
    in_points = all(metric.percent for metric in main)
    if max_drift and len(main) > 1 and not in_points:
        each = " ".join(f"--max-drift {metric.name}=X" for metric in main)
        log.warning(
            "--max-drift %g holds for metrics of different units. Give each its own: %s", max_drift, each
        )
    same_unit = [metric for metric in further if in_points and metric.percent]
    return {metric.name: max_drift for metric in (*main, *same_unit)}


def main_drifts(results: Results, against: Results, limits: Mapping[str, float]) -> dict[CellKey, Drift]:
    """Measure the drift of each cell that has a score in both runs."""
    drifts = {}
    for key, cell in results.cells.items():
        earlier = against.cells.get(key)
        if earlier and has_score(earlier) and has_score(cell):
            drifts[key] = _drift(results, cell, results.metric_of(cell.dataset), earlier.mean, limits)
    return drifts


def check_drift(metric: Metric, cell: SummaryRow, drift: Drift | None, allow_better: bool) -> Check:
    """Hold one score to its limit. `drift` is None if the reference lacks the score."""
    if drift is None:
        finding = f"measured {metric.format(cell.mean, extra=1)}, but the cell is missing from the reference"
        advice = "Make the reference again with this cell, or narrow the check with --dataset and --method."
        return check_on("reference", cell, finding, advice)
    mean, reference = written(metric, cell.mean, drift.reference)
    is_better = drift.change * metric.sign > 0
    noise = rounding(metric, drift.reference)
    change = f"{drift.change:+.3g}"
    if not within(drift.change, noise):
        change += " (better)" if is_better else " (worse)"
    finding = f"measured {mean}, reference {reference}, drift {change}, limit {drift.limit:.3g}"
    if within(drift.change, drift.limit + noise) or (allow_better and is_better):
        return check_on("reference", cell, finding)
    advice = "Look at what differs between the runs. If the change is meant, make the reference again."
    if not metric.has_default_tolerance and not drift.limit:
        advice += f" {metric.name} has no default limit: give one with --max-drift {metric.name}=X."
    return check_on("reference", cell, finding, advice)


def check_further_metrics(
    results: Results, against: Results, limits: Mapping[str, float], allow_better: bool
) -> Iterator[Check]:
    """Hold each metric of `also` to the reference too."""
    earlier = {(row.dataset, row.method, row.metric): row.mean for row in against.metrics.itertuples()}
    for row in results.metrics.itertuples():
        cell = results.cells[row.dataset, row.method]
        reference = earlier.get((row.dataset, row.method, row.metric), math.nan)
        if row.metric == cell.metric or not has_score(cell) or math.isnan(reference):
            continue
        metric = results.record.metric_named(row.metric)
        further = cell._replace(mean=row.mean)
        check = check_drift(
            metric, further, _drift(results, further, metric, reference, limits), allow_better
        )
        yield replace(check, kind="metric", subject=f"{check.subject}, {metric.name}", metric=metric.name)


def _drift(
    results: Results, cell: SummaryRow, metric: Metric, reference: float, limits: Mapping[str, float]
) -> Drift:
    usual = drift_limit(reference, results.record.datasets[cell.dataset].scored_rows, metric)
    return Drift(reference, cell.mean - reference, limits.get(metric.name, usual or 0))
