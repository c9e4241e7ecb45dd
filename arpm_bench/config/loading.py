"""From a config and flags to a study. Every mistake is found here, before any data is read."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.config.claims import doubtful_thresholds
from arpm_bench.config.declared import Declared, read_declared
from arpm_bench.config.experiment import Column, Experiment, Inherited
from arpm_bench.config.extends import ConfigFile, bundled_configs, declaring, declaring_table, find_config
from arpm_bench.config.flags import Flags, apply_flags, check_flags, with_quick_part
from arpm_bench.config.methods import MethodResolver, code_beside
from arpm_bench.config.paper import PaperMetrics, metric_change, protocol_changes, read_paper, with_figures
from arpm_bench.config.references import check_columns_named
from arpm_bench.config.schema import Config
from arpm_bench.data import catalogue
from arpm_bench.metrics import METRICS
from arpm_bench.text import printable
from arpm_bench.user_code.modules import UserCode
from arpm_bench.user_code.objects import references_in

log = logging.getLogger(__name__)

ConfigLike = str | PurePath | Mapping[str, Any]


def load_experiment(given: ConfigLike, flags: Flags | None = None) -> Experiment:
    """Load a bundled name, a path, or a mapping whose paths are relative to the working folder."""
    flags = flags or Flags()
    check_flags(flags)
    located = given if isinstance(given, Mapping) else find_config(given)
    declared = read_declared(located)
    chain = declared.chain
    with declared.found.at("quick"):
        flags = with_quick_part(flags, declared.config.quick)
    declared.found.raise_any()
    config = _flagged(declared, flags)
    name, command = _names(located)
    experiment = Experiment(
        name=name,
        config_name=command,
        folder=chain[-1].folder.absolute(),
        config=config,
        declared_datasets=tuple(source.name for source in declared.config.datasets),
        flags=flags.words(),
        protocol_changes=_changes(config, declared),
        declared_methods=tuple(declared.config.methods),
        selection=flags,
        own_metrics=declared.metrics.own,
        files=_files(config, chain),
        ancestors=_ancestors(declared),
    )
    experiment = _with_methods(experiment, declared)
    declared.found.raise_any()

    experiment = _with_paper(replace(experiment, code=_code_for_data(config, chain)), declared)
    experiment = _with_claims_that_apply(experiment, declared)
    if config.note and not flags.datasets:
        log.info("%s", printable(config.note))
    for method, reason in experiment.unavailable.items():
        log.warning("Running without %s. %s", method, reason)
    return experiment


def default_folder(config: str | PurePath, flags: Flags) -> Path:
    """Name the results folder of a command that has no --out."""
    name, _ = _names(find_config(config))
    return Path("results", name + flags.suffix())


def _names(given: Path | Mapping[str, Any]) -> tuple[str, str]:
    """Return the experiment's name, and the config as a command would give it."""
    if not isinstance(given, Path):
        return "experiment", "experiment.yaml"
    for name, path in bundled_configs().items():
        if given.resolve() == path:
            return name.replace("/", "-"), name
    return given.stem, given.name if given.is_absolute() else given.as_posix()


def _flagged(declared: Declared, flags: Flags) -> Config:
    """Apply the flags. A further metric that is the main one everywhere is listed once."""
    config = apply_flags(_with_claim_scopes(declared), flags)
    if flags.metric is not None:
        config = declared.metrics.with_flag(config, flags.metric)
    also = tuple(name for name in config.also if name != config.only_metric)
    return config.model_copy(update={"also": also})


def _changes(config: Config, declared: Declared) -> tuple[str, ...]:
    """Compare the run's protocol with the paper's or, with no paper, with the config's own."""
    paper, _ = declared.as_of(declaring_table(declared.chain))
    changes = protocol_changes(config, paper)
    if other_metric := metric_change(config, declared.config):
        changes.append(f"metric {other_metric}")
    return tuple(changes)


def _files(config: Config, chain: Sequence[ConfigFile]) -> tuple[Path, ...]:
    table = [getattr(config.published, key, None) for key in ("path", "reader")]
    return tuple(path.absolute() for path in (*(file.path for file in chain), *table) if path)


def _ancestors(declared: Declared) -> dict[tuple[str, str | None], Inherited]:
    """List the names in each config that is extended, under what its manifest would say of it."""
    ancestors = {}
    for level, file in enumerate(declared.chain[:-1]):
        config, _ = declared.as_of(level)
        main = [name for source in config.datasets for name in config.metrics_of(source).values()]
        name, _ = _names(file.path or {})
        ancestors[name, file.own.values.get("extends")] = Inherited(
            datasets=frozenset(source.name for source in config.datasets),
            methods=frozenset(file.merged.method_names),
            metrics=frozenset([*main, *map(str, config.also)]),
        )
    return ancestors


