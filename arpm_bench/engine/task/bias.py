"""How much choosing the best point on the test folds flatters a method."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Rows
from arpm_bench.engine.task.selection import Predicted, pool, score_rows
from arpm_bench.metrics import Metric
from arpm_bench.scoring import Floats, best_point
from arpm_bench.user_code.metric_function import MetricError

DRAWS = 1000
OWN_METRIC_DRAWS = 200
"""A user's function scores one point of one draw at a time."""
_BLOCK_CELLS = 4_000_000

_DrawScorer = Callable[[Floats, slice], Floats]
"""From how often each unit is drawn, (draws, units), and some of the points, to scores (draws, points)."""


def corrected_estimate(
    metric: Metric, dataset: Dataset, splits: Sequence[Predicted], usable: NDArray[np.bool_]
) -> float:
    """Estimate the score by bootstrap bias correction (Tsamardinos, Greasidou and Borboudakis 2018).

    Draw rows (or groups) with all their repeats and seeds, pick the best usable point on them, score it on
    the rows not drawn, and average.
    """
    pooled = pool(splits)
    rows = np.tile(pooled.test, len(pooled.by_seed))
    predictions = np.concatenate([part[usable] for part in pooled.by_seed], axis=1)
    _, units = np.unique(rows if dataset.groups is None else dataset.groups[rows], return_inverse=True)
    n = int(units.max()) + 1
    score = _draw_scorer(metric, dataset, rows, predictions, units)
    random, estimates = np.random.RandomState(0), []
    block = max(1, _BLOCK_CELLS // max(len(rows), len(predictions) * len(dataset.classes)))
    total = OWN_METRIC_DRAWS if metric.own else DRAWS
    for start in range(0, total, block):
        draws = range(min(block, total - start))
        counts = np.array([np.bincount(random.randint(n, size=n), minlength=n) for _ in draws], dtype=float)
        estimates += _scores_of_winners(metric, score, counts)
    return metric.scale * math.fsum(estimates) / len(estimates) if estimates else math.nan


def _scores_of_winners(metric: Metric, score: _DrawScorer, counts: Floats) -> list[float]:
    """Score each draw's best point on the units that it left out. An undefined score is passed over."""
    winners = [best_point(metric.sign * drawn) for drawn in score(counts, slice(None))]
    left_out = (counts == 0).astype(float)
    if metric.own:  # Each call is costly, so only the winners are scored.
        scores = [
            score(rest[None], slice(best, best + 1))[0, 0]
            for rest, best in zip(left_out, winners, strict=True)
            if best is not None
        ]
    else:
        of_all = score(left_out, slice(None))
        scores = [rest[best] for rest, best in zip(of_all, winners, strict=True) if best is not None]
    return [one for one in scores if not math.isnan(one)]


def _draw_scorer(
    metric: Metric, dataset: Dataset, rows: Rows, predictions: NDArray[Any], units: Rows
) -> _DrawScorer:
    def by_metric(counts: Floats, points: slice) -> Floats:
        try:
            return score_rows(metric, dataset, rows, predictions[points], counts[:, units])
        except MetricError:  # A user's function may refuse a draw that lacks a class.
            return np.full((len(counts), len(predictions[points])), np.nan)

    if metric.row_term is None:
        return by_metric
    # Summing within each unit first leaves one small matrix product.
    weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
    terms = metric.row_term(dataset.y[rows], predictions)
    sums = np.array([np.bincount(units, weights * of_point) for of_point in terms]).T
    sizes = np.bincount(units, weights)

    @np.errstate(invalid="ignore")
    def by_sums(counts: Floats, points: slice) -> Floats:
        return counts @ sums[:, points] / (counts @ sizes)[:, None]

    return by_sums
