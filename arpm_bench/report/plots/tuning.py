"""Charts of tuning: the score against the size of the search, against one parameter, and over a grid."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from arpm_bench.analysis.curves import SEARCH, MeanCurves, mean_curves
from arpm_bench.analysis.effects import effects
from arpm_bench.report.plots.charts import CaptionedChart, Chart, Curve, Curves, Dot, Heatmap, Scatter, Series
from arpm_bench.report.sections.captions import axis_label
from arpm_bench.report.sections.grids import MethodGrid, grids_of
from arpm_bench.report.sections.methods import by_task
from arpm_bench.report.sections.scores import labels_of
from arpm_bench.report.wording import counted, listed
from arpm_bench.results.tables import Results
from arpm_bench.text import value_text

_LOGARITHMIC_FROM = 30
"""The ratio of the largest value to the smallest, from which a linear axis hides the small ones."""


def search_charts(results: Results, datasets: Sequence[str] = ()) -> list[CaptionedChart]:
    """Chart each method's test score against the number of points searched, on those sets or all."""
    found = mean_curves(results, _rows(results, SEARCH, datasets))
    if found is None:
        return []
    control, curves = results.record.config.control, []
    for method, points in found.points.groupby("method", sort=False):
        curve = _curve(points["value"].astype(float), points["score"], points["error"])
        curves.append(replace(curve, name=str(method), marked=method == control))
    is_long = max(curve.x[-1] for curve in curves) > _LOGARITHMIC_FROM
    chart = Curves("Points searched", _y_label(found), tuple(curves), log_x=is_long)
    caption = (
        f"The test score of the point that tuning picks among n points, {_grounds(results, found)} "
        "The n points are a random search's first n, or are drawn from a full grid anew for each split."
    )
    drawn = {curve.name for curve in curves}
    if left_out := [method for method in results.record.config.methods if method not in drawn]:
        caption += f" Methods that are untuned, or have no such curve, are left out: {listed(left_out)}."
    return [CaptionedChart("search", caption, chart)]


def parameter_charts(results: Results) -> list[CaptionedChart]:
    """Chart each parameter's curve, but for those that `grid_charts` has."""
    drawn = {grid.method for grid in grids_of(results) if len(grid.surface.values) == 1}
    charts = []
    for column, method in enumerate(results.record.config.methods, start=1):
        for place, parameter in enumerate(parameters_of(results, method), start=1):
            if method not in drawn and (captioned := parameter_chart(results, method, parameter)):
                charts.append(replace(captioned, name=f"curve-{column}-{place}"))
    return charts


def parameters_of(results: Results, method: str) -> list[str]:
    """Name the parameters of a method that have a curve, in the config's order."""
    names = results.curves["parameter"][results.curves["method"] == method].unique()
    variants = by_task(results.record.config.methods[method]).values()
    configured = [name for variant in variants for name in variant.varied]
    return [name for name in dict.fromkeys([*configured, *names]) if name in names and name != SEARCH]


def parameter_chart(
    results: Results, method: str, parameter: str, datasets: Sequence[str] = ()
) -> CaptionedChart | None:
    """Chart a method's test score against one parameter, on those data sets or on all."""
    rows = _rows(results, parameter, datasets)
    found = mean_curves(results, rows[rows["method"] == method])
    if found is None or len(found.points) < 2:
        return None
    values = [json.loads(text) for text in found.points["value"]]
    chart = _over_values(method, parameter, values, found.points["score"], found.points["error"])
    chart = replace(chart, y_label=_y_label(found))
    entry = results.record.config.methods[method]
    caption = f"The test score of {method} against {parameter}"
    if len(entry.varied) > 1 and entry.draws and len(values) >= entry.n_points and not chart.x_ticks:
        caption += ", with the other parameters as each draw had them"
        return CaptionedChart("curve", f"{caption}, {_grounds(results, found, 'bar')}", _as_dots(chart))
    if len(entry.varied) > 1:
        caption += ", with the other parameters tuned"
    return CaptionedChart("curve", f"{caption}, {_grounds(results, found)}", chart)


