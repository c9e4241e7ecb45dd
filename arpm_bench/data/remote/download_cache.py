"""Get files into the cache: verified, and whole or not at all."""

import hashlib
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from arpm_bench.data.readers.binary import open_zip, parsing
from arpm_bench.data.remote.errors import ContentError, TransferError
from arpm_bench.errors import InputError, UnavailableError
from arpm_bench.locations import cache_folder

log = logging.getLogger(__name__)
T = TypeVar("T")
_SCRATCH = ".partial-"


class _ChecksumError(InputError, ValueError):
    """A file has other bytes than expected. As a ValueError, it makes a download start again."""


@dataclass(frozen=True)
class Remote:
    """A file to get, and its place in the cache."""

    location: str | Path
    """An address, or a file in a mirror folder."""
    cached: Path
    checksum: str | None = None
    """As ALGORITHM:DIGITS."""
    zipped: bool = False
    """The location is an archive that holds a file of the cached name."""


def downloads_folder() -> Path:
    """Return the folder of the downloads. It is laid out like a mirror, so a copy of it serves as one."""
    return cache_folder() / "downloads"


def mirrored(relative: str) -> str | Path | None:
    """Return where `ARPM_BENCH_MIRROR` has a file, if it is set."""
    mirror = os.environ.get("ARPM_BENCH_MIRROR")
    if not mirror:
        return None
    if re.match("(?i)https?://", mirror):
        return f"{mirror.rstrip('/')}/{quote(relative)}"
    folder = url2pathname(urlsplit(mirror).path) if mirror.startswith("file://") else mirror
    return Path(folder).expanduser() / relative


def remote_of(url: str, checksum: str | None) -> Remote:
    """Give a user's address its place in the cache, under the name that the file has there."""
    last_part = unquote(urlsplit(url).path).rpartition("/")[2]
    file = re.sub(r"[^\w.-]", "_", last_part)[-80:].lstrip(".") or "data"
    digits = checksum.partition(":")[2] if checksum else hashlib.sha256(url.encode()).hexdigest()
    return Remote(url, downloads_folder() / "url" / digits[:32] / file, checksum)


def shown(location: str | Path) -> str:
    """Return an address without its password and its query, which may hold a token."""
    if isinstance(location, Path):
        return str(location)
    return re.sub(r"(?<=://)[^/]*@", "", location).partition("?")[0]


def obtain(name: str, remotes: Sequence[Remote], read: Callable[[list[Path]], T], advice: str) -> T:
    """Read files from the cache, after downloading them if they are absent or damaged.

    `read` raises InputError for content that is wrong. Only what it accepts enters the cache, and a
    failure leaves the cache as it was.
    """
    cached = [remote.cached for remote in remotes]
    damage = ""
    if all(path.is_file() for path in cached):
        try:
            for remote in remotes:
                _verify(remote.cached, remote.checksum)
            return read(cached)
        except InputError:
            damage = f"The cached {' or '.join(map(str, cached))} is damaged. "
            log.warning("%s: %sGetting it again.", name, damage)
    return renew(name, remotes, read, damage + advice)


def renew(name: str, remotes: Sequence[Remote], read: Callable[[list[Path]], T], advice: str) -> T:
    """Download files and read them, whatever the cache holds. They replace it only if `read` accepts them."""
    source = " and ".join(shown(remote.location) for remote in remotes)
    try:
        result = _fetch(remotes, read)
    except TransferError as error:
        raise UnavailableError(f"{name}: cannot get {source}: {error}. {advice}") from None
    except InputError as error:
        # The scratch folder is gone, and would mean nothing in a message.
        cause = re.sub(re.escape(str(cache_folder() / _SCRATCH)) + r"\w+.\d+.", "", str(error)).rstrip(".")
        message = f"{name}: cannot get {source}: the content is wrong ({cause}). {advice}"
        raise ContentError(message) from None
    log.info("%s: fetched %s", name, source)
    return result


def _fetch(remotes: Sequence[Remote], read: Callable[[list[Path]], T]) -> T:
    """Get the files into a scratch folder, read them there, and only then move them into the cache."""
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=cache_folder()) as scratch:
        paths = [Path(scratch, str(index), remote.cached.name) for index, remote in enumerate(remotes)]
        for remote, path in zip(remotes, paths, strict=True):
            transfer(remote.location, path, None if remote.zipped else remote.checksum)
            if remote.zipped:
                _unzip(path)
                _verify(path, remote.checksum)
        result = read(paths)
        for remote, path in zip(remotes, paths, strict=True):
            remote.cached.parent.mkdir(parents=True, exist_ok=True)
            path.replace(remote.cached)
    return result


def transfer(location: str | Path, destination: Path, checksum: str | None = None) -> None:
    """Copy or download a file, and compare it with its checksum if it has one."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(location, str):
        # pooch and requests are slow to import, and a cached set needs neither.
        from arpm_bench.data.remote.http_download import download

        download(location, destination, lambda path: _verify(path, checksum))
    elif location.is_file():
        _verify(location, checksum)
        shutil.copyfile(location, destination)
    else:
        raise TransferError("the mirror has no such file")


def checksum_of(path: Path, algorithm: str = "sha256") -> str:
    """Hash a file, as ALGORITHM:DIGITS."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return f"{algorithm}:{digest.hexdigest()}"


def _verify(path: Path, checksum: str | None) -> None:
    """Refuse a file that does not have the checksum, and name the likely cause."""
    if checksum and (found := checksum_of(path, checksum.partition(":")[0])) != checksum:
        with path.open("rb") as file:
            is_page = file.read(200).lstrip().startswith(b"<")
        cause = "the server sent a web page" if is_page else "the file has changed or was cut short"
        raise _ChecksumError(f"expected the checksum {checksum}, got {found}; {cause}")


def _unzip(path: Path) -> None:
    """Replace a zip archive with its member of the same name."""
    with parsing(path.name, "zip"):
        content = open_zip(path.read_bytes(), path.name).read(path.name)
    path.write_bytes(content)
