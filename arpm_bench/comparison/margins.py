"""How much better the control is than each rival, as published and as measured."""

import math
from dataclasses import dataclass

import pandas as pd
from scipy import special

from arpm_bench.comparison.gaps import LEVEL, Gaps, find_gaps, lead
from arpm_bench.comparison.long_table import contenders

COLUMNS = {
    "rival": str,
    "datasets": int,
    "published": float,
    "measured": float,
    "low": float,
    "high": float,
    "support": str,
    "overstated": "boolean",
}


@dataclass(frozen=True)
class Margin:
    """The control's mean lead over one rival, on the data sets where both have a figure."""

    rival: str
    datasets: int
    published: float
    """Over those of the data sets for which both figures are printed."""
    measured: float
    low: float
    high: float
    """The 95% t interval of `measured`, over the data sets."""
    support: str
    """supported, contradicted or inconclusive."""
    overstated: bool | None
    """None unless both columns are published and measured."""
    detectable: float
    """The least overstatement that this run would show four times in five. NaN if there is no test."""
    relative: bool
    """Whether the figures are shares of the rival's error. Else they are points."""
    printed: tuple[str, ...]
    """Those of the two that were not run, and stand as printed."""
    failed: tuple[str, ...]
    """The data sets on which only the control failed. With any, the margin is never supported."""
    wild: tuple[str, ...]
    """The data sets that were set aside in the test of overstatement."""


def margins(long: pd.DataFrame, control: str) -> list[Margin]:
    """Give the control's margin over each other method, in the order of the table.

    Parameters
    ----------
    long : DataFrame
        As `long_table` makes it.
    control : str
        A method that is measured or printed. Without a figure, it has no margins.

    Examples
    --------
    >>> from arpm_bench.comparison.long_table import Scale, Score, long_table
    >>> accuracy = Scale("accuracy", sign=1, perfect=100, percent=True)
    >>> figures = {"Mine": [92, 83, 74], "SVM": [90, 80, 71.5]}
    >>> long = long_table(
    ...     Score(name, method, figure, accuracy)
    ...     for method, column in figures.items()
    ...     for name, figure in zip(["iris", "wine", "glass"], column)
    ... )
    >>> [(margin.rival, margin.measured, margin.support) for margin in margins(long, "Mine")]
    [('SVM', 2.5, 'supported')]
    """
    standing = _by_method(contenders(long))
    if control not in standing or standing[control]["figure"].isna().all():
        return []
    printed = _by_method(long[long["source"] == "published"])
    gaps = find_gaps(long)
    tests = max(1, len(gaps.table.columns) - 1)
    rivals = [name for name in standing if name != control]
    return [_margin(control, rival, standing, printed, gaps, LEVEL / tests) for rival in rivals]


def _by_method(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(method): own for method, own in rows.set_index("dataset").groupby("method", sort=False)}


def _leads(columns: dict[str, pd.DataFrame], control: str, rival: str, relative: bool) -> pd.Series:
    """Give the control's lead on each data set where both have a figure."""
    if control not in columns or rival not in columns:
        return pd.Series([], dtype=float)
    ours, theirs = (columns[method] for method in (control, rival))
    shared = _scored(ours).intersection(_scored(theirs), sort=False)
    return lead(ours.loc[shared], theirs.loc[shared], relative)


def _scored(column: pd.DataFrame) -> pd.Index:
    return column.index[column["figure"].notna()]


def _margin(
    control: str,
    rival: str,
    standing: dict[str, pd.DataFrame],
    printed: dict[str, pd.DataFrame],
    gaps: Gaps,
    tail: float,
) -> Margin:
    measured = _leads(standing, control, rival, gaps.relative)
    published = _leads(printed, control, rival, gaps.relative).reindex(measured.index)
    mean, low, high = _mean_with_interval(measured)
    failed = _failed_alone(standing[control], standing[rival])
    support = "inconclusive"
    if low > 0 and not failed:
        support = "supported"
    elif high < 0 and not _failed_alone(standing[rival], standing[control]):
        support = "contradicted"
    overstated, detectable, wild = None, math.nan, tuple[str, ...]()
    if control in gaps.table and rival in gaps.table:
        wild = gaps.wild_sets(control, rival)
        judged = gaps.table[[control, rival]].dropna().index
        excess = gaps.shift((published - measured)[judged], tail)
        overstated, detectable = excess.is_clear and excess.size > 0, excess.detectable
    return Margin(
        rival=rival,
        datasets=len(measured),
        published=math.nan if math.isnan(mean) else float(published.mean()),
        measured=mean,
        low=low,
        high=high,
        support=support,
        overstated=overstated,
        detectable=detectable,
        relative=gaps.relative,
        printed=tuple(name for name in (control, rival) if standing[name]["source"].iloc[0] == "published"),
        failed=failed,
        wild=wild,
    )


def _failed_alone(ours: pd.DataFrame, theirs: pd.DataFrame) -> tuple[str, ...]:
    return tuple(ours.index[ours["figure"].isna()].intersection(_scored(theirs), sort=False))


def _mean_with_interval(leads: pd.Series) -> tuple[float, float, float]:
    """Average the leads. One that is undefined leaves all undefined, and a single one has no interval."""
    mean = float(leads.mean(skipna=False))
    if len(leads) < 2:
        return mean, math.nan, math.nan
    reach = float(special.stdtrit(len(leads) - 1, 0.975) * leads.sem())
    return mean, mean - reach, mean + reach
