"""Kernel widths that follow the data: linear maps under which distance says more about the class."""

from dataclasses import dataclass

import numpy as np

from arpm_bench.models.arrays import Floats, Indices

_QUANTILES = (0.2, 0.4, 0.6, 0.8)
_SHRINKAGE = 0.05


@dataclass(frozen=True, eq=False)
class ByRelevance:
    """Weights each column by how much of the classes' variance its quintiles explain."""

    weights: Floats

    @classmethod
    def of(cls, X: Floats, y: Indices) -> "ByRelevance":
        shares = np.bincount(y) / len(y)
        explained = np.full(X.shape[1], 1e-9)  # If no column tells anything alone, all count alike.
        for j, edges in enumerate(np.quantile(X, _QUANTILES, axis=0).T):
            counts = np.zeros((len(edges) + 1, len(shares)))
            np.add.at(counts, (np.searchsorted(edges, X[:, j]), y), 1)
            sizes = counts.sum(axis=1, keepdims=True)
            explained[j] += ((counts - sizes * shares) ** 2 / np.maximum(sizes, 1)).sum()
        return cls(np.sqrt(explained / explained.mean()))

    def __call__(self, X: Floats) -> Floats:
        return X * self.weights


@dataclass(frozen=True, eq=False)
class ByScatter:
    """Shortens the axes along which rows of one class scatter: a regularised Mahalanobis distance."""

    axes: Floats
    """(min(n, d), d), so that many columns need no d x d matrix."""
    factors: Floats

    @classmethod
    def of(cls, X: Floats, y: Indices) -> "ByScatter":
        centres = np.array([X[y == k].mean(axis=0) for k in range(y.max() + 1)])
        _, singular, axes = np.linalg.svd(X - centres[y], full_matrices=False)
        variances = singular**2 / len(y)
        floor = _SHRINKAGE * variances.sum() / X.shape[1] + 1e-12
        return cls(axes, np.sqrt(floor / (variances + floor)))

    def __call__(self, X: Floats) -> Floats:
        return X + (X @ self.axes.T * (self.factors - 1)) @ self.axes
