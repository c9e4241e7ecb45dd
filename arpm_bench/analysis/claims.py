"""A paper's claims, each judged by one rule on the published and on the measured table."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from arpm_bench.analysis.contrasts import contrast
from arpm_bench.analysis.significance import ALPHA, paired_t, spearman
from arpm_bench.analysis.verdicts import rounding, tolerance
from arpm_bench.config.expressions import FACTS, evaluate, names_in
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.results.manifest import StoredClaim, StoredCompare, StoredThreshold
from arpm_bench.results.tables import Results, frame
from arpm_bench.text import plural

SOURCES = {"published": "published", "measured": "mean"}
"""The column of the summary that holds each table."""


@dataclass(frozen=True)
class _Finding:
    outcome: str
    detail: str
    n: int = 0
    statistic: float = math.nan
    p: float = math.nan
    settled: bool = False
    """Whether this is the outcome on the claim's own data sets, whatever those not run would show."""


@dataclass(frozen=True)
class _Coverage:
    """The data sets that were used, against those that the claim is about."""

    used: list[str]
    scope: list[str]

    @property
    def whole(self) -> bool:
        return set(self.used) == set(self.scope)

    def decides(self, passed: list[str], needed: int) -> bool:
        """Whether it is certain if `needed` of the claim's data sets pass."""
        wins = len(set(passed) & set(self.scope))
        unseen = len(set(self.scope) - set(self.used))
        return wins >= needed or wins + unseen < needed


def judge_claims(results: Results) -> pd.DataFrame:
    """The `claims` table, from the other tables."""
    rows = []
    for number, claim in enumerate(results.record.config.claims, start=1):
        for source in SOURCES:
            if source == "published" and results.record.config.published is None:
                continue
            finding = _judge(results, claim, source)
            holds = None if finding.outcome == "not evaluated" else finding.outcome == "holds"
            rows.append(
                {"claim": claim.says, "source": source, "number": number, "holds": holds} | vars(finding)
            )
    return frame("claims", rows)


def evidence(claim: StoredClaim, row: Any) -> str:
    """Put the statistic of a row of the `claims` table in words."""
    if claim.spearman:
        return f"rho = {row.statistic:.3f}, p = {row.p:.2g}, n = {row.n}"
    if claim.compare and claim.compare.across == "mean":
        lead = f"{'worse' if row.statistic < 0 else 'better'} by {abs(row.statistic):.3g}"
        test = "" if math.isnan(row.p) else f", p = {row.p:.2g}"
        return f"{lead} on average over {row.n} {plural('data set', row.n)}{test}"
    return f"met on {row.statistic:.0f} of {row.n}"


def scope_of(results: Results, claim: StoredClaim) -> list[str]:
    """List the data sets that a claim is about, but for those on which no run could judge it."""
    return [name for name in _declared(results, claim) if not _lacks_printed(results, claim, name)]


def left_out(results: Results, claim: StoredClaim) -> str:
    """Name the claim's data sets that are not in its scope, if there are any."""
    names = [name for name in _declared(results, claim) if _lacks_printed(results, claim, name)]
    labels = ", ".join(results.record.datasets[name].label for name in names)
    return f"without {labels}, for want of a printed figure that can be compared" if names else ""


def _declared(results: Results, claim: StoredClaim) -> list[str]:
    return list(dict.fromkeys(claim.datasets or results.record.declared_datasets))


def _lacks_printed(results: Results, claim: StoredClaim, dataset: str) -> bool:
    """Whether a data set was run, and gaps in columns that are only printed leave nothing to judge on it."""
    record = results.record
    if dataset not in record.datasets or not record.datasets[dataset].facts:
        return False
    printed = [name for name in _methods_of(results, claim) if name in record.rivals]
    lacking = {name for name in printed if (dataset, name) not in results.own_rival_figures}
    if claim.compare:
        return claim.compare.method in lacking or lacking >= set(claim.compare.than)
    return bool(lacking)


def spearman_points(results: Results, claim: StoredClaim, source: str) -> pd.DataFrame:
    """The x and y of a spearman claim, for each data set that has its scores."""
    rule, datasets = claim.spearman, _usable(results, claim, source)
    if rule is None or not datasets:
        return pd.DataFrame({"x": [], "y": []})
    scores = {
        method: [_score(results, dataset, method, source) for dataset in datasets]
        for method in _methods_of(results, claim)
    }
    facts = {fact: [results.record.datasets[name].facts[fact] for name in datasets] for fact in FACTS}
    return pd.DataFrame(
        {"x": evaluate(rule.x, scores, facts), "y": evaluate(rule.y, scores, facts)}, datasets
    )


