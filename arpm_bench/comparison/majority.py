"""Columns whose figures are those of always answering the largest class, as a model that failed does."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

_SLACK = 0.1
"""In points: half of a last printed digit, and as much again for folds of unequal size."""
_SLACK_OF_WHOLE_NUMBERS = 0.5
_LEAST_SHARE = 0.2
"""Of the data sets. On one or two hard ones, a sound method can equal the largest class by chance."""


@dataclass(frozen=True)
class MajorityColumn:
    method: str
    source: str
    datasets: tuple[str, ...]
    """Those on which its figure is the largest class's."""
    of: int
    """The data sets on which that can be told."""

    def __str__(self) -> str:
        shown = ", ".join(self.datasets[:5]) + (" and more" if len(self.datasets) > 5 else "")
        return (
            f"The {self.source} figure of {self.method} is just what always answering the largest class "
            f"gets on {len(self.datasets)} of {self.of} data sets: {shown}."
        )


def majority_columns(long: pd.DataFrame, shares: Mapping[str, float]) -> list[MajorityColumn]:
    """Find the columns that equal the largest class's share on two data sets or more, and a fifth of all.

    `shares` has that share, in percent, for the data sets whose figures are accuracies or error rates.
    Figures that are not known to be in percent are taken as fractions if none is above 1.
    """
    rows = long[long["dataset"].isin(list(shares))].dropna(subset="figure")
    if rows.empty:
        return []
    are_fractions = not rows["percent"].any() and rows["figure"].max() <= 1
    points = rows["figure"] * (100 if are_fractions else 1)
    accuracies = points.where(rows["sign"] > 0, 100 - points)
    distances = (accuracies - rows["dataset"].map(shares)).abs()
    rows = rows.assign(whole=points.round(9) % 1 == 0, off=distances)
    found = []
    for (method, source), column in rows.groupby(["method", "source"], sort=False):
        is_rounded = source == "published" and column["whole"].all()
        equal = column["dataset"][column["off"] <= (_SLACK_OF_WHOLE_NUMBERS if is_rounded else _SLACK)]
        if len(equal) >= max(2, _LEAST_SHARE * len(column)):
            found.append(MajorityColumn(method, source, tuple(equal), len(column)))
    return sorted(found, key=lambda column: -len(column.datasets))
