"""Whether a run passes `arpm-bench check`."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from arpm_bench.analysis.changes import changes, require_same_protocol, require_same_splits
from arpm_bench.analysis.checks import Check, Key, Status, check_on, written
from arpm_bench.analysis.claims import evidence, scope_of
from arpm_bench.analysis.deviations import check_published, check_readings
from arpm_bench.analysis.verdicts import JUDGED, drift_limit, rounding, within
from arpm_bench.config.experiment import Experiment
from arpm_bench.metrics import METRICS, Metric
from arpm_bench.results.manifest import StoredProtocol
from arpm_bench.results.tables import Results, SummaryRow

__all__ = ["Check", "Drift", "Judgement", "judge", "require_comparable"]


@dataclass(frozen=True)
class Drift:
    """How far a cell is from its figure in the reference run."""

    reference: float
    change: float
    limit: float


@dataclass(frozen=True)
class Judgement:
    name: str
    checks: tuple[Check, ...]
    changes: tuple[str, ...] | None
    """How the manifest differs from that of the reference; None without one."""
    drifts: Mapping[Key, Drift] = field(default_factory=dict)
    """For each cell that has a score in both runs."""
    seconds: Mapping[Key, float] = field(default_factory=dict)
    """The processor time of each cell."""

    @property
    def passed(self) -> bool:
        return not self.having("failed")

    def having(self, status: Status) -> list[Check]:
        return [check for check in self.checks if check.status == status]


def require_comparable(experiment: Experiment, against: Results) -> None:
    """Refuse, before any work, a reference that was made with another protocol."""
    cv = StoredProtocol.model_validate(experiment.config.cv.model_dump(mode="json", fallback=str))
    require_same_protocol(experiment.config.metric, cv, against)


def judge(
    results: Results,
    *,
    against: Results | None = None,
    max_drift: float | None = None,
    allow_better: bool = False,
    skip_unavailable: bool = False,
) -> Judgement:
    """Compare a run with its published table, its claims and a reference run, as far as it has them."""
    drifts = {}
    if against is not None:
        require_same_splits(results, against)
        drifts = _drifts(results, against, max_drift)
    checks = []
    for key, cell in results.cells.items():
        if not _has_score(cell):
            checks.append(_not_measured(results, cell, skip_unavailable))
            continue
        if cell.verdict in JUDGED:
            checks.append(check_published(results, cell, allow_better))
            checks += check_readings(results, cell)
        if against is not None:
            checks.append(_against_reference(results.metric, cell, drifts.get(key), allow_better))
    if against is not None:
        checks += _further_metrics(results, against, max_drift, allow_better)
        checks += _lost_cells(results, against)
    checks += _claims(results)
    if all(check.status == "skipped" for check in checks):
        advice = "Give the config a published table or claims that cover this run, or use --against DIR."
        checks.append(Check("run", "the whole run", "failed", "nothing was compared", advice))
    differing = None if against is None else tuple(changes(results.record, against.record))
    seconds = {(row.dataset, row.method): row.seconds for row in results.times.itertuples()}
    return Judgement(results.record.name, tuple(checks), differing, drifts, seconds)


def _has_score(cell: SummaryRow) -> bool:
    return cell.status == "ok" and not math.isnan(cell.mean)


def _not_measured(results: Results, cell: SummaryRow, skip_unavailable: bool) -> Check:
    if cell.status != "unavailable":
        advice = "Fix the cause and run again; only the failed cells are redone."
        check = check_on("run", cell, f"no score: {cell.reason or 'it is NaN'}", advice)
        return replace(check, traceback=results.record.cell(cell.dataset, cell.method).traceback)
    if results.record.datasets[cell.dataset].facts:
        finding, remedy = f"the method is unavailable: {cell.reason}", "Install what it needs"
    else:
        finding, remedy = "the data set is unavailable", "Get the data with `arpm-bench datasets fetch`"
    check = check_on("run", cell, finding, f"{remedy}, or pass --skip-unavailable.")
    return replace(check, status="skipped") if skip_unavailable else check


def _drifts(results: Results, against: Results, max_drift: float | None) -> dict[Key, Drift]:
    drifts = {}
    for key, cell in results.cells.items():
        earlier = against.cells.get(key)
        if earlier and _has_score(earlier) and _has_score(cell):
            rows = results.record.datasets[cell.dataset].scored_rows
            limit = drift_limit(earlier.mean, rows, results.metric) if max_drift is None else max_drift
            drifts[key] = Drift(earlier.mean, cell.mean - earlier.mean, limit)
    return drifts


def _against_reference(metric: Metric, cell: SummaryRow, drift: Drift | None, allow_better: bool) -> Check:
    if drift is None:
        finding = f"measured {metric.format(cell.mean, extra=1)}, but the cell is missing from the reference"
        advice = "Make the reference again with this cell, or narrow the check with --dataset and --method."
        return check_on("reference", cell, finding, advice)
    mean, reference = written(metric, cell.mean, drift.reference)
    is_better, noise = drift.change * metric.sign > 0, rounding(metric, drift.reference)
    side = "" if within(drift.change, noise) else f" ({'better' if is_better else 'worse'})"
    change = f"{drift.change:+.3g}{side}"
    finding = f"measured {mean}, reference {reference}, drift {change}, tolerance {drift.limit:.3g}"
    if within(drift.change, drift.limit + noise) or (allow_better and is_better):
        return check_on("reference", cell, finding)
    advice = "Look at what differs between the runs. If the change is meant, make the reference again."
    return check_on("reference", cell, finding, advice)


def _further_metrics(
    results: Results, against: Results, max_drift: float | None, allow_better: bool
) -> Iterator[Check]:
    """Hold each metric of `also` to the reference too. --max-drift applies where the units are the same."""
    earlier = {(row.dataset, row.method, row.metric): row.mean for row in against.metrics.itertuples()}
    for row in results.metrics.itertuples():
        cell, metric = results.cells[row.dataset, row.method], METRICS[row.metric]
        reference = earlier.get((row.dataset, row.method, row.metric), math.nan)
        if metric is results.metric or not _has_score(cell) or math.isnan(reference):
            continue
        limit = drift_limit(reference, results.record.datasets[row.dataset].scored_rows, metric)
        if max_drift is not None and metric.percent and results.metric.percent:
            limit = max_drift
        drift = Drift(reference, row.mean - reference, limit)
        check = _against_reference(metric, cell._replace(mean=row.mean), drift, allow_better)
        yield replace(check, kind="metric", subject=f"{check.subject}, {metric.name}", cell=None)


def _lost_cells(results: Results, against: Results) -> Iterator[Check]:
    """Fail each cell that has a score in the reference, and is absent here though no flag left it out.

    A config that extends the reference's own has removed such cells on purpose, so they are only named.
    """
    record = results.record
    is_a_part = PurePath(record.config.extends or "").name == PurePath(against.record.config_name).name
    for key, cell in against.cells.items():
        dataset_left_out = "--dataset" in record.flags and cell.dataset not in record.datasets
        method_left_out = "--method" in record.flags and cell.method not in record.config.methods
        if _has_score(cell) and key not in results.cells and not (dataset_left_out or method_left_out):
            advice = "Put it back, make the reference again, or narrow the check with --dataset and --method."
            lost = check_on("run", cell, "the reference has this cell, but the config no longer does", advice)
            yield replace(lost, status="skipped") if is_a_part else lost


def _claims(results: Results) -> Iterator[Check]:
    for row in results.claims[results.claims["source"] == "measured"].itertuples():
        claim = results.record.config.claims[row.number - 1]
        subject = f'claim {row.number}, "{claim.says}"'
        if row.outcome == "not evaluated":
            yield Check("claim", subject, "skipped", row.detail)
        elif not row.settled:
            scope = len(scope_of(results, claim))
            finding = f"it covers {scope} data sets, and the {row.n} measured here do not settle it"
            yield Check("claim", subject, "skipped", finding)
        elif row.outcome == "undefined":
            yield Check(
                "claim", subject, "failed", f"undefined: {row.detail}", "Restate or remove the claim."
            )
        else:
            grounds = "; ".join(filter(None, [evidence(claim, row), row.detail]))
            finding = f"{row.outcome} ({grounds}), expect: {claim.expect}"
            if row.outcome == claim.expect:
                yield Check("claim", subject, "passed", finding)
            else:
                advice = f"Find the cause; if it is to stay, set expect: {row.outcome} on the claim."
                yield Check("claim", subject, "failed", finding, advice)
