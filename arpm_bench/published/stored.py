"""A table that is downloaded, and a benchmark's results file, which comes with a reader of its own."""

import hashlib
import runpy
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from arpm_bench.data.readers.opening import read_bytes, read_text
from arpm_bench.data.remote import download_cache
from arpm_bench.errors import InputError
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.published.source import TableSource
from arpm_bench.text import printable, quoted


class StoredCell(BaseModel):
    """What a reader yields for one method on one data set."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    dataset: str
    method: str
    figure: float
    """In the unit of the data set's metric."""
    decimals: int | None = None
    """Those that the file prints, if it rounds."""
    imputed: bool = False
    """The method could not run here, and the figure is that of another."""
    seconds: float | None = None
    """The time that training took."""
    default: bool | None = None
    """Whether the method ran with its default parameters, if the file tells."""


_CELLS = TypeAdapter(tuple[StoredCell, ...])


def table_file(source: TableSource) -> Path:
    """Return the table's file, after downloading it if need be. Raises UnavailableError if that fails."""
    if source.path is not None:
        return source.path
    remote = table_remote(source)
    advice = "Run again with a connection, or download the file yourself and give it as `published.path`."
    if source.mirror:
        advice = (
            f"Run again with a connection, or download {download_cache.shown(str(source.url))} elsewhere and "
            f"set ARPM_BENCH_MIRROR to a folder that holds it as {source.mirror}."
        )
    download_cache.obtain("the published table", [remote], lambda paths: _verify(paths[0], source), advice)
    return remote.cached


def table_remote(source: TableSource) -> download_cache.Remote:
    """Locate the download of a table that has a url: in the mirror if one is set, and in the cache."""
    url = str(source.url)
    if source.mirror is None:
        return download_cache.remote_of(url, source.checksum)
    location = download_cache.mirrored(source.mirror) or url
    return download_cache.Remote(location, download_cache.downloads_folder() / source.mirror, source.checksum)


def stored_cells(source: TableSource) -> tuple[StoredCell, ...]:
    """Read a table with its own reader. A table that has none gives no cells."""
    return () if source.reader is None else _read(table_file(source), source.reader)


def stored_figures(source: TableSource) -> dict[tuple[str, str], PublishedFigure]:
    """Return the figures that a table's own reader finds, by data set and method."""
    return {
        (cell.dataset, cell.method): PublishedFigure(
            cell.figure, decimals=cell.decimals, imputed=cell.imputed, seconds=cell.seconds
        )
        for cell in stored_cells(source)
    }


def fingerprint(cells: Sequence[StoredCell]) -> str:
    """Hash the figures, in whatever order and spelling the file has them."""
    lines = sorted(f"{cell.dataset}\t{cell.method}\t{cell.figure:.10g}" for cell in cells)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:32]


def _verify(path: Path, source: TableSource) -> None:
    """Refuse a download whose figures are not those on record."""
    if source.reader is None or (source.checksum and not source.content):
        return
    found = fingerprint(_read(path, source.reader))
    if source.content is None:
        raise InputError(f'nothing is on record to verify it by; if you trust it, add content: "{found}"')
    if found != source.content:
        raise InputError(f"it has other figures: its content is {found}, not {source.content}")


def _read(path: Path, reader: Path) -> tuple[StoredCell, ...]:
    text = read_text(path)
    try:
        return _parse(text, reader, read_bytes(reader))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@lru_cache(maxsize=1)
def _parse(text: str, reader: Path, _code: bytes) -> tuple[StoredCell, ...]:
    """Run a reader. Its code is part of the key, so that an edit is seen."""
    try:
        cells = _CELLS.validate_python(list(runpy.run_path(str(reader))["read"](text)))
    except ValidationError as error:
        first = error.errors()[0]
        number, *key = first["loc"]
        problem = printable(f"{'.'.join(map(str, key))}: {first['msg']}")
        raise InputError(f"{reader.name} gives a bad cell, number {number} (from 0): {problem}.") from None
    except Exception as error:
        # A reader is a few lines for one form of file, and meets any other with any exception.
        raise InputError(
            f"{reader.name} cannot read it: {printable(repr(error))}. "
            "Give a file of the form that it reads, or remove `reader`."
        ) from None
    seen = set()
    for cell in cells:
        if (cell.dataset, cell.method) in seen:
            raise InputError(f"{quoted(cell.method)} has two figures on {quoted(cell.dataset)}. Keep one.")
        seen.add((cell.dataset, cell.method))
    if not cells:
        raise InputError(f"{reader.name} finds no figures in it. Check the file.")
    return cells
