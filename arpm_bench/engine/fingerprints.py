"""What, besides the data and the config, can change a result: code, libraries and hardware."""

import hashlib
import os
import platform
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from arpm_bench.engine.packages import VERSIONED, digest_files, package_code
from arpm_bench.engine.task.batches import sweeps_used
from arpm_bench.locations import PACKAGE
from arpm_bench.method import Method, digest_of
from arpm_bench.user_code.objects import find_object

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "llvmlite")
_OWN_IMPORT = re.compile(r"(?m)^ *(?:from|import) (arpm_bench[\w.]*)(?: import (\([^)]*\)|.*))?")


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


def method_code(method: Method) -> dict[str, str]:
    """Hash the code that a method's fits run: this package's, the files beside its config, and any other."""
    named = method.packages() - sys.stdlib_module_names
    packages = (named | method.code.imports) - method.code.modules
    # Other people's code may use any of our models.
    stock = named <= VERSIONED
    models = _models_behind(method) if stock else None
    others = {name: digest for name in sorted(packages) if (digest := package_code(name))}
    own = {"the code that fits": task_code(models)}
    if method.raw:
        own["the data frames of pandas"] = version("pandas")
    for path, source in method.code.files.items():
        own[f"the file {path}"] = hashlib.sha256(source).hexdigest()[:16]
    if live := [one.fingerprint.digest for one in method.live_objects()]:
        own["the objects given from Python"] = digest_of(live)[:16]
    return own | others


def _models_behind(method: Method) -> set[str] | None:
    """Name the modules that a method uses, so that editing one model costs no rerun of the others."""
    modules = {getattr(find_object(path), "__module__", "") for path in method.paths()}
    modules |= {module for one in method.live_objects() for module in one.fingerprint.modules}
    if "arpm_bench" in modules:  # Code that has the package itself can take any model from it.
        return None
    return modules | {sweep.module for sweep in sweeps_used(method)}


def task_code(models: Iterable[str] | None = None) -> str:
    """Hash engine/task/ and these modules (by default all of models/), with all that they import."""
    waiting = set(PACKAGE.glob("engine/task/*.py"))
    waiting |= set(PACKAGE.glob("models/**/*.py")) if models is None else _files_of(models)
    files: set[Path] = set()
    while waiting:
        files |= waiting
        waiting = {other for path in waiting for other in _imported_by(path.read_bytes())} - files
    return digest_files(files, PACKAGE)


@cache
def _imported_by(source: bytes) -> set[Path]:
    """Find the files of this package that one of them imports. Parsing them all would slow every run."""
    modules = set()
    for module, names in _OWN_IMPORT.findall(source.decode()):
        modules |= {module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))}
    return _files_of(modules)


def _files_of(modules: Iterable[str]) -> set[Path]:
    """Find the files of those modules that are this package's."""
    stems = [PACKAGE.joinpath(*name.split(".")[1:]) for name in modules if name.startswith("arpm_bench.")]
    paths = [path for stem in stems for path in (stem.with_suffix(".py"), stem / "__init__.py")]
    return set(filter(Path.is_file, paths))
