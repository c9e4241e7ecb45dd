"""Parameter grids: ranges, distributions, and the points that they give."""

import itertools
import math
import warnings
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator
from pydantic.json_schema import SkipJsonSchema

from arpm_bench.config_model import ConfigModel
from arpm_bench.method import Point
from arpm_bench.user_code.live import LiveObject

MAX_POINTS = 1_000_000


class Range(ConfigModel):
    """Evenly spaced values, both ends included; with `base`, powers with those exponents."""

    start: int | float = Field(alias="from")
    stop: int | float = Field(alias="to")
    step: int | float | None = None
    """1 unless `count` is given."""
    count: Annotated[int, Field(ge=2)] | None = None
    base: Annotated[int | float, Field(gt=0)] | Literal["e"] | None = None

    @model_validator(mode="after")
    def _has_values(self) -> Self:
        if self.step is not None and self.count is not None:
            raise ValueError("a range takes step or count, not both")
        if self.step == 0 or self.size < 1:
            raise ValueError(f"the range from {self.start} to {self.stop} is empty; check its ends and step")
        if self.base is not None and max(self.start * self._log_base, self.stop * self._log_base) > 700:
            raise ValueError("the powers overflow; with base, from and to are the exponents")
        return self

    @property
    def _log_base(self) -> float:
        return 1.0 if self.base == "e" else math.log(self.base or 1)

    @property
    def _step(self) -> Decimal:
        # Decimal, so that three steps of 0.1 give 0.3.
        if self.count is not None:
            return (Decimal(str(self.stop)) - Decimal(str(self.start))) / (self.count - 1)
        return Decimal(str(1 if self.step is None else self.step))

    @property
    def size(self) -> int:
        return self.count or math.floor((Decimal(str(self.stop)) - Decimal(str(self.start))) / self._step) + 1

    def values(self) -> list[Any]:
        return [self.value(index) for index in range(self.size)]

    def value(self, index: int) -> Any:
        """Compute one value: an integer where the ends and the step are, else a float."""
        whole = isinstance(self.start, int) and isinstance(self.stop, int) and self._step % 1 == 0
        kind = int if whole and not isinstance(self.step, float) else float
        start = Decimal(str(self.start))
        step = kind(start + index * self._step)
        if self.base is None:
            return step
        if self.base == "e":
            return math.exp(step)
        # All of one type: to scikit-learn, max_samples=1 is one row and 1.0 is all of them.
        least = min(start, start + (self.size - 1) * self._step)
        return (self.base if least >= 0 else float(self.base)) ** step


class Distribution(ConfigModel):
    """What a random search draws a parameter from. Each takes [low, high], both included."""

    uniform: tuple[float, float] | None = None
    loguniform: tuple[Annotated[float, Field(gt=0)], float] | None = None
    randint: tuple[int, int] | None = None

    @model_validator(mode="after")
    def _one_with_a_span(self) -> Self:
        given = [ends for ends in (self.uniform, self.loguniform, self.randint) if ends]
        if len(given) != 1 or given[0][0] >= given[0][1]:
            raise ValueError("a distribution is one of uniform, loguniform and randint, with [low, high]")
        return self

    def frozen(self) -> Any:
        """Make SciPy's distribution."""
        from scipy import stats

        if self.uniform:
            return stats.uniform(self.uniform[0], self.uniform[1] - self.uniform[0])
        if self.randint:
            return stats.randint(self.randint[0], self.randint[1] + 1)
        return stats.loguniform(*self.loguniform or ())


def is_distribution(value: Any) -> bool:
    """Whether an axis, as a config writes it, is a distribution and not a range."""
    return isinstance(value, Mapping) and not value.keys().isdisjoint(Distribution.model_fields)


def _kind_of_axis(value: Any) -> str:
    if isinstance(value, LiveObject) and hasattr(value.value, "rvs"):
        return "<scipy>"
    if isinstance(value, Distribution) or is_distribution(value):
        return "<distribution>"
    return "<range>" if isinstance(value, Mapping | Range) else "<list>"


Axis = Annotated[
    Annotated[Range, Tag("<range>")]
    | Annotated[Distribution, Tag("<distribution>")]
    | Annotated[SkipJsonSchema[Any], Tag("<scipy>")]
    | Annotated[list[Any], Field(min_length=1), Tag("<list>")],
    Discriminator(_kind_of_axis),
]
Grid = Annotated[
    Annotated[dict[str, Axis], Tag("<one>")] | Annotated[list[dict[str, Axis]], Tag("<several>")],
    Discriminator(lambda value: "<several>" if isinstance(value, list) else "<one>"),
]
Axes = Mapping[str, Any]


def grids_in(grid: Axes | Sequence[Axes]) -> Sequence[Axes]:
    """List the grids of a method, which has one or several."""
    return [grid] if isinstance(grid, Mapping) else grid or [{}]


def has_distribution(grid: Axes | Sequence[Axes]) -> bool:
    return any(not isinstance(axis, Range | list) for axes in grids_in(grid) for axis in axes.values())


def axis_values(axis: Any) -> Any:
    """Return the list of an axis's values, or the distribution to draw them from."""
    if isinstance(axis, Distribution):
        return axis.frozen()
    if isinstance(axis, LiveObject):
        return axis.value
    return axis.values() if isinstance(axis, Range) else axis


def axis_size(axis: Any) -> int:
    """Count the values of an axis without listing them. A distribution counts as one."""
    if isinstance(axis, Range):
        return axis.size
    return len(axis) if isinstance(axis, list) else 1


def count_points(grid: Axes | Sequence[Axes]) -> int:
    """Count the points of a grid without building it."""
    return sum(math.prod(map(axis_size, axes.values())) for axes in grids_in(grid))


def grid_points(grid: Axes | Sequence[Axes]) -> list[Point]:
    """List every point, in the order of scikit-learn's `ParameterGrid`. No grid is one empty point."""
    points = []
    for axes in grids_in(grid):
        names = sorted(axes)
        product = itertools.product(*(axis_values(axes[name]) for name in names))
        points += [dict(zip(names, values, strict=True)) for values in product]
    return points


def drawn_points(grid: Axes | Sequence[Axes], draws: int, seed: int) -> list[Point]:
    """Draw the points that `RandomizedSearchCV(n_iter=draws, random_state=seed)` would."""
    from sklearn.model_selection import ParameterSampler

    grids = [{name: axis_values(axis) for name, axis in axes.items()} for axes in grids_in(grid)]
    with warnings.catch_warnings(action="ignore"):  # A grid with fewer points than draws is taken whole.
        points = list(ParameterSampler(grids, draws, random_state=seed))
    return [{name: _plain(point[name]) for name in sorted(point)} for point in points]


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
