"""Files as bytes and as text, whether they are plain, compressed or within an archive."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

from arpm_bench.data import limits
from arpm_bench.data.readers.archives import Archive, is_archive
from arpm_bench.data.readers.decoding import as_text, to_utf8
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import quoted

_COMPRESSIONS: dict[bytes, Callable[[BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}


class NoArchiveError(InputError):
    """A member was asked of a plain file."""


def read_text(path: Path, encoding: str | None = None, member: str | None = None) -> str:
    """Read a file's text, with no byte order mark and with \\n for every kind of line end."""
    return decode(read_bytes(path, member), str(path / (member or "")), encoding)


def decode(data: bytes, origin: str, encoding: str | None = None) -> str:
    """Turn a file's content into such text."""
    return as_text(to_utf8(data, origin, encoding))


def read_bytes(path: Path, member: str | None = None) -> bytes:
    """Read a file, or a member of an archive, decompressed if it is gzip, bz2 or xz, whatever its name.

    A path may also lead through an archive, as in all.zip/inner/d.data.
    """
    try:
        if member is None:
            path, member = split_at_file(path)
        status = path.stat()
        limits.check_bytes(status.st_size, str(path))
        if member is None:
            return decompressed(_content(path), str(path))
        archive = _archive(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path}: no such file. {_nearest_file(path)}") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Name a file in it.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{path}: {cause}. Check the path and its permissions.") from None
    if archive is None:
        raise NoArchiveError(
            f"{path}: this is no zip or tar archive, to take {quoted(member)} from. Name the file alone."
        )
    return decompressed(archive.read(member), f"{path}/{member}")


def decompressed(data: bytes, origin: str) -> bytes:
    """Expand gzip, bz2 or xz within the size limit. Other bytes stay as they are."""
    for magic, opener in _COMPRESSIONS.items():
        if re.match(magic, data):
            try:
                return limits.read_within_limit(opener(BytesIO(data)), origin)
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise InputError(
                    f"{origin}: the compressed file is damaged ({error}). Copy it again."
                ) from None
    return data


def split_at_file(path: Path) -> tuple[Path, str | None]:
    """Split a path that leads through a file into that file and the rest."""
    file = next(filter(os.path.isfile, path.parents), None)
    return (file, path.relative_to(file).as_posix()) if file else (path, None)


def _content(path: Path) -> bytes:
    if path.is_file():
        return path.read_bytes()
    # A pipe or a device tells no size.
    with path.open("rb") as file:
        return limits.read_within_limit(file, str(path))


@lru_cache(maxsize=1)
def _archive(path: Path, version: tuple[int, ...]) -> Archive | None:
    """Open an archive, and keep it while its `version` lasts: one run may read hundreds of its members."""
    data = decompressed(_content(path), str(path))
    return Archive(data, str(path)) if is_archive(data) else None


def _nearest_file(path: Path) -> str:
    offer = suggest(path.name, (sibling.name for sibling in path.parent.glob("*")))
    return offer if offer.endswith("?") else "Check the path."
