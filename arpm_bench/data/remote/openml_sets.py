"""Data sets named by their OpenML id."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

from pydantic import BaseModel, ValidationError

from arpm_bench.data.readers.formats import read_columns
from arpm_bench.data.remote import download_cache
from arpm_bench.data.remote.download_cache import Remote, TransferError
from arpm_bench.data.source import Checksum, ReadOptions
from arpm_bench.data.table import Columns
from arpm_bench.errors import InputError, UnavailableError, suggest
from arpm_bench.text import printable, quoted

DATA = "dataset.arff"
DESCRIPTION = "description.json"
STARTUP = 120
"""Seconds that the client may take to import, on top of the time allowed for an answer."""


class Description(BaseModel, frozen=True):
    title: str | None = None
    url: str | None = None
    checksum: Checksum | None = None
    target: str | None = None
    """One name, or several with commas between."""
    ignore: tuple[str, ...] = ()
    """Row ids, and other columns that OpenML does not count as features."""
    licence: str | None = None
    status: str | None = None
    warning: str | None = None


def openml_table(
    identifier: int, target: str | None = None, known: Description | None = None
) -> tuple[Columns, str]:
    """Get a data set's table and its credit. A sound copy in the cache costs no request.

    `target` is needed where OpenML names no single one. A `known` description need not be asked for.
    """
    name = f"openml:{identifier}"
    relative = f"openml/{identifier}"
    folder = download_cache.downloads_folder() / relative
    description = _recorded(folder)
    if (folder / DATA).is_file() and download_cache.checksum_of(folder / DATA) == description.checksum:
        table = read_arff([folder / DATA])
    else:
        advice = (
            f"Check the id and the connection, or put the ARFF file in {relative}/ under ARPM_BENCH_MIRROR."
        )
        try:
            description, location = _from_mirror(relative) or _from_server(identifier, known)
        except TransferError as error:
            damage = f"The cached {folder / DATA} is damaged. " if (folder / DATA).exists() else ""
            raise UnavailableError(f"{name}: cannot get it: {error}. {damage}{advice}") from None
        # A checksum from the first download still tells a file that was cut short from a whole one.
        checksum = description.checksum or _recorded(folder).checksum
        table = download_cache.obtain(name, [Remote(location, folder / DATA, checksum)], read_arff, advice)
        checked = description.model_copy(update={"checksum": download_cache.checksum_of(folder / DATA)})
        record(checked, folder / DESCRIPTION)
    parts = tuple(replace(part, origin=str(folder / DATA)) for part in table.parts)
    credit = ", ".join(filter(None, [f"OpenML {identifier}", description.title, description.licence]))
    return _as_described(replace(table, parts=parts), description, name, target), printable(credit)


def _as_described(table: Columns, description: Description, name: str, target: str | None) -> Columns:
    """Mark the target and the columns that are no features, and pass on OpenML's warnings."""
    names = [column.name for column in table.columns]
    targets = [description.target] if description.target else []
    if description.target and description.target not in names:
        targets = [listed.strip() for listed in description.target.split(",")]
    # A description with no address is not OpenML's, but stands in for the one that a mirror lacks.
    if target is None and (len(targets) > 1 or (not targets and description.url)):
        found = "several targets" if targets else "no default target"
        choices = printable(suggest("", targets or names))
        raise InputError(f"{name}: OpenML names {found}. Name one with `target` (--target). {choices}")
    ignored = {*description.ignore, *(targets if len(targets) > 1 else ())}
    columns = tuple(replace(column, ignored=column.name in ignored) for column in table.columns)
    warnings = list(table.warnings)
    others = [quoted(other) for other in targets if other != target]
    if len(targets) > 1:
        warnings.append(
            f"left out OpenML's other targets, {', '.join(others)}, which its own client keeps as features. "
            "To use them, list the columns under `features`."
        )
    if description.status not in (None, "active"):
        warnings.append(f"its status on OpenML is {quoted(description.status)}. Look for an active version.")
    if description.warning:
        warnings.append(f"OpenML warns: {printable(description.warning[:300])}")
    return replace(table, columns=columns, target=next(iter(targets), None), warnings=tuple(warnings))


def read_arff(paths: list[Path]) -> Columns:
    return read_columns(paths, ReadOptions(format="arff"))


def _recorded(folder: Path) -> Description:
    """Read the description kept in a folder; an empty one if it is absent or damaged."""
    with suppress(OSError, ValidationError):
        return Description.model_validate_json((folder / DESCRIPTION).read_bytes())
    return Description()


def record(description: BaseModel, path: Path) -> None:
    """Write a description into the cache, whole or not at all."""
    partial = path.with_name(f".partial-{os.getpid()}")
    partial.write_text(description.model_dump_json(indent=2), encoding="utf-8")
    partial.replace(path)


def _from_mirror(relative: str) -> tuple[Description, str | Path] | None:
    """Find the description and the data in the mirror, if one is set.

    A mirror has one ARFF file of any name, and may have the description that the cache keeps.
    """
    folder = download_cache.mirrored(f"{relative}/")
    if folder is None:
        return None
    if isinstance(folder, Path):
        return _recorded(folder), min(folder.glob("*.arff"), default=folder / DATA)
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "listing")
        for location, destination in ((folder, listing), (folder + DESCRIPTION, Path(scratch, DESCRIPTION))):
            # Both are optional. If the host is down, the download of the data will say so.
            with suppress(InputError):
                download_cache.transfer(location, destination)
        page = listing.read_bytes() if listing.exists() else b""
        links = re.findall(rb'href="(?:[^"]*/)?([^"/]+\.arff)"', page)
        file = unquote(min(links)) if links else DATA
        return _recorded(Path(scratch)), download_cache.mirrored(f"{relative}/{file}") or folder


def _from_server(identifier: int, known: Description | None) -> tuple[Description, str]:
    """Get the description, and the address of the data, from OpenML."""
    with suppress(ValidationError):
        description = known or Description.model_validate(ask_openml("dataset", identifier))
        if description.url:
            return description, description.url
    raise TransferError("OpenML's description lacks a usable address or checksum")


def ask_openml(kind: Literal["dataset", "task"], identifier: int) -> Any:
    """Run the openml client in a process of its own, and return its answer."""
    from arpm_bench.data.remote import http_download

    http_download.require_alive("OpenML")
    # By path, so that it runs however this package was put on the import path.
    client = Path(__file__).with_name("openml_client.py")
    command = [sys.executable, "-P", str(client), kind, str(identifier), str(http_download.timeout())]
    with tempfile.TemporaryDirectory() as scratch:
        try:
            done = subprocess.run(
                command,
                env=os.environ | {"OPENML_CACHE_DIR": scratch, "OPENML_SKIP_PARQUET": "true"},
                capture_output=True,
                timeout=STARTUP + http_download.timeout(),
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise http_download.give_up_on("OpenML", "the openml client did not finish") from None
    if done.returncode or not done.stdout:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TransferError(f"the openml client failed ({printable(last_words)})")
    answer = json.loads(done.stdout.splitlines()[-1])
    if "error" in answer:
        cause = printable(answer["error"][:300])
        raise http_download.give_up_on("OpenML", cause) if answer.get("dead") else TransferError(cause)
    return answer
