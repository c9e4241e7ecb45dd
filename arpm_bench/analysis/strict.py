"""What `check --strict` adds: a published column that leans, and a published margin that is overstated."""

import json
import math
from collections.abc import Iterator

from arpm_bench.analysis.checks import Check
from arpm_bench.analysis.conclusions import known_lean, known_overstatement, lean_verdict, why_no_errors
from arpm_bench.analysis.verdicts import JUDGED
from arpm_bench.comparison.gaps import LEAST_DATASETS
from arpm_bench.comparison.leans import Lean
from arpm_bench.comparison.margins import Margin
from arpm_bench.results.tables import Results


def check_conclusions(results: Results, allow_better: bool) -> Iterator[Check]:
    """Check each published column for a lean, and each published margin for an overstatement."""
    for lean in results.lean_details:
        yield _check_lean(results, lean, allow_better)
    control = str(results.record.config.control)
    for margin in results.margin_details:
        if _judged(results, control) and _judged(results, margin.rival):
            yield _check_margin(results, margin)
    yield from _printed_margins(results, control)


def _judged(results: Results, method: str) -> list[str]:
    """List the data sets on which a column is both published and measured."""
    return [
        cell.dataset for cell in results.cells.values() if cell.method == method and cell.verdict in JUDGED
    ]


def _untested(test: str, datasets: int, no_errors: str) -> str:
    finding = f"{test} is tested on {LEAST_DATASETS} data sets or more, and {datasets} count here"
    return f"{finding}, since {no_errors}" if no_errors else finding


def _printed_margins(results: Results, control: str) -> Iterator[Check]:
    """Skip the published margins that were not rerun. They can be hundreds, so they share one check."""
    rivals = [
        margin.rival for margin in results.margin_details if margin.printed and margin.published_datasets
    ]
    if rivals:
        names = rivals[0] if len(rivals) == 1 else f"each of {len(rivals)} rivals"
        finding = "an overstatement is tested only where both columns were run"
        yield Check("margin", f"the margin of {control} over {names}", "skipped", finding)


def _check_lean(results: Results, lean: Lean, allow_better: bool) -> Check:
    subject = f"the published column {lean.method}"
    if not lean.tested:
        no_errors = why_no_errors(results, _judged(results, lean.method))
        return Check("lean", subject, "skipped", _untested("a lean", lean.datasets, no_errors))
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
    if margin.overstated is None:
        of_rival = _judged(results, margin.rival)
        no_errors = why_no_errors(results, [name for name in _judged(results, control) if name in of_rival])
        return Check("margin", subject, "skipped", _untested("an overstatement", margin.paired, no_errors))
    finding = f"published {_size(margin.published, margin)}, measured {_size(margin.measured, margin)}"
    if math.isnan(margin.measured):
        finding = f"tested on the {margin.paired} data sets whose errors can be measured"
    elif margin.wild:
        labels = ", ".join(results.record.datasets[name].label for name in margin.wild)
        finding = (
            f"published minus measured is {_size(margin.excess, margin)}, without far-off cells on {labels}"
        )
    elif margin.published_datasets < margin.datasets:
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
