"""Sweeps predict a whole grid for one split, sharing work between its points.

A sweep takes (estimator, points, X, y, X_test), with y as class indices that all occur, and returns the
indices that each point predicts, (points, test rows). It returns None to step aside.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.utils._param_validation import InvalidParameterError, validate_parameter_constraints

from arpm_bench.models.arrays import Floats, Indices

Points = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Sweep:
    function: str
    """module.name, imported on first use: a stock classifier never waits for numba."""
    parameters: frozenset[str]
    """What a grid may vary."""
    exact: bool = True
    """If not, it stands in for another library and may only rank the grid."""

    def load(self) -> Callable[..., Indices | None]:
        module, _, name = self.function.rpartition(".")
        return getattr(import_module(f"{__name__}.{module}"), name)

    def accepts(self, estimator: Any, points: Points) -> bool:
        """Whatever a lone fit would refuse is left to it, as are class weights by label and not by index."""
        return _valid(estimator, points) and not isinstance(getattr(estimator, "class_weight", None), dict)

    def predict(
        self, estimator: Any, points: Points, X: Floats, y: Indices, X_test: Floats, accepted: bool = False
    ) -> Indices | None:
        """As the sweep does, but for any class indices. A caller with many splits asks `accepts` once."""
        present, codes = np.unique(y, return_inverse=True)
        if len(present) < 2 or not (accepted or self.accepts(estimator, points)):
            return None
        X, X_test = (np.ascontiguousarray(rows, dtype=np.float64) for rows in (X, X_test))
        if not (np.isfinite(X).all() and np.isfinite(X_test).all()):
            return None
        labels = self.load()(estimator, points, X, codes, X_test)
        return None if labels is None else present[labels]


def _valid(estimator: Any, points: Points) -> bool:
    distinct = {(name, repr(value)): value for point in points for name, value in point.items()}
    try:
        estimator._validate_params()
        for (name, _), value in distinct.items():
            validate_parameter_constraints(estimator._parameter_constraints, {name: value}, "")
    except InvalidParameterError:
        return False
    return True


_SWEEPS = {
    ("arpm_bench", "ELMClassifier"): Sweep("linear.sweep_elm", frozenset({"n_hidden", "C"})),
    ("arpm_bench", "LinearSVM"): Sweep("linear.sweep_linear_svm", frozenset({"C"})),
    ("arpm_bench", "R2Classifier"): Sweep(
        "r2.sweep_r2", frozenset({"alpha", "depth", "fit_c", "recurrent", "scale"})
    ),
    ("arpm_bench", "SSVTreeClassifier"): Sweep("ssv.sweep_ssv", frozenset({"leaf_cost"})),
    ("sklearn", "KNeighborsClassifier"): Sweep("knn.sweep_knn", frozenset({"n_neighbors"}), exact=False),
    ("sklearn", "SVC"): Sweep("svc.sweep_svc", frozenset({"C", "gamma"}), exact=False),
}


def find_sweep(estimator: Any, varied: Iterable[str]) -> Sweep | None:
    """The sweep of this very class, if it handles the parameters. A subclass may fit in another way."""
    kind = type(estimator)
    sweep = _SWEEPS.get((kind.__module__.partition(".")[0], kind.__name__))
    return sweep if sweep and sweep.parameters.issuperset(varied) else None


def values_of(estimator: Any, points: Points, name: str) -> list[Any]:
    """One parameter at each point."""
    return [point.get(name, getattr(estimator, name)) for point in points]


def group_by(estimator: Any, points: Points, *names: str) -> dict[tuple[Any, ...], list[int]]:
    """The places of the points that agree on these parameters."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for place, key in enumerate(zip(*(values_of(estimator, points, name) for name in names), strict=True)):
        groups.setdefault(key, []).append(place)
    return groups
