"""The t interval of a mean."""

import math

from scipy import special

from arpm_bench.comparison.panel import Floats


def mean_and_reach(values: Floats, test_share: float = 0, level: float = 0.95) -> tuple[float, float]:
    """Give the mean and half the width of its interval, which is NaN for a single value.

    For the scores of overlapping splits, `test_share` makes Nadeau and Bengio's correction.
    """
    n = len(values)
    mean = float(values.mean()) if n else math.nan
    if n < 2:
        return mean, math.nan
    error = math.sqrt((1 / n + test_share) * values.var(ddof=1))
    return mean, float(special.stdtrit(n - 1, (1 + level) / 2)) * error
