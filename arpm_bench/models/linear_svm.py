"""The hinge-loss linear SVM."""

import math
import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.class_weight import compute_class_weight

from arpm_bench.models import hinge, interior
from arpm_bench.models.arrays import Floats, Indices, new_rows, training_set
from arpm_bench.models.hyperplanes import Hyperplanes, signs, winners

NEWTON_MAX_COLUMNS = 1000
_SAMPLE_ABOVE_ROWS = 1500
_SAMPLE_STRIDE = 7


class LinearSVM(ClassifierMixin, BaseEstimator):
    """One-against-rest SVM with the hinge loss and a regularised bias, solved to a proved tolerance.

    It poses the problem of `LinearSVC(loss="hinge")`, which it leaves to liblinear only when both the
    rows and the columns number over 1,000.

    Parameters
    ----------
    C : float, default=1.0
        Cost of the loss.
    class_weight : "balanced", dict or None, default=None
        As in `LinearSVC`: with over two classes, a class's weight applies to its own hyperplane only.
    tol : float, default=1e-3
        Relative duality gap at which to stop: the objective is then this close to its optimum.
    max_steps : int, default=500
        Newton steps for one hyperplane. After them a slower solver has as many; if it fails too, the fit
        keeps its best solution and raises a `ConvergenceWarning`.

    Attributes
    ----------
    coef_ : ndarray of shape (K, d), or (1, d) for two classes
    intercept_ : ndarray of shape (K,) or (1,)
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "C": [Interval(Real, 0, None, closed="neither")],
        "class_weight": [StrOptions({"balanced"}), dict, None],
        "tol": [Interval(Real, 0, None, closed="neither")],
        "max_steps": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self, C: float = 1.0, *, class_weight: Any = None, tol: float = 1e-3, max_steps: int = 500
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.tol = tol
        self.max_steps = max_steps

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        rows, codes = training_set(self, X, y)
        (planes,) = solve_path(self, rows, codes, [self.C], self.classes_)
        self.coef_, self.intercept_ = planes.coef, planes.intercept
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        rows = new_rows(self, X)
        return Hyperplanes(self.coef_, self.intercept_).decision_function(rows)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = winners(self.decision_function(X))
        return self.classes_[chosen]


def solve_path(
    svm: LinearSVM, X: Floats, y: Indices, c_values: Sequence[float], classes: NDArray[Any] | None = None
) -> list[Hyperplanes]:
    """The solution at each C. The first is a lone fit's; each later one starts from the nearest before it.

    classes holds the labels behind the indices y, for class weights that name them.
    """
    n, n_classes = len(y), int(y.max()) + 1
    classes = np.arange(n_classes) if classes is None else classes
    if min(X.shape) > NEWTON_MAX_COLUMNS:
        return [_liblinear(svm, X, classes[y], C) for C in c_values]
    rows = np.empty((n, X.shape[1] + 1))
    rows[:, :-1], rows[:, -1] = X, 1.0
    basis = None
    if rows.shape[1] > n + 100:  # The solution lies in the span of the rows.
        basis = np.linalg.qr(rows.T)[0]
        rows = rows @ basis
    columns = np.ascontiguousarray(rows.T)

    targets = signs(y, n_classes)
    weights = np.ones_like(targets)
    if svm.class_weight:
        by_row = _class_weights(svm.class_weight, classes, y)[y]
        weights = by_row[None] if n_classes == 2 else np.where(targets > 0, by_row, 1.0)

    W = np.zeros((len(c_values), len(targets), rows.shape[1]))
    duals, widths = np.zeros((len(c_values), n)), [1.0] * len(c_values)
    starts = [_nearest(c_values[:i], C) for i, C in enumerate(c_values)]
    for k, (target, weight) in enumerate(zip(targets, weights, strict=True)):
        for i, (C, start) in enumerate(zip(c_values, starts, strict=True)):
            w, cost = W[i, k], C * weight
            if start is None:
                duals[i], width = 0.0, 1.0
                _start_from_sample(rows, target, cost, w)
            else:
                w[:], duals[i], width = W[start, k], duals[start], widths[start]
            rough = w.copy()
            widths[i] = hinge.solve(rows, columns, target, cost, w, duals[i], width, svm.tol, svm.max_steps)
            if not widths[i]:
                w[:], duals[i], widths[i] = _solve_slowly(svm, rows, target, cost, rough), 0.0, 1.0
    if basis is not None:
        W = W @ basis.T
    return [Hyperplanes(w[:, :-1].copy(), w[:, -1].copy()) for w in W]


def _class_weights(class_weight: Any, classes: NDArray[Any], y: Indices) -> Floats:
    if class_weight == "balanced":  # scikit-learn's checks would cost more than a small fit.
        return len(y) / (len(classes) * np.bincount(y))
    weights = compute_class_weight(class_weight, classes=classes, y=classes[y])
    if not weights.min() > 0:
        raise ValueError(f"class_weight must be positive, not {class_weight}.")
    return weights


def _nearest(solved: Sequence[float], C: float) -> int | None:
    return min(range(len(solved)), key=lambda i: abs(math.log(solved[i] / C)), default=None)


def _start_from_sample(rows: Floats, y: Floats, cost: Floats, w: Floats) -> None:
    """A rough solution on a share of the rows keeps most of the others out of the working set."""
    if len(y) > _SAMPLE_ABOVE_ROWS:
        sample, labels, costs = (array[::_SAMPLE_STRIDE].copy() for array in (rows, y, cost))
        if not hinge.solve(sample, sample.T.copy(), labels, costs, w, np.zeros(len(labels)), 1.0, 0.1, 100):
            w[:] = 0.0


def _solve_slowly(svm: LinearSVM, rows: Floats, y: Floats, cost: Floats, rough: Floats) -> Floats:
    """On the principal axes, where large and nearly equal columns no longer cancel.

    Many rows start as those near a rough solution's margin. The gap holds for all once no other has a loss.
    """
    working = ~(y * (rows @ rough) > 1.5) if len(y) > _SAMPLE_ABOVE_ROWS else np.ones(len(y), bool)
    working[:: len(y) // 100 + 1] = True
    while True:
        axes = np.linalg.svd(np.linalg.qr(rows[working], mode="r"), full_matrices=False)[2]
        signed = y[working, None] * rows[working] @ axes.T
        w, converged = interior.solve(signed, cost[working], svm.tol, svm.max_steps)
        margins = y * (rows @ (w @ axes))
        if not (margins[~working] < 1).any():
            break
        working |= margins < 1.5
    if not converged:
        message = "LinearSVM did not reach its tolerance. Scale the columns, or raise max_steps."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return w @ axes


def _liblinear(svm: LinearSVM, X: Floats, y: NDArray[Any], C: float) -> Hyperplanes:
    model = LinearSVC(C=C, loss="hinge", class_weight=svm.class_weight, max_iter=10_000, random_state=0)
    model.fit(X, y)
    return Hyperplanes(model.coef_, model.intercept_)
