"""A catalogue set, built from the files of its original site."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import numpy as np

from arpm_bench.data import catalogue
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.describing.facts import shape
from arpm_bench.data.entries import Catalogue, CatalogueEntry, Upstream
from arpm_bench.data.remote import download_cache
from arpm_bench.data.remote.download_cache import Remote
from arpm_bench.data.remote.errors import ContentError, TransferError
from arpm_bench.data.remote.openml_sets import openml_table
from arpm_bench.data.remote.openml_tasks import openml_task
from arpm_bench.data.remote.recipes import DatasetRecipe
from arpm_bench.data.remote.shared_archives import from_archive
from arpm_bench.data.split import Split
from arpm_bench.data.table import Columns
from arpm_bench.errors import InputError, UnavailableError


def load_upstream(name: str, local: Path | None, check: Callable[[Dataset], None] | None = None) -> Dataset:
    """Build a set from its original files. `check` raises InputError to refuse the table."""
    recipe = DatasetRecipe.of(name, local)
    upstream = recipe.upstream

    def accepted(dataset: Dataset) -> Dataset:
        _verify(dataset, recipe)
        if check:
            check(dataset)
        return dataset

    if not upstream.files:
        table, splits = _from_openml(recipe)
        try:
            return accepted(recipe.build(table, splits))
        except InputError as error:
            raise ContentError(f"{name}: OpenML's copy has other content ({error}).") from None
    command = "again" if local else f"`arpm-bench datasets fetch {name}`"
    advice = (
        f"Run {command} with a connection, or set ARPM_BENCH_MIRROR to a folder or URL that holds "
        f"{' and '.join(upstream.downloads)}."
    )
    remotes = _remotes(upstream, catalogue.contents(local))

    def read(paths: list[Path]) -> Dataset:
        return accepted(recipe.read(paths))

    if upstream.archive:
        return from_archive(name, remotes[0], read, advice)
    return download_cache.obtain(name, remotes, read, advice)


def _from_openml(recipe: DatasetRecipe) -> tuple[Columns, tuple[Split, ...]]:
    """Get the table of an OpenML set or task, and a task's splits."""
    upstream = recipe.upstream
    if upstream.openml is not None:
        return openml_table(upstream.openml, upstream.target)[0], ()
    assert upstream.openml_task is not None
    try:
        table, _, splits, _ = openml_task(upstream.openml_task, recipe.entry.task)
    except UnavailableError as error:
        if not isinstance(cause := error.__context__, TransferError):
            raise
        # With no id in it, the sets that fail for one cause are reported in one line.
        raise UnavailableError(
            f"{recipe.name}: cannot get it from OpenML: {cause}. Run again with a connection, or set "
            "ARPM_BENCH_MIRROR to a copy of what `arpm-bench datasets fetch` downloads elsewhere."
        ) from None
    return table, splits


def read_cached(name: str) -> Dataset | None:
    """Return a set that does not ship, if the cache has a sound copy. Makes no request."""
    recipe = DatasetRecipe.of(name, None)
    try:
        dataset = recipe.read(
            [download_cache.downloads_folder() / file for file in recipe.upstream.downloads]
        )
        _verify(dataset, recipe)
    except InputError:
        return None
    return dataset


def address(file: str, contents: Catalogue) -> str:
    """Return where the original site has a file of the mirror."""
    if file in contents.archives:
        return contents.archives[file]
    site, _, rest = file.partition("/")
    if f"{site}/" not in contents.sites:
        raise InputError(
            f'no site is known for "{file}". Add `{site}/: ADDRESS` under `sites` in datasets.yaml.'
        )
    return f"{contents.sites[f'{site}/'].rstrip('/')}/{quote(rest, safe='/()')}"


def fingerprint(dataset: Dataset, ordered: bool = False) -> str:
    """Hash the rows and the given splits, however a file spells its numbers.

    The order of the rows counts only if asked for, or if splits refer to it.
    """
    template = "%.5g," * dataset.X.shape[1] + ("%s" if dataset.classes else "%.5g")
    targets = np.take(dataset.classes, dataset.y) if dataset.classes else dataset.y + 0.0
    pairs = zip((dataset.X + 0.0).tolist(), targets.tolist(), strict=True)
    rows = [template % (*row, target) for row, target in pairs]
    splits = [
        f"{np.sort(split.train).tolist()}{np.sort(split.test).tolist()}"
        for split in (*dataset.splits, *dataset.tuning_splits)
    ]
    levels = [",".join(names) for _, names in sorted(dataset.levels.items())]
    lines = [*(rows if ordered or splits else sorted(rows)), *levels, *splits]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:32]


def require_shape(dataset: Dataset, entry: CatalogueEntry) -> None:
    """Refuse a table whose N, d or K is not what its entry records."""
    found = shape(dataset)
    for fact, expected in entry.shape.items():
        if found[fact] != expected:
            raise InputError(f"{fact} is {found[fact]}, not {expected}")
    if entry.kind not in (None, dataset.kind):
        raise InputError(f"it is {dataset.kind}, not {entry.kind}")


def _remotes(upstream: Upstream, contents: Catalogue) -> list[Remote]:
    """Locate each file: in the mirror if one is set, else at its site."""
    checksums = {
        file: f"sha256:{digits}" for file, digits in zip(upstream.files, upstream.sha256, strict=False)
    }
    remotes = []
    for file in upstream.downloads:
        mirror = download_cache.mirrored(file)
        cached = download_cache.downloads_folder() / file
        zipped = mirror is None and file in contents.archives
        remotes.append(Remote(mirror or address(file, contents), cached, checksums.get(file), zipped))
    return remotes


def _verify(dataset: Dataset, recipe: DatasetRecipe) -> None:
    """Refuse a table whose shape or values are not those that the catalogue records."""
    entry, upstream = recipe.entry, recipe.upstream
    require_shape(dataset, entry)
    pinned_by_bytes = len(upstream.sha256) == len(upstream.all_files)
    if upstream.content is None and (pinned_by_bytes or entry.table):
        return
    found = fingerprint(dataset, ordered=entry.test_rows is not None)
    if upstream.content is None:
        raise InputError(f'nothing is on record to verify it by; if you trust it, add content: "{found}"')
    if found != upstream.content:
        raise InputError(f"it has the right shape, but other values: its content is {found}")
