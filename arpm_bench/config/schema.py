"""The keys of a config. Their docstrings become the descriptions in the JSON Schema."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from arpm_bench.config.grids import Axis
from arpm_bench.data.source import Source
from arpm_bench.section import FilePath, Name, Section

MetricName = Literal[
    "accuracy", "balanced_accuracy", "f1_macro", "mcc", "kappa", "roc_auc", "average_precision"
]
# Strict, so that true is not 1; but digits in quotes are a number.
_DIGITS = BeforeValidator(lambda value: int(value) if isinstance(value, str) and value.isdecimal() else value)
Count = Annotated[int, Field(ge=1, strict=True), _DIGITS]
FoldCount = Annotated[int, Field(ge=2, strict=True), _DIGITS]


class Protocol(Section):
    """How the rows are split."""

    folds: FoldCount | Literal["leave-one-out"] = 10
    """Folds in one repeat, or leave-one-out."""
    repeats: Count = 1
    """Repeats of the cross-validation, each with another shuffle."""
    stratified: bool = True
    """Keep the class shares in every fold."""
    inner_folds: FoldCount = 5
    """Folds of the training rows on which nested selection picks a grid point."""
    seed: Annotated[int, Field(ge=0, lt=2**32, strict=True), _DIGITS] = 0
    """Decides the splits and the model seeds."""


class Method(Section):
    """One column of the table."""

    estimator: str
    """Import path of a scikit-learn classifier: an installed module, or a .py file beside the config."""
    params: dict[str, Any] = {}
    """Fixed parameters. A value may itself be {estimator: ..., params: ...}."""
    scale: Literal["standard", "minmax", "none"] = "none"
    """Scaling, fitted on the training rows; minmax is to [-1, 1]."""
    grid: dict[str, Axis] = {}
    """Values to search for each parameter: a list or a range."""
    select: Literal["nested", "best"] = "nested"
    """nested picks the point on the training rows; best reports the point that wins on the test folds."""
    seeds: Count = 1
    """Model seeds averaged in each split."""


class Published(Section):
    """The paper's table."""

    path: FilePath
    """A long or wide CSV file, or a Markdown table."""
    source: str | None = None
    """Where the figures come from, as reports should say it."""
    values: Literal["accuracy", "error"] | None = None
    """Whether the figures are scores or error rates."""
    unit: Literal["percent", "fraction"] | None = None
    """Inferred when that is unambiguous."""
    column: Name | None = None
    """In a long table with several columns of figures, the one to read."""
    methods_in: Literal["rows", "columns"] | None = None
    """In a wide table; inferred from the names."""
    rename: dict[Name, Name] = {}
    """The paper's spellings of data sets and methods, mapped to the config's."""
    ignore: tuple[Name, ...] = ()
    """Rows and columns of the table that the config does not run."""
    not_comparable: dict[Name, str] = {}
    """Data sets whose published figures come from other data, each with the reason."""
    tolerance: Annotated[float, Field(gt=0)] | None = None
    """In points; replaces one standard error of the published accuracy."""
    test_rows: Count | None = None
    """The rows that the paper scored, if fewer than the data set has."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str | Path) else value


class Deviation(Section):
    """A cell that is known not to reproduce."""

    dataset: Name
    method: Name
    verdict: Literal["higher", "lower"]
    reason: str
    """The cause, or "unexplained"."""


class Compare(Section):
    """One method against others."""

    method: Name
    relation: Literal["better", "not_worse"] = Field(alias="is")
    """better is a higher mean; not_worse is within the tolerance."""
    than: tuple[Name, ...] = Field(min_length=1)
    across: Literal["all", "most"] = "all"
    """most is over half of the data sets."""
    within: Annotated[float, Field(gt=0)] | None = None
    """For not_worse, in points; replaces the tolerance."""


class Threshold(Section):
    """A method reaches a score on every data set of the claim."""

    method: Name
    at_least: float
    """In percent."""


class Spearman(Section):
    """A positive rank correlation across data sets, with p < 0.05."""

    x: str
    """Arithmetic over `method` scores and the facts N, d, K, M."""
    y: str
    paper: Annotated[float, Field(ge=-1, le=1)] | None = None
    """The correlation that the paper reports."""


class Claim(Section):
    """A statement about the table, judged by one rule on the published and the measured figures."""

    says: str
    compare: Compare | None = None
    threshold: Threshold | None = None
    spearman: Spearman | None = None
    datasets: tuple[Name, ...] | None = None
    """Data sets or suites that the claim is about; all by default."""
    expect: Literal["holds", "fails"] = "holds"
    """The measured outcome that `check` requires."""

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if [self.compare, self.threshold, self.spearman].count(None) != 2:
            raise ValueError("a claim takes exactly one of compare, threshold and spearman")
        return self


class Experiment(Section):
    """Data sets, methods, protocol, published figures and claims."""

    title: Name = ""
    """The heading of the reports."""
    note: str = ""
    """Printed when a run takes the config's own data sets."""
    extends: str | None = None
    """A bundled name or a path. Mappings merge, lists replace, and null removes an entry."""
    datasets: tuple[Source, ...] = Field(min_length=1)
    """Catalogue names, suites, files, URLs or OpenML ids: the rows of the table."""
    cv: Protocol = Protocol()
    """How the rows are split."""
    metric: MetricName = "accuracy"
    """accuracy, balanced_accuracy, f1_macro, mcc, kappa, roc_auc or average_precision."""
    control: Name | None = None
    """Tests and table marks compare the other methods with this one."""
    methods: dict[Name, Method] = Field(min_length=1)
    """The columns of the table, by name."""
    published: Published | None = None
    """The paper's table: a path, or a mapping."""
    deviations: tuple[Deviation, ...] = ()
    """Cells that are known not to reproduce, each with dataset, method, verdict and reason."""
    claims: tuple[Claim, ...] = ()
    """Statements about the table, which are judged with it."""
