"""Comparison of several methods over several data sets, after Demšar (2006)."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from arpm_bench.analysis.significance import ALPHA, differences, holm, rounding_error, tied, wilcoxon_by_row
from arpm_bench.comparison.panel import Panel, mean_of_present
from arpm_bench.errors import InputError, suggest
from arpm_bench.results.tables import Results


@dataclass(frozen=True)
class Pair:
    """Wins, ties and losses are those of `first`."""

    first: str
    second: str
    wins: int
    ties: int
    losses: int
    wilcoxon_t: float
    p: float
    p_holm: float


@dataclass(frozen=True)
class Ranking:
    n: int
    """Data sets on which every method has a score, or failed."""
    mean_ranks: dict[str, float]
    """In the order of the table; 1 is best."""
    control: str | None
    """If set, `pairs` test one-sidedly that it is better than each other method."""
    pairs: tuple[Pair, ...]
    all_tied: bool
    datasets_needed: int
    """The fewest data sets with which a pair can be significant after Holm's correction."""
    dropped_datasets: tuple[str, ...]
    dropped_methods: tuple[str, ...]
    friedman_chi2: float = math.nan
    """Without tie correction. This and the rest need three methods and two data sets."""
    friedman_p: float = math.nan
    friedman_chi2_tie_corrected: float = math.nan
    iman_davenport_f: float = math.nan
    iman_davenport_p: float = math.nan
    nemenyi_cd: float = math.nan
    failed: tuple[tuple[str, str], ...] = ()
    """The data set and method of each cell that failed, and so took the last place."""


def ranking_of_run(results: Results) -> Ranking | None:
    """Rank the methods that a run measured, or give None where it has under two methods or two data sets."""
    record, long = results.record, results.long
    table = merits(long[long["source"] == "measured"])
    table = table.reindex(index=list(record.datasets), columns=list(record.config.methods))
    if not can_rank(table):
        return None
    control = record.config.control
    ranking = rank_methods(table, control if control in complete_part(table) else None)
    return ranking if ranking.n > 1 else None


def merits(long: pd.DataFrame) -> pd.DataFrame:
    """Lay out a long table for `rank_methods`: higher is better, and a failed cell is minus infinity.

    Wilcoxon's test weighs differences across data sets. Where their units differ, each data set's figures
    are therefore divided by their mean error, or without a perfect figure by their mean size.
    """
    panel = Panel.of(long)
    values = panel.standing
    if panel.relative and (long["metric"].nunique() > 1 or long["sign"].nunique() > 1):
        sizes = mean_of_present(panel.error_sizes(values), axis=1)
        values = values / np.where(sizes > 0, sizes, 1)[:, None]
    return pd.DataFrame(values, panel.datasets, panel.methods)


def complete_part(table: pd.DataFrame) -> pd.DataFrame:
    """Leave out the methods that have no score, and then the data sets that lack a cell or have no score."""
    has_score = np.isfinite(table.to_numpy(dtype=float))
    return table.loc[has_score.any(axis=1), has_score.any(axis=0)].dropna()


def can_rank(table: pd.DataFrame) -> bool:
    rows, columns = complete_part(table).shape
    return rows >= 1 and columns >= 2


def rank_methods(table: pd.DataFrame, control: str | None = None) -> Ranking:
    """Rank and test a data set x method table of `merits`, in which NaN is a missing score."""
    if not can_rank(table):
        raise InputError(
            "there is nothing to compare: it takes two methods, and a data set with a score for every method."
        )
    whole = complete_part(table)
    methods = list(whole.columns)
    if control is not None and control not in methods:
        raise InputError(f'the control "{control}" is not a method with scores. {suggest(control, methods)}')
    scores = whole.to_numpy(dtype=float)
    has_failed = np.isinf(scores)
    scores = _with_failures_last(scores, has_failed)
    ranks = stats.rankdata(-tied(scores, rounding_error(scores)), axis=1)
    pairs = _compare_pairs(dict(zip(methods, scores.T, strict=True)), control)
    sides = 2 if control is None else 1
    ranking = Ranking(
        n=len(whole),
        mean_ranks=dict(zip(methods, ranks.mean(axis=0).tolist(), strict=True)),
        control=control,
        pairs=pairs,
        all_tied=not np.ptp(ranks, axis=1).any(),
        # The smallest p of the signed-rank test is sides / 2^n.
        datasets_needed=math.floor(math.log2(sides * len(pairs) / ALPHA)) + 1,
        dropped_datasets=tuple(name for name in table.index if name not in whole.index),
        dropped_methods=tuple(name for name in table.columns if name not in methods),
        failed=tuple((whole.index[row], methods[column]) for row, column in np.argwhere(has_failed)),
    )
    return _with_friedman(ranking, ranks) if len(methods) > 2 and len(whole) > 1 else ranking


def _with_failures_last(scores: np.ndarray, has_failed: np.ndarray) -> np.ndarray:
    """Give each failed cell a score that loses by more than any real one does."""
    real = np.where(has_failed, math.nan, scores)
    beyond_any_gap = 3 * np.nanmax(np.abs(real)) or 1
    return np.where(has_failed, np.nanmin(real, axis=1, keepdims=True) - beyond_any_gap, scores)


def nemenyi_cd(methods: int, datasets: int, alpha: float = ALPHA) -> float:
    """The gap in mean rank from which two methods differ significantly."""
    q = stats.studentized_range.ppf(1 - alpha, methods, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(methods * (methods + 1) / (6 * datasets)))


def _with_friedman(ranking: Ranking, ranks: np.ndarray) -> Ranking:
    n, k = ranks.shape
    # Rank sums are multiples of a half, so this form is exact where the data sets all agree.
    chi2 = 12 * float(np.sum((ranks.sum(axis=0) - n * (k + 1) / 2) ** 2)) / (n * k * (k + 1))
    if chi2 < n * (k - 1):
        f = (n - 1) * chi2 / (n * (k - 1) - chi2)
        p = float(stats.f.sf(f, k - 1, (k - 1) * (n - 1)))
    else:
        # F is infinite; the chance that n rankings agree is known exactly.
        f, p = math.inf, math.exp((1 - n) * math.lgamma(k + 1))
    corrected = 0.0 if ranking.all_tied else float(stats.friedmanchisquare(*ranks.T).statistic)
    return replace(
        ranking,
        friedman_chi2=chi2,
        friedman_p=float(stats.chi2.sf(chi2, k - 1)),
        friedman_chi2_tie_corrected=corrected,
        iman_davenport_f=f,
        iman_davenport_p=p,
        nemenyi_cd=nemenyi_cd(k, n),
    )


def _compare_pairs(scores: dict[str, np.ndarray], control: str | None) -> tuple[Pair, ...]:
    methods = list(scores)
    if control is None:
        rounds = [(first, methods[place + 1 :]) for place, first in enumerate(methods[:-1])]
    else:
        rounds = [(control, [other for other in methods if other != control])]
    tests: list[tuple[str, str, int, int, int, float, float]] = []
    for first, others in rounds:
        gaps = differences(scores[first], [scores[other] for other in others])
        wins, ties, losses = ((np.sign(gaps) == sign).sum(axis=1).tolist() for sign in (1, 0, -1))
        statistics, p = wilcoxon_by_row(gaps, "two-sided" if control is None else "greater")
        firsts = [first] * len(others)
        tests += zip(firsts, others, wins, ties, losses, statistics.tolist(), p.tolist(), strict=True)
    adjusted = holm([test[-1] for test in tests])
    return tuple(Pair(*test, p_holm) for test, p_holm in zip(tests, adjusted, strict=True))
