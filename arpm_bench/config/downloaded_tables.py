"""The configs of the library whose published table is a download."""

from arpm_bench.config.extends import find_config, read_chain
from arpm_bench.config.library import folder_tables
from arpm_bench.published.source import TableSource


def downloaded_tables() -> dict[str, TableSource]:
    """Give where each such table is, by the name of its config. Downloads nothing."""
    tables = {}
    for name in folder_tables():
        published = read_chain(find_config(name))[-1].merged.values.get("published") or {}
        if published.get("url"):
            tables[name] = TableSource(**{key: published.get(key) for key in TableSource.model_fields})
    return tables
