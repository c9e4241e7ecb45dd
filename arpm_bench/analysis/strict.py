"""What `check --strict` adds: a published column that leans, and a published margin that is overstated."""

import json
from collections.abc import Iterator

from arpm_bench.analysis.checks import Check
from arpm_bench.analysis.conclusions import known_lean, known_overstatement, lean_verdict
from arpm_bench.comparison.gaps import LEAST_DATASETS
from arpm_bench.comparison.leans import Lean
from arpm_bench.comparison.margins import Margin
from arpm_bench.results.tables import Results


def check_conclusions(results: Results, allow_better: bool) -> Iterator[Check]:
    """Check each published column for a lean, and each published margin for an overstatement."""
    for lean in results.lean_details:
        yield _check_lean(results, lean, allow_better)
    for margin in results.margin_details:
        if margin.overstated is not None:
            yield _check_margin(results, margin)


def _check_lean(results: Results, lean: Lean, allow_better: bool) -> Check:
    subject = f"the published column {lean.method}"
    if not lean.tested:
        finding = f"a lean is tested on {LEAST_DATASETS} data sets or more, and {lean.datasets} count here"
        return Check("lean", subject, "skipped", finding)
    if not lean.leans:
        return Check("lean", subject, "passed", f"no lean; one of {_size(lean.detectable, lean)} would show")
    paper_is_better = lean.gap > 0
    finding = (
        f"it leans, and is {_size(abs(lean.gap), lean)} {'better' if paper_is_better else 'worse'} than ours"
    )
    if lean.against:
        finding += f", beyond the gap of {lean.against[0] if len(lean.against) == 1 else 'the other columns'}"
    if known_lean(results, lean):
        return Check("lean", subject, "passed", f"{finding}; a listed lean")
    if allow_better and not paper_is_better and len(lean.against) != 1:
        return Check("lean", subject, "passed", finding)
    return Check("lean", subject, "failed", finding, _advice(results, lean.method, paper_is_better))


def _check_margin(results: Results, margin: Margin) -> Check:
    control = str(results.record.config.control)
    subject = f"the margin of {control} over {margin.rival}"
    finding = f"published {_size(margin.published, margin)}, measured {_size(margin.measured, margin)}"
    if margin.published_datasets < margin.datasets:
        finding += f" (on {margin.published_datasets} and {margin.datasets} data sets)"
    if not margin.overstated:
        return Check("margin", subject, "passed", finding)
    if known_overstatement(results, margin):
        return Check("margin", subject, "passed", f"overstated: {finding}; a listed lean accounts for it")
    return Check("margin", subject, "failed", f"overstated: {finding}", _advice(results, control, True))


def _size(amount: float, of: Lean | Margin) -> str:
    return f"{amount:.1%} of the error" if of.relative else f"{amount:.2f} points"


def _advice(results: Results, method: str, paper_is_better: bool) -> str:
    name = json.dumps(method, ensure_ascii=False)
    return (
        "The paper's procedure differs from ours somewhere; `arpm-bench explain` looks for where. "
        f"If it is to stay, list it under `deviations`, as - {{method: {name}, "
        f"verdict: {lean_verdict(results, paper_is_better)}, reason: ...}}"
    )
