"""Files within zip and tar archives, read in memory. Nothing is unpacked onto the disk."""

import bz2
import copy
import posixpath
import tarfile
import zipfile
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import IO, Any, NamedTuple

from arpm_bench.data import limits
from arpm_bench.data.readers.binary import parsing
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import printable, quoted

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
MAX_NAMES_SHOWN = 12
_DOCUMENT_SUFFIXES = (".names", ".info", ".doc", ".docx", ".pdf", ".md", ".html", ".png", ".jpg", ".py", ".r")
_DOCUMENT_NAMES = ("readme", "index", "license", "licence", "copying")


def is_archive(data: bytes) -> bool:
    """Tell a zip or tar archive by its header."""
    return data.startswith(ZIP_STARTS) or data[257:263] == b"ustar\0" or data[257:265] == b"ustar  \0"


class _Member(NamedTuple):
    size: int
    open: Callable[[], Any]


class Archive:
    """The regular files of a zip or tar archive, by name."""

    def __init__(self, data: bytes, origin: str) -> None:
        self.origin = origin
        self._members: dict[str, _Member] = {}
        with parsing(origin, "zip or tar"):
            if data.startswith(ZIP_STARTS):
                zipped = zipfile.ZipFile(BytesIO(data))
                for entry in zipped.infolist():
                    if not entry.is_dir():
                        member = _Member(entry.file_size, partial(_open_zipped, zipped, entry))
                        self._members[_tidy(entry.filename)] = member
            else:
                tar = tarfile.TarFile(fileobj=BytesIO(data))
                for header in filter(tarfile.TarInfo.isfile, tar):
                    self._members[_tidy(header.name)] = _Member(header.size, partial(tar.extractfile, header))

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def only_table(self) -> str:
        """Name the one file that is neither documentation nor something that a desktop left behind."""
        tables = [name for name in self._members if not _is_document(name)]
        if len(tables) == 1:
            return tables[0]
        if not tables:
            raise InputError(f"{self.origin}: the archive holds no table. Check that it is the right one.")
        shown = ", ".join(map(quoted, tables[:MAX_NAMES_SHOWN]))
        rest = f" and {len(tables) - MAX_NAMES_SHOWN} more" if len(tables) > MAX_NAMES_SHOWN else ""
        raise InputError(f"{self.origin}: the archive holds {shown}{rest}. Choose one with `member`.")

    def read(self, member: str) -> bytes:
        """Read one file, if its size is within the limit."""
        entry = self._members.get(_tidy(member))
        if entry is None:
            namesakes = [name for name in self._members if name.endswith(f"/{_tidy(member)}")]
            advice = f"Did you mean {quoted(namesakes[0])}?" if namesakes else suggest(member, self.names)
            raise InputError(
                f"{self.origin}: the archive has no member {quoted(member)}. {printable(advice)}"
            )
        origin = f"{self.origin}/{printable(member)}"
        limits.check_bytes(entry.size, origin)
        with parsing(origin, "archived"), entry.open() as file:
            return limits.read_within_limit(file, origin)


def _open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    """Open a zip's member. `zipfile` expands bzip2 past the declared size, so `bz2` does that instead."""
    if entry.compress_type != zipfile.ZIP_BZIP2:
        return archive.open(entry)
    packed = copy.copy(entry)
    packed.compress_type = zipfile.ZIP_STORED
    packed.file_size = entry.compress_size
    # This is the checksum of the expanded bytes, and bzip2 has its own.
    del packed.CRC
    return bz2.open(archive.open(packed))


def _tidy(name: str) -> str:
    """Spell a path within an archive with forward slashes, and with no ./ or / in front."""
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def _is_document(name: str) -> bool:
    file = posixpath.basename(name).lower()
    hidden = file.startswith(".") or name.startswith("__MACOSX/") or file in ("thumbs.db", "desktop.ini")
    described = file.endswith(_DOCUMENT_SUFFIXES) or ".names." in file
    return hidden or described or file.removesuffix(".txt") in _DOCUMENT_NAMES
