"""Laying a study's files out for the results folder, once the fits have shown what they read."""

import hashlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arpm_bench.api.options import Options
from arpm_bench.api.rerun.config_text import WrittenPath, with_paths, written_paths
from arpm_bench.api.rerun.gathering import StudyFiles
from arpm_bench.api.rerun.layout import StudyLayout
from arpm_bench.api.rerun.software import Software, software_of
from arpm_bench.config.extends import bundled_configs
from arpm_bench.data.readers.opening import split_at_file
from arpm_bench.engine.job import Job
from arpm_bench.engine.reads import Read, names_of
from arpm_bench.engine.session import changed_settings
from arpm_bench.locations import expand_home, ships
from arpm_bench.results.study import REQUIREMENTS, STUDY, StoredStudy

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PackedStudy:
    manifest: dict[str, Any]
    """The run's, with the study described in it."""
    files: dict[str, bytes]
    """By their paths in the results folder."""


def pack(
    study: StudyFiles, read: Mapping[Job, Read], manifest: dict[str, Any], options: Options
) -> PackedStudy:
    """Make the files that a results folder gains. `read` is what each job's fits have read."""
    software = software_of(study, read, manifest["config"])
    requirements = {REQUIREMENTS: software.requirements().encode()}
    digest = hashlib.sha256(requirements[REQUIREMENTS]).hexdigest()
    if study.config is None:
        record = StoredStudy(live=study.live, requirements=digest)
        return PackedStudy(_described(manifest, record), requirements)

    opened = {Path(name) for one in read.values() for name in names_of("file", one)}
    absolute = {file: _absolute_paths(text, opened) for file, text in study.configs.items()}
    named = [written.path for paths in absolute.values() for written in paths]
    layout, working = _lay_out(study, software, opened, named)

    contents = study.others | software.modules
    renamed: dict[str, str] = {}
    for file, text in study.configs.items():
        new = _bundled_by_path(file, text)
        for written in absolute[file]:
            new[written] = layout.way(working if written.is_parameter else file.parent, written.path)
        contents[file] = with_paths(text, new).encode()
        renamed |= {written.text: way for written, way in new.items() if written.path.is_absolute()}
    if options.with_data:
        contents |= _data_contents(study)

    stored = {layout.of_file(file): content for file, content in sorted(contents.items())}
    is_bundled = study.config not in study.configs
    record = StoredStudy(
        config=study.experiment.config_name if is_bundled else layout.of_file(study.config),
        bundled=is_bundled,
        files={place: hashlib.sha256(content).hexdigest() for place, content in stored.items()},
        requirements=digest,
        needed={layout.of_file(file): one for file, one in study.data.items() if file not in contents},
        working_folder=layout.of_folder(working),
        import_path=[layout.of_folder(folder) for folder in software.import_path],
        flags=_flags(study, layout, working),
        all_readings=options.all_readings,
        timeout=options.execution.timeout,
        settings=changed_settings(),
    )
    manifest = manifest | {"config": _with_texts(manifest["config"], renamed)}
    files = {f"{STUDY}/{place}": content for place, content in stored.items()}
    return PackedStudy(_described(manifest, record), files | requirements)


def _described(manifest: dict[str, Any], record: StoredStudy) -> dict[str, Any]:
    return manifest | {STUDY: record.model_dump(exclude_defaults=True)}


def _absolute_paths(text: str, opened: set[Path]) -> list[WrittenPath]:
    """Find those in a config. A parameter counts if a fit has opened it, or a file under it."""
    inputs = {place for file in opened for place in (file, *file.parents)}
    absolute = [written for written in written_paths(text) if written.path.is_absolute()]
    files = [written for written in absolute if not written.is_parameter or written.path in inputs]
    return [written for written in files if not ships(written.path)]


def _lay_out(
    study: StudyFiles, software: Software, opened: set[Path], named: list[Path]
) -> tuple[StudyLayout, Path]:
    """Add the files that fits have opened, place all, and choose the working folder of a rerun.

    `named` are the absolute paths in the configs.
    """
    bases = [file.parent for file in study.configs] + software.import_path
    relative = [file for file in (*opened, *_flagged_files(study).values()) if not file.is_absolute()]
    working = Path.cwd() if relative or not study.configs else bases[0]
    bases += [working, *filter(Path.is_dir, named)]
    for file in sorted(path.absolute() for path in opened):
        # A rerun would look for any other where it is on this machine.
        moves_along = any(file.is_relative_to(place) for place in (*bases, *named))
        if moves_along and file.is_file() and file not in software.modules and not ships(file):
            study.add_input(file)
    mentioned = [split_at_file(path)[0] for path in named if not path.is_dir()]
    files = [*study.configs, *study.others, *software.modules, *study.data, *mentioned]
    return StudyLayout(bases, files), working


def _bundled_by_path(config: Path, text: str) -> dict[WrittenPath, str]:
    """Find where a config extends a bundled one by its path, and give that one's name."""
    names = {path: name for name, path in bundled_configs().items()}
    paths = {written: (config.parent / written.path).resolve() for written in written_paths(text)}
    return {written: names[path] for written, path in paths.items() if path in names}


def _data_contents(study: StudyFiles) -> dict[Path, bytes]:
    contents = {}
    for file, needed in study.data.items():
        content = file.read_bytes() if file.is_file() else None
        if content is not None and hashlib.sha256(content).hexdigest() == needed.sha256:
            contents[file] = content
        else:
            log.warning("%s has changed since the run read it, so it is not stored.", file.name)
    return contents


def _flagged_files(study: StudyFiles) -> dict[str, Path]:
    """Find the words of --dataset that name a file."""
    paths = {word: expand_home(word) for word in study.experiment.selection.datasets}
    return {word: path for word, path in paths.items() if split_at_file(path.absolute())[0] in study.data}


def _flags(study: StudyFiles, layout: StudyLayout, working: Path) -> list[str]:
    files = _flagged_files(study)
    words = []
    for flag, value in study.experiment.selection.pairs():
        is_absolute = flag == "dataset" and value in files and files[value].is_absolute()
        words += [f"--{flag}", layout.way(working, files[value]) if is_absolute else value]
    return words


def _with_texts(value: Any, new: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(item, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_texts(item, new) for item in value]
    return new.get(value, value) if isinstance(value, str) else value
