"""What can be told of a data set before it is read: its rows, and whether it needs a download."""

from pathlib import Path

from arpm_bench.data.catalogue import parity_bits
from arpm_bench.data.named import entry_of
from arpm_bench.data.remote import download_cache, openml_sets, openml_tasks
from arpm_bench.data.source import Source


def known_rows(source: Source) -> int | None:
    """Return the number of rows that the catalogue or `expect` gives, if either does."""
    entry = entry_of(source)
    if entry is None and source.in_catalogue and (bits := parity_bits(source.name)):
        return 1 << bits
    return source.expect.get("N") or (entry.shape.get("N") if entry else None)


def needs_download(source: Source) -> bool:
    """Tell whether the cache lacks a file that the source is read from."""
    return not all(path.is_file() for path in _cached_files(source))


def _cached_files(source: Source) -> list[Path]:
    folder = download_cache.downloads_folder()
    entry = entry_of(source)
    upstream = entry.upstream if entry and not entry.table else None
    if task := (upstream or source).openml_task:
        return [folder / f"openml/task/{task}" / openml_tasks.SPLITS]
    if identifier := (upstream or source).openml:
        return [folder / f"openml/{identifier}" / openml_sets.DATA]
    if upstream:
        return [folder / file for file in upstream.downloads]
    return [remote.cached for remote in map(download_cache.remote_of, source.url or (), source.checksum)]
