"""Parquet files."""

import json
import math
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arpm_bench.data import limits
from arpm_bench.data.readers.binary import parsing, text_or_gap
from arpm_bench.data.table import Columns, FileColumn, Part


def read_parquet(data: bytes, origin: str) -> Columns:
    """Read a Parquet file. A nested column is kept by its name alone, so that it can be dropped."""
    with parsing(origin, "Parquet"):
        metadata = pq.read_metadata(pa.BufferReader(data))
        limits.check_shape(metadata.num_rows, metadata.num_columns, origin)
        groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups), origin)
        schema = metadata.schema.to_arrow_schema()
        flat = [field.name for field in schema if _is_flat(field.type)]
        # As a dictionary, a long text that fills a million rows is held once.
        plain = [
            field.name for field in schema if _is_flat(field.type) and not pa.types.is_dictionary(field.type)
        ]
        file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=plain)
        content = file.read(columns=list(dict.fromkeys(flat)), use_threads=False)
        content.validate(full=True)
        arrays: dict[str, list[pa.ChunkedArray]] = {}
        for name, array in zip(content.column_names, content.columns, strict=True):
            arrays.setdefault(name, []).append(array)
        row_labels = json.loads((schema.metadata or {}).get(b"pandas", "{}")).get("index_columns", [])
        rows = content.num_rows
        columns = [
            _column(field.name, arrays[field.name].pop(0), field.name in row_labels)
            if _is_flat(field.type)
            else FileColumn(
                field.name, np.full(rows, np.nan), unreadable=f"holds values of the type {field.type}"
            )
            for field in schema
        ]
        types = _series(content, schema)
        columns = [replace(column, typed=types.get(column.name)) for column in columns]
    return Columns(tuple(columns), (Part(origin, range(1, rows + 1), ", row "),))


def _series(content: pa.Table, schema: pa.Schema) -> dict[str, Any]:
    """Give by name the columns as pandas reads them, but for plain floats, which lose nothing."""
    single = {name for name, count in Counter(content.column_names).items() if count == 1}
    fields = [field for field in schema if field.name in single and field.type != pa.float64()]
    described = json.loads((schema.metadata or {}).get(b"pandas", "{}"))
    entries = {entry.get("field_name"): entry for entry in described.get("columns", ())}
    series = {}
    for field in fields:
        column = content[field.name]
        if pa.types.is_dictionary(column.type) and not pa.types.is_dictionary(field.type):
            # By way of categories, all cells of one text share their memory.
            series[field.name] = column.to_pandas().astype(object)
            continue
        # The entry tells a type that only pandas has, such as integers with gaps.
        own = {"index_columns": [], "columns": [entries[field.name]] if field.name in entries else []}
        table = pa.table({field.name: column}, metadata={"pandas": json.dumps(own)})
        series[field.name] = table.to_pandas().iloc[:, 0]
    return series


def _is_flat(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def _column(name: str, array: pa.ChunkedArray, ignored: bool) -> FileColumn:
    """Convert a column to floats if they hold its values, and otherwise to text."""
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    numeric = pa.types.is_integer(kind) or pa.types.is_floating(kind)
    if numeric:
        numbers = array.cast(pa.float64(), safe=False).to_numpy()
        # Long ids would run together as floats.
        if pa.types.is_floating(kind) or not (np.abs(numbers) >= 2**53).any():
            return FileColumn(name, numbers, ignored=ignored)
    return FileColumn(
        name, _texts(array), categorical=not (numeric or pa.types.is_decimal(kind)), ignored=ignored
    )


def _texts(array: pa.ChunkedArray) -> list[str | float]:
    """Convert a column to text, with one string for all cells of one value."""
    cells: list[str | float] = []
    for chunk in array.chunks:
        coded = chunk if pa.types.is_dictionary(chunk.type) else chunk.dictionary_encode()
        values = list(map(text_or_gap, _spelt(coded.dictionary)))
        cells += [math.nan if index is None else values[index] for index in coded.indices.to_pylist()]
    return cells


def _spelt(values: pa.Array) -> list[str]:
    """Write values as text. Bytes that are not UTF-8 are spelt out, so that they stay distinct."""
    try:
        return values.cast(pa.string()).fill_null("").to_pylist()
    except pa.ArrowInvalid:
        return [value.decode(errors="backslashreplace") for value in values.to_pylist()]
