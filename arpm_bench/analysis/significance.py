"""Tests on paired values. Values that differ only by rounding error tie."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special, stats

from arpm_bench.comparison.interval import variance_of_mean

ALPHA = 0.05

Alternative = Literal["two-sided", "greater"]
Floats = NDArray[np.float64]

_RELATIVE_ERROR = 1e-11
_EXACT_SIGNS = 13
_EXACT_DISTINCT_SIGNS = 50
_EXACT_PAIRINGS = 9


def rounding_error(values: ArrayLike) -> Floats:
    """Give the most by which rounding may have moved each value."""
    return _RELATIVE_ERROR * np.abs(np.asarray(values, dtype=float))


def tied(values: ArrayLike, noise: ArrayLike | None = None) -> Floats:
    """Replace each run of values that differ only by rounding with its smallest, row by row.

    `noise` is the rounding error of each value, or of all. By default it is that of the row's largest.
    """
    values = np.asarray(values, dtype=float)
    if not np.isfinite(values).all():
        raise ValueError("Only finite values can be ranked.")
    if noise is None:
        noise = rounding_error(values).max(axis=-1, initial=0, keepdims=True)
    order = np.argsort(values)
    ascending = np.take_along_axis(values, order, axis=-1)
    slack = np.take_along_axis(np.broadcast_to(noise, values.shape), order, axis=-1)
    slack[..., 1:] = np.maximum(slack[..., 1:], slack[..., :-1])
    starts = np.diff(ascending, prepend=-np.inf) > slack
    smallest = np.maximum.accumulate(np.where(starts, ascending, -np.inf), axis=-1)
    merged = np.empty_like(values)
    np.put_along_axis(merged, order, smallest, axis=-1)
    return merged


def differences(first: ArrayLike, second: ArrayLike) -> Floats:
    """first - second, such that 0.3 - 0.2 equals 0.2 - 0.1, and 0.1 + 0.2 - 0.3 is zero.

    Either may be a table with a row for each comparison.
    """
    raw = np.subtract(first, second, dtype=float)
    noise = np.maximum(rounding_error(first), rounding_error(second))
    is_real = np.abs(raw) > noise
    return np.sign(raw) * tied(np.abs(raw) * is_real, noise * is_real)


def wilcoxon(gaps: Floats, alternative: Alternative = "two-sided") -> tuple[float, float]:
    """The smaller rank sum T, and p. The ranks of zeros are split between the sides (Demšar 2006)."""
    (statistic,), (p,) = wilcoxon_by_row(gaps[None], alternative)
    return float(statistic), float(p)


def wilcoxon_by_row(gaps: Floats, alternative: Alternative = "two-sided") -> tuple[Floats, Floats]:
    """Wilcoxon's T and p for each row of gaps: (comparisons, n).

    As in SciPy, p is exact up to n = 13, or up to 50 without ties and zeros. Beyond that it is normal.
    """
    n = gaps.shape[1]
    sizes = np.abs(gaps)
    ranks = stats.rankdata(sizes, axis=1)
    signed = np.sign(gaps) * ranks
    statistics = (ranks.sum(axis=1) - np.abs(signed.sum(axis=1))) / 2
    distinct = np.diff(np.sort(sizes), prepend=0).all(axis=1)
    exact = np.where(distinct, n <= _EXACT_DISTINCT_SIGNS, n <= _EXACT_SIGNS)
    z = signed.sum(axis=1) / np.sqrt(np.square(ranks).sum(axis=1).clip(min=1))
    p = special.ndtr(-z) if alternative == "greater" else 2 * special.ndtr(-np.abs(z))
    p[exact] = [_exact_p(row, alternative) for row in signed[exact]]
    p[~gaps.any(axis=1)] = 1
    return statistics, p


def _exact_p(signed: Floats, alternative: Alternative) -> float:
    """The chance of so extreme a sum of the positive ranks, if each sign were the toss of a coin."""
    doubled = np.rint(2 * signed).astype(int)  # Tied ranks can end in a half.
    chances = _chances_of_sums(tuple(np.sort(np.abs(doubled)).tolist()))
    observed = doubled[doubled > 0].sum()
    at_least = float(chances[observed:].sum())
    at_most = float(chances[: observed + 1].sum())
    return at_least if alternative == "greater" else min(1.0, 2 * min(at_least, at_most))


@lru_cache(maxsize=1024)
def _chances_of_sums(terms: tuple[int, ...]) -> Floats:
    """The chance of each sum from 0 up, if a coin decides whether each term counts.

    (1, 2, 2) -> 1/8, 1/8, 2/8, 2/8, 1/8, 1/8
    """
    chances = np.zeros(sum(terms) + 1)
    chances[0] = 1
    for term in terms:
        chances = (chances + np.roll(chances, term)) / 2
    return chances


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def corrected_t(first: ArrayLike, second: ArrayLike, test_share: float) -> tuple[float, float]:
    """Nadeau and Bengio's t for scores on the same splits, and the one-sided p of first > second.

    `test_share` is test rows over training rows. Both results are NaN for a single split.
    """
    gaps = differences(first, second)
    if len(gaps) < 2:
        return math.nan, math.nan
    mean = float(gaps.mean())
    if np.ptp(gaps) == 0:
        t = math.copysign(math.inf, mean) if mean else 0.0
    else:
        t = mean / math.sqrt(variance_of_mean(gaps, test_share))
    return t, float(stats.t.sf(t, len(gaps) - 1))


def paired_t(first: ArrayLike, second: ArrayLike) -> float:
    """The two-sided p of the plain paired t-test, for pairs that are independent. NaN for a single pair."""
    _, p = corrected_t(first, second, test_share=0)
    return 2 * min(p, 1 - p)


def _ranks(values: ArrayLike) -> Floats:
    """Rank values. One near zero may be a difference of scores, with the rounding error of a typical one."""
    noise = rounding_error(values)
    return np.asarray(stats.rankdata(tied(values, np.maximum(noise, np.median(noise)))))


def spearman(first: ArrayLike, second: ArrayLike) -> tuple[float, float]:
    """Rho and its two-sided p, exact for up to nine pairs. NaN where it is undefined."""
    if not np.isfinite(np.append(first, second)).all():
        return math.nan, math.nan
    x = _ranks(first)
    y = _ranks(second)
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return math.nan, math.nan
    rho, p = map(float, stats.spearmanr(x, y))
    if len(x) > _EXACT_PAIRINGS:
        # The t approximation gives 0 at rho = 1, below what any pairing can reach.
        return rho, max(p, math.exp(math.log(2) - math.lgamma(len(x) + 1)))
    test = stats.permutation_test(
        (x,), lambda ranks, axis: ranks @ y, permutation_type="pairings", n_resamples=np.inf, batch=50_000
    )
    return rho, float(test.pvalue)
