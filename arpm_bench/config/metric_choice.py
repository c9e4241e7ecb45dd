"""From the metrics that a config and --metric give to the metric of each data set."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

from arpm_bench.config.methods import code_beside
from arpm_bench.config.metric_entries import MetricsByKind, OwnMetric
from arpm_bench.config.metric_hints import metric_hint
from arpm_bench.config.mistakes import Mistakes
from arpm_bench.config.places import Place
from arpm_bench.config.schema import Config, task_for
from arpm_bench.errors import InputError
from arpm_bench.metrics import METRICS, Kind, Metric, TaskType, own_metric
from arpm_bench.user_code.objects import references_in


class MetricResolver:
    """Resolves the metrics of one config. What is wrong with them goes to `found`."""

    def __init__(self, folders: Sequence[Path], found: Mistakes) -> None:
        self.own: dict[str, Metric] = {}
        """The user's metrics, by name."""
        self._entries: dict[str, OwnMetric] = {}
        self._folders = folders
        self._found = found

    def named(self, config: Config, places: Mapping[str, Place]) -> Config:
        """Return the config with a checked name in place of each metric. `places` has the data sets."""
        metrics: dict[Place, Metric] = {}
        # A name may stand before the entry that defines it.
        for place, entry, task in sorted(_written(config, places), key=lambda one: isinstance(one[1], str)):
            with self._found.at(*place):
                metrics[place] = self._resolve(entry, task, config.task)
        datasets = []
        for source in config.datasets:
            own = metrics.get((*places[source.name], "metric"))
            datasets.append(source.model_copy(update={"metric": own and own.name}))
        in_order = [metrics.get(("also", index)) for index in range(len(config.also))]
        also = [metric.name for metric in in_order if metric]
        by_kind = {kind: config.default_metric(kind) for kind in config.kinds}
        for kind in config.kinds:
            given = metrics.get(("metric", kind)) or metrics.get(("metric",))
            if given and given.fits(kind):
                by_kind[kind] = given.name
        update = {"datasets": tuple(datasets), "metric": _main(by_kind), "also": tuple(dict.fromkeys(also))}
        return config.model_copy(update=update)

    def with_flag(self, config: Config, entry: str | OwnMetric) -> Config:
        """Make --metric the metric of every data set that it fits. The config has only names."""
        try:
            metric = self._resolve(entry, _only_task(config), config.task)
        except InputError as error:
            raise InputError(f"--metric: {error}") from None
        by_kind = {
            kind: metric.name if metric.fits(kind) else config.metric_of_kind(kind) for kind in config.kinds
        }
        datasets = [
            source.model_copy(update={"metric": None})
            if source.metric and self._by_name(str(source.metric)).task == metric.task
            else source
            for source in config.datasets
        ]
        return config.model_copy(update={"datasets": tuple(datasets), "metric": _main(by_kind)})

    def _resolve(self, entry: str | OwnMetric, task: TaskType | None, config_task: str) -> Metric:
        metric = self._by_name(entry) if isinstance(entry, str) else self._define(entry, task)
        if task and metric.task != task:
            others = ", ".join(other.name for other in METRICS.values() if other.task == task)
            advice = "Choose" if config_task == "mixed" else f"Set `task: {metric.task}`, or choose"
            raise InputError(f"{metric.name} is a metric of {metric.task}. {advice} from: {others}.")
        return metric

    def _by_name(self, name: str) -> Metric:
        known = METRICS | self.own
        if name not in known:
            raise InputError(f'there is no metric "{name}". {metric_hint(name, known)}')
        return known[name]

    def _define(self, entry: OwnMetric, task: TaskType | None) -> Metric:
        references = references_in([{"object": entry.object}, entry.params])
        paths = [reference for reference in references if isinstance(reference, str)]
        metric = own_metric(
            entry.object,
            name=entry.name,
            needs=entry.needs,
            better=entry.better,
            perfect=entry.perfect,
            params=entry.params,
            task=task,
            code=code_beside(self._folders, paths),
        )
        # Snapshots of one live function are other objects, but they print alike.
        first = self._entries.setdefault(metric.name, entry)
        if repr(first) != repr(entry) or self.own.setdefault(metric.name, metric) != metric:
            raise InputError(f'two metrics are called "{metric.name}". Give each its own `name`.')
        return self.own[metric.name]


def _written(
    config: Config, places: Mapping[str, Place]
) -> Iterator[tuple[Place, str | OwnMetric, TaskType | None]]:
    """Yield each metric of a config with its place, and with its task where the place settles that."""
    if isinstance(config.metric, MetricsByKind):
        for kind in get_args(Kind):
            if entry := getattr(config.metric, kind):
                yield ("metric", kind), entry, task_for(kind)
    else:
        yield ("metric",), config.metric, _only_task(config)
    for index, further in enumerate(config.also):
        yield ("also", index), further, _only_task(config)
    for source in config.datasets:
        if source.metric:
            tasks = {task_for(kind) for kind in config.kinds_of(source)}
            yield (*places[source.name], "metric"), source.metric, tasks.pop() if len(tasks) == 1 else None


def _only_task(config: Config) -> TaskType | None:
    return None if config.task == "mixed" else config.task


def _main(by_kind: dict[Kind, str]) -> str | MetricsByKind:
    """Write the metrics of the kinds as one name, if they are the same."""
    names = set(by_kind.values())
    return names.pop() if len(names) == 1 else MetricsByKind.model_validate(by_kind)
