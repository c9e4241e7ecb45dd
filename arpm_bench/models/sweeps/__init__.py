"""Sweeps predict a whole grid for one split, sharing work between its points.

A sweep takes (estimator, points, X, y, X_test), with y as class indices that all occur, and returns the
indices that each point predicts, (points, test rows). It returns None to step aside.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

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

    def predict(self, estimator: Any, points: Points, X: Floats, y: Indices, X_test: Floats) -> Indices | None:
        """As the sweep does, but for any class indices."""
        present, codes = np.unique(y, return_inverse=True)
        labels = self.load()(estimator, points, X, codes, X_test) if len(present) > 1 else None
        return None if labels is None else present[labels]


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
