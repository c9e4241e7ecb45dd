"""manifest.json, typed. These models are not the config's, so that a stored run outlives changes to that."""

import math
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from arpm_bench.errors import InputError
from arpm_bench.metrics import METRICS, Metric, Needs, from_description

FORMAT = 2


class _Part(BaseModel, extra="ignore"):
    """Unknown keys pass, so that a later version can add some without a new format."""


class StoredProtocol(_Part):
    folds: int | str | None = None
    repeats: int
    stratified: bool
    inner_folds: int
    seed: int
    holdout: float | int | None = None
    shuffle: bool = True
    pooled: bool = False
    splitter: Any = None
    inner: Any = None


class StoredMethod(_Part):
    estimator: str
    params: dict[str, Any]
    scale: str
    grid: dict[str, Any] | list[dict[str, Any]]
    """One grid or several. Each gives its parameters a list of values, a range or a distribution."""
    select: str
    seeds: int
    input: str | None = None
    draws: int | None = None
    per_dataset: dict[str, Any] = {}
    readings: dict[str, Any] = {}
    per_task: dict[str, Any] = {}
    standard: str | None = None
    latex: str | None = None

    @property
    def grids(self) -> list[dict[str, Any]]:
        return self.grid if isinstance(self.grid, list) else [self.grid]

    @property
    def varied(self) -> list[str]:
        """The names of the parameters in the grids."""
        return list(dict.fromkeys(name for grid in self.grids for name in grid))

    @property
    def n_points(self) -> int:
        """The points that are tried."""
        size = sum(math.prod(map(_count_values, grid.values())) for grid in self.grids)
        return int(min(size, self.draws or size))


def _count_values(axis: Any) -> float:
    """Count the values of a list or a range. A distribution has infinitely many."""
    if isinstance(axis, list):
        return len(axis)
    if not isinstance(axis, dict) or "from" not in axis:
        return math.inf
    start, stop, step = (Decimal(str(number)) for number in (axis["from"], axis["to"], axis.get("step") or 1))
    return axis.get("count") or math.floor((stop - start) / step) + 1


class StoredPublished(_Part):
    path: str | None = None
    source: str | None
    tolerance: float | dict[str, float] | None
    """For all data sets, or by name."""
    test_rows: int | None
    not_comparable: dict[str, str] = {}
    rivals: bool = False
    anchor: str | None = None

    def tolerance_for(self, dataset: str) -> float | None:
        return self.tolerance.get(dataset) if isinstance(self.tolerance, dict) else self.tolerance


class StoredMetric(_Part):
    """A metric of the user's own, without its code."""

    name: str
    needs: Needs
    better: Literal["higher", "lower"]
    perfect: float | None


class StoredDeviation(_Part):
    dataset: str | None = None
    """None for a known lean of the whole column."""
    method: str
    verdict: str
    reason: str
    measured: float | None = None
    reading: str | None = None


class StoredCompare(_Part):
    method: str
    relation: str = Field(alias="is")
    than: list[str]
    across: str
    within: float | None


class StoredThreshold(_Part):
    method: str
    at_least: float | None = None
    at_most: float | None = None


class StoredSpearman(_Part):
    x: str
    y: str
    paper: float | None


class StoredClaim(_Part):
    says: str
    compare: StoredCompare | None
    threshold: StoredThreshold | None
    spearman: StoredSpearman | None
    datasets: list[str] | None
    expect: str


class StoredConfig(_Part):
    """What reports and checks need of the resolved config."""

    extends: str | None = None
    title: str
    cv: StoredProtocol
    metric: str | dict[str, str | None]
    """A name, or one for each kind of data set. `Manifest.metric_of` gives that of a data set."""
    control: str | None
    methods: dict[str, StoredMethod] = Field(min_length=1)
    published: StoredPublished | None
    deviations: list[StoredDeviation]
    claims: list[StoredClaim]
    task: str = "classification"
    also: list[str] = []
    terms: dict[str, str] = {}

    def deviations_of(self, dataset: str, method: str) -> list[StoredDeviation]:
        return [entry for entry in self.deviations if (entry.dataset, entry.method) == (dataset, method)]


class DatasetRecord(_Part):
    """A data set as the run saw it. One that was unavailable has only its label and metric."""

    label: str
    metric: str = ""
    also: list[str] = []
    """The further metrics that fit it."""
    weight: str = ""
    """The column of the rows' weights, or "given" for an array."""
    digest: str = ""
    facts: dict[str, int] = {}
    scored_rows: int = 0
    """Rows that get a prediction: those that are tested in some split."""
    splits: str = ""
    """A digest, equal exactly when the splits are."""
    protocol: str = ""
    """The splits in words."""
    own_seed: int | None = None
    """Its seed, if that is not the config's."""
    kind: str = ""
    """folds, leave-one-out, holdout, given, splitter or drawn."""
    count: int = 0
    """The scores of a cell."""
    test_rows: float = 0
    """In the mean split."""
    pooled: bool = False
    test_share: float | None = None
    no_t_test: str = ""
    """Why there is no corrected t-test, where `test_share` is None."""
    classes: list[Any] = []
    """The data's own labels, in the order of their indices."""
    positive: str | None = None
    """The class that the config names."""
    majority: float | None = None
    """The accuracy, in percent, of always answering the largest class."""
    credit: str = ""
    oddities: list[str] = []


class WarningRecord(_Part):
    dataset: str
    method: str
    message: str
    count: int


