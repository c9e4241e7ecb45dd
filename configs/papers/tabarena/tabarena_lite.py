"""TabArena's default forest, with the features that AutoGluon gives it, and TabArena's log loss."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import log_loss

FOREST = {"n_estimators": 300, "max_leaf_nodes": 15000, "random_state": 0}


def log_loss32(y: Any, probabilities: Any) -> float:
    """Take the log loss in single precision, where a sure mistake costs 16 and not 36."""
    return float(log_loss(y, probabilities.astype(np.float32)))


class Features:
    """Numbers for a forest, learnt on the training rows."""

    def __init__(self, X: pd.DataFrame) -> None:
        varying = X.loc[:, X.nunique(dropna=False) > 1]
        self.ones = {
            name: _one(column) for name, column in varying.items() if column.nunique(dropna=False) == 2
        }
        others = varying.drop(columns=list(self.ones)).select_dtypes("category")
        self.levels = {name: _repeated_levels(column) for name, column in others.items()}
        self.names = [*varying.columns.drop(others.columns), *others.columns]
        is_copy = pd.Series([column.tobytes() for column in self.of(X).T]).duplicated()
        self.names = [name for name, copy in zip(self.names, is_copy, strict=True) if not copy]

    def of(self, X: pd.DataFrame) -> np.ndarray:
        return np.column_stack([self._numbers(X[name]) for name in self.names]).astype(np.float32)

    def _numbers(self, column: pd.Series) -> Any:
        if column.name in self.ones:
            return column == self.ones[column.name]
        if column.name in self.levels:
            return column.cat.set_categories(self.levels[column.name]).cat.codes
        return column.fillna(0)


def _one(column: pd.Series) -> Any:
    """Of two values, choose the one that becomes 1: the larger number, or the category that appears later."""
    return column.dropna().unique()[-1] if column.dtype == "category" else column.max()


def _repeated_levels(column: pd.Series) -> list[Any]:
    counts = column.value_counts()
    return sorted(counts.index[counts > 1])


class ForestClassifier(ClassifierMixin, BaseEstimator):
    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.features_ = Features(X)
        self.forest_ = RandomForestClassifier(**FOREST).fit(self.features_.of(X), y)
        self.classes_ = self.forest_.classes_
        return self

    def predict(self, X: pd.DataFrame) -> Any:
        return self.forest_.predict(self.features_.of(X))

    def predict_proba(self, X: pd.DataFrame) -> Any:
        return self.forest_.predict_proba(self.features_.of(X))


class ForestRegressor(RegressorMixin, BaseEstimator):
    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.features_ = Features(X)
        self.forest_ = RandomForestRegressor(**FOREST).fit(self.features_.of(X), y)
        return self

    def predict(self, X: pd.DataFrame) -> Any:
        return self.forest_.predict(self.features_.of(X))
