"""Cells as names: the classes, the groups, and the values of a text column."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.columns import numerals
from arpm_bench.data.table import FileColumn, Value

_INVISIBLE = dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"))


@dataclass(frozen=True)
class Labels:
    codes: NDArray[np.int64]
    """(N,) indices into `names`, and -1 for a missing value."""
    names: tuple[str, ...]


def encode(cells: Sequence[Value], name: Callable[[Value], str | None] = str) -> Labels:
    """Number the cells' names in scikit-learn's order: by value if all are numbers, else as text."""
    named = {cell: name(cell) for cell in set(cells) if cell == cell}
    names = sorted({label for label in named.values() if label is not None})
    if all(map(_is_number, names)):
        names.sort(key=lambda label: numerals.parse(label) or 0)
    position = {label: index for index, label in enumerate(names)}
    codes = {cell: position[label] for cell, label in named.items() if label is not None}
    return Labels(np.fromiter(map(codes.get, cells, repeat(-1)), np.int64, len(cells)), tuple(names))


def levels(column: FileColumn, missing: Collection[str]) -> Labels:
    """Number the values of a text feature. True and false count in any case, as spreadsheets change it."""

    def name(cell: Value) -> str | None:
        if column.categorical and isinstance(cell, str):
            return None if cell in missing else cell
        text = _tidy(cell)
        if text in ("", "?") or text in missing:
            return None
        return text.lower() if text.lower() in ("true", "false") else text

    return encode(_listed(column), name)


def classes(column: FileColumn, missing: Collection[str]) -> Labels:
    """Number classes or groups. Those that differ only by spaces, or in how a number is written, are one."""
    if isinstance(column.cells, np.ndarray):
        # Numbers have one spelling each, so the distinct ones settle all.
        distinct, inverse = np.unique(column.cells, return_inverse=True)
        named = classes(replace(column, cells=distinct.tolist()), missing)
        return Labels(named.codes[inverse], named.names)
    cells = column.cells
    counts = Counter(cells)
    absent = {"", *missing} if column.categorical else {"", "?", *missing}
    texts = {cell: text for cell, _ in counts.most_common() if (text := _tidy(cell)) not in absent}
    mark = numerals.decimal_mark(texts.values()) or "."
    numeric = all(_is_number(text, mark) or text.lower() in numerals.MISSING for text in texts.values())
    # Where the cells are declared to be names, 1.1 and 1.10 are two codes.
    if numeric and not column.categorical:
        texts = {cell: canonical(text, mark) for cell, text in texts.items()}
    commonest: dict[str, str] = {}
    names = {cell: commonest.setdefault(text.replace(" ", ""), text) for cell, text in texts.items()}
    return encode(cells, names.get)


def canonical(text: str, mark: str = ".") -> str:
    """Give +1, 1 and 1.00 one spelling. Long whole numbers keep every digit."""
    if re.fullmatch(r"[-+]?\d{1,100}", text):
        return str(int(text))
    return numerals.spell(numerals.parse(text, mark) or 0) if _is_number(text, mark) else text


def _is_number(text: str, mark: str = ".") -> bool:
    value = numerals.parse(text, mark)
    return value is not None and abs(value) < float("inf")


def _tidy(cell: Value) -> str:
    """Spell a cell with single spaces, composed accents and no invisible characters."""
    if not isinstance(cell, str):
        return numerals.spell(cell)
    return " ".join(normalize("NFC", cell).translate(_INVISIBLE).split())


def _listed(column: FileColumn) -> Sequence[Value]:
    return column.cells.tolist() if isinstance(column.cells, np.ndarray) else column.cells
