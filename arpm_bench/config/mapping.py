"""A config that comes from Python as a mapping."""

from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

import numpy as np

from arpm_bench.config.places import Place, expected_at
from arpm_bench.config.schema import MethodEntry
from arpm_bench.config.yaml_file import Document
from arpm_bench.user_code.live import LiveObject

_DATA_KEYS = ("X", "y", "groups", "weight", "generator")


def read_mapping(config: Mapping[str, Any]) -> Document:
    """Bring a mapping to the values that a file can hold, with a snapshot of each other object."""
    values = _plain(config, ())
    if isinstance(values.get("methods"), dict):
        values["methods"] = {name: _entry(entry) for name, entry in values["methods"].items()}
    return Document(values, spelt_none=set(_overridden_to_none(values)))


def plain_metric(metric: Any) -> Any:
    """Do the same to a metric that is given on its own."""
    return _plain(metric, ("metric",))


def _overridden_to_none(values: dict[str, Any]) -> Iterator[Place]:
    """Find the parameters that an override sets to None, which there is a value."""
    for name, entry in _mappings_in(values, "methods"):
        overrides: dict[Place, dict[str, Any]] = {("methods", name): entry} if entry.get("standard") else {}
        for section in ("per_task", "per_dataset", "readings"):
            overrides |= {("methods", name, section, key): own for key, own in _mappings_in(entry, section)}
        for place, override in overrides.items():
            params = override.get("params")
            unset = [one for one in params if params[one] is None] if isinstance(params, dict) else []
            yield from ((*place, "params", parameter) for parameter in unset)


def _mappings_in(values: dict[str, Any], key: str) -> list[tuple[str, dict[str, Any]]]:
    entries = values[key].items() if isinstance(values.get(key), dict) else ()
    return [(name, entry) for name, entry in entries if isinstance(entry, dict)]


def _entry(method: Any) -> Any:
    """Expand an estimator that stands alone to an entry that inherits nothing."""
    if not isinstance(method, LiveObject):
        return method
    return dict.fromkeys(MethodEntry.model_fields) | {"estimator": method}


def _plain(value: Any, place: Place) -> Any:
    is_data = len(place) == 3 and place[0] == "datasets" and place[2] in _DATA_KEYS
    if is_data or type(value) is int:  # A list of splits may hold a million row numbers.
        return value
    if expected_at(place).is_argument:
        return _argument(value)
    if isinstance(value, np.ndarray | np.generic) or type(value).__name__ in ("Series", "Index"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {_number(key): _plain(item, (*place, key)) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, PurePath):
        return str(value)
    return value if _is_scalar(value) else LiveObject(value)


def _argument(value: Any) -> Any:
    """Keep a parameter's value as it is. Plain containers are entered, since they may name an estimator."""
    if type(value) is dict:
        return {_number(key): _argument(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_argument, value))
    value = _number(value)
    return value if _is_scalar(value) else LiveObject(value)


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)


def _number(value: Any) -> Any:
    """Turn NumPy's number, truth value or text into Python's, which equals it."""
    is_plain = isinstance(value, np.generic) and value.dtype.kind in "biufU"
    return value.item() if is_plain else value
