"""The grid of the SSV tree: one tree serves every pruning."""

import numpy as np

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.ssv import SSVTreeClassifier, Tree
from arpm_bench.models.sweeps import Points, values_of


def sweep_ssv(model: SSVTreeClassifier, points: Points, X: Floats, y: Indices, X_test: Floats) -> Indices:
    """Grow the full tree once, and prune it at each cost."""
    tree = Tree.grow(X, y)
    costs = values_of(model, points, "leaf_cost")
    return np.array([tree.pruned(cost).leaf_counts(X_test).argmax(axis=1) for cost in costs])
