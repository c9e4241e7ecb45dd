"""What the `datasets` commands say about the catalogue and about one set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from arpm_bench.data import catalogue
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.describing.facts import facts
from arpm_bench.data.entries import Facts, Upstream
from arpm_bench.data.loading import class_counts, load
from arpm_bench.data.named import entry_of, load_named, usual_task
from arpm_bench.data.remote import upstream
from arpm_bench.data.remote.errors import ContentError
from arpm_bench.data.remote.openml_sets import openml_table
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError, UnavailableError
from arpm_bench.locations import PAPERS


@dataclass(frozen=True)
class Listing:
    name: str
    status: Literal["shipped", "cached", "to download", "generated"]
    measured: dict[str, int]
    """Empty for a set that is still to download."""
    published: Facts


@dataclass(frozen=True)
class Fetched:
    outcome: Literal["ok", "differs", "unavailable"]
    message: str

    @classmethod
    def failure(cls, error: UnavailableError) -> Self:
        return cls("differs" if isinstance(error, ContentError) else "unavailable", str(error))


def listings() -> Iterator[Listing]:
    """List every named set, measured if it is here. Downloads nothing."""
    for name, entry in catalogue.contents().sets.items():
        if entry.table:
            yield Listing(
                name,
                "shipped",
                facts(load_named(Source.model_construct(name=name), entry.task)),
                entry.published,
            )
        elif cached := upstream.read_cached(name):
            yield Listing(name, "cached", facts(cached), entry.published)
        else:
            yield Listing(name, "to download", {}, entry.published)
    for name in filter(catalogue.parity_bits, catalogue.names()):
        yield Listing(name, "generated", facts(load(Source(name=name))), {})


def describe(source: Source, dataset: Dataset) -> dict[str, Any]:
    """Describe a data set in plain values, ready for JSON."""
    about: dict[str, Any] = {"name": dataset.name}
    if entry := entry_of(source):
        addresses = _addresses(entry.upstream, source.catalogue) if entry.upstream else []
        about |= {"title": entry.title, "published": entry.published, "upstream": addresses}
    return about | {
        **facts(dataset),
        "target": dataset.target,
        "classes": class_counts(dataset),
        "features": list(dataset.features),
        "text_features": [dataset.features[index] for index in dataset.levels],
        "missing_values": int(np.isnan(dataset.X).sum()),
        "credit": dataset.credit,
        "oddities": list(dataset.oddities),
        "digest": dataset.digest,
    }


def _addresses(original: Upstream, local: Path | None) -> list[str]:
    if original.openml_task:
        return [f"OpenML task {original.openml_task}"]
    if original.openml:
        return [f"openml:{original.openml}"]
    return [upstream.address(file, catalogue.contents(local)) for file in original.downloads]


def fetch(sources: Sequence[Source]) -> Iterator[Fetched]:
    """Download each set, by default the whole main catalogue. One failure does not stop the rest."""
    chosen = [member for source in sources for member in _members(source)]
    for source in chosen or [Source.model_construct(name=name) for name in catalogue.contents().sets]:
        try:
            yield Fetched("ok", f"{source.name}: {_fetch(source)}")
        except UnavailableError as error:
            yield Fetched.failure(error)


def _members(source: Source) -> list[Source]:
    """List the sets that a source stands for: a suite's, those that a paper's folder defines, or itself."""
    if not source.in_catalogue:
        return [source]
    local = source.catalogue
    if not catalogue.knows(source.name, local) and (local := catalogue.beside(PAPERS / source.name)):
        names = [name for name in catalogue.own_names(local) if name in catalogue.contents(local).sets]
    else:
        catalogue.require(source.name, source.catalogue)
        local = source.catalogue
        names = list(catalogue.expand(source.name, source.catalogue))
    return [source.model_copy(update={"name": name, "catalogue": local}) for name in names]


def _fetch(source: Source) -> str:
    """Download one set, or compare a shipped one with its original, and say what came of it."""
    if source.openml:
        # Any target will do, so that a set with no default one is not refused.
        table, _ = openml_table(source.openml, target="")
        return f"cached, {table.rows} rows"
    dataset = load(source, task=usual_task(source))
    rows = len(dataset.y)
    entry = entry_of(source)
    if entry and not entry.table:
        return f"cached, {rows} rows"
    if not entry or not entry.upstream:
        return "nothing to download"
    # scipy is slow to import, and only this comparison needs it.
    from arpm_bench.data.remote.same_rows import TOLERANCE, unmatched_rows

    def same_rows(theirs: Dataset) -> None:
        if count := unmatched_rows(dataset, theirs):
            raise InputError(f"{count} of the {rows} shipped rows have no match within {TOLERANCE:g}")

    upstream.load_upstream(source.name, source.catalogue, same_rows)
    return f"shipped; upstream holds the same {rows} rows"
