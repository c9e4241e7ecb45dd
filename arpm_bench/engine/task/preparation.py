"""What a method sees of a split: the table as read, or numbers prepared on the training rows alone."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing, get_tags

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Rows
from arpm_bench.method import Method
from arpm_bench.models.arrays import Floats
from arpm_bench.models.scaling import MinMax, Standard

_SCALERS: dict[str, type[Standard] | type[MinMax]] = {"standard": Standard, "minmax": MinMax}


@dataclass(frozen=True, eq=False)
class Fold:
    """What an estimator sees of one split."""

    X: Any
    y: Any
    """An array or, under raw input, the kind of series that the user gave."""
    X_test: Any
    classes: dict[Any, int]
    """What `y` calls each class, with its index in the data set. Empty under regression."""
    weights: Floats | None = None
    groups: NDArray[np.int64] | None = None
    """Like the weights, those of the training rows."""

    def copy(self) -> "Fold":
        return replace(self, X=_copy(self.X), y=_copy(self.y), X_test=_copy(self.X_test))

    def renumbered(self) -> "Fold":
        """Number the classes that the training rows have from 0, with no gap."""
        present, y = np.unique(self.y, return_inverse=True)
        classes = {number: self.classes[label] for number, label in enumerate(present.tolist())}
        return replace(self, y=y, classes=classes)


def _copy(rows: Any) -> Any:
    """Copy an array or a pandas object. Those of polars and Arrow have no `copy`."""
    return rows.copy() if hasattr(rows, "copy") else copy(rows)


def prepare(method: Method, dataset: Dataset, train: Rows, test: Rows) -> Fold:
    """Take the rows as they are, or else fill gaps with medians, put text last and one-hot, and scale."""
    weights = None if dataset.weights is None else dataset.weights[train]
    groups = None if dataset.groups is None else dataset.groups[train]
    if method.raw:
        X, X_test = (_safe_indexing(dataset.table, rows) for rows in (train, test))
    else:
        X, X_test = dataset.X[train], dataset.X[test]
    if _is_pairwise(method, dataset):
        X, X_test = (_safe_indexing(rows, train, axis=1) for rows in (X, X_test))
    if method.raw:
        own = dataset.class_labels.tolist() if dataset.classes else []
        classes = {label: index for index, label in enumerate(own)}
        return Fold(X, _safe_indexing(dataset.raw_target, train), X_test, classes, weights, groups)
    if dataset.levels or np.isnan(X).any() or np.isnan(X_test).any():
        X, X_test = _fill_and_encode(X, X_test, sorted(dataset.levels))
    if method.scale in _SCALERS:
        scale = _SCALERS[method.scale].of(X)
        X, X_test = scale(X), scale(X_test)
    classes = {index: index for index in range(len(dataset.classes))}
    return Fold(X, dataset.y[train], X_test, classes, weights, groups)


def _is_pairwise(method: Method, dataset: Dataset) -> bool:
    """Whether the table is a precomputed kernel or distance, whose columns stand for its rows."""
    if dataset.X.shape[0] != dataset.X.shape[1]:
        return False
    estimator = method.build(method.points[0])
    return isinstance(estimator, BaseEstimator) and get_tags(estimator).input_tags.pairwise


def _fill_and_encode(train: Floats, test: Floats, text: list[int]) -> tuple[Floats, Floats]:
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import OneHotEncoder

    numeric = np.delete(np.arange(train.shape[1]), text).tolist()
    transformer = make_column_transformer(
        (SimpleImputer(strategy="median", keep_empty_features=True), numeric),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), text),
    )
    with config_context(transform_output="default"):  # The user's setting is for their own steps.
        return np.ascontiguousarray(transformer.fit_transform(train)), transformer.transform(test)
