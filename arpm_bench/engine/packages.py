"""Other people's packages: where each is, which version, and a digest of its code."""

import hashlib
import os
import re
import sys
import sysconfig
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.metadata import Distribution, distributions
from pathlib import Path

from arpm_bench.locations import PACKAGE
from arpm_bench.user_code.modules import Importer

VERSIONED = frozenset({"arpm_bench", "numpy", "scipy", "sklearn", "numba", "llvmlite"})
"""Packages that every cache key covers already."""
_SITES = frozenset({"site-packages", "dist-packages"})
_CODE_SUFFIXES = (".py", ".so", ".pyd", ".dll", ".dylib")
_LARGEST_HASHED = 50_000_000  # Of a larger file, such as a GPU library, only the size counts.
_SETTLED_SECONDS = 2
"""A file that is younger could change again and keep its time, since a file system's clock is coarse."""


def is_covered(package: str) -> bool:
    """Whether the versions in every cache key stand for a top-level module."""
    return package in VERSIONED or package in sys.stdlib_module_names


@cache
def is_installed(file: str) -> bool:
    """Whether a file is part of Python, of this package, or of one that an installer copied."""
    path = Path(file)
    homes = (PACKAGE, Path(sysconfig.get_path("stdlib")))
    return not _SITES.isdisjoint(path.parts) or any(map(path.is_relative_to, homes))


def roots(package: str, search_path: Sequence[str] | None = None) -> list[Path]:
    """Find the folders of a package, or the file of a lone module, as a new process would."""
    for finder in sys.meta_path:
        if isinstance(finder, Importer):
            continue
        if spec := finder.find_spec(package, search_path if finder is PathFinder else None):
            return list(map(Path, spec.submodule_search_locations or filter(None, [spec.origin])))
    return []


def package_code(package: str) -> str:
    """Give a package's version and a digest of its files. Empty if it is absent."""
    found = roots(package)
    if not found:
        return ""
    files = [
        (file.removeprefix(str(root.parent)).replace(os.sep, "/"), _code_digest(file))
        for root in found
        for file in _code_files(root)
    ]
    digest = hashlib.sha256(ascii(sorted(files)).encode()).hexdigest()[:16]
    version = package_version(package)
    return f"{version} ({digest})" if version else digest


def _code_files(root: Path) -> list[str]:
    if root.is_file():
        return [str(root)]
    files = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in ("__pycache__", "tests")]
        files += [f"{folder}{os.sep}{name}" for name in names if name.endswith(_CODE_SUFFIXES)]
    return files


def _code_digest(file: str) -> str:
    with suppress(OSError):
        size = os.stat(file).st_size  # noqa: PTH116 - a Path for each of thousands is slow.
        return file_digest(file) if size <= _LARGEST_HASHED else str(size)
    return ""


def file_digest(file: str | Path) -> str:
    """Hash a file. One that has not changed is read only once in a process."""
    status = os.stat(file)  # noqa: PTH116
    if time.time() - max(status.st_mtime, status.st_ctime) < _SETTLED_SECONDS:
        return _read_digest(file)
    return _known_digest(file, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _known_digest(file: str | Path, *identity: int) -> str:
    return _read_digest(file)


def _read_digest(file: str | Path) -> str:
    with Path(file).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


def last_installations() -> tuple[tuple[str, int], ...]:
    """Give the time at which each folder of installed packages last gained or lost one."""
    sites = [Path(entry) for entry in dict.fromkeys(sys.path) if Path(entry).name in _SITES]
    return tuple((str(site), site.stat().st_mtime_ns) for site in sites if site.is_dir())


def package_version(package: str) -> str:
    """Give the version of what installed a top-level module. Empty if nothing did."""
    return " ".join(versions_behind(package).values())


def versions_behind(package: str) -> dict[str, str]:
    """Give the version of each distribution that provides a top-level module, by its name on PyPI."""
    return dict(sorted(map(_name_and_version, _providers(last_installations()).get(package, ()))))


@cache
def _name_and_version(distribution: Distribution) -> tuple[str, str]:
    metadata = distribution.metadata
    return metadata["Name"], metadata["Version"]


@lru_cache(maxsize=1)
def _providers(installations: object) -> Mapping[str, list[Distribution]]:
    """Do as `importlib.metadata.packages_distributions` does, which takes ten times as long."""
    providers = defaultdict(list)
    for distribution in distributions():
        listed = distribution.read_text("top_level.txt") or distribution.read_text("RECORD") or ""
        for package in set(re.findall(r"(?m)^\w+(?=/|\.py,|\.\S*(?:so|pyd),|$)", listed)):
            providers[package].append(distribution)
    return providers
