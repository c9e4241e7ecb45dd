"""Each method's difference from the control, with an interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arpm_bench.analysis.significance import ALPHA, differences
from arpm_bench.comparison.interval import mean_and_reach
from arpm_bench.results.tables import Results


@dataclass(frozen=True)
class Difference:
    """A method's figure minus the control's, in the metric's unit."""

    size: float = math.nan
    reach: float = math.nan
    """Half the width of the interval. NaN where there is none."""

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return abs(self.size) > self.reach


def difference_on(results: Results, dataset: str, method: str, control: str) -> Difference:
    """Compare two methods split by split, with Nadeau and Bengio's correction for overlapping splits.

    The interval is of 90%, so it leaves out zero where one of the two one-sided tests marks the cell.
    """
    ours, theirs = (results.fold_scores.get((dataset, name), []) for name in (method, control))
    if not ours or len(ours) != len(theirs):
        return Difference()
    test_share = results.record.datasets[dataset].test_share
    if test_share is None:
        test_share = math.nan
    return Difference(*mean_and_reach(differences(ours, theirs), test_share, level=1 - 2 * ALPHA))


def difference_over(results: Results, datasets: Sequence[str], method: str, control: str) -> Difference:
    """Average the differences on data sets of one unit, with a 95% interval. NaN if a cell is missing."""
    gaps = [results.cells[name, method].mean - results.cells[name, control].mean for name in datasets]
    return Difference(*mean_and_reach(np.array(gaps)))
