"""Where a figure goes, and writing it there."""

import io
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from arpm_bench.errors import InputError
from arpm_bench.report.plots.style import NO_METADATA, house_style

_DPI = 150
_OTHER_IMAGES = (".eps", ".gif", ".jpeg", ".jpg", ".pgf", ".ps", ".tif", ".tiff", ".webp")


def destinations(out: Path, name: str) -> list[Path]:
    """`out` if it names an image, else NAME.pdf and NAME.png in it. Refuses a bad place before any work."""
    if out.suffix.lower() in _OTHER_IMAGES:
        raise InputError(f"{out}: cannot write {out.suffix} files. End --out in .pdf, .svg or .png.")
    stem = "".join(letter if letter.isalnum() or letter in "-_" else "-" for letter in name)[:100]
    paths = [out] if _format(out) in NO_METADATA else [out / f"{stem}.{kind}" for kind in ("pdf", "png")]
    nearest = next(path for path in paths[0].absolute().parents if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK) or any(path.is_dir() for path in paths):
        raise InputError(f"{out}: cannot write a figure there. Give --out another file or folder.")
    return paths


def save(build: Callable[[], Figure], paths: Sequence[Path]) -> None:
    """Each file appears whole or not at all."""
    with house_style():
        figure = build()
        for path in paths:
            image = io.BytesIO()
            figure.savefig(image, format=_format(path), dpi=_DPI, metadata=NO_METADATA[_format(path)])
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as staging:
                (Path(staging) / path.name).write_bytes(image.getvalue())
                (Path(staging) / path.name).replace(path)


def _format(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
