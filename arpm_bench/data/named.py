"""Loading a data set that a catalogue names."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from arpm_bench.data import catalogue
from arpm_bench.data.assembly.building import assemble, reassemble
from arpm_bench.data.columns import labels
from arpm_bench.data.dataset import Dataset, kind_with
from arpm_bench.data.entries import CatalogueEntry
from arpm_bench.data.from_python.generators import parity
from arpm_bench.data.readers.formats import read_columns
from arpm_bench.data.readers.opening import read_text
from arpm_bench.data.remote.upstream import load_upstream, require_shape
from arpm_bench.data.source import Source
from arpm_bench.data.split import Split
from arpm_bench.errors import InputError
from arpm_bench.locations import DATASETS
from arpm_bench.metrics import Kind


def load_named(source: Source, task: str) -> Dataset:
    """Load a named set, with the columns, classes and splits that the source chooses."""
    name = source.name
    catalogue.require(name, source.catalogue)
    if (members := catalogue.expand(name, source.catalogue)) != (name,):
        raise InputError(f'"{name}" is a suite of {len(members)} data sets. Name one, such as {members[0]}.')
    if entry := entry_of(source):
        dataset = (
            _from_table(name, entry.table, entry) if entry.table else load_upstream(name, source.catalogue)
        )
        credit = f"{entry.credit}. Licence: {entry.licence}"
        dataset = _with_test_rows(replace(dataset, credit=credit, oddities=entry.oddities), entry.test_rows)
    else:
        dataset = parity(int(name.removeprefix("parity")))
    return reassemble(dataset, source, task) if source.changes_table or task != dataset.task else dataset


def entry_of(source: Source) -> CatalogueEntry | None:
    """Find the catalogue's entry for a source, if it names one."""
    return catalogue.contents(source.catalogue).sets.get(source.name) if source.in_catalogue else None


def usual_task(source: Source) -> str:
    """Return the task that a source has when no config gives one."""
    entry = entry_of(source)
    return source.task or (entry.task if entry else "classification")


def task_of(source: Source, config_task: str) -> str | None:
    """Return a source's task without reading its data, or None if only the data can tell."""
    if source.task:
        return source.task
    if config_task != "mixed":
        return config_task
    if source.in_catalogue and source.target is None:
        return usual_task(source)
    return "classification" if source.classes or source.positive is not None else None


def kind_of(source: Source, config_task: str) -> Kind | None:
    """Return a source's kind without reading its data, or None if only the data can tell."""
    if task_of(source, config_task) == "regression":
        return "regression"
    n_classes = source.expect.get("K")
    if not n_classes and source.in_catalogue and source.target is None and not source.classes:
        entry = entry_of(source)
        if entry and entry.kind and entry.task == task_of(source, config_task):
            return entry.kind
        n_classes = entry.shape.get("K") if entry else 2
    return kind_with(n_classes) if n_classes else None


def _from_table(name: str, path: Path, entry: CatalogueEntry) -> Dataset:
    """Read a table that lies beside its catalogue."""
    if path.parent == DATASETS and not entry.mixed:
        return _from_clean_table(name, path, entry.task)
    source = Source(name=name, path=(path,), header=True)
    dataset, _ = assemble(read_columns([path], source), source, entry.task)
    try:
        require_shape(dataset, entry)
    except InputError as error:
        raise InputError(f"{path}: {error}. Restore the file, or correct `published`.") from None
    return dataset


def _from_clean_table(name: str, path: Path, task: str) -> Dataset:
    """Read one of our own numeric tables the quick way, since every cached rerun waits for it."""
    header, *lines = read_text(path).splitlines()
    *features, target = header.split(",")
    X = np.loadtxt(lines, delimiter=",", usecols=range(len(features)), ndmin=2)
    last = [line.rpartition(",")[2] for line in lines]
    if task == "regression":
        return Dataset(name, X, np.array(last, dtype=np.float64), (), tuple(features), target)
    classes = labels.encode(last)
    return Dataset(name, X, classes.codes, classes.names, tuple(features), target)


def _with_test_rows(dataset: Dataset, count: int | None) -> Dataset:
    """Make the last rows a fixed test set."""
    if count is None:
        return dataset
    rows = len(dataset.y)
    if count >= rows:
        raise InputError(f"{dataset.name}: `test_rows` is {count}, but the set has {rows} rows. Give fewer.")
    return replace(dataset, splits=(Split(0, 0, np.arange(rows - count, rows), rows),))
