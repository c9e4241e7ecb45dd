"""The tables of a run and its manifest: all that a results folder records."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple, get_type_hints

import pandas as pd

from arpm_bench.comparison import leaderboard, leans, margins
from arpm_bench.comparison.leans import Lean
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.margins import Margin
from arpm_bench.comparison.perfect import WrongPerfect, wrong_perfects
from arpm_bench.errors import suggest
from arpm_bench.metrics import Metric
from arpm_bench.results.manifest import Manifest


class SummaryRow(NamedTuple):
    """One cell of the table."""

    dataset: str
    method: str
    mean: float
    sd: float
    published: float
    verdict: str
    difference: float
    tolerance: float
    published_sd: float
    corrected: float
    point: str
    status: str
    reason: str
    exact: bool | None = None
    """Whether the mean rounds to the published figure; None without one."""
    published_decimals: float = math.nan
    metric: str = ""


COLUMNS: Mapping[str, dict[str, Any]] = {
    "summary": get_type_hints(SummaryRow) | {"exact": "boolean"},
    "folds": {"dataset": str, "method": str, "repeat": int, "fold": int, "score": float, "point": str},
    "grid": {"dataset": str, "method": str, "point": str, "mean": float},
    "claims": {
        "claim": str,
        "source": str,
        "statistic": float,
        "p": float,
        "n": int,
        "holds": "boolean",
        "number": int,
        "outcome": str,
        "settled": "boolean",
        "detail": str,
    },
    "times": {
        "dataset": str,
        "method": str,
        "seconds": float,
        "fit_seconds": float,
        "predict_seconds": float,
    },
    "metrics": {"dataset": str, "method": str, "metric": str, "mean": float, "sd": float},
    "readings": {
        "dataset": str,
        "method": str,
        "reading": str,
        "mean": float,
        "seed_spread": float,
        "column_no_worse": "boolean",
        "sourced": "boolean",
        "standing": str,
    },
    "curves": {
        "dataset": str,
        "method": str,
        "parameter": str,
        "value": str,
        "repeat": int,
        "fold": int,
        "score": float,
    },
    "rivals": {
        "dataset": str,
        "method": str,
        "published": float,
        "published_sd": float,
        "imputed": bool,
        "seconds": float,
    },
}
"""The columns of each table, with their types. A grid point is a JSON object, or empty without a grid."""

COMPARISONS: Mapping[str, Mapping[str, Any]] = {
    "leaderboard": leaderboard.COLUMNS,
    "margins": margins.COLUMNS,
    "leans": leans.COLUMNS,
}
"""The same for the tables that are worked out from the others when they are asked for."""

PREDICTION_COLUMNS = ("dataset", "method", "repeat", "fold", "row", "truth", "prediction", "seed")
"""Any further column is `probability_` and a class."""

WORDS = {
    "verdict": (
        "match",
        "close",
        "higher",
        "lower",
        "unpublished",
        "not comparable",
        "failed",
        "unavailable",
    ),
    "status": ("ok", "failed", "unavailable"),
    "source": ("published", "measured"),
    "outcome": ("holds", "fails", "undefined", "not evaluated"),
    "standing": ("cause", "lead", "fails"),
}
"""All that these columns can hold."""


def columns_of(table: str) -> Mapping[str, Any]:
    return COLUMNS.get(table) or COMPARISONS[table]


def frame(table: str, rows: Sequence[tuple[Any, ...] | Mapping[str, Any]]) -> pd.DataFrame:
    """Make one of the tables from tuples in column order, or from mappings that have the columns' names."""
    if not rows:
        return _empty(table).copy()
    names = columns_of(table)
    tuples = [row if isinstance(row, tuple) else [row[name] for name in names] for row in rows]
    return from_columns(table, dict(zip(names, zip(*tuples, strict=True), strict=True)))


def from_columns(table: str, columns: Mapping[str, Any] | pd.DataFrame) -> pd.DataFrame:
    """Make one of the tables from its columns by name. Any others are left out."""
    typed = {name: pd.Series(columns[name], dtype=kind) for name, kind in columns_of(table).items()}
    return pd.DataFrame(typed)


@cache
def _empty(table: str) -> pd.DataFrame:
    """Most tables of a small run are empty, and copying one is ten times as fast as making it."""
    return from_columns(table, dict.fromkeys(columns_of(table), ()))


