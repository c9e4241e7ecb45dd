"""What is predicted: classes, which a config may rename, or numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.columns import features, labels, numerals
from arpm_bench.data.columns.units import without_unit
from arpm_bench.data.dataset import match_class
from arpm_bench.data.source import ReadOptions, Source
from arpm_bench.data.table import Columns, FileColumn
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import printable, quoted


@dataclass(frozen=True)
class Target:
    y: NDArray[Any]
    """Class indices or values, for the rows that have one."""
    classes: tuple[str, ...]
    present: NDArray[np.bool_]
    """Which of the table's rows have one."""
    warning: str = ""


def task_of_column(table: Columns, column: FileColumn, source: Source) -> str:
    """Tell a target's task by its values, under `task: mixed`."""
    if column.categorical:
        return "classification"
    if source.openml:
        return "regression"  # OpenML declares every column of classes.
    return task_of_values(labels.classes(column, source.missing).names, column.name, table.origin)


def task_of_values(distinct: Sequence[str], target: str, origin: str) -> str:
    """Take words or two values for classes, and fractions for measurements. Ask about anything else."""
    values = [text for text in distinct if text.lower() not in numerals.MISSING]
    # "12 kg" and "$3" are no words, though they are no numerals either.
    if len(values) <= 2 or all(text[0].isalpha() for text in values):
        return "classification"
    numbers = [numerals.parse(text) for text in values]
    if None not in numbers and any(number % 1 for number in numbers if number):
        return "regression"
    raise InputError(
        f"{origin}: the target {quoted(target)} has {len(values):,} values such as {quoted(values[0])}, "
        "which could be classes or measurements. Give this data set `task: classification` or "
        "`task: regression`."
    )


def read_classes(table: Columns, column: FileColumn, source: Source) -> Target:
    """Read a column as classes, of which there must be two."""
    classes = renamed(labels.classes(column, source.missing), source)
    if len(classes.names) < 2:
        found = f"only the class {quoted(classes.names[0])}" if classes.names else "no values"
        raise InputError(
            f"{table.origin}: the class column {quoted(column.name)} has {found}. "
            "Two classes are needed; if they are in another column, name it with `target` (--target)."
        )
    present = classes.codes >= 0
    return Target(classes.codes[present], classes.names, present)


def read_values(table: Columns, column: FileColumn, others: Sequence[FileColumn], source: Source) -> Target:
    """Read a column as the target of a regression. The other columns may settle its decimal mark."""
    advice = (
        "Regression needs numbers: correct it, list it under `missing`, or name another column with `target`."
    )
    numbers = read_numbers(table, column, advice, source, others)
    present = ~np.isnan(numbers.values)
    y = numbers.values[present]
    if not len(y) or y.min() == y.max():
        found = f"only the value {y[0]:g}" if len(y) else "no values"
        raise InputError(
            f"{table.origin}: the target {quoted(column.name)} has {found}. "
            "Name another column with `target` (--target)."
        )
    return Target(y, (), present, numbers.warning)


def read_numbers(
    table: Columns, column: FileColumn, advice: str, options: ReadOptions, others: Sequence[FileColumn] = ()
) -> features.Feature:
    """Read a column that must hold numbers, written in any way that a feature's may be."""
    column = replace(column, categorical=False)
    bare, _ = without_unit(column, options.missing)
    if not isinstance(bare.cells, np.ndarray):
        texts = labels.levels(bare, options.missing)
        words = [
            code
            for code, text in enumerate(texts.names)
            if not numerals.is_numeral(text) and text.lower() not in numerals.MISSING
        ]
        if words:
            row = int(np.isin(texts.codes, words).argmax())
            raise InputError(
                f"{table.place(row)}: {quoted(texts.names[texts.codes[row]])} in the column "
                f"{quoted(column.name)} is not a number. {advice}"
            )
    numbers = next(iter(features.convert(table, [column, *others], options)))
    if numbers.levels:
        raise InputError(f"{table.origin}: the column {quoted(column.name)} is not all numbers. {advice}")
    features.require_finite(table, [column.name], numbers.values[:, None])
    return numbers


def renamed(classes: labels.Labels, source: Source) -> labels.Labels:
    """Rename and merge classes as the source's `classes` says."""
    if not source.classes:
        return classes
    new_names = _new_names(classes.names, source.classes, source.name)
    staying = [name for index, name in enumerate(classes.names) if index not in new_names]
    names = list(classes.names)
    for index, name in new_names.items():
        # YAML respells numbers and booleans. Any other new name is meant to the letter.
        respelt = numerals.is_numeral(name) or name in ("true", "false")
        merged = match_class(name, staying) if respelt else None
        names[index] = name if merged is None else staying[merged]
    encoded = labels.encode(names)
    # The code of a missing class, -1, picks the last entry.
    return labels.Labels(np.append(encoded.codes, -1)[classes.codes], encoded.names)


def _new_names(names: Sequence[str], renaming: Mapping[str, str], dataset: str) -> dict[int, str]:
    """Give the new name of each class that has one, by the class's index."""
    new_names: dict[int, str] = {}
    for old, new in renaming.items():
        index = match_class(old, names)
        if index is None:
            advice = printable(suggest(old, names))
            raise InputError(f"{dataset}: `classes` names {quoted(old)}, which is no class. {advice}")
        if new_names.setdefault(index, new) != new:
            raise InputError(f"{dataset}: `classes` gives {quoted(names[index])} two new names. Keep one.")
    return new_names
