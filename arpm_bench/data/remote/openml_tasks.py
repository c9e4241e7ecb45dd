"""OpenML's tasks: a data set, with a target and splits."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

import numpy as np
from pydantic import BaseModel, ValidationError

from arpm_bench.data.assembly.given_splits import OverlapError, splits_from_table
from arpm_bench.data.remote import download_cache
from arpm_bench.data.remote.download_cache import Remote
from arpm_bench.data.remote.errors import TransferError
from arpm_bench.data.remote.openml_sets import Description, ask_openml, openml_table, read_arff, record
from arpm_bench.data.source import Checksum
from arpm_bench.data.split import Split
from arpm_bench.data.table import Columns
from arpm_bench.errors import InputError, UnavailableError

TASK = "task.json"
SPLITS = "splits.arff"
PARSED = "splits.npz"
"""The splits as arrays, since their file can have millions of lines."""
_OUR_NAMES = {"rowid": "row", "type": "part"}


class OpenMLTask(BaseModel, frozen=True):
    kind: Literal["classification", "regression"]
    dataset: int
    target: str
    splits_url: str = ""
    checksum: Checksum | None = None
    """Of the splits, from their first download."""
    description: Description | None = None
    """Of the data set."""


def openml_task(identifier: int, kind: str) -> tuple[Columns, str, tuple[Split, ...], str]:
    """Get a task's table, credit, splits and kind. A sound copy in the cache costs no request."""
    name = f"OpenML task {identifier}"
    relative = f"openml/task/{identifier}"
    folder = download_cache.downloads_folder() / relative
    advice = (
        f"Check the id and the connection, or put {TASK} and {SPLITS} in {relative}/ under ARPM_BENCH_MIRROR."
    )
    try:
        task = _recorded(folder / TASK) or _describe(identifier, relative)
    except InputError as error:
        raise UnavailableError(f"{name}: cannot get it: {error}. {advice}") from None
    if kind not in (task.kind, "mixed"):
        raise InputError(f"{name} is one of {task.kind}. Set `task: {task.kind}`.")
    table, credit = openml_table(task.dataset, task.target, task.description)

    location = download_cache.mirrored(f"{relative}/{SPLITS}") or task.splits_url
    remote = Remote(location, folder / SPLITS, task.checksum)
    splits = _remembered(folder, task.checksum, table.rows)
    if splits is None:
        splits = download_cache.obtain(name, [remote], lambda paths: _read(paths, table.rows), advice)
        if not splits:
            raise InputError(
                f"{name} tests on rows that it trains on, so its scores say nothing of new rows. "
                f"Use its data set with splits of your own: openml:{task.dataset}."
            )
        checksum = download_cache.checksum_of(folder / SPLITS)
        _remember(splits, folder, checksum, table.rows)
        record(task.model_copy(update={"checksum": checksum}), folder / TASK)
    return replace(table, target=task.target), f"{credit}; task {identifier}", splits, task.kind


def _read(paths: list[Path], n_rows: int) -> tuple[Split, ...]:
    """Read a splits file. One that tests on its training rows is whole, but gives no splits."""
    listed = read_arff(paths)
    columns = [replace(column, name=_OUR_NAMES.get(column.name, column.name)) for column in listed.columns]
    try:
        return splits_from_table(replace(listed, columns=tuple(columns)), n_rows)
    except OverlapError:
        return ()


def _remember(splits: tuple[Split, ...], folder: Path, checksum: str, n_rows: int) -> None:
    """Store parsed splits, with what they were made of."""
    index = [(split.repeat, split.fold, split.n_train, len(split.test)) for split in splits]
    rows = np.concatenate([side for split in splits for side in (split.train, split.test)], dtype=np.int32)
    partial = folder / f".partial-{os.getpid()}.npz"
    np.savez(partial, made_of=f"{checksum} {n_rows}", index=index, rows=rows)
    partial.replace(folder / PARSED)


def _remembered(folder: Path, checksum: str | None, n_rows: int) -> tuple[Split, ...] | None:
    """Return the stored splits, if they are whole and were made of this file for so many rows."""
    try:
        with (folder / PARSED).open("rb") as file, np.load(file) as stored:
            made_of = stored["made_of"]
            index = stored["index"]
            rows = stored["rows"]
        if made_of != f"{checksum} {n_rows}" or download_cache.checksum_of(folder / SPLITS) != checksum:
            return None
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None
    sides = iter(np.split(rows, np.cumsum(index[:, 2:])[:-1]))
    return tuple(
        Split.of(repeat, fold, next(sides), next(sides), n_rows) for repeat, fold, *_ in index.tolist()
    )


def _recorded(path: Path) -> OpenMLTask | None:
    try:
        return OpenMLTask.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None


def _describe(identifier: int, relative: str) -> OpenMLTask:
    """Get a task's description from the mirror if one is set, and else from OpenML."""
    try:
        mirror = download_cache.mirrored(f"{relative}/{TASK}")
        if mirror is None:
            return OpenMLTask.model_validate(ask_openml("task", identifier))
        with tempfile.TemporaryDirectory() as scratch:
            download_cache.transfer(mirror, Path(scratch, TASK))
            return OpenMLTask.model_validate_json(Path(scratch, TASK).read_bytes())
    except ValidationError:
        raise TransferError("its description lacks a data set, a target or splits") from None
