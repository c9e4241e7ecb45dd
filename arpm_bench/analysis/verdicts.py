"""Whether a measured figure reproduces a published one, and how far it may drift from an earlier run.

benchmarks/calibration.py measures how these rules behave on real data.
"""

import math
from typing import NamedTuple

from arpm_bench.metrics import Metric
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.results.manifest import DatasetRecord, Manifest

JUDGED = ("match", "close", "higher", "lower")
DEVIATING = ("higher", "lower")

SPREAD_CAP = 3
"""An observed spread widens the tolerance to at most this multiple of what the rows alone give."""

_UNSEEN_SPREAD = 1.5
"""The multiple that is assumed where one score leaves no spread to observe."""
_REDRAW_VARIANCE = 4
"""Two runs on random test rows differ by the luck of both draws, and 2T should cover that 98 times in 100."""
_LEAST_SHARE = 0.02
"""The floor of a tolerance that is not in percent, as a share of the figure's distance from a perfect one."""


class Verdict(NamedTuple):
    """How a measured figure stands to its published one."""

    verdict: str
    difference: float = math.nan
    tolerance: float = math.nan
    exact: bool | None = None


def judge_cell(
    mean: float,
    sd: float,
    figure: PublishedFigure,
    splits: DatasetRecord,
    metric: Metric,
    tolerance: float | None = None,
    test_rows: int | None = None,
) -> Verdict:
    """Judge the mean and sd of a cell's scores against its published figure.

    `tolerance` and `test_rows` are the keys of `published`, if the config gives them for this data set.
    """
    limit = tolerance or default_tolerance(figure, sd, _with_rows(splits, test_rows), metric)
    outcome = verdict(mean - figure.mean, limit)
    # A figure printed as 0.5 may have lost its zeros, so that what rounds to it can be far off.
    exact = is_exact(mean, figure) and outcome == "match"
    return Verdict(outcome, mean - figure.mean, limit, exact)


def rounding(metric: Metric, figure: float) -> float:
    """Give the distance within which figures of this size differ by floating-point error alone."""
    return 1e-11 * (100 if metric.percent else abs(figure))


def within(difference: float, limit: float) -> bool:
    """Whether the difference is no larger than the limit either way, rounding aside. False for NaN."""
    return abs(difference) <= limit * (1 + 1e-9)


def verdict(difference: float, tolerance: float) -> str:
    """Judge measured - published. `higher` and `lower` are about the figure, not about which is better."""
    if math.isnan(difference) or math.isnan(tolerance):
        return "not comparable"
    if within(difference, tolerance):
        return "match"
    if within(difference, 2 * tolerance):
        return "close"
    return "higher" if difference > 0 else "lower"


def exact_decimals(figure: PublishedFigure) -> int | None:
    """Count the decimals to which a figure is known: its own, but a bare 100 beside 99.6 is 100.0."""
    if figure.decimals is None or figure.own_decimals is not None:
        return figure.own_decimals
    return min(figure.decimals, 1)


def is_exact(mean: float, figure: PublishedFigure) -> bool | None:
    """Whether the mean rounds to the printed figure. A half may go either way, as papers differ in that."""
    decimals = exact_decimals(figure)
    return None if decimals is None else within(mean - figure.mean, _half_digit(decimals))


def tolerance(figure: PublishedFigure, our_sd: float, dataset: str, record: Manifest) -> float:
    """Give T for a figure on a data set: the config's, or else the default."""
    published = record.config.published
    if published and (chosen := published.tolerance_for(dataset)):
        return chosen
    splits = _with_rows(record.datasets[dataset], published.test_rows if published else None)
    return default_tolerance(figure, our_sd, splits, record.metric_of(dataset))


def _with_rows(splits: DatasetRecord, test_rows: int | None) -> DatasetRecord:
    return splits.model_copy(update={"scored_rows": test_rows}) if test_rows else splits


def default_tolerance(figure: PublishedFigure, our_sd: float, splits: DatasetRecord, metric: Metric) -> float:
    """Estimate one standard error of a figure under its protocol, and raise it to the floors.

    `our_sd` is that of our scores over the splits, or NaN if there is only one. The result is NaN for a
    metric of the user's own, of which we do not know how much it varies by chance.
    """
    if not splits.scored_rows or math.isnan(figure.mean) or not metric.has_default_tolerance:
        return math.nan
    rows = _effective_rows(splits)
    variance = _row_variance(figure.mean, metric)
    floors = [metric.least_tolerance, rounding(metric, figure.mean), math.ulp(0)]
    if metric.binomial and _has_a_released_protocol(splits):
        return max(math.sqrt(variance / rows), *floors)
    if _spread_counts(splits, metric):
        variance = _widened(variance, [figure.sd, our_sd], splits, metric)
    if metric.percent:
        # A perfect figure has no binomial spread, yet one row can change it by this much.
        lowest, highest = metric.bounds
        floors.append((highest - lowest) / splits.scored_rows)
    else:
        floors.append(_LEAST_SHARE * metric.error(figure.mean))
    if figure.decimals is not None:
        floors.append(_half_digit(figure.decimals))
    return max(math.sqrt(variance / rows), *floors)


