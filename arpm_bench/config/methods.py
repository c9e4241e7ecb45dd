"""From the entries under `methods` to columns that can run."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from arpm_bench.config.experiment import Column
from arpm_bench.config.grids import MAX_POINTS, axis_size, count_points, drawn_points, grid_points, grids_in
from arpm_bench.config.method_checks import check_method, missing_package
from arpm_bench.config.method_layers import Layer, merged_entry
from arpm_bench.config.mistakes import Mistakes
from arpm_bench.config.places import Place
from arpm_bench.config.schema import Config, MethodEntry, task_for
from arpm_bench.errors import InputError
from arpm_bench.method import Method
from arpm_bench.metrics import Metric, TaskType
from arpm_bench.user_code.modules import UserCode, gather

log = logging.getLogger(__name__)

_NOT_OVERRIDDEN = ("per_task", "per_dataset", "readings", "optional", "latex")


@dataclass(frozen=True)
class MethodResolver:
    """Resolves and checks one method of a valid config. What is wrong with it goes to `found`."""

    name: str
    config: Config
    """With the flags applied."""
    folders: Sequence[Path]
    """Of the configs that mention the method, nearest first."""
    metrics: Sequence[Metric]
    """Those of every data set. Empty if the data sets differ in them."""
    found: Mistakes

    def why_unavailable(self) -> str:
        """Say why an optional method cannot run, if it cannot."""
        if not self._entry.optional:
            return ""
        for task in self._tasks:
            entry = self._merged(self._layers(task), task)
            method = self._resolved(entry, self._here, self.config.cv.seed) if entry else None
            if method and (package := missing_package(method)):
                return f"{self.name} needs the package {package}: pip install {package}"
        return ""

    def written_out(self) -> MethodEntry:
        """Return the entry as it runs on the first task, with that on the other task under `per_task`."""
        entries = {task: self._merged(self._layers(task), task) for task in self._tasks}
        first = entries.pop(self._tasks[0])
        if first is None:
            return self._entry
        kept = {key: getattr(self._entry, key) for key in _NOT_OVERRIDDEN}
        kept["per_task"] = {
            task: entry.model_dump(by_alias=True, exclude=set(_NOT_OVERRIDDEN))
            for task, entry in entries.items()
            if entry
        }
        return first.model_copy(update=kept)

    def column(self, reading: str | None = None) -> Column | None:
        """Resolve the method for every data set: as configured, or as one of its readings has it."""
        columns = {task: column for task in self._tasks if (column := self._column_for(task, reading))}
        if len(columns) < len(self._tasks):
            return None
        first = columns[self._tasks[0]]
        if reading is None:
            _warn_of_method(self.name, first.method)
        if len(columns) == 1:
            return first
        entries = {method: entry for column in columns.values() for method, entry in column.entries.items()}
        return replace(first, per_task=columns, entries=entries)

    def late_column(self, reading: str) -> Column:
        """Resolve a reading after the config was loaded, and raise what is wrong with it."""
        alone = replace(self, found=Mistakes(self.found.document))
        column = alone.column(reading)
        alone.found.raise_any()
        return cast(Column, column)

    @property
    def _entry(self) -> MethodEntry:
        return self.config.methods[self.name]

    @property
    def _here(self) -> Place:
        return "methods", self.name

    @cached_property
    def _tasks(self) -> list[TaskType]:
        """The tasks that the run's data sets may have, with classification first."""
        config = self.config
        return sorted({task_for(kind) for source in config.datasets for kind in config.kinds_of(source)})

    def _column_for(self, task: TaskType, reading: str | None) -> Column | None:
        config, entries = self.config, {}
        own_cv = self._entry.readings[reading].cv if reading else None

        def checked(dataset: str | None, seed: int) -> Method | None:
            layers = self._layers(task, dataset, reading)
            place = layers[-1][0]
            entry = self._merged(layers, task)
            method = self._resolved(entry, place, seed) if entry else None
            if entry and method:
                check_method(method, place, self.folders[0], self.metrics, self.found)
                entries[method] = entry
            return method

        usual_seed = config.cv.under(own_cv).seed
        method = checked(None, usual_seed)
        if method is None:
            return None
        seeds = {
            source.name: config.cv_of(source).under(own_cv).seed
            for source in config.datasets
            if task in map(task_for, config.kinds_of(source))
        }
        # In a mixed study, only the run's own data sets have a known task.
        differing = [name for name in self._entry.per_dataset if name in seeds or config.task != "mixed"]
        differing += [name for name in seeds if method.drawn and seeds[name] != usual_seed]
        own = {name: checked(name, seeds.get(name, usual_seed)) for name in dict.fromkeys(differing)}
        per_dataset = {name: other for name, other in own.items() if other}
        return Column(method, per_dataset, entries=entries, origin=self.found.document.origin(self._here))

    def _layers(self, task: TaskType, dataset: str | None = None, reading: str | None = None) -> list[Layer]:
        """List what is laid over what: the entry, its task's keys, its data set's, and then a reading's."""
        entry, here = self._entry, self._here
        # The validated entry has lost its nulls, which remove keys of a standard method.
        written = {str(name): keys for name, keys in self.found.document.values["methods"].items()}[self.name]
        layers = [(here, {key: value for key, value in written.items() if key not in _NOT_OVERRIDDEN})]
        if task in entry.per_task:
            layers.append(((*here, "per_task", task), entry.per_task[task]))
        if dataset in entry.per_dataset:
            layers.append(((*here, "per_dataset", dataset), entry.per_dataset[dataset]))
        if reading is not None:
            layers.append(((*here, "readings", reading), entry.readings[reading].model_extra or {}))
        return layers

    def _merged(self, layers: Sequence[Layer], task: TaskType) -> MethodEntry | None:
        """Lay the layers over each other. A mistake is put down to the last."""
        for place, layer in layers:
            for key in layer.keys() & _NOT_OVERRIDDEN:
                self.found.add((*place, key), f"{key} belongs to the method's own entry. Move it there.")
        last_place, _ = layers[-1]
        with self.found.at(*last_place):
            return merged_entry(layers, task, self.found.document)
        return None

    def _resolved(self, entry: MethodEntry, place: Place, seed: int) -> Method | None:
        with self.found.at(*place, "grid"):
            method = Method(
                estimator=entry.estimator,
                params=entry.params,
                points=_points(entry, seed),
                scale=entry.scale,
                select=entry.select,
                seeds=entry.seeds,
                raw=entry.takes_raw,
                drawn=entry.draws is not None,
            )
            return replace(method, code=code_beside(self.folders, method.paths()))
        return None


def code_beside(folders: Sequence[Path], paths: Sequence[str]) -> UserCode:
    """Gather the files that import paths lead to, from the first of the folders that has any."""
    modules = {path.partition(".")[0] for path in paths}
    beside = (gather(folder, modules) for folder in folders)
    return next((code for code in beside if code.files), UserCode())


def _points(entry: MethodEntry, seed: int) -> list[dict[str, Any]]:
    size = count_points(entry.grid)
    if entry.draws:  # Then only the axes are listed.
        size = max(
            entry.draws, *(axis_size(axis) for axes in grids_in(entry.grid) for axis in axes.values()), 1
        )
    if size > MAX_POINTS:
        raise InputError(f"the grid has {size:,} points; the limit is {MAX_POINTS:,}. Make it coarser.")
    return drawn_points(entry.grid, entry.draws, seed) if entry.draws else grid_points(entry.grid)


def _warn_of_method(name: str, method: Method) -> None:
    if method.seeds > 1 and method.params.get("random_state") is not None:
        log.warning("%s: random_state is fixed, so its %d seeds give one model.", name, method.seeds)
    if method.doubt:
        log.warning("%s is not cached, because %s.", name, method.doubt)
