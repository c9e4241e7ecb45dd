"""The quick way through ARFF data that are plain: dense rows, with no quotes, comments or empty lines."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.csv

from arpm_bench.data.table import Values

_NOT_PLAIN = ("'", '"', "%", "{", "\n\n")


def plain_columns(rows: str, declared: Sequence[tuple[str, ...] | None]) -> list[Values] | None:
    """Parse rows, given the values of each nominal attribute and None for each numeric one.

    Returns None for rows that are not plain or not valid, which need the reader that can name a line.
    """
    if any(mark in rows for mark in _NOT_PLAIN):
        return None
    names = [str(index) for index in range(len(declared))]
    coded = pa.dictionary(pa.int32(), pa.string())
    types = {
        name: pa.float64() if values is None else coded for name, values in zip(names, declared, strict=True)
    }
    # pyarrow's threads may outlive the call, so they get a buffer that Python does not own.
    buffer = pa.array([rows], pa.large_string())[0].as_buffer()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(buffer),
            pyarrow.csv.ReadOptions(column_names=names),
            convert_options=pyarrow.csv.ConvertOptions(column_types=types, null_values=["?"]),
            memory_pool=pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    columns: list[Values] = []
    for column, values in zip(table.columns, declared, strict=True):
        if values is None:
            columns.append(column.to_numpy())
            continue
        texts = column.combine_chunks()
        found = texts.dictionary.to_pylist()
        if not {*values, "?"}.issuperset(found) or {"", "<null>"}.intersection(found):
            return None
        meanings = np.array([np.nan if text == "?" else text for text in found], dtype=object)
        columns.append(meanings[texts.indices.to_numpy()].tolist())
    return columns
