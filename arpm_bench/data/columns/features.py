"""Decide for each feature column whether it holds numbers or text, and convert it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.columns import labels, numerals
from arpm_bench.data.columns.units import without_unit
from arpm_bench.data.source import ReadOptions
from arpm_bench.data.table import Columns, FileColumn, Value
from arpm_bench.errors import InputError
from arpm_bench.text import quoted

FEW_VALUES = 10
# (12), 12-, <0.5, $3, 40% and 7 kg: numbers that mean something more than their digits.
_DECORATED = re.compile(r"[-+(<>~$€£¥ ]*\d[\d.,' ]*([)%€-]| ?[^\W\d]{1,3})?")


@dataclass(frozen=True)
class Feature:
    name: str
    values: NDArray[np.float64]
    levels: tuple[str, ...] | None = None
    warning: str = ""


def convert(table: Columns, columns: Sequence[FileColumn], options: ReadOptions) -> Iterator[Feature]:
    """Yield each column as numbers, or as indices into its texts."""
    bare = [without_unit(column, options.missing) for column in columns]
    marks = [numerals.decimal_mark(_texts(column)) for column, _ in bare]
    told = {*marks, *table.marks} - {None}
    for (column, unit), mark in zip(bare, marks, strict=True):
        if column.categorical:
            yield _text(column, options.missing)
            continue
        decimal = options.decimal or mark or _assumed_mark(table, column, told)
        feature = _inferred(table, column, decimal, options.missing)
        if unit:
            feature = replace(
                feature,
                warning=f"the column {quoted(column.name)} is read as numbers, without the {quoted(unit)} "
                "in each cell. If they are names, list the column under `categorical`.",
            )
        yield feature


def require_finite(table: Columns, names: Sequence[str], values: NDArray[np.float64]) -> None:
    """Refuse (N, d) values of the table's rows among which one is infinite."""
    if (infinite := np.isinf(values)).any():
        row, index = divmod(int(infinite.argmax()), len(names))
        raise InputError(
            f"{table.place(row)}: the column {quoted(names[index])} has an infinite value. "
            "Replace it, or list its spelling under `missing`."
        )


def marks_agree(tables: Sequence[Columns], missing: Collection[str]) -> bool:
    """Tell whether the decimal mark that a sample gave for each file also holds for all their columns."""
    columns = [without_unit(column, missing)[0] for table in tables for column in table.columns]
    shown = {numerals.decimal_mark(_texts(column)) for column in columns} - {None}
    shown.update(*(table.marks for table in tables))
    if not shown:
        return not any(numerals.is_ambiguous(text) for column in columns for text in _texts(column))
    # With no mark at all, only whole numbers were converted.
    used = [table.marks or {table.decimal} for table in tables if table.marks or table.decimal]
    return all(shown == marks for marks in used)


def _texts(column: FileColumn) -> Iterator[str]:
    """Yield the distinct cells that may hold a decimal mark."""
    if not column.categorical and not isinstance(column.cells, np.ndarray):
        yield from (cell for cell in dict.fromkeys(column.cells) if isinstance(cell, str))


def _assumed_mark(table: Columns, column: FileColumn, told: set[str | None]) -> str:
    """Choose the mark for a column that does not show its own: that of the others, if they agree."""
    if len(told) == 1:
        return "," if "," in told else "."
    for text in filter(numerals.is_ambiguous, _texts(column)):
        if "," in text or told or table.decimal is None:
            raise InputError(
                f"{_place(table, column, text)}: {quoted(text)} in the column {quoted(column.name)} is "
                f"{numerals.parse(text, '.'):g} with a decimal point, but {numerals.parse(text, ','):g} "
                'with a decimal comma. Set `decimal` to "." or ",".'
            )
    return "."


def _inferred(table: Columns, column: FileColumn, decimal: str, missing: Collection[str]) -> Feature:
    """Convert a column to numbers if every cell is one or is missing, and otherwise to text."""
    codes = [code for text in missing if (code := numerals.parse(text, decimal)) is not None]
    values = _plain_numbers(column, decimal)
    if values is None:
        meanings = {cell: _meaning(cell, decimal, missing) for cell in dict.fromkeys(column.cells)}
        if words := [str(cell) for cell, meaning in meanings.items() if meaning is None]:
            return _text(column, missing, _mixture(table, column, meanings, words))
        values = np.array([meanings.get(cell) for cell in column.cells], dtype=np.float64)
    return Feature(column.name, np.where(np.isin(values, codes), np.nan, values) if codes else values)


def _plain_numbers(column: FileColumn, decimal: str) -> NDArray[np.float64] | None:
    """The quick way for the usual column."""
    if isinstance(column.cells, np.ndarray):
        return column.cells
    with suppress(ValueError, TypeError):
        if decimal == "." and "_" not in "".join(column.cells):  # type: ignore[arg-type]
            return np.array(column.cells, dtype=np.float64)
    return None


def _meaning(cell: Value, decimal: str, missing: Collection[str]) -> float | None:
    """Give a cell's number, NaN if it is missing, or None if it is a word."""
    if not isinstance(cell, str):
        return cell
    return np.nan if cell.lower() in numerals.MISSING or cell in missing else numerals.parse(cell, decimal)


def _mixture(
    table: Columns, column: FileColumn, meanings: dict[Value, float | None], words: list[str]
) -> str:
    """Refuse numbers with a stray word among them. Return a warning for text that may be numbers."""
    name = quoted(column.name)
    if all(map(numerals.is_numeral, words)):
        raise InputError(
            f"{_place(table, column, words[0])}: {quoted(words[0])} in the column {name} has another decimal "
            "mark than expected. Use one mark in the column, and set `decimal` to it."
        )
    counts = Counter(column.cells)
    numbers = [cell for cell, meaning in meanings.items() if meaning is not None and meaning == meaning]
    numeric = sum(counts[cell] for cell in numbers)
    worded = sum(counts[word] for word in words)
    decorated = all(map(_DECORATED.fullmatch, words))
    if not numbers:
        if not decorated:
            return ""
        return f"the column {name} is read as text, since {quoted(words[0])} is no plain number."
    # Such as the doors of a car: 2, 3, 4, 5more.
    categories = len(numbers) + len(words) <= min(FEW_VALUES, (numeric + worded) / 3)
    if not categories and (decorated or numeric >= 9 * worded or (numeric >= worded and len(words) <= 3)):
        raise InputError(
            f"{_place(table, column, words[0])}: {quoted(words[0])} is not a number, unlike other values "
            f"in the column {name}. Correct it, list it under `missing`, or name the column under "
            "`categorical` or `drop`."
        )
    return (
        f"the column {name} mixes numbers with text such as {quoted(words[0])}, and is read as text. "
        "If that stands for no value, list it under `missing`."
    )


def _text(column: FileColumn, missing: Collection[str], warning: str = "") -> Feature:
    coded = labels.levels(column, missing)
    return Feature(column.name, np.where(coded.codes < 0, np.nan, coded.codes), coded.names, warning)


def _place(table: Columns, column: FileColumn, cell: str) -> str:
    return table.place(list(column.cells).index(cell))
