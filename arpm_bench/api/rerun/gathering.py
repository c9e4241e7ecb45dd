"""Finding the files from which a run can be repeated."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.api.destination import inputs_of
from arpm_bench.api.rerun.config_text import as_yaml, live_places
from arpm_bench.config.declared import read_declared
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.extends import find_config
from arpm_bench.config.loading import ConfigLike
from arpm_bench.config.mapping import read_mapping
from arpm_bench.config.metric_entries import OwnMetric
from arpm_bench.data.describing.inputs import files_read
from arpm_bench.data.readers.opening import read_text, split_at_file
from arpm_bench.locations import ships
from arpm_bench.metrics import Metric
from arpm_bench.results.study import NeededFile


@dataclass
class StudyFiles:
    """The user's files, by their absolute paths."""

    experiment: Experiment
    config: Path | None = None
    """None if the study cannot be stored."""
    live: list[str] = field(default_factory=list)
    """The entries that hold objects from Python."""
    configs: dict[Path, str] = field(default_factory=dict)
    """With local catalogues. The one that was run comes first, unless it is bundled."""
    others: dict[Path, bytes] = field(default_factory=dict)
    """The published table, and code that is run by its path."""
    data: dict[Path, NeededFile] = field(default_factory=dict)
    metrics: list[Metric] = field(default_factory=list)
    """The user's own, in any config of the chain. Loading imports them all."""

    def add_input(self, file: Path, datasets: Iterable[str] = ()) -> None:
        """Add a file that these data sets, or else a method, read."""
        if file in self.configs or file in self.others:
            return
        if file.suffix == ".py":
            self.others[file] = file.read_bytes()
            return
        if file not in self.data:
            self.data[file] = NeededFile(sha256=sha256_of(file))
        self.data[file].datasets += datasets


def gather_study(config: ConfigLike | None, experiment: Experiment) -> StudyFiles:
    """Read the configs and hash the data. Call it before the fits, so that a later edit is not stored."""
    study = StudyFiles(experiment, live=_live_entries(config, experiment))
    study.metrics += experiment.own_metrics.values()
    has_pipe = any(file.exists() and not file.is_file() for file in inputs_of(experiment))
    if config is None or study.live or has_pipe:
        return study
    if isinstance(config, str | PurePath):
        study.config = find_config(config).absolute()
        if not ships(study.config):
            _add_configs(study, study.config)
    else:
        study.config = _file_for_mapping(experiment)
        study.configs[study.config] = as_yaml(read_mapping(config))
        _add_configs(study, config)
    for file, _ in map(split_at_file, experiment.files):
        if file not in study.configs and file.is_file() and not ships(file):
            study.others[file] = file.read_bytes()
    for source in experiment.config.datasets:
        for file in files_read(source):
            study.add_input(file.absolute(), [source.name])
    return study


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _add_configs(study: StudyFiles, config: Path | Mapping[str, Any]) -> None:
    declared = read_declared(config)
    files = [file.path for file in reversed(declared.chain)]
    # Loading also looks up the data sets that this run leaves out.
    files += [source.catalogue for level in declared.sources for source in level]
    for file in dict.fromkeys(files):
        if file is not None and not ships(file):
            study.configs[file.absolute()] = read_text(file)
    for level in range(len(declared.chain)):
        _, own_metrics = declared.as_of(level)
        study.metrics += own_metrics.values()


def _file_for_mapping(experiment: Experiment) -> Path:
    """Name a file for a config from Python. One that it extends may have the usual name."""
    file = Path(experiment.config_name).absolute()
    return file.with_stem(f"{file.stem}-from-python") if file in experiment.files else file


def _live_entries(config: ConfigLike | None, experiment: Experiment) -> list[str]:
    """Name the entries that hold live objects, as in methods.Mine, or datasets.1 for the first set."""
    entries = ["metric"] if isinstance(experiment.selection.metric, OwnMetric) else []
    if isinstance(config, Mapping):
        for place in live_places(read_mapping(config).values):
            steps = [step + 1 if isinstance(step, int) else step for step in place[:2]]
            entries.append(".".join(map(str, steps)))
    return list(dict.fromkeys(entries))
