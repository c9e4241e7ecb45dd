"""Making the manifest of a run."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arpm_bench import __version__
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.schema import DatasetEntry
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.describing.facts import facts, shape
from arpm_bench.results import json_text
from arpm_bench.results.cells import Cell, SplitFacts
from arpm_bench.results.manifest import FORMAT, CellRecord, DatasetRecord

_FOLDERS = re.compile(
    r"""(?:^|(?<=[\s'"(\[=]))            # at the start of a word,
        (?:file://)?(?:[A-Za-z]:)?[/\\]+  # a root
        (?:[^\s/\\'"]+(?:\ [^\s/\\'":,;]+)?[/\\]+)+  # and folders, whose names may be two words""",
    re.VERBOSE,
)


def portable(text: str) -> str:
    """Cut each absolute path in a message to its last part, since results get shared."""
    return _FOLDERS.sub("", text)


def make_manifest(
    experiment: Experiment,
    datasets: Mapping[str, Dataset],
    cells: Sequence[Cell],
    environment: Mapping[str, Any],
) -> dict[str, Any]:
    """Describe a run, in the form in which manifest.json reads back."""
    splits = {cell.dataset: cell.splits for cell in cells if cell.splits}
    records = {
        entry.name: _describe(experiment, entry, datasets.get(entry.name), splits.get(entry.name))
        for entry in experiment.config.datasets
    }
    method_code: dict[str, dict[str, str]] = {}
    for cell in cells:
        if cell.code:
            method_code.setdefault(cell.method, {}).update(sorted(cell.code.items()))
    manifest = {
        "format": FORMAT,
        "arpm_bench": __version__,
        "name": experiment.name,
        "config_name": experiment.config_name,
        "flags": [portable(word) for word in experiment.flags],
        "protocol_changes": experiment.protocol_changes,
        "declared_datasets": experiment.declared_datasets,
        "config": experiment.config.model_dump(
            mode="json", by_alias=True, fallback=str, context={"folder": experiment.folder}
        ),
        "datasets": {name: record.model_dump() for name, record in records.items()},
        "warnings": [
            {"dataset": cell.dataset, "method": cell.method, "message": portable(message), "count": count}
            for cell in cells
            for message, count in sorted(cell.warnings.items())
        ],
        "cells": [_remarks(cell) for cell in cells if cell.notes or cell.tuned_on_test or cell.traceback],
        "method_code": method_code,
        "own_metrics": [metric.described() for metric in experiment.metrics.values() if metric.own],
        "rivals": experiment.rivals,
        **environment,
    }
    return dict(json_text.loads(json_text.dumps(manifest)))


def _describe(
    experiment: Experiment, entry: DatasetEntry, dataset: Dataset | None, splits: SplitFacts | None
) -> DatasetRecord:
    """Record a data set. It has no splits if no method could run on it."""
    kind = dataset.kind if dataset else None
    metric = experiment.metric_for(entry.name, kind)
    fields: dict[str, Any] = {
        "label": entry.label or entry.name,
        "metric": metric.name,
        "also": [other.name for other in experiment.also_for(entry.name, kind) if other != metric],
    }
    if (seed := experiment.config.cv_of(entry).seed) != experiment.config.cv.seed:
        fields["own_seed"] = seed
    if dataset is not None:
        fields |= _data_fields(dataset)
        if dataset.weights is not None:
            fields["weight"] = entry.weight if isinstance(entry.weight, str) else "given"
    if dataset is not None and splits is not None:
        fields |= _split_fields(splits)
    return DatasetRecord(**fields)


def _data_fields(dataset: Dataset) -> dict[str, Any]:
    return {
        "digest": dataset.digest,
        "facts": facts(dataset),
        "classes": dataset.class_labels.tolist() if dataset.classes else [],
        "positive": None if dataset.positive is None else dataset.classes[dataset.positive],
        "majority": majority_share(dataset),
        "credit": portable(dataset.credit),
        "oddities": [portable(oddity) for oddity in dataset.oddities],
    }


def split_record(dataset: Dataset | None, splits: SplitFacts | None) -> DatasetRecord:
    """Record only as much of a data set as a tolerance needs, which costs no pass over its rows."""
    if dataset is None or splits is None:
        return DatasetRecord(label="")
    return DatasetRecord(label=dataset.name, facts=shape(dataset), **_split_fields(splits))


def _split_fields(splits: SplitFacts) -> dict[str, Any]:
    same_names = ("kind", "count", "scored_rows", "test_rows", "pooled", "test_share", "no_t_test")
    fields = {name: getattr(splits, name) for name in same_names}
    return fields | {"splits": splits.digest, "protocol": splits.description}


def majority_share(dataset: Dataset) -> float | None:
    """Give the accuracy, in percent, of always answering the largest class. None for a regression.

    With one given split, that class is found in its training rows, and scored on its test rows.
    """
    if not dataset.classes:
        return None
    y = dataset.y
    weights = np.ones(len(y)) if dataset.weights is None else dataset.weights
    train = test = np.arange(len(y))
    if len(dataset.splits) == 1:
        train, test = dataset.splits[0].train, dataset.splits[0].test
    largest = np.bincount(y[train], weights[train]).argmax()
    total = float(weights[test].sum())
    return 100 * float(weights[test] @ (y[test] == largest)) / total if total else None


def _remarks(cell: Cell) -> dict[str, Any]:
    return CellRecord(
        dataset=cell.dataset,
        method=cell.method,
        notes=[portable(note) for note in cell.notes],
        tuned_on_test=cell.tuned_on_test,
        traceback=portable(cell.traceback),
    ).model_dump()
