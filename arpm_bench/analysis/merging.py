"""Several runs on the same data and splits, as one table."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from arpm_bench.analysis.changes import have_same_splits, other_metric
from arpm_bench.analysis.tabulation import completed
from arpm_bench.errors import InputError
from arpm_bench.method import CellKey
from arpm_bench.results.manifest import DatasetRecord, Manifest, MergedRun
from arpm_bench.results.predictions import join_predictions
from arpm_bench.results.tables import COLUMNS, Results, from_columns

_ADVICE = "Only runs with the same data sets, splits and metric can be merged."


def merge(parts: Sequence[Results], names: Sequence[str] = ()) -> Results:
    """Put the methods of several runs side by side, and judge all their claims on the whole.

    `names` are what messages call the parts. A method that several have with the same scores is kept once.
    """
    names = names or [f"run {number} ({part.record.name})" for number, part in enumerate(parts, start=1)]
    owners: dict[str, int] = {}
    for index, part in enumerate(parts):
        if part.record.rivals_left_out:
            raise InputError(
                f"{names[index]} cannot be merged: it was stored without the figures of its published "
                "rivals, so the merge would lose them. Run its config again, and merge the new folder."
            )
        for earlier in range(index):
            if problem := _mismatch(part, parts[earlier]):
                raise InputError(f"{names[index]} cannot be merged with {names[earlier]}: {problem}")
        for method in part.record.config.methods:
            owners.setdefault(method, index)
    shares = [
        (part, [method for method in owners if owners[method] == index]) for index, part in enumerate(parts)
    ]
    tables = {table: _stacked(table, shares) for table in COLUMNS if table not in ("claims", "rivals")}
    rivals = _rivals(parts, owners)
    manifest = _manifest(shares) | {"rivals": list(rivals["method"].unique())}
    metrics = [manifest["datasets"][name]["metric"] for name in tables["summary"]["dataset"]]
    tables["summary"] = from_columns("summary", tables["summary"].assign(metric=metrics))
    have_predictions = all(part.make_predictions for part, methods in shares if methods)
    merged = Results(
        **tables,
        claims=parts[0].claims,
        rivals=rivals,
        manifest=manifest,
        make_predictions=partial(_predictions, shares) if have_predictions else None,
    )
    return completed(_without_strays(merged, shares))


def _mismatch(ours: Results, theirs: Results) -> str:
    """Say why two runs cannot share a table, if they cannot."""
    if problem := other_metric(ours.record, theirs.record):
        return f"{problem}. {_ADVICE}"
    if unshared := sorted(ours.record.datasets.keys() ^ theirs.record.datasets.keys()):
        return f"only one of them has {', '.join(unshared)}. {_ADVICE}"
    for name, dataset in ours.record.datasets.items():
        other = theirs.record.datasets[name]
        if dataset.digest and other.digest and dataset.digest != other.digest:
            return f"the data of {name} differs. {_ADVICE}"
        if not have_same_splits(dataset, other):
            return f"it has other splits of {name}. {_ADVICE}"
        if dataset.classes and other.classes and dataset.positive != other.positive:
            return f"it sets another positive class for {name}. {_ADVICE}"
    for dataset_name, method in ours.cells:
        key = (dataset_name, method)
        if key in theirs.cells and ours.fold_scores.get(key) != theirs.fold_scores.get(key):
            return (
                f'both have a method "{method}", with other scores on {dataset_name}. '
                "Rename one in its config, and run it again."
            )
    for key in ours.rival_figures.keys() & theirs.rival_figures.keys():
        if ours.rival_figures[key] != theirs.rival_figures[key]:
            return f'both have a published rival "{key[1]}", with other figures on {key[0]}. Rename one.'
    return ""


def _rivals(parts: Sequence[Results], measured: Collection[str]) -> pd.DataFrame:
    """Join the rivals' figures that count in their own run, but for methods that some run has measured."""
    own = [part.rivals[_are_among(part.rivals, part.rival_figures)] for part in parts]
    rows = pd.concat(own).drop_duplicates(["dataset", "method"])
    return rows[~rows["method"].isin(measured)].reset_index(drop=True)


Shares = Sequence[tuple[Results, list[str]]]
"""Each run, with the methods that are taken from it."""


def _without_strays(merged: Results, shares: Shares) -> Results:
    """Drop the published figures that only another run's settings would let count.

    Those are of cells that failed or are unavailable, whose verdict cannot say `not comparable`.
    """
    own = {key for part, methods in shares for key in _printed_cells(part) if key[1] in methods}
    summary = merged.summary.copy()
    summary.loc[_are_among(summary, _printed_cells(merged) - own), ["published", "published_sd"]] = math.nan
    return replace(merged, summary=summary)


def _printed_cells(results: Results) -> set[CellKey]:
    rows = results.long[results.long["source"] == "published"]
    return set(zip(rows["dataset"], rows["method"], strict=True))


def _are_among(table: pd.DataFrame, cells: Collection[CellKey]) -> pd.Series:
    keys = zip(table["dataset"], table["method"], strict=True)
    return pd.Series([key in cells for key in keys], index=table.index, dtype=bool)


