"""Metrics whose `perfect` figure cannot be right, since some figure is better still."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_SLACK = 1e-4
"""Of the size of a metric's figures. It allows for single precision, and for a `perfect` that is rounded."""
_LEAST_SLACK = 1e-11


@dataclass(frozen=True)
class WrongPerfect:
    """A metric, with the cell that lies furthest beyond its perfect figure."""

    metric: str
    perfect: float
    dataset: str
    method: str
    figure: float

    def __str__(self) -> str:
        return (
            f"The metric {self.metric} has `perfect: {self.perfect:g}`, but {self.method} does better on "
            f"{self.dataset}, with {self.figure:g}. So no error can be measured from it, and margins, leans "
            "and improvability are left empty where they need one. Correct its `perfect` or its `better`."
        )


def wrong_perfects(long: pd.DataFrame) -> list[WrongPerfect]:
    """Find the metrics of a long table that have a figure beyond the perfect one, by more than rounding.

    With `perfect: 1` and higher as better, 1.0000001 is rounding, and 1.01 is not.
    """
    excess = long["sign"].to_numpy() * (long["figure"].to_numpy() - long["perfect"].to_numpy())
    if not np.any(excess > _LEAST_SLACK):
        return []
    found = []
    for metric, rows in long.assign(excess=excess).dropna(subset="excess").groupby("metric", sort=False):
        furthest = rows.iloc[rows["excess"].argmax()]
        size = max(abs(furthest["perfect"]), rows["figure"].abs().median())
        if furthest["excess"] > max(_SLACK * size, _LEAST_SLACK):
            found.append(WrongPerfect(str(metric), *furthest[["perfect", "dataset", "method", "figure"]]))
    return found
