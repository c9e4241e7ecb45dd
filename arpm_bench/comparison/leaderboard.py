"""The leaderboard: every method's Elo, mean rank, win rate and improvability over the data sets."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arpm_bench.comparison import elo
from arpm_bench.comparison.long_table import contenders, errors, merit, wide

COLUMNS = {
    "method": str,
    "source": str,
    "elo": float,
    "elo_low": float,
    "elo_high": float,
    "mean_rank": float,
    "win_rate": float,
    "improvability": float,
    "datasets": int,
    "imputed": int,
}
_INTERVAL = (0.025, 0.975)
_ROUNDING = 1e-11
"""A measured figure ties with those within this share of its size. A published one is taken as printed."""
_DECIMALS = 6
"""Of a rating. Beyond them, methods with equal records would differ by rounding error."""


@dataclass(frozen=True)
class Place:
    """Where one method stands. Intervals and comparisons are at 95%, over resamples of the data sets."""

    place: int
    of: int
    best: int
    worst: int
    beats: tuple[str, ...]
    """Each of these three lists has the nearest in Elo first."""
    ties: tuple[str, ...]
    loses_to: tuple[str, ...]


def leaderboard(long: pd.DataFrame, anchor: str | None = None) -> pd.DataFrame:
    """Rate the methods of a long table, best first.

    A cell that failed takes the last place on its data set. A cell without a row plays no games.

    Parameters
    ----------
    long : DataFrame
        As `long_table` makes it.
    anchor : str, optional
        The method whose Elo is 1,000. If it is not in the table, the mean is.

    Returns
    -------
    DataFrame
        Empty if no data set has two methods. With one data set there are no intervals.

    Examples
    --------
    >>> from arpm_bench.comparison.long_table import Scale, Score, long_table
    >>> rmse = Scale("rmse", sign=-1, perfect=0)
    >>> long = long_table([Score("yacht", "Ridge", 4.0, rmse), Score("yacht", "Mine", 1.0, rmse)])
    >>> leaderboard(long)[["method", "mean_rank", "improvability"]].values.tolist()
    [['Mine', 1.0, 0.0], ['Ridge', 2.0, 0.75]]
    """
    rows = _playing(long)
    if rows.empty:
        return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)
    won = _wins(rows)
    plays = ~np.isnan(won.to_numpy())
    players = plays.sum(axis=1, keepdims=True)
    ratings, samples = _ratings(won, anchor)
    low, high = np.quantile(samples, _INTERVAL, axis=0) if len(won) > 1 else (math.nan, math.nan)
    by_method = rows.groupby("method", sort=False)
    table = pd.DataFrame(
        {
            "method": won.columns,
            "source": by_method["source"].first().to_numpy(),
            "elo": ratings.to_numpy(),
            "elo_low": low,
            "elo_high": high,
            "mean_rank": np.nanmean(players - won.to_numpy(), axis=0),
            "win_rate": np.nansum(won, axis=0) / (plays * (players - 1)).sum(axis=0),
            "improvability": _improvability(rows),
            "datasets": plays.sum(axis=0),
            "imputed": by_method["imputed"].sum().to_numpy(),
        }
    )
    return table.astype(COLUMNS).sort_values("elo", ascending=False, kind="stable", ignore_index=True)


def place_of(long: pd.DataFrame, method: str) -> Place | None:
    """Place one method on the leaderboard, or give None if it plays no games.

    With one data set nothing can be told from luck, so the method ties with all.
    """
    rows = _playing(long)
    if not rows["method"].eq(method).any():
        return None
    won = _wins(rows)
    ratings, samples = _ratings(won, None)
    place = 1 + int((ratings > ratings[method]).sum())
    nearest_first = (ratings - ratings[method]).abs().drop(method).sort_values(kind="stable").index
    if len(won) == 1:
        return Place(place, len(ratings), 1, len(ratings), (), tuple(nearest_first), ())
    leads = -samples[nearest_first].sub(samples[method], axis="index")
    low, high = np.quantile(leads, _INTERVAL, axis=0)
    best, worst = np.quantile(1 + (leads < 0).sum(axis="columns"), _INTERVAL, method="nearest")
    return Place(
        place=place,
        of=len(ratings),
        best=min(int(best), place),
        worst=max(int(worst), place),
        beats=tuple(nearest_first[low > 0]),
        ties=tuple(nearest_first[(low <= 0) & (high >= 0)]),
        loses_to=tuple(nearest_first[high < 0]),
    )


def elo_samples(long: pd.DataFrame, anchor: str | None = None) -> pd.DataFrame:
    """Give the ratings from which the leaderboard takes its intervals: resamples x methods."""
    rows = _playing(long)
    return pd.DataFrame() if rows.empty else _ratings(_wins(rows), anchor)[1]


def _playing(long: pd.DataFrame) -> pd.DataFrame:
    """Keep the contenders on each data set that has two of them, and a figure for at least one."""
    rows = contenders(long)
    figures = rows.groupby("dataset")["figure"]
    return rows[(figures.transform("size") > 1) & (figures.transform("count") > 0)]


def _wins(rows: pd.DataFrame) -> pd.DataFrame:
    # Sorted, so that the order of the data sets cannot move an interval.
    merits = wide(rows, merit(rows)).sort_index()
    is_measured = rows["source"] == "measured"
    noise = wide(rows, _ROUNDING * rows["figure"].abs().fillna(0) * is_measured).sort_index()
    return pd.DataFrame(elo.wins(merits.to_numpy(), noise.to_numpy()), merits.index, merits.columns)


def _ratings(won: pd.DataFrame, anchor: str | None) -> tuple[pd.Series, pd.DataFrame]:
    """Give the ratings and their resamples. An anchor shifts all alike, so that it keeps an interval."""
    ratings = pd.Series(elo.ratings(won.to_numpy()), won.columns)
    samples = pd.DataFrame(elo.resampled_ratings(won.to_numpy()), columns=won.columns)
    shift = elo.MEAN_RATING - ratings[anchor] if anchor in ratings.index else 0.0
    return (ratings + shift).round(_DECIMALS), (samples + shift).round(_DECIMALS)


def _improvability(rows: pd.DataFrame) -> np.ndarray:
    """Average 1 - best error / own error. A failed cell counts as 1, and a perfect figure as 0."""
    own = errors(rows)
    best = own.groupby(rows["dataset"]).transform("min")
    shares = (1 - best / own).mask(own == 0, 0.0).mask(rows["figure"].isna(), 1.0)
    has_no_errors = rows["perfect"].isna().groupby(rows["method"], sort=False).any()
    return np.asarray(shares.groupby(rows["method"], sort=False).mean().mask(has_no_errors))
