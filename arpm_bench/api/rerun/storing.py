"""Gathering the files from which a run can be repeated."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.api.destination import inputs_of
from arpm_bench.api.options import Options
from arpm_bench.api.rerun.config_text import WrittenPath, as_yaml, live_places, with_paths, written_paths
from arpm_bench.api.rerun.layout import Layout
from arpm_bench.api.rerun.software import Software
from arpm_bench.config.declared import read_declared
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.extends import bundled_configs, find_config
from arpm_bench.config.loading import ConfigLike
from arpm_bench.config.mapping import read_mapping
from arpm_bench.config.metric_entries import OwnMetric
from arpm_bench.data.inputs import files_read
from arpm_bench.data.readers.files import read_text, split_at_file
from arpm_bench.engine.job import Job
from arpm_bench.engine.reads import Read, names_of
from arpm_bench.engine.session import changed_settings
from arpm_bench.engine.user_parts import UserParts
from arpm_bench.locations import CONFIGS, expand_home
from arpm_bench.metrics import Metric
from arpm_bench.results.study import REQUIREMENTS, STUDY, NeededFile, StoredStudy
from arpm_bench.user_code.metric_function import MetricFunction
from arpm_bench.user_code.objects import references_in

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PackedStudy:
    record: StoredStudy
    files: Mapping[str, bytes]
    """By their paths in the results folder."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """What became of each absolute path in the configs."""

    def described_in(self, manifest: Mapping[str, Any]) -> dict[str, Any]:
        """Add the record to a manifest."""
        config = _with_texts(manifest["config"], self.renamed)
        return {**manifest, "config": config, STUDY: self.record.model_dump(exclude_defaults=True)}


class StudyFiles:
    """The files of a study. It is made before the fits, so that an edit during the run is not stored."""

    def __init__(self, config: ConfigLike | None, experiment: Experiment, options: Options) -> None:
        self._experiment, self._options = experiment, options
        self._live = _live_parts(config, options)
        self._config = _file_of(config, experiment)
        self._configs: dict[Path, str] = {}
        self._others: dict[Path, bytes] = {}
        """The published table, and code that is no module."""
        self._data: dict[Path, NeededFile] = {}
        self._metrics: list[Metric] = list(experiment.own_metrics.values())
        self._uses_working_folder = False
        # What came through a pipe cannot be read again.
        inputs = [split_at_file(file)[0] for file in inputs_of(experiment)]
        self._storable = (
            config is not None and not self._live and all(map(Path.is_file, filter(Path.exists, inputs)))
        )
        if self._storable:
            self._read_configs(config if isinstance(config, Mapping) else self._config)
            self._read_data()

    def pack(self, read: Mapping[Job, Read], stored_config: Any) -> PackedStudy:
        """Lay the files out, given what each job's fits have read, and the config as the manifest has it."""
        software = self._software(read, stored_config)
        requirements = {REQUIREMENTS: software.requirements().encode()}
        if not self._storable:
            return PackedStudy(StoredStudy(live=self._live), requirements)
        opened = {Path(name) for one in read.values() for name in names_of("file", one)}
        moved = self._absolute_paths(opened)
        self._add_opened(opened, [written.path for written in chain(*moved.values())], software)
        mentioned = [split_at_file(written.path)[0] for written in chain(*moved.values())]
        bases = self._bases(software) + [path for path in mentioned if path.is_dir()]
        layout = Layout(bases, [*self._configs, *self._others, *software.modules, *self._data, *mentioned])
        working = Path.cwd() if self._uses_working_folder else bases[0]

        contents = self._others | software.modules
        renamed: dict[str, str] = {}
        for file, text in self._configs.items():
            new = {
                one: _way(layout, working if one.is_parameter else file.parent, one.path)
                for one in moved[file]
            }
            new |= _bundled_by_path(file, text)
            contents[file] = with_paths(text, new).encode()
            renamed |= {written.text: way for written, way in new.items() if written.path.is_absolute()}
        contents |= self._data_contents() if self._options.with_data else {}
        files = {layout.of_file(file): content for file, content in contents.items()}
        bundled = self._config not in self._configs
        record = StoredStudy(
            config=self._experiment.config_name if bundled else layout.of_file(self._config),
            bundled=bundled,
            files={place: hashlib.sha256(content).hexdigest() for place, content in sorted(files.items())},
            needed={layout.of_file(file): one for file, one in self._data.items() if file not in contents},
            working_folder=layout.of_folder(working),
            import_path=[layout.of_folder(folder) for folder in software.import_path],
            flags=list(self._flags(layout, working)),
            all_readings=self._options.all_readings,
            timeout=self._options.execution.timeout,
            settings=changed_settings(),
        )
        stored = {f"{STUDY}/{place}": content for place, content in files.items()}
        return PackedStudy(record, stored | requirements, renamed)

    def _read_configs(self, config: Path | Mapping[str, Any]) -> None:
        if isinstance(config, Mapping):
            self._configs[self._config] = as_yaml(read_mapping(config))
        declared = read_declared(config)
        # Loading also looks at the data sets and metrics that this run leaves out.
        catalogues = {source.catalogue for level in declared.sources for source in level}
        for file in filter(None, [*(file.path for file in declared.chain), *catalogues]):
            if not _ships(file):
                self._configs[file.absolute()] = read_text(file)
        for level in range(len(declared.chain)):
            self._metrics += declared.as_of(level)[1].values()
        for file, _ in map(split_at_file, self._experiment.files):
            if file not in self._configs and not _ships(file) and file.is_file():
                self._others[file] = file.read_bytes()

    def _read_data(self) -> None:
        for source in self._experiment.config.datasets:
            for file in files_read(source):
                if file.absolute() not in self._configs:
                    self._add_input(file.absolute(), [source.name])
        flagged = self._flagged_files()
        self._uses_working_folder = any(not expand_home(word).is_absolute() for word in flagged)

    def _add_input(self, file: Path, datasets: list[str]) -> None:
        if file.suffix == ".py":
            self._others[file] = file.read_bytes()
        elif file not in self._data:
            self._data[file] = NeededFile(sha256=sha256_of(file), datasets=datasets)
        else:
            self._data[file].datasets += datasets

    def _flagged_files(self) -> list[str]:
        """List the words of --dataset that name a file."""
        words = self._experiment.selection.datasets
        return [word for word in words if split_at_file(expand_home(word).absolute())[0] in self._data]

    def _software(self, read: Mapping[Job, Read], stored_config: Any) -> Software:
        software = Software()
        functions = [metric.scorer for metric in self._metrics if isinstance(metric.scorer, MetricFunction)]
        codes = [*self._experiment.code, *(function.code for function in functions)]
        paths = [*references_in(stored_config), *(function.reference for function in functions)]
        paths += [package for code in codes for package in code.imports]
        for job, one in read.items():
            parts = UserParts.of(job.method, job.metric)
            codes += parts.codes
            software.add_read(one, parts.codes)
            if job.method.estimator in paths and one:
                paths.remove(job.method.estimator)  # The worker has seen to it.
        codes += [column.method.code for column in self._experiment.columns.values()]
        software.add_loaded(codes)
        if self._storable:
            software.add_named([path for path in paths if isinstance(path, str)], codes)
        software.modules = {file: source for file, source in software.modules.items() if not _ships(file)}
        return software

    def _absolute_paths(self, opened: set[Path]) -> dict[Path, list[WrittenPath]]:
        """Find those in each config. A parameter counts if a fit has opened it, or a file under it."""
        inputs = {place for file in opened for place in (file, *file.parents)}
        return {
            file: [
                written
                for written in written_paths(text)
                if written.path.is_absolute()
                and not _ships(written.path)
                and (not written.is_parameter or written.path in inputs)
            ]
            for file, text in self._configs.items()
        }

    def _add_opened(self, opened: set[Path], named: list[Path], software: Software) -> None:
        """Add the files that fits have read, if a rerun could find them again."""
        homes = [*self._bases(software), *named]
        for file in sorted(opened):
            is_found = not file.is_absolute() or any(map(file.is_relative_to, homes))
            is_new = file.absolute() not in (*self._configs, *self._others, *software.modules)
            if is_found and file.is_file() and not _ships(file):
                self._uses_working_folder |= not file.is_absolute()
                if is_new:
                    self._add_input(file.absolute(), [])

    def _bases(self, software: Software) -> list[Path]:
        own = [self._config, *self._configs] if self._config in self._configs else [*self._configs]
        bases = [file.parent for file in own] + software.import_path
        if self._uses_working_folder or not bases:
            bases.append(Path.cwd())
        return bases

    def _data_contents(self) -> dict[Path, bytes]:
        contents = {file: file.read_bytes() for file in self._data if file.is_file()}
        for file, needed in self._data.items():
            if hashlib.sha256(contents.get(file, b"")).hexdigest() != needed.sha256:
                log.warning("%s has changed since the run read it, so it is not stored.", file.name)
                contents.pop(file, None)
        return contents

    def _flags(self, layout: Layout, working: Path) -> Iterator[str]:
        files = self._flagged_files()
        for flag, value in self._experiment.selection.pairs():
            is_moved = flag == "dataset" and value in files and expand_home(value).is_absolute()
            yield from (f"--{flag}", _way(layout, working, expand_home(value)) if is_moved else value)


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _file_of(config: ConfigLike | None, experiment: Experiment) -> Path:
    """Find a config's file, or name one for a mapping. What it extends may have the usual name."""
    if isinstance(config, str | PurePath):
        return find_config(config).absolute()
    file = Path(experiment.config_name).absolute()
    return file.with_stem(f"{file.stem}-from-python") if file in experiment.files else file


