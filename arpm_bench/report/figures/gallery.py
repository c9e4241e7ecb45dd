"""Figures for a page: taken from the earlier report where they are unchanged, and else drawn."""

import contextlib
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arpm_bench.report.figures.charts import Plan

_EMBEDDED = re.compile(r"<!--(\w{16}) (\w{16})-->(<svg.*?</svg>)", re.DOTALL)


@dataclass(frozen=True)
class Picture:
    plan: Plan
    markup: str
    """The <svg> element, after a comment by which a later run knows it."""
    pdf: bytes

    @property
    def path(self) -> str:
        return _path(self.plan)


class Gallery:
    def __init__(self, earlier: Path | None) -> None:
        self.pictures: list[Picture] = []
        self._earlier = earlier
        self._code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
        page = self._read("report.html").decode(errors="replace")
        self._embedded = {stamp: (seal, svg) for stamp, seal, svg in _EMBEDDED.findall(page)}

    def add(self, plans: Sequence[Plan]) -> list[Picture]:
        pictures = [self._picture(plan) for plan in plans]
        self.pictures += pictures
        return pictures

    def _picture(self, plan: Plan) -> Picture:
        stamp = _digest(self._code, plan.name.encode(), ascii(plan.chart).encode())
        seal, svg = self._embedded.get(stamp, ("", ""))
        pdf = self._read(_path(plan))
        if seal != _digest(svg.encode(), pdf):
            # Importing matplotlib alone takes longer than the rest of a cached run's report.
            from arpm_bench.report.figures.drawing import draw

            svg, pdf = draw(plan.chart, stamp)
        return Picture(plan, f"<!--{stamp} {_digest(svg.encode(), pdf)}-->{svg}", pdf)

    def _read(self, name: str) -> bytes:
        with contextlib.suppress(OSError):
            return (self._earlier / name).read_bytes() if self._earlier else b""
        return b""


def _path(plan: Plan) -> str:
    return f"figures/{plan.name}.pdf"


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