def drift_limit(reference: float, rows: int, metric: Metric) -> float | None:
    """Give how far a cell may move from an earlier run on the same splits: about two rows' worth.

    There is no sound limit for a metric of the user's own.
    """
    if not metric.has_default_tolerance:
        return None
    if metric.percent:
        return max(0.5, 200 / rows)
    return max(metric.least_tolerance / 2, max(0.01, 2 / rows) * float(metric.error(reference)))


def describe_tolerance(record: Manifest) -> str:
    """Say in a sentence how the tolerance was set."""
    if record.merged:
        return "Each cell has the tolerance of its own run."
    published, metrics = record.config.published, record.main_metrics
    chosen = published.tolerance if published else None
    if isinstance(chosen, float):
        unit = " points" if all(metric.percent for metric in metrics) else ""
        return f"The config sets the tolerance to {chosen:g}{unit}."
    floors = {metric.title: floor for metric in metrics if (floor := _floor_in_words(metric))}
    if not floors:
        return "The config sets the tolerance of each data set."
    if len(set(floors.values())) == 1:
        floor = next(iter(floors.values()))
    else:
        floor = ", ".join(f"{words} for {title}" for title, words in floors.items())
    rows = f"{published.test_rows} rows" if published and published.test_rows else "the rows that were tested"
    exception = ", where the config sets none" if chosen else ""
    rule = f"one standard error of the published figure on {rows}, and at least {floor}"
    widens = any(_spread_counts(splits, record.metric_of(name)) for name, splits in record.datasets.items())
    spread = " A wide spread over the splits, the paper's or ours, raises it." if widens else ""
    return f"The tolerance is {rule}{exception}.{spread}"


def _floor_in_words(metric: Metric) -> str:
    """Name the floor of the default tolerance, if the metric has a default."""
    if not metric.has_default_tolerance:
        return ""
    if metric.percent:
        return "one point"
    size = f"its distance from {metric.perfect:g}" if metric.perfect else "the figure"
    return f"{_LEAST_SHARE:.0%} of {size}"


def _spread_counts(splits: DatasetRecord, metric: Metric) -> bool:
    """Whether the spread over the splits can raise the tolerance, which is otherwise known before the run."""
    return not metric.binomial or _is_redrawn(splits)


def _half_digit(decimals: int) -> float:
    return 0.5 * 10.0**-decimals


def _has_a_released_protocol(splits: DatasetRecord) -> bool:
    """Whether it is a protocol of version 0.1, whose released verdicts on accuracy must not change."""
    return splits.kind in ("folds", "leave-one-out") or (splits.kind == "given" and splits.count == 1)


def _is_redrawn(splits: DatasetRecord) -> bool:
    """Whether another run would test other rows."""
    if splits.kind == "splitter" and not splits.pooled:
        times_tested = splits.count * splits.test_rows / splits.scored_rows
        is_partition = math.isclose(times_tested, round(times_tested))
        return splits.scored_rows < splits.facts.get("N", 0) or not is_partition
    return splits.kind in ("holdout", "drawn")


def _effective_rows(splits: DatasetRecord) -> float:
    """Give the size of one test set whose standard error is that of the whole protocol."""
    if _is_redrawn(splits):
        return min(splits.scored_rows, splits.count * splits.test_rows / _REDRAW_VARIANCE)
    return splits.scored_rows


def _row_variance(figure: float, metric: Metric) -> float:
    """Guess from the figure alone how much single rows vary."""
    lowest, highest = metric.bounds
    if metric.percent:
        return metric.row_spread**2 * max((figure - lowest) * (highest - figure), 0)
    return float(metric.row_spread * metric.error(figure)) ** 2


def _widened(guess: float, sds: list[float | None], splits: DatasetRecord, metric: Metric) -> float:
    """Raise a guess of the rows' variance to what the spread over the splits shows, up to the cap."""
    seen = [sd for sd in sds if sd is not None and not math.isnan(sd)]
    if not seen:
        return guess if metric.binomial or splits.kind == "given" else _UNSEEN_SPREAD**2 * guess
    rows_per_score = splits.scored_rows if splits.pooled and not _is_redrawn(splits) else splits.test_rows
    return min(max(guess, max(seen) ** 2 * rows_per_score), SPREAD_CAP**2 * guess)