@dataclass(frozen=True, eq=False)
class Results:
    """What `arpm_bench.run` returns. docs/results.md describes each column."""

    summary: pd.DataFrame
    folds: pd.DataFrame
    grid: pd.DataFrame
    claims: pd.DataFrame
    times: pd.DataFrame
    manifest: dict[str, Any]
    metrics: pd.DataFrame = field(default_factory=lambda: frame("metrics", []))
    readings: pd.DataFrame = field(default_factory=lambda: frame("readings", []))
    make_predictions: Callable[[], pd.DataFrame] | None = field(default=None, repr=False)
    """They can outweigh all the rest, so their table is made only when it is asked for."""
    curves: pd.DataFrame = field(default_factory=lambda: frame("curves", []))
    rivals: pd.DataFrame = field(default_factory=lambda: frame("rivals", []))
    stored_leaderboard: pd.DataFrame | None = field(default=None, repr=False)
    """For results that no longer have the figures of the rivals on it."""

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """What each cell said of each test row. Empty for a folder that was written without them."""
        if self.make_predictions is None:
            return pd.DataFrame(columns=list(PREDICTION_COLUMNS))
        return self.make_predictions()

    @cached_property
    def record(self) -> Manifest:
        """The manifest, typed."""
        return Manifest.model_validate(self.manifest)

    @property
    def metric(self) -> Metric:
        """The metric of `summary`, `folds` and `grid`, if all data sets have the same."""
        return self.record.metric

    def metric_of(self, dataset: str) -> Metric:
        """Give the metric of a data set's rows in `summary`, `folds` and `grid`."""
        return self.record.metric_of(dataset)

    @cached_property
    def long(self) -> pd.DataFrame:
        """The long table: every measured figure, and every published one that is comparable."""
        return long_table(_scores(self))

    @cached_property
    def wrong_perfects(self) -> list[WrongPerfect]:
        """The metrics that have a figure better than their `perfect` one."""
        return wrong_perfects(self.long)

    def perfect_of(self, dataset: str) -> float | None:
        """Give the figure from which a data set's errors are measured, if it has one that can be right."""
        metric = self.metric_of(dataset)
        return None if any(wrong.metric == metric.name for wrong in self.wrong_perfects) else metric.perfect

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """Each method's Elo, mean rank, win rate and improvability, best first."""
        if self.stored_leaderboard is not None:
            return self.stored_leaderboard
        published = self.record.config.published
        return leaderboard.leaderboard(self.long, published.anchor if published else None)

    @cached_property
    def margin_details(self) -> list[Margin]:
        """The rows of `margins`, with all that there is to say of each."""
        control = self.record.config.control
        return [] if control is None else margins.margins(self.long, control)

    @cached_property
    def lean_details(self) -> list[Lean]:
        """The rows of `leans`, with all that there is to say of each."""
        return [] if self.record.config.published is None else leans.leans(self.long)

    @cached_property
    def margins(self) -> pd.DataFrame:
        """How much better the control is than each other method. Empty without a control."""
        return frame("margins", [vars(margin) for margin in self.margin_details])

    @cached_property
    def leans(self) -> pd.DataFrame:
        """Whether each published column is off as a whole. Empty without a published table."""
        return frame("leans", [vars(lean) for lean in self.lean_details])

    @cached_property
    def cells(self) -> dict[tuple[str, str], SummaryRow]:
        """The rows of `summary`, by data set and method."""
        exact = self.summary["exact"].to_numpy(dtype=object, na_value=None)
        rows = (SummaryRow(*row) for row in self.summary.assign(exact=exact).itertuples(index=False))
        return {(row.dataset, row.method): row for row in rows}

    @cached_property
    def rival_figures(self) -> dict[tuple[str, str], float]:
        """The rivals' figures that are comparable, by data set and method."""
        rows = self.long[self.long["method"].isin(self.record.rivals)]
        return {(row.dataset, row.method): row.figure for row in rows.itertuples()}

    @cached_property
    def own_rival_figures(self) -> dict[tuple[str, str], float]:
        """Those of `rival_figures` that a benchmark did not fill in from another method."""
        filled_in = {(row.dataset, row.method) for row in self.rivals.itertuples() if row.imputed}
        return {key: figure for key, figure in self.rival_figures.items() if key not in filled_in}

    @cached_property
    def fold_scores(self) -> dict[tuple[str, str], list[float]]:
        """Each cell's scores, in the order of the splits."""
        return self.folds.groupby(["dataset", "method"])["score"].agg(list).to_dict()

    def wide(self, column: str = "mean") -> pd.DataFrame:
        """Give one column of `summary`, or the means of one metric, as a data set x method table."""
        if column in self.summary:
            table = self.summary.pivot(index="dataset", columns="method", values=column)
        elif (means := self.metrics[self.metrics["metric"] == column]).empty:
            known = [*self.summary, *self.metrics["metric"]]
            raise KeyError(f'no column or metric "{column}". {suggest(column, known)}')
        else:
            table = means.pivot(index="dataset", columns="method", values="mean")
        return table.reindex(index=list(self.record.datasets), columns=list(self.record.config.methods))


def _scores(results: Results) -> Iterator[Score]:
    """List the rows of the long table. A data set that the run could not get has none."""
    record, published = results.record, results.record.config.published
    scales = {name: Scale.of(record.metric_of(name)) for name, seen in record.datasets.items() if seen.facts}
    comparable = scales.keys() - published.not_comparable.keys() if published else scales.keys()
    cells = [cell for cell in results.cells.values() if cell.dataset in scales]
    ran = {cell.method for cell in cells if cell.status != "unavailable"}
    for cell in cells:
        key, scale = (cell.dataset, cell.method), scales[cell.dataset]
        if cell.status != "unavailable":
            yield Score(*key, cell.mean, scale, imputed=cell.status == "failed")
        stands = cell.method in ran or (published and published.rivals)
        is_comparable = cell.dataset in comparable and cell.verdict != "not comparable"
        if stands and is_comparable and not math.isnan(cell.published):
            yield Score(*key, cell.published, scale, "published", tolerance=cell.tolerance)
    for row in results.rivals.itertuples():
        if row.dataset in comparable:
            yield Score(row.dataset, row.method, row.published, scales[row.dataset], "published", row.imputed)
