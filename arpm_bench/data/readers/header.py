"""Whether a row names the columns, judged by how it differs from the rows below it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from arpm_bench.data.columns import numerals
from arpm_bench.data.table import CLASS_NAMES, Value, caseless

SAMPLE = 100


@dataclass(frozen=True)
class Evidence:
    """The cells of one row, by what they suggest."""

    words: list[str] = field(default_factory=list)
    """Text above numbers: a name."""
    strangers: list[str] = field(default_factory=list)
    """Text that never recurs, above text that does: probably a name."""
    numbers: list[float] = field(default_factory=list)
    """Numbers above numbers: probably data."""
    echoes: list[str] = field(default_factory=list)
    """Text that recurs below: data."""

    @property
    def only_names(self) -> bool:
        return bool(self.words or self.strangers) and not (self.numbers or self.echoes)


def gather_evidence(row: Sequence[Value], below: Sequence[Sequence[Value]]) -> Evidence:
    """Sort the cells of a row by how they compare with the rows below it, which have its width."""
    evidence = Evidence()
    # A spread of rows, since a sorted table starts with one kind, and a bounded cost for a wide one.
    count = max(10, min(SAMPLE, 20_000 // len(row)))
    sample = below[:: len(below) // count + 1]
    for index, cell in enumerate(row):
        if _is_blank(cell):
            continue
        if (number := _number(cell)) is not None:
            evidence.numbers.append(number)
            continue
        column = [other[index] for other in sample if not _is_blank(other[index])]
        numeric = _mostly_numbers(column)
        searched = below[: 20 * SAMPLE] if numeric else below
        # Files that were pasted together repeat their header, which must not count as an echo.
        if any(other[index] == cell and not (numeric and other == row) for other in searched):
            evidence.echoes.append(str(cell))
        elif numeric:
            evidence.words.append(str(cell))
        elif 2 * len(set(column)) <= len(column) or caseless(str(cell)) in CLASS_NAMES:
            evidence.strangers.append(str(cell))
    return evidence


def is_header(row: Sequence[Value], below: Sequence[Sequence[Value]]) -> bool | None:
    """Tell whether the row names the columns. None means that it could be names or data."""
    seen = gather_evidence(row, below)
    names = seen.words + seen.strangers
    if not seen.numbers:
        if not seen.echoes:
            return bool(names) or not all(map(_is_blank, row))
        if seen.words and row in below:
            return True
        if len(names) > len(seen.echoes):
            return True
        return None if seen.words or len(names) == len(seen.echoes) else False
    if seen.echoes:
        return False
    if any(caseless(name) in CLASS_NAMES for name in names):
        return True
    if _counts_columns(seen.numbers):
        # pandas names columns 0, 1, 2, ... and only in a table of small whole numbers is that a likely row.
        cells = (_number(cell) for other in below[:SAMPLE] for cell in other)
        return bool(names) or any(number % 1 for number in cells if number) or None
    if seen.words and (len(seen.words) > len(seen.numbers) or seen.strangers):
        return True
    return None if names else False


def _mostly_numbers(cells: Sequence[Value]) -> bool:
    """Tell whether over half of the cells are numbers, and look at no more than it takes."""
    numbers = (cell for cell in cells if _number(cell) is not None)
    return next(islice(numbers, len(cells) // 2, None), None) is not None


def _counts_columns(numbers: list[float]) -> bool:
    """Tell whether the numbers run 0, 1, 2, ... or 1, 2, 3, ..."""
    return len(numbers) > 2 and numbers[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(numbers))


def _is_blank(cell: Value) -> bool:
    return isinstance(cell, str) and cell.lower() in numerals.MISSING


def _number(cell: Value) -> float | None:
    if not isinstance(cell, str):
        return cell
    number = numerals.parse(cell, ".")
    return numerals.parse(cell, ",") if number is None else number
