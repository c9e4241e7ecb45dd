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

from arpm_bench.engine.packages import file_digest, is_covered, last_installations, package_version
from arpm_bench.engine.task.batches import sweeps_used
from arpm_bench.locations import PACKAGE
from arpm_bench.method import Method, digest_of
from arpm_bench.metrics import Metric
from arpm_bench.user_code.metric_function import MetricFunction
from arpm_bench.user_code.objects import find_object

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "llvmlite")
_OWN_IMPORT = re.compile(r"(?m)^ *(?:from|import) (arpm_bench[\w.]*)(?: import (\([^)]*\)|.*))?")


def libraries() -> dict[str, str]:
    """Give the versions that a worker would import now."""
    return _libraries(last_installations())


@cache
def _libraries(installations: object) -> dict[str, str]:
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
    """Hash the code that is known before a fit: this package's, and that of live objects.

    What else a fit runs or reads, the worker reports.
    """
    # Other people's code may use any of our models.
    stock = all(map(is_covered, method.packages()))
    code = {"the code that fits": task_code(_models_behind(method) if stock else None)}
    if method.raw:
        code["the data frames of pandas"] = package_version("pandas")
    if live := [one.fingerprint.digest for one in method.live_objects()]:
        code["the objects given from Python"] = digest_of(live)[:16]
    return code


def metric_code(metric: Metric) -> str:
    """Hash a user's metric as a method is hashed: both are a path or an object, with parameters."""
    if not isinstance(own := metric.scorer, MetricFunction):
        return ""
    as_method = Method(own.reference, own.params, [{}], code=own.code)
    return digest_of([as_method.digest, method_code(as_method)])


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
    digests: dict[Path, str] = {}
    while waiting:
        path = waiting.pop()
        digests[path], imported = _own_file(path, file_digest(path))
        waiting |= imported - digests.keys()
    return digest_of(sorted(digests.values()))[:16]


@cache
def _own_file(path: Path, state: str) -> tuple[str, set[Path]]:
    """Hash a file by its place and content, whatever its line ends, and find the files that it imports."""
    place = path.relative_to(PACKAGE).as_posix()
    source = path.read_bytes().replace(b"\r\n", b"\n")
    return hashlib.sha256(place.encode() + b"\0" + source).hexdigest(), _imported_by(source)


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
