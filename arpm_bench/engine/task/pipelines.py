"""Taking a pipeline apart, so that grid points which agree on its early steps share their fits."""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

from arpm_bench.engine.task.fitting import seed_global_generators
from arpm_bench.engine.task.preparation import Fold
from arpm_bench.models.sweeps import class_key


def is_pipeline(estimator: Any) -> bool:
    """Whether it is scikit-learn's or imbalanced-learn's own. A subclass may fit in another way."""
    return class_key(estimator) in (("sklearn", "Pipeline"), ("imblearn", "Pipeline"))


def last_step(estimator: Any) -> tuple[str, Any]:
    """Return the prefix of the parameters of the part that predicts, and that part."""
    if not is_pipeline(estimator):
        return "", estimator
    name, step = estimator.steps[-1]
    return f"{name}__", step


@dataclass(frozen=True, eq=False)
class _Stage:
    """The rows after a step, and the global generators as its fit left them."""

    key: int
    fold: Fold
    generators: tuple[Any, Any]


class EarlySteps:
    """One split's rows on their way through pipelines. Only the latest way is kept, to bound the memory."""

    def __init__(self, fold: Fold, seed: int, from_zero: bool = False) -> None:
        self.fold = fold
        self.seed = seed
        self.from_zero = from_zero
        self._stages: list[_Stage] = []

    @cached_property
    def renumbered(self) -> "EarlySteps":
        """The same split, with its classes numbered from 0."""
        return EarlySteps(self.fold.renumbered(), self.seed, from_zero=True)

    def rows_for(self, estimator: Any, keys: Sequence[int] | None) -> Fold:
        """Return what the last step sees, and leave the global generators as a whole fit would.

        A pipeline comes with a key for each early step. Steps with equal keys are taken to be set alike.
        """
        if keys is None:
            seed_global_generators(self.seed)
            return self.fold
        for place, key in enumerate(keys):
            if place >= len(self._stages) or self._stages[place].key != key:
                del self._stages[place:]
                self._stages.append(self._fit_next(estimator, key))
        del self._stages[len(keys) :]
        return self._resume()

    def _fit_next(self, pipeline: Any, key: int) -> _Stage:
        pipeline._validate_steps()
        step = clone(pipeline.steps[len(self._stages)][1], safe=False)
        fold = self._resume()
        passes = step is None or step == "passthrough"
        samples = class_key(pipeline)[0] == "imblearn" and hasattr(step, "fit_resample")
        if not passes:
            fold = _fit(step, private_copy(fold), samples)
        generators = np.random.get_state(), random.getstate()
        if not (passes or samples):
            fold = replace(fold, X_test=step.transform(fold.X_test))
        return _Stage(key, fold, generators)

    def _resume(self) -> Fold:
        """Return the rows after the last step fitted, with the generators as they were then."""
        if not self._stages:
            seed_global_generators(self.seed)
            return self.fold
        np.random.set_state(self._stages[-1].generators[0])
        random.setstate(self._stages[-1].generators[1])
        return self._stages[-1].fold


def private_copy(fold: Fold) -> Fold:
    """Copy rows of any type, for a step that may write to them. Their layout stays: it decides rounding."""
    return replace(fold, X=deepcopy(fold.X), y=deepcopy(fold.y), X_test=deepcopy(fold.X_test))


def _fit(step: Any, fold: Fold, samples: bool) -> Fold:
    """Fit an early step as its pipeline would, and pass the training rows through it."""
    if samples:
        X, y = step.fit_resample(fold.X, fold.y)
        return replace(fold, X=X, y=y)
    # The two differ for some steps: a target encoder keeps each row's own target out of its code.
    if hasattr(step, "fit_transform"):
        return replace(fold, X=step.fit_transform(fold.X, fold.y))
    return replace(fold, X=step.fit(fold.X, fold.y).transform(fold.X))
