"""Predicting every point of a grid on one split, with the work that points have in common done once."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Rows
from arpm_bench.engine.task.batches import Batch, make_batches
from arpm_bench.engine.task.fitting import fit, make_estimator, wants_classes_from_zero
from arpm_bench.engine.task.outputs import blank, convert, method_for, predict
from arpm_bench.engine.task.pipelines import EarlySteps, last_step, private_copy
from arpm_bench.engine.task.preparation import Fold, prepare
from arpm_bench.engine.task.task import Task
from arpm_bench.engine.task.weights_and_groups import fit_on, is_routed, weight_keyword
from arpm_bench.method import Point
from arpm_bench.metrics import Output
from arpm_bench.models.sweeps import Sweep
from arpm_bench.user_code.modules import describe_error


class GridPredictor:
    """A task's grid, for one kind of output. Nested selection asks it once for each inner split."""

    def __init__(self, task: Task, dataset: Dataset, output: Output) -> None:
        self.task = task
        self.dataset = dataset
        self.output = output
        self.points = task.method.points
        self.failures: list[str] = []
        """Why points have failed so far."""
        self.repeatable = True
        """Whether those points would fail again."""
        self._checked: dict[tuple[Any, ...], Any] = {}

    def predict(self, train: Rows, test: Rows) -> tuple[NDArray[Any], bool]:
        """Return each point's predictions, and whether they are the estimator's own."""
        steps = EarlySteps(prepare(self.task.method, self.dataset, train, test), self.task.seed)
        predictions = blank(self.output, self.dataset, len(self.points), len(test))
        errors: list[Exception] = []
        exact = True
        for batch in self._batches:
            if batch.sweep and (swept := self._try_sweep(batch, batch.sweep, steps)) is not None:
                predictions[batch.places], exact = swept, exact and batch.sweep.exact
                continue
            for place in batch.places:
                try:
                    predictions[place] = self._fit(self.points[place], batch, steps)
                except Exception as error:
                    self.note_failure(error)
                    errors.append(error.with_traceback(None) if errors else error)
        if len(errors) == len(self.points):
            raise errors[0]
        return predictions, exact

    def note_failure(self, error: Exception) -> None:
        """Record that a point failed. A fault of the machine is raised again, and fails the task."""
        if isinstance(error, MemoryError | OSError):
            raise error
        self.failures.append(describe_error(error, self.task.method.code))
        self.repeatable &= _is_the_points_fault(error)

    @cached_property
    def _batches(self) -> list[Batch]:
        if self.task.sweeps:
            return make_batches(self.task.method, self.output)
        return [Batch([place], point) for place, point in enumerate(self.points)]

    def _fit(self, point: Point, batch: Batch, steps: EarlySteps) -> NDArray[Any]:
        """Fit one point, and predict. It gets a copy of the rows, because an estimator may write to them."""
        if batch.steps is None or self._needs_whole_fit(point, steps.fold):
            model, taken = fit(self.task, self.dataset, point, steps.fold.copy())
            return predict(model, self.output, self.dataset, taken)
        try:
            return self._fit_last_step(point, batch, steps)
        except ValueError as error:
            if not wants_classes_from_zero(error):
                raise
        return self._fit_last_step(point, batch, steps.renumbered)

    def _needs_whole_fit(self, point: Point, fold: Fold) -> bool:
        """Whether a pipeline's early steps may get weights or groups. It is refused if it can take none."""
        if fold.weights is None and fold.groups is None:
            return False
        pipeline = self.task.method.build(point)
        if is_routed(pipeline, fold):
            return True
        if fold.weights is not None:
            weight_keyword(pipeline)
        return False

    def _fit_last_step(self, point: Point, batch: Batch, steps: EarlySteps) -> NDArray[Any]:
        pipeline = make_estimator(self.task, self.dataset, point, steps.fold)
        _, model = last_step(pipeline)
        rows = private_copy(steps.rows_for(pipeline, batch.steps))
        model = fit_on(model, rows, quick=self.task.sweeps)
        method = method_for(model, self.output, self.dataset)
        returned = getattr(model, method)(rows.X_test)
        order = getattr(model, "classes_", None)
        return convert(returned, method, self.dataset, replace(steps.fold, y=rows.y), order)

    def _try_sweep(self, batch: Batch, sweep: Sweep, steps: EarlySteps) -> NDArray[Any] | None:
        """Sweep a batch, or return None. After an error, fitting each point shows which are at fault."""
        try:
            return self._sweep(batch, sweep, steps)
        except Exception as error:
            if wants_classes_from_zero(error) and not steps.from_zero:
                return self._try_sweep(batch, sweep, steps.renumbered)
            return None

    def _sweep(self, batch: Batch, sweep: Sweep, steps: EarlySteps) -> NDArray[Any] | None:
        if steps.fold.weights is not None:  # No sweep takes them.
            return None
        estimator = self._accepted(batch, sweep, steps.fold)
        if estimator is None or is_routed(estimator, steps.fold):
            return None
        _, model = last_step(estimator)
        rows = steps.rows_for(estimator, batch.steps)
        method = method_for(model, self.output, self.dataset)
        outputs = sweep.predict(
            model, batch.points, rows.X, np.asarray(rows.y), rows.X_test, accepted=True, method=method
        )
        if outputs is None:
            return None
        if self.output == "labels":  # All at once: a grid of labels can be cheaper than checking each point.
            present = np.unique(rows.y)
            indices = np.array([rows.classes[label] for label in present.tolist()])
            return indices[np.searchsorted(present, outputs)]
        fold = replace(steps.fold, y=rows.y)
        return np.array([convert(output, method, self.dataset, fold) for output in outputs])

    def _accepted(self, batch: Batch, sweep: Sweep, fold: Fold) -> Any:
        """Return the batch's estimator if the sweep accepts it. It is checked once for all splits."""
        key = (batch, *fold.classes.items())
        if key not in self._checked:
            estimator = make_estimator(self.task, self.dataset, batch.fixed, fold)
            self._checked[key] = estimator if sweep.accepts(last_step(estimator)[1], batch.points) else None
        return self._checked[key]


def _is_the_points_fault(error: Exception) -> bool:
    """Whether an error says that the parameters do not suit the data, which no second try would change."""
    of_a_booster = type(error).__name__ in ("LightGBMError", "CatBoostError")
    refusal = of_a_booster or isinstance(error, ValueError | TypeError | ArithmeticError)
    return refusal and not re.search("(?i)memory|alloc|resource", str(error))
