"""Feature columns that spoil a benchmark: ids, dates, free text, and those that give the target away."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.dataset import Dataset
from arpm_bench.text import quoted

MANY_LEVELS = 100
SOME_LEVELS = 20
ENOUGH_ROWS = 10
"""With fewer rows, every column is distinct or separates the classes by chance."""
SCREENED_ROWS = 10_000
SCREENED_CELLS = 2**20
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)([\W_].*)?|index|idx|key|no\.?|nr|#"
    r"|(patient|subject|participant|speaker|user|customer|sample|case|record|row)[\W_]?(id|no|nr|number|code)?)"
    r"|.*[a-z](Id|ID)"
)
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}\b|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d"
)
_SERIAL = re.compile(r"[A-Za-z]+[-_ ]?\d+")


def about_columns(dataset: Dataset) -> Iterator[str]:
    """Yield the warnings about each feature."""
    # What holds for all rows holds for some, so a sample clears most columns without a long sort.
    rows = _screened_rows(dataset)
    sample = dataset.X[rows].T
    may_leak, may_be_ordered = _tells_target(comparable(sample), dataset.y[rows], len(dataset.classes))
    may_leak &= _can_leak(dataset)
    has_fractions = np.count_nonzero(sample > np.floor(sample), axis=1) > 0
    target = "class" if dataset.classes else "target"
    for index, name in enumerate(dataset.features):
        if not has_fractions[index]:
            yield from _about_values(dataset, index)
        if may_leak[index] and _leaks(dataset, index, may_be_ordered[index]):
            yield (
                f"the column {quoted(name)} gives the {target} away: "
                f"it alone tells the {target} of every row. Consider `drop`."
            )


def comparable(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Copy values so that equal ones have equal bytes: -0.0 becomes 0.0, and every NaN infinity."""
    copy = np.add(values, 0.0, order="C")
    return np.fmin(copy, np.inf, out=copy)


def lookalikes(names: Sequence[str]) -> str | None:
    """Describe the first two names that differ only by letter case or punctuation, if any do."""
    seen: dict[str, str] = {}
    for name in names:
        key = re.sub("[\u2018\u2019]", "'", normalize("NFKC", name).casefold()).rstrip(".,;")
        if (other := seen.setdefault(re.sub("[\u2010-\u2015]", "-", key), name)) != name:
            cause = "letter case" if other.casefold() == name.casefold() else "punctuation or letter forms"
            return f"{quoted(other)} and {quoted(name)} differ only by {cause}"
    return None


def _count_distinct(values: NDArray[np.float64]) -> int:
    ordered = np.sort(comparable(values))
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _screened_rows(dataset: Dataset) -> NDArray[np.intp]:
    """Choose a spread of rows, in which the commonest class does not crowd out the others."""
    commonest = np.bincount(dataset.y).argmax() if dataset.classes else None
    halves = np.flatnonzero(dataset.y == commonest), np.flatnonzero(dataset.y != commonest)
    count = max(2, min(SCREENED_ROWS, SCREENED_CELLS // dataset.X.shape[1]))
    return np.concatenate([rows[:: 2 * len(rows) // count + 1] for rows in halves])


def _can_leak(dataset: Dataset) -> bool:
    """Tell whether there are so many rows that no column would tell the target by chance."""
    rows = len(dataset.y)
    _, sizes = np.unique(dataset.y, return_counts=True)
    return bool(rows - sizes.max() >= ENOUGH_ROWS / 2 and rows >= max(ENOUGH_ROWS, 3 * len(dataset.classes)))


def _tells_target(
    columns: NDArray[np.float64], y: NDArray[Any], n_classes: int
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Tell for (d, N) columns whether each value has one target, and whether their order tells the target.

    It does if each class has a range to itself or, under regression, if the target only rises or only falls.
    """
    order = np.argsort(columns)
    ordered = np.take_along_axis(columns, order, axis=1)
    steps = np.diff(y[order])
    one_target_each = ~((ordered[:, 1:] == ordered[:, :-1]) & (steps != 0)).any(axis=1)
    if n_classes:
        return one_target_each, np.count_nonzero(steps, axis=1) < n_classes
    return one_target_each, (steps.min(axis=1, initial=0) == 0) | (steps.max(axis=1, initial=0) == 0)


def _leaks(dataset: Dataset, index: int, may_be_ordered: bool) -> bool:
    """Tell whether each of a column's values has one target, and they are few or their order tells it."""
    values, few = dataset.X[:, index], len(dataset.y) // 5
    # A quarter of a continuous column is enough to show that its values are many.
    if not may_be_ordered and _count_distinct(values[: len(values) // 4]) > few:
        return False
    (one_target_each,), (ordered,) = _tells_target(comparable(values[None]), dataset.y, len(dataset.classes))
    return bool(
        one_target_each and (_count_distinct(values) <= few or (ordered and index not in dataset.levels))
    )


def _about_values(dataset: Dataset, index: int) -> Iterator[str]:
    """Yield the warnings about a column of texts or of whole numbers that do not depend on the target."""
    name = dataset.features[index]
    levels = dataset.levels.get(index, ())
    rows = len(dataset.y)
    values = comparable(dataset.X[:, index])
    if (count := _count_distinct(values)) == 1:
        return
    column = f"the column {quoted(name)}"
    if levels and all(map(_DATE.match, levels)):
        yield f"{column} holds dates, each read as a separate category. Turn them into numbers, or `drop` it."
    elif _is_id(name, values, count, levels):
        key = name if name.isidentifier() else quoted(name)
        if count == rows or dataset.groups is not None:
            yield f"{column} looks like an id. Leave it out with `drop: [{key}]`."
        else:
            yield (
                f"{column} looks like an id, and its values repeat. Set `group: {key}`: "
                "only dropping it would let one subject into both sides of a split."
            )
    elif len(levels) > MANY_LEVELS or (len(levels) > SOME_LEVELS and 2 * len(levels) > rows):
        yield f"{column} has {len(levels)} different texts, too many to encode usefully. Consider `drop`."
    if pair := lookalikes(levels):
        yield f"in {column}, {pair}, and are kept apart."


def _is_id(name: str, values: NDArray[np.float64], count: int, levels: Sequence[str]) -> bool:
    """Tell whether a column looks like an id: by its name, or as a running number or a code."""
    rows = len(values)
    if _ID_NAME.fullmatch(name):
        return (count > 2 or count == rows) and _all_whole(values)
    if rows < ENOUGH_ROWS:
        return False
    if levels:
        serial = count > SOME_LEVELS and all(map(_SERIAL.fullmatch, levels))
        return serial or (count == rows and not any(" " in level for level in levels))
    if count < rows or not _all_whole(values) or values.max() == np.inf:
        return False
    return bool(np.ptp(values) < 1.1 * rows or (values[1:] > values[:-1]).all())


def _all_whole(values: NDArray[np.float64]) -> bool:
    return bool((np.floor(values) == values).all())
