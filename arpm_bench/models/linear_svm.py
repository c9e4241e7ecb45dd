"""The hinge-loss linear SVM."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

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
from arpm_bench.models.lanes import padded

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

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from arpm_bench import LinearSVM
    >>> X, y = load_iris(return_X_y=True)
    >>> model = LinearSVM(C=10).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 61, 121]])
    array([0, 1, 2])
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
    """The solution at each C, for rows X (n, d)."""
    return list(OneAgainstRest(svm, y, classes).solve(X.T, c_values))


class OneAgainstRest:
    """The two-class problems that class indices y pose, ready to be solved on any columns.

    classes holds the labels behind the indices, for class weights that name them.
    """

    def __init__(self, svm: LinearSVM, y: Indices, classes: NDArray[Any] | None = None) -> None:
        n_classes = int(y.max()) + 1
        classes = np.arange(n_classes) if classes is None else classes
        self.svm = svm
        self.labels = classes[y]
        self.targets = signs(y, n_classes)
        self.weights = np.ones_like(self.targets)
        if svm.class_weight:
            by_row = _class_weights(svm.class_weight, classes, y)[y]
            self.weights = by_row[None] if n_classes == 2 else np.where(self.targets > 0, by_row, 1.0)

    def solve(self, columns: Floats, c_values: Sequence[float]) -> Iterator[Hyperplanes]:
        """The solution on columns (d, n) at each C.

        The first is a lone fit's; each later one starts from the nearest before it.
        """
        d, n = columns.shape
        if min(d, n) > NEWTON_MAX_COLUMNS:
            yield from (_liblinear(self.svm, columns.T, self.labels, C) for C in c_values)
            return
        extended = np.empty((d + 1, n))
        basis = None
        extended[:d], extended[d] = columns, 1.0
        if d + 1 > n + 100:  # The solution lies in the span of the rows.
            basis = np.linalg.qr(extended)[0]
            extended = basis.T @ extended
        p = len(extended)
        rows = np.zeros((n, padded(p)))
        rows[:, :p] = extended.T

        solved: dict[float, _Solution] = {}
        for C in c_values:
            costs = C * self.weights
            start = solved[_nearest(solved, C)] if solved else self._cold_start(rows, extended, costs)
            solved[C] = self._improved(start, rows, extended, costs)
            W = solved[C].W if basis is None else solved[C].W[:, :p] @ basis.T
            yield Hyperplanes(W[:, :d].copy(), W[:, d].copy())

    def _cold_start(self, rows: Floats, columns: Floats, costs: Floats) -> "_Solution":
        """Zero, or for many rows a rough solution on a share, which keeps most out of the working set."""
        W = np.zeros((len(self.targets), rows.shape[1]))
        if len(rows) > _SAMPLE_ABOVE_ROWS:
            chosen = slice(None, None, _SAMPLE_STRIDE)
            sample = rows[chosen].copy(), columns[:, chosen].copy()
            for w, y, cost in zip(W, self.targets[:, chosen].copy(), costs[:, chosen].copy(), strict=True):
                if not hinge.solve(*sample, y, cost, w, np.zeros(len(y)), 1.0, 0.1, 100):
                    w[:] = 0.0
        return _Solution(W, np.zeros(costs.shape), [1.0] * len(W))

    def _improved(self, start: "_Solution", rows: Floats, columns: Floats, costs: Floats) -> "_Solution":
        """Solve each problem from its start, with the slow solver where the quick one gives up."""
        svm = self.svm
        W = start.W.copy()
        duals = start.duals.copy()
        widths = []
        for k, width in enumerate(start.widths):
            y = self.targets[k]
            cost = costs[k]
            next_width = hinge.solve(rows, columns, y, cost, W[k], duals[k], width, svm.tol, svm.max_steps)
            if not next_width:
                p = len(columns)
                W[k] = 0.0
                duals[k] = 0.0
                next_width = 1.0
                W[k, :p] = _solve_slowly(svm, rows[:, :p], y, cost, start.W[k, :p])
            widths.append(next_width)
        return _Solution(W, duals, widths)


class _Solution(NamedTuple):
    """For each problem, what `hinge.solve` starts from and ends with."""

    W: Floats
    duals: Floats
    widths: list[float]


def _class_weights(class_weight: Any, classes: NDArray[Any], y: Indices) -> Floats:
    if class_weight == "balanced":  # scikit-learn's checks would cost more than a small fit.
        return len(y) / (len(classes) * np.bincount(y))
    weights = compute_class_weight(class_weight, classes=classes, y=classes[y])
    if not weights.min() > 0:
        raise ValueError(f"class_weight must be positive, not {class_weight}.")
    return weights


def _nearest(solved: Iterable[float], C: float) -> float:
    return min(solved, key=lambda other: abs(math.log(other / C)))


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
