"""The experiment that `rank` runs: a benchmark's data sets and splits, with only the user's method."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, Literal

from arpm_bench.config.experiment import Experiment
from arpm_bench.config.extends import find_config, read_chain
from arpm_bench.config.flags import Flags
from arpm_bench.config.loading import ConfigLike, default_folder, load_experiment
from arpm_bench.config.method_checks import require_suitable
from arpm_bench.config.schema import DatasetEntry, task_for
from arpm_bench.errors import InputError, UnavailableError
from arpm_bench.metrics import DEFAULT_METRICS, TaskType


@dataclass(frozen=True)
class Contender:
    """The user's method: one estimator, or a classifier and a regressor. Each is live or an import path."""

    estimators: Sequence[Any]
    name: str
    input: Literal["prepared", "raw"] | None = None

    @classmethod
    def of(cls, estimators: Sequence[Any], name: str | None, input: Any = None) -> "Contender | None":
        """Check the arguments of `rank`. With no estimator there is no contender."""
        if not estimators:
            if name or input:
                raise InputError("--name and --input describe an estimator. Give one, or leave them out.")
            return None
        if len(estimators) > 2:
            raise InputError(
                f"there are {len(estimators)} estimators. Give one, or a classifier and a regressor. "
                "To compare several methods, write a config that extends the benchmark."
            )
        if input not in (None, "prepared", "raw"):
            raise InputError(f'--input is "{input}". Give prepared or raw.')
        return cls(estimators, name or _default_name(estimators), input)

    @property
    def entry(self) -> dict[str, Any]:
        """The method as a config would write it."""
        first, *others = self.estimators
        entry = {"estimator": first}
        if self.input:
            entry["input"] = self.input
        if others:
            entry["per_task"] = {"regression": {"estimator": others[0]}}
        return entry


def _default_name(estimators: Sequence[Any]) -> str:
    """Name a method after its class. NetClassifier and NetRegressor are Net; net.Classifier is net."""
    first = estimators[0]
    if isinstance(first, str):
        module, _, name = first.rpartition(".")
    else:
        module = "Mine"
        name = getattr(first, "__name__", type(first).__name__)
    stem = name.removesuffix("Classifier").removesuffix("Regressor")
    if not stem:
        return module.rpartition(".")[2] or name
    return stem if len(estimators) == 2 else name


def contest_config(benchmark: ConfigLike, contender: Contender | None) -> dict[str, Any]:
    """Write the config in which a benchmark's published columns are rivals, and the contender the control."""
    if isinstance(benchmark, Mapping):
        config = dict(benchmark)
        declared = read_chain(benchmark)[-1].merged
    else:
        config = {"extends": os.fspath(benchmark)}
        declared = read_chain(find_config(benchmark))[-1].merged
    if not declared.values.get("published"):
        raise InputError(
            "the benchmark has no published table. `arpm-bench papers` lists those that have one."
        )
    table = config.get("published") or {}
    table = {"path": table} if isinstance(table, str | PurePath) else dict(table)
    config |= {"published": table | {"rivals": True}, "claims": [], "deviations": [], "also": []}
    if contender is None:
        return config
    if contender.name in declared.method_names:
        raise _name_taken(contender)
    methods = {**config.get("methods", {}), contender.name: contender.entry}
    return config | {"methods": methods, "control": contender.name}


def load_contest(benchmark: ConfigLike, contender: Contender | None, flags: Flags) -> Experiment:
    """Load `contest_config`, with only the contender to run, and any methods that the flags add."""
    if contender:
        flags = replace(flags, methods=[contender.name, *flags.methods])
    with offline_advice():
        experiment = load_experiment(contest_config(benchmark, contender), flags)
    if experiment.config.published is None:
        raise InputError("the published figures are of another metric. Leave out --metric.")
    if contender and any(method == contender.name for _, method in experiment.figures):
        raise _name_taken(contender)
    name = (
        "benchmark" if isinstance(benchmark, Mapping) else default_folder(os.fspath(benchmark), Flags()).name
    )
    return replace(experiment, name=name)


@contextmanager
def offline_advice() -> Iterator[None]:
    """Suggest a benchmark that ships, if something cannot be downloaded."""
    try:
        yield
    except UnavailableError as error:
        advice = "With no network, try a benchmark that ships with its data: `arpm-bench rank table2`."
        raise UnavailableError(f"{error}\n{advice}") from None


def _name_taken(contender: Contender) -> InputError:
    return InputError(
        f'the benchmark already has a column "{contender.name}". Give yours another with --name.'
    )


def tasks_of(experiment: Experiment, contender: Contender) -> set[TaskType]:
    """Tell which tasks the contender does. A lone classifier sits out a mixed benchmark's regressions."""
    tasks = set(DEFAULT_METRICS)
    if experiment.config.task != "mixed" or len(contender.estimators) == 2:
        return tasks
    for task, metric in DEFAULT_METRICS.items():
        try:
            require_suitable(experiment.columns[contender.name].method, [metric], "")
        except InputError:
            tasks.remove(task)
    # One that does neither gets the usual error later.
    return tasks or set(DEFAULT_METRICS)


def may_have_task(experiment: Experiment, source: DatasetEntry, tasks: Collection[TaskType]) -> bool:
    """Tell whether a data set's task, as far as it is known unread, is one of these."""
    return any(task_for(kind) in tasks for kind in experiment.config.kinds_of(source))


def only_on(experiment: Experiment, names: Collection[str]) -> Experiment:
    """Narrow an experiment to some of its data sets, as --dataset would."""
    config = experiment.config
    sources = tuple(source for source in config.datasets if source.name in names)
    if len(sources) == len(config.datasets):
        return experiment
    selection = replace(experiment.selection, datasets=[source.name for source in sources])
    config = config.model_copy(update={"datasets": sources})
    return replace(experiment, config=config, selection=selection, flags=selection.words())
