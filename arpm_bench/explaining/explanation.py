"""What `explain` found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arpm_bench.analysis.verdicts import DEVIATING
from arpm_bench.config.stock_readings import AS_CONFIGURED
from arpm_bench.explaining.rule import Standing
from arpm_bench.metrics import Metric


@dataclass(frozen=True)
class ReadingFit:
    """One reading's column, against the published one."""

    name: str
    distance: float
    """The mean of |measured - published| / tolerance."""
    cells: Mapping[str, float]
    """Its figure on each data set."""
    standing: Standing = ""
    mends: Sequence[str] = ()
    """The data sets that did not match, and that it brings within 2T and at least half way."""
    spoils: Sequence[str] = ()
    """Those that it leaves beyond 2T, and clearly further off than they were."""
    meaning: str = ""
    source: str | None = None


@dataclass(frozen=True, repr=False)
class Explanation:
    method: str
    metrics: Mapping[str, Metric]
    """By data set, as are the published figures, the tolerances and the verdicts."""
    published: Mapping[str, float]
    tolerances: Mapping[str, float]
    verdicts: Mapping[str, str]
    """Of the column as configured."""
    readings: Sequence[ReadingFit]
    """Best first, with `as-configured` among them."""
    seeds: Sequence[ReadingFit]
    """The column as configured, under other seeds."""
    cause: str | None
    alike: Sequence[str]
    """The readings that fit as well as the cause, so that the figures cannot tell them from it."""
    failed: Mapping[str, str]
    """Why each of the readings that could not be measured failed."""
    notes: Sequence[str]
    labels: Mapping[str, str] = field(default_factory=dict)
    """How tables print the data sets, where that is not by their names."""

    def label(self, dataset: str) -> str:
        return self.labels.get(dataset, dataset)

    @property
    def metric(self) -> Metric | None:
        """The metric of the whole column. None if its data sets differ in that."""
        first, *others = self.metrics.values()
        return first if all(other == first for other in others) else None

    @property
    def configured(self) -> ReadingFit:
        return self.reading(AS_CONFIGURED)

    @property
    def tried(self) -> int:
        """The readings that were measured, beside the config's."""
        return len(self.readings) - 1

    @property
    def deviating(self) -> list[str]:
        """The data sets on which the column does not reproduce as configured."""
        return [name for name, verdict in self.verdicts.items() if verdict in DEVIATING]

    @property
    def leads(self) -> list[str]:
        """The readings that mend some cell, where none is the cause."""
        return [] if self.cause else [fit.name for fit in self.readings if fit.standing == "lead"]

    def reading(self, name: str) -> ReadingFit:
        return {fit.name: fit for fit in self.readings}[name]

    def gaps(self, fit: ReadingFit) -> list[float]:
        """Give measured minus published for each cell, in tolerances."""
        return [(fit.cells[name] - figure) / self.tolerances[name] for name, figure in self.published.items()]
