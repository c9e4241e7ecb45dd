"""The tables of a run and its manifest: all that a results folder records."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from arpm_bench.config.schema import Claim, Deviation, Method, Protocol, Published

FORMAT = 1

COLUMNS: Mapping[str, Mapping[str, Any]] = {
    "summary": {
        "dataset": str,
        "method": str,
        "mean": float,
        "sd": float,
        "published": float,
        "verdict": str,
        "difference": float,
        "tolerance": float,
        "published_sd": float,
        "corrected": float,
        "point": str,
        "status": str,
        "reason": str,
    },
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
    "times": {"dataset": str, "method": str, "seconds": float},
}
"""The columns of each table, with their types. A grid point is a JSON object, or empty without a grid."""


def frame(table: str, rows: list[Any]) -> pd.DataFrame:
    """One of the tables, from rows that are tuples in column order or mappings."""
    return pd.DataFrame(rows, columns=list(COLUMNS[table])).astype(COLUMNS[table])


class _Part(BaseModel):
    """Unknown keys pass, so that a later version can add some without a new format."""

    model_config = ConfigDict(frozen=True, extra="ignore")


class Setup(_Part):
    """What reports and checks need of the resolved config."""

    title: str
    cv: Protocol
    metric: str
    control: str | None
    methods: dict[str, Method] = Field(min_length=1)
    published: Published | None
    deviations: list[Deviation]
    claims: list[Claim]


class DatasetRecord(_Part):
    """A data set as the run saw it. One that was unavailable has only its label."""

    label: str
    digest: str = ""
    facts: dict[str, int] = {}
    scored_rows: int = 0
    """Rows that get a prediction: all, or the test part of a fixed pair."""
    splits: str = ""
    test_share: float | None = None
    credit: str = ""
    oddities: list[str] = []


class WarningRecord(_Part):
    dataset: str
    method: str
    message: str
    count: int


class Record(_Part):
    """The manifest, typed."""

    format: int
    arpm_bench: str
    name: str
    config_name: str
    flags: list[str]
    protocol_changes: list[str]
    declared_datasets: list[str]
    config: Setup
    datasets: dict[str, DatasetRecord] = Field(min_length=1)
    warnings: list[WarningRecord]
    libraries: dict[str, Any] = {}
    hardware: dict[str, Any] = {}
    code: str = ""
    rows: dict[str, int] = {}
    """The length of each table, by which a file that was cut short is noticed."""


class SummaryRow(NamedTuple):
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


@dataclass(frozen=True, eq=False)
class Results:
    """What `arpm_bench.run` returns. Scores are in percent; docs/results.md describes each column."""

    summary: pd.DataFrame
    folds: pd.DataFrame
    grid: pd.DataFrame
    claims: pd.DataFrame
    times: pd.DataFrame
    manifest: dict[str, Any]

    @cached_property
    def record(self) -> Record:
        return Record.model_validate(self.manifest)

    @cached_property
    def cells(self) -> dict[tuple[str, str], SummaryRow]:
        """The rows of `summary`, by data set and method."""
        rows = (SummaryRow(*row) for row in self.summary.itertuples(index=False))
        return {(row.dataset, row.method): row for row in rows}

    @cached_property
    def fold_scores(self) -> dict[tuple[str, str], list[float]]:
        """Each cell's scores, in the order of the splits."""
        scores: dict[tuple[str, str], list[float]] = {}
        columns = (self.folds[name].tolist() for name in ("dataset", "method", "score"))
        for dataset, method, score in zip(*columns, strict=True):
            scores.setdefault((dataset, method), []).append(score)
        return scores

    def wide(self, column: str = "mean") -> pd.DataFrame:
        """One column of `summary` as a data set x method table."""
        table = self.summary.pivot(index="dataset", columns="method", values=column)
        return table.reindex(index=list(self.record.datasets), columns=list(self.record.config.methods))
