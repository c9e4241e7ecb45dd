"""The 95% t interval of a mean."""

import math

from scipy import special

from arpm_bench.comparison.panel import Floats


def mean_and_reach(values: Floats, test_share: float = 0) -> tuple[float, float]:
    """Give the mean and half the width of its interval, which is NaN for a single value.

    For the scores of overlapping splits, `test_share` makes Nadeau and Bengio's correction.
    """
    n = len(values)
    mean = float(values.mean()) if n else math.nan
    if n < 2:
        return mean, math.nan
    error = math.sqrt((1 / n + test_share) * values.var(ddof=1))
    return mean, float(special.stdtrit(n - 1, 0.975)) * error