def _live_parts(config: ConfigLike | None, options: Options) -> list[str]:
    """Name the entries that hold live objects, as in methods.Mine or datasets.1."""
    places = live_places(read_mapping(config).values) if isinstance(config, Mapping) else ()
    parts = [".".join(str(step + 1 if isinstance(step, int) else step) for step in one[:2]) for one in places]
    if isinstance(options.flags.metric, OwnMetric):
        parts.append("metric")
    return list(dict.fromkeys(parts))


def _way(layout: Layout, start: Path, path: Path) -> str:
    """Spell a path anew. With a dot and a slash, it cannot pass for a name in the catalogue."""
    file, member = split_at_file(path)
    way = layout.way(start, file) + (f"/{member}" if member else "")
    return way if "/" in way else f"./{way}"


def _bundled_by_path(config: Path, text: str) -> dict[WrittenPath, str]:
    """Find where a config extends a bundled one by its path, and give that one's name."""
    names = {path: name for name, path in bundled_configs().items()}
    paths = {written: (config.parent / written.path).resolve() for written in written_paths(text)}
    return {written: names[path] for written, path in paths.items() if path in names}


def _ships(file: Path) -> bool:
    return file.resolve().is_relative_to(CONFIGS)


def _with_texts(value: Any, new: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(item, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_texts(item, new) for item in value]
    return new.get(value, value) if isinstance(value, str) else value
