"""From a config's entry to a data set."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from arpm_bench.data.assembly.building import assemble
from arpm_bench.data.columns.oddities import find_oddities
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.describing.facts import facts, shape
from arpm_bench.data.from_python.generators import generate
from arpm_bench.data.named import load_named, task_of
from arpm_bench.data.readers.formats import read_columns
from arpm_bench.data.remote import download_cache
from arpm_bench.data.remote.openml_sets import openml_table
from arpm_bench.data.remote.openml_tasks import openml_task
from arpm_bench.data.source import Source
from arpm_bench.data.split import Split
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import printable, quoted

log = logging.getLogger(__name__)

MAX_WARNINGS = 20
MAX_CLASSES_SHOWN = 12


def load(source: Source, *, task: str = "classification", repeats: int = 1, seed: int = 0) -> Dataset:
    """Read, download or generate a data set, and check it against `expect`.

    The source's own task comes before `task`, which may be "mixed". `repeats` and `seed` are for generators.
    Raises UnavailableError for a set that cannot be downloaded, and InputError for bad input.
    """
    task = task_of(source, task) or "mixed"
    if task == "regression" and (source.classes or source.positive is not None):
        key = "classes" if source.classes else "positive"
        raise InputError(
            f"{source.name}: `{key}` is for classification, but the task is regression. Remove it."
        )
    if source.in_catalogue:
        dataset = load_named(source, task)
    elif source.generator:
        dataset = generate(source, source.generator, task, repeats, seed)
    elif source.X is not None:
        dataset = _from_python(source, source.X.value, task)
    else:
        dataset = _from_files(source, task)
    _check_facts(dataset, source)
    if source.positive is None:
        return dataset
    if (positive := dataset.class_index(source.positive)) is None:
        wanted = quoted(source.positive)
        advice = printable(suggest(source.positive, dataset.classes))
        raise InputError(f"{dataset.name}: `positive` names {wanted}, which is no class. {advice}")
    return replace(dataset, positive=positive)


def _check_facts(dataset: Dataset, source: Source) -> None:
    measured = facts(dataset) if "M" in source.expect else shape(dataset)
    for fact, expected in source.expect.items():
        if measured[fact] != expected:
            raise InputError(
                f"{source.name}: {fact} is {measured[fact]}, but `expect` says {expected}. "
                "Check that this is the data set you mean, or correct `expect`."
            )


def class_counts(dataset: Dataset) -> dict[str, int]:
    """Count the rows of each class. A regression has none."""
    return dict(zip(dataset.classes, np.bincount(dataset.y).tolist(), strict=True)) if dataset.classes else {}


def summarise_target(dataset: Dataset) -> str:
    """List the first classes, each with its number of rows; or give the range of a regression's values."""
    if not dataset.classes:
        y = dataset.y
        return f"values from {y.min():g} to {y.max():g}, with mean {y.mean():.4g} and sd {y.std():.4g}"
    counts = [f"{quoted(name)} {count}" for name, count in class_counts(dataset).items()]
    rest = len(counts) - MAX_CLASSES_SHOWN
    return ", ".join(counts[:MAX_CLASSES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")


def _from_python(source: Source, X: Any, task: str) -> Dataset:
    # pandas is slow to import, and the shipped sets do without it.
    from arpm_bench.data.from_python.frames import from_python

    dataset = from_python(source, X, source.target if source.y is None else source.y.value, task)
    # Oddities are looked for in the numbers, which hold nothing of a column that cannot be prepared.
    return dataset if dataset.unencodable else _inspected(dataset)


def _from_files(source: Source, task: str) -> Dataset:
    """Load a file, a URL, or an OpenML set or task."""
    splits: tuple[Split, ...] = ()
    if source.openml_task is not None:
        table, credit, splits, task = openml_task(source.openml_task, task)
    elif source.openml is not None:
        table, credit = openml_table(source.openml, source.target)
    else:
        paths = source.path or _downloaded(source)
        # The reader converts a regression's target along with the features.
        options = source.model_copy(update={"task": "regression"}) if task == "regression" else source
        table = read_columns([*paths, *_test_files(source, paths[0])], options)
        credit = ""
    dataset, notes = assemble(table, source, task, splits)
    origins = [part.origin for part in table.parts]
    # The columns are as large as X, and the search for oddities needs the room.
    del table
    for note in notes:
        log.info("%s", note)
    warnings = list(_inspected(dataset).oddities)
    # The oddities go into results that get shared, so they name files without the machine's folders.
    for origin in origins:
        warnings = [warning.replace(origin, Path(origin).name) for warning in warnings]
    return replace(dataset, credit=credit, oddities=tuple(warnings))


def _inspected(dataset: Dataset) -> Dataset:
    """Add what is odd about a user's data to its oddities, and log them with what was read."""
    warnings = [*dataset.oddities, *find_oddities(dataset)]
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"{len(warnings) - MAX_WARNINGS} more warnings are not shown."]
    log.info("%s: %s", dataset.name, _summary(dataset))
    for warning in warnings:
        log.warning("%s: %s", dataset.name, warning)
    return replace(dataset, oddities=tuple(warnings))


def _test_files(source: Source, archive: Path) -> list[Path]:
    """List the test files. With `member`, one that is not on the disk is taken from beside that member."""
    files = list(source.test or ())
    if source.member is None:
        return files
    folder = (archive / source.member.lstrip("/")).parent
    return [file if file.exists() else folder / file.name for file in files]


def _downloaded(source: Source) -> list[Path]:
    """Get the source's URLs into the cache, and return their paths there."""
    remotes = list(map(download_cache.remote_of, source.url or (), source.checksum))
    advice = "Check `url` and `checksum`, or download the file yourself and name it with `path`."
    for remote in remotes:
        download_cache.obtain(source.name, [remote], list, advice)
    return [remote.cached for remote in remotes]


def _summary(dataset: Dataset) -> str:
    """Say in one line what was read."""
    counts = {
        "rows": len(dataset.y),
        "features": len(dataset.features),
        "of them text": len(dataset.levels),
        "missing values": int(np.isnan(dataset.X).sum()),
        "weights": 0 if dataset.weights is None else len(dataset.weights),
        "groups": 0 if dataset.groups is None else len(np.unique(dataset.groups)),
        "test rows": len(dataset.splits[0].test) if len(dataset.splits) == 1 else 0,
        "given splits": len(dataset.splits) if len(dataset.splits) > 1 else 0,
    }
    sizes = [f"{n} {noun if n > 1 else noun.removesuffix('s')}" for noun, n in counts.items() if n]
    column = f"the {'class column' if dataset.classes else 'target'} {quoted(dataset.target)}"
    return f"read {', '.join(sizes)}; {column} has {summarise_target(dataset)}"
