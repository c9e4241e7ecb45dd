"""From a config and flags to a study. Every mistake is found here, before any data is read."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.config.flags import Flags, apply_flags, whereabouts
from arpm_bench.config.layers import Layer, find_config, read_layers
from arpm_bench.config.methods import check_method, estimator_paths
from arpm_bench.config.mistakes import Mistakes
from arpm_bench.config.published import read_figures
from arpm_bench.config.references import check_references
from arpm_bench.config.schema import Experiment, Method
from arpm_bench.config.study import Figure, Study
from arpm_bench.config.user_code import UserCode, gather
from arpm_bench.data import catalogue
from arpm_bench.data.source import Source
from arpm_bench.locations import CONFIGS

log = logging.getLogger(__name__)

ConfigLike = str | PurePath | Mapping[str, Any]
_OTHER_DATA = "the published figures are for another data set of this name"


def load_study(config: ConfigLike, flags: Flags | None = None) -> Study:
    """`config` is a bundled name, a path, or a mapping whose paths are relative to the working folder."""
    flags = flags or Flags()
    located = config if isinstance(config, Mapping) else find_config(config)
    layers = read_layers(located)
    found = Mistakes(layers[-1].merged)
    sources = _sources_by_layer(layers, found)
    code = _check_methods(layers, flags, found)
    with found.at():
        declared = Experiment.model_validate(found.document.values, context=_context(layers))
        declared = declared.model_copy(update={"datasets": sources[-1]})
        labels = {source.name: source.label or source.name for level in sources for source in level}
        methods = list({name: None for layer in layers for name in _methods_in(layer.merged.values)})
        if not found.found:
            check_references(declared, labels, methods, found)
    found.raise_any()

    experiment, changes = apply_flags(_with_claim_scopes(declared, layers, sources), flags)
    figures: Mapping[tuple[str, str], Figure] = {}
    if declared.published:
        level = _declaring(layers, "published", "path")
        metric = _metric(layers[level])
        figures = read_figures(declared.published, list(labels), methods, labels, metric)
        experiment = _without_other_data(experiment, sources[level])
        if experiment.metric != metric:
            log.info(
                "The published figures are %s, so no %s is compared with them.", metric, experiment.metric
            )
            experiment, figures = experiment.model_copy(update={"published": None, "deviations": ()}), {}
    if experiment.claims and experiment.metric != (about := _metric(layers[_declaring(layers, "claims")])):
        log.info("The claims are about %s, so they are left out.", about)
        experiment = experiment.model_copy(update={"claims": ()})
    name, command = _names(located)
    return Study(
        name=name,
        config=command,
        folder=layers[-1].folder.absolute(),
        experiment=experiment,
        declared_datasets=tuple(source.name for source in declared.datasets),
        figures=figures,
        flags=flags.words(),
        protocol_changes=changes,
        code=code,
    )


def _names(config: Path | Mapping[str, Any]) -> tuple[str, str]:
    """The study's name, and the config as a command would give it."""
    if not isinstance(config, Path):
        return "experiment", "experiment.yaml"
    if config.resolve().is_relative_to(CONFIGS):
        bundled = config.resolve().relative_to(CONFIGS).with_suffix("").as_posix()
        return bundled.replace("/", "-"), bundled
    return config.stem, config.name if config.is_absolute() else config.as_posix()


def _declaring(layers: Sequence[Layer], *place: str) -> int:
    """The last layer that gives a value at this place."""
    for level in reversed(range(len(layers))):
        value: Any = layers[level].own.values
        for key in place:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return level
    return len(layers) - 1


def _metric(layer: Layer) -> str:
    return str(layer.merged.values.get("metric") or "accuracy")


def _context(layers: Sequence[Layer]) -> dict[str, Path]:
    return {"folder": layers[_declaring(layers, "datasets")].folder}


def _methods_in(values: Mapping[str, Any]) -> Mapping[Any, Any]:
    return values["methods"] if isinstance(values.get("methods"), dict) else {}


def _sources_by_layer(layers: Sequence[Layer], found: Mistakes) -> list[tuple[Source, ...]]:
    """The data sets as each layer leaves them, with suites expanded."""
    levels: list[tuple[Source, ...]] = []
    for layer in layers:
        entries, own = layer.own.values.get("datasets"), Mistakes(layer.own)
        sources: dict[str, Source] = {}
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            with own.at("datasets", index):
                source = Source.model_validate(entry, context={"folder": layer.folder})
                if source.in_catalogue:
                    catalogue.require(source.name)
                for name in catalogue.expand(source.name) if source.in_catalogue else [source.name]:
                    if name in sources:
                        advice = "Remove one, or give each its own `name`."
                        own.add(("datasets", index), f'there are two data sets called "{name}". {advice}')
                    sources[name] = source.model_copy(update={"name": name})
        found.found += own.found
        levels.append(tuple(sources.values()) if entries or not levels else levels[-1])
    return levels


def _check_methods(layers: Sequence[Layer], flags: Flags, found: Mistakes) -> dict[str, UserCode]:
    """Only those that will run are imported: --method can leave out one whose package is missing."""
    code = {}
    for name, entry in _methods_in(found.document.values).items():
        if flags.methods and name not in flags.methods:
            continue
        with found.at("methods", name):
            method = Method.model_validate(entry)
            modules = {path.partition(".")[0] for path in estimator_paths(method)}
            folders = [layer.folder for layer in reversed(layers) if name in _methods_in(layer.own.values)]
            beside = (gather(folder, modules) for folder in folders)
            code[str(name)] = own = next((other for other in beside if other.files), UserCode())
            metric = flags.metric or _metric(layers[-1])
            check_method(name, method, own, folders[0], metric, found)
    return code


def _with_claim_scopes(
    experiment: Experiment, layers: Sequence[Layer], sources: Sequence[Sequence[Source]]
) -> Experiment:
    """A claim stays about the data sets of the config that made it, whatever extends that."""
    own = tuple(source.name for source in sources[_declaring(layers, "claims")])
    inherited = own if own and set(own) != {source.name for source in experiment.datasets} else None
    claims = []
    for claim in experiment.claims:
        named = [
            m for name in claim.datasets or () for m in ((name,) if name in own else catalogue.expand(name))
        ]
        claims.append(claim.model_copy(update={"datasets": tuple(named) or inherited}))
    return experiment.model_copy(update={"claims": tuple(claims)})


def _without_other_data(experiment: Experiment, original: Sequence[Source]) -> Experiment:
    """A user's file that is called wine is not the paper's wine."""

    def identity(source: Source) -> tuple[Any, ...]:
        return whereabouts(source), source.target, source.drop

    papers = {source.name: identity(source) for source in original}
    other = {
        s.name: _OTHER_DATA for s in experiment.datasets if papers.get(s.name, identity(s)) != identity(s)
    }
    if not other or experiment.published is None:
        return experiment
    reasons = other | experiment.published.not_comparable
    published = experiment.published.model_copy(update={"not_comparable": reasons})
    return experiment.model_copy(update={"published": published})
