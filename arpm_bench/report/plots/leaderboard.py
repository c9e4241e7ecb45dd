"""Charts of who wins, and by how much: the leaderboard, the ranks and the margins."""

import math

import pandas as pd

from arpm_bench.analysis.ranking import Ranking
from arpm_bench.comparison.margins import Margin
from arpm_bench.report.plots.charts import CaptionedChart, Estimate, Intervals, RankDiagram
from arpm_bench.report.sections.leaderboard import (
    GAP,
    has_intervals,
    has_leaderboard,
    places_on,
    shown_places,
)
from arpm_bench.report.sections.margins import defined_margins, unit_in_words
from arpm_bench.report.sections.statistics import best_first
from arpm_bench.report.wording import counted
from arpm_bench.results.tables import Results

_MOST_LINES = 20
_MOST_RANKS = 40
"""With more methods than this, the lines of a critical-difference diagram cannot be told apart."""


def leaderboard_chart(
    board: pd.DataFrame, marked: str | None = None, title: str = "", most: int | None = _MOST_LINES
) -> CaptionedChart:
    """Chart the Elo of a leaderboard's first `most` methods, and of the marked one among its neighbours."""
    rows = list(board.itertuples())
    places = places_on(board)
    shown = shown_places(board, marked, most)
    has_both_sources = board["source"].nunique() > 1
    estimates = []
    for index in shown:
        if index is None:
            estimates.append(Estimate(GAP))
            continue
        row = rows[index]
        is_printed = has_both_sources and row.source == "published"
        measured, published = (math.nan, row.elo) if is_printed else (row.elo, math.nan)
        label = f"{places[index]}. {row.method}" if None in shown else row.method
        estimates.append(
            Estimate(label, measured, published, row.elo_low, row.elo_high, row.method == marked)
        )
    caption = f"Elo of {counted(len(board), 'method')}"
    if has_intervals(board):
        caption += ", with 95% intervals from resampling the data sets"
    return CaptionedChart("leaderboard", f"{caption}.", Intervals("Elo", tuple(estimates), title))


def leaderboard_charts(results: Results) -> list[CaptionedChart]:
    board, control = results.leaderboard, results.record.config.control
    return [leaderboard_chart(board, control)] if has_leaderboard(results) else []


def rank_charts(ranking: Ranking | None) -> list[CaptionedChart]:
    """Chart the mean ranks, if they have a critical difference."""
    if ranking is None or ranking.all_tied or math.isnan(ranking.nemenyi_cd):
        return []
    if len(ranking.mean_ranks) > _MOST_RANKS:
        return []
    caption = (
        f"Mean ranks over {counted(ranking.n, 'data set')}; 1 is best. A bar joins methods that are within "
        "Nemenyi's critical difference (CD) of each other."
    )
    chart = RankDiagram(tuple(best_first(ranking)), ranking.nemenyi_cd, ranking.control)
    return [CaptionedChart("ranks", caption, chart)]


def margin_charts(results: Results) -> list[CaptionedChart]:
    """Chart the published margins against the measured ones. Of many, those nearest to zero are shown."""
    margins = defined_margins(results)
    control = results.record.config.control
    if all(math.isnan(margin.low) for margin in margins):
        return []
    nearest = sorted(margins, key=lambda margin: abs(margin.measured))[:_MOST_LINES]
    estimates = [_estimate(margin) for margin in sorted(nearest, key=lambda margin: margin.measured)]
    unit = "% of the rival's error" if margins[0].relative else "points"
    chart = Intervals(f"Margin of {control} ({unit})", tuple(estimates), zero_line=True)
    rivals = "each rival" if len(nearest) == len(margins) else f"the nearest {len(nearest)} rivals"
    caption = f"How much better {control} is than {rivals}, {unit_in_words(margins[0].relative)}."
    return [CaptionedChart("margins", f"{caption} A line is the 95% interval of a measured margin.", chart)]


def _estimate(margin: Margin) -> Estimate:
    scale = 100 if margin.relative else 1
    figures = (scale * figure for figure in (margin.measured, margin.published, margin.low, margin.high))
    measured, published, low, high = figures
    label = f"{margin.rival} (as printed)" if margin.rival in margin.printed else margin.rival
    return Estimate(label, measured, published, low, high)
