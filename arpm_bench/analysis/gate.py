"""Whether a run passes `arpm-bench check`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from arpm_bench.analysis.changes import changes, require_comparable, require_same_splits
from arpm_bench.analysis.checks import Check, CheckStatus, check_on, has_score
from arpm_bench.analysis.claims import evidence, scope_of
from arpm_bench.analysis.deviations import check_published, check_readings
from arpm_bench.analysis.drift import (
    Drift,
    MaxDrift,
    check_drift,
    check_further_metrics,
    limits_by_metric,
    main_drifts,
)
from arpm_bench.analysis.ledger import CheckScope, settle
from arpm_bench.analysis.strict import check_conclusions
from arpm_bench.analysis.verdicts import JUDGED
from arpm_bench.method import CellKey
from arpm_bench.results.tables import Results, SummaryRow

__all__ = ["Check", "Drift", "Judgement", "judge", "require_comparable"]


@dataclass(frozen=True)
class Judgement:
    name: str
    checks: tuple[Check, ...]
    changes: tuple[str, ...] | None
    """How the manifest differs from that of the reference; None without one."""
    drifts: Mapping[CellKey, Drift] = field(default_factory=dict)
    """For each cell that has a score in both runs."""
    seconds: Mapping[CellKey, float] = field(default_factory=dict)
    """The processor time of each cell."""
    narrowed: Mapping[str, int] = field(default_factory=dict)
    """How many published figures and reference scores each flag left out."""
    lenient: tuple[Check, ...] = ()
    """What --strict would have failed."""

    @property
    def passed(self) -> bool:
        return not self.having("failed")

    def having(self, status: CheckStatus) -> list[Check]:
        return [check for check in self.checks if check.status == status]


def judge(
    results: Results,
    *,
    against: Results | None = None,
    max_drift: MaxDrift = None,
    allow_better: bool = False,
    skip_unavailable: bool = False,
    strict: bool = False,
    scope: CheckScope | None = None,
) -> Judgement:
    """Compare a run with its published table, its claims and a reference run, as far as it has them."""
    drifts: dict[CellKey, Drift] = {}
    further: list[Check] = []
    if against is not None:
        require_same_splits(results, against)
        limits = limits_by_metric(max_drift, against)
        drifts = main_drifts(results, against, limits)
        further = list(check_further_metrics(results, against, limits, allow_better))
    checks = []
    for key, cell in results.cells.items():
        if not has_score(cell):
            checks.append(_not_measured(results, cell, skip_unavailable))
            continue
        if cell.verdict in JUDGED:
            checks.append(check_published(results, cell, allow_better))
            checks += check_readings(results, cell)
        if against is not None:
            checks.append(check_drift(results.metric_of(cell.dataset), cell, drifts.get(key), allow_better))
    checks += further
    ledger = settle(results, against, scope or CheckScope(), checks)
    checks += ledger.checks
    checks += _claims(results)
    conclusions = list(check_conclusions(results, allow_better))
    if strict:
        checks += conclusions
    if all(check.status == "skipped" for check in checks):
        advice = "Give the config a published table or claims that cover this run, or use --against DIR."
        checks.append(Check("run", "the whole run", "failed", "nothing was compared", advice))
    return Judgement(
        name=results.record.name,
        checks=tuple(checks),
        changes=None if against is None else tuple(changes(results.record, against.record)),
        drifts=drifts,
        seconds={(row.dataset, row.method): row.seconds for row in results.times.itertuples()},
        narrowed=ledger.narrowed,
        lenient=() if strict else tuple(check for check in conclusions if check.status == "failed"),
    )


def _not_measured(results: Results, cell: SummaryRow, skip_unavailable: bool) -> Check:
    if cell.status != "unavailable":
        advice = "Fix the cause and run again; only the failed cells are redone."
        check = check_on("run", cell, f"no score: {cell.reason or 'it is NaN'}", advice)
        return replace(check, traceback=results.record.cell(cell.dataset, cell.method).traceback)
    if results.record.datasets[cell.dataset].facts:
        finding = f"the method is unavailable: {cell.reason}"
        remedy = "Install what it needs"
    else:
        finding = "the data set is unavailable"
        remedy = "Get the data with `arpm-bench datasets fetch`"
    check = check_on("run", cell, finding, f"{remedy}, or pass --skip-unavailable.")
    return replace(check, status="skipped") if skip_unavailable else check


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
