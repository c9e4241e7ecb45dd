"""Whether a printed column can be set against a measured one. Only the columns that are both can tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import pandas as pd

from arpm_bench.analysis.verdicts import DEVIATING, JUDGED
from arpm_bench.auditing.weakness import least_that_matters
from arpm_bench.comparison.margins import Margin, margins

_MOST_DEVIATING = 0.25
"""Of the rerun cells. In the aRPM paper's table, a fifth do."""


@dataclass(frozen=True)
class Reruns:
    """How the columns that were run as configured compare with their published figures."""

    reproduced: int
    judged: int
    offset: float
    """How much better the published figures are on average, in the unit of a margin."""
    leaning: Sequence[str]
    """The columns whose published figures are clearly better or worse throughout."""
    capped: Sequence[str] = ()
    """The data sets on which the ratio of a published and a measured error was capped."""

    @property
    def comparable(self) -> bool:
        deviating = self.judged - self.reproduced
        return bool(self.judged) and deviating <= _MOST_DEVIATING * self.judged and not self.leaning

    def support(self, margin: Margin) -> str:
        """Judge a margin. One between a printed and a measured column must hold beyond the offset too."""
        if len(margin.printed) != 1:
            return margin.support
        if not self.comparable:
            return "inconclusive"
        owed_to_offset = -self.offset if margin.rival in margin.printed else self.offset
        holds = margin.low > owed_to_offset if margin.support == "supported" else margin.high < owed_to_offset
        return margin.support if holds else "inconclusive"


def compare_reruns(long: pd.DataFrame, verdicts: Sequence[str]) -> Reruns:
    """Set each column's published figures against its measured ones. `verdicts` are those of its cells."""
    gaps: dict[str, Margin] = {}
    for name, rows in long.groupby("method", sort=False):
        by_source = rows.assign(method=rows["source"], source="measured")
        for gap in margins(by_source, "published"):
            if pd.notna(gap.measured):
                gaps[str(name)] = gap
    judged = [verdict for verdict in verdicts if verdict in JUDGED]
    return Reruns(
        reproduced=sum(verdict not in DEVIATING for verdict in judged),
        judged=len(judged),
        offset=fmean(gap.measured for gap in gaps.values()) if gaps else 0.0,
        leaning=[name for name, gap in gaps.items() if _leans(gap)],
        capped=list(dict.fromkeys(name for gap in gaps.values() for name in gap.capped)),
    )


def _leans(gap: Margin) -> bool:
    """Test a column's own gap. A lean of `comparison` would drop the shift that all columns share."""
    is_clear = gap.low > 0 or gap.high < 0  # Unlike `support`, also where a cell failed.
    return is_clear and abs(gap.measured) >= least_that_matters(gap.relative)