def grid_charts(results: Results) -> list[CaptionedChart]:
    return [captioned for grid in grids_of(results) if (captioned := grid_chart(results, grid))]


def grid_chart(results: Results, grid: MethodGrid) -> CaptionedChart | None:
    """Chart a grid over the two parameters that matter most, or as a curve if it has only one."""
    record, surface = results.record, grid.surface
    names = [effect.parameter for effect in effects(surface)[:2]]
    if not names:
        return None
    file_name = f"grid-{list(record.config.methods).index(grid.method) + 1}"
    if place := record.main_metrics.index(grid.metric):
        file_name += f"-{place + 1}"
    if len(names) == 1 and (
        curve := parameter_chart(results, grid.method, names[0], record.datasets_of(grid.metric))
    ):
        return replace(curve, name=file_name)
    names.sort(key=lambda name: len(surface.values[name]))
    caption = f"{grid.name} over {listed(names)}, averaged over {counted(len(surface.scores), 'data set')}"
    if len(surface.values) > len(names):
        caption += ", with the other parameters tuned"
    if len(names) == 2:
        caption += ". A star marks the best pair to fix together; the table above fixes one at a time"
    return CaptionedChart(file_name, f"{caption}.", _profile(grid, names))


def _profile(grid: MethodGrid, names: Sequence[str]) -> Chart:
    """Chart the mean scores of a grid over one or two parameters. They have no spread."""
    scores, unit = grid.surface.profile(names), axis_label(grid.metric)
    values = [grid.surface.values[name] for name in names]
    if len(names) == 1:
        curves = _over_values(grid.method, names[0], values[0], scores, np.full(len(scores), math.nan))
        return replace(curves, y_label=unit)
    down, across = (tuple(map(value_text, own)) for own in values)
    rows = tuple(map(tuple, scores.tolist()))
    return Heatmap(grid.method, names[1], across, names[0], down, rows, unit, grid.metric.higher_is_better)


def _rows(results: Results, parameter: str, datasets: Sequence[str]) -> pd.DataFrame:
    rows = results.curves[results.curves["parameter"] == parameter]
    return rows[rows["dataset"].isin(datasets)] if datasets else rows


def _curve(x: Any, scores: Any, errors: Any) -> Curve:
    """Make a nameless curve, from left to right."""
    points = np.column_stack([x, scores, errors]).astype(float)
    x, y, band = points[points[:, 0].argsort()].T.tolist()
    return Curve("", tuple(x), tuple(y), tuple(band))


def _over_values(method: str, parameter: str, values: Sequence[Any], scores: Any, errors: Any) -> Curves:
    """Chart scores over a parameter's values. Unless all are numbers, they stand evenly, in their order."""
    if all(type(value) in (int, float) and math.isfinite(value) for value in values):
        is_wide = 0 < _LOGARITHMIC_FROM * min(values) < max(values)
        return Curves(parameter, "", (_curve(values, scores, errors),), method, log_x=is_wide)
    curve = _curve(range(len(values)), scores, errors)
    return Curves(parameter, "", (curve,), method, x_ticks=tuple(map(value_text, values)))


def _as_dots(chart: Curves) -> Scatter:
    (curve,) = chart.curves
    bars = np.nan_to_num(curve.band).tolist()
    dots = tuple(Dot(x, y, bar=bar) for x, y, bar in zip(curve.x, curve.y, bars, strict=True))
    return Scatter(chart.x_label, chart.y_label, (Series("", dots),), chart.title, log_x=chart.log_x)


def _y_label(found: MeanCurves) -> str:
    if found.metric is None:
        return "Relative test error"
    return axis_label(found.metric, "Mean test" if len(found.datasets) > 1 else "Test")


def _grounds(results: Results, found: MeanCurves, spread: str = "band") -> str:
    """Say what a curve was averaged over, and what its band is."""
    labels = labels_of(results, found.datasets)
    text = f"on {labels[0]}." if len(labels) == 1 else f"averaged over {counted(len(labels), 'data set')}."
    if found.metric is None:
        text += " Each set's errors are divided by their mean in this chart, so lower is better."
    if found.points["error"].notna().any():
        text += f" A {spread} reaches one standard error over the splits each way."
    return text
