"""Finding a config, and laying it over those that it extends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.config.mapping import read_mapping
from arpm_bench.config.overlay import merge
from arpm_bench.config.yaml_file import Document, read_document
from arpm_bench.errors import InputError, suggest
from arpm_bench.locations import CONFIGS, expand_home

_OF_ONE_TABLE = ("path", "checksum", "content", "mirror", "source")


@dataclass(frozen=True)
class ConfigFile:
    folder: Path
    own: Document
    merged: Document
    """With all that it extends."""
    path: Path | None
    """None for a mapping from Python."""


@cache
def bundled_configs() -> dict[str, Path]:
    """Find the bundled configs. In papers/, NAME/NAME.yaml is NAME, and NAME/TABLE.yaml is NAME/TABLE."""
    configs = {}
    for path in sorted(CONFIGS.rglob("*.yaml")):
        parts = path.relative_to(CONFIGS).with_suffix("").parts
        if parts[0] == "papers":
            parts = parts[1:2] if parts[1:] == (path.stem, path.stem) else parts[1:]
        if path.stem != "datasets":
            configs["/".join(parts)] = path
    return configs


def bundled_names() -> list[str]:
    return sorted(bundled_configs())


def find_config(name: str | PurePath, folder: Path = Path()) -> Path:
    """Find a config's file. A bundled name wins over a file of that name, which is then written ./name."""
    if isinstance(name, str) and name in bundled_configs():
        return bundled_configs()[name]
    path = folder / expand_home(name)
    if path.exists():
        return path
    beside = [(Path(name).parent / other.name).as_posix() for other in path.parent.glob("*.y*ml")]
    raise InputError(f'no config "{name}". {suggest(str(name), [*beside, *bundled_names()])}')


def read_chain(config: Path | Mapping[str, Any]) -> list[ConfigFile]:
    """From the config that extends no other to the one given."""
    if isinstance(config, Path):
        return _chain(read_document(config), config, (config.resolve(),))
    return _chain(read_mapping(config), None, ())


def _chain(document: Document, file: Path | None, seen: tuple[Path, ...]) -> list[ConfigFile]:
    folder = file.parent if file else Path()
    own = replace(document, values=_anchor_published(document.values, folder))
    parent, origin = own.values.get("extends"), own.origin(("extends",))
    if parent is None:
        return [ConfigFile(folder, own, own, file)]
    if not isinstance(parent, str):
        raise InputError(f"{origin}: extends takes one bundled name or path, such as table2.")
    try:
        path = find_config(parent, folder)
    except InputError as error:
        raise InputError(f"{origin}: extends: {error}") from None
    if path.resolve() in seen:
        raise InputError(f'{origin}: "{parent}" extends this config in turn. Break the circle.')
    below = _chain(read_document(path), path, (*seen, path.resolve()))
    inherited = _inherited(below[-1].merged.values, document.values.get("published"))
    spelt_none = {*below[-1].merged.spelt_none, *own.spelt_none}
    values = merge(inherited, own.values, own, ())
    merged = Document(values, {**below[-1].merged.origins, **own.origins}, spelt_none)
    return [*below, ConfigFile(folder, own, merged, file)]


def _inherited(base: dict[str, Any], published: Any) -> dict[str, Any]:
    """A bare path replaces the whole of `published`, and another table never has the old one's source."""
    old = base.get("published")
    if isinstance(published, str):
        return base | {"published": {}}
    if not isinstance(published, dict) or not isinstance(old, dict):
        return base
    if published.get("url"):
        return base | {"published": {key: value for key, value in old.items() if key not in _OF_ONE_TABLE}}
    return base | {"published": old | {"source": None}} if "path" in published else base


def _anchor_published(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Keep its paths relative to the file that gave them, whichever file gives its other keys."""
    entry = values.get("published")
    entry = {"path": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict):
        return values
    written = [key for key in ("path", "reader") if isinstance(entry.get(key), str)]
    paths = {key: (folder / expand_home(entry[key])).absolute() for key in written}
    return values | {"published": entry | paths}


def declaring(chain: Sequence[ConfigFile], key: str) -> int:
    """Find the last config of the chain that gives a key a value."""
    levels = [level for level, file in enumerate(chain) if file.own.values.get(key) is not None]
    return max(levels, default=len(chain) - 1)


def declaring_table(chain: Sequence[ConfigFile]) -> int:
    """Find the config that gave the published table. A new file for an inherited reader is the same table."""
    entries = [file.own.values.get("published") for file in chain]
    in_force = chain[-1].merged.values.get("published") or {}
    keys = ("reader", "url") if in_force.get("reader") else ("path", "url")
    levels = [
        level for level, entry in enumerate(entries) if isinstance(entry, dict) and any(map(entry.get, keys))
    ]
    return max(levels) if in_force else len(chain) - 1
