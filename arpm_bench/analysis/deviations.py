"""Checking a cell against its published figure, its listed deviation, and the reading that explains it."""

import json
import math
import shlex
from collections.abc import Iterator
from dataclasses import replace

from arpm_bench.analysis.checks import Check, check_on, written
from arpm_bench.analysis.conclusions import another_seed
from arpm_bench.analysis.verdicts import DEVIATING, within
from arpm_bench.results.manifest import StoredDeviation
from arpm_bench.results.tables import Results, SummaryRow


def check_published(results: Results, cell: SummaryRow, allow_better: bool) -> Check:
    metric = results.metric_of(cell.dataset)
    listed = {
        entry.verdict: entry for entry in results.record.config.deviations_of(cell.dataset, cell.method)
    }
    mean, published, difference, tolerance = written(
        metric, cell.mean, cell.published, cell.difference, cell.tolerance
    )
    side = ""
    if cell.verdict in DEVIATING:
        side = f", which is {'better' if cell.verdict == metric.better else 'worse'}"
    sign = "+" if cell.difference >= 0 else ""
    finding = (
        f"{cell.verdict}{side}: measured {mean}, published {published}, "
        f"difference {sign}{difference}, tolerance {tolerance}"
    )
    if cell.verdict == "match":
        is_stale = listed and not (allow_better and set(listed) == {metric.worse})
        return check_on(
            "published",
            cell,
            finding,
            "It no longer deviates. Remove it from deviations." if is_stale else "",
        )
    entry = next(iter(listed.values()), None) if cell.verdict == "close" else listed.get(cell.verdict)
    if entry:
        return _against_listed(results, cell, entry, finding, allow_better)
    if cell.verdict == "close" or (allow_better and cell.verdict == metric.better):
        return check_on("published", cell, finding)
    dataset, method = (json.dumps(name, ensure_ascii=False) for name in (cell.dataset, cell.method))
    measured = metric.format(cell.mean, extra=1)
    advice = (
        f"That is over twice the tolerance. {another_seed(results, cell)} "
        f"{_explain(results, cell)}; if it is to stay, "
        f"{'correct its entry in' if listed else 'add it to'} the list under `deviations`, as "
        f"- {{dataset: {dataset}, method: {method}, verdict: {cell.verdict}, "
        f"measured: {measured}, reason: ...}}"
    )
    return check_on("published", cell, finding, advice)


def _against_listed(
    results: Results, cell: SummaryRow, entry: StoredDeviation, finding: str, allow_better: bool
) -> Check:
    """Accept a known deviation, unless it has moved from the figure that the config gives for it."""
    finding += "; a listed deviation"
    move = 0 if entry.measured is None else cell.mean - entry.measured
    # The figure was measured on the config's own splits. On others, luck alone can move it further.
    limit = 2 * cell.tolerance if results.record.has_other_splits(cell.dataset) else cell.tolerance
    if within(move, limit) or (allow_better and move * results.metric_of(cell.dataset).sign > 0):
        return check_on("published", cell, finding)
    advice = (
        f"It has moved from there by more than the tolerance. {_explain(results, cell)}; "
        "if it is to stay, correct `measured` in its entry in deviations."
    )
    return check_on("published", cell, f"{finding}, but listed at {entry.measured:g}", advice)


def _explain(results: Results, cell: SummaryRow) -> str:
    command = shlex.join(["arpm-bench", "explain", results.record.config_name, "--method", cell.method])
    return f"Look for the cause with `{command}`"


def check_readings(results: Results, cell: SummaryRow) -> Iterator[Check]:
    """Check each reading that a deviation of this cell gives as its cause."""
    rows = {(row.dataset, row.method, row.reading): row for row in results.readings.itertuples()}
    for entry in results.record.config.deviations_of(cell.dataset, cell.method):
        if entry.reading is None:
            continue
        name = f'the reading "{entry.reading}"'
        row = rows.get((cell.dataset, cell.method, entry.reading))
        if row is None:
            yield replace(
                check_on("reading", cell, f"{name} was not evaluated, as it was not run"), status="skipped"
            )
            continue
        mean, published, configured = written(
            results.metric_of(cell.dataset), row.mean, cell.published, cell.mean
        )
        given = "no score" if math.isnan(row.mean) else mean
        finding = f"{name} gives {given}; published {published}, as configured {configured}"
        if row.standing != "fails":
            fits = row.standing == "cause"  # As it is stored. To readers, only `explain` finds a cause.
            yield check_on("reading", cell, f"{finding}: {'it fits' if fits else 'a lead'}")
            continue
        advice = (
            "A reading must come within twice the tolerance of the published figure, and close half of the "
            f"gap. {_explain(results, cell)}, or take `reading` out of the deviation."
        )
        yield check_on("reading", cell, finding, advice)