class CellRecord(_Part):
    """What there is to say of a cell beyond its figures."""

    dataset: str
    method: str
    notes: list[str] = []
    tuned_on_test: bool = False
    """Whether test rows took part in choosing the grid point."""
    traceback: str = ""


class MergedRun(_Part):
    """One of the runs that a merged folder was made of."""

    name: str
    config_name: str
    flags: list[str]
    methods: list[str]


class Manifest(_Part):
    """How a run was started, and the data, software and hardware that it stood on."""

    format: int
    arpm_bench: str
    name: str
    config_name: str
    flags: list[str]
    protocol_changes: list[str]
    declared_datasets: list[str]
    config: StoredConfig
    datasets: dict[str, DatasetRecord] = Field(min_length=1)
    warnings: list[WarningRecord]
    libraries: dict[str, Any] = {}
    hardware: dict[str, Any] = {}
    code: str = ""
    sweeps: bool = True
    method_code: dict[str, dict[str, str]] = {}
    """For each method, a digest of each part of its code and the version of each package."""
    cells: list[CellRecord] | None = None
    """Those of which there is something to say."""
    merged: list[MergedRun] = []
    rows: dict[str, int] = {}
    """The length of each table, by which a file that was cut short is noticed."""

    own_metrics: list[StoredMetric] = []
    rivals: list[str] = []
    """The published columns that were not run, whose figures are in the table `rivals`."""
    rivals_left_out: int = 0
    """How many rivals' figures were not kept. The leaderboard is then stored, as it cannot be made again."""

    @cached_property
    def _known_metrics(self) -> dict[str, Metric]:
        return METRICS | {own.name: from_description(own.model_dump()) for own in self.own_metrics}

    def metric_named(self, name: str) -> Metric:
        """Look up a metric that the run used. One of the user's own comes without its code."""
        return self._known_metrics[name]

    def metric_of(self, dataset: str) -> Metric:
        """Give the metric by which a data set is judged and ranked."""
        return self.metric_named(self.datasets[dataset].metric)

    def also_of(self, dataset: str) -> list[Metric]:
        """List the further metrics of a data set."""
        return [self.metric_named(name) for name in self.datasets[dataset].also]

    def has_other_splits(self, dataset: str) -> bool:
        """Whether `protocol_changes` has one to this data set's splits. One to a single set names it."""
        elsewhere = tuple(f" on {name}" for name in self.datasets if name != dataset)
        changes = (change for change in self.protocol_changes if not change.startswith("metric "))
        return any(not change.endswith(elsewhere) for change in changes)

    def datasets_of(self, metric: Metric) -> list[str]:
        """Name the data sets that are judged by a metric."""
        return [name for name, dataset in self.datasets.items() if dataset.metric == metric.name]

    @property
    def main_metrics(self) -> list[Metric]:
        """The metrics by which the data sets are judged, each once."""
        names = dict.fromkeys(dataset.metric for dataset in self.datasets.values())
        return [self.metric_named(name) for name in names]

    @property
    def metric(self) -> Metric:
        """The metric of a run that has only one."""
        first, *others = self.main_metrics
        if others:
            names = ", ".join(metric.name for metric in self.main_metrics)
            raise InputError(f"these results have several metrics: {names}. Use metric_of(dataset).")
        return first

    def cell(self, dataset: str, method: str) -> CellRecord:
        """Look up the remarks on a cell."""
        if self.cells is None:  # Version 0.1 stored none.
            entry = self.config.methods[method]
            tuned_on_test = entry.select == "best" and entry.n_points > 1
            return CellRecord(dataset=dataset, method=method, tuned_on_test=tuned_on_test)
        stored = (cell for cell in self.cells if (cell.dataset, cell.method) == (dataset, method))
        return next(stored, CellRecord(dataset=dataset, method=method))

    @model_validator(mode="after")
    def _derive_what_was_not_stored(self) -> Self:
        for name, dataset in self.datasets.items():
            if not dataset.metric:  # Format 1 had one metric for all.
                dataset.metric = str(self.config.metric)
                dataset.also = [other for other in self.config.also if other != dataset.metric]
            for metric in (dataset.metric, *dataset.also):
                if metric not in self._known_metrics:
                    raise ValueError(f'{name} has the unknown metric "{metric}"')
            if dataset.splits and not dataset.kind:
                _derive_protocol(dataset, self.config.cv, self.metric_of(name))
        return self


def _derive_protocol(dataset: DatasetRecord, cv: StoredProtocol, metric: Metric) -> None:
    """Fill in what version 0.1 did not store of the splits. It had only three protocols."""
    rows = dataset.scored_rows
    if rows < dataset.facts.get("N", 0):
        dataset.kind = "given"
        dataset.count = 1
        dataset.test_rows = rows
        dataset.protocol = "a fixed test set"
    elif isinstance(cv.folds, int):
        dataset.kind = "folds"
        dataset.count = cv.folds * cv.repeats
        dataset.test_rows = rows / cv.folds
        repeats = f"{cv.repeats} x " if cv.repeats > 1 else ""
        stratified = "stratified " if cv.stratified else ""
        dataset.protocol = f"{repeats}{cv.folds}-fold {stratified}cross-validation"
    else:
        dataset.kind = "leave-one-out"
        dataset.pooled = metric.row_term is None
        dataset.test_rows = 1
        dataset.count = 1 if dataset.pooled else rows
        dataset.protocol = "leave-one-out cross-validation"
