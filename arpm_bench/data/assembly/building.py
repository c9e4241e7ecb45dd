"""From a file's columns to a data set."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data import limits
from arpm_bench.data.assembly.given_splits import read_splits, without_rows
from arpm_bench.data.assembly.roles import find_roles, no_features, rival_target
from arpm_bench.data.assembly.targets import Target, read_classes, read_values, task_of_column
from arpm_bench.data.assembly.weights import read_weights
from arpm_bench.data.columns import features, labels
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.source import Source
from arpm_bench.data.split import Split
from arpm_bench.data.table import Columns, FileColumn, Part
from arpm_bench.errors import InputError
from arpm_bench.text import plural, quoted

log = logging.getLogger(__name__)

BLOCK = 4096
"""Rows that are copied into X at a time, so that they stay in the processor's cache."""


def assemble(
    table: Columns,
    source: Source,
    task: str = "classification",
    splits: Sequence[Split] = (),
    tuning_splits: Sequence[Split] = (),
) -> tuple[Dataset, list[str]]:
    """Build the data set, and return it with notes on what was left out. Warnings become its oddities.

    The splits are over the table's rows. Those that the source names replace them.
    """
    if not table.rows or not table.columns:
        raise InputError(f"{table.origin}: the table is empty. Save it again with its rows.")
    roles = find_roles(table, source)
    table = _with_categorical(table, source)
    notes = list(table.notes)
    warnings = [*table.warnings, *rival_target(table, roles, source)]
    for index in roles.ignored:
        notes.append(f"{table.origin}: left out {quoted(table.columns[index].name)}, marked as no feature")

    column = table.columns[roles.target]
    if task == "mixed":
        task = task_of_column(table, column, source)
    if task == "regression":
        target = read_values(table, column, [table.columns[index] for index in roles.features], source)
    else:
        target = read_classes(table, column, source)
    warnings += [target.warning, _dropped_rows(table, target)]
    splits = read_splits(source.splits, table.rows) if source.splits else splits
    tuning_splits = read_splits(source.tuning_splits, table.rows) if source.tuning_splits else tuning_splits
    weights = read_weights(table, source, target.present)
    table = table.take(target.present)

    kept: list[features.Feature] = []
    typed = {}
    chosen = [table.columns[index] for index in roles.features]
    for original, feature in zip(chosen, features.convert(table, chosen, source), strict=True):
        if np.isnan(feature.values[0]) and np.isnan(feature.values).all():
            warnings.append(f"the column {quoted(feature.name)} has no values, and was left out.")
            continue
        if original.typed is not None:
            typed[len(kept)] = (
                original.typed.mask(np.isnan(feature.values)) if source.missing else original.typed
            )
        kept.append(feature)
        warnings.append(feature.warning)
    if not kept:
        raise no_features(table)

    names = tuple(feature.name for feature in kept)
    values = [feature.values for feature in kept]
    X = _matrix_behind(values)
    X = side_by_side(values) if X is None else X
    features.require_finite(table, names, X)
    levels = {index: feature.levels for index, feature in enumerate(kept) if feature.levels}
    splits = without_rows(splits, target.present, str(source.splits or source.name))
    dataset = Dataset(
        name=source.name,
        X=X,
        y=target.y,
        classes=target.classes,
        features=names,
        target=column.name,
        levels=levels,
        typed=typed,
        groups=None if roles.group is None else _groups(table, table.columns[roles.group], source),
        weights=weights,
        splits=(_test_split(table, target, len(source.test)),) if source.test else splits,
        tuning_splits=without_rows(tuning_splits, target.present, str(source.tuning_splits or source.name)),
        file_rows=None if target.present.all() else np.flatnonzero(target.present),
        oddities=tuple(filter(None, warnings)),
        unencodable=too_wide_to_encode(table.origin, table.rows, names, levels),
    )
    return dataset, notes


