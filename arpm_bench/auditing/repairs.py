"""Repairing a rival: scaled input where its estimator needs that, and a search where it had none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter
from sklearn import preprocessing
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import Pipeline

from arpm_bench.config.grids import Grid, drawn_points, grids_in
from arpm_bench.config.schema import MethodEntry, StandardName
from arpm_bench.config.standard import standard_entry
from arpm_bench.config_model import ConfigModel
from arpm_bench.engine.job import Job
from arpm_bench.explaining.stock import TRIALS, parameters_of
from arpm_bench.method import Method

_SCALERS = (
    preprocessing.MaxAbsScaler,
    preprocessing.MinMaxScaler,
    preprocessing.PowerTransformer,
    preprocessing.QuantileTransformer,
    preprocessing.RobustScaler,
    preprocessing.StandardScaler,
)
_WRAPPERS = (CalibratedClassifierCV, OneVsOneClassifier, OneVsRestClassifier)


class Family(ConfigModel):
    """Estimators that are repaired alike."""

    classes: tuple[str, ...]
    when: dict[str, Any] = {}
    """Values that the estimator's parameters have, where it has those parameters."""
    needs_scaling: bool = False
    tunes_itself: bool = False
    standard: StandardName | None = None
    grid: Grid = {}

    def has(self, model: Any) -> bool:
        params = model.get_params(deep=False)
        is_so = all(params.get(name, value) == value for name, value in self.when.items())
        return is_so and any(kind.__name__ in self.classes for kind in type(model).__mro__)

    def search_space(self, model: Any) -> dict[str, Any]:
        """Give the axes to search. One with a single value is no search, so the rival keeps its own."""
        grid = self.grid
        if self.standard is not None:
            grid = MethodEntry.model_validate(standard_entry(self.standard, "classification")).grid
        known = model.get_params(deep=False)
        return {
            name: axis
            for name, axis in grids_in(grid)[0].items()
            if name in known and not (isinstance(axis, list) and len(axis) == 1)
        }


@dataclass(frozen=True)
class Repair:
    """A rival on one data set, with all its repairs."""

    method: Method
    estimator: str
    """The class that does the learning, inside any pipeline or wrapper."""
    scaled: bool = False
    searched: bool = False
    gaps: tuple[str, ...] = ()
    """What could not be repaired, each as the end of a sentence about the rival."""


@dataclass(frozen=True)
class _Learner:
    """The estimator at the end of a method's pipelines and wrappers."""

    model: Any
    prefix: str = ""
    """Of its parameters, such as "svc__"."""
    is_searched: bool = False
    """Whether a search is among the wrappers."""


def repair(job: Job, draws: int) -> Repair:
    """Repair a cell's method. The search tries the method's own settings first, and then so many draws."""
    method, parameters = job.method, parameters_of(job.method)
    learner = _learner(parameters[""])
    name = type(learner.model).__name__
    family = next((family for family in families() if family.has(learner.model)), Family(classes=()))
    is_tuned = len(method.points) > 1 or learner.is_searched or family.tunes_itself
    scaled = False
    gaps = []
    if family.needs_scaling and not _is_scaled(method, parameters):
        # A raw table is prepared in order to be scaled, and then has no names to select columns by.
        by_name = method.raw and any(isinstance(part, ColumnTransformer) for part in parameters.values())
        if not by_name and (trial := TRIALS["standard-scaling"](job)):
            method, scaled = trial.job.method, True
        else:
            gaps.append("needs scaled input, but takes the raw table; put a scaler in its pipeline")
    space = {} if is_tuned else family.search_space(learner.model)
    if space:
        own = method.points[0]
        drawn = drawn_points(space, draws, job.splits.cv.seed)
        points = [own | {learner.prefix + key: value for key, value in point.items()} for point in drawn]
        method = replace(method, points=[own, *points], select="nested", drawn=True)
    elif not is_tuned:
        gaps.append(f"is not tuned, and no standard search is known for {name}")
    return Repair(method, name, scaled, bool(space), tuple(gaps))


def _is_scaled(method: Method, parameters: Mapping[str, Any]) -> bool:
    """Whether the input is scaled. A scaler of the target, in a TransformedTargetRegressor, is not that."""
    steps = [value for name, value in parameters.items() if name.rpartition("__")[2] != "transformer"]
    return method.scale != "none" or any(isinstance(step, _SCALERS) for step in steps)


def _learner(model: Any, prefix: str = "", is_searched: bool = False) -> _Learner:
    is_search = hasattr(model, "param_grid") or hasattr(model, "param_distributions")
    if isinstance(model, Pipeline):
        step, inner = model.steps[-1]
    elif isinstance(model, TransformedTargetRegressor):
        step, inner = "regressor", model.regressor
    elif is_search or isinstance(model, _WRAPPERS):
        step, inner = "estimator", model.estimator
    else:
        step, inner = "", None
    if inner is None:
        return _Learner(model, prefix, is_searched)
    return _learner(inner, f"{prefix}{step}__", is_searched or is_search)


@cache
def families() -> list[Family]:
    """Read the families, in the order in which they are tried."""
    text = Path(__file__).with_name("families.yaml").read_text(encoding="utf-8")
    return TypeAdapter(list[Family]).validate_python(yaml.safe_load(text))
