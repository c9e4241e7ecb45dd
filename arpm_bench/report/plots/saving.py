"""Where a plot goes, and writing it there."""

import io
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from arpm_bench.errors import InputError
from arpm_bench.report.plots.style import NO_METADATA, house_style
from arpm_bench.writing import IMAGES, require_replaceable

_DPI = 150
_OTHER_IMAGES = (".eps", ".gif", ".jpeg", ".jpg", ".pgf", ".ps", ".tif", ".tiff", ".webp")


def destinations(out: Path, name: str, reads: Sequence[Path] = (), option: str = "--out") -> list[Path]:
    """Name the files of a plot: `out` if it names an image, else NAME.pdf and NAME.png in it.

    This refuses a bad place before any work. `reads` are the files that the command reads, and `option` is
    the one that gave `out`.
    """
    if out.suffix.lower() in _OTHER_IMAGES:
        raise InputError(f"{out}: cannot write {out.suffix} files. End {option} in .pdf, .svg or .png.")
    stem = "".join(letter if letter.isalnum() or letter in "-_" else "-" for letter in name)[:100]
    paths = [out] if _format(out) in NO_METADATA else [out / f"{stem}.{kind}" for kind in ("pdf", "png")]
    nearest = next(path for path in paths[0].absolute().parents if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK) or any(path.is_dir() for path in paths):
        raise InputError(f"{out}: cannot write a figure there. Give {option} another file or folder.")
    for path in paths:
        require_replaceable(path, IMAGES[path.suffix.lower()], reads, option)
    return paths


def save(build: Callable[[], Figure], paths: Sequence[Path]) -> None:
    """Build a plot in the house style, and write it in the format of each path."""
    with house_style():
        figure = build()
        for path in paths:
            image = io.BytesIO()
            figure.savefig(image, format=_format(path), dpi=_DPI, metadata=NO_METADATA[_format(path)])
            write_whole(path, image.getvalue())


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that it appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as staging:
        staged = Path(staging) / path.name
        staged.write_bytes(content)
        staged.replace(path)


def _format(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
