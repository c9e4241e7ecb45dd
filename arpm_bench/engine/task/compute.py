"""Computing a task, from its rows to its outcome."""

import json
import time
import traceback
import warnings
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Split
from arpm_bench.engine.task.batches import sweeps_used
from arpm_bench.engine.task.fitting import fit
from arpm_bench.engine.task.grid import GridPredictor
from arpm_bench.engine.task.outputs import predict
from arpm_bench.engine.task.preparation import Fold, prepare
from arpm_bench.engine.task.selection import choose_on_inner_splits, choose_out_of_bag, inner_scores
from arpm_bench.engine.task.selectors import warn_of_empty_selectors
from arpm_bench.engine.task.task import TUNING_SCORES, Failure, Outcome, Task
from arpm_bench.metrics import Metric
from arpm_bench.user_code.live import describe
from arpm_bench.user_code.modules import describe_error, one_line

_MOST_WARNINGS = 20
_Arrays = dict[str, NDArray[Any]]


def compute(task: Task, dataset: Dataset) -> Outcome | Failure:
    """Tune, fit and predict. The user's code must be importable, and nothing that it raises gets out."""
    start = time.process_time()
    output = task.tuning.metric.output(dataset.kind) if task.tuning else task.outputs[0]
    known = task.earlier.predictions()[TUNING_SCORES if task.tuning else output] if task.earlier else None
    new_points = task.method.points[0 if known is None else len(known) :]
    grid = GridPredictor(replace(task, method=replace(task.method, points=new_points)), dataset, output)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            outcome = _outcome(task, dataset, grid, known)
        except BaseException as error:  # An estimator's KeyboardInterrupt must not pass for the user's.
            if task.earlier:  # That all the new points fail does not fail the whole search.
                return compute(replace(task, earlier=None), dataset)
            return Failure(describe_error(error, task.method.code), traceback.format_exc())
    earlier = task.earlier or Outcome.of({})
    counts = Counter(one_line(f"{warning.category.__name__}: {warning.message}") for warning in caught)
    counts.update(earlier.warnings)
    failures = Counter(earlier.failed_points) + Counter(grid.failures)
    return replace(
        outcome,
        seconds=earlier.seconds + time.process_time() - start,
        warnings=dict(counts.most_common(_MOST_WARNINGS)),
        failed_points=dict(failures.most_common(_MOST_WARNINGS)),
        repeatable=grid.repeatable,
        read=earlier.read,
    )


def _outcome(task: Task, dataset: Dataset, grid: GridPredictor, known: NDArray[Any] | None) -> Outcome:
    """Do what the task asks. `grid` lacks the first points if their scores or predictions are `known`."""
    train = task.split.train
    test = task.split.test
    tuning = task.tuning
    if tuning is None and len(task.method.points) > 1:
        predictions, exact = grid.predict(train, test)
        return Outcome.of({grid.output: _joined(known, predictions)}, exact=exact)
    if tuning is None:
        return _fit_and_predict(task, dataset, None, {})
    if tuning.protocol is None:
        return _out_of_bag(task, dataset, grid, tuning.metric)
    scores = _joined(known, inner_scores(grid, train, tuning.protocol, tuning.metric, tuning.pooled))
    chosen = choose_on_inner_splits(grid, tuning.metric, scores)
    searched = {TUNING_SCORES: scores}
    if task.earlier and chosen == task.earlier.chosen:
        repacked = Outcome.of(task.earlier.predictions() | searched)
        return replace(task.earlier, packed=repacked.packed, layout=repacked.layout)
    if not task.outputs:
        return Outcome.of(searched, chosen=chosen)
    return _fit_and_predict(task, dataset, chosen, searched)


def _joined(known: NDArray[Any] | None, new: NDArray[Any]) -> NDArray[Any]:
    return new if known is None else np.concatenate([known, new])


def _fit_and_predict(task: Task, dataset: Dataset, chosen: int | None, searched: _Arrays) -> Outcome:
    """Fit the chosen point, or the only one, on all training rows, and predict the test rows."""
    fold = prepare(task.method, dataset, task.split.train, task.split.test)
    start = time.process_time()
    model, fold = fit(task, dataset, task.method.points[chosen or 0], fold)
    seconds = time.process_time() - start
    return replace(_predicted(task, dataset, model, fold, searched), chosen=chosen, fit_seconds=seconds)


def _out_of_bag(task: Task, dataset: Dataset, grid: GridPredictor, metric: Metric) -> Outcome:
    """Fit every point on all training rows, and let the best out of bag predict the test rows."""
    fold = prepare(task.method, dataset, task.split.train, task.split.test)
    start = time.process_time()
    scores, chosen, model, fold = choose_out_of_bag(grid, task.split.train, fold, metric)
    seconds = (time.process_time() - start) / len(grid.points)
    outcome = _predicted(task, dataset, model, fold, {TUNING_SCORES: scores})
    return replace(outcome, chosen=chosen, fit_seconds=seconds)


def _predicted(task: Task, dataset: Dataset, model: Any, fold: Fold, searched: _Arrays) -> Outcome:
    """Ask the final model for each output. The time is that of its labels or values alone."""
    outputs = dict.fromkeys(task.outputs)
    if outputs.keys() & {"scores", "probabilities or scores"} and hasattr(model, "predict_proba"):
        outputs["probabilities"] = None
    arrays, seconds = dict(searched), 0.0
    for output in outputs:
        start = time.process_time()
        arrays[output] = predict(model, output, dataset, fold)[None]
        if output in ("labels", "values"):
            seconds = time.process_time() - start
    if task.method.raw:
        warn_of_empty_selectors(model)
    return Outcome.of(arrays, predict_seconds=seconds, best_params=_best_params(model))


def _best_params(model: Any) -> dict[str, Any]:
    """Return, as plain values, what a search has chosen: the model itself, or a pipeline's last step."""
    prefix = ""
    if hasattr(model, "steps"):
        name, model = model.steps[-1]
        prefix = f"{name}__"
    chosen = {f"{prefix}{name}": value for name, value in getattr(model, "best_params_", {}).items()}
    return json.loads(json.dumps(chosen, default=_plain, skipkeys=True))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else describe(value)


def warm_up(task: Task) -> None:
    """Import the estimator and compile our kernels, so that no task's time or time limit includes that."""
    method = task.method
    swept = sweeps_used(method)  # This builds the estimator, and so imports it.
    if task.sweeps:
        for sweep in swept:
            sweep.warm_up()
    packages = method.packages()
    if "arpm_bench" in packages and packages <= {"arpm_bench", "sklearn"}:
        X = np.random.RandomState(0).standard_normal((60, 3))
        toy = Dataset("", X, (X[:, 0] + X[:, 1] ** 2 > 0.7).astype(np.int64), ("0", "1"), ("a", "b", "c"))
        few = replace(method, points=method.points[: 2 if swept else 1])
        outputs = (task.tuning.metric.needs,) if task.tuning else task.outputs
        compute(Task("", few, Split(0, 0, np.arange(10), len(X)), 0, outputs, sweeps=task.sweeps), toy)
