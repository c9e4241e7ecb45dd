"""The leaderboard in words."""

import math
from typing import Any

import pandas as pd

from arpm_bench.report.document import Block, Section, Styled, TextTable
from arpm_bench.report.wording import counted, listed, number
from arpm_bench.results.tables import Results

_NEIGHBOURS = 2
"""On either side of a marked method."""
GAP = "..."


def shown_places(board: pd.DataFrame, marked: str | None, most: int | None) -> list[int | None]:
    """Choose the rows to show, from 0: the first `most`, and the marked method among its neighbours.

    None stands for rows that are left out.
    """
    if most is None or len(board) <= most + 2:
        return list(range(len(board)))
    methods, places = list(board["method"]), set(range(most))
    if marked in methods:
        own = methods.index(marked)
        places |= set(range(own - _NEIGHBOURS, own + _NEIGHBOURS + 1))
    shown: list[int | None] = []
    for place in range(len(board)):
        if place in places:
            shown.append(place)
        elif shown[-1] is not None:
            shown.append(None)
    return shown


def places_on(board: pd.DataFrame) -> list[int]:
    """Number the rows from 1. Methods with equal ratings share the better place."""
    return [int(place) for place in board["elo"].rank(method="min", ascending=False)]


def has_intervals(board: pd.DataFrame) -> bool:
    """Whether resampling moved any rating. It cannot with one data set, or if all give one order."""
    return bool((board["elo_high"] - board["elo_low"] >= 1).any())


def leaderboard_table(board: pd.DataFrame, marked: str | None = None, most: int | None = None) -> TextTable:
    """Tabulate a leaderboard, without the columns that say nothing. The marked method is bold."""
    rows = list(board.itertuples())
    columns = {
        "Place": [str(place) for place in places_on(board)],
        "Method": [row.method for row in rows],
        "Elo": [number(row.elo, 0) for row in rows],
    }
    if has_intervals(board):
        columns["95% interval"] = [_interval(row.elo_low, row.elo_high) for row in rows]
    columns["Mean rank"] = [number(row.mean_rank, 2) for row in rows]
    columns["Win rate"] = [_percent(row.win_rate, 0) for row in rows]
    if board["improvability"].notna().any():
        columns["Improvability"] = [_percent(row.improvability, 1) for row in rows]
    if board["datasets"].nunique() > 1:
        columns["Sets"] = [str(row.datasets) for row in rows]
    if board["imputed"].any():
        columns["Imputed"] = [str(row.imputed) for row in rows]
    if board["source"].nunique() > 1:
        columns["Method"] = [_with_source(row) for row in rows]
    lines: list[list[Styled | str]] = []
    for place in shown_places(board, marked, most):
        if place is None:
            lines.append([GAP, *[""] * (len(columns) - 1)])
        else:
            lines.append([Styled(texts[place], rows[place].method == marked) for texts in columns.values()])
    return TextTable(list(columns), lines, "rl".ljust(len(columns), "r"), name_column=1)


def leaderboard_legend(board: pd.DataFrame) -> str:
    """Say what the columns of `leaderboard_table` are."""
    parts = ["A lead of 400 in Elo means odds of 10 to 1 of winning on a data set."]
    if board["datasets"].max() > 1 and not has_intervals(board):
        parts.append("All data sets give one order, so resampling them gives no interval.")
    if board["improvability"].notna().any():
        parts.append("Improvability is the share of a method's error that each set's best method avoids.")
    if board["source"].nunique() > 1:
        parts.append("* marks what this run measured; the other figures are as published.")
    imputed = set(board["source"][board["imputed"] > 0])
    meanings = {"measured": "failed, and take last place", "published": "their authors filled in"}
    if imputed:
        parts.append(f"Imputed counts cells that {', or that '.join(meanings[s] for s in sorted(imputed))}.")
    return " ".join(parts)


def leaderboard_blocks(board: pd.DataFrame, marked: str | None = None, most: int | None = 10) -> list[Block]:
    """Give the top of a leaderboard, and the marked method among its neighbours, with a legend.

    With `most=None` all methods are shown.
    """
    if board.empty:
        return []
    shown = [place for place in shown_places(board, marked, most) if place is not None]
    cut = f"{len(shown)} of {len(board)} methods are shown. " if len(shown) < len(board) else ""
    return [leaderboard_table(board, marked, most), cut + leaderboard_legend(board)]


def has_leaderboard(results: Results) -> bool:
    """Whether there is more to rank than one row of measured scores shows."""
    board = results.leaderboard
    return not board.empty and (board["datasets"].max() > 1 or has_printed_methods(results))


def has_printed_methods(results: Results) -> bool:
    """Whether some methods stand on the leaderboard as published."""
    return bool((results.leaderboard["source"] == "published").any())


def leaderboard_section(results: Results, most: int | None = None) -> Section:
    board, control = results.leaderboard, results.record.config.control
    return Section(
        "Leaderboard", leaderboard_blocks(board, control, most) if has_leaderboard(results) else []
    )


def leaderboard_headline(board: pd.DataFrame, marked: str | None) -> str:
    """Name the leader by Elo, and give the marked method's place."""
    places = dict(zip(board["method"], places_on(board), strict=True))
    leaders = [method for method, place in places.items() if place == 1]
    sets = counted(int(board["datasets"].max()), "data set")
    text = f"Highest Elo of {counted(len(board), 'method')} on {sets}: {listed(leaders, 4)}."
    if marked in places and marked not in leaders:
        return f"{text} {marked} is in place {places[marked]}."
    return text


def _with_source(row: Any) -> str:
    return f"{row.method} *" if row.source == "measured" else str(row.method)


def _interval(low: float, high: float) -> str:
    return f"{number(low, 0)} to {number(high, 0)}" if high > low else "-"


def _percent(share: float, decimals: int) -> str:
    return "-" if math.isnan(share) else f"{number(100 * share, decimals)}%"
