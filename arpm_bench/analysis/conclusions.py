"""What a run's config and data add to its leans, its margins and its deviating cells."""

import math
from collections.abc import Iterable

from scipy import special

from arpm_bench.comparison import majority
from arpm_bench.comparison.leans import Lean
from arpm_bench.comparison.margins import Margin
from arpm_bench.results.manifest import StoredDeviation
from arpm_bench.results.tables import Results, SummaryRow


def lean_verdict(results: Results, paper_is_better: bool) -> str:
    """Say whether our figures are `lower` or `higher`, as a deviation lists a lean.

    Where the metrics differ in direction, `lower` stands for worse.
    """
    first, *others = results.record.main_metrics
    if any(metric.sign != first.sign for metric in others):
        return "lower" if paper_is_better else "higher"
    return first.worse if paper_is_better else first.better


def known_lean(results: Results, lean: Lean) -> StoredDeviation | None:
    """Find the deviation that lists a lean. That of a pair of columns may be listed under either."""
    own = _listed(results, lean.method, paper_is_better=lean.gap > 0)
    if own is None and len(lean.against) == 1:
        return _listed(results, lean.against[0], paper_is_better=lean.gap < 0)
    return own


def known_overstatement(results: Results, margin: Margin) -> StoredDeviation | None:
    """Find a listed lean that would overstate a margin: the paper's control is better, or its rival worse."""
    of_control = _listed(results, str(results.record.config.control), paper_is_better=True)
    return of_control or _listed(results, margin.rival, paper_is_better=False)


def _listed(results: Results, method: str, paper_is_better: bool) -> StoredDeviation | None:
    wanted = (None, method, lean_verdict(results, paper_is_better))
    entries = results.record.config.deviations
    return next((entry for entry in entries if (entry.dataset, entry.method, entry.verdict) == wanted), None)


def why_no_errors(results: Results, datasets: Iterable[str]) -> str:
    """Say in a clause why errors cannot be measured on some of these data sets. Empty if they can on all."""
    metrics = dict.fromkeys(results.metric_of(name) for name in datasets if results.perfect_of(name) is None)
    return " and ".join(
        f"{metric.name} has no `perfect` figure"
        if metric.perfect is None
        else f"{metric.name} has figures that are better than its `perfect` one"
        for metric in metrics
    )


def seed_reach(results: Results, cell: SummaryRow) -> float:
    """Estimate how far another seed could move a cell, 19 times in 20. NaN if the run does not tell.

    Repeats differ only by their seed, so their spread tells it. With one repeat, that of the folds gives a
    generous bound, since the folds also differ in their rows. Splits that come with the data do not move.
    """
    if results.record.datasets[cell.dataset].kind in ("given", "leave-one-out"):
        return math.nan
    folds = results.folds
    own = folds[(folds["dataset"] == cell.dataset) & (folds["method"] == cell.method)]
    repeats = own.groupby("repeat")["score"].mean()
    if len(repeats) > 1:
        return float(special.stdtrit(len(repeats) - 1, 0.975) * math.sqrt(2) * repeats.sem())
    return float(2 * own["score"].sem())


def another_seed(results: Results, cell: SummaryRow) -> str:
    """Say in a sentence whether another seed might bring a deviating cell within twice the tolerance."""
    reach = seed_reach(results, cell)
    excess = abs(cell.difference) - 2 * cell.tolerance
    if math.isnan(reach):
        return "This run does not tell whether another seed might pass it."
    outlook = "might pass it" if reach >= excess else "is unlikely to pass it"
    return f"Another seed {outlook}: it must move by {excess:.2g}, and a seed moves it by up to {reach:.2g}."


def majority_shares(results: Results) -> dict[str, float]:
    """Give the largest class's share of each data set that is judged by accuracy or error rate."""
    return {
        name: dataset.majority
        for name, dataset in results.record.datasets.items()
        if dataset.majority is not None and results.metric_of(name).binomial
    }


def majority_columns(results: Results) -> list[majority.MajorityColumn]:
    """Find the columns of a run, published or measured, that only ever answer the largest class."""
    return majority.majority_columns(results.long, majority_shares(results))
