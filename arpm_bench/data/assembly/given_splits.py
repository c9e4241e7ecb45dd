"""Splits that come with a data set. Their rows count from 0, as they stand in the data file."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arpm_bench.data.assembly.targets import read_numbers
from arpm_bench.data.columns import labels, numerals
from arpm_bench.data.readers.formats import read_columns
from arpm_bench.data.source import ReadOptions
from arpm_bench.data.split import Rows, Split
from arpm_bench.data.table import Columns, FileColumn, caseless
from arpm_bench.errors import InputError
from arpm_bench.text import quoted

_COLUMNS = ("row", "fold", "repeat", "part")
_FORM = "A splits file has a header with the columns row and fold, and may have repeat and part."


class OverlapError(InputError):
    """A split tests rows that it trains on."""


def read_splits(path: Path, n_rows: int) -> tuple[Split, ...]:
    """Read a splits file for a data set of so many rows."""
    return splits_from_table(read_columns([path], ReadOptions()), n_rows)


def splits_from_table(table: Columns, n_rows: int) -> tuple[Split, ...]:
    """Make a split of each repeat and fold. With no `part`, its rows are tested and all others train."""
    columns = _columns(table)
    rows = _rows(table, columns["row"], n_rows)
    folds = _names(table, columns["fold"])
    one_repeat = labels.Labels(np.zeros(table.rows, np.int64), ("0",))
    repeats = _names(table, columns["repeat"]) if "repeat" in columns else one_repeat
    tested = _tested(table, columns["part"]) if "part" in columns else None

    keys = repeats.codes * len(folds.names) + folds.codes
    order = np.argsort(keys, kind="stable")
    splits: list[Split] = []
    for entries in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        repeat = int(repeats.codes[entries[0]])
        number = splits[-1].fold + 1 if splits and splits[-1].repeat == repeat else 0
        name = f"fold {quoted(folds.names[folds.codes[entries[0]]])}"
        if "repeat" in columns:
            name += f" of repeat {quoted(repeats.names[repeat])}"

        def place(entry: int, entries: Rows = entries) -> str:
            return table.place(int(entries[entry]))

        sides = None if tested is None else tested[entries]
        splits.append(_checked(repeat, number, rows[entries], sides, n_rows, name, place))
    return tuple(splits)


def splits_from_pairs(
    pairs: Iterable[tuple[ArrayLike, ArrayLike]], n_rows: int, origin: str
) -> tuple[Split, ...]:
    """Make the folds of one repeat from pairs of training and test rows."""
    splits = []
    for number, pair in enumerate(pairs):
        train, test = (np.asarray(side, np.int64) for side in pair)
        rows = np.concatenate([train, test])
        _require_in_range(rows, n_rows, lambda _: origin)
        tested = np.arange(len(rows)) >= len(train)
        splits.append(_checked(0, number, rows, tested, n_rows, f"fold {number}", lambda _: origin))
    return tuple(splits)


def without_rows(splits: Sequence[Split], kept: NDArray[np.bool_], origin: str) -> tuple[Split, ...]:
    """Take the rows that have no target out of the splits, and number the rest as the data set does."""
    if kept.all():
        return tuple(splits)
    new_numbers, n_rows = np.cumsum(kept) - 1, int(kept.sum())
    renumbered = []
    for split in splits:
        train, test = (new_numbers[rows[kept[rows]]] for rows in (split.train, split.test))
        if not len(train) or not len(test):
            raise InputError(
                f"{origin}: no {'test' if len(train) else 'training'} row of fold {split.fold} in repeat "
                f"{split.repeat} (counting from 0) has a target. Fill the target in, or change the splits."
            )
        renumbered.append(Split.of(split.repeat, split.fold, train, test, n_rows))
    return tuple(renumbered)


def _columns(table: Columns) -> dict[str, FileColumn]:
    """Find the columns by name. Another is refused while it may be meant as `repeat` or `part`."""
    columns: dict[str, FileColumn] = {}
    others = []
    named = table.columns if table.named else ()
    for column in named:
        if caseless(column.name) in _COLUMNS and caseless(column.name) not in columns:
            columns[caseless(column.name)] = column
        elif not column.ignored:
            others.append(column.name)
    if others and len(columns) < len(_COLUMNS):
        raise InputError(f"{table.origin}: unexpected column {quoted(others[0])}. {_FORM}")
    for name in ("row", "fold"):
        if name not in columns:
            raise InputError(f"{table.origin}: there is no column {quoted(name)}. {_FORM}")
    if not table.rows:
        raise InputError(f"{table.origin}: there are no splits. Add a line for each row of each fold.")
    return columns


def _rows(table: Columns, column: FileColumn, n_rows: int) -> Rows:
    advice = "Give the number of a row of the data, from 0."
    rows = read_numbers(table, column, advice, ReadOptions(decimal=".")).values
    if (broken := rows % 1 != 0).any():
        raise InputError(f"{table.place(int(broken.argmax()))}: the row is no whole number. {advice}")
    _require_in_range(rows, n_rows, table.place)
    return rows.astype(np.int64)


def _require_in_range(rows: NDArray[np.number], n_rows: int, place: Callable[[int], str]) -> None:
    if (outside := (rows < 0) | (rows >= n_rows)).any():
        entry = int(outside.argmax())
        raise InputError(
            f"{place(entry)}: row {rows[entry]:.0f} is out of range. The data have {n_rows:,} rows, "
            f"which count from 0 to {n_rows - 1}."
        )


def _names(table: Columns, column: FileColumn) -> labels.Labels:
    """Number the values of a column that every line must fill."""
    named, key = labels.classes(column, ()), caseless(column.name)
    if (named.codes < 0).any():
        place = table.place(int(named.codes.argmin()))
        raise InputError(f"{place}: there is no {key}. Fill it in, or remove the line.")
    numbered = key != "part" and any(map(numerals.is_numeral, named.names))
    for code, name in enumerate(named.names):
        # To scikit-learn's PredefinedSplit, fold -1 is no fold but the rows that always train.
        if name.lower() in numerals.MISSING or (numbered and not name.isdecimal()):
            raise InputError(
                f"{table.place(int((named.codes == code).argmax()))}: {quoted(name)} is no {key}. "
                "Correct it, or remove the line of a row that is never tested."
            )
    return named


def _tested(table: Columns, column: FileColumn) -> NDArray[np.bool_]:
    """Tell for each line whether its row is tested."""
    named = _names(table, column)
    parts = np.array([name.lower() for name in named.names])
    if (unknown := ~np.isin(parts, ("train", "test"))[named.codes]).any():
        entry = int(unknown.argmax())
        part = quoted(named.names[named.codes[entry]])
        raise InputError(f"{table.place(entry)}: the part is {part}. Write train or test.")
    return np.asarray(parts == "test")[named.codes]


def _checked(
    repeat: int,
    number: int,
    rows: Rows,
    tested: NDArray[np.bool_] | None,
    n_rows: int,
    name: str,
    place: Callable[[int], str],
) -> Split:
    """Make one split of its listed rows. Training rows may repeat, as in a bootstrap; test rows may not.

    With no `tested`, all the rows are. `place` names the file and line of an index into `rows`.
    """
    entries = np.arange(len(rows)) if tested is None else np.flatnonzero(tested)
    test = rows[entries]
    _, firsts = np.unique(test, return_index=True)
    if len(firsts) < len(test):
        again = int(np.delete(entries, firsts)[0])
        raise InputError(
            f"{place(again)}: row {rows[again]} is tested twice in {name}. "
            "Remove one, or tell the repeats apart in a column `repeat`."
        )
    if tested is None:
        split = Split(repeat, number, test, n_rows)
    elif (both := np.isin(rows, rows[~tested]) & tested).any():
        row = rows[both.argmax()]
        last = int(np.flatnonzero(rows == row)[-1])
        raise OverlapError(
            f"{place(last)}: row {row} is on both sides of {name}. Keep it in train or in test."
        )
    else:
        split = Split.of(repeat, number, rows[~tested], test, n_rows)
    if not split.n_train or not len(test):
        side = "training" if len(test) else "test"
        raise InputError(f"{place(0)}: {name} has no {side} rows. Each side of a split needs some.")
    return split
