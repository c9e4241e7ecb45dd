"""Comparison of several methods over several data sets, after Demšar (2006)."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from arpm_bench.analysis.significance import ALPHA, differences, holm, tied, wilcoxon
from arpm_bench.errors import InputError, suggest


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
    """Data sets that have a score for every method."""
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


def complete_part(table: pd.DataFrame) -> pd.DataFrame:
    """Without the methods that have no score, and then the data sets that lack one."""
    return table.dropna(axis="columns", how="all").dropna()


def can_rank(table: pd.DataFrame) -> bool:
    rows, columns = complete_part(table).shape
    return rows >= 1 and columns >= 2


def rank_methods(table: pd.DataFrame, control: str | None = None, lower_is_better: bool = False) -> Ranking:
    """Ranks and tests for a data set x method table, in which NaN is a missing score."""
    if not can_rank(table):
        raise InputError(
            "there is nothing to compare: it takes two methods, and a data set with a score for every method."
        )
    whole = complete_part(table)
    methods = list(whole.columns)
    if control is not None and control not in methods:
        raise InputError(f'the control "{control}" is not a method with scores. {suggest(control, methods)}')
    scores = whole.to_numpy(dtype=float) * (-1 if lower_is_better else 1)
    merged = np.array([tied(row) for row in scores])
    ranks = stats.rankdata(-merged, axis=1)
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
    )
    return _with_friedman(ranking, ranks) if len(methods) > 2 and len(whole) > 1 else ranking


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
    if control is None:
        names = list(itertools.combinations(scores, 2))
    else:
        names = [(control, other) for other in scores if other != control]
    gaps = [differences(scores[first], scores[second]) for first, second in names]
    tests = [wilcoxon(gap, "two-sided" if control is None else "greater") for gap in gaps]
    adjusted = holm([p for _, p in tests])
    return tuple(
        Pair(*pair, int((gap > 0).sum()), int((gap == 0).sum()), int((gap < 0).sum()), *test, p_holm)
        for pair, gap, test, p_holm in zip(names, gaps, tests, adjusted, strict=True)
    )
