"""When a repair clearly improves a rival. benchmarks/weak_rivals.py measures the rule."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from arpm_bench.results.cells import Cell

_LEVEL = 0.01
"""One-sided. A paper has several rivals, and a small hold-out makes a search noisy."""
_LEAST_POINTS = 1.0
_LEAST_SHARE = 0.05
"""Of the rival's error. A smaller gain does not matter, however sure it is."""


@dataclass(frozen=True)
class Gain:
    """How much better a rival is with its repairs, as a mean over the data sets."""

    size: float
    relative: bool
    """Whether that is a share of the rival's error. Else it is in points."""
    is_clear: bool


def gain_of(pairs: Sequence[tuple[Cell, Cell]], relative: bool) -> Gain:
    """Judge a repair from each data set's cell before and after it.

    The gain is clear if it is large enough, and either the folds or the data sets show it. The folds can
    show a gain that lies in one data set, and the data sets one for which there are no folds to compare.
    """
    each = [_gain_and_variance(before, after, relative) for before, after in pairs]
    gains, variances = np.array([one for one in each if math.isfinite(one[0])]).reshape(-1, 2).T
    if not len(gains):
        return Gain(math.nan, relative, is_clear=False)
    size = float(gains.mean())
    by_folds = math.sqrt(variances.sum()) / len(gains)
    freedom = sum(len(before.folds) - 1 for before, _ in pairs)
    shown = _is_above_zero(size, by_folds, freedom if freedom else math.inf)
    if len(gains) > 1:
        shown |= _is_above_zero(size, gains.std(ddof=1) / math.sqrt(len(gains)), len(gains) - 1)
    return Gain(size, relative, shown and size >= (_LEAST_SHARE if relative else _LEAST_POINTS))


def _is_above_zero(mean: float, standard_error: float, freedom: float) -> bool:
    return bool(mean > special.stdtrit(freedom, 1 - _LEVEL) * standard_error)


def _gain_and_variance(before: Cell, after: Cell, relative: bool) -> tuple[float, float]:
    """Give the gain on one data set, and its variance by Nadeau and Bengio's correction. NaN if unknown."""
    metric, splits = before.metric, before.splits
    if not (metric and splits and before.status == after.status == "ok"):
        return math.nan, math.nan
    old, new = (np.array([fold.score for fold in cell.folds]) for cell in (before, after))
    unit = 1.0
    if relative:
        unit = abs(old.mean()) if metric.perfect is None else metric.error(old.mean())
    if not unit:
        return math.nan, math.nan
    gains = metric.sign * (new - old) / unit
    variance = math.nan
    if splits.test_share is not None and len(gains) > 1:
        variance = gains.var(ddof=1) * (1 / len(gains) + splits.test_share)
    elif metric.binomial:
        # As if the two were scored on other rows, which overstates it.
        shares = np.array([old.mean(), new.mean()])
        variance = (shares * (100 - shares)).sum() / splits.scored_rows / unit**2
    return float(gains.mean()), float(variance)
