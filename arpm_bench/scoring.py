"""The arithmetic of the metrics, for many grid points and row weightings at once.

Each scorer takes the truth (n,), predictions (points, n, ...), weights (weightings, n) and the positive
class, and returns (weightings, points). They equal scikit-learn's, which score one point at a time and cost
more than a small fit.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.integer]
Scorer = Callable[[NDArray[Any], NDArray[Any], Floats, int | None], Floats]

FAILED = -1
"""The label of every row at a grid point whose fit failed. Other predictions are then NaN."""


def _ratio(above: Floats, below: Floats, otherwise: float = 0.0) -> Floats:
    above, below = np.broadcast_arrays(above, below)
    return np.divide(above, below, out=np.full(above.shape, otherwise), where=below > 0)


def hits(y: Labels, labels: Labels) -> NDArray[np.bool_]:
    """Whether each row is predicted right."""
    return labels == y


def misses(y: Labels, labels: Labels) -> NDArray[np.bool_]:
    """Whether each row is predicted wrong."""
    return labels != y


def surprises(y: Labels, probabilities: Floats) -> Floats:
    """Minus the log of the probability of each row's class, kept off 0 and 1 as in scikit-learn."""
    tiny = np.finfo(probabilities.dtype).eps
    if probabilities.shape[2] == 2:  # Its scorer reads the second column alone, which matters near 1.
        of_truth = np.where(y == 1, probabilities[:, :, 1], 1 - probabilities[:, :, 1])
    else:
        of_truth = probabilities[:, np.arange(len(y)), y]
    return np.asarray(-np.log(np.clip(of_truth, tiny, 1 - tiny)), dtype=float)


def brier_terms(y: Labels, probabilities: Floats) -> Floats:
    """Each row's squared distance from certainty of its class; halved for two classes, as in scikit-learn."""
    n_classes = probabilities.shape[2]
    distances = np.square(probabilities - np.eye(n_classes)[y]).sum(axis=2)
    return np.asarray(distances / 2 if n_classes == 2 else distances)


def squared_errors(y: Floats, values: Floats) -> Floats:
    return np.square(values - y)


def absolute_errors(y: Floats, values: Floats) -> Floats:
    return np.abs(values - y)


def mean_of(term: Callable[[Any, Any], NDArray[Any]]) -> Scorer:
    """The scorer that averages one term over the rows."""

    def scorer(y: NDArray[Any], predictions: NDArray[Any], weights: Floats, positive: int | None) -> Floats:
        return _ratio(weights @ term(y, predictions).T, weights.sum(axis=1, keepdims=True), math.nan)

    return scorer


def rmse(y: Floats, values: Floats, weights: Floats, positive: int | None) -> Floats:
    return np.sqrt(mean_of(squared_errors)(y, values, weights, positive))


def r2(y: Floats, values: Floats, weights: Floats, positive: int | None) -> Floats:
    """The share of the variance explained. A constant truth gives 1 if it is met and else 0; one row, NaN."""
    # Measured from one of its own values, a constant truth is exactly zero and not rounding noise.
    shifted = y - y[weights.argmax(axis=1), None]
    means = _ratio((weights * shifted).sum(axis=1), weights.sum(axis=1))
    total = (weights * np.square(shifted - means[:, None])).sum(axis=1, keepdims=True)
    residual = weights @ squared_errors(y, values).T
    scores = np.where(total > 0, 1 - _ratio(residual, total), residual == 0)
    return np.where((weights > 0).sum(axis=1, keepdims=True) > 1, scores, math.nan)


def _positive_counts(
    y: Labels, labels: Labels, weights: Floats, positive: int | None
) -> tuple[Floats, Floats, Floats]:
    """For the positive class, by default the second: its rows found, its rows, and its predictions."""
    wanted = 1 if positive is None else positive
    true, said = y == wanted, labels == wanted
    return weights @ (true & said).T, (weights @ true)[:, None], weights @ said.T


def precision(y: Labels, labels: Labels, weights: Floats, positive: int | None) -> Floats:
    hit, _, said = _positive_counts(y, labels, weights, positive)
    return _ratio(hit, said)


def recall(y: Labels, labels: Labels, weights: Floats, positive: int | None) -> Floats:
    hit, true, _ = _positive_counts(y, labels, weights, positive)
    return _ratio(hit, true)


