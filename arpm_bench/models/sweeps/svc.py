"""The grid of `SVC`: for each pair of classes, one kernel matrix serves every C."""

from itertools import combinations
from numbers import Real

import numpy as np
from sklearn.svm import SVC

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.sweeps import Points, group_by, smo, values_of
from arpm_bench.models.sweeps.matrices import base_matrix, gaussian

MAX_CELLS = 40_000_000
"""Entries of one pair's kernel matrix, training and test rows together: two copies take 320 MB."""
_MAX_SCALE = 1e5  # Above this C * |x|^2, single precision cannot resolve the linear kernel's margins.
_MAX_STEPS = 5_000_000


def sweep_svc(model: SVC, points: Points, X: Floats, y: Indices, X_test: Floats) -> Indices | None:
    costs = np.array(values_of(model, points, "C"), dtype=float)
    by_gamma = group_by(model, points, "gamma")
    centre = X.mean(axis=0)  # The solution does not depend on the origin, but the rounding does.
    if not _handles(model, X - centre, y, len(X_test), costs.max()):
        return None
    n_classes = int(y.max()) + 1
    votes = np.zeros((n_classes, len(points), len(X_test)), np.int16)
    for first, second in combinations(range(n_classes), 2):
        pair = (y == first) | (y == second)
        n, sign = int(pair.sum()), np.where(y[pair] == first, 1.0, -1.0)
        rows = np.vstack([X[pair], X_test]) - centre
        base = base_matrix(rows, np.ascontiguousarray(rows[:n].T), model.kernel == "rbf")
        K = base if model.kernel == "linear" else np.empty_like(base)
        for (gamma,), places in by_gamma.items():
            if model.kernel == "rbf":
                gaussian(base, _gamma(gamma, X), K)
            ascending = sorted(places, key=lambda place: costs[place])
            path, biases, converged = smo.solve_path(K[:n], sign, costs[ascending], _MAX_STEPS)
            if not converged:
                return None
            wins = path.astype(np.float32) @ K[n:].T + biases[:, None] > 0
            votes[first, ascending] += wins
            votes[second, ascending] += ~wins
    return votes.argmax(axis=0)


def _handles(model: SVC, centred: Floats, y: Indices, n_test: int, C: float) -> bool:
    plain = model.class_weight is None and model.max_iter == -1 and not model.break_ties
    rows = int(np.sort(np.bincount(y))[-2:].sum())
    fits = rows <= smo.MAX_ROWS and rows * (rows + n_test) <= MAX_CELLS
    size = (centred**2).sum(axis=1).mean() if model.kernel == "linear" else 1.0
    return (
        plain
        and model.tol == smo.EPSILON
        and model.kernel in ("linear", "rbf")
        and fits
        and C * size <= _MAX_SCALE
    )


def _gamma(gamma: float | str, X: Floats) -> float:
    if isinstance(gamma, Real):
        return float(gamma)
    if gamma == "auto":
        return 1 / X.shape[1]
    return 1 / (X.shape[1] * X.var()) if X.var() else 1.0
