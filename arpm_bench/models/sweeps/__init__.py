"""Sweeps predict a whole grid for one split, sharing work between its points.

A sweep takes (estimator, points, X, y, X_test, method), and returns what that method of the estimator would
give at each point: (points, test rows), or (points, test rows, classes). It returns None to step aside.

The sweeps of our own models take no method. They get finite floats and class indices that all occur, and
return class indices.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array
from sklearn.utils._param_validation import InvalidParameterError, validate_parameter_constraints

from arpm_bench.models.arrays import Floats
from arpm_bench.models.quick_forest import QuickForest

Points = Sequence[Mapping[str, Any]]
Outputs = NDArray[Any]

_MAX_DENSE_CELLS = 20_000_000


@dataclass(frozen=True)
class Sweep:
    function: str
    """module.name, imported on first use: a stock classifier never waits for numba."""
    parameters: frozenset[str]
    """Points that differ in these alone share their work."""
    exact: bool = True
    """If not, it stands in for another library and may only rank the grid."""
    labels_only: bool = False
    """Whether it has the shorter form of our own models' sweeps."""

    @property
    def module(self) -> str:
        return f"{__name__}.{self.function.rpartition('.')[0]}"

    def load(self) -> Callable[..., Outputs | None]:
        return getattr(import_module(self.module), self.function.rpartition(".")[2])

    def warm_up(self) -> None:
        """Import the sweep, and run the `warm_up` of its module, if it has kernels of its own to compile."""
        if compile_kernels := getattr(import_module(self.module), "warm_up", None):
            compile_kernels()

    def accepts(self, estimator: Any, points: Points) -> bool:
        """Whether the parameters are valid. Whatever a lone fit would refuse is left to it."""
        if self.labels_only and isinstance(getattr(estimator, "class_weight", None), dict):
            return False  # The weights go by label, and the sweep sees indices.
        return _valid(estimator, points)

    def predict(
        self,
        estimator: Any,
        points: Points,
        X: Any,
        y: Any,
        X_test: Any,
        accepted: bool = False,
        method: str = "predict",
    ) -> Outputs | None:
        """Return what `method` gives at each point, or None. With many splits, ask `accepts` once."""
        if not (accepted or self.accepts(estimator, points)):
            return None
        if not self.labels_only:
            return self.load()(estimator, points, X, y, X_test, method)
        if method != "predict" or sparse.issparse(X):
            return None
        classes, codes = np.unique(y, return_inverse=True)
        rows = finite_floats(X)
        test_rows = finite_floats(X_test)
        if len(classes) < 2 or rows is None or test_rows is None:
            return None
        labels = self.load()(estimator, points, rows, codes, test_rows)
        return None if labels is None else classes[labels]


def _valid(estimator: Any, points: Points) -> bool:
    if not hasattr(estimator, "_parameter_constraints"):
        return True
    distinct = {(name, repr(value)): value for point in points for name, value in point.items()}
    try:
        estimator._validate_params()
        for (path, _), value in distinct.items():
            *inner, name = path.split("__")
            constraints = getattr(reduce(getattr, inner, estimator), "_parameter_constraints", {})
            validate_parameter_constraints(constraints, {name: value}, "")
    except InvalidParameterError:
        return False
    return True


def _ours(function: str, *parameters: str) -> Sweep:
    return Sweep(function, frozenset(parameters), labels_only=True)


