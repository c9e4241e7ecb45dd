"""Whether a published column as a whole is better or worse than its rerun, set against the other columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arpm_bench.comparison.gaps import LEAST_DATASETS, LEVEL, Gaps, Shift, find_gaps
from arpm_bench.comparison.panel import Panel, mean_of_present

COLUMNS = {
    "method": str,
    "datasets": int,
    "gap": float,
    "low": float,
    "high": float,
    "leans": bool,
    "detectable": float,
}


@dataclass(frozen=True)
class Lean:
    """One column's gap, less that of the columns which it is set against."""

    method: str
    datasets: int
    gap: float
    """Positive where the published figures are the better."""
    low: float
    high: float
    """The interval at the level of the test, which is corrected for the number of columns."""
    leans: bool
    detectable: float
    """The least lean that this run would show four times in five."""
    relative: bool
    """Whether the figures are shares of the measured error. Else they are points."""
    against: tuple[str, ...]
    """With none, the gap is the column's own. With one, the lean is of the pair."""
    wild: tuple[str, ...]
    """The data sets on which this column's cell was set aside."""
    capped: tuple[str, ...]
    """The data sets on which the ratio of its published and its measured error was capped."""

    @property
    def tested(self) -> bool:
        """False if there are too few data sets, or a metric that is not in percent has no perfect figure."""
        return self.datasets >= LEAST_DATASETS


def leans(long: pd.DataFrame) -> list[Lean]:
    """Test each column that is both published and measured for a lean.

    Other splits or another copy of the data move a whole row, and that drops out when a column's gap is set
    against the others'. A lean shows that two procedures differ, and never why.

    Parameters
    ----------
    long : DataFrame
        As `long_table` makes it. Only published figures that have a tolerance count.

    Examples
    --------
    >>> from arpm_bench.comparison.long_table import Scale, Score, long_table
    >>> accuracy = Scale("accuracy", sign=1, perfect=100, percent=True)
    >>> printed = {"iris": 92.0, "wine": 92.1, "glass": 91.9}
    >>> ours = [Score(name, "Mine", 90.0, accuracy) for name in printed]
    >>> theirs = [Score(name, "Mine", x, accuracy, "published", tolerance=2) for name, x in printed.items()]
    >>> [(round(lean.gap, 1), lean.leans) for lean in leans(long_table(ours + theirs))]
    [(2.0, True)]
    """
    panel = Panel.of(long)
    gaps = find_gaps(panel)
    # A column that is too short to test must not decide which of two others is off.
    counts = np.count_nonzero(~np.isnan(gaps.table), axis=0)
    among = [column for column in gaps.columns if counts[column] >= LEAST_DATASETS] or gaps.columns
    found = {
        column: _lean(panel, gaps, column, among, _shift(gaps, column, among, LEVEL / 2))
        for column in gaps.columns
    }
    remaining = [column for column in gaps.columns if found[column].tested]
    tail = LEVEL / 2 / (len(remaining) if len(remaining) > 2 else 1)
    while True:
        shifts = {column: _shift(gaps, column, remaining, tail) for column in remaining}
        found |= {column: _lean(panel, gaps, column, remaining, shifts[column]) for column in remaining}
        if len(remaining) <= 2 or not any(shift.is_clear for shift in shifts.values()):
            return list(found.values())
        # One column that is off makes the others seem to lean the other way, though never as far.
        tested = [column for column in remaining if found[column].tested]
        remaining.remove(max(tested, key=lambda column: abs(shifts[column].size)))


def _shift(gaps: Gaps, column: int, among: list[int], tail: float) -> Shift:
    """Test a column's gaps, less those that the other columns share."""
    others = [other for other in among if other != column]
    shared = mean_of_present(gaps.table[:, others], axis=1) if others else 0
    return gaps.shift(gaps.table[:, column] - shared, tail)


def _lean(panel: Panel, gaps: Gaps, column: int, among: list[int], shift: Shift) -> Lean:
    return Lean(
        method=panel.methods[column],
        datasets=shift.datasets,
        gap=panel.reported(shift.size),
        low=panel.reported(shift.low),
        high=panel.reported(shift.high),
        leans=shift.is_clear,
        detectable=panel.reported(shift.detectable),
        relative=gaps.relative,
        against=tuple(panel.methods[other] for other in among if other != column),
        wild=panel.names(gaps.wild[:, column]),
        capped=panel.names(gaps.capped[:, column]),
    )
