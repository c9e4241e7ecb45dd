"""Computing a task, from its rows to its outcome."""

import json
import time
import traceback
import warnings
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Split
from arpm_bench.engine.task.batches import sweeps_used
from arpm_bench.engine.task.fitting import fit
from arpm_bench.engine.task.grid import Grid
from arpm_bench.engine.task.outputs import predict
from arpm_bench.engine.task.preparation import prepare
from arpm_bench.engine.task.selection import choose_on_inner_splits, choose_out_of_bag
from arpm_bench.engine.task.task import Failure, Outcome, Task
from arpm_bench.user_code.files import describe_error, one_line
from arpm_bench.user_code.live import describe

_MOST_WARNINGS = 20


def compute(task: Task, dataset: Dataset) -> Outcome | Failure:
    """Tune, fit and predict. The user's code must be importable, and nothing that it raises gets out."""
    start = time.process_time()
    grid = Grid(task, dataset, task.tuning.metric.needs if task.tuning else task.outputs[0])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            if task.tuning or len(grid.points) == 1:
                outcome = _tune_and_fit(task, dataset, grid)
            else:
                predictions, exact = grid.predict(task.split.train, task.split.test)
                outcome = Outcome.of({grid.output: predictions}, exact=exact)
        except BaseException as error:  # An estimator's KeyboardInterrupt must not pass for the user's.
            return Failure(describe_error(error, task.method.code), traceback.format_exc())
    counts = Counter(one_line(f"{warning.category.__name__}: {warning.message}") for warning in caught)
    return replace(
        outcome,
        seconds=time.process_time() - start,
        warnings=dict(counts.most_common(_MOST_WARNINGS)),
        failed_points=dict(Counter(grid.failures).most_common(_MOST_WARNINGS)),
        repeatable=grid.repeatable,
    )


def _tune_and_fit(task: Task, dataset: Dataset, grid: Grid) -> Outcome:
    """Choose a point if there are several, fit it on all training rows, and predict the test rows."""
    train, tuning, chosen = task.split.train, task.tuning, None
    if tuning and tuning.protocol:
        chosen = choose_on_inner_splits(grid, train, tuning.protocol, tuning.metric, tuning.pooled)
    if not task.outputs:
        return Outcome.of({}, chosen=chosen)
    fold = prepare(task.method, dataset, train, task.split.test)
    start = time.process_time()
    if tuning and not tuning.protocol:
        chosen, model, fold = choose_out_of_bag(grid, train, fold, tuning.metric)
        fit_seconds = (time.process_time() - start) / len(grid.points)
    else:
        model, fold = fit(task, dataset, grid.points[chosen or 0], fold)
        fit_seconds = time.process_time() - start
    outputs = dict.fromkeys(task.outputs)
    if "scores" in outputs and hasattr(model, "predict_proba"):
        outputs["probabilities"] = None
    start = time.process_time()
    predictions = {output: predict(model, output, dataset, fold)[None] for output in outputs}
    times = {"fit_seconds": fit_seconds, "predict_seconds": (time.process_time() - start) / len(outputs)}
    return Outcome.of(predictions, chosen=chosen, best_params=_best_params(model), **times)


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
    for sweep in swept if task.sweeps else ():
        sweep.warm_up()
    packages = method.packages()
    if "arpm_bench" in packages and packages <= {"arpm_bench", "sklearn"}:
        X = np.random.RandomState(0).standard_normal((60, 3))
        toy = Dataset("", X, (X[:, 0] + X[:, 1] ** 2 > 0.7).astype(np.int64), ("0", "1"), ("a", "b", "c"))
        few = replace(method, points=method.points[: 2 if swept else 1])
        outputs = (task.tuning.metric.needs,) if task.tuning else task.outputs
        compute(Task("", few, Split(0, 0, np.arange(10), len(X)), 0, outputs, sweeps=task.sweeps), toy)
