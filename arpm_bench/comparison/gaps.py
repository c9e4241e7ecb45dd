"""The gaps between published and measured figures, and the test of whether some gaps are off centre.

benchmarks/conclusions.py measures how the test behaves on real data.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from arpm_bench.comparison.panel import Floats, Mask, Panel, mean_of_present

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


@dataclass(frozen=True, eq=False)
class Gaps:
    """Published minus measured for each cell that has both, positive where the published one is better."""

    table: Floats
    """(data sets, methods), with NaN for a wild cell too."""
    wild: Mask
    capped: Mask
    """The cells of `table` that would be larger but for the cap on a ratio of errors."""
    columns: list[int]
    """The methods that have a judged cell."""
    tolerances: Floats
    """(data sets,) the mean T, in the unit of the gaps."""
    relative: bool
    """Whether that unit is the logarithm of a ratio of errors. Else it is points."""

    def shift(self, values: Floats, tail: float) -> Shift:
        """Test the mean of a value for each data set against zero, with `tail` as the level on each side.

        A data set weighs 1 / T, since the small ones are the noisy ones. The standard error is the HC2
        sandwich estimate, which holds whether or not the noise follows the weights.
        """
        present = ~np.isnan(values)
        values, tolerances = values[present], self.tolerances[present]
        n = len(values)
        if not n:
            return Shift(0)
        weights = 1 / tolerances / np.sum(1 / tolerances)
        size = float(weights @ values)
        if n < LEAST_DATASETS:
            return Shift(n, size)
        error = math.sqrt(np.sum((weights * (values - size)) ** 2 / (1 - weights)))
        critical = float(special.stdtrit(n - 1, 1 - tail))
        least = min(_LEAST_SHARE if self.relative else _LEAST_POINTS, float(np.median(tolerances)) / 2)
        to_be_sure = error * float(special.nctdtrinc(n - 1, 1 - _POWER, critical))
        to_matter = least + error * float(special.stdtrit(n - 1, _POWER))
        detectable = max(to_be_sure, to_matter)
        reach = critical * error
        return Shift(n, size, size - reach, size + reach, detectable, abs(size) > max(reach, least))


def find_gaps(panel: Panel) -> Gaps:
    """Pair each judged published figure with its measured one, and set the wild cells aside."""
    is_judged = ~np.isnan(panel.tolerances) & np.isfinite(panel.measured)
    gaps = np.where(is_judged, panel.leads(panel.published, panel.measured), math.nan)
    tolerances = np.where(is_judged, panel.tolerances, math.nan)
    if panel.relative:
        # T grows with the published error. As a share of the measured one, it would favour gaps of one sign.
        # An error under T is mostly noise, and at zero it could not divide.
        tolerances /= np.maximum(panel.errors(panel.published), tolerances)
    medians = np.ma.median(np.ma.masked_invalid(gaps), axis=0).filled(math.nan) if gaps.size else 0
    wild = np.abs(gaps - medians) > WILD * tolerances
    return Gaps(
        table=np.where(wild, math.nan, gaps),
        wild=wild,
        capped=is_judged & ~wild & panel.are_capped(panel.published, panel.measured),
        columns=np.flatnonzero(is_judged.any(axis=0)).tolist(),
        tolerances=mean_of_present(tolerances, axis=1),
        relative=panel.relative,
    )
