"""The chart of Elo against training time, for a leaderboard whose published columns come with times."""

from collections.abc import Mapping

import pandas as pd

from arpm_bench.report.plots.charts import CaptionedChart, Dot, Scatter, Series


def elo_time_charts(
    board: pd.DataFrame, seconds: Mapping[str, float], marked: str | None = None
) -> list[CaptionedChart]:
    """Chart the methods that have a time, and name those on the Pareto front and the marked one."""
    timed = board[board["method"].isin(seconds)]
    if (timed["source"] == "published").sum() < 2:
        return []
    dots = []
    least = float("inf")
    # The leaderboard has the best first, so a method is on the front if it is the quickest so far.
    for row in timed.itertuples():
        is_named = seconds[row.method] < least or row.method == marked
        least = min(least, seconds[row.method])
        dots.append(
            Dot(seconds[row.method], row.elo, row.method if is_named else "", marked=row.method == marked)
        )
    x_label = "Mean seconds of training (published times are from other machines)"
    chart = Scatter(x_label, "Elo", (Series("", tuple(dots)),), log_x=True, front="higher")
    caption = (
        "Elo against training time. The dashed line is the Pareto front: the best Elo to be had within that "
        "time. The published times are from other machines, so compare only their orders of magnitude."
    )
    return [CaptionedChart("time", caption, chart)]