def _methods_of(results: Results, claim: StoredClaim) -> list[str]:
    if claim.compare:
        return [claim.compare.method, *claim.compare.than]
    if claim.threshold:
        return [claim.threshold.method]
    names = names_in(claim.spearman.x) | names_in(claim.spearman.y) if claim.spearman else set()
    return sorted(name for name in names if name not in FACTS or name in _columns(results))


def _columns(results: Results) -> list[str]:
    return [*results.record.config.methods, *results.record.rivals]


def _score(results: Results, dataset: str, method: str, source: str) -> float:
    """Look up a figure. A rival stands as printed in both tables."""
    if cell := results.cells.get((dataset, method)):
        return float(getattr(cell, SOURCES[source]))
    return results.own_rival_figures.get((dataset, method), math.nan)


def _usable(results: Results, claim: StoredClaim, source: str) -> list[str]:
    """List the data sets that have the scores. For the published side, they must also have been measured."""
    methods = _methods_of(results, claim)
    return [
        name
        for name, dataset in results.record.datasets.items()
        if dataset.facts
        and (claim.datasets is None or name in claim.datasets)
        and not any(
            math.isnan(_score(results, name, method, table))
            for method in methods
            for table in ("measured", source)
        )
    ]


def _judge(results: Results, claim: StoredClaim, source: str) -> _Finding:
    methods = _methods_of(results, claim)
    if absent := [name for name in methods if name not in _columns(results)]:
        return _Finding("not evaluated", f"this run has no {', '.join(absent)}")
    printed = [name for name in methods if name in results.record.rivals]
    if source == "measured" and printed and printed == methods:
        return _Finding("not evaluated", "none of its methods was run")
    coverage = _Coverage(_usable(results, claim, source), scope_of(results, claim))
    if not coverage.used:
        lacking = source if _usable(results, claim, "measured") else "measured"
        return _Finding("not evaluated", f"none of its data sets has the {lacking} scores that it needs")
    if problem := _unit_problem(results, claim, coverage.used):
        return _Finding("undefined", problem, len(coverage.used), settled=True)
    finding = _apply_rule(results, claim, coverage, source)
    if source == "measured" and printed:
        finding = _with_detail(finding, f"{', '.join(printed)} as printed, not run")
    return _with_detail(finding, left_out(results, claim))


def _unit_problem(results: Results, claim: StoredClaim, datasets: list[str]) -> str:
    """Say why the claim has no meaning under the metrics of these data sets, if it has none."""
    rule = claim.compare
    metrics = {metric.name: metric for metric in map(results.metric_of, datasets)}
    goes_set_by_set = rule and rule.across != "mean" and rule.within is None
    if len(metrics) > 1 and not goes_set_by_set and _methods_of(results, claim):
        return f"its data sets have different metrics ({', '.join(metrics)}); give it `datasets` of one"
    if rule and rule.relation == "not_worse" and rule.within is None:
        published = results.record.config.published
        for name in datasets:
            metric = results.metric_of(name)
            if not metric.has_default_tolerance and not (published and published.tolerance_for(name)):
                return f"{metric.name} has no default tolerance; give the claim `within`"
    return ""


def _with_detail(finding: _Finding, remark: str) -> _Finding:
    return replace(finding, detail="; ".join(filter(None, [finding.detail, remark])))


def _apply_rule(results: Results, claim: StoredClaim, coverage: _Coverage, source: str) -> _Finding:
    if claim.compare and claim.compare.across == "mean":
        return _compare_means(results, claim.compare, coverage, source)
    if claim.compare:
        return _compare(results, claim.compare, coverage, source)
    if claim.threshold:
        return _threshold(results, claim.threshold, coverage, source)
    return _correlate(results, claim, coverage, source)


def _count(results: Results, coverage: _Coverage, passed: list[str], most: bool = False) -> _Finding:
    """Judge a rule that must be met on all of the data sets, or on most, given where it was."""

    def needed(datasets: list[str]) -> int:
        return len(datasets) // 2 + 1 if most else len(datasets)

    holds = len(passed) >= needed(coverage.used)
    own = len(set(passed) & set(coverage.scope))
    settled = coverage.decides(passed, needed(coverage.scope)) and holds == (own >= needed(coverage.scope))
    failed = [name for name in coverage.used if name not in passed]
    detail = ""
    if passed and failed:
        words, names = ("not on", failed) if len(failed) <= len(passed) else ("only on", passed)
        detail = f"{words} {', '.join(results.record.datasets[name].label for name in names)}"
    return _Finding("holds" if holds else "fails", detail, len(coverage.used), len(passed), settled=settled)


def _threshold(results: Results, rule: StoredThreshold, coverage: _Coverage, source: str) -> _Finding:
    lowest = -math.inf if rule.at_least is None else rule.at_least
    highest = math.inf if rule.at_most is None else rule.at_most

    def is_met(dataset: str) -> bool:
        score = _score(results, dataset, rule.method, source)
        slack = rounding(results.metric_of(dataset), score)
        return lowest - slack <= score <= highest + slack

    return _count(results, coverage, list(filter(is_met, coverage.used)))


