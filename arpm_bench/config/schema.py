"""The keys of a config. Their docstrings become the descriptions in the JSON Schema."""

import re
from itertools import accumulate
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from arpm_bench.config.claims import Claim, Deviation
from arpm_bench.config.cross_validation import CrossValidation
from arpm_bench.config.grids import Grid, has_distribution
from arpm_bench.config.metric_entries import MainMetric, MetricEntry, MetricsByKind
from arpm_bench.config_model import ConfigModel, Count, Name
from arpm_bench.data.named import kind_of, task_of
from arpm_bench.data.source import OneOrMore, Source
from arpm_bench.metrics import DEFAULT_METRICS, MIXED_METRICS, Kind, TaskType
from arpm_bench.published.options import Published
from arpm_bench.user_code.live import LiveObject

StandardName = Literal["linear", "knn", "svm", "forest", "boosting", "lightgbm", "xgboost", "catboost"]
"""The methods of standard.yaml."""


def _estimator(value: Any) -> Any:
    if not isinstance(value, str | LiveObject):
        raise ValueError("estimator is an import path, such as sklearn.svm.SVC")
    return value


def _latex(text: str) -> str:
    """Refuse a label that would break the table around it. An escaped sign, such as \\$, does not count."""
    signs = re.sub(r"\\.", "", text)
    depths = list(accumulate({"{": 1, "}": -1}.get(sign, 0) for sign in signs))
    if min(depths, default=0) < 0 or any(depths[-1:]) or signs.count("$") % 2:
        raise ValueError("the braces and dollar signs of a `latex` label must come in pairs")
    if set(signs) & set("%&#\\") or "\\\\" in text:
        raise ValueError("a `latex` label is one cell on one line; write %, & and # after a backslash")
    return text


class DatasetEntry(Source):
    """One row of the table."""

    cv: CrossValidation | None = None
    """This set's own protocol, laid over the config's."""
    metric: MetricEntry | None = None
    """This set's own metric, in place of the config's."""

    @classmethod
    def of(cls, source: Source) -> "DatasetEntry":
        """Make an entry of a source that is already validated."""
        return source if isinstance(source, cls) else cls.model_construct(**dict(source))

    @model_validator(mode="after")
    def _one_protocol(self) -> Self:
        drawn = self.generator and self.generator.train
        if self.cv and self.cv.names_a_protocol and (self.test or self.splits or drawn):
            raise ValueError(
                "this data set has splits of its own, so its cv takes no folds, holdout or splitter"
            )
        return self


class Reading(ConfigModel):
    """Another way in which the authors may have got a column. Any key of the method may be given anew."""

    model_config = ConfigModel.model_config | {"extra": "allow"}

    cv: CrossValidation | None = None
    """Laid over the protocol."""
    source: str | None = None
    """Where the authors' own text or code shows this reading."""
    costly: bool = False
    """Leave it out of `run` and `check`, unless they are given --all-readings."""


