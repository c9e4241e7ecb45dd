"""Downloading data sets and published tables ahead of a run."""

from collections.abc import Iterator, Sequence

from arpm_bench.config.downloaded_tables import downloaded_tables
from arpm_bench.data.describing import inventory
from arpm_bench.data.describing.inventory import Fetched
from arpm_bench.data.source import source_from_flags
from arpm_bench.errors import UnavailableError
from arpm_bench.published.stored import table_file


def fetch_named(names: Sequence[str]) -> Iterator[Fetched]:
    """Download sets, suites or a paper's files, by default the whole main catalogue."""
    tables = {name: table for name, table in downloaded_tables().items() if name in names}
    # delgado2014/all has the sets of its folder.
    folders = [name.partition("/")[0] if name in tables else name for name in names]
    sources = [source_from_flags({"name": name}) for name in folders]
    for name, table in tables.items():
        try:
            table_file(table)
            yield Fetched("ok", f"{name}: the published table is cached")
        except UnavailableError as error:
            yield Fetched.failure(error)
    yield from inventory.fetch(sources)
