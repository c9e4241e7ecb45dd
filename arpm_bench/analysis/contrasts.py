"""Tests within one data set, on the fold scores of a run."""

from arpm_bench.analysis.significance import ALPHA, corrected_t
from arpm_bench.results.tables import Results


def contrast(results: Results, dataset: str, first: str, second: str) -> tuple[float, float] | None:
    """The corrected t and the one-sided p that `first` is better; None where there is no test."""
    share = results.record.datasets[dataset].test_share
    ours, theirs = (results.fold_scores.get((dataset, method), []) for method in (first, second))
    if share is None or len(ours) < 2 or len(ours) != len(theirs):
        return None
    if results.metric_of(dataset).higher_is_better:
        return corrected_t(ours, theirs, share)
    return corrected_t(theirs, ours, share)


def against_control(results: Results) -> dict[tuple[str, str], str]:
    """The cells that are significantly "better" or "worse" than the control, each by a one-sided test."""
    control = results.record.config.control
    marks = {}
    for dataset, method in results.cells:
        if control not in (None, method) and (test := contrast(results, dataset, method, str(control))):
            _, p = test
            if min(p, 1 - p) < ALPHA:
                marks[dataset, method] = "better" if p < ALPHA else "worse"
    return marks
