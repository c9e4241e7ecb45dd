"""Fitting the estimator at one grid point."""

import random
from dataclasses import replace
from typing import Any

import numpy as np

from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.task.classes import rename_classes
from arpm_bench.engine.task.preparation import Fold
from arpm_bench.engine.task.task import Task
from arpm_bench.engine.task.weights_and_groups import fit_on
from arpm_bench.method import Point

_XGBOOST_COMPLAINT = "Invalid classes inferred from unique values"


def make_estimator(task: Task, dataset: Dataset, point: Point, fold: Fold) -> Any:
    """Make the seeded estimator for a point, with any class in its parameters named as the fold names it."""
    estimator = task.method.seeded(point, task.seed)
    if dataset.classes:
        rename_classes(estimator, dataset, fold.classes, task.method.raw)
    return estimator


def fit(task: Task, dataset: Dataset, point: Point, fold: Fold) -> tuple[Any, Fold]:
    """Fit a point on the training rows. Returns the model, and the fold in the form that it took."""
    try:
        return _fit(task, dataset, point, fold)
    except ValueError as error:
        if not wants_classes_from_zero(error):
            raise
    return _fit(task, dataset, point, fold.renumbered())


def wants_classes_from_zero(error: Exception) -> bool:
    """Whether XGBoost refused the classes. Only trying tells whether it is somewhere inside an estimator."""
    return _XGBOOST_COMPLAINT in str(error)


def _fit(task: Task, dataset: Dataset, point: Point, fold: Fold) -> tuple[Any, Fold]:
    estimator = make_estimator(task, dataset, point, fold)
    if type(estimator).__module__.startswith("catboost.") and hasattr(fold.X, "select_dtypes"):
        fold = _for_catboost(estimator, fold)
    seed_global_generators(task.seed)
    return fit_on(estimator, fold, quick=task.sweeps), fold


def seed_global_generators(seed: int) -> None:
    """Seed what an estimator draws from when it has no `random_state`."""
    np.random.seed(seed)
    random.seed(seed)


def _for_catboost(estimator: Any, fold: Fold) -> Fold:
    """Tell CatBoost which columns are categories, and spell out their gaps, which it refuses."""
    columns = list(fold.X.select_dtypes("category"))
    if columns and estimator.get_params().get("cat_features") is None:
        estimator.set_params(cat_features=columns)

    def filled(table: Any) -> Any:
        table = table.copy()
        for name in columns:
            table[name] = table[name].astype(object).where(table[name].notna(), "nan")
        return table

    return replace(fold, X=filled(fold.X), X_test=filled(fold.X_test))