_SIZE = frozenset({"n_estimators"})
_NEIGHBOURS = Sweep("knn.sweep_knn", frozenset({"n_neighbors", "weights"}))
_FOREST = Sweep("forest.sweep_forest", _SIZE)
_GRADIENT = Sweep("boosting.sweep_gradient", _SIZE)
_HISTOGRAM = Sweep("boosting.sweep_histogram", frozenset({"max_iter"}))
_ADABOOST = Sweep("boosting.sweep_adaboost", _SIZE)
_LIGHTGBM = Sweep("lgbm.sweep_lightgbm", _SIZE)
_XGBOOST = Sweep("xgb.sweep_xgboost", _SIZE)
_SWEEPS = {
    ("arpm_bench", "ELMClassifier"): _ours("linear.sweep_elm", "n_hidden", "C"),
    ("arpm_bench", "LinearSVM"): _ours("linear.sweep_linear_svm", "C"),
    ("arpm_bench", "R2Classifier"): _ours(
        "r2.sweep_r2", "alpha", "depth", "fit_c", "recurrent", "scale", "use_prev"
    ),
    ("arpm_bench", "SSVTreeClassifier"): _ours("ssv.sweep_ssv", "leaf_cost"),
    ("sklearn", "SVC"): Sweep("svc.sweep_svc", frozenset({"C", "gamma"}), exact=False),
    ("sklearn", "KNeighborsClassifier"): _NEIGHBOURS,
    ("sklearn", "KNeighborsRegressor"): _NEIGHBOURS,
    ("sklearn", "RandomForestClassifier"): _FOREST,
    ("sklearn", "RandomForestRegressor"): _FOREST,
    ("sklearn", "ExtraTreesClassifier"): _FOREST,
    ("sklearn", "ExtraTreesRegressor"): _FOREST,
    ("sklearn", "GradientBoostingClassifier"): _GRADIENT,
    ("sklearn", "GradientBoostingRegressor"): _GRADIENT,
    ("sklearn", "HistGradientBoostingClassifier"): _HISTOGRAM,
    ("sklearn", "HistGradientBoostingRegressor"): _HISTOGRAM,
    ("sklearn", "AdaBoostClassifier"): _ADABOOST,
    ("sklearn", "AdaBoostRegressor"): _ADABOOST,
    ("lightgbm", "LGBMClassifier"): _LIGHTGBM,
    ("lightgbm", "LGBMRegressor"): _LIGHTGBM,
    ("xgboost", "XGBClassifier"): _XGBOOST,
    ("xgboost", "XGBRegressor"): _XGBOOST,
}


def class_key(estimator: Any) -> tuple[str, str]:
    """Name the estimator's very class, without importing its package. A subclass may fit in another way."""
    kind = type(estimator)
    return kind.__module__.partition(".")[0], kind.__name__


def sweep_of(estimator: Any) -> Sweep | None:
    return _SWEEPS.get(class_key(estimator))


def find_sweep(estimator: Any, varied: Iterable[str], needs: str = "labels") -> Sweep | None:
    """Return the estimator's sweep, if it shares all of these parameters and may give this kind of output."""
    sweep = sweep_of(estimator)
    if sweep is None or (sweep.labels_only and needs != "labels"):
        return None
    return sweep if sweep.parameters.issuperset(varied) else None


def quicker(estimator: Any) -> Any:
    """Return an estimator that gives the same bits sooner, or else this one. Set all parameters first."""
    if sweep_of(estimator) is _FOREST:
        return QuickForest(estimator)
    if class_key(estimator) not in (("sklearn", "Pipeline"), ("imblearn", "Pipeline")):
        return estimator
    *early, (name, last) = estimator.steps
    pipeline = copy(estimator)
    pipeline.steps = [*early, (name, quicker(last))]
    return pipeline


def values_of(estimator: Any, points: Points, name: str) -> list[Any]:
    """One parameter at each point."""
    return [point.get(name, getattr(estimator, name)) for point in points]


def counts_of(estimator: Any, points: Points, name: str) -> list[int] | None:
    """One parameter at each point, or None unless it is always a positive whole number."""
    values = values_of(estimator, points, name)
    whole = all(type(value) is int or isinstance(value, np.integer) for value in values)
    return [int(value) for value in values] if whole and min(values) > 0 else None


def group_by(estimator: Any, points: Points, *names: str) -> dict[tuple[Any, ...], list[int]]:
    """The places of the points that agree on these parameters."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for place, key in enumerate(zip(*(values_of(estimator, points, name) for name in names), strict=True)):
        groups.setdefault(key, []).append(place)
    return groups


def finite_floats(X: Any) -> Floats | None:
    """Return the rows as a dense array in C order, or None if they have gaps or are too many for that."""
    if sparse.issparse(X):
        if X.shape[0] * X.shape[1] > _MAX_DENSE_CELLS:
            return None
        X = X.toarray()
    if not (isinstance(X, np.ndarray) and X.dtype == np.float64 and X.ndim == 2 and X.size):
        X = check_array(X, dtype=np.float64, ensure_all_finite=False)
    # A frame may lend a read-only view, for which numba would compile every kernel again.
    return np.require(X, requirements=["C", "W"]) if np.isfinite(X).all() else None