def reassemble(dataset: Dataset, source: Source, task: str) -> Dataset:
    """Apply a source's choice of columns, classes and splits to a data set that is already built."""

    def text(name: str, codes: NDArray[np.float64], names: Sequence[str]) -> FileColumn:
        cells = np.array([*names, np.nan], dtype=object)[np.nan_to_num(codes, nan=-1).astype(np.int64)]
        return FileColumn(name, cells.tolist(), categorical=True)

    columns = list(map(FileColumn, (*dataset.features, dataset.target), (*dataset.X.T, dataset.y)))
    for index, levels in dataset.levels.items():
        columns[index] = text(dataset.features[index], dataset.X[:, index], levels)
    if dataset.classes:
        columns[-1] = text(dataset.target, dataset.y, dataset.classes)
    rows = Part(dataset.name, range(1, len(dataset.y) + 1), ", row ")
    table = Columns(tuple(columns), (rows,), target=dataset.target)
    altered, _ = assemble(table, source, task, dataset.splits, dataset.tuning_splits)
    oddities = dataset.oddities + altered.oddities
    if dataset.classes and task == "regression" and altered.target == dataset.target:
        oddities += ("its classes are taken for values. To predict a measurement, name it with `target`.",)
        log.warning("%s: %s", dataset.name, oddities[-1])
    return replace(altered, credit=dataset.credit, oddities=oddities)


def side_by_side(columns: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
    """Copy columns into one array of C order."""
    X = np.empty((len(columns[0]), len(columns)))
    for start in range(0, len(X), BLOCK):
        rows = slice(start, start + BLOCK)
        X[rows] = np.array([column[rows] for column in columns]).T
    return X


def _matrix_behind(columns: Sequence[NDArray[np.float64]]) -> NDArray[np.float64] | None:
    """Find the array of C order whose columns these are, as a reader of plain numbers leaves them."""
    matrix = columns[0].base
    if not isinstance(matrix, np.ndarray) or not matrix.flags.c_contiguous:
        return None
    if matrix.shape != (len(columns[0]), len(columns)):
        return None
    pairs = zip(columns, matrix.T, strict=True)
    return matrix if all(a.__array_interface__ == b.__array_interface__ for a, b in pairs) else None


def too_wide_to_encode(
    origin: str, rows: int, names: Sequence[str], levels: Mapping[int, Sequence[str]]
) -> str:
    """Say why a table would be too large with its text columns one-hot encoded; nothing if it would not."""
    if not levels:
        return ""
    widest = max(levels, key=lambda index: len(levels[index]))
    width = len(names) - len(levels) + sum(map(len, levels.values()))
    cause = f"the {len(levels[widest]):,} values of {quoted(names[widest])} one-hot encoded"
    try:
        limits.check_shape(rows, width, f"{origin}, with {cause} (`drop` leaves it out)")
    except InputError as error:
        return f"{error} A method that takes text as it is needs `input: raw`."
    return ""


def _with_categorical(table: Columns, source: Source) -> Columns:
    """Turn the columns that the source lists under `categorical` into names."""
    columns = list(table.columns)
    for index in {table.find(name, "categorical") for name in source.categorical}:
        if not columns[index].categorical:
            coded = labels.levels(columns[index], ())
            cells = np.array([*coded.names, np.nan], dtype=object)[coded.codes].tolist()
            columns[index] = replace(columns[index], cells=cells, categorical=True, typed=None)
    return replace(table, columns=tuple(columns))


def _dropped_rows(table: Columns, target: Target) -> str:
    """Warn of the rows that have no target, if there are any."""
    count = table.rows - len(target.y)
    if not count:
        return ""
    what = "class" if target.classes else "target"
    first = table.place(int(target.present.argmin()))
    return f"dropped {count} {plural('row', count)} without a {what}, the first at {first}."


def _groups(table: Columns, column: FileColumn, source: Source) -> NDArray[np.int64]:
    """Number the groups. Every row must have one."""
    groups = labels.classes(column, source.missing)
    if (groups.codes < 0).any():
        raise InputError(
            f"{table.place(int(groups.codes.argmin()))}: the row has no value in the group column "
            f"{quoted(column.name)}. Give every row a group."
        )
    return groups.codes


def _test_split(table: Columns, target: Target, test_files: int) -> Split:
    """Make the split that tests the rows of the table's last files."""
    first = sum(len(part.lines) for part in table.parts[:-test_files])
    if first in (0, table.rows):
        side = "test" if first else "training"
        what = "class" if target.classes else "target"
        raise InputError(
            f"{table.origin}: no {side} row has a {what}. Both files need the {what} column filled."
        )
    if target.classes and not np.isin(target.y[first:], target.y[:first]).any():
        trained, tested = (quoted(target.classes[target.y[row]]) for row in (0, first))
        raise InputError(
            f"{table.place(first)}: the test rows share no class with the training rows: they have {tested} "
            f"where those have {trained}. Check `target`, or make the spellings one with `classes`."
        )
    return Split(0, 0, np.arange(first, table.rows), table.rows)
