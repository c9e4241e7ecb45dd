"""What spoils a benchmark: ids, leaks, duplicates and a class column that is none."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.columns import numerals
from arpm_bench.data.columns.suspects import ENOUGH_ROWS, about_columns, comparable, lookalikes
from arpm_bench.data.dataset import Dataset
from arpm_bench.text import quoted

MANY_CLASSES = 100
MAJORITY = 0.9
"""The share of the rows from which one class alone nearly wins on accuracy."""
BLOCK_CELLS = 2**16
MAX_SPLITS = 100
"""No more splits are looked at: leave-one-out has one for each row."""


def find_oddities(dataset: Dataset) -> list[str]:
    """List the warnings about a data set: its target, its rows, its own splits, and then each column."""
    target = _about_classes(dataset) if dataset.classes else _about_values(dataset)
    return [*target, *_about_duplicates(dataset), *_about_splits(dataset), *about_columns(dataset)]


def _about_values(dataset: Dataset) -> Iterator[str]:
    """Warn of a regression target that looks like two classes."""
    if len(dataset.y) >= ENOUGH_ROWS and len(np.unique(dataset.y)) == 2:
        yield (
            f"the target {quoted(dataset.target)} has only two different values. "
            "If they are classes, set `task: classification`."
        )


def _about_classes(dataset: Dataset) -> Iterator[str]:
    """Warn of a class column that may be none, of a lopsided one, and of doubtful names."""
    name, count = quoted(dataset.target), len(dataset.classes)
    values = [numerals.parse(label) for label in dataset.classes]
    crowded = count > ENOUGH_ROWS and 3 * count > len(dataset.y)
    fractions = any(value % 1 for value in values if value)
    if None not in values and (crowded or count > MANY_CLASSES or (fractions and count > 5)):
        yield (
            f"the class column {name} looks continuous: it has {count} different numbers. "
            "To predict them, set `task: regression`. If it is the wrong column, set `target` (--target)."
        )
    elif crowded:
        yield f"the class column {name} has {count} different values. If it is the wrong one, set `target`."
    sizes = np.bincount(dataset.y)
    if (share := sizes.max() / len(dataset.y)) >= MAJORITY:
        yield (
            f"always answering {quoted(dataset.classes[sizes.argmax()])} has an accuracy of {share:.1%}. "
            "Judge the methods by `--metric balanced_accuracy` or `--metric mcc`."
        )
    for label in dataset.classes:
        if label.lower() in numerals.MISSING - {"none", "-"}:
            yield f"{quoted(label)} is read as a class. If it stands for no class, list it under `missing`."
    if pair := lookalikes(dataset.classes):
        yield f"the classes {pair}, and are kept apart. If they are one, spell them alike."


def _about_duplicates(dataset: Dataset) -> Iterator[str]:
    """Warn of rows with the features of an earlier one, unless their group keeps them together."""
    rows = len(dataset.y)
    originals = _first_copies(dataset.X)
    repeats = originals != np.arange(rows)
    if dataset.groups is not None:
        repeats &= dataset.groups[originals] != dataset.groups
    if count := int(repeats.sum()):
        conflicts = int((dataset.y[originals] != dataset.y)[repeats].sum())
        target = "class" if dataset.classes else "target"
        detail = f", {conflicts} of them with another {target}" if conflicts else ""
        yield (
            f"{count} of {rows} rows duplicate the features of an earlier row{detail}. "
            "Copies on both sides of a split flatter the scores."
        )


def _first_copies(X: NDArray[np.float64]) -> NDArray[np.intp]:
    """Find for each row the first that equals it. Only rows that share a checksum are compared."""
    weights = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64) * 2 + 1
    blocks = np.array_split(X, X.size // BLOCK_CELLS + 1)
    checksums = np.concatenate([comparable(block).view(np.uint64) @ weights for block in blocks])
    ordered = np.sort(checksums)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    alike = np.flatnonzero(np.isin(checksums, repeated, kind="sort"))  # NumPy 2.0.0's table overflows.
    originals, first = np.arange(len(X)), dict[bytes, int]()
    for rows in np.array_split(alike, len(blocks)):
        pairs = zip(rows.tolist(), comparable(X[rows]), strict=True)
        originals[rows] = [first.setdefault(values.tobytes(), row) for row, values in pairs]
    return originals


def _about_splits(dataset: Dataset) -> Iterator[str]:
    """Warn of a data set's own splits that test a class without training on it, or divide a group."""
    unlearnt = np.zeros(len(dataset.classes), dtype=bool)
    divides_group = False
    for split in dataset.splits[:MAX_SPLITS]:
        train, test = split.train, split.test
        if dataset.classes:
            trained = np.bincount(dataset.y[train], minlength=len(unlearnt)) > 0
            tested = np.bincount(dataset.y[test], minlength=len(unlearnt)) > 0
            unlearnt |= tested & ~trained
        if dataset.groups is not None:
            divides_group |= bool(np.isin(dataset.groups[test], dataset.groups[train]).any())
    where = " in some splits" if len(dataset.splits) > 1 else ""
    for code in np.flatnonzero(unlearnt):
        name = quoted(dataset.classes[code])
        yield f"the class {name} has no training rows{where}, so it cannot be learnt."
    if divides_group:
        yield "some groups have both training and test rows, which flatters the scores."
