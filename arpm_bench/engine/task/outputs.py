"""Asking a fitted model for labels, scores, probabilities or values, and checking what it returns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.dataset import Dataset, match_class
from arpm_bench.engine.task.preparation import Fold
from arpm_bench.errors import InputError
from arpm_bench.metrics import Output
from arpm_bench.scoring import FAILED, Floats


def predict(model: Any, output: Output, dataset: Dataset, fold: Fold) -> NDArray[Any]:
    """Return one kind of output for the test rows: (rows,), or (rows, K)."""
    method = method_for(model, output, dataset)
    returned = getattr(model, method)(fold.X_test)
    return convert(returned, method, dataset, fold, getattr(model, "classes_", None))


def method_for(estimator: Any, output: Output, dataset: Dataset) -> str:
    """Name the estimator's method that gives an output. For scores, choose as scikit-learn's scorers do."""
    if output in ("labels", "values"):
        return "predict"
    has_probabilities = hasattr(estimator, "predict_proba")
    if output == "probabilities" or not hasattr(estimator, "decision_function"):
        return "predict_proba"
    if output == "probabilities or scores" and has_probabilities:
        return "predict_proba"
    if len(dataset.classes) == 2:
        return "decision_function"
    for name, value in estimator.get_params().items():
        # With three classes there are three pairs, which would pass for the classes.
        if name.endswith("decision_function_shape") and value == "ovo":
            if has_probabilities:
                return "predict_proba"
            raise InputError(
                f"{name}: ovo gives a score for each pair of classes, not each class. Set it to ovr"
            )
    return "decision_function"


def convert(returned: Any, method: str, dataset: Dataset, fold: Fold, order: Any = None) -> NDArray[Any]:
    """Bring what a method returned to the data set's class indices. `order` is the model's `classes_`."""
    rows = fold.X_test.shape[0]
    if method != "predict":
        return _by_class(np.asarray(returned, dtype=np.float64), method, dataset, fold, order)
    returned = np.asarray(returned)
    if returned.shape not in ((rows,), (rows, 1)):
        raise InputError("predict must return one value for each row, in one dimension")
    return _labels(returned.ravel(), dataset, fold) if dataset.classes else _values(returned.ravel())


def blank(output: Output, dataset: Dataset, points: int, rows: int) -> NDArray[Any]:
    """Make room for the predictions of a grid, with every point marked as failed."""
    if output == "labels":
        return np.full((points, rows), FAILED, label_type(dataset))
    return np.full((points, rows) if output == "values" else (points, rows, len(dataset.classes)), np.nan)


def label_type(dataset: Dataset) -> np.dtype[Any]:
    """Return the smallest type that holds a class index, and the mark of a failed point."""
    return np.min_scalar_type(-len(dataset.classes))


def _labels(returned: NDArray[Any], dataset: Dataset, fold: Fold) -> NDArray[Any]:
    labels = returned.tolist()
    indices = {label: _class_of(label, fold) for label in set(labels)}
    if None in indices.values():
        raise InputError("predict returned labels that are not classes; it must return values of y")
    return np.array([indices[label] for label in labels], label_type(dataset))


def _class_of(label: Any, fold: Fold) -> int | None:
    if label in fold.classes:
        return fold.classes[label]
    # CatBoost returns True as "True".
    place = match_class(label, [str(known) for known in fold.classes]) if isinstance(label, str) else None
    return None if place is None else list(fold.classes.values())[place]


def _values(returned: NDArray[Any]) -> Floats:
    values = returned.astype(np.float64)
    if not np.isfinite(values).all():
        raise InputError("predict returned NaN or infinity; it must return a finite number for each row")
    return values


def _by_class(values: Floats, method: str, dataset: Dataset, fold: Fold, order: Any) -> Floats:
    """Put each column under its class. One that the training rows lack gets zeros."""
    seen = [fold.classes[label] for label in np.unique(fold.y).tolist()]
    stated: list[Any] = (
        [] if order is None else [_class_of(label, fold) for label in np.ravel(order).tolist()]
    )
    if len(stated) == len(seen) and set(stated) == set(seen):
        seen = stated
    if values.ndim == 1:
        values = np.column_stack([1 - values if method == "predict_proba" else -values, values])
    if values.shape != (fold.X_test.shape[0], len(seen)) or np.isnan(values).any():
        raise InputError(f"{method} must return a number for each row and class")
    spread = np.zeros((len(values), len(dataset.classes)))
    spread[:, seen] = values
    return spread
