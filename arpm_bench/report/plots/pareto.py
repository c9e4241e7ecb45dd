"""The chart of Elo against training time, for a leaderboard whose published columns come with times."""

from collections.abc import Mapping

import pandas as pd

from arpm_bench.report.plots.charts import CaptionedChart, Dot, Scatter, Series


def elo_time_charts(
    board: pd.DataFrame, seconds: Mapping[str, float], marked: str | None = None
) -> list[CaptionedChart]:
    """Chart the methods that have a time, and name the marked one and the two ends of the Pareto front."""
    timed = board[board["method"].isin(seconds)]
    if (timed["source"] == "published").sum() < 2:
        return []
    times = timed["method"].map(seconds)
    # The leaderboard has the best first, so a method is on the front if it is the quickest so far.
    front = [method for method in timed["method"][times == times.cummin()] if method != marked]
    named = {marked, *front[:1], *front[-1:]}
    dots = [
        Dot(
            seconds[row.method],
            row.elo,
            row.method if row.method in named else "",
            marked=row.method == marked,
        )
        for row in timed.itertuples()
    ]
    x_label = "Mean seconds of training (published times are from other machines)"
    chart = Scatter(x_label, "Elo", (Series("", tuple(dots)),), log_x=True, front="higher")
    caption = (
        "Elo against training time. The dashed line is the Pareto front: the best Elo to be had within that "
        "time. The published times are from other machines, so compare only their orders of magnitude."
    )
    return [CaptionedChart("time", caption, chart)]
