"""The code that a run stood on: the user's modules that it imported, and the versions of the rest."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from arpm_bench import __version__
from arpm_bench.api.rerun.gathering import StudyFiles
from arpm_bench.engine.fingerprints import LIBRARIES
from arpm_bench.engine.job import Job
from arpm_bench.engine.packages import is_covered, is_installed, roots, versions_behind
from arpm_bench.engine.reads import Read, names_of, source_files
from arpm_bench.engine.user_parts import UserParts
from arpm_bench.engine.worker import ask_a_worker
from arpm_bench.engine.worker_process import read_on_import
from arpm_bench.locations import ships
from arpm_bench.user_code.metric_function import MetricFunction
from arpm_bench.user_code.modules import UserCode, package_of
from arpm_bench.user_code.objects import references_in

_ALWAYS = (*LIBRARIES, "pandas", "pyarrow")


@dataclass
class Software:
    modules: dict[Path, bytes] = field(default_factory=dict)
    import_path: list[Path] = field(default_factory=list)
    """The folders of the modules that are not beside a config."""
    packages: set[str] = field(default_factory=set)
    """The installed ones that the user's config or code imports."""

    def add_loaded(self, codes: Iterable[UserCode]) -> None:
        """Add what this process has imported from beside the configs."""
        for code in codes:
            self.modules |= {Path(code.folder, name): source for name, source in code.loaded.items()}

    def add_read(self, read: Read, codes: Iterable[UserCode]) -> None:
        """Add what a worker has imported, from these files beside the configs or from the import path."""
        self.packages |= names_of("package", read).keys()
        for name in source_files(read):
            for code in codes:
                if (source := code.files_of(package_of(name)).get(name)) is not None:
                    self.modules[Path(code.folder, name)] = source
                    break
            else:
                self._add_from_import_path(name)

    def add_named(self, paths: Iterable[str], codes: Iterable[UserCode]) -> None:
        """Add what these import paths lead to. No worker sees a splitter or a generator at work."""
        beside = {package for code in codes for package in code.modules}
        own = []
        for path in paths:
            package = path.partition(".")[0]
            module = sys.modules.get(path.rpartition(".")[0] or path)
            is_known = Path(getattr(module, "__file__", None) or "") in self.modules
            if is_known or package in beside or is_covered(package) or package not in sys.modules:
                continue
            if all(is_installed(str(root)) for root in roots(package)):
                self.packages.add(package)
            else:
                own.append(path)
        if own:
            self.add_read(ask_a_worker(read_on_import, own, codes), ())

    def requirements(self) -> str:
        """Write requirements.txt."""
        versions = {name: version(name) for name in _ALWAYS}
        for package in self.packages:
            versions |= versions_behind(package)
        pins = sorted({f"{name.lower()}=={number}" for name, number in versions.items()})
        # arpm-bench is not on PyPI, where pip would find nothing of that name, or a stranger's package.
        return "\n".join([f"# Python {_python()}", f"# arpm-bench=={__version__}", *pins, ""])

    def _add_from_import_path(self, name: str) -> None:
        for folder in (root.parent.absolute() for root in roots(package_of(name))):
            if (folder / name).is_file():
                self.modules[folder / name] = (folder / name).read_bytes()
                if folder not in self.import_path:
                    self.import_path.append(folder)
                return


def software_of(study: StudyFiles, read: Mapping[Job, Read], stored_config: Any) -> Software:
    """Gather it from what each job's fits have read, and from the config as the manifest has it."""
    software = Software()
    functions = [metric.scorer for metric in study.metrics if isinstance(metric.scorer, MetricFunction)]
    codes = [*study.experiment.code, *(function.code for function in functions)]
    references = [*references_in(stored_config), *(function.reference for function in functions)]
    references += [package for code in codes for package in code.imports]
    for job, one in read.items():
        own = UserParts.of(job.method, job.metric).codes
        software.add_read(one, own)
        codes += own
    codes += [method.code for column in study.experiment.columns.values() for method in column.entries]
    software.add_loaded(codes)
    if study.config is not None:
        software.add_named([path for path in references if isinstance(path, str)], codes)
    software.modules = {file: source for file, source in software.modules.items() if not ships(file)}
    return software


def other_versions(requirements: str) -> Iterator[str]:
    """Say where this installation differs from a requirements.txt of ours."""
    then = dict(re.findall(r"(?m)^(?:# )?([\w.-]+)(?:==| )(\d\S*)\s*$", requirements))
    for name, number in then.items():
        if (now := _installed(name)) != number:
            yield f"{name} was {number}, and is {now}"


def _installed(name: str) -> str:
    try:
        return {"Python": _python(), "arpm-bench": __version__}.get(name) or version(name)
    except PackageNotFoundError:
        return "not installed"


def _python() -> str:
    return "{}.{}".format(*sys.version_info)