def _with_methods(experiment: Experiment, declared: Declared) -> Experiment:
    """Resolve the methods that will run, and their readings, and say why an optional one cannot.

    The others are not imported, so --method can leave out one whose package is missing.
    """
    config, found = experiment.config, declared.found
    metrics = list(experiment.metrics.values()) if config.only_metric else []
    entries = {}
    columns = {}
    readings: dict[str, dict[str, Column]] = {}
    costly = {}
    unavailable = {}
    for name, entry in config.methods.items():
        folders = [file.folder for file in reversed(declared.chain) if name in file.own.method_names]
        resolver = MethodResolver(name, config, folders, metrics, found)
        before = len(found.found)
        with found.at("methods", name):
            entries[name] = resolver.written_out()
            if reason := resolver.why_unavailable():
                unavailable[name] = reason
            elif (column := resolver.column()) and len(found.found) == before:
                columns[name] = column
                readings[name] = {}
                for reading, own in entry.readings.items():
                    if own.costly:
                        costly[name, reading] = cache(partial(resolver.late_column, reading))
                    elif other := resolver.column(reading):
                        readings[name][reading] = other
    return replace(
        experiment,
        config=config.model_copy(update={"methods": entries}),
        columns=columns,
        readings=readings,
        resolve_costly=costly,
        unavailable=unavailable,
    )


def _with_paper(experiment: Experiment, declared: Declared) -> Experiment:
    """Read the published table. Its rivals may be the control, and stand in claims."""
    paper, own_metrics = declared.as_of(declaring_table(declared.chain))
    metrics = PaperMetrics(paper, METRICS | own_metrics, experiment)
    table = read_paper(experiment.config, metrics, declared.labels, declared.methods)
    check_columns_named(declared.config, [*declared.methods, *table.rivals], declared.found)
    declared.found.raise_any()
    experiment = with_figures(experiment, table, paper, metrics)
    config = experiment.config
    if config.control in (*config.methods, *experiment.rivals):
        return experiment
    return replace(experiment, config=config.model_copy(update={"control": None}))


def _code_for_data(config: Config, chain: Sequence[ConfigFile]) -> tuple[UserCode, ...]:
    """Gather the files that splitters and generators come from, from every folder of the chain."""
    readings = [reading for entry in config.methods.values() for reading in entry.readings.values()]
    own = [*(source.cv for source in config.datasets), *(reading.cv for reading in readings)]
    cvs = [config.cv, *filter(None, own)]
    values: list[Any] = [[cv.splitter, cv.inner and cv.inner.splitter] for cv in cvs]
    for generator in (source.generator for source in config.datasets if source.generator):
        values.append([{"object": generator.object.value}, generator.params])
    paths = [reference for reference in references_in(values) if isinstance(reference, str)]
    gathered = (code_beside([folder], paths) for folder in dict.fromkeys(file.folder for file in chain))
    return tuple(code for code in gathered if code.files)


def _with_claims_that_apply(experiment: Experiment, declared: Declared) -> Experiment:
    """Leave out claims that are about another metric, and warn of those that look mistyped."""
    config = experiment.config
    about, _ = declared.as_of(declaring(declared.chain, "claims"))
    if config.claims and metric_change(config, about):
        log.info("The claims are about %s, so they are left out.", about.only_metric or "other metrics")
        return replace(experiment, config=config.model_copy(update={"claims": ()}))
    if config.only_metric:
        for warning in doubtful_thresholds(config.claims, experiment.metrics[config.only_metric]):
            log.warning("%s", warning)
    return experiment


def _with_claim_scopes(declared: Declared) -> Config:
    """Keep a claim about the data sets of the config that made it, whatever extends that."""
    config = declared.config
    chain = declared.chain
    sources = declared.sources
    own = tuple(source.name for source in sources[declaring(chain, "claims")])
    inherited = own if own and set(own) != {source.name for source in config.datasets} else None
    catalogues = [source.catalogue for level in sources for source in level]
    claims = []
    for claim in config.claims:
        named: list[str] = []
        for name in claim.datasets or ():
            named += [name] if name in own else catalogue.expand_among(name, catalogues)
        claims.append(claim.model_copy(update={"datasets": tuple(named) or inherited}))
    return config.model_copy(update={"claims": tuple(claims)})
