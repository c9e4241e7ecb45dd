"""What the schema expects at a place in a config."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from arpm_bench.config.schema import Config, MethodEntry, Reading

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""

_OVERRIDES = ("per_task", "per_dataset")


@dataclass(frozen=True)
class Expected:
    types: tuple[Any, ...]
    """What may stand there, with unions taken apart. Empty past the end of the schema."""
    is_parameter: bool = False
    """Whether the place is `params` or `grid`, or lies inside one."""

    @property
    def is_text(self) -> bool:
        """Whether a word stays text there, even if it looks like a number."""
        types = self._alone_or_listed
        return bool(types) and not self.is_parameter and not any(one in (int, float, bool) for one in types)

    @property
    def is_argument(self) -> bool:
        """Whether what stands there is passed to a user's class or function, and is not our own syntax."""
        return self.is_parameter and all(one is Any for one in self.types)

    @property
    def keys(self) -> list[str]:
        """The keys that a mapping may have there."""
        return list(dict.fromkeys(key for one in self._alone_or_listed for key in _fields(one)))

    @property
    def _alone_or_listed(self) -> list[Any]:
        return [*self.types, *(item for one in self.types for item in _items(one))]


def expected_at(place: Place) -> Expected:
    """Follow a place through the schema: ("cv", "folds") takes an integer or one word."""
    return _expected_at(tuple(0 if isinstance(step, int) else step for step in place))


@lru_cache(maxsize=4096)
def _expected_at(place: Place) -> Expected:
    return _inside(_expected_at(place[:-1]), place[-1]) if place else Expected((Config,))


def _inside(outer: Expected, step: str | int) -> Expected:
    types: list[Any] = []
    is_a_name = False
    for one in outer.types:
        if isinstance(step, int):
            types += _items(one)
        elif get_origin(one) is dict:
            types += _members(get_args(one)[1])
            is_a_name = True
        else:
            types += _fields(one).get(step, ())
            # One mapping may stand for a list of one.
            types += [inner for item in _items(one) for inner in _fields(item).get(step, ())]
    is_parameter = outer.is_parameter or (step in ("params", "grid") and not is_a_name)
    return Expected(tuple(types), is_parameter)


def _fields(kind: Any) -> dict[str, tuple[Any, ...]]:
    """List a model's keys with their types. Anything else has none."""
    return _model_fields(kind) if isinstance(kind, type) and issubclass(kind, BaseModel) else {}


@cache
def _model_fields(kind: type[BaseModel]) -> dict[str, tuple[Any, ...]]:
    # An override or a reading takes the keys of a method.
    fields = {
        field.alias or name: (dict[str, MethodEntry],)
        if name in _OVERRIDES
        else tuple(_members(field.annotation))
        for name, field in kind.model_fields.items()
    }
    return _fields(MethodEntry) | fields if kind is Reading else fields


def _items(kind: Any) -> list[Any]:
    """List the types of the items of a list. Anything else has none."""
    if get_origin(kind) not in (tuple, list):
        return []
    return [member for item in get_args(kind) if item is not ... for member in _members(item)]


def _members(annotation: Any) -> Iterator[Any]:
    """Take a type apart: `Annotated[int, ...] | Literal["all"] | None` gives int and str."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        yield from _members(arguments[0])
    elif origin in (Union, UnionType):
        for member in arguments:
            yield from _members(member)
    elif origin is Literal:
        yield from map(type, arguments)
    elif annotation is not NoneType:
        yield annotation
