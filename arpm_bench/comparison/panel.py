"""The long table as arrays of data sets x methods, on which the statistics are computed."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arpm_bench.comparison.perfect import wrong_perfects

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

ROUNDING = 1e-11
"""Computed figures that differ by this share of their size are equal."""
WIDEST_RATIO = 10
"""One error counts as at most so many times another, so that an error near zero cannot decide a mean."""


@dataclass(frozen=True, eq=False)
class Panel:
    """Figures as merits, which are turned so that higher is better.

    A cell without a row is NaN, and one that failed is minus infinity. Names are in order of appearance.
    """

    datasets: NDArray[Any]
    methods: list[str]
    measured: Floats
    published: Floats
    tolerances: Floats
    """Of the published figures that were judged."""
    imputed: Mask
    """Of the cells in `standing`."""
    perfect: Floats
    """(data sets, 1): the best merit that there can be. NaN if it is unknown, or the figures pass it."""
    relative: bool
    """Whether differences are shares of an error, as they are unless all metrics are in percent."""

    @classmethod
    def of(cls, long: pd.DataFrame) -> Self:
        rows, datasets = pd.factorize(long["dataset"].to_numpy())
        columns, methods = pd.factorize(long["method"].to_numpy())
        is_measured = long["source"].to_numpy() == "measured"
        signs, figures = long["sign"].to_numpy(), long["figure"].to_numpy()
        merits = np.where(np.isnan(figures), -math.inf, signs * figures)

        def laid_out(values: NDArray[Any], kept: Mask) -> Floats:
            table = np.full((len(datasets), len(methods)), math.nan)
            table[rows[kept], columns[kept]] = values[kept]
            return table

        competes = is_measured | ~np.isin(columns, columns[is_measured])
        perfect = np.full((len(datasets), 1), math.nan)
        perfect[rows, 0] = signs * long["perfect"].to_numpy()
        for wrong in wrong_perfects(long):
            perfect[rows[long["metric"].to_numpy() == wrong.metric]] = math.nan
        return cls(
            datasets=datasets,
            methods=list(methods),
            measured=laid_out(merits, is_measured),
            published=laid_out(merits, ~is_measured),
            tolerances=laid_out(long["tolerance"].to_numpy(), ~is_measured),
            imputed=laid_out(long["imputed"].to_numpy(), competes) == 1,
            perfect=perfect,
            relative=not long["percent"].to_numpy().all(),
        )

    @cached_property
    def was_run(self) -> Mask:
        """(methods,)"""
        return np.asarray((~np.isnan(self.measured)).any(axis=0))

    @cached_property
    def standing(self) -> Floats:
        """The merits by which each method competes: its measured ones, or as printed if it has none."""
        return np.where(self.was_run, self.measured, self.published)

    def errors(self, merits: Floats) -> Floats:
        """Give how far each merit falls short of a perfect one, which it can pass only by rounding."""
        return np.maximum(self.perfect - merits, 0)

    def error_sizes(self, merits: Floats) -> Floats:
        """Give the errors, or the figures' own sizes where none is perfect. A failed cell has NaN."""
        real = np.where(np.isfinite(merits), merits, math.nan)
        return np.where(np.isnan(self.perfect), np.abs(real), self.errors(real))

    def leads(self, ours: Floats, theirs: Floats) -> Floats:
        """Give how much better our merits are than theirs, or NaN where either is missing or failed.

        Average and test leads as they are, and show the outcome through `reported`.
        """
        both = np.isfinite(ours) & np.isfinite(theirs)
        points = np.subtract(ours, theirs, out=np.full(both.shape, math.nan), where=both)
        points[np.abs(points) <= ROUNDING * np.abs(theirs)] = 0
        if not self.relative:
            return points
        logs = np.where(points == 0, 0, relative_leads(self.errors(ours), self.errors(theirs)))
        return np.where(both & ~np.isnan(self.perfect), logs, math.nan)

    def are_capped(self, ours: Floats, theirs: Floats) -> Mask:
        """Mark the `leads` that would be larger but for `WIDEST_RATIO`."""
        has_lead = np.abs(self.leads(ours, theirs)) > 0
        return has_lead & self.relative & are_far_apart(self.errors(ours), self.errors(theirs))

    def reported(self, lead: float) -> float:
        return reported(lead, self.relative)

    def names(self, chosen: Mask) -> tuple[str, ...]:
        """Name the data sets that a (data sets,) mask marks."""
        return tuple(self.datasets[chosen])


def relative_leads(our_errors: Floats, their_errors: Floats) -> Floats:
    """Give log(their error / our error), capped. It only changes sign if the two change places."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(our_errors == their_errors, 1, their_errors / our_errors)
    return np.asarray(np.log(np.clip(ratios, 1 / WIDEST_RATIO, WIDEST_RATIO)))


def are_far_apart(our_errors: Floats, their_errors: Floats) -> Mask:
    """Mark the errors whose ratio `relative_leads` caps."""
    return (our_errors > WIDEST_RATIO * their_errors) | (their_errors > WIDEST_RATIO * our_errors)


def reported(lead: float, relative: bool) -> float:
    """Give a lead in points, or as a share of their error: an RMSE of 3 against 4 is 0.25."""
    return -math.expm1(-lead) if relative else lead


def mean_of_present(values: Floats, axis: int) -> Floats:
    """Average what is not NaN. Unlike `np.nanmean`, do not warn where all is."""
    counts = np.count_nonzero(~np.isnan(values), axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(counts, counts, math.nan))
