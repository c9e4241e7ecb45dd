"""Elo ratings: the Bradley-Terry fit to the games of all pairs of methods on all data sets."""

import math

import numpy as np
from numpy.typing import NDArray

from arpm_bench.comparison.panel import Floats

MEAN_RATING = 1000.0
_POINTS_PER_LOG_ODDS = 400 / math.log(10)
_PAIRS_AT_ONCE = 200_000
_SAFE_STEP = 2.0
_LAST_STEP = 1e-4
"""In log odds. Newton's method leaves an error of about its square."""


def wins(merits: Floats, noise: Floats) -> Floats:
    """Count how many others each method beats on each data set, with a tie as half.

    All arrays are (data sets, methods), with NaN where a method does not play. Minus infinity loses to
    every figure. Two figures tie if they are within the `noise` of either.
    """
    counts = np.empty(merits.shape)
    for row, slack, count in zip(merits, noise, counts, strict=True):
        beats = row[:, None] > row + np.maximum.outer(slack, slack)
        others = np.count_nonzero(~np.isnan(row)) - 1
        count[:] = (others + beats.sum(axis=1) - beats.sum(axis=0)) / 2
    return np.where(np.isnan(merits), math.nan, counts)


def ratings(won: Floats) -> Floats:
    """Rate each method from its `wins`: (methods,), with a mean of 1,000."""
    everything_once = np.ones((1, len(won)))
    return MEAN_RATING + _POINTS_PER_LOG_ODDS * _fit(won, everything_once, np.zeros(won.shape[1]))[0]


def resampled_ratings(won: Floats) -> Floats:
    """Rate the methods again on resamples of the data sets: (resamples, methods), each with a mean of 1,000.

    There are 1,000 resamples, and down to 200 for many methods. They are the same at every call.
    """
    n, k = won.shape
    resamples = int(np.clip(1_000_000 // k**2, 200, 1000))
    times_drawn = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), size=resamples)
    # Few data sets have few distinct resamples.
    distinct, which = np.unique(times_drawn, axis=0, return_inverse=True)
    start = (ratings(won) - MEAN_RATING) / _POINTS_PER_LOG_ODDS
    size = max(1, _PAIRS_AT_ONCE // (k * max(k, n)))
    fits = [_fit(won, distinct[first : first + size], start) for first in range(0, len(distinct), size)]
    return MEAN_RATING + _POINTS_PER_LOG_ODDS * np.concatenate(fits)[which.ravel()]


def _fit(won: Floats, times_drawn: NDArray[np.number], start: Floats) -> Floats:
    """Find the log strengths, (resamples, methods), at which each method's expected wins are its real ones.

    Each method also gets one tie, shared out over the others, so that one that never loses stays finite.
    """
    k = won.shape[1]
    plays = (~np.isnan(won)).astype(float)
    games = (plays.T * times_drawn[:, None, :]) @ plays + 1 / (k - 1)
    diagonal = np.arange(k)
    games[:, diagonal, diagonal] = 0
    real_wins = times_drawn @ np.nan_to_num(won) + 0.5
    strengths = np.tile(start, (len(times_drawn), 1))
    for _ in range(200):
        leads = _differences(strengths)
        chances = 0.5 + 0.5 * np.tanh(0.5 * leads)  # The logistic function, in a form that cannot overflow.
        expected_wins = games * chances
        variances = expected_wins * (1 - chances)
        # A constant added to the Hessian holds the mean strength at zero, which the games leave free.
        hessian = 1 - variances
        hessian[:, diagonal, diagonal] += variances.sum(axis=2)
        step = np.linalg.solve(hessian, (real_wins - expected_wins.sum(axis=2))[:, :, None])[:, :, 0]
        strengths += _damped(step, leads)
        if np.abs(step).max() < _LAST_STEP:
            return strengths
    raise ArithmeticError("the Elo ratings did not converge")


def _differences(values: Floats) -> Floats:
    """(resamples, methods) -> (resamples, methods, methods)"""
    return values[:, :, None] - values[:, None, :]


def _damped(step: Floats, leads: Floats) -> Floats:
    """Shorten each of Newton's steps that could overshoot. A wide lead may change more than a narrow one."""
    if np.ptp(step) <= _SAFE_STEP:
        return step
    excess = np.max(_differences(step) / (_SAFE_STEP + np.abs(leads) / 2), axis=(1, 2))
    return np.asarray(step / np.maximum(excess, 1)[:, None])
