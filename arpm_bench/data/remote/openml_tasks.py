"""OpenML's tasks: a data set, with a target and splits."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from arpm_bench.data.given_splits import splits_from_table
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
_OUR_NAMES = {"rowid": "row", "type": "part"}


class Task(BaseModel, frozen=True):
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
    name, relative = f"OpenML task {identifier}", f"openml/task/{identifier}"
    folder = download_cache.downloads_folder() / relative
    advice = (
        f"Check the id and the connection, or put {TASK} and {SPLITS} in {relative}/ under ARPM_BENCH_MIRROR."
    )
    cached = _recorded(folder / TASK)
    try:
        task = cached or _describe(identifier, relative)
    except InputError as error:
        raise UnavailableError(f"{name}: cannot get it: {error}. {advice}") from None
    if kind not in (task.kind, "mixed"):
        raise InputError(f"{name} is one of {task.kind}. Set `task: {task.kind}`.")
    table, credit = openml_table(task.dataset, task.target, task.description)

    def read(paths: list[Path]) -> tuple[Split, ...]:
        listed = read_arff(paths)
        columns = [replace(c, name=_OUR_NAMES.get(c.name, c.name)) for c in listed.columns]
        return splits_from_table(replace(listed, columns=tuple(columns)), table.rows)

    location = download_cache.mirrored(f"{relative}/{SPLITS}") or task.splits_url
    splits = download_cache.obtain(name, [Remote(location, folder / SPLITS, task.checksum)], read, advice)
    if not cached:
        record(
            task.model_copy(update={"checksum": download_cache.checksum_of(folder / SPLITS)}), folder / TASK
        )
    return replace(table, target=task.target), f"{credit}; task {identifier}", splits, task.kind


def _recorded(path: Path) -> Task | None:
    try:
        return Task.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None


def _describe(identifier: int, relative: str) -> Task:
    """Get a task's description from the mirror if one is set, and else from OpenML."""
    try:
        mirror = download_cache.mirrored(f"{relative}/{TASK}")
        if mirror is None:
            return Task.model_validate(ask_openml("task", identifier))
        with tempfile.TemporaryDirectory() as scratch:
            download_cache.transfer(mirror, Path(scratch, TASK))
            return Task.model_validate_json(Path(scratch, TASK).read_bytes())
    except ValidationError:
        raise TransferError("its description lacks a data set, a target or splits") from None
