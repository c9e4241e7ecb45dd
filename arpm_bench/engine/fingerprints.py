"""What, besides the data and the config, can change a result: code, libraries and hardware."""

import hashlib
import os
import platform
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from arpm_bench.locations import PACKAGE

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "llvmlite")
_VERSIONED = frozenset({"arpm_bench", "numpy", "scipy", "sklearn", "numba"})
_TASK_CODE = (
    "config/estimators.py",
    "engine/fitting.py",
    "engine/preparation.py",
    "engine/splits.py",
    "engine/task.py",
    "metrics.py",
)


@cache
def libraries() -> dict[str, str]:
    return {"python": "{}.{}".format(*sys.version_info), **{name: version(name) for name in LIBRARIES}}


def hardware() -> dict[str, str | int]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.is_file() else None
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "cpu": model[1] if model else platform.processor(),
        "cores": os.cpu_count() or 1,
    }


@cache
def task_code(with_arpm: bool = True) -> str:
    """Of the code that computes a task. No other model uses models/arpm/, so it counts only for aRPM."""
    models = [path for path in PACKAGE.glob("models/**/*.py") if with_arpm or path.parent.name != "arpm"]
    return _digest([*models, *(PACKAGE / name for name in _TASK_CODE)], PACKAGE)


def package_code(name: str) -> str:
    """Of an installed package: its Python files' text, and its compiled ones' sizes. Empty if absent."""
    spec = None if name in _VERSIONED or name in sys.stdlib_module_names else find_spec(name)
    if spec is None:
        return ""
    if spec.submodule_search_locations is None:
        # A lone module may import the files beside it, unless those are other people's packages.
        module = Path(str(spec.origin))
        installed = module.parent.name in ("site-packages", "dist-packages")
        return _digest([module] if installed else {module, *module.parent.glob("*.py")}, module.parent)
    parts = []
    for folder in map(Path, spec.submodule_search_locations):
        compiled = [path for path in folder.rglob("*") if path.suffix in (".so", ".pyd", ".dll", ".dylib")]
        sizes = sorted((path.name, path.stat().st_size) for path in compiled)
        parts.append((_digest(folder.rglob("*.py"), folder), sizes))
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _digest(paths: Iterable[Path], root: Path) -> str:
    digest = hashlib.sha256()
    for name, path in sorted((path.relative_to(root).as_posix(), path) for path in paths if path.is_file()):
        digest.update(repr((name, path.read_bytes().replace(b"\r\n", b"\n"))).encode())
    return digest.hexdigest()[:16]
