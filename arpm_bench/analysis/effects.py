"""How much each parameter of a grid matters."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arpm_bench.metrics import Metric
from arpm_bench.results.tables import Results


@dataclass(frozen=True)
class Effect:
    """A loss is how much the best score worsens when the parameter is fixed and the rest tuned.

    Losses are averaged over the data sets.
    """

    parameter: str
    best_value: Any
    least_loss: float
    worst_value: Any
    most_loss: float


@dataclass(frozen=True)
class Surface:
    """One method's grid over the data sets."""

    scores: np.ndarray
    """(data sets, points); NaN where a point failed."""
    values: dict[str, list[Any]]
    """The values of each parameter that has several, in grid order."""
    codes: dict[str, np.ndarray]
    """(points,) indices into `values`."""
    sign: int = 1
    """The metric's: -1 where the best score is the lowest."""

    def profile(self, names: Sequence[str]) -> np.ndarray:
        """An axis for each named parameter: the best score over the others, averaged over data sets."""
        best = np.full([*(len(self.values[name]) for name in names), len(self.scores)], np.nan)
        np.fmax.at(best, tuple(self.codes[name] for name in names), self.sign * self.scores.T)
        return self.sign * best.mean(axis=-1)

    @property
    def best(self) -> float:
        """The score of each data set's best point, averaged."""
        return self.sign * float(np.fmax.reduce(self.sign * self.scores, axis=1).mean())


def surfaces(results: Results, metric: Metric | None = None) -> dict[str, Surface]:
    """Give the grid of each method that reports its best point, over the data sets of one metric.

    That is the run's first by default, as figures of different metrics cannot be averaged.
    A random search has none, since it tries each value with only one setting of the other parameters.
    Of a list of grids, the parameters that they all have are kept.
    """
    metric = metric or results.record.main_metrics[0]
    grid = results.grid[results.grid["dataset"].isin(results.record.datasets_of(metric))]
    found = {}
    for method, rows in grid.groupby("method", sort=False):
        if results.record.config.methods[str(method)].draws:
            continue
        point_index, texts = pd.factorize(rows["point"])
        dataset_index, datasets = pd.factorize(rows["dataset"])
        scores = np.full((len(datasets), len(texts)), np.nan)
        scores[dataset_index, point_index] = rows["mean"]
        points = [json.loads(text or "{}") for text in texts]
        values, codes = {}, {}
        shared = [name for name in points[0] if all(name in point for point in points)]
        for name in shared:
            index, distinct = pd.factorize(np.array([json.dumps(point[name]) for point in points]))
            if len(distinct) > 1:
                values[name] = [json.loads(text) for text in distinct]
                codes[name] = index
        if values:
            found[method] = Surface(scores, values, codes, metric.sign)
    return {method: found[method] for method in results.record.config.methods if method in found}


def effects(surface: Surface) -> list[Effect]:
    """Weigh each parameter, the weightiest first. A value that failed on some set is left out."""
    found = []
    for name, values in surface.values.items():
        losses = surface.sign * surface.best - surface.sign * surface.profile([name])
        if not np.isnan(losses).all():
            least, most = np.nanargmin(losses), np.nanargmax(losses)
            found.append(Effect(name, values[least], float(losses[least]), values[most], float(losses[most])))
    return sorted(found, key=lambda effect: -effect.most_loss)
