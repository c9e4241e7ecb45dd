"""The chart of score against time."""

from typing import Literal

import pandas as pd

from arpm_bench.analysis.standings import training_seconds
from arpm_bench.report.plots.charts import CaptionedChart, Dot, Scatter, Series
from arpm_bench.report.plots.pareto import elo_time_charts
from arpm_bench.report.sections.captions import axis_label
from arpm_bench.report.sections.scores import score_table
from arpm_bench.report.sections.statistics import ranking_of
from arpm_bench.report.wording import counted
from arpm_bench.results.tables import Results

TimePart = Literal["fitting", "prediction", "total"]

_LEVEL = 0.02
"""Heights that differ by this share of their range look the same."""


def time_charts(results: Results, part: TimePart | None = None) -> list[CaptionedChart]:
    """Chart each method's score against its time. By default fitting and prediction are apart, if known.

    Where the published rivals come with times, the default is the whole leaderboard's Elo against those.
    """
    control = results.record.config.control
    if part is None and (charts := elo_time_charts(results.leaderboard, training_seconds(results), control)):
        return charts
    heights, y_label, better = _standing(results)
    scores = results.wide()[list(heights)].dropna()
    seconds = _seconds(results.times[results.times["dataset"].isin(scores.index)]).reindex(list(heights))
    parts = [part] if part else ["fitting", "prediction"]
    if not part and not (seconds[parts] > 0).all(axis=None):
        parts = ["total"]
    seconds = seconds[(seconds[parts] > 0).all(axis="columns")]
    if len(seconds) < 2:
        return []
    series, tied = [], _tied(pd.Series(heights)[seconds.index])
    for name in parts:
        # A line leads from a method's first dot to its second, but the lines of tied methods are one.
        named = seconds.index if name == parts[0] else tied
        dots = [
            Dot(float(x), heights[method], method if method in named else "", marked=method == control)
            for method, x in seconds[name].items()
        ]
        series.append(Series(name if len(parts) > 1 else "", tuple(dots)))
    what = "computing" if len(parts) > 1 or parts == ["total"] else parts[0]
    chart = Scatter(f"Seconds of {what}", y_label, tuple(series), log_x=True, front=better, joined=True)
    tuning = "" if parts == ["prediction"] else ", tuning included"
    sets = counted(len(scores), "data set")
    shown = f"Result against processor time on {sets}{tuning}."
    if len(scores) < len(results.wide().dropna(how="all")):
        shown = f"Mean rank against processor time{tuning}. The times are of the {sets} with no missing cell."
    caption = f"{shown} A dashed line is the Pareto front: the best result to be had within that time."
    return [CaptionedChart("time", caption, chart)]


def _tied(heights: pd.Series) -> pd.Index:
    """Name the methods that would be drawn level with another."""
    ordered = heights.sort_values()
    gaps = pd.concat([ordered.diff(), -ordered.diff(-1)], axis="columns").min(axis="columns")
    return ordered.index[gaps <= _LEVEL * (heights.max() - heights.min())]


def _standing(results: Results) -> tuple[dict[str, float], str, Literal["higher", "lower"]]:
    """Give one figure for each method, its name, and its better side.

    It is the score, or the mean score, where that has a meaning and no cell is missing. Else it is the rank.
    """
    metric = results.record.main_metrics[0]
    better: Literal["higher", "lower"] = "higher" if metric.higher_is_better else "lower"
    scores = results.wide().dropna(how="all").dropna(axis="columns", how="all")
    if len(scores) == 1:
        metric = results.metric_of(scores.index[0])
        return scores.iloc[0].to_dict(), axis_label(metric), "higher" if metric.higher_is_better else "lower"
    if score_table(results).means and scores.notna().all(axis=None):
        return scores.mean().to_dict(), axis_label(metric, "Mean"), better
    ranking = ranking_of(results)
    return ranking.mean_ranks if ranking else {}, "Mean rank (1 is best)", "lower"


def _seconds(times: pd.DataFrame) -> pd.DataFrame:
    """Sum each method's time, in a column for each part. A part that some cell did not time is NaN."""
    by_method = times.groupby("method")
    total = by_method["seconds"].sum()
    prediction = by_method["predict_seconds"].agg(lambda seconds: seconds.sum(skipna=False))
    return pd.DataFrame({"fitting": total - prediction, "prediction": prediction, "total": total})
