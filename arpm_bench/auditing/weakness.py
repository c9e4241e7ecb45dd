"""When a repair clearly improves a rival. benchmarks/weak_rivals.py measures the rule."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from arpm_bench.analysis.significance import paired_t
from arpm_bench.results.cells import Cell

_LEVEL = 0.01
"""One-sided. A paper has several rivals, and a small hold-out makes a search noisy."""


@dataclass(frozen=True)
class Gain:
    """How much better a rival is with its repairs, as a mean over the data sets."""

    size: float
    """In the unit of a margin. NaN if no data set has a figure both before and after."""
    revives: bool
    """Whether it fails somewhere as configured, but not with its repairs, and nowhere the other way round."""
    is_clear: bool


def gain_of(pairs: Sequence[tuple[Cell, Cell]], relative: bool) -> Gain:
    """Judge a repair from each data set's cell before and after it.

    The gain is clear if it is large enough, and either the folds or the data sets show it. The folds can
    show a gain that lies in one data set, and the data sets one for which there are no folds to compare.
    """
    statuses = {(before.status, after.status) for before, after in pairs}
    revives = ("failed", "ok") in statuses and ("ok", "failed") not in statuses
    each = [_gain_and_variance(before, after, relative) for before, after in pairs]
    gains, variances = np.array([one for one in each if math.isfinite(one[0])]).reshape(-1, 2).T
    if not len(gains):
        return Gain(math.nan, revives, is_clear=revives)
    size = float(gains.mean())
    standard_error = math.sqrt(variances.sum()) / len(gains)
    freedom = sum(max(len(before.folds) - 1, 0) for before, _ in pairs) or math.inf
    by_folds = size > special.stdtrit(freedom, 1 - _LEVEL) * standard_error
    by_datasets = paired_t(gains, np.zeros(len(gains))) < 2 * _LEVEL
    is_sure = bool(by_folds or by_datasets)
    return Gain(size, revives, revives or (is_sure and size >= least_that_matters(relative)))


def least_that_matters(relative: bool) -> float:
    """Give the least difference that matters, however sure a smaller one is: a point, or 5% of the error."""
    return 0.05 if relative else 1.0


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
