"""Whether the figures under a label look like the table's scores, whatever the label says."""

from collections.abc import Collection
from decimal import Decimal

from arpm_bench.published import words
from arpm_bench.published.cells import parse, whole_number
from arpm_bench.published.layout import Layout, Level

_FEWEST_LINES = 3
_RATIO = Decimal("1.5")
"""By which a score may be above the largest of the others in its line, or below the smallest."""


def passes_for_scores(layout: Layout, level: Level, label: str, scores: Collection[str]) -> bool:
    """Whether "Gain ratio" or "Sum" is a method after all: in every line it is of the size of the scores."""
    if words.is_plain_summary(label):
        return False
    own: dict[tuple[str, ...], Decimal] = {}
    others: dict[tuple[str, ...], list[Decimal]] = {}
    across = [other for other in layout.levels() if other.side != level.side or layout.is_long]
    are_counts = True
    for cell in layout.cells:
        if numbers := parse(cell.text):
            line = tuple(cell.label(other) for other in across if other != level)
            if cell.label(level) == label:
                own[line] = abs(numbers.mean)
                are_counts &= whole_number(cell.text) is not None
            elif cell.label(level) in scores:
                others.setdefault(line, []).append(abs(numbers.mean))
    lines = [(figure, min(others[line]), max(others[line])) for line, figure in own.items() if line in others]
    if are_counts or len(lines) < _FEWEST_LINES:
        return False
    if words.is_average(label) and all(low <= figure <= high for figure, low, high in lines):
        return False
    return all(low / _RATIO <= figure <= high * _RATIO for figure, low, high in lines)
