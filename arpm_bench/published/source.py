"""The keys of `published` that say where the table is, in a file or a verified download, and whose it is."""

from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from arpm_bench.config_model import ConfigModel, FilePath, Name
from arpm_bench.data.entries import MirrorPath
from arpm_bench.data.source import Checksum, Url


class Benchmark(ConfigModel):
    """What `rank` says of a published table."""

    name: Name | None = None
    """As in "16 of NAME's 51 tasks". By default the config's name."""
    caveat: str = ""
    """A sentence on why the published figures may be hard to compare with a new method's."""
    well_known: tuple[Name, ...] = ()
    """The columns to name as the nearest rivals. By default any."""


class TableSource(ConfigModel):
    """Where a published table is."""

    path: FilePath | None = None
    """CSV, Markdown, LaTeX, PDF, HTML, xlsx, Weka's output, or text copied from a PDF. It wins over `url`."""
    url: Url | None = None
    """The address of the table, which is downloaded once. Needs `checksum` or `content`."""
    checksum: Checksum | None = None
    """Of the download, as sha256:DIGITS."""
    content: Name | None = None
    """With `reader`, in place of `checksum`: the fingerprint of the figures, however the file spells them."""
    mirror: MirrorPath | None = None
    """The download's path under ARPM_BENCH_MIRROR, such as site/results.csv."""
    reader: FilePath | None = None
    """A Python file whose read(text) yields a mapping with dataset, method and figure for each cell."""
    benchmark: Benchmark = Benchmark()
    """Words for the output of `rank`: the benchmark's name, a caveat, and its well-known methods."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str | Path) else value

    @model_validator(mode="after")
    def _located(self) -> Self:
        if self.path is None and self.url is None:
            raise ValueError("a published table needs `path` or `url`")
        if self.content and self.reader is None:
            raise ValueError("`content` goes with `reader`; for a plain table, give `checksum`")
        if self.path is None and not (self.checksum or self.reader):
            raise ValueError("a url needs its checksum, as `checksum: sha256:DIGITS`")
        return self
