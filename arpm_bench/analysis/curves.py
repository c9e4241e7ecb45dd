"""The table `curves`, averaged over the splits and the data sets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arpm_bench.metrics import Metric
from arpm_bench.results.tables import Results

SEARCH = ""
"""The `parameter` of the rows whose value is the number of points searched."""


@dataclass(frozen=True)
class MeanCurves:
    """Some methods' curves, on the data sets where all of them have one."""

    points: pd.DataFrame
    """The columns method, value, score and error, which is a standard error over the splits."""
    datasets: list[str]
    metric: Metric | None
    """That of the scores. None if they are errors relative to each data set's mean error on these curves."""


def mean_curves(results: Results, rows: pd.DataFrame) -> MeanCurves | None:
    """Average rows of `curves` that have one parameter. None if nothing is left to average.

    A value is kept only if it has a score on every split of every data set, so that the points of a curve
    differ by the value alone.
    """
    has_all_methods = rows.groupby("dataset")["method"].transform("nunique") == rows["method"].nunique()
    rows = rows[has_all_methods]
    metrics = {results.metric_of(name) for name in rows["dataset"].unique()}
    metric = next(iter(metrics), None)
    if len(metrics) > 1 or (metric and not metric.percent and rows["dataset"].nunique() > 1):
        rows, metric = _relative_errors(results, rows), None
    splits = rows.groupby(["method", "value", "dataset"], sort=False)["score"]
    cells = splits.agg(["mean", "sem"])[splits.count() == splits.size()]
    datasets = list(rows["dataset"].unique())
    by_value = cells.assign(variance=cells["sem"] ** 2).groupby(["method", "value"], sort=False)
    errors = np.sqrt(by_value["variance"].sum(min_count=len(datasets))) / len(datasets)
    points = pd.DataFrame({"score": by_value["mean"].mean(), "error": errors})
    points = points[by_value.size() == len(datasets)].reset_index()
    return None if points.empty else MeanCurves(points, datasets, metric)


def _relative_errors(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    """Put data sets on one scale. One without a perfect figure, or without any error, is left out."""
    perfect = {name: results.perfect_of(name) for name in rows["dataset"].unique()}
    errors = (rows["score"] - rows["dataset"].map(perfect).astype(float)).abs()
    usual = errors.groupby(rows["dataset"]).transform("mean")
    return rows.assign(score=errors / usual)[usual > 0]
