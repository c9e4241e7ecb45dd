"""The SSV (separability of a split value) decision tree of Grąbczewski and Duch."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils._param_validation import Interval

from arpm_bench.models.arrays import Floats, Indices, new_rows, training_set
from arpm_bench.models.jit import kernel


@kernel
def _best_split(
    columns: Floats, y: Indices, order: Indices, start: int, stop: int, total: Indices, left: Indices
) -> tuple[int, int]:
    """The feature, and the place in its order, that maximise 2 sum_c Lc (R - Rc) - sum_c min(Lc, Rc).

    total holds the rows of each class, and left is scratch space of that length.
    """
    best = -(2**62)
    best_feature = -1
    best_place = -1
    for j in range(len(columns)):
        for c in range(len(left)):
            left[c] = 0
        for place in range(start + 1, stop):
            left[y[order[j, place - 1]]] += 1
            if columns[j, order[j, place - 1]] == columns[j, order[j, place]]:
                continue
            value = 0
            for c in range(len(total)):
                right = total[c] - left[c]
                value += 2 * left[c] * (stop - place - right) - min(left[c], right)
            if value > best:
                best = value
                best_feature = j
                best_place = place
    return best_feature, best_place


@kernel
def _grow(
    columns: Floats, y: Indices, order: Indices, feature: Indices, threshold: Floats, child: Indices,
    counts: Indices,
) -> int:  # fmt: skip
    """Split until the leaves are pure, filling in the arrays of a `Tree`. Return the number of nodes.

    A node owns a span of each feature's sorted rows in order (d, n).
    """
    n = len(y)
    span = np.empty((2 * n, 2), np.int64)
    spare = np.empty(n, np.int64)
    left = np.empty(counts.shape[1], np.int64)
    span[0, 0] = 0
    span[0, 1] = n
    node = 0
    size = 1
    while node < size:
        start, stop = span[node, 0], span[node, 1]
        for place in range(start, stop):
            counts[node, y[order[0, place]]] += 1
        j, cut = -1, -1
        if counts[node, y[order[0, start]]] < stop - start:
            j, cut = _best_split(columns, y, order, start, stop, counts[node], left)
        if j >= 0:
            below = columns[j, order[j, cut - 1]]
            above = columns[j, order[j, cut]]
            middle = below / 2 + above / 2
            feature[node] = j
            threshold[node] = middle if middle < above else below
            child[node] = size
            span[size, 0] = start
            span[size, 1] = cut
            span[size + 1, 0] = cut
            span[size + 1, 1] = stop
            size += 2
            for other in range(len(columns)):
                kept, moved = start, 0
                for place in range(start, stop):
                    row = order[other, place]
                    if columns[j, row] <= below:
                        order[other, kept], kept = row, kept + 1
                    else:
                        spare[moved], moved = row, moved + 1
                for k in range(moved):
                    order[other, cut + k] = spare[k]
        node += 1
    return size


@kernel
def _prune(child: Indices, errors: Indices, leaf_cost: float) -> Indices:
    """child for the smallest subtree that minimises training errors + leaf_cost * leaves."""
    pruned, cost = np.empty(len(child), np.int64), np.empty(len(child))
    for node in range(len(child) - 1, -1, -1):
        pruned[node], cost[node] = child[node], errors[node] + leaf_cost
        if child[node] >= 0 and cost[child[node]] + cost[child[node] + 1] < cost[node]:
            cost[node] = cost[child[node]] + cost[child[node] + 1]
        else:
            pruned[node] = -1
    return pruned


@kernel
def _descend(feature: Indices, threshold: Floats, child: Indices, X: Floats) -> Indices:
    leaves = np.empty(len(X), np.int64)
    for i in range(len(X)):
        node = 0
        while child[node] >= 0:
            node = child[node] + (X[i, feature[node]] > threshold[node])
        leaves[i] = node
    return leaves


@dataclass(frozen=True, eq=False)
class Tree:
    """Arrays by node, root first. The left child is `child` (-1 at a leaf) and the right one follows it."""

    feature: Indices
    threshold: Floats
    child: Indices
    counts: Indices
    """(nodes, K) training rows."""

    @classmethod
    def grow(cls, X: Floats, y: Indices) -> "Tree":
        columns = np.ascontiguousarray(X.T)
        most = 2 * len(y)
        feature = np.full(most, -1)
        threshold = np.zeros(most)
        child = np.full(most, -1)
        counts = np.zeros((most, y.max() + 1), np.int64)
        size = _grow(columns, y, columns.argsort(axis=1), feature, threshold, child, counts)
        return cls(feature[:size], threshold[:size], child[:size], counts[:size])

    def pruned(self, leaf_cost: float) -> "Tree":
        errors = self.counts.sum(axis=1) - self.counts.max(axis=1)
        return Tree(self.feature, self.threshold, _prune(self.child, errors, float(leaf_cost)), self.counts)

    def leaf_counts(self, X: Floats) -> Indices:
        """(n, K): the training rows in each row's leaf."""
        return self.counts[_descend(self.feature, self.threshold, self.child, X)]


class SSVTreeClassifier(ClassifierMixin, BaseEstimator):
    """A binary tree whose splits separate the most pairs of rows from different classes.

    With Lc and Rc the rows of class c on each side and R the size of the right side, a split maximises
    2 sum_c Lc (R - Rc) - sum_c min(Lc, Rc). The tree is grown fully, then pruned.

    Parameters
    ----------
    leaf_cost : float, default=1.0
        Training errors that one more leaf must save. The number of rows, or more, leaves a single leaf.

    Attributes
    ----------
    tree_ : Tree

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from arpm_bench import SSVTreeClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = SSVTreeClassifier(leaf_cost=2).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 61, 121]])
    array([0, 1, 2])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "leaf_cost": [Interval(Real, 0, np.inf, closed="both")]
    }

    def __init__(self, leaf_cost: float = 1.0) -> None:
        self.leaf_cost = leaf_cost

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        self.tree_ = Tree.grow(*training_set(self, X, y)).pruned(self.leaf_cost)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        rows = new_rows(self, X)
        counts = self.tree_.leaf_counts(rows)
        return counts / counts.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = self.predict_proba(X).argmax(axis=1)
        return self.classes_[chosen]
