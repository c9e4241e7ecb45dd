"""Splitting rows. Every split is one of scikit-learn's, so a cell can be rechecked without this package."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

Rows = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Split:
    """The training rows are all the others."""

    repeat: int
    fold: int
    test: Rows


def fold_splits(
    y: Rows, groups: Rows | None, folds: int, seed: int, repeats: int = 1, stratified: bool = True
) -> list[Split]:
    """As `RepeatedStratifiedKFold` does it: one generator shuffles every repeat."""
    random = np.random.RandomState(seed)
    kinds = (KFold, StratifiedKFold) if groups is None else (GroupKFold, StratifiedGroupKFold)
    splitter = kinds[stratified](folds, shuffle=True, random_state=random)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # The plan says so, once.
        return [
            Split(repeat, fold, test)
            for repeat in range(repeats)
            for fold, (_, test) in enumerate(splitter.split(y, y, groups))
        ]


def leave_one_out(n: int, groups: Rows | None) -> Iterator[Split]:
    """One row at a time, or one group."""
    units = np.arange(n) if groups is None else groups
    order = np.argsort(units, kind="stable")
    for fold, test in enumerate(np.split(order, np.flatnonzero(np.diff(units[order])) + 1)):
        yield Split(0, fold, test)


def training_rows(n: int, test: Rows) -> Rows:
    return np.delete(np.arange(n), test)
