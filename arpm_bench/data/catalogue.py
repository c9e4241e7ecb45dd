"""Looking up named data sets and suites.

The main catalogue is `datasets/catalogue.yaml`. A `datasets.yaml` beside a config is a local one: its names
come first, and hold for that folder's configs alone. `local` is the path of such a file.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from arpm_bench.data.entries import Catalogue, CatalogueEntry
from arpm_bench.errors import InputError, suggest
from arpm_bench.locations import DATASETS
from arpm_bench.text import printable

LOCAL_FILE = "datasets.yaml"
MAX_PARITY = 20
_SETS_KEY = re.compile(rb"""(?m)(^|[\r{,])[^\w\r\n#]*sets["']? *:""")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def contents(local: Path | None = None) -> Catalogue:
    """Return the main catalogue, with a local one laid over it if that is given."""
    if local is None:
        return _main()
    if not local.is_file():
        raise InputError(f"{local}: no such file. Correct `catalogue`, or remove it.")
    return _with_local(local, local.read_bytes())


def beside(folder: Path) -> Path | None:
    """Find a folder's local catalogue. A file of that name with no `sets` is something else."""
    path = folder / LOCAL_FILE
    # Without its zero bytes, UTF-16 can be searched like the other encodings.
    text = path.read_bytes().replace(b"\0", b"") if path.is_file() else b""
    return path.absolute() if _SETS_KEY.search(text) else None


def local_file(folder: Path, name: str) -> Path | None:
    """Find the folder's local catalogue, if it defines this set or suite."""
    path = beside(folder)
    return path if path and name in own_names(path) else None


def own_names(local: Path) -> list[str]:
    """List the sets and suites that a local catalogue itself defines."""
    own = _parse(local, local.read_bytes())
    return [*own.sets, *own.suites]


def expand(name: str, local: Path | None = None) -> tuple[str, ...]:
    """List a suite's members, in the order of the paper's table. Any other name gives itself."""
    return contents(local).suites.get(name, (name,))


def expand_among(name: str, catalogues: Iterable[Path | None]) -> tuple[str, ...]:
    """Expand a suite of any of these local catalogues, or else of the main one."""
    defining = (local for local in dict.fromkeys(catalogues) if local and name in own_names(local))
    return expand(name, next(defining, None))


def names(local: Path | None = None) -> list[str]:
    """List the sets and the suites, with the two parity sets that stand for the rest."""
    known = contents(local)
    return [*known.sets, "parity8", "parity10", *known.suites]


def parity_bits(name: str) -> int | None:
    """Return the N of a valid parityN."""
    match = re.fullmatch("parity([1-9][0-9]?)", name)
    return int(match[1]) if match and int(match[1]) <= MAX_PARITY else None


def knows(name: str, local: Path | None = None) -> bool:
    """Tell whether a name is a set, a suite or a valid parityN."""
    known = contents(local)
    return name in known.sets or name in known.suites or parity_bits(name) is not None


def reserves(name: str) -> bool:
    """Tell whether a name wins over a file of that name. A new set must not take a user's file's place."""
    entry = _main().sets.get(name)
    return entry.upstream is not None if entry else knows(name)


def require(name: str, local: Path | None = None) -> None:
    """Refuse a name that is no set, suite or valid parityN."""
    if knows(name, local):
        return
    if re.fullmatch(r"parity[-_ ]?(\d*|N)", name):
        raise InputError(f'unknown data set "{name}". Parity sets go from parity1 to parity{MAX_PARITY}.')
    raise InputError(f'unknown data set "{name}". {suggest(name, names(local))}')


@cache
def _main() -> Catalogue:
    path = DATASETS / "catalogue.yaml"
    return _parse(path, path.read_bytes())


@lru_cache(maxsize=16)
def _with_local(path: Path, text: bytes) -> Catalogue:
    """Lay a local catalogue over the main one. The text is part of the key, so that an edit is seen."""
    main, own = _main(), _parse(path, text)
    main_suites = {name: members for name, members in main.suites.items() if name not in own.sets}
    merged = Catalogue(
        sites=main.sites | own.sites,
        archives=main.archives | own.archives,
        suites=main_suites | own.suites,
        sets=main.sets | own.sets,
    )
    for suite, members in own.suites.items():
        for name in members:
            if name not in merged.sets and not parity_bits(name):
                raise InputError(
                    f'{path}: suites.{suite}: unknown set "{name}". {suggest(name, merged.sets)}'
                )
    return merged


@lru_cache(maxsize=16)
def _parse(path: Path, text: bytes) -> Catalogue:
    """Read one catalogue, with each entry filled in."""
    try:
        values = yaml.load(text, _LOADER)
    except yaml.YAMLError as error:
        raise InputError(
            f"{path}: this is not valid YAML: {printable(' '.join(str(error).split()))}"
        ) from None
    sets = values.get("sets") if isinstance(values, dict) else None
    if not isinstance(sets, dict) or not all(isinstance(entry, dict) for entry in sets.values()):
        raise InputError(f"{path}: `sets` must give each name its keys, as in `mine: {{credit: ...}}`.")
    defaults = values.pop("defaults", None) or {}
    if not isinstance(defaults, dict):
        raise InputError(f"{path}: `defaults` takes the keys of a set, as in `defaults: {{credit: ...}}`.")
    filled = {name: _filled(str(name), entry, defaults, path) for name, entry in sets.items()}
    try:
        return Catalogue.model_validate(values | {"sets": filled}, context={"folder": path.parent})
    except ValidationError as error:
        mistakes = [
            f"{'.'.join(map(str, found['loc']))}: {found['msg'].removeprefix('Value error, ')}"
            for found in error.errors()[:3]
        ]
        raise InputError(f"{path}: {printable('; '.join(mistakes))}. Correct or remove the key.") from None


def _filled(name: str, entry: dict[str, Any], defaults: dict[str, Any], path: Path) -> dict[str, Any]:
    """Lay an entry over the set that it is the `same_as`, or else over the catalogue's `defaults`."""
    own = dict(entry)
    if "same_as" in own:
        base = _main_entry(str(own.pop("same_as")), f"{path}: sets.{name}.same_as").model_dump()
    else:
        base = _with_name(defaults, name)
    filled = base | own
    if isinstance(base.get("upstream"), dict) and isinstance(own.get("upstream"), dict):
        filled["upstream"] = base["upstream"] | own["upstream"]
    if filled.get("package") and not filled.get("table"):
        filled["table"] = f"{name}.csv.gz"
    return filled


def _main_entry(name: str, place: str) -> CatalogueEntry:
    sets = _main().sets
    if name not in sets:
        raise InputError(f'{place}: the main catalogue has no set "{name}". {suggest(name, sets)}')
    return sets[name]


def _with_name(value: Any, name: str, depth: int = 3) -> Any:
    """Put a set's name in place of each {name}, as deep as an entry has text."""
    if isinstance(value, dict) and depth:
        return {key: _with_name(item, name, depth - 1) for key, item in value.items()}
    if isinstance(value, list) and depth:
        return [_with_name(item, name, depth - 1) for item in value]
    return value.replace("{name}", name) if isinstance(value, str) else value
