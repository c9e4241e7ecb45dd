"""The weight of each row, from a column or from Python."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.assembly.targets import read_numbers
from arpm_bench.data.from_python.live import Live
from arpm_bench.data.source import Source
from arpm_bench.data.table import Columns
from arpm_bench.errors import InputError

_ADVICE = "Give every row a finite weight of 0 or more."


def weight_column(table: Columns, source: Source) -> int | None:
    """Find the column that `weight` names, if it names one."""
    if source.weight is None or not isinstance(source.weight.value, str | int):
        return None
    return table.find(str(source.weight.value), "weight")


def read_weights(table: Columns, source: Source, kept: NDArray[np.bool_]) -> NDArray[np.float64] | None:
    """Return the weights of the rows that are kept, if the source gives any."""
    if source.weight is None:
        return None
    index = weight_column(table, source)
    if index is None:
        weights = as_numbers(source.weight.value, table.rows, source.name)[kept]
        table = table.take(kept)
    else:
        table = table.take(kept)
        weights = read_numbers(table, table.columns[index], _ADVICE, source, table.columns).values
    return checked(weights, table.place, source.name)


def as_numbers(given: Any, rows: int, name: str) -> NDArray[np.float64]:
    """Copy weights that were given from Python into an array with one for each row."""
    try:
        weights = np.array(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name}: weight holds values that are no numbers. {_ADVICE}") from None
    if weights.shape != (rows,):
        raise InputError(
            f"{name}: the data have {rows:,} rows, but weight is a {Live(given)}. "
            "Give one number for each row, or the name of a column."
        )
    return weights


def checked(weights: NDArray[np.float64], place: Callable[[int], str], name: str) -> NDArray[np.float64]:
    """Refuse weights that are missing, infinite, negative or all zero. `place` names a row."""
    bad = ~np.isfinite(weights) | (weights < 0)
    if bad.any():
        row = int(bad.argmax())
        found = "missing" if np.isnan(weights[row]) else f"{weights[row]:g}"
        raise InputError(f"{place(row)}: the weight is {found}. {_ADVICE}")
    if not weights.any():
        raise InputError(f"{name}: every weight is 0. Check `weight`.")
    return np.ascontiguousarray(weights)
