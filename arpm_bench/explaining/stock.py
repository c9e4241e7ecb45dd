"""The stock readings. Each makes a trial of a cell's job, or gives None where it does not apply."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from arpm_bench.data.split import Split
from arpm_bench.engine.fingerprints import method_code
from arpm_bench.engine.job import Job
from arpm_bench.engine.task.preparation import prepare
from arpm_bench.engine.task.protocol import Folds, Listed
from arpm_bench.explaining.trials import Trial, on_other_data, split_otherwise
from arpm_bench.method import Method, Point
from arpm_bench.metrics import METRICS
from arpm_bench.results.cells import Cell
from arpm_bench.user_code.modules import importable

_BALANCED = METRICS["balanced_accuracy"]
_SCALERS = (StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler)
_HOLDERS = (Pipeline, ColumnTransformer)
_SCALING_STEPS = {
    "none": "passthrough",
    "standard": {"estimator": "sklearn.preprocessing.StandardScaler"},
    "minmax": {"estimator": "sklearn.preprocessing.MinMaxScaler", "params": {"feature_range": [-1, 1]}},
}
_TRAINING_SPLITS = 10
"""A score on the training rows hardly depends on the split, so this many are enough."""


def with_further_metrics(job: Job) -> Job:
    """Let the cell's own fits serve `balanced-accuracy` too."""
    if not job.metric.binomial or _BALANCED in job.also:
        return job
    return replace(job, also=(*job.also, _BALANCED))


def _with_method(job: Job, **changes: Any) -> Trial:
    return Trial(replace(job, method=replace(job.method, **changes)))


def _with_parameters(job: Job, values: Point) -> Trial:
    return _with_method(job, points=[point | values for point in job.method.points])


def parameters_of(method: Method) -> dict[str, Any]:
    """List the estimator's parameters at any depth, with the estimator itself under the empty name."""
    with importable(method.code):
        estimator = method.build(method.points[0])
        return {"": estimator, **estimator.get_params()}


def _scaling_steps(method: Method) -> dict[str, Any]:
    """Find the steps of the method's pipelines and column transformers that scale."""
    parameters = parameters_of(method)
    return {
        name: value
        for name, value in parameters.items()
        if isinstance(value, _SCALERS) and isinstance(parameters.get(name.rpartition("__")[0]), _HOLDERS)
    }


def _scaled(scale: str, job: Job) -> Trial | None:
    method, dataset = job.method, job.dataset
    if steps := _scaling_steps(method):
        is_so = scale == "standard" and all(isinstance(step, StandardScaler) for step in steps.values())
        is_tuned = any(
            name == step or name.startswith(f"{step}__") for name in method.varied for step in steps
        )
        if is_so or is_tuned:
            return None
        unscaled = replace(job, method=replace(method, scale="none"))
        return _with_parameters(unscaled, dict.fromkeys(steps, _SCALING_STEPS[scale]))
    # Preparing a table with text or gaps would change more than its scale.
    if scale == method.scale or (method.raw and (dataset.levels or np.isnan(dataset.X).any())):
        return None
    return _with_method(job, scale=scale, raw=False)


def _prepared_on_all_rows(job: Job) -> Trial | None:
    method, dataset = job.method, job.dataset
    if method.raw or (method.scale == "none" and not np.isnan(dataset.X).any()):
        return None
    rows = np.arange(len(dataset.y))
    X = np.ascontiguousarray(prepare(method, dataset, rows, rows).X)
    features = tuple(map(str, range(X.shape[1])))
    prepared = replace(dataset, X=X, features=features, levels={}, own_table=None)
    return _with_method(on_other_data(job, prepared), scale="none")


def _tuned_on_test(job: Job) -> Trial | None:
    return None if job.select in ("", "best") else _with_method(job, select="best")


def _untuned(job: Job) -> Trial | None:
    first, *others = job.method.points
    fixed = {name: value for name, value in first.items() if all(p.get(name) == value for p in others)}
    return _with_method(job, points=[fixed]) if others else None


def _best_fold(job: Job) -> Trial | None:
    splits = job.splits
    has_folds = len(splits.each) > len({split.repeat for split in splits.each})
    if not has_folds or splits.facts.pooled or splits.facts.test_rows == 1:
        return None
    best = max if job.metric.higher_is_better else min
    return Trial(job, lambda cell: best(fold.score for fold in cell.folds))


def _best_repeat(job: Job) -> Trial | None:
    best = max if job.metric.higher_is_better else min

    def figure(cell: Cell) -> float:
        repeats = defaultdict(list)
        for fold in cell.folds:
            repeats[fold.repeat].append(fold.score)
        return best(map(fmean, repeats.values()))

    return Trial(job, figure) if len({split.repeat for split in job.splits.each}) > 1 else None


def _training_rows(job: Job) -> Trial:
    each = tuple(
        Split(split.repeat, split.fold, split.train, split.n_rows, split.train)
        for split in job.splits.each[:_TRAINING_SPLITS]
    )
    return Trial(replace(job, splits=replace(job.splits, protocol=Listed(each), each=each)))


def _unshuffled(job: Job) -> Trial | None:
    protocol = job.splits.protocol
    applies = isinstance(protocol, Folds) and protocol.shuffle
    return Trial(split_otherwise(job, shuffle=False)) if applies else None


def _unstratified(job: Job) -> Trial | None:
    applies = getattr(job.splits.protocol, "stratified", False)
    return Trial(split_otherwise(job, stratified=False)) if applies else None


def _balanced_weights(job: Job) -> Trial | None:
    weights = {
        name: value
        for name, value in parameters_of(job.method).items()
        if name.rpartition("__")[2] == "class_weight"
    }
    is_weighted = any(value is not None or name in job.method.varied for name, value in weights.items())
    if not job.dataset.classes or not weights or is_weighted:
        return None
    # Weighting both an ensemble and its members would count twice.
    return _with_parameters(job, {min(weights, key=len): "balanced"})


def _balanced_accuracy(job: Job) -> Trial | None:
    def figure(cell: Cell) -> float:
        right = fmean(cell.also[_BALANCED.name])
        return right if job.metric.higher_is_better else float(_BALANCED.error(right))

    return Trial(with_further_metrics(job), figure) if job.metric.binomial else None


def _majority_class(job: Job) -> Trial:
    path = "sklearn.dummy.DummyClassifier" if job.dataset.classes else "sklearn.dummy.DummyRegressor"
    method = Method(path, {}, [{}], raw=job.method.raw)
    return Trial(replace(job, method=method, code=method_code(method)))


TRIALS: dict[str, Callable[[Job], Trial | None]] = {
    "no-scaling": partial(_scaled, "none"),
    "standard-scaling": partial(_scaled, "standard"),
    "minmax-scaling": partial(_scaled, "minmax"),
    "prepared-on-all-rows": _prepared_on_all_rows,
    "tuned-on-test": _tuned_on_test,
    "untuned": _untuned,
    "best-fold": _best_fold,
    "best-repeat": _best_repeat,
    "training-rows": _training_rows,
    "unshuffled": _unshuffled,
    "unstratified": _unstratified,
    "balanced-weights": _balanced_weights,
    "balanced-accuracy": _balanced_accuracy,
    "majority-class": _majority_class,
}
