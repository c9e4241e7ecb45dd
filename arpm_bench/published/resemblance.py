"""Whether the figures under a label look like the table's scores, whatever the label says."""

from collections.abc import Collection
from decimal import Decimal

from arpm_bench.published import words
from arpm_bench.published.cells import parse, whole_number
from arpm_bench.published.layout import Layout, Level
from arpm_bench.published.long import DATASETS, METHODS

_FEWEST_LINES = 3
_RATIO = Decimal("1.5")
"""By which a score may be above the largest of the others in its line, or below the smallest."""


def passes_for_scores(layout: Layout, level: Level, label: str, scores: Collection[str]) -> bool:
    """Whether "Gain ratio" or "Sum" is a method after all: in every line it is of the size of the scores."""
    if words.is_never_a_name(label) or not _holds_names(layout, level):
        return False
    own: dict[tuple[str, ...], Decimal] = {}
    others: dict[tuple[str, ...], list[Decimal]] = {}
    across = [other for other in layout.levels() if other != level]
    are_counts = True
    for cell in layout.cells:
        if numbers := parse(cell.text):
            line = tuple(map(cell.label, across))
            if cell.label(level) == label:
                own[line] = abs(numbers.mean)
                are_counts &= whole_number(cell.text) is not None
            elif cell.label(level) in scores:
                others.setdefault(line, []).append(abs(numbers.mean))
    lines = [(figure, min(others[line]), max(others[line])) for line, figure in own.items() if line in others]
    if are_counts or len(lines) < _FEWEST_LINES:
        return False
    if words.is_average(label) and all(_may_be_between(*line) for line in lines):
        return False
    return all(low / _RATIO <= figure <= high * _RATIO for figure, low, high in lines)


def _holds_names(layout: Layout, level: Level) -> bool:
    """Whether the labels are sure to become names, of which the user is warned. A section's are dropped."""
    if layout.is_long:
        return level in (DATASETS, METHODS)
    return layout.varying(level.side) == [level]


def _may_be_between(figure: Decimal, low: Decimal, high: Decimal) -> bool:
    last_digit = Decimal(10) ** int(figure.as_tuple().exponent)
    return low - last_digit / 2 <= figure <= high + last_digit / 2
