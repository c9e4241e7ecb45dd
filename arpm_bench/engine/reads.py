"""What a fit read, and whether that still holds.

A result is stored with a mapping such as this one, and is good while each entry is in the same state:

    "module parts.answer": "parts/answer.py 9b71d224bd62f378"    a module of the user's, or MISSING
    "package lightgbm":    "4.6.0 (1c9a60ba51f3e0d2)"            an installed package that their code imports
    "version pandas":      "2.3.1"                               one that such a package imports in turn
    "file weights.npy":    "5feceb66ffc86f38"                    by its path as it was opened
    "folder tables":       "d4735e3a265e16ee"                    the names in a folder that their code listed
    "path options.txt":    "a file"                              one that their code only asked about
    "place parts":         "ef2d127de37b942b"                    where a module lies, if a path is absolute
    "working folder":      "e7f6c011776e8db7"                    if a path may have been made from it
    "environment SEED":    "4e07408562bedb8b"                    a variable that their code looked up

A result with an entry such as "unseen mine.py uses load_model" is not stored.
"""

import hashlib
import os
import stat
from collections.abc import Iterable, Mapping, Sequence
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from arpm_bench.engine.packages import file_digest, package_code, package_version, roots
from arpm_bench.user_code.modules import UserCode

Read = Mapping[str, str]

MISSING = "missing"
CHANGED = "changed"
"""The state of what was read twice, and differed. It never holds."""
WORKING_FOLDER = "working folder"
UNSEEN = "unseen"
_NAMESPACE = "a folder"


def state_of(entry: str, codes: Sequence[UserCode] = ()) -> str:
    """Find an entry's state now, for a fit that can import `codes`."""
    kind, _, name = entry.partition(" ")
    try:
        match kind:
            case "module":
                return module_state(name, codes)
            case "package":
                return package_code(name)
            case "version":
                return package_version(name)
            case "file":
                return file_digest(name) if Path(name).is_file() else MISSING
            case "folder":
                return text_state("/".join(sorted(set(os.listdir(name)) - {"__pycache__"})))  # noqa: PTH208
            case "path":
                return "a folder" if stat.S_ISDIR(Path(name).stat().st_mode) else "a file"
            case "place":
                return place_state(name, codes)
            case "working":
                return text_state(str(Path.cwd()))
            case "unseen":
                return UNSEEN
            case _:
                return text_state(os.environ.get(name))
    except OSError:
        return MISSING


def text_state(text: str | None) -> str:
    return MISSING if text is None else hashlib.sha256(ascii(text).encode()).hexdigest()[:16]


def module_state(name: str, codes: Sequence[UserCode] = (), search_path: Sequence[str] | None = None) -> str:
    """Find what importing a module would load, without importing it or the packages above it."""
    package, *parts = name.split(".")
    for code in codes:
        if files := code.files_of(package):
            return _state_among(files, name)
    found = roots(package, search_path)
    for root in found:
        if root.is_file():
            return MISSING if parts else source_state(name, root, root.read_bytes())
        stem = root.joinpath(*parts)
        suffixes = [*EXTENSION_SUFFIXES, ".py"]
        for file in [stem / "__init__.py", *(Path(f"{stem}{suffix}") for suffix in suffixes)]:
            if file.is_file():
                return source_state(name, file, file.read_bytes())
    return _NAMESPACE if any(root.joinpath(*parts).is_dir() for root in found) else MISSING


def place_state(package: str, codes: Sequence[UserCode], search_path: Sequence[str] | None = None) -> str:
    """Hash the name of the folder from which a top-level module would be imported."""
    folders = [Path(code.folder) for code in codes if code.files_of(package)]
    folders += [root.parent for root in roots(package, search_path)]
    return text_state(str(folders[0].absolute())) if folders else MISSING


def _state_among(files: Mapping[str, bytes], name: str) -> str:
    stem = name.replace(".", "/")
    for file in (f"{stem}/__init__.py", f"{stem}.py"):
        if file in files:
            return source_state(name, Path(file), files[file])
    return _NAMESPACE if any(file.startswith(f"{stem}/") for file in files) else MISSING


def source_state(name: str, file: Path, source: bytes) -> str:
    """Give the state of a module that was loaded from these bytes."""
    *packages, last = name.split(".")
    if file.name == "__init__.py":
        packages.append(last)
    return f"{'/'.join([*packages, file.name])} {source_digest(source)}"


def source_digest(source: bytes) -> str:
    """Give the state of a file with these bytes."""
    return hashlib.sha256(source).hexdigest()[:16]


def add_entry(read: dict[str, str], entry: str, state: str) -> None:
    read[entry] = state if read.get(entry, state) == state else CHANGED


def merged(reads: Iterable[Read]) -> dict[str, str]:
    """Join what several have read."""
    whole: dict[str, str] = {}
    for read in reads:
        for entry, state in list(read.items()):
            add_entry(whole, entry, state)
    return dict(sorted(whole.items()))


def is_code(entry: str) -> bool:
    return entry.startswith(("module ", "package "))


def is_on_disk(entry: str) -> bool:
    return entry.startswith(("file ", "folder ", "path "))


def names_of(kind: str, read: Read) -> dict[str, str]:
    """Pick the entries of one kind that were there, by their bare names."""
    return {
        entry.removeprefix(f"{kind} "): state
        for entry, state in read.items()
        if entry.startswith(f"{kind} ") and state != MISSING
    }


def source_files(read: Read) -> dict[str, str]:
    """Give the digest of each of the user's modules, by its path under the folder that it came from."""
    parts = (state.rpartition(" ") for state in names_of("module", read).values() if state != _NAMESPACE)
    return {file: digest for file, _, digest in parts if file}


def described(entry: str) -> str:
    """Name an entry in a sentence."""
    kind, _, name = entry.partition(" ")
    words = {"version": "package", "place": "folder of", "environment": "environment variable"}
    return f"the {words.get(kind, kind)} {name}"
