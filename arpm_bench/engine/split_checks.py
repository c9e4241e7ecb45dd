"""Finding, before any fit, the splits that cannot work on a data set."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Rows, Split
from arpm_bench.engine.task.protocol import Folds, Holdout, Listed, Protocol
from arpm_bench.errors import InputError
from arpm_bench.metrics import Metric
from arpm_bench.text import quoted

log = logging.getLogger(__name__)


def count_units(dataset: Dataset) -> int:
    """Count what a split keeps whole: the groups, or else the rows."""
    return len(dataset.y if dataset.groups is None else np.unique(dataset.groups))


def checked_splits(dataset: Dataset, protocol: Protocol) -> list[Split]:
    """Make a protocol's splits, or say why the data set cannot have them."""
    if dataset.classes and not isinstance(protocol, Listed):
        _require_two_rows_a_class(dataset)
    if isinstance(protocol, Folds):
        _require_enough_for_folds(dataset, protocol)
    try:
        splits = protocol.split(dataset.y, dataset.groups)
    except ValueError as error:
        cause = str(error).rstrip(".")
        raise InputError(f"{dataset.name}: it cannot be split so: {cause}. Change `cv`.") from None
    if not all(len(split.test) for split in splits):
        raise InputError(f"{dataset.name}: its groups leave one of the folds empty. Lower cv.folds.")
    if (
        protocol.kind == "splitter" and dataset.groups is not None
    ):  # Given splits are checked as they are read.
        warn_of_shared_groups(dataset, dataset.groups, splits, "splitter")
    return splits


def warn_of_shared_groups(dataset: Dataset, groups: Rows, splits: Sequence[Split], maker: str) -> None:
    """Warn if any split has rows of one group on both sides."""
    if any(np.isin(groups[split.test], groups[split.train]).any() for split in splits):
        log.warning("%s: the %s puts a group on both sides, which flatters the scores.", dataset.name, maker)


def _require_two_rows_a_class(dataset: Dataset) -> None:
    if lone := [quoted(dataset.classes[code]) for code in np.flatnonzero(np.bincount(dataset.y) == 1)]:
        more = " and more" if len(lone) > 5 else ""
        raise InputError(
            f"{dataset.name}: the class {', '.join(lone[:5])}{more} has one row, so it cannot be both learnt "
            "and tested. Remove the row, check the class column, or for numbers set `task: regression`."
        )


def _require_enough_for_folds(dataset: Dataset, protocol: Folds) -> None:
    units, folds = count_units(dataset), protocol.folds
    if units < folds:
        unit = "rows" if dataset.groups is None else "groups"
        raise InputError(f"{dataset.name}: {units} {unit} cannot fill {folds} folds. Lower cv.folds.")
    if not protocol.stratified:
        return
    sizes = np.bincount(dataset.y)
    if sizes.max() < folds:
        raise InputError(
            f"{dataset.name}: no class has {folds} rows, one for each stratified fold. "
            f"Set cv.folds to {sizes.max()} or fewer, or to leave-one-out."
        )
    if sizes.min() < folds:
        message = "%s: the class %s has %d rows, so some of the %d test folds lack it."
        log.info(message, dataset.name, quoted(dataset.classes[sizes.argmin()]), sizes.min(), folds)


def require_inner_folds(dataset: Dataset, protocol: Folds, train: Rows) -> None:
    """Refuse training rows that are too few for the inner folds."""
    most = np.bincount(dataset.y[train]).max() if dataset.classes else len(train)
    if dataset.groups is not None:
        most = min(most, len(np.unique(dataset.groups[train])))
    if most < protocol.folds:
        raise InputError(
            f"{dataset.name}: a training set is too small for {protocol.folds} inner folds. "
            f"Set cv.inner_folds to {max(most, 2)}, or use a method with no grid."
        )


def workable_inner_holdout(dataset: Dataset, protocol: Holdout, train: Rows) -> Holdout:
    """Check an inner hold-out. It cannot be stratified where the training rows have a class of one row."""
    y = dataset.y[train]
    groups = None if dataset.groups is None else dataset.groups[train]
    if protocol.stratified and 1 in np.bincount(y):
        protocol = replace(protocol, stratified=False)
    try:
        protocol.split(y, groups)
    except ValueError as error:
        cause = str(error).rstrip(".")
        raise InputError(
            f"{dataset.name}: a training set cannot be split so: {cause}. Change cv.inner."
        ) from None
    return protocol


def require_both_sides(dataset: Dataset, metric: Metric, tests: Sequence[Rows]) -> None:
    """Refuse test rows that a ranking metric cannot score."""
    for test in tests:
        present = np.unique(dataset.y[test])
        if len(present) < 2 or dataset.positive not in (None, *present):
            raise InputError(
                f"{dataset.name}: {metric.name} is undefined on a test fold that lacks a class. "
                "Use stratified splits with fewer folds."
            )
