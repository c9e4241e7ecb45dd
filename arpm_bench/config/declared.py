"""A config as its files declare it: merged and validated, before any flag, and with no method imported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arpm_bench.config.extends import ConfigFile, declaring, read_chain
from arpm_bench.config.metric_choice import MetricResolver
from arpm_bench.config.mistakes import Mistakes
from arpm_bench.config.places import Place
from arpm_bench.config.references import check_references
from arpm_bench.config.schema import Config, DatasetEntry
from arpm_bench.data import catalogue
from arpm_bench.metrics import Metric

_HOW_IT_MEASURES = ("task", "metric", "also", "cv")


@dataclass(frozen=True)
class Declared:
    config: Config
    """With suites expanded, and a name in place of each metric."""
    chain: Sequence[ConfigFile]
    sources: Sequence[tuple[DatasetEntry, ...]]
    """The data sets as each config of the chain leaves them."""
    metrics: MetricResolver
    found: Mistakes
    """Where later steps note the mistakes that they find."""

    @property
    def labels(self) -> dict[str, str]:
        """The data sets of the whole chain, each with the way that tables print it."""
        return {source.name: source.label or source.name for level in self.sources for source in level}

    @property
    def methods(self) -> list[str]:
        """The methods of the whole chain."""
        return list(dict.fromkeys(name for file in self.chain for name in file.merged.method_names))

    def as_of(self, level: int) -> tuple[Config, dict[str, Metric]]:
        """Return the data sets, protocol and metrics as of one config of the chain, and its own metrics."""
        if level == len(self.chain) - 1:
            return self.config, self.metrics.own
        document = self.chain[level].merged
        values = {key: document.values.get(key) for key in _HOW_IT_MEASURES}
        try:
            rest = {"datasets": self.config.datasets, "methods": self.config.methods}
            config = Config.model_validate(values | rest)
        except ValidationError:  # A later config has mended it.
            config = self.config
        config = config.model_copy(update={"datasets": self.sources[level]})
        resolver = MetricResolver(_folders(self.chain[: level + 1]), Mistakes(document))
        places = {source.name: ("datasets", index) for index, source in enumerate(config.datasets)}
        return resolver.named(config, places), resolver.own


def read_declared(located: Path | Mapping[str, Any]) -> Declared:
    """Read and validate a config with all that it extends. Raises the mistakes in its keys and names."""
    chain = read_chain(located)
    found = Mistakes(chain[-1].merged)
    sources, places = _sources_by_file(chain, found)
    with found.at():
        folder = chain[declaring(chain, "datasets")].folder
        config = Config.model_validate(found.document.values, context={"folder": folder})
    found.raise_any()

    config = config.model_copy(update={"datasets": sources[-1]})
    _check_tasks(config, places, found)
    metrics = MetricResolver(_folders(chain), found)
    declared = Declared(metrics.named(config, places), chain, sources, metrics, found)
    check_references(declared.config, declared.labels, declared.methods, found)
    found.raise_any()
    return declared


def _folders(chain: Sequence[ConfigFile]) -> list[Path]:
    return [file.folder for file in reversed(chain)]


def _check_tasks(config: Config, places: Mapping[str, Place], found: Mistakes) -> None:
    for source in config.datasets:
        if source.task and config.task not in ("mixed", source.task):
            advice = f"Set `task: mixed` for the config, or `task: {source.task}` if all its sets are so."
            found.add((*places[source.name], "task"), f"the config's task is {config.task}. {advice}")


def _sources_by_file(
    chain: Sequence[ConfigFile], found: Mistakes
) -> tuple[list[tuple[DatasetEntry, ...]], dict[str, Place]]:
    """List the data sets as each config leaves them, with suites expanded, and the place of each."""
    levels: list[tuple[DatasetEntry, ...]] = []
    places: dict[str, Place] = {}
    for level, file in enumerate(chain):
        entries = file.own.values.get("datasets")
        listed = entries if isinstance(entries, list) else []
        own = Mistakes(file.own)
        context = {"folder": file.folder, "inherited": _folders(chain[:level])}
        sources: dict[str, DatasetEntry] = {}
        for index, entry in enumerate(listed):
            with own.at("datasets", index):
                source = DatasetEntry.model_validate(entry, context=context)
                if source.in_catalogue:
                    catalogue.require(source.name, source.catalogue)
                members = catalogue.expand(source.name, source.catalogue)
                names = members if source.in_catalogue else (source.name,)
                for name in names:
                    if name in sources:
                        advice = "Remove one, or give each its own `name`."
                        own.add(("datasets", index), f'there are two data sets called "{name}". {advice}')
                    sources[name] = source.model_copy(update={"name": name})
                    places[name] = "datasets", index
        found.found += own.found
        levels.append(tuple(sources.values()) if entries or not levels else levels[-1])
    return levels, places
