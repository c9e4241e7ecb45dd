"""What a config expects of its table: the known deviations, and the claims."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from arpm_bench.config_model import ConfigModel, Name
from arpm_bench.metrics import Metric


class Deviation(ConfigModel):
    """A cell that is known not to reproduce, or a column that is known to lean."""

    dataset: Name | None = None
    """Without it, the entry is about the whole column's lean, which `check --strict` then accepts."""
    method: Name
    verdict: Literal["higher", "lower"]
    """Where our figures lie, against the paper's."""
    reason: str
    """The cause, or "unexplained"."""
    measured: float | None = None
    """Our own figure. `check` fails if the cell moves from it by more than the tolerance."""
    reading: Name | None = None
    """A reading of the method that gives the published figure. `check` runs it, and fails if it does not."""

    @model_validator(mode="after")
    def _a_lean_has_no_figure(self) -> Self:
        if self.dataset is None and (self.measured is not None or self.reading):
            raise ValueError("`measured` and `reading` are about one cell; add its `dataset`, or remove them")
        return self


class Compare(ConfigModel):
    """One method against others."""

    method: Name
    relation: Literal["better", "not_worse"] = Field(alias="is")
    """better is a better mean; not_worse is within the tolerance."""
    than: tuple[Name, ...] = Field(min_length=1)
    across: Literal["all", "most", "mean"] = "all"
    """most is over half of the data sets; mean compares the averages over them."""
    within: Annotated[float, Field(gt=0)] | None = None
    """For not_worse, in the metric's unit; replaces the tolerance."""


class Threshold(ConfigModel):
    """A method's figure is within bounds on every data set of the claim."""

    method: Name
    at_least: float | None = None
    """In the metric's unit: percent for accuracy."""
    at_most: float | None = None
    """Likewise; for an error or a loss."""

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("a threshold takes at_least or at_most")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("at_least is above at_most, so that no figure could meet both")
        return self


class Spearman(ConfigModel):
    """A positive rank correlation across data sets, with p < 0.05."""

    x: str
    """Arithmetic over `method` scores and the facts N, d, K, M."""
    y: str
    paper: Annotated[float, Field(ge=-1, le=1)] | None = None
    """The correlation that the paper reports."""


class Claim(ConfigModel):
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


def doubtful_thresholds(claims: Sequence[Claim], metric: Metric) -> Iterator[str]:
    """Give a warning for each bound that seems to be in another unit than the metric."""
    lowest, highest = metric.bounds
    for number, claim in enumerate(claims, start=1):
        if claim.threshold is None:
            continue
        for key, bound in claim.threshold.model_dump(exclude={"method"}, exclude_none=True).items():
            place = f"claim {number}: {key} is {bound:g}"
            # "At most 1% wrong" is a usual claim, and "at least 1% right" is not.
            looks_like_a_fraction = 0 < bound < 1 or (bound == 1 and key == "at_least")
            if metric.percent and looks_like_a_fraction:
                yield (
                    f"{place}, which means {bound:g}%, since {metric.title} is in percent. "
                    f"For {100 * bound:g}%, write {100 * bound:g}."
                )
            elif not lowest <= bound <= highest:
                yield f"{place}, but {metric.title} lies between {lowest:g} and {highest:g}. Check its unit."
