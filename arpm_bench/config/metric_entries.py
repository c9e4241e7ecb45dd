"""A metric as a config writes it: a name, a function of one's own, or one for each kind of data set."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Tag, WithJsonSchema, model_validator

from arpm_bench.config_model import ConfigModel, Name
from arpm_bench.metrics import METRICS, Needs
from arpm_bench.user_code.live import LiveObject


def _function(value: Any) -> Any:
    if not isinstance(value, str | LiveObject):
        raise ValueError("object is an import path, such as sklearn.metrics.max_error")
    return value


class OwnMetric(ConfigModel):
    """A function of the truth and the output, as scikit-learn's metrics are."""

    object: Annotated[Any, BeforeValidator(_function), WithJsonSchema({"type": "string"})]
    """Its import path. From Python, the function itself or a scikit-learn scorer."""
    params: dict[str, Any] = {}
    """Its further arguments."""
    name: Name | None = None
    """What tables call it. By default the function's name."""
    needs: Needs | None = None
    """What it takes of a model: labels, scores, probabilities or values."""
    better: Literal["higher", "lower"] | None = None
    """Which figures are the better ones."""
    perfect: float | None = None
    """Its best figure. Without it, improvability and relative margins stay empty."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_function(cls, value: Any) -> Any:
        return {"object": value} if isinstance(value, LiveObject) else value

    def __str__(self) -> str:
        return self.name or str(self.object)


def _name_or_own(value: Any) -> str:
    return "<own>" if isinstance(value, Mapping | LiveObject | OwnMetric) else "<name>"


# Any text passes, since it may name one of the config's own. The list is for an editor's completion.
_MetricName = Annotated[Name, WithJsonSchema({"anyOf": [{"enum": list(METRICS)}, {"type": "string"}]})]
MetricEntry = Annotated[
    Annotated[_MetricName, Tag("<name>")] | Annotated[OwnMetric, Tag("<own>")], Discriminator(_name_or_own)
]


class MetricsByKind(ConfigModel):
    """A metric for each kind of data set. A kind that is left out keeps its default."""

    binary: MetricEntry | None = None
    """For two classes."""
    multiclass: MetricEntry | None = None
    """For three classes or more."""
    regression: MetricEntry | None = None
    """For a number as the target."""


def is_by_kind(value: Any) -> bool:
    """Whether a value of `metric`, as a config writes it, goes by the kind of data set."""
    return isinstance(value, Mapping) and value.keys().isdisjoint(OwnMetric.model_fields)


def _one_or_by_kind(value: Any) -> str:
    return "<kinds>" if isinstance(value, MetricsByKind) or is_by_kind(value) else "<one>"


MainMetric = Annotated[
    Annotated[MetricEntry, Tag("<one>")] | Annotated[MetricsByKind, Tag("<kinds>")],
    Discriminator(_one_or_by_kind),
]
