"""The table of what each cell said of each test row, in the data's own labels."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arpm_bench.results.cells import Cell
from arpm_bench.results.csv_text import damaged, parse_column
from arpm_bench.results.manifest import Manifest
from arpm_bench.results.tables import PREDICTION_COLUMNS

_COUNTERS = ("repeat", "fold", "row", "seed")

Truth = tuple[NDArray[Any], list[Any], NDArray[np.int64] | None]
"""A data set's `y`, its own classes, and its `file_rows`."""


def tabulate_predictions(cells: Sequence[Cell], truths: Mapping[str, Truth]) -> pd.DataFrame:
    """Make the table from the cells, and from what each data set holds."""
    return join_predictions([_of_cell(cell, *truths[cell.dataset]) for cell in cells if cell.predictions])


def join_predictions(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Stack tables of predictions. Labels of different types keep them."""
    parts = [part for part in parts if len(part)]
    if not parts:
        return pd.DataFrame(columns=list(PREDICTION_COLUMNS))
    if len({str(part["truth"].dtype) for part in parts}) > 1:
        parts = [part.astype({"truth": object, "prediction": object}) for part in parts]
    return pd.concat(parts, ignore_index=True)


def _of_cell(
    cell: Cell, y: NDArray[Any], classes: list[Any], file_rows: NDArray[np.int64] | None
) -> pd.DataFrame:
    splits = cell.predictions
    sizes = [len(split.rows) for split in splits]
    rows = np.concatenate([split.rows for split in splits])
    truth = y[rows]
    predicted = np.concatenate([split.predicted for split in splits])
    if classes:
        truth, predicted = (pd.Series(classes).array.take(indices) for indices in (truth, predicted))
    columns = {
        "dataset": cell.dataset,
        "method": cell.method,
        "repeat": np.repeat([split.repeat for split in splits], sizes),
        "fold": np.repeat([split.fold for split in splits], sizes),
        "row": rows if file_rows is None else file_rows[rows],
        "truth": truth,
        "prediction": predicted,
        "seed": np.repeat([split.seed for split in splits], sizes),
    }
    if any(split.probabilities is not None for split in splits):
        # Only some of a grid's points may have probabilities.
        parts = [
            np.full((len(split.rows), len(classes)), np.nan)
            if split.probabilities is None
            else split.probabilities
            for split in splits
        ]
        by_class = np.concatenate(parts, dtype=float).T
        columns |= {f"probability_{label}": column for label, column in zip(classes, by_class, strict=True)}
    return pd.DataFrame(columns)


def parse_predictions(fields: pd.DataFrame, record: Manifest, path: Path) -> pd.DataFrame:
    """Turn the text of a stored table back into numbers and each data set's own labels."""
    if len(fields) != record.rows["predictions"]:
        raise damaged(path, f"{len(fields)} rows, but the manifest says {record.rows['predictions']}")
    return join_predictions(list(_parse_by_dataset(fields, record, path)))


def _parse_by_dataset(fields: pd.DataFrame, record: Manifest, path: Path) -> Iterator[pd.DataFrame]:
    parsers: dict[str, Any] = {name: int if name in _COUNTERS else str for name in PREDICTION_COLUMNS}
    parsers["dataset"] = {name: name for name in record.datasets}.__getitem__
    parsers |= {name: _number for name in fields if name.startswith("probability_")}
    table = pd.DataFrame({name: parse_column(fields, name, parse, path) for name, parse in parsers.items()})
    for name, rows in table.groupby("dataset", sort=False):
        labels = {str(label): label for label in record.datasets[name].classes}
        parse = labels.__getitem__ if labels else _number
        own = fields.loc[rows.index]
        yield rows.assign(**{side: parse_column(own, side, parse, path) for side in ("truth", "prediction")})


def _number(text: str) -> float:
    return float(text or "nan")
