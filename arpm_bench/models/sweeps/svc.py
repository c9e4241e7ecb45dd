"""The grid of `SVC`: for each pair of classes, one kernel matrix serves every C."""

from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_class_weight

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.sweeps import Outputs, Points, finite_floats, group_by, smo, values_of
from arpm_bench.models.sweeps.matrices import base_matrix, gaussian

MAX_CELLS = 40_000_000
"""Entries of one pair's kernel matrix, training and test rows together: two copies take 320 MB."""
_MAX_SCALE = 1e5  # Above this C * |x|^2, single precision cannot resolve the linear kernel's margins.
_MAX_STEPS = 5_000_000
"""After these, libsvm takes over for that pair and gamma, at this C and the larger ones."""


def sweep_svc(model: SVC, points: Points, X: Any, y: Any, X_test: Any, method: str) -> Outputs | None:
    classes, codes = np.unique(y, return_inverse=True)
    if not _handles(model, method, len(classes)):
        return None
    rows = finite_floats(X)
    test_rows = finite_floats(X_test)
    weights = np.ones(len(classes))
    if model.class_weight is not None:
        weights = compute_class_weight(model.class_weight, classes=classes, y=np.asarray(y))
    if rows is None or test_rows is None or not (weights > 0).all():
        return None
    votes = np.zeros((len(classes), len(points), len(test_rows)), np.int16)
    margins = np.zeros(votes.shape if method == "decision_function" else 0)
    costs = np.array(values_of(model, points, "C"), dtype=float)
    if not _within_limits(model, rows, codes, len(test_rows), costs.max() * weights.max()):
        return None
    gammas = [
        (_gamma(gamma, rows), np.array(sorted(places, key=lambda place: costs[place])))
        for (gamma,), places in group_by(model, points, "gamma").items()
    ]
    centre = rows.mean(axis=0)  # The solution does not depend on the origin, but the rounding does.
    for first, second in combinations(range(len(classes)), 2):
        pair = (codes == first) | (codes == second)
        box = np.where(codes[pair] == first, weights[first], -weights[second])
        values = _decide(model.kernel, np.vstack([rows[pair], test_rows]) - centre, box, costs, gammas)
        votes[first] += values > 0
        votes[second] += values <= 0
        if method == "decision_function":
            margins[first] += values
            margins[second] -= values
    if method == "predict":
        return classes[votes.argmax(axis=0)]
    if len(classes) == 2:
        return margins[1]
    # As scikit-learn scores a class against the rest: its votes, with the margins squeezed to break ties.
    return (votes + margins / (3 * (np.abs(margins) + 1))).transpose(1, 2, 0)


def warm_up() -> None:
    sweep_svc(SVC(), [{}], np.eye(4), np.arange(4) % 2, np.eye(4), "predict")


def _decide(
    kernel: str, rows: Floats, box: Floats, costs: Floats, gammas: list[tuple[float, Indices]]
) -> Floats:
    """Return one pair's decision values, (points, test rows).

    `rows` has the training rows first. Each gamma comes with its points, by ascending cost.
    """
    n = len(box)
    values = np.empty((len(costs), len(rows) - n))
    base = base_matrix(rows, n, kernel == "rbf")
    K = base if kernel == "linear" else np.empty_like(base)
    for gamma, ascending in gammas:
        if kernel == "rbf":
            gaussian(base, gamma, K)
        path, biases, converged = smo.solve_path(K[:n], box, costs[ascending], _MAX_STEPS)
        values[ascending] = path.astype(np.float32) @ K[n:].T + biases[:, None]
        if converged:
            continue
        for place in ascending[np.isnan(biases)]:
            libsvm = SVC(kernel=kernel, C=costs[place], gamma=gamma).fit(rows[:n], box > 0, np.abs(box))
            values[place] = libsvm.decision_function(rows[n:])
    return values


def _handles(model: SVC, method: str, n_classes: int) -> bool:
    by_class = n_classes == 2 or model.decision_function_shape == "ovr"
    gives = method == "predict" or (method == "decision_function" and by_class)
    usual = model.max_iter == -1 and model.tol == smo.EPSILON and not model.break_ties
    return n_classes > 1 and gives and usual and model.kernel in ("linear", "rbf")


def _within_limits(model: SVC, X: Floats, y: Indices, n_test: int, C: float) -> bool:
    """Whether the largest pair's matrix fits in memory, and single precision is enough for this C."""
    rows = int(np.sort(np.bincount(y))[-2:].sum())
    size = X.var(axis=0).sum() if model.kernel == "linear" else 1.0
    return rows <= smo.MAX_ROWS and rows * (rows + n_test) <= MAX_CELLS and C * size <= _MAX_SCALE


def _gamma(gamma: float | str, X: Floats) -> float:
    if isinstance(gamma, Real):
        return float(gamma)
    if gamma == "auto":
        return 1 / X.shape[1]
    return 1 / (X.shape[1] * X.var()) if X.var() else 1.0
