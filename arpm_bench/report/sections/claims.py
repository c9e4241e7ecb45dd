"""Claims in words: the rule, and what each table makes of it."""

import math
from dataclasses import dataclass
from typing import Any

from arpm_bench.analysis.claims import evidence, left_out, scope_of
from arpm_bench.analysis.significance import ALPHA
from arpm_bench.report.document import Section, Styled, TextTable
from arpm_bench.report.sections.glossary import glossary
from arpm_bench.report.sections.memo import once_per_run
from arpm_bench.report.wording import counted, listed, number, out_of, p_value
from arpm_bench.results.manifest import StoredClaim
from arpm_bench.results.tables import Results

NOT_SETTLED = "not settled"


@dataclass(frozen=True)
class Finding:
    """What one table, the published or the measured, makes of a claim."""

    outcome: str
    """Only a table that settles the claim says that it holds or fails."""
    evidence: str = ""
    """The count or the correlation."""
    gap: str = ""
    """How the table's data sets differ from the claim's."""
    detail: str = ""

    @property
    def settled(self) -> bool:
        return self.outcome not in (NOT_SETTLED, "not evaluated")

    @property
    def text(self) -> str:
        return f"{self.outcome}: {'; '.join(filter(None, [self.gap, self.evidence, self.detail]))}"

    @property
    def tone(self) -> str:
        return self.outcome if self.settled else ""


@dataclass(frozen=True)
class ClaimReport:
    number: int
    claim: StoredClaim
    rule: str
    findings: dict[str, Finding]
    """By source; without a published table there is only the measured one."""
    left_out: str
    """The data sets on which a printed rival has no figure. The findings have this in their detail."""

    @property
    def paper(self) -> str:
        """The correlation that the paper states, if any."""
        rule = self.claim.spearman
        return f"the paper has rho = {rule.paper:g}" if rule and rule.paper is not None else ""

    def brief(self, with_gap: bool) -> str:
        """Give the claim, with the least that shows what was measured."""
        measured = self.findings["measured"]
        grounds = [measured.evidence, self.left_out] if measured.evidence else [measured.detail]
        facts = [measured.gap if with_gap else "", *grounds, self.paper]
        return f"{self.claim.says} ({'; '.join(filter(None, facts))})"


@once_per_run
def claim_reports(results: Results) -> list[ClaimReport]:
    """Word each claim of the config."""
    reports = []
    for index, claim in enumerate(results.record.config.claims, start=1):
        rows = {row.source: row for row in results.claims[results.claims["number"] == index].itertuples()}
        scope, measured = len(scope_of(results, claim)), rows["measured"].n
        findings = {source: _finding(row, claim, scope, measured) for source, row in rows.items()}
        rule = _rule(claim, _in_points(results, claim))
        reports.append(ClaimReport(index, claim, rule, findings, left_out(results, claim)))
    return reports


def claims_headline(results: Results) -> str:
    """Count the claims that hold, among those that this run settles."""
    reports = claim_reports(results)
    settled = [report.findings for report in reports if report.findings["measured"].settled]
    if not reports:
        return ""
    if not settled:
        return "This run settles no claim."
    holding = sum(findings["measured"].outcome == "holds" for findings in settled)
    text = f"{out_of(holding, len(settled), 'claim')} {'holds' if holding == 1 else 'hold'} when measured"
    if all("published" in findings and findings["published"].settled for findings in settled):
        published = sum(findings["published"].outcome == "holds" for findings in settled)
        text += f", against {published} on the published figures"
    if rest := len(reports) - len(settled):
        text += f"; this run does not settle {rest} more"
    return f"{text}."


def claims_section(results: Results) -> Section:
    """Tabulate each claim with its rule and its findings."""
    reports = claim_reports(results)
    if not reports:
        return Section("Claims", [])
    rows: list[list[Styled | str]] = []
    for report in reports:
        rule = f"{report.rule} ({report.paper})" if report.paper else report.rule
        findings = [Styled(finding.text, tone=finding.tone) for finding in report.findings.values()]
        rows.append([str(report.number), report.claim.says, rule, *findings])
    header = ["Claim", "Statement", "Rule", *map(str.capitalize, reports[0].findings)]
    table = TextTable(header, rows, "r" + "l" * (len(header) - 1))
    words = glossary(results, [text for report in reports for text in (report.claim.says, report.rule)])
    return Section("Claims", [table, *words])


def _in_points(results: Results, claim: StoredClaim) -> bool:
    """Whether all the data sets of a claim have their figures in percent."""
    datasets = [name for name in scope_of(results, claim) if name in results.record.datasets]
    return all(results.metric_of(name).percent for name in datasets or results.record.datasets)


def _rule(claim: StoredClaim, in_points: bool) -> str:
    if rule := claim.compare:
        unit = " points" if in_points else ""
        margin = "the tolerance" if rule.within is None else f"{rule.within:g}{unit}"
        relation = (
            "is better than" if rule.relation == "better" else f"is within {margin} of, or better than,"
        )
        where = "on average over the" if rule.across == "mean" else f"on {rule.across} of the"
        return f"{rule.method} {relation} {listed(rule.than)} {where} data sets"
    if bound := claim.threshold:
        limits = {"at least": bound.at_least, "at most": bound.at_most}
        required = listed(f"{words} {limit:g}" for words, limit in limits.items() if limit is not None)
        return f"{bound.method} scores {required} on all of the data sets"
    x, y = (claim.spearman.x, claim.spearman.y) if claim.spearman else ("", "")
    return f"The rank correlation (rho) of {x} with {y} is positive, with p < {ALPHA}".replace("`", "")


def _finding(row: Any, claim: StoredClaim, scope: int, measured: int) -> Finding:
    """Word a row of the claims table. The claim is about `scope` data sets, and `measured` were used."""
    outcome = row.outcome if row.settled or row.outcome == "not evaluated" else NOT_SETTLED
    if math.isnan(row.statistic):
        return Finding(outcome, detail=row.detail)
    if claim.spearman:
        grounds = f"rho = {number(row.statistic, 3)}, p = {p_value(row.p)}, n = {row.n}"
    elif claim.compare and claim.compare.across == "mean":
        grounds = evidence(claim, row)
    else:
        only = "only " if outcome == "fails" and row.statistic else ""
        grounds = f"met on {only}{out_of(int(row.statistic), row.n, 'data set')}"
    gap = ""
    if row.n < measured:
        gap = f"the paper has figures for only {row.n} of the {counted(measured, 'data set')}"
    elif row.n < scope:
        gap = f"this run has only {row.n} of the claim's {counted(scope, 'data set')}"
    elif row.n > scope or not row.settled:
        gap = "this run has other data sets than the claim"
    return Finding(outcome, grounds, gap, row.detail)