def _rows_of(table: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    return table[table["method"].isin(methods)]


def _stacked(table: str, shares: Shares) -> pd.DataFrame:
    """Join one table of all the runs, in the order of the first one's data sets."""
    rows = pd.concat([_rows_of(getattr(part, table), methods) for part, methods in shares])
    place = {name: index for index, name in enumerate(shares[0][0].record.datasets)}
    return rows.sort_values("dataset", key=lambda names: names.map(place), kind="stable", ignore_index=True)


def _predictions(shares: Shares) -> pd.DataFrame:
    return join_predictions([_rows_of(part.predictions, methods) for part, methods in shares])


def _manifest(shares: Shares) -> dict[str, Any]:
    """Take the first run's manifest, and add what the others say of their methods."""
    records = [part.record for part, _ in shares]
    owned = [(part.record, method) for part, methods in shares for method in methods]
    remarks = [record.cell(dataset, method) for record, method in owned for dataset in record.datasets]
    return shares[0][0].manifest | {
        "name": " + ".join(_distinct(record.name for record in records)),
        "protocol_changes": _distinct(change for record in records for change in record.protocol_changes),
        "declared_datasets": _distinct(name for record in records for name in record.declared_datasets),
        "config": _config(shares),
        "datasets": {
            name: _joined([record.datasets[name] for record in records]).model_dump()
            for name in records[0].datasets
        },
        "own_metrics": _distinct(metric.model_dump() for record in records for metric in record.own_metrics),
        "warnings": [
            w.model_dump() for record, method in owned for w in record.warnings if w.method == method
        ],
        "cells": [
            cell.model_dump() for cell in remarks if cell.notes or cell.tuned_on_test or cell.traceback
        ],
        "method_code": {
            method: record.method_code[method] for record, method in owned if method in record.method_code
        },
        "libraries": _all_values([record.libraries for record in records]),
        "hardware": _all_values([record.hardware for record in records]),
        "code": ", ".join(_distinct(record.code for record in records)),
        "merged": [run.model_dump() for part, methods in shares for run in _origins(part, methods)],
    }


def _joined(records: Sequence[DatasetRecord]) -> DatasetRecord:
    """Take the fullest record of a data set, with the further metrics of all."""
    fullest = max(
        records, key=lambda record: (bool(record.splits), bool(record.classes), bool(record.digest))
    )
    also = _distinct(name for record in records for name in record.also if name != fullest.metric)
    return fullest.model_copy(update={"also": also})


def _config(shares: Shares) -> dict[str, Any]:
    configs = [part.manifest["config"] for part, _ in shares]
    owned = [(part.manifest["config"], method) for part, methods in shares for method in methods]
    return dict(configs[0]) | {
        "title": " + ".join(_distinct(config["title"] for config in configs if config["title"])),
        "methods": {method: config["methods"][method] for config, method in owned},
        "control": next((config["control"] for config in configs if config["control"]), None),
        "published": _published([part for part, _ in shares]),
        "deviations": [
            entry for config, method in owned for entry in config["deviations"] if entry["method"] == method
        ],
        "claims": _distinct(_claims([part.record for part, _ in shares])),
        "also": _distinct(name for config in configs for name in config.get("also", [])),
        "terms": {word: meaning for config in configs for word, meaning in config.get("terms", {}).items()},
    }


def _claims(records: Sequence[Manifest]) -> Iterator[dict[str, Any]]:
    """Yield every run's claims. One about all of its own run's data sets must not gain the others'."""
    all_datasets = {name for record in records for name in record.declared_datasets}
    for record in records:
        own = None if set(record.declared_datasets) == all_datasets else record.declared_datasets
        for claim in record.config.claims:
            yield claim.model_dump(by_alias=True) | {"datasets": claim.datasets or own}


def _published(parts: Sequence[Results]) -> dict[str, Any] | None:
    """Join the runs' `published` keys, so that none shuts out a figure which counts in another run."""
    tables = [table for part in parts if (table := part.record.config.published)]
    if not tables:
        return None
    first = next(filter(None, (part.manifest["config"]["published"] for part in parts)))
    joined: dict[str, Any] = {
        "not_comparable": {
            name: reason
            for name, reason in tables[0].not_comparable.items()
            if all(name in table.not_comparable for table in tables)
        },
        "rivals": any(table.rivals for table in tables),
        "anchor": next((table.anchor for table in tables if table.anchor), None),
    }
    sources = _distinct(filter(None, (table.source or table.path for table in tables)))
    if len(sources) > 1:
        joined["source"] = "; ".join(source.rstrip(".") for source in sources)
    return dict(first) | joined


def _origins(part: Results, methods: list[str]) -> list[MergedRun]:
    record = part.record
    own = MergedRun(name=record.name, config_name=record.config_name, flags=record.flags, methods=methods)
    return record.merged or [own]


def _distinct(values: Iterable[Any]) -> list[Any]:
    """Drop repeats, also of values that cannot be hashed."""
    kept: list[Any] = []
    for value in values:
        if value not in kept:
            kept.append(value)
    return kept


def _all_values(mappings: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Join mappings. Where they disagree, the value names all that occur."""
    joined = {}
    for key in _distinct(key for mapping in mappings for key in mapping):
        values = _distinct(mapping[key] for mapping in mappings if key in mapping)
        joined[key] = values[0] if len(values) == 1 else " and ".join(map(str, values))
    return joined
