"""The leaderboard: every method's Elo, mean rank, win rate and improvability over the data sets."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from arpm_bench.comparison import elo
from arpm_bench.comparison.panel import ROUNDING, Floats, Mask, Panel, mean_of_present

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
LEAST_FOR_A_WIN = 6
"""On fewer data sets, one of two equal methods wins them all more than one time in twenty."""
_TAIL = 0.025
_INTERVAL = (_TAIL, 1 - _TAIL)
_DECIMALS = 6
"""Of a rating. Beyond them, methods with equal records would differ by rounding error."""


@dataclass(frozen=True)
class Place:
    """Where one method stands. Intervals and comparisons are at 95%."""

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
    panel = _playing(long)
    if not panel.methods:
        return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)
    won = _wins(panel)
    plays = ~np.isnan(won)
    players = plays.sum(axis=1, keepdims=True)
    ratings, samples = _ratings(panel, won, anchor)
    low, high = np.quantile(samples, _INTERVAL, axis=0) if len(won) > 1 else (math.nan, math.nan)
    # A resample lacks some data sets, so its order is cleaner, and that can carry an end method further out.
    low, high = np.minimum(low, ratings), np.maximum(high, ratings)
    table = pd.DataFrame(
        {
            "method": panel.methods,
            "source": ["measured" if was_run else "published" for was_run in panel.was_run],
            "elo": ratings,
            "elo_low": low,
            "elo_high": high,
            "mean_rank": mean_of_present(players - won, axis=0),
            "win_rate": np.nansum(won, axis=0) / (plays * (players - 1)).sum(axis=0),
            "improvability": _improvability(panel),
            "datasets": plays.sum(axis=0),
            "imputed": panel.imputed.sum(axis=0),
        }
    )
    return table.sort_values("elo", ascending=False, kind="stable", ignore_index=True)


def place_of(long: pd.DataFrame, method: str) -> Place | None:
    """Place one method on the leaderboard, or give None if it plays no games.

    It beats a rival if its Elo is clearly the higher over resamples of the data sets, and it also wins their
    own games clearly: resamples of a few data sets are too alike to be trusted alone.
    On fewer than `LEAST_FOR_A_WIN` data sets it ties with all, and could have any place.

    This counts wins alone, which needs no errors and lets a failure count. A margin weighs their sizes. Its
    t-test cannot serve here: it sets two equal methods apart whenever a few gaps happen to be alike.
    """
    panel = _playing(long)
    if method not in panel.methods:
        return None
    ours = panel.methods.index(method)
    won = _wins(panel)
    ratings, samples = _ratings(panel, won, None)
    place = 1 + int((ratings > ratings[ours]).sum())
    others = [other for other in np.argsort(np.abs(ratings - ratings[ours]), kind="stable") if other != ours]
    nearest_first = np.array(panel.methods, dtype=object)[others]
    if len(panel.datasets) < LEAST_FOR_A_WIN:
        return Place(place, len(ratings), 1, len(ratings), (), tuple(nearest_first), ())
    leads = samples[:, [ours]] - samples[:, others]
    low, high = np.quantile(leads, _INTERVAL, axis=0)
    best = np.quantile(1 + (leads < 0).sum(axis=1), _TAIL, method="nearest")
    worst = np.quantile(1 + (leads <= 0).sum(axis=1), 1 - _TAIL, method="nearest")
    wins = np.sum(won[:, [ours]] > won[:, others], axis=0)
    losses = np.sum(won[:, [ours]] < won[:, others], axis=0)
    beats = (low > 0) & _is_beyond_luck(wins, losses)
    loses = (high < 0) & _is_beyond_luck(losses, wins)
    # A rival that only the resamples set apart could still be on the other side.
    best = min(best, place - np.sum((high < 0) & ~loses))
    worst = max(worst, place + np.sum((low > 0) & ~beats))
    return Place(
        place=place,
        of=len(ratings),
        best=max(int(best), 1),
        worst=min(int(worst), len(ratings)),
        beats=tuple(nearest_first[beats]),
        ties=tuple(nearest_first[~beats & ~loses]),
        loses_to=tuple(nearest_first[loses]),
    )


def _is_beyond_luck(wins: Floats, losses: Floats) -> Mask:
    """Apply the exact sign test to the games against each rival."""
    return np.asarray(special.bdtr(losses, wins + losses, 0.5) < _TAIL)


def _playing(long: pd.DataFrame) -> Panel:
    """Keep each data set that has two methods and a figure for at least one, and the methods on those."""
    panel = Panel.of(long)
    present = ~np.isnan(panel.standing)
    has_games = (present.sum(axis=1) > 1) & np.isfinite(panel.standing).any(axis=1)
    # Sorted, so that the order of the data sets cannot move an interval.
    rows = [row for row in np.argsort(panel.datasets) if has_games[row]]
    columns = np.flatnonzero(present[rows].any(axis=0))
    cells = np.ix_(rows, columns)
    return replace(
        panel,
        datasets=panel.datasets[rows],
        methods=[panel.methods[column] for column in columns],
        measured=panel.measured[cells],
        published=panel.published[cells],
        tolerances=panel.tolerances[cells],
        imputed=panel.imputed[cells],
        perfect=panel.perfect[rows],
    )


def _wins(panel: Panel) -> Floats:
    """Count the wins. Rounding error cannot decide a measured figure's game; a printed one is as it is."""
    noise = ROUNDING * np.abs(np.nan_to_num(panel.measured, neginf=0))
    return elo.wins(panel.standing, noise)


def _ratings(panel: Panel, won: Floats, anchor: str | None) -> tuple[Floats, Floats]:
    """Give the ratings and their resamples. An anchor shifts all alike, so that it keeps an interval."""
    ratings, samples = elo.ratings(won), elo.resampled_ratings(won)
    shift = elo.MEAN_RATING - ratings[panel.methods.index(anchor)] if anchor in panel.methods else 0.0
    return (ratings + shift).round(_DECIMALS), (samples + shift).round(_DECIMALS)


def _improvability(panel: Panel) -> Floats:
    """Average 1 - best error / own error. A failed cell counts as 1, and a perfect figure as 0."""
    own = panel.errors(panel.standing)
    best = np.fmin.reduce(own, axis=1, keepdims=True)
    shares = 1 - np.divide(best, own, out=np.ones_like(own), where=own != 0)
    has_no_errors = (np.isnan(panel.perfect) & ~np.isnan(panel.standing)).any(axis=0)
    return np.where(has_no_errors, math.nan, mean_of_present(shares, axis=0))
