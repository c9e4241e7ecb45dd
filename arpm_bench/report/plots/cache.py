"""Drawn charts, kept in the cache folder: importing matplotlib takes longer than a cached run's report."""

import contextlib
import hashlib
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arpm_bench.errors import InputError
from arpm_bench.locations import cache_folder
from arpm_bench.report.plots.charts import CaptionedChart

# A report needs only its results folder, so no fault of the cache may stop it.
_CACHE_FAULTS = (InputError, OSError, KeyError, EOFError, zipfile.BadZipFile)


@dataclass(frozen=True)
class Picture:
    """A drawn chart."""

    path: str
    """Of the PDF file, within the results folder."""
    caption: str
    svg: str
    pdf: bytes


def picture_of(captioned: CaptionedChart) -> Picture:
    """Draw a chart, unless the cache has it."""
    key = hashlib.sha256(_drawing_code() + ascii((captioned.name, captioned.chart)).encode()).hexdigest()[:32]
    try:
        with zipfile.ZipFile(_path(key)) as archive:
            svg, pdf = archive.read("svg").decode(), archive.read("pdf")
    except _CACHE_FAULTS:
        from arpm_bench.report.plots.drawing import draw

        svg, pdf = draw(captioned.chart, key)
        with contextlib.suppress(*_CACHE_FAULTS):
            _store(_path(key), svg, pdf)
    return Picture(f"figures/{captioned.name}.pdf", captioned.caption, svg, pdf)


@cache
def _drawing_code() -> bytes:
    return b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))


def _path(key: str) -> Path:
    return cache_folder() / "figures" / f"{key}.zip"


def _store(path: Path, svg: str, pdf: bytes) -> None:
    """Write both forms as one archive, whose checksums reveal damage."""
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("svg", svg)
        archive.writestr("pdf", pdf)
