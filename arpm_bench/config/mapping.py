"""A config that comes from Python as a mapping."""

from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

import numpy as np

from arpm_bench.config.places import Place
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


def plain_values(value: Any) -> Any:
    """Do the same to one value that is not a method's."""
    return _plain(value, ())


def _overridden_to_none(values: dict[str, Any]) -> Iterator[Place]:
    """Find the parameters that a reading or a data set sets to None, which there is a value."""
    for name, entry in _mappings_in(values, "methods"):
        for section in ("per_dataset", "readings"):
            for key, override in _mappings_in(entry, section):
                params = override.get("params")
                unset = [one for one in params if params[one] is None] if isinstance(params, dict) else []
                yield from (("methods", name, section, key, "params", parameter) for parameter in unset)


def _mappings_in(values: dict[str, Any], key: str) -> list[tuple[str, dict[str, Any]]]:
    entries = values[key].items() if isinstance(values.get(key), dict) else ()
    return [(name, entry) for name, entry in entries if isinstance(entry, dict)]


def _entry(method: Any) -> Any:
    """Expand an estimator that stands alone to an entry that inherits nothing."""
    if not isinstance(method, LiveObject):
        return method
    return dict.fromkeys(MethodEntry.model_fields) | {"estimator": method}


def _plain(value: Any, place: Place) -> Any:
    if len(place) == 3 and place[0] == "datasets" and place[2] in _DATA_KEYS:
        return value
    if isinstance(value, np.ndarray | np.generic) or type(value).__name__ in ("Series", "Index"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {_key(key): _plain(item, (*place, key)) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, PurePath):
        return str(value)
    return value if value is None or isinstance(value, str | int | float) else LiveObject(value)


def _key(key: Any) -> Any:
    return key.item() if isinstance(key, np.generic) else key
