"""Choosing a grid point: on inner splits (nested, once), out of bag, or on the test folds (best)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Rows, Split
from arpm_bench.engine.task.fitting import fit
from arpm_bench.engine.task.grid import GridPredictor
from arpm_bench.engine.task.outputs import convert
from arpm_bench.engine.task.preparation import Fold
from arpm_bench.engine.task.protocol import Protocol
from arpm_bench.errors import InputError
from arpm_bench.metrics import Metric
from arpm_bench.scoring import Floats, best_point

_TIE = 1e-11
"""Means whose relative difference is less than this differ by rounding alone."""


@dataclass(frozen=True, eq=False)
class Predicted:
    """What every grid point predicts for the test rows of one split."""

    test: Rows
    by_seed: Sequence[NDArray[Any]]
    """Each is (points, test rows), or (points, test rows, K)."""


def pool(splits: Sequence[Predicted]) -> Predicted:
    """Join several splits into one."""
    if len(splits) == 1:
        return splits[0]
    seeds = zip(*(split.by_seed for split in splits), strict=True)
    test = np.concatenate([split.test for split in splits])
    return Predicted(test, [np.concatenate(parts, axis=1) for parts in seeds])


def scored_together(
    splits: Sequence[Split], protocol: Protocol, metric: Metric, pooled: bool
) -> list[list[int]]:
    """Group the places of the splits that give one score: each alone or, if pooled, those of a repeat.

    Leave-one-out is always pooled for a metric that has no meaning on one row.
    """
    one_out = protocol.kind == "leave-one-out" or all(len(split.test) == 1 for split in splits)
    if one_out and metric.row_term is None:
        return [list(range(len(splits)))]
    groups: dict[int, list[int]] = {}
    for place, split in enumerate(splits):
        groups.setdefault(split.repeat if pooled else place, []).append(place)
    return list(groups.values())


def score_rows(
    metric: Metric, dataset: Dataset, rows: Rows, predictions: NDArray[Any], counts: Floats | None = None
) -> Floats:
    """Score each point's predictions of some rows, with the data set's weights and positive class."""
    weights = None if dataset.weights is None else dataset.weights[rows]
    labels = dataset.class_labels if metric.own and dataset.classes else None
    return metric.score(
        dataset.y[rows], predictions, dataset.positive, counts, weights=weights, labels=labels
    )


def fold_scores(metric: Metric, dataset: Dataset, splits: Sequence[Predicted]) -> Floats:
    """Score (splits, points) in the metric's unit, averaged over the seeds."""
    scores = [
        [score_rows(metric, dataset, split.test, predictions) for predictions in split.by_seed]
        for split in splits
    ]
    return metric.scale * np.mean(scores, axis=1)


def choose_on_test_folds(metric: Metric, scores: Floats) -> int | None:
    """Find the point with the best mean. Means that differ only by rounding tie, and the first wins."""
    means = metric.sign * scores.mean(axis=0)
    if (best := best_point(means)) is None:
        return None
    return int(np.argmax(means >= means[best] - _TIE * abs(means[best])))


def inner_scores(
    grid: GridPredictor, train: Rows, protocol: Protocol, metric: Metric, pooled: bool
) -> Floats:
    """Score (points, inner splits), as `GridSearchCV` would."""
    dataset = grid.dataset
    groups = None if dataset.groups is None else dataset.groups[train]
    splits = [split for split in protocol.split(dataset.y[train], groups) if len(split.test)]

    def predicted(split: Split) -> Predicted:
        predictions, _ = grid.predict(train[split.train], train[split.test])
        return Predicted(train[split.test], [predictions])

    columns = []
    for places in scored_together(splits, protocol, metric, pooled):
        together = pool([predicted(splits[place]) for place in places])
        columns.append(score_rows(metric, dataset, together.test, together.by_seed[0]))
    return np.column_stack(columns)


def merits(metric: Metric, tuning_scores: Floats) -> Floats:
    """Average each point's scores over the inner splits, with the sign that makes the higher the better."""
    # An inner fold that lacks a class can leave the metric undefined for every point.
    defined = ~np.isnan(tuning_scores).all(axis=0)
    if not defined.any():
        return np.full(len(tuning_scores), np.nan)
    return metric.sign * np.ascontiguousarray(tuning_scores[:, defined]).mean(axis=1)


def choose_on_inner_splits(grid: GridPredictor, metric: Metric, tuning_scores: Floats) -> int:
    """Find the point that `GridSearchCV` would."""
    best = best_point(merits(metric, tuning_scores))
    if best is None:
        raise InputError(next(iter(grid.failures), f"{metric.name} is undefined on the inner folds"))
    return best


def choose_out_of_bag(
    grid: GridPredictor, train: Rows, fold: Fold, metric: Metric
) -> tuple[Floats, int, Any, Fold]:
    """Fit every point. Returns the out-of-bag scores (points, 1), and the best's place, model and fold."""
    scores = np.full((len(grid.points), 1), np.nan)
    best = -np.inf
    kept = None
    for place, point in enumerate(grid.points):
        try:
            switch = {oob_switch(grid.task.method.build(point)): True}
            model, taken = fit(grid.task, grid.dataset, point | switch, fold.copy())
            predictions = _out_of_bag(model, metric, grid.dataset, taken)
            scores[place] = score_rows(metric, grid.dataset, train, predictions[None])
        except Exception as error:
            grid.note_failure(error)
            continue
        if metric.sign * scores[place, 0] > best:
            best, kept = metric.sign * scores[place, 0], (place, model, taken)
    if kept is None:
        raise InputError(next(iter(grid.failures), f"{metric.name} is undefined out of bag"))
    return scores, *kept


def oob_switch(estimator: Any) -> str:
    """Name the parameter that makes an estimator, or a pipeline's last step, predict out of bag."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{oob_switch(last)}"
    return "oob_score"


def _out_of_bag(model: Any, metric: Metric, dataset: Dataset, fold: Fold) -> NDArray[Any]:
    while isinstance(model, Pipeline):
        model = model[-1]
    on_training_rows = replace(fold, X_test=fold.X)
    if not dataset.classes:
        return convert(model.oob_prediction_, "predict", dataset, on_training_rows)
    # A row that every member drew has no vote, and counts as the first class, as in `oob_score_`.
    votes = convert(np.nan_to_num(model.oob_decision_function_), "predict_proba", dataset, on_training_rows)
    return votes.argmax(axis=1) if metric.needs == "labels" else votes
