"""Scores, as fractions. Those from labels are computed for many grid points and row weightings at once.

They equal scikit-learn's, which score one point at a time and cost more than a small fit.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.integer]

FAILED = -1
"""The label of every row at a grid point whose fit failed."""
NEEDS_SCORES = frozenset({"roc_auc", "average_precision"})


def _ratio(above: Floats, below: Floats, otherwise: float = 0.0) -> Floats:
    above, below = np.broadcast_arrays(above, below)
    return np.divide(above, below, out=np.full(above.shape, otherwise), where=below > 0)


def _balanced_accuracy(hit: Floats, true: Floats, said: Floats) -> Floats:
    return _ratio(_ratio(hit, true).sum(-1), (true > 0).sum(-1), math.nan)


def _f1_macro(hit: Floats, true: Floats, said: Floats) -> Floats:
    return _ratio(_ratio(2 * hit, true + said).sum(-1), (true + said > 0).sum(-1), math.nan)


def _mcc(hit: Floats, true: Floats, said: Floats) -> Floats:
    n = true.sum(-1)
    spread = (n**2 - (said**2).sum(-1)) * (n**2 - (true**2).sum(-1))
    return _ratio(n * hit.sum(-1) - (true * said).sum(-1), np.sqrt(np.maximum(spread, 0)))


def _kappa(hit: Floats, true: Floats, said: Floats) -> Floats:
    n, chance = true.sum(-1), (true * said).sum(-1)
    return _ratio(n * hit.sum(-1) - chance, n**2 - chance, math.nan)


# From the rows of each class, on the last axis: those predicted right, all, and those given its label.
_FROM_COUNTS: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "balanced_accuracy": _balanced_accuracy,
    "f1_macro": _f1_macro,
    "mcc": _mcc,
    "kappa": _kappa,
}


def score_labels(metric: str, y: Labels, labels: Labels, weights: Floats) -> Floats:
    """(weightings, points), from true classes y (n,), labels (points, n) and weights (weightings, n)."""
    right = labels == y
    if metric == "accuracy":
        scores = _ratio(weights @ right.T, weights.sum(axis=1, keepdims=True), math.nan)
    else:
        classes = range(max(int(y.max()), int(labels.max())) + 1)
        hit = np.stack([weights[:, y == k] @ right[:, y == k].T for k in classes], axis=-1)
        true = np.stack([weights @ (y == k) for k in classes], axis=-1)[:, None]
        said = np.stack([weights @ (labels == k).T for k in classes], axis=-1)
        scores = _FROM_COUNTS[metric](hit, true, said)
    scores[:, (labels == FAILED).any(axis=1)] = math.nan
    return scores


def score_ranking(metric: str, y: Labels, scores: Floats, weights: Floats, positive: int | None) -> Floats:
    """(weightings, points), from scores (points, n, K).

    It is that of one class against the rest, or the mean of those over the classes that occur.
    """
    n_classes = scores.shape[2]
    classes = [positive] if positive is not None else [1] if n_classes == 2 else list(range(n_classes))
    result = np.full((len(weights), len(scores)), math.nan)
    for place, point in enumerate(scores):
        if not np.isnan(point).any():
            areas = np.array([_area(metric, y == k, point[:, k], weights) for k in classes])
            result[:, place] = _ratio(np.nansum(areas, axis=0), (~np.isnan(areas)).sum(axis=0), math.nan)
    return result


def _area(metric: str, wanted: NDArray[np.bool_], score: Floats, weights: Floats) -> Floats:
    order = np.argsort(-score)
    steps = np.flatnonzero(np.r_[True, score[order][1:] != score[order][:-1]])
    found = np.add.reduceat((weights * wanted)[:, order], steps, axis=1)
    false = np.add.reduceat((weights * ~wanted)[:, order], steps, axis=1)
    found_so_far = found.cumsum(axis=1)
    if metric == "roc_auc":
        return _ratio((false * (found_so_far - found / 2)).sum(1), found.sum(1) * false.sum(1), math.nan)
    precision = _ratio(found_so_far, found_so_far + false.cumsum(axis=1))
    return _ratio((found * precision).sum(1), found.sum(1), math.nan)


def score(
    metric: str, y: Labels, predictions: NDArray, positive: int | None, weights: Floats | None = None
) -> Floats:
    """(points,), or (weightings, points) with weights. Predictions are scores if the metric needs them."""
    rows = np.ones((1, len(y))) if weights is None else weights
    if metric in NEEDS_SCORES:
        scores = score_ranking(metric, y, predictions, rows, positive)
    else:
        scores = score_labels(metric, y, predictions, rows)
    return scores[0] if weights is None else scores


def best_point(means: Floats) -> int | None:
    """The first point with the highest mean. NaN cannot win."""
    return None if np.isnan(means).all() else int(np.nanargmax(means))
