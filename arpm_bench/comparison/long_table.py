"""The long table: a row for each figure, with all that a comparison must know of it."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import pandas as pd

from arpm_bench.metrics import Metric


class Scale(NamedTuple):
    """How to read the figures of one data set."""

    metric: str
    """The metric's name, or empty if only its direction is known."""
    sign: int
    """1 if higher is better, else -1."""
    perfect: float = math.nan
    percent: bool = False

    @classmethod
    def of(cls, metric: Metric) -> Self:
        perfect = math.nan if metric.perfect is None else metric.perfect
        return cls(metric.name, metric.sign, perfect, metric.percent)


class Score(NamedTuple):
    """One row of the long table."""

    dataset: str
    method: str
    figure: float
    """NaN for a cell that was run and failed. A cell that is merely missing has no row."""
    scale: Scale
    source: str = "measured"
    """Or "published"."""
    imputed: bool = False
    """Whether the method gave no figure of its own: it failed, or its authors filled in another's."""
    tolerance: float = math.nan
    """T, for a published figure that was judged."""


_COLUMNS = {
    "dataset": str,
    "method": str,
    "source": str,
    "figure": float,
    "imputed": bool,
    "tolerance": float,
    "metric": str,
    "sign": int,
    "perfect": float,
    "percent": bool,
}


def long_table(scores: Iterable[Score]) -> pd.DataFrame:
    """Make the long table.

    Parameters
    ----------
    scores : iterable of Score
        At most one measured and one published figure for each data set and method.

    Examples
    --------
    >>> rmse = Scale("rmse", sign=-1, perfect=0)
    >>> long = long_table([Score("yacht", "Mine", 1.0, rmse), Score("yacht", "Ridge", 9.0, rmse)])
    >>> list(long["figure"])
    [1.0, 9.0]
    """
    rows = [(s.dataset, s.method, s.source, s.figure, s.imputed, s.tolerance, *s.scale) for s in scores]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
