"""Archives that hold many data sets, and must not be downloaded anew for each one that fails."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.readers.archives import is_archive
from arpm_bench.data.readers.opening import read_bytes
from arpm_bench.data.remote import download_cache
from arpm_bench.data.remote.download_cache import Remote
from arpm_bench.data.remote.errors import ContentError
from arpm_bench.errors import InputError, UnavailableError

MEMORY = 60.0
"""Seconds for which an archive is not asked for again."""

# Data sets are loaded one call at a time, so what one call learns about an archive has to outlive it.
_attempts: dict[Remote, tuple[float, UnavailableError | None]] = {}


def from_archive(name: str, remote: Remote, read: Callable[[list[Path]], Dataset], advice: str) -> Dataset:
    """Read one set from the cached archive or, failing that, from a new download.

    An archive that opens is kept even if `read` refuses this set, since its other sets may be sound.
    """
    with suppress(InputError):
        return read([remote.cached])
    until, failure = _attempts.get(remote, (0.0, None))
    if time.monotonic() >= until:
        failure = _download(remote, advice)
        _attempts[remote] = time.monotonic() + MEMORY, failure
    if failure:
        raise type(failure)(f"{name}: {failure}")
    try:
        return read([remote.cached])
    except InputError as error:
        source = download_cache.shown(remote.location)
        cause = str(error).rstrip(".")
        raise ContentError(f"{name}: in {source}, the content is wrong ({cause}). {advice}") from None


def _download(remote: Remote, advice: str) -> UnavailableError | None:
    """Put a new copy of the archive in the cache, or return why that failed."""
    try:
        download_cache.renew(remote.cached.name, [remote], _require_archive, advice)
    except UnavailableError as error:
        return error
    return None


def _require_archive(paths: list[Path]) -> None:
    if not is_archive(read_bytes(paths[0])):
        raise InputError("it is no tar or zip archive")
