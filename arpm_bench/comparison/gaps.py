"""The gaps between published and measured figures, and the test of whether some gaps are off centre.

benchmarks/conclusions.py measures how the test behaves on real data.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from arpm_bench.comparison.long_table import errors, merit, wide

Floats = NDArray[np.float64]

LEVEL = 0.02
"""The share of honest tables that may get a lean, and again that may get an overstated margin."""
LEAST_DATASETS = 3
WILD = 4
"""A cell is wild if its gap is over this many tolerances from the median gap of its column."""
_POWER = 0.8
_LEAST_POINTS = 0.5
_LEAST_SHARE = 0.01
"""Half of the default tolerance's floor. A smaller shift does not matter, however sure it is."""


@dataclass(frozen=True)
class Shift:
    """How far some gaps lie from zero. With too few for a test, all but `size` is NaN."""

    datasets: int
    size: float = math.nan
    low: float = math.nan
    high: float = math.nan
    detectable: float = math.nan
    """The least size that would be clear four times in five."""
    is_clear: bool = False
    """Whether the interval leaves out zero, and the size is one that matters."""


@dataclass(frozen=True)
class Gaps:
    """Published minus measured for each cell that has both, positive where the published one is better."""

    table: pd.DataFrame
    """Data sets x methods, with NaN for a wild cell too."""
    wild: pd.DataFrame
    tolerances: pd.Series
    """Each data set's mean T, in the unit of the gaps."""
    relative: bool
    """Whether that unit is a share of the measured error. Else it is points."""

    def wild_sets(self, *methods: str) -> tuple[str, ...]:
        """Name the data sets on which one of these methods has a wild cell."""
        return tuple(self.wild.index[self.wild[list(methods)].any(axis="columns")])

    def shift(self, values: pd.Series, tail: float) -> Shift:
        """Test the mean of a value for each data set against zero, with `tail` as the level on each side.

        A data set weighs 1 / T, since the small ones are the noisy ones. The standard error is the HC2
        sandwich estimate, which holds whether or not the noise follows the weights.
        """
        values = values.dropna()
        n = len(values)
        if not n:
            return Shift(0)
        tolerances = self.tolerances[values.index].to_numpy()
        weights = 1 / tolerances / np.sum(1 / tolerances)
        size = float(weights @ values.to_numpy())
        if n < LEAST_DATASETS:
            return Shift(n, size)
        error = math.sqrt(np.sum((weights * (values.to_numpy() - size)) ** 2 / (1 - weights)))
        critical = float(special.stdtrit(n - 1, 1 - tail))
        least = min(_LEAST_SHARE if self.relative else _LEAST_POINTS, float(np.median(tolerances)) / 2)
        detectable = max(
            error * float(special.nctdtrinc(n - 1, 1 - _POWER, critical)),
            least + error * float(special.stdtrit(n - 1, _POWER)),
        )
        reach = critical * error
        return Shift(n, size, size - reach, size + reach, detectable, abs(size) > max(reach, least))


def is_relative(long: pd.DataFrame) -> bool:
    """Whether differences are shares of an error, as they are unless all metrics are in percent."""
    return not long["percent"].all()


def lead(ours: pd.DataFrame, theirs: pd.DataFrame, relative: bool) -> pd.Series:
    """Give how much better one figure is than another, for rows of the long table with the same index.

    A relative lead is a share of their error. Any loss to a perfect figure counts as -1.
    """
    points = merit(ours) - merit(theirs)
    if not relative:
        return points
    their_errors = errors(theirs)
    return (points / their_errors).mask(their_errors == 0, np.sign(points))


def find_gaps(long: pd.DataFrame) -> Gaps:
    """Pair each judged published figure with its measured one, and set the wild cells aside."""
    cells = long.dropna(subset="figure").set_index(["dataset", "method"])
    published = cells[(cells["source"] == "published") & cells["tolerance"].notna()]
    published, measured = published.align(cells[cells["source"] == "measured"], join="inner", axis="index")
    relative = is_relative(long)
    tolerances = published["tolerance"]
    if relative:
        # An error under T is mostly noise, and at zero it could not divide.
        tolerances = tolerances / errors(measured).clip(lower=tolerances)
    names = published.index.to_frame(index=False)
    gaps, limits = wide(names, lead(published, measured, relative)), wide(names, tolerances)
    wild = (gaps - gaps.median()).abs() > WILD * limits
    return Gaps(gaps.mask(wild), wild, limits.mean(axis="columns"), relative)
