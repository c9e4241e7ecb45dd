"""A config as a results folder stores it: as it was written, but for paths of this machine."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from arpm_bench.config.places import Place
from arpm_bench.config.yaml_file import Document
from arpm_bench.locations import expand_home

_WITH_PATHS = ("extends", "datasets", "published", "sets")
_DATA = ("X", "y", "groups", "weight")
_PROSE = ("source", "label", "credit", "not_comparable", "classes", "rename")


@dataclass(frozen=True)
class WrittenPath:
    """A path in a YAML text."""

    text: str
    start: int
    end: int
    is_parameter: bool
    """A parameter's path starts at the working folder, and any other at the config's."""

    @property
    def path(self) -> Path:
        return expand_home(self.text)


def written_paths(text: str) -> list[WrittenPath]:
    """Find what may be a path: any text with a slash, under a key that takes files, or in a parameter."""
    found = {}
    for keys, node in _scalars(yaml.compose(text, yaml.BaseLoader), ()):
        is_parameter = "params" in keys or "grid" in keys
        takes_file = keys[0] in _WITH_PATHS and not set(keys) & set(_PROSE)
        if (is_parameter or takes_file) and re.search(r"[/\\].", node.value):
            start, end = node.start_mark.index, node.end_mark.index
            found[start] = WrittenPath(node.value, start, end, is_parameter)
    return list(found.values())


def _scalars(node: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], yaml.ScalarNode]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _scalars(value, (*keys, key.value))
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _scalars(item, keys)
    else:
        yield keys, node


def with_paths(text: str, new: Mapping[WrittenPath, str]) -> str:
    """Replace some paths, and leave the comments and all else as they are."""
    for written in sorted(new, key=lambda written: -written.start):
        anchor = re.match(r"(&\S+\s+)?", text[written.start :])
        start = written.start + (anchor.end() if anchor else 0)
        text = text[:start] + json.dumps(new[written], ensure_ascii=False) + text[written.end :]
    return text


def live_places(value: Any, place: Place = ()) -> Iterator[Place]:
    """Find the objects in a config from Python that no file can hold."""
    if len(place) == 3 and place[0] == "datasets" and place[2] in _DATA and isinstance(value, list | tuple):
        yield place  # A file could hold these rows, but they are the user's data.
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from live_places(item, (*place, key)) if isinstance(key, str | int) else [place]
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from live_places(item, (*place, index))
    elif value is not None and type(value) not in (str, bool, int, float):
        yield place


def as_yaml(document: Document) -> str:
    """Write a config from Python that has no live objects."""
    return yaml.serialize(_node(document.values, (), document), allow_unicode=True, width=110)


def _node(value: Any, place: Place, document: Document) -> yaml.Node:
    tag = "tag:yaml.org,2002:"
    if isinstance(value, Mapping):
        pairs = [(_key(key), _node(item, (*place, key), document)) for key, item in value.items()]
        return yaml.MappingNode(f"{tag}map", pairs, flow_style=False)
    if isinstance(value, list | tuple):
        items = [_node(item, (*place, index), document) for index, item in enumerate(value)]
        return yaml.SequenceNode(f"{tag}seq", items)
    if isinstance(value, str):  # In quotes, or a parameter's "None" and "1e3" would not stay text.
        return yaml.ScalarNode(f"{tag}str", value, style='"')
    if value is None and place in document.spelt_none:
        return yaml.ScalarNode(f"{tag}str", "None")
    return yaml.SafeDumper(None).represent_data(value)  # type: ignore[arg-type]


def _key(key: str | int) -> yaml.Node:
    return yaml.SafeDumper(None).represent_data(key)  # type: ignore[arg-type]
