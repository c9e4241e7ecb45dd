"""Noticing that a grid stops short: its winner is the smallest or the largest value of a parameter."""

import logging
from collections.abc import Iterable, Sequence

from arpm_bench.method import Method, Point
from arpm_bench.results.cells import Cell
from arpm_bench.text import value_text

log = logging.getLogger(__name__)

_AT_THE_EDGE = "is at the grid's edge"
_LEAST_VALUES = 3
"""With fewer, every value is at an edge."""
_SHARES = ("subsample", "l1_ratio", "max_features", "max_samples", "colsample_bytree", "feature_fraction")
"""Parameters that end at 1."""


def edge_notes(method: Method, winners: Sequence[Point]) -> tuple[str, ...]:
    """Write a note for each numeric parameter whose winner, on most splits, is at an end that could move."""
    if method.drawn:
        return ()
    notes = []
    for name in sorted(method.varied):
        values = [point[name] for point in method.points if name in point]
        if not all(type(value) in (int, float) for value in values) or len(set(values)) < _LEAST_VALUES:
            continue
        for end, value in (("smallest", min(values)), ("largest", max(values))):
            wins = sum(winner.get(name) == value for winner in winners)
            if 2 * wins > len(winners) and not _is_natural_end(name, value, values):
                notes.append(f"the winning {name} {_AT_THE_EDGE}: {value_text(value)}, its {end} value")
    return tuple(notes)


def warn_of_edges(cells: Iterable[Cell]) -> None:
    """Log each such note once, with the data sets that it is about."""
    datasets: dict[tuple[str, str], list[str]] = {}
    for cell in cells:
        for note in (note for note in cell.notes if _AT_THE_EDGE in note):
            datasets.setdefault((cell.method, note), []).append(cell.dataset)
    for (method, note), names in datasets.items():
        where = ", ".join(names) if len(names) < 5 else f"{len(names)} data sets"
        log.warning("%s on %s: %s. A wider grid may do better.", method, where, note)


def _is_natural_end(name: str, value: float, values: Sequence[float]) -> bool:
    """Whether nothing lies beyond: zero, infinity, a count of one, or a share of one."""
    counts = all(type(other) is int for other in values) and name.rpartition("__")[2] != "C"
    return value in (0, float("inf")) or (value == 1 and (counts or name.endswith(_SHARES)))
