"""A method: one column of the table, resolved from its entry in the config."""

import hashlib
import inspect
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from arpm_bench.user_code.live import LiveObject
from arpm_bench.user_code.modules import UserCode
from arpm_bench.user_code.objects import build, configure, references_in

Point = dict[str, Any]
"""The parameters that one grid point sets."""
CellKey = tuple[str, str]
"""The names of a data set and a method."""


@dataclass(frozen=True, eq=False)
class Method:
    estimator: str | LiveObject
    params: Mapping[str, Any]
    points: Sequence[Point]
    """In the order of the grid. With no grid there is one, which is empty."""
    scale: str = "none"
    select: str = "nested"
    seeds: int = 1
    raw: bool = False
    """Whether it takes the table as read and the data's own labels."""
    drawn: bool = False
    """Whether the points are a random sample."""
    code: UserCode = field(default_factory=UserCode)
    """The files beside the config, which must be importable to make an estimator."""

    @cached_property
    def varied(self) -> frozenset[str]:
        """The parameters that the grid sets."""
        return frozenset().union(*self.points)

    @cached_property
    def digest(self) -> str:
        """A hash of all that the config says about a fit. The code that its paths lead to is not in it."""
        return digest_of([self.estimator, self.params, self.points, self.scale, self.raw])

    @cached_property
    def _references(self) -> list[str | LiveObject]:
        values = [*self.params.values(), *(value for point in self.points for value in point.values())]
        return list(dict.fromkeys([self.estimator, *references_in(values)]))

    def paths(self) -> list[str]:
        """List the import paths of the estimator, and in its parameters and grid."""
        return [reference for reference in self._references if isinstance(reference, str)]

    def live_objects(self) -> list[LiveObject]:
        """List what was given as an object, in the same places."""
        return [reference for reference in self._references if isinstance(reference, LiveObject)]

    def packages(self) -> set[str]:
        """Name the top-level modules that the import paths and the live objects lead to."""
        live = [module for one in self.live_objects() for module in one.fingerprint.modules]
        return {name.partition(".")[0] for name in (*self.paths(), *live)}

    @cached_property
    def doubt(self) -> str:
        """Why results must not be cached, if they must not."""
        return next(filter(None, (one.fingerprint.doubt for one in self.live_objects())), "")

    def at(self, point: Point) -> "Method":
        """Narrow the method to one grid point."""
        return replace(self, points=[point])

    def build(self, point: Point) -> Any:
        """Make a new estimator for a grid point."""
        return configure(build(self.estimator, self.params), point)

    def seeded(self, point: Point, seed: int) -> Any:
        """Make an estimator in which every `random_state` that the config leaves unset has a seed."""
        estimator = self.build(point)
        # Members of an ensemble must not all get one seed.
        seeds = {
            name: seed if name == "random_state" else zlib.crc32(name.encode(), seed) >> 1
            for name in _unset_seeds(estimator)
        }
        return estimator.set_params(**seeds) if seeds else estimator


def _unset_seeds(estimator: Any) -> list[str]:
    """Name the `random_state` parameters, at any depth, that have no value."""
    params = estimator.get_params()
    unset = [name for name in params if name.rpartition("__")[2] == "random_state" and params[name] is None]
    parts = {f"{name}__": part for name, part in params.items() if hasattr(part, "get_params")}
    for prefix, part in {"": estimator, **parts}.items():
        # CatBoost lists only what was set, and has a second name for the seed.
        listed = f"{prefix}random_state" in params or f"{prefix}random_seed" in params
        if not listed and not type(part).__module__.startswith("sklearn.") and _takes_seed(type(part)):
            unset.append(f"{prefix}random_state")
    return unset


def _takes_seed(kind: type) -> bool:
    return kind is not type and "random_state" in inspect.signature(kind).parameters


def digest_of(value: Any) -> str:
    """Hash plain values. The order of keys does not matter, but that 1 is not 1.0 does."""
    return hashlib.sha256(repr(_canonical(value)).encode()).hexdigest()


def _canonical(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _canonical(value[key]) for key in sorted(value, key=repr)}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return value
