"""From an experiment to its data and its jobs. Nothing is fitted here."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache

from arpm_bench.config.cross_validation import CrossValidation, Inner
from arpm_bench.config.experiment import Experiment
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.loading import load
from arpm_bench.engine.fingerprints import method_code
from arpm_bench.engine.job import Job
from arpm_bench.engine.job_checks import check_job
from arpm_bench.engine.split_checks import count_units
from arpm_bench.engine.splits import Splits, outer_protocol, outer_splits
from arpm_bench.engine.task.protocol import Protocol
from arpm_bench.errors import InputError, UnavailableError
from arpm_bench.method import Method
from arpm_bench.user_code.modules import importable

log = logging.getLogger(__name__)

MAX_FITS = 100_000_000
MAX_TASKS = 2_000_000
MAX_CELL_BYTES = 2_000_000_000
"""Of one cell's predictions."""


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    datasets: Mapping[str, Dataset]
    unavailable: Mapping[str, str]
    """Why each of the other data sets could not be had."""
    splits: Mapping[str, Splits]
    jobs: Sequence[Job]


def make_plan(experiment: Experiment, sweeps: bool = True) -> Plan:
    """Load the data sets that can be had, and plan every cell."""
    with ExitStack() as stack:
        for code in experiment.code:
            stack.enter_context(importable(code))
        datasets, unavailable = _load_datasets(experiment)
        splits = _split(experiment, datasets)
        return Plan(experiment, datasets, unavailable, splits, _jobs(experiment, splits.values(), sweeps))


def _load_datasets(experiment: Experiment) -> tuple[dict[str, Dataset], dict[str, str]]:
    config = experiment.config
    datasets = {}
    unavailable = {}
    for source in config.datasets:
        cv = config.cv_of(source)
        try:
            dataset = load(source, task=config.task, repeats=cv.repeats, seed=cv.seed)
        except UnavailableError as error:
            unavailable[source.name] = str(error)
            continue
        replaced = source.cv is not None and source.cv.names_a_protocol
        datasets[source.name] = replace(dataset, splits=(), drawn_anew=False) if replaced else dataset
    return datasets, unavailable


def _split(experiment: Experiment, datasets: Mapping[str, Dataset]) -> dict[str, Splits]:
    """Make each data set's outer splits, unless the plan is too large."""
    config = experiment.config
    cvs = {source.name: config.cv_of(source) for source in config.datasets}
    protocols = {name: outer_protocol(dataset, cvs[name]) for name, dataset in datasets.items()}
    _require_within_limits(experiment, datasets, cvs, protocols)
    splits = {}
    for name, dataset in datasets.items():
        metric = experiment.metric_for(name, dataset.kind)
        also = experiment.also_for(name, dataset.kind)
        splits[name] = outer_splits(dataset, cvs[name], protocols[name], metric, also)
    return splits


def _jobs(experiment: Experiment, all_splits: Iterable[Splits], sweeps: bool) -> list[Job]:
    """Make the jobs. Small data sets go first, so that mistakes and first results come early."""
    code_of = cache(method_code)
    jobs = []
    for splits in sorted(all_splits, key=lambda splits: splits.size):
        dataset = splits.dataset
        also = experiment.also_for(dataset.name, dataset.kind)
        for name, method in experiment.methods_on(dataset.name, dataset.kind).items():
            curves = experiment.has_curves(name)
            jobs.append(Job(name, method, splits, code_of(method), also, sweeps, curves))
            check_job(jobs[-1])
    return jobs


def _fits_in_task(method: Method, cv: CrossValidation) -> int:
    """Count the fits for one split and seed, taking an inner splitter for as many folds."""
    points, inner = len(method.points), cv.inner or Inner()
    if points > 1 and method.select == "nested":
        return points * (1 if inner.holdout else inner.folds or cv.inner_folds) + 1
    return 1 if method.select == "once" else points


def _require_within_limits(
    experiment: Experiment,
    datasets: Mapping[str, Dataset],
    cvs: Mapping[str, CrossValidation],
    protocols: Mapping[str, Protocol],
) -> None:
    """Refuse a plan that is too large, before its splits are made."""
    tasks, fits = 0, 0
    advice = "Use fewer repeats, seeds, data sets or grid points."
    for dataset in datasets.values():
        protocol = protocols[dataset.name]
        splits = protocol.count(count_units(dataset))
        rows = protocol.test_rows(len(dataset.y))
        needs = experiment.metric_for(dataset.name, dataset.kind).needs
        row_bytes = 1 if needs == "labels" else 8 * max(len(dataset.classes), 1)
        for name, column in experiment.columns.items():
            method = column.on(dataset.name, dataset.kind)
            whole_grid = method.select == "best" or experiment.has_curves(name)
            tasks += splits * method.seeds
            fits += splits * method.seeds * _fits_in_task(method, cvs[dataset.name])
            size = rows * method.seeds * (len(method.points) if whole_grid else 1) * row_bytes
            if size > MAX_CELL_BYTES and fits <= MAX_FITS:
                raise InputError(
                    f"the predictions of {name} on {dataset.name} would take {size:,} bytes; "
                    f"the limit is {MAX_CELL_BYTES:,}. {advice}"
                )
    for count, limit, what in ((fits, MAX_FITS, "fits"), (tasks, MAX_TASKS, "tasks")):
        if count > limit:
            raise InputError(f"the plan has {count:,} {what}; the limit is {limit:,}. {advice}")
