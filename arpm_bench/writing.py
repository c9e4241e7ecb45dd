"""The one rule for what a command may replace: no file that it reads, and none of another kind.

Every command that writes asks `require_replaceable` before it starts its work.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from arpm_bench.errors import InputError

_OPENING_BYTES = 1000


@dataclass(frozen=True)
class FileKind:
    """A kind of file that we write."""

    title: str
    """As a sentence has it."""
    opening: bytes
    """A regular expression for the first bytes of such a file."""
    foreign: bytes = b""
    """A file that holds these bytes anywhere is somebody else's."""


JUNIT = FileKind("JUnit XML", rb"(?s)(<\?xml.*?\?>)?\s*<testsuite")
LATEX = FileKind("a LaTeX table that arpm-bench wrote", rb"% Needs \\usepackage")
LEADERBOARD = FileKind("a leaderboard", rb"method,source,elo,")
JSON_SCHEMA = FileKind("a JSON Schema", rb'\{\s*"\$schema"')
IMAGES = {
    # These bytes tell a plot from the paper that a table was read from.
    ".pdf": FileKind("a PDF that matplotlib wrote", rb"%PDF-1\.\d\n%\xac\xdc \xab\xba"),
    ".png": FileKind("a PNG image", rb"\x89PNG"),
    ".svg": FileKind("an SVG image", rb"(?s).*?<svg"),
}
OUR_PLOTS = {
    # matplotlib signs a plot with its version, unless it is told not to, as it is for ours.
    suffix: FileKind("a plot that arpm-bench wrote", kind.opening, foreign=b"Matplotlib v")
    for suffix, kind in IMAGES.items()
}
"""For a file whose name we choose. One that the user names may be any of `IMAGES`."""


def require_replaceable(
    path: Path, kind: FileKind, reads: Iterable[Path] = (), option: str = "--out"
) -> None:
    """Refuse to write a file of this kind at `path`, if that would lose something.

    `reads` are the files that the command reads, and `option` is the one that named the place.
    """
    require_unread(path, reads, option)
    if not path.is_file():
        return
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if not opening:
        return
    if not re.match(kind.opening, opening) or (kind.foreign and kind.foreign in path.read_bytes()):
        raise InputError(
            f"{path}: this file is not {kind.title}, so it will not be replaced. "
            f"Move it away, or give {option} another place."
        )


def require_unread(place: Path, reads: Iterable[Path], option: str = "--out") -> None:
    """Refuse a file or folder that is one of `reads` or holds one, under whatever name or link."""
    if not place.exists():
        return
    for read in filter(Path.exists, reads):
        if any(place.samefile(other) for other in (read, *read.resolve().parents)):
            raise InputError(
                f"{read}: the command reads this, and writing to {place} would replace it. "
                f"Give {option} another place."
            )
