"""The long table of several runs, which may differ in their data sets, methods and metrics."""

import logging
import math
from collections.abc import Iterator, Mapping
from itertools import combinations

import pandas as pd

from arpm_bench.analysis.changes import have_same_splits, other_metric
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.perfect import wrong_perfects
from arpm_bench.errors import InputError
from arpm_bench.results.tables import Results

log = logging.getLogger(__name__)

SCORE_COLUMNS = ("mean", "published", "corrected")
_CELL = ["dataset", "method"]


def join_runs(runs: Mapping[str, Results], column: str = "mean") -> pd.DataFrame:
    """Put one figure for each cell of the runs into a long table. Their keys are what messages call them.

    `column` is the column of `summary` that gives the figures. Rivals that were not run stand as printed,
    except under "corrected", which only a run can give.
    """
    for (earlier_name, earlier), (name, later) in combinations(runs.items(), 2):
        _require_same_data(later, earlier, f"{name} cannot be ranked with {earlier_name}")
    rows = pd.concat([_figures(results, column).assign(run=name) for name, results in runs.items()])
    is_measured = rows["source"] == "measured"
    competes = is_measured | ~rows["method"].isin(rows["method"][is_measured])
    rows = rows[competes].drop_duplicates([*_CELL, "figure"], ignore_index=True)
    for (dataset, method), twins in rows[rows.duplicated(_CELL, keep=False)].groupby(_CELL):
        first, second, *_ = twins["run"]
        raise InputError(
            f'{second} cannot be ranked with {first}: both have a method "{method}", with other scores on '
            f"{dataset}. Rename one in its config, and run it again."
        )
    for name, results in runs.items():
        if results.record.rivals_left_out:
            log.warning("%s was stored without its published rivals, so they are not ranked.", name)
    for wrong in wrong_perfects(rows):
        log.warning("%s", wrong)
    return rows.drop(columns="run")


def _require_same_data(ours: Results, theirs: Results, refusal: str) -> None:
    advice = "A name must stand for one data set and one metric; give each its own `name` in its config."
    if problem := other_metric(ours.record, theirs.record):
        raise InputError(f"{refusal}: {problem}. {advice}")
    other_splits = []
    for name, dataset in ours.record.datasets.items():
        other = theirs.record.datasets.get(name)
        if not (other and dataset.digest and other.digest):
            continue
        if (dataset.digest, dataset.positive) != (other.digest, other.positive):
            raise InputError(f"{refusal}: the data of {name} differs. {advice}")
        if not have_same_splits(dataset, other):
            other_splits.append(name)
    if other_splits:
        log.warning("The runs have other splits of %s, so luck plays a larger part.", ", ".join(other_splits))


def _figures(results: Results, column: str) -> pd.DataFrame:
    """Give a run's rows of the long table, with that column of its summary in place of the means."""
    if column == "mean":
        return results.long
    return long_table(_published(results) if column == "published" else _corrected(results))


def _published(results: Results) -> Iterator[Score]:
    """List the paper's figures, whether or not their methods were run."""
    for key, cell in results.cells.items():
        if not math.isnan(cell.published):
            yield Score(*key, cell.published, Scale.of(results.metric_of(cell.dataset)), "published")
    for row in results.rivals.itertuples():
        scale = Scale.of(results.metric_of(row.dataset))
        yield Score(row.dataset, row.method, row.published, scale, "published", row.imputed)


def _corrected(results: Results) -> Iterator[Score]:
    """List the bias-corrected figures, and the failed cells of the methods that have some."""
    methods = {cell.method for cell in results.cells.values() if not math.isnan(cell.corrected)}
    for key, cell in results.cells.items():
        has_failed = cell.status == "failed" and cell.method in methods
        if has_failed or not math.isnan(cell.corrected):
            yield Score(*key, cell.corrected, Scale.of(results.metric_of(cell.dataset)), imputed=has_failed)