def _compare(results: Results, rule: StoredCompare, coverage: _Coverage, source: str) -> _Finding:
    """Compare a method with each rival, data set by data set."""

    def is_met(dataset: str, rival: str) -> bool:
        metric = results.metric_of(dataset)
        theirs = _score(results, dataset, rival, source)
        lead = metric.sign * (_score(results, dataset, rule.method, source) - theirs)
        slack = rounding(metric, theirs)
        if rule.relation == "better":
            return lead > slack
        cell = results.cells.get((dataset, rival))
        sd = cell.sd if cell else math.nan
        margin = rule.within or tolerance(PublishedFigure(theirs), sd, dataset, results.record)
        return lead + slack >= -margin

    passed = [name for name in coverage.used if all(is_met(name, rival) for rival in rule.than)]
    finding = _count(results, coverage, passed, most=rule.across == "most")
    return _with_detail(finding, _t_tests(results, rule, coverage.used) if source == "measured" else "")


def _compare_means(results: Results, rule: StoredCompare, coverage: _Coverage, source: str) -> _Finding:
    """Compare the averages over the data sets. The statistic is the lead over the rival that decides."""
    n, metric = len(coverage.used), results.metric_of(coverage.used[0])
    is_tested = rule.relation == "not_worse" and rule.within is None
    if is_tested and n < 2:
        outcome = "undefined" if coverage.whole else "not evaluated"
        return _Finding(
            outcome, "a t-test needs 2 data sets; or give the claim `within`", n, settled=coverage.whole
        )

    def against(rival: str) -> tuple[bool, float, float]:
        ours, theirs = (
            [_score(results, name, method, source) for name in coverage.used]
            for method in (rule.method, rival)
        )
        lead = metric.sign * float(np.mean(ours) - np.mean(theirs))
        p = paired_t(ours, theirs)
        slack = rounding(metric, float(np.mean(theirs)))
        if rule.relation == "better":
            return lead > slack, lead, p
        if rule.within or lead + slack >= 0:
            return lead + slack >= -(rule.within or 0), lead, p
        # Few or uneven data sets leave even a wide gap insignificant.
        pairs = zip(theirs, coverage.used, strict=True)
        margins = [
            tolerance(PublishedFigure(figure), math.nan, name, results.record) for figure, name in pairs
        ]
        return p >= ALPHA and -lead <= float(np.mean(margins)), lead, p

    holds, lead, p = min(map(against, rule.than))
    return _Finding("holds" if holds else "fails", "", n, lead, p, coverage.whole)


def _t_tests(results: Results, rule: StoredCompare, datasets: list[str]) -> str:
    """Count the data sets on which the method is significantly better than every rival, or worse than one."""
    largest = []
    for name in datasets:
        tests = [contrast(results, name, rule.method, rival) for rival in rule.than]
        if all(tests):
            largest.append(max(p for _, p in filter(None, tests)))
    if not largest:
        reasons = dict.fromkeys(results.record.datasets[name].no_t_test for name in datasets)
        why = "; ".join(filter(None, reasons))
        return f"no corrected t-test: {why}" if why else ""
    better = sum(p < ALPHA for p in largest)
    worse = sum(1 - p < ALPHA for p in largest)
    counts = f"better on {better} and worse on {worse} of {len(largest)}"
    return f"by the one-sided corrected t-test, {rule.method} is {counts}"


def _correlate(results: Results, claim: StoredClaim, coverage: _Coverage, source: str) -> _Finding:
    points = spearman_points(results, claim, source)
    n, settled = len(points), coverage.whole
    if n < 3:
        outcome = "undefined" if settled else "not evaluated"
        return _Finding(outcome, f"a correlation needs 3 data sets, and there are {n}", n, settled=settled)
    if broken := list(points.index[~np.isfinite(points).all(axis="columns")]):
        return _Finding("undefined", f"x or y has no finite value on {', '.join(broken)}", n, settled=settled)
    rho, p = spearman(points["x"], points["y"])
    if math.isnan(rho):
        return _Finding("undefined", "x or y is the same on every data set", n, settled=settled)
    remarks = [] if 2 / math.factorial(min(n, 10)) < ALPHA else [f"{n} data sets are too few for p < {ALPHA}"]
    # Correlations compare only on the same data sets, and the paper may lack some that were measured.
    if len(measured := spearman_points(results, claim, "measured")) > n:
        same, _ = spearman(*measured.loc[points.index].to_numpy().T)
        remarks.append(f"measured on the same {n}, rho = {same:.3f}")
    return _Finding("holds" if rho > 0 and p < ALPHA else "fails", "; ".join(remarks), n, rho, p, settled)
