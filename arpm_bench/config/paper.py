"""A config's link with its paper: the published figures, and how far this run is still the paper's."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from arpm_bench.config.experiment import Experiment
from arpm_bench.config.flags import whereabouts
from arpm_bench.config.schema import Config, DatasetEntry
from arpm_bench.data.loading import load
from arpm_bench.errors import InputError
from arpm_bench.metrics import Kind, Metric
from arpm_bench.published.matching import PublishedFigures, read_published

log = logging.getLogger(__name__)

_ALSO_PROTOCOL = ("positive", "group", "weight", "tuning_splits")
_OTHER_DATA = "the published figures are for another data set of this name"


class PaperMetrics:
    """The metrics of the published figures: those of the config that gave the table."""

    def __init__(self, paper: Config, metrics: Mapping[str, Metric], experiment: Experiment) -> None:
        self._paper = paper
        self._metrics = metrics
        self._experiment = experiment
        self._sources = {source.name: source for source in (*experiment.config.datasets, *paper.datasets)}
        self._kind = cache(self._read_kind)

    def shared(self) -> Metric | None:
        """Return the metric of all the figures, if they have one."""
        name = self._paper.only_metric
        return self._metrics[name] if name else None

    def of(self, dataset: str) -> Metric:
        """Return the metric of a data set's figures."""
        source = self._sources.get(dataset) or DatasetEntry(name=dataset)
        return self._metrics[self._name(self._paper, source)]

    def measured_alike(self, dataset: str) -> bool:
        """Whether this run measures a data set by the paper's metric, or would if it had that set."""
        config = self._experiment.config
        own = {source.name: source for source in config.datasets}.get(dataset)
        if own is None and not config.only_metric:
            return True
        return self.of(dataset).name == (self._name(config, own) if own else config.only_metric)

    def _name(self, config: Config, source: DatasetEntry) -> str:
        if config.only_metric:
            return config.only_metric
        by_kind = config.metrics_of(source)
        names = set(by_kind.values())
        return names.pop() if len(names) == 1 else by_kind[self._kind(source.name, config.task)]

    def _read_kind(self, dataset: str, task: str) -> Kind:
        """Read a data set whose entry does not tell its metric. One that needs a download must tell."""
        source = self._sources[dataset]
        if source.url or source.openml or source.openml_task:
            raise InputError(
                f"{dataset}: its published figures are read before its data, which would tell their metric. "
                "Give the data set its `metric`."
            )
        with self._experiment.code_importable():
            return load(source, task=task).kind


def read_paper(
    config: Config, metrics: PaperMetrics, labels: Mapping[str, str], methods: Sequence[str]
) -> PublishedFigures:
    """Read the published table. `labels` and `methods` include those of the configs that are extended."""
    if config.published is None:
        return PublishedFigures({})
    return read_published(config.published, list(labels), methods, labels, metrics.shared() or metrics.of)


def with_figures(
    experiment: Experiment, table: PublishedFigures, paper: Config, metrics: PaperMetrics
) -> Experiment:
    """Give an experiment those of the paper's figures that still apply to it."""
    config, published = experiment.config, experiment.config.published
    if published is None:
        return experiment
    printed = dict.fromkeys(dataset for dataset, _ in table.figures)
    unlike = [dataset for dataset in printed if not metrics.measured_alike(dataset)]
    _log_unlike(config, metrics, unlike, len(printed))
    if len(unlike) == len(printed):
        return replace(experiment, config=config.model_copy(update={"published": None, "deviations": ()}))
    figures = {key: figure for key, figure in table.figures.items() if key[0] not in unlike}
    # A user's file that is called wine is not the paper's wine.
    papers = {source.name: _identity(source) for source in paper.datasets}
    other = [
        source.name for source in config.datasets if papers.get(source.name) not in (None, _identity(source))
    ]
    reasons = dict.fromkeys(other, _OTHER_DATA) | published.not_comparable
    for dataset, method in figures:
        if method in config.methods and dataset not in reasons and not published.tolerance_for(dataset):
            _require_default_tolerance(metrics.of(dataset), dataset)
    update = {
        "published": published.model_copy(update={"not_comparable": reasons}),
        "deviations": tuple(entry for entry in config.deviations if entry.dataset not in unlike),
    }
    not_run = dict.fromkeys(method for _, method in figures if method not in config.methods)
    return replace(
        experiment,
        config=config.model_copy(update=update),
        figures=figures,
        rivals=tuple(not_run) if published.rivals else (),
        table_datasets=table.n_datasets,
        unread=table.unread,
        set_aside=table.set_aside,
    )


def _log_unlike(config: Config, metrics: PaperMetrics, unlike: Collection[str], printed: int) -> None:
    shared = metrics.shared()
    if len(unlike) == printed and shared and config.only_metric:
        log.info(
            "The published figures are %s, so no %s is compared with them.", shared.name, config.only_metric
        )
    elif unlike:
        log.info(
            "The published figures on %s are of another metric, so they are left out.", ", ".join(unlike)
        )


def _require_default_tolerance(metric: Metric, dataset: str) -> None:
    if not metric.has_default_tolerance:
        raise InputError(
            f"{metric.name} has no default tolerance, since nothing is known of how it varies. "
            f"Give `published.tolerance` in its unit, for all data sets or as {{{dataset}: NUMBER}}."
        )


def _identity(source: DatasetEntry) -> tuple[Any, ...]:
    return whereabouts(source), source.target, source.drop, source.features, source.classes


def protocol_changes(config: Config, paper: Config) -> list[str]:
    """Say how a run's splits depart from the paper's, for all data sets and for each."""
    changes = config.cv.differences(paper.cv)
    before = {source.name: source for source in paper.datasets}
    for source in config.datasets:
        if earlier := before.get(source.name):
            own = config.cv_of(source).differences(paper.cv_of(earlier)) if source.cv or earlier.cv else []
            if (source.splits, source.test) != (earlier.splits, earlier.test):
                own.append("other given splits")
            own += [
                f"another `{key}`" for key in _ALSO_PROTOCOL if getattr(source, key) != getattr(earlier, key)
            ]
            changes += [f"{change} on {source.name}" for change in own if change not in changes]
    return changes


def metric_change(config: Config, before: Config) -> str:
    """Say how a config's metrics depart from another's, as in "mcc, not accuracy". Empty if they do not."""
    earlier = {source.name: source for source in before.datasets}
    pairs: dict[str, None] = {}
    for source in config.datasets:
        then = before.metrics_of(earlier.get(source.name, source))
        for kind, name in config.metrics_of(source).items():
            if (old := before.only_metric or then.get(kind, name)) != name:
                pairs[f"{name}, not {old}"] = None
    return "; ".join(pairs)
