"""When a repair clearly improves a rival. benchmarks/weak_rivals.py measures the rule."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from arpm_bench.analysis.significance import paired_t
from arpm_bench.comparison.interval import variance_of_mean
from arpm_bench.comparison.panel import ROUNDING, Floats, are_far_apart, relative_leads, reported
from arpm_bench.results.cells import Cell

_LEVEL = 0.01
"""One-sided. A paper has several rivals, and a small hold-out makes a search noisy."""


@dataclass(frozen=True)
class Gain:
    """How much better a rival is with its repairs, as a mean over the data sets."""

    size: float
    """The margin of the repaired rival over the rival as configured. NaN if that is undefined."""
    revives: bool
    """Whether it fails somewhere as configured, but not with its repairs, and nowhere the other way round."""
    is_clear: bool
    capped: tuple[str, ...] = ()
    """The data sets on which the ratio of the two errors was capped."""


def gain_of(pairs: Sequence[tuple[Cell, Cell]], relative: bool, wrong_perfect: Collection[str] = ()) -> Gain:
    """Judge a repair from each data set's cell before and after it.

    The gain is clear if it is large enough, and either the folds or the data sets show it. The folds can
    show a gain that lies in one data set, and the data sets one for which there are no folds to compare.
    `wrong_perfect` names the metrics from whose `perfect` figure no error can be measured.
    """
    statuses = {(before.status, after.status) for before, after in pairs}
    revives = ("failed", "ok") in statuses and ("ok", "failed") not in statuses
    scored = [(before, after) for before, after in pairs if _has_figure(before) and _has_figure(after)]
    if not scored:
        return Gain(math.nan, revives, is_clear=revives)
    gains, variances = np.array([_gain_and_variance(before, after) for before, after in scored]).T
    capped: tuple[str, ...] = ()
    if relative:
        old, new = np.array([_errors(before, after, wrong_perfect) for before, after in scored]).T
        gains, variances = _as_relative(old, new, variances)
        capped = tuple(scored[row][0].dataset for row in np.flatnonzero(are_far_apart(new, old)))
    mean = float(gains.mean())
    if math.isnan(mean):
        return Gain(math.nan, revives, is_clear=revives)
    standard_error = math.sqrt(variances.sum()) / len(gains)
    freedom = sum(max(len(before.folds) - 1, 0) for before, _ in pairs) or math.inf
    by_folds = mean > special.stdtrit(freedom, 1 - _LEVEL) * standard_error
    by_datasets = paired_t(gains, np.zeros(len(gains))) < 2 * _LEVEL
    is_sure = bool(by_folds or by_datasets)
    size = reported(mean, relative)
    return Gain(size, revives, revives or (is_sure and size >= least_that_matters(relative)), capped)


def least_that_matters(relative: bool) -> float:
    """Give the least difference that matters, however sure a smaller one is: a point, or 5% of the error."""
    return 0.05 if relative else 1.0


def _scores(cell: Cell) -> Floats:
    return np.array([fold.score for fold in cell.folds])


def _has_figure(cell: Cell) -> bool:
    return cell.status == "ok" and bool(cell.folds) and bool(np.isfinite(_scores(cell)).all())


def _errors(before: Cell, after: Cell, wrong_perfect: Collection[str]) -> tuple[float, float]:
    """Give a data set's errors before and after. As in a margin, rounding error makes no difference."""
    metric = before.metric
    if metric is None or metric.name in wrong_perfect:
        return math.nan, math.nan
    old, new = _scores(before).mean(), _scores(after).mean()
    if math.isclose(old, new, rel_tol=ROUNDING):
        new = old
    return metric.error(old), metric.error(new)


def _gain_and_variance(before: Cell, after: Cell) -> tuple[float, float]:
    """Give the gain on one data set in the metric's unit, and its variance. NaN if unknown."""
    metric, splits = before.metric, before.splits
    if not (metric and splits):
        return math.nan, math.nan
    old, new = _scores(before), _scores(after)
    gains = metric.sign * (new - old)
    variance = math.nan
    if splits.test_share is not None and len(gains) > 1:
        variance = variance_of_mean(gains, splits.test_share)
    elif metric.binomial:
        # As if the two were scored on other rows, which overstates it.
        shares = np.array([old.mean(), new.mean()])
        variance = (shares * (100 - shares)).sum() / splits.scored_rows
    return float(gains.mean()), float(variance)


def _as_relative(old: Floats, new: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Give each data set's gain as a relative lead, from its errors before and after, with its variance.

    A standard error is scaled as its gain is, so that each data set keeps its t. With no gain, the scale is
    the slope of the logarithm, 1 / error.
    """
    leads = relative_leads(new, old)
    slopes = np.divide(1, old, out=np.zeros(len(old)), where=old > 0)
    scales = np.divide(leads, old - new, out=slopes, where=old != new)
    return leads, variances * scales**2
