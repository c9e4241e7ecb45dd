"""Moved to `report.stats_folder`."""

from pathlib import Path

import pandas as pd

from arpm_bench.analysis.ranking import Ranking
from arpm_bench.comparison.leaderboard import leaderboard
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.report.stats_folder import write_stats


def write_ranking(scores: pd.DataFrame, ranking: Ranking, lower_is_better: bool, out: Path) -> list[Path]:
    scale = Scale("", -1 if lower_is_better else 1)
    long = long_table(Score(*key, figure, scale) for key, figure in scores.stack().dropna().items())
    return write_stats(long, ranking, leaderboard(long), out)
