"""The t interval of a mean."""

import math

from scipy import special

from arpm_bench.comparison.panel import Floats


def variance_of_mean(values: Floats, test_share: float = 0) -> float:
    """Estimate the variance of the mean of two values or more.

    For the scores of overlapping splits, `test_share` makes Nadeau and Bengio's correction. It is the test
    rows over the training rows.
    """
    return float((1 / len(values) + test_share) * values.var(ddof=1))


def mean_and_reach(values: Floats, test_share: float = 0, level: float = 0.95) -> tuple[float, float]:
    """Give the mean and half the width of its interval, which is NaN for a single value."""
    n = len(values)
    mean = float(values.mean()) if n else math.nan
    if n < 2:
        return mean, math.nan
    error = math.sqrt(variance_of_mean(values, test_share))
    return mean, float(special.stdtrit(n - 1, (1 + level) / 2)) * error
