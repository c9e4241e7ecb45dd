"""Drawing splits from a scikit-learn splitter, or from anything that gives pairs of rows."""

import inspect
import warnings
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.from_python.seeding import seeded
from arpm_bench.data.split import Rows, Split
from arpm_bench.engine.task.protocol import Listed
from arpm_bench.errors import InputError
from arpm_bench.user_code.live import describe
from arpm_bench.user_code.modules import UserCode, describe_error
from arpm_bench.user_code.objects import resolve

MAX_SPLITS = 100_000


def draw(entry: Any, dataset: Dataset, seed: int, rows: Rows | None = None) -> Listed:
    """Split all rows, or these, by a config's `splitter`. One that has no seed follows the config's."""
    X = dataset.table
    y = dataset.raw_target
    groups = dataset.groups
    if rows is not None:
        X = _safe_indexing(X, rows)
        y = _safe_indexing(y, rows)
        groups = None if groups is None else groups[rows]
    try:
        with seeded(seed), warnings.catch_warnings(action="ignore"):
            named = resolve(entry)
            splitter: Any = named() if inspect.isclass(named) else named
            pairs: Iterable[Any] = splitter.split(X, y, groups) if hasattr(splitter, "split") else splitter
            made = [(np.asarray(train), np.asarray(test)) for train, test in islice(pairs, MAX_SPLITS + 1)]
    except Exception as error:
        cause = describe_error(error, UserCode()).rstrip(".")
        raise InputError(f"{dataset.name}: the splitter failed: {cause}. Check `splitter`.") from None
    if not 0 < len(made) <= MAX_SPLITS:
        raise InputError(
            f"{dataset.name}: a splitter must give from 1 to {MAX_SPLITS:,} splits. Check `splitter`."
        )
    in_a_repeat = max(1, len(made) // getattr(splitter, "n_repeats", 1))
    splits = []
    for number, sides in enumerate(made):
        train, test = _checked(sides, len(y), f"{dataset.name}: the splitter's split {number}")
        splits.append(Split.of(*divmod(number, in_a_repeat), train, test, len(y)))
    described = describe(splitter) if hasattr(splitter, "split") else ""
    if not described or described.startswith("<"):
        described = f"{len(splits)} splits from {type(splitter).__name__}"
    return Listed(tuple(splits), described, "splitter")


def _checked(sides: tuple[Any, Any], n_rows: int, place: str) -> tuple[Rows, Rows]:
    """Turn both sides into row numbers, and refuse a split that could not be scored fairly."""
    train, test = (np.flatnonzero(side) if side.dtype == bool else side for side in sides)
    for name, side in (("training", train), ("test", test)):
        if not side.size:
            raise InputError(f"{place} has no {name} rows. Every split needs both sides.")
        if side.ndim != 1 or side.dtype.kind not in "iu" or side.min() < 0 or side.max() >= n_rows:
            raise InputError(f"{place} has a {name} row out of range. Give positions from 0 to {n_rows - 1}.")
    if (both := np.intersect1d(train, test)).size:
        raise InputError(
            f"{place} has row {both[0]} on both sides. A model must not be tested on its training rows."
        )
    return train, test