class MethodEntry(ConfigModel):
    """One column of the table."""

    estimator: Annotated[Any, BeforeValidator(_estimator), WithJsonSchema({"type": "string"})] = None
    """Import path of a scikit-learn estimator: an installed module, or a .py file beside the config."""
    standard: StandardName | None = None
    """In place of estimator: a standard method for either task, tuned. `grid: null` leaves it untuned."""
    params: dict[str, Any] = {}
    """Fixed parameters. A value may itself be {estimator: ..., params: ...} or {object: ...}."""
    input: Literal["prepared", "raw"] | None = None
    """raw is the table as read. It is the default only for a live estimator that has no `scale`."""
    scale: Literal["standard", "minmax", "none"] = "none"
    """Scaling of prepared input, fitted on the training rows; minmax is to [-1, 1]."""
    grid: Grid = {}
    """Values to search for each parameter: a list, a range or a distribution. Or a list of such grids."""
    draws: Count | None = None
    """Search this many points at random. A distribution needs it."""
    select: Literal["nested", "best", "oob", "once"] = "nested"
    """Where the point is chosen: inner splits, the test folds, out of bag, or once on all rows."""
    seeds: Count = 1
    """Model seeds averaged in each split."""
    per_task: dict[TaskType, dict[str, Any]] = {}
    """For classification or regression, the keys of this entry that differ there."""
    per_dataset: dict[Name, dict[str, Any]] = {}
    """For a data set, the keys of this entry that differ there."""
    readings: dict[Name, Reading] = {}
    """Other ways to read the paper, by name, which `explain` tries and a deviation may name."""
    optional: bool = False
    """If a package that it needs is absent, leave its cells unavailable and run the rest."""
    latex: Annotated[Name, AfterValidator(_latex)] | None = None
    """The method's label in LaTeX tables, written as it is, such as $k$-NN."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.standard and self.estimator is not None:
            raise ValueError("`standard` stands in place of `estimator`; keep one")
        if self.standard or self.per_task:
            return self  # Only a part of an entry. The whole is checked once it is put together.
        if self.estimator is None:
            raise ValueError('the key "estimator" is missing. Add it, or name a `standard` method')
        if self.input == "raw" and self.scale != "none":
            raise ValueError("raw input is not scaled; put a scaler in a pipeline, or remove `input: raw`")
        if has_distribution(self.grid) and self.draws is None:
            raise ValueError("a grid with a distribution needs `draws`, the number of points to try")
        if self.draws and not self.grid:
            raise ValueError("`draws` needs a grid to draw from")
        return self

    @property
    def takes_raw(self) -> bool:
        if self.input is None:
            return isinstance(self.estimator, LiveObject) and self.scale == "none"
        return self.input == "raw"


class Quick(ConfigModel):
    """The part of an experiment that --quick runs."""

    datasets: tuple[Name, ...] = ()
    """All by default."""
    methods: tuple[Name, ...] = ()
    """All by default."""


class Config(ConfigModel):
    """Data sets, methods, protocol, published figures and claims."""

    title: Name = ""
    """The heading of the reports."""
    note: str = ""
    """Printed when a run takes the config's own data sets."""
    extends: str | None = None
    """A bundled name or a path. Mappings merge, lists replace, and null removes an entry."""
    task: Literal["classification", "regression", "mixed"] = "classification"
    """classification or regression; or mixed, where each data set has its own."""
    datasets: tuple[DatasetEntry, ...] = Field(min_length=1)
    """Catalogue names, suites, files, URLs, OpenML ids or generators: the rows of the table."""
    cv: CrossValidation = CrossValidation()
    """How the rows are split."""
    metric: MainMetric = DEFAULT_METRICS["classification"].name
    """What chooses grid points, and is judged and ranked. The default follows the task."""
    also: OneOrMore[MetricEntry] = ()
    """More metrics of the same fitted models, each on the data sets that it fits."""
    curves: bool | tuple[Name, ...] = False
    """Also score every grid point on the test rows, for the curves: true, or a list of methods."""
    control: Name | None = None
    """Margins, tests and table marks compare this method with each of the others."""
    methods: dict[Name, MethodEntry] = Field(min_length=1)
    """The columns of the table, by name."""
    published: Published | None = None
    """The paper's table: a path, or a mapping."""
    deviations: tuple[Deviation, ...] = ()
    """Cells that are known not to reproduce, and columns that are known to lean."""
    claims: tuple[Claim, ...] = ()
    """Statements about the table, which are judged with it."""
    quick: Quick | None = None
    """The data sets and methods that --quick runs."""
    terms: dict[Name, str] = {}
    """Words of this study, such as a parameter's name, with the meanings that reports give for them."""

    @model_validator(mode="before")
    @classmethod
    def _default_metric(cls, value: Any) -> Any:
        if not isinstance(value, dict) or value.get("metric") is not None:
            return value
        defaults = {"regression": DEFAULT_METRICS["regression"].name, "mixed": {}}
        return value | {"metric": defaults.get(str(value.get("task")))}

    def cv_of(self, dataset: DatasetEntry) -> CrossValidation:
        """Return the protocol of one data set."""
        return self.cv.under(dataset.cv)

    @property
    def kinds(self) -> list[Kind]:
        """The kinds of data set that the task allows."""
        return _kinds_under(self.task)

    def kinds_of(self, dataset: DatasetEntry) -> list[Kind]:
        """List the kinds that a data set may turn out to be, once it is read."""
        known = kind_of(dataset, self.task)
        return [known] if known else _kinds_under(task_of(dataset, self.task) or "mixed")

    def default_metric(self, kind: Kind) -> str:
        """Name the metric of a kind of data set for which the config gives none."""
        return (MIXED_METRICS[kind] if self.task == "mixed" else DEFAULT_METRICS[self.task]).name

    def metric_of_kind(self, kind: Kind) -> str:
        """Name the metric of the data sets of one kind, but for those that have their own."""
        if isinstance(self.metric, MetricsByKind):
            return str(getattr(self.metric, kind) or self.default_metric(kind))
        return str(self.metric)

    def metrics_of(self, dataset: DatasetEntry) -> dict[Kind, str]:
        """Name a data set's metric, for each kind that it may turn out to be."""
        return {kind: str(dataset.metric or self.metric_of_kind(kind)) for kind in self.kinds_of(dataset)}

    @property
    def only_metric(self) -> str | None:
        """The metric's name, if the config gives one and the same to every data set."""
        names = {self.metric_of_kind(kind) for kind in self.kinds}
        names |= {str(source.metric) for source in self.datasets if source.metric}
        return names.pop() if len(names) == 1 else None


def task_for(kind: Kind) -> TaskType:
    return "regression" if kind == "regression" else "classification"


def _kinds_under(task: str) -> list[Kind]:
    return [kind for kind in get_args(Kind) if task in ("mixed", task_for(kind))]
