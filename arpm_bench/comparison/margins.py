"""How much better the control is than each rival, as published and as measured."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arpm_bench.comparison.gaps import LEAST_DATASETS, LEVEL, Gaps, Shift, find_gaps
from arpm_bench.comparison.interval import mean_and_reach
from arpm_bench.comparison.panel import Floats, Mask, Panel, mean_of_present

COLUMNS = {
    "rival": str,
    "datasets": int,
    "published": float,
    "measured": float,
    "low": float,
    "high": float,
    "support": str,
    "overstated": "boolean",
}


@dataclass(frozen=True)
class Margin:
    """The control's mean lead over one rival, on the data sets where both have a figure."""

    rival: str
    datasets: int
    published: float
    published_datasets: int
    """Those of the data sets for which both figures are printed. `published` is over these alone."""
    measured: float
    low: float
    high: float
    """The 95% t interval of `measured`, over the data sets."""
    wins: int
    ties: int
    losses: int
    """The data sets on which the control is ahead, level and behind."""
    support: str
    """supported, contradicted or inconclusive."""
    overstated: bool | None
    """None unless both columns are published and measured, on enough data sets for a test."""
    excess: float
    """How much larger the published margin is, on the data sets of that test."""
    paired: int
    """The data sets that count in the test of overstatement."""
    detectable: float
    """The least overstatement that this run would show four times in five. NaN if there is no test."""
    relative: bool
    """Whether the figures are shares of the rival's error. Else they are points."""
    printed: tuple[str, ...]
    """Those of the two that were not run, and stand as printed."""
    failed: tuple[str, ...]
    """The data sets on which only the control failed. With any, the margin is never supported."""
    rival_failed: tuple[str, ...]
    """Those on which only the rival failed. With any, it is never contradicted."""
    wild: tuple[str, ...]
    """The data sets that were set aside in the test of overstatement."""
    capped: tuple[str, ...]
    """The data sets on which the ratio of the two errors, measured or published, was capped."""


def margins(long: pd.DataFrame, control: str) -> list[Margin]:
    """Give the control's margin over each other method, in the order of the table.

    A figure that a benchmark filled in for a method is not that method's own, and does not count.

    Parameters
    ----------
    long : DataFrame
        As `long_table` makes it.
    control : str
        A method that is measured or printed. Without a figure, it has no margins.

    Examples
    --------
    >>> from arpm_bench.comparison.long_table import Scale, Score, long_table
    >>> accuracy = Scale("accuracy", sign=1, perfect=100, percent=True)
    >>> figures = {"Mine": [92, 83, 74], "SVM": [90, 80, 71.5]}
    >>> long = long_table(
    ...     Score(name, method, figure, accuracy)
    ...     for method, column in figures.items()
    ...     for name, figure in zip(["iris", "wine", "glass"], column)
    ... )
    >>> [(margin.rival, margin.measured, margin.support) for margin in margins(long, "Mine")]
    [('SVM', 2.5, 'supported')]
    """
    is_filled_in = long["imputed"] & (long["source"] == "published")
    panel = Panel.of(long[~is_filled_in])
    if control not in panel.methods:
        return []
    ours = panel.methods.index(control)
    if not np.isfinite(panel.standing[:, ours]).any():
        return []
    gaps = find_gaps(panel)
    return [_margin(panel, gaps, ours, theirs) for theirs in range(len(panel.methods)) if theirs != ours]


def _margin(panel: Panel, gaps: Gaps, ours: int, theirs: int) -> Margin:
    pair = [ours, theirs]
    our_merits = panel.standing[:, ours]
    their_merits = panel.standing[:, theirs]
    shared = np.isfinite(our_merits) & np.isfinite(their_merits)
    we_failed = np.isneginf(our_merits) & np.isfinite(their_merits)
    they_failed = np.isneginf(their_merits) & np.isfinite(our_merits)
    measured = _leads(panel, panel.standing, ours, theirs)
    published = _leads(panel, panel.published, ours, theirs)
    mean, reach = mean_and_reach(measured[shared])
    low, high = mean - reach, mean + reach
    published_mean = math.nan if math.isnan(mean) else float(mean_of_present(published[shared], axis=0))
    support = "inconclusive"
    if low > 0 and not we_failed.any():
        support = "supported"
    elif high < 0 and not they_failed.any():
        support = "contradicted"
    excess = _excess(gaps, pair, published - measured)
    overstated = None if excess.datasets < LEAST_DATASETS else excess.is_clear and excess.size > 0
    capped = _capped(panel, panel.standing, ours, theirs) | _capped(panel, panel.published, ours, theirs)
    return Margin(
        rival=panel.methods[theirs],
        datasets=int(shared.sum()),
        published=panel.reported(published_mean),
        published_datasets=int(np.sum(~np.isnan(published[shared]))),
        measured=panel.reported(mean),
        low=panel.reported(low),
        high=panel.reported(high),
        wins=int(np.sum(measured > 0)),
        ties=int(np.sum(measured == 0)),
        losses=int(np.sum(measured < 0)),
        support=support,
        overstated=overstated,
        excess=panel.reported(excess.size),
        paired=excess.datasets,
        detectable=panel.reported(excess.detectable),
        relative=panel.relative,
        printed=tuple(panel.methods[column] for column in pair if not panel.was_run[column]),
        failed=panel.names(we_failed),
        rival_failed=panel.names(they_failed),
        wild=() if overstated is None else panel.names(gaps.wild[:, ours] | gaps.wild[:, theirs]),
        capped=() if math.isnan(mean) else panel.names(shared & capped),
    )


def _leads(panel: Panel, merits: Floats, ours: int, theirs: int) -> Floats:
    """Give one column's lead over another on each data set."""
    return panel.leads(merits[:, [ours]], merits[:, [theirs]]).ravel()


def _capped(panel: Panel, merits: Floats, ours: int, theirs: int) -> Mask:
    return panel.are_capped(merits[:, [ours]], merits[:, [theirs]]).ravel()


def _excess(gaps: Gaps, pair: list[int], excesses: Floats) -> Shift:
    """Test how far the published leads exceed the measured ones."""
    if not set(pair) <= set(gaps.columns):
        return Shift(0)
    is_set_aside = np.isnan(gaps.table[:, pair]).any(axis=1)
    rivals = len(gaps.columns) - 1
    return gaps.shift(np.where(is_set_aside, math.nan, excesses), LEVEL / rivals)
