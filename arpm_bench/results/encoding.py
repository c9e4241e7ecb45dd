"""The data files of a results folder, to bytes and back without loss."""

import gzip
import json
import math
import zlib
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from arpm_bench.errors import InputError
from arpm_bench.results import json_text
from arpm_bench.results.csv_text import damaged, parse_column, read_fields, to_csv
from arpm_bench.results.manifest import FORMAT, Manifest
from arpm_bench.results.predictions import parse_predictions
from arpm_bench.results.tables import COLUMNS, COMPARISONS, WORDS, Results, columns_of, frame, from_columns

MANIFEST = "manifest.json"
_MAY_BE_LARGE = ("grid.csv", "curves.csv", "predictions.csv")
DATA_FILES = (
    MANIFEST,
    "predictions.csv",
    *(f"{table}.csv" for table in (*COLUMNS, *COMPARISONS)),
    *(f"{name}.gz" for name in _MAY_BE_LARGE),
)

_COMPRESS_ABOVE = 1_000_000
_ONLY_WITH_ROWS = ("readings", "curves", "rivals")
# Earlier versions wrote none of these.
_ADDED_TABLES = ("metrics", *_ONLY_WITH_ROWS)
_ADDED_COLUMNS = {
    "summary": ("exact", "published_decimals", "metric"),
    "times": ("fit_seconds", "predict_seconds"),
}


def encode(results: Results, predictions: bool = False) -> dict[str, bytes]:
    """Give each data file by name. Equal results give equal bytes."""
    tables = {table: getattr(results, table) for table in COLUMNS}
    tables = {table: rows for table, rows in tables.items() if len(rows) or table not in _ONLY_WITH_ROWS}
    predictions = predictions and results.make_predictions is not None
    if predictions:
        tables["predictions"] = results.predictions
    files = {f"{table}.csv": to_csv(rows) for table, rows in tables.items()}
    for name in _MAY_BE_LARGE:
        if len(files.get(name, b"")) > _COMPRESS_ABOVE:
            files[f"{name}.gz"] = gzip.compress(files.pop(name), compresslevel=6, mtime=0)
    manifest = results.manifest
    lengths = {table: rows for table, rows in results.record.rows.items() if table != "predictions"}
    if predictions:
        lengths["predictions"] = len(results.predictions)
    if lengths != results.record.rows:
        manifest = manifest | {"rows": lengths}
    files |= encode_comparisons(results)
    return files | {MANIFEST: json_text.dumps(manifest).encode(errors="backslashreplace")}


def encode_comparisons(results: Results) -> dict[str, bytes]:
    """Give the leaderboard's file, and those of the margins and leans if the config asks for them."""
    config = results.record.config
    applies = {"leaderboard": True, "margins": config.control, "leans": config.published}
    return {f"{table}.csv": to_csv(getattr(results, table)) for table in COMPARISONS if applies[table]}


def decode(folder: Path) -> Results:
    """Read the data files, and name the first place in them that is damaged."""
    manifest, record = _read_manifest(folder)
    tables = {table: _read_table(folder, table, record) for table in COLUMNS}
    if tables["summary"].duplicated(["dataset", "method"]).any():
        raise damaged(folder / "summary.csv", "a cell has two rows")
    names = [record.datasets[dataset].metric for dataset in tables["summary"]["dataset"]]
    tables["summary"] = from_columns("summary", tables["summary"].assign(metric=names))
    if "metrics" not in record.rows:
        tables["metrics"] = from_columns("metrics", tables["summary"])
    if record.rivals_left_out:
        tables["stored_leaderboard"] = _read_table(folder, "leaderboard", record)
    make_predictions = None
    if "predictions" in record.rows:
        # The bytes are taken now, since a later run may replace the folder.
        path = path_of(folder, "predictions")
        make_predictions = partial(_read_predictions, _read_bytes(path), path, record)
    return Results(**tables, manifest=manifest, make_predictions=make_predictions)


def path_of(folder: Path, table: str) -> Path:
    """Find a table's file, which may be compressed."""
    compressed = folder / f"{table}.csv.gz"
    return compressed if compressed.name in DATA_FILES and compressed.exists() else folder / f"{table}.csv"


def _read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path}: the file is missing. Restore it, or run the experiment again.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from None


def _as_text(content: bytes, path: Path) -> str:
    try:
        return (gzip.decompress(content) if path.suffix == ".gz" else content).decode("utf-8-sig")
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError) as error:
        raise damaged(path, error) from None


def _read_manifest(folder: Path) -> tuple[dict[str, Any], Manifest]:
    path = folder / MANIFEST
    if not path.exists():
        found = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder}: not a results folder: {found}. Name one that `arpm-bench run` wrote.")
    try:
        manifest = json_text.loads(_as_text(_read_bytes(path), path))
    except (ValueError, RecursionError) as error:
        raise damaged(path, f"not JSON ({error})") from None
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path}: these results are in format {version}, which is newer than the format {FORMAT} "
            "that this version reads. Upgrade arpm-bench."
        )
    try:
        return manifest, Manifest.model_validate(manifest)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "top level"
        raise damaged(path, f"{place}: {first['msg']}") from None


def _read_table(folder: Path, table: str, record: Manifest) -> pd.DataFrame:
    if table in _ADDED_TABLES and not record.rows.get(table):
        return frame(table, [])
    path = path_of(folder, table)
    fields = read_fields(_as_text(_read_bytes(path), path), path)
    fields = fields.assign(**{name: "" for name in _ADDED_COLUMNS.get(table, ()) if name not in fields})
    allowed: dict[str, Collection[str]] = {**WORDS, "dataset": record.datasets}
    if table in COLUMNS:
        allowed["method"] = set(record.rivals if table == "rivals" else record.config.methods)
    columns = {
        name: parse_column(fields, name, partial(_parse, name, kind, allowed.get(name)), path)
        for name, kind in columns_of(table).items()
    }
    return from_columns(table, columns)


def _read_predictions(content: bytes, path: Path, record: Manifest) -> pd.DataFrame:
    return parse_predictions(read_fields(_as_text(content, path), path), record, path)


def _parse(column: str, kind: Any, allowed: Collection[str] | None, text: str) -> Any:
    """Give a field's value, or raise ValueError or KeyError if its column cannot hold it."""
    if kind == "boolean":
        return {"true": True, "false": False, "": None}[text.lower()]
    if kind is bool:
        return {"true": True, "false": False}[text.lower()]
    if kind is float:
        valid = not math.isinf(float(text := text or "nan"))
    elif kind is int:
        valid = 0 <= int(text) < 2**63
    elif column == "point":
        valid = isinstance(json.loads(text or "{}"), dict)
    elif column == "value":
        json.loads(text)
        valid = True
    else:
        valid = allowed is None or text in allowed
    if not valid:
        raise ValueError(text)
    return kind(text)
