"""The papers that ship: what each table needs, and how its reference run came out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from arpm_bench.config.extends import bundled_names, find_config, read_chain
from arpm_bench.config.yaml_file import read_document
from arpm_bench.data import catalogue
from arpm_bench.data.source import Source
from arpm_bench.locations import CONFIGS, PAPERS
from arpm_bench.text import plural
from arpm_bench.user_code.modules import gather, is_reserved

SUMMARY = CONFIGS / "reference-summary.json"
"""Written by `make docs`, because the reference results themselves do not ship."""


class Tally(BaseModel, frozen=True):
    """The counts of one reference run."""

    published_cells: int
    """The published figures that the config covers."""
    cells: int
    """Those of them that the run was compared with."""
    exact: int | None
    """Cells that round to the printed figure. Runs of version 0.1 do not say."""
    reproduced: int
    """Cells whose verdict is match or close."""
    differing: int
    cpu_seconds: int

    @property
    def counts(self) -> list[str]:
        """The cells compared (and of how many, if some were left out), exact, reproduced and differing."""
        if not self.cells:
            return ["-"] * 4
        whole = "" if self.cells == self.published_cells else f" of {self.published_cells}"
        exact = "-" if self.exact is None else str(self.exact)
        return [f"{self.cells}{whole}", exact, str(self.reproduced), str(self.differing)]

    @property
    def time(self) -> str:
        """The processor time of the fits, rounded."""
        return f"{self.cpu_seconds} s" if self.cpu_seconds < 120 else f"{self.cpu_seconds / 60:.0f} min"


class Paper(BaseModel, frozen=True):
    """One table of a paper."""

    name: str
    title: str
    source: str | None
    """Where the published figures come from, and how directly."""
    downloads: int
    """The data sets that do not ship."""
    packages: list[str]
    """What its optional methods need."""
    reference: Tally | None

    @property
    def needs(self) -> str:
        """What a full run needs beyond the installation, in a few words."""
        if not self.downloads:
            return ", ".join(self.packages)
        downloads = f"{self.downloads} {plural('set', self.downloads)} to download"
        return ", ".join([downloads, *self.packages])


TALLIES = TypeAdapter(dict[str, Tally])


def folder_tables() -> list[str]:
    """List the tables that are in a paper's folder, by the names that run them."""
    return [name for name in bundled_names() if find_config(name).is_relative_to(PAPERS)]


def paper_names() -> list[str]:
    """List the library: each top-level config with a published table and claims, then the folders."""
    own_keys = {path.stem: read_document(path).values.keys() for path in sorted(CONFIGS.glob("*.yaml"))}
    whole = [name for name, keys in own_keys.items() if {"published", "claims"} <= keys]
    return [*whole, *folder_tables()]


def papers() -> list[Paper]:
    """Describe every table of the library. Loads no data and imports no estimator."""
    tallies = TALLIES.validate_json(SUMMARY.read_bytes()) if SUMMARY.is_file() else {}
    return [describe(name, tallies.get(name)) for name in paper_names()]


def describe(name: str, reference: Tally | None) -> Paper:
    """Describe one table from its config."""
    config = read_chain(find_config(name))[-1]
    values = config.merged.values
    return Paper(
        name=name,
        title=values.get("title") or name,
        source=(values.get("published") or {}).get("source"),
        downloads=sum(_downloads(entry, config.folder) for entry in values.get("datasets") or ()),
        packages=_optional_packages(values.get("methods") or {}, config.folder),
        reference=reference,
    )


def _downloads(entry: Any, folder: Path) -> int:
    """Count the data sets that an entry of `datasets` has to download."""
    if isinstance(entry, Mapping):
        entry = {key: value for key, value in entry.items() if key in Source.model_fields}
    source = Source.model_validate(entry, context={"folder": folder})
    if not source.in_catalogue:
        return int(any([source.url, source.openml, source.openml_task]))
    sets = catalogue.contents(source.catalogue).sets
    members = catalogue.expand(source.name, source.catalogue)
    return sum(name in sets and sets[name].table is None for name in members)


def _optional_packages(methods: Mapping[str, Any], folder: Path) -> list[str]:
    """List the further modules that optional methods import, also through the folder's files."""
    optional = [entry for entry in methods.values() if isinstance(entry, Mapping) and entry.get("optional")]
    named = {entry["estimator"].partition(".")[0] for entry in optional}
    code = gather(folder, named)
    outside = (named | code.imports) - code.modules
    return sorted(module for module in outside if not is_reserved(module))