def f1(y: Labels, labels: Labels, weights: Floats, positive: int | None) -> Floats:
    hit, true, said = _positive_counts(y, labels, weights, positive)
    return _ratio(2 * hit, true + said)


def _class_counts(y: Labels, labels: Labels, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """For each class, on the last axis: its rows that are predicted right, its rows, and its predictions."""
    right = labels == y
    classes = range(max(int(y.max()), int(labels.max())) + 1)
    hit = np.stack([weights[:, y == k] @ right[:, y == k].T for k in classes], axis=-1)
    true = np.stack([weights @ (y == k) for k in classes], axis=-1)[:, None]
    said = np.stack([weights @ (labels == k).T for k in classes], axis=-1)
    return hit, true, said


def balanced_accuracy(y: Labels, labels: Labels, weights: Floats, positive: int | None) -> Floats:
    hit, true, _ = _class_counts(y, labels, weights)
    return _ratio(_ratio(hit, true).sum(-1), (true > 0).sum(-1), math.nan)


def f1_macro(y: Labels, labels: Labels, weights: Floats, positive: int | None) -> Floats:
    hit, true, said = _class_counts(y, labels, weights)
    return _ratio(_ratio(2 * hit, true + said).sum(-1), (true + said > 0).sum(-1), math.nan)


def mcc(y: Labels, labels: Labels, weights: Floats, positive: int | None) -> Floats:
    hit, true, said = _class_counts(y, labels, weights)
    n = true.sum(-1)
    spread = (n**2 - (said**2).sum(-1)) * (n**2 - (true**2).sum(-1))
    return _ratio(n * hit.sum(-1) - (true * said).sum(-1), np.sqrt(np.maximum(spread, 0)))


def kappa(y: Labels, labels: Labels, weights: Floats, positive: int | None) -> Floats:
    hit, true, said = _class_counts(y, labels, weights)
    n, chance = true.sum(-1), (true * said).sum(-1)
    return _ratio(n * hit.sum(-1) - chance, n**2 - chance, math.nan)


def against_the_rest(area: Callable[[Floats, Floats], Floats]) -> Scorer:
    """The scorer of an area for the positive class, or of its mean over the classes that occur."""

    def scorer(y: Labels, scores: Floats, weights: Floats, positive: int | None) -> Floats:
        n_classes = scores.shape[2]
        if positive is None and n_classes == 2:
            positive = 1
        classes = range(n_classes) if positive is None else [positive]
        result = np.empty((len(weights), len(scores)))
        for place, point in enumerate(scores):
            areas = np.array([area(*_by_threshold(y == k, point[:, k], weights)) for k in classes])
            result[:, place] = _ratio(np.nansum(areas, axis=0), (~np.isnan(areas)).sum(axis=0), math.nan)
        return result

    return scorer


def _by_threshold(wanted: NDArray[np.bool_], score: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The weight of the wanted rows, and of the others, at each distinct score from the highest down."""
    order = np.argsort(-score)
    steps = np.flatnonzero(np.r_[True, score[order][1:] != score[order][:-1]])
    found = np.add.reduceat((weights * wanted)[:, order], steps, axis=1)
    false = np.add.reduceat((weights * ~wanted)[:, order], steps, axis=1)
    return found, false


def area_under_roc(found: Floats, false: Floats) -> Floats:
    found_above = found.cumsum(axis=1) - found / 2
    return _ratio((false * found_above).sum(1), found.sum(1) * false.sum(1), math.nan)


def area_under_precision(found: Floats, false: Floats) -> Floats:
    found_so_far = found.cumsum(axis=1)
    precisions = _ratio(found_so_far, found_so_far + false.cumsum(axis=1))
    return _ratio((found * precisions).sum(1), found.sum(1), math.nan)


def failed_points(predictions: NDArray[Any]) -> NDArray[np.bool_]:
    """Which points hold the mark of a failed fit."""
    marked = np.isnan(predictions) if predictions.dtype.kind == "f" else predictions == FAILED
    return np.asarray(marked.reshape(len(predictions), -1).any(axis=1))


def best_point(means: Floats) -> int | None:
    """The first point with the highest mean. NaN cannot win."""
    return None if np.isnan(means).all() else int(np.nanargmax(means))
