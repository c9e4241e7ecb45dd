"""What the reading that a deviation names is worth."""

from collections.abc import Sequence

import pandas as pd

from arpm_bench.analysis.verdicts import within
from arpm_bench.results.cells import ReadingResult
from arpm_bench.results.tables import Results, SummaryRow, frame


def judge_readings(results: Results, readings: Sequence[ReadingResult]) -> pd.DataFrame:
    """Make the `readings` table."""
    rows = [
        vars(reading) | {"standing": standing(reading, results.cells[reading.dataset, reading.method])}
        for reading in readings
    ]
    return frame("readings", rows)


def closes_gap(left: float, before: float, tolerance: float) -> bool:
    """Whether the gap that a reading leaves is within 2T, and at most half of what it was."""
    return within(left, 2 * tolerance) and within(left, abs(before) / 2)


def standing(reading: ReadingResult, cell: SummaryRow) -> str:
    """Say whether a reading fits a cell, which is stored as "cause"; or is a lead; or fails.

    It must come within 2T of the published figure and close half of the gap. One cell can do that by luck,
    so to fit it must also move it further than seeds do, and have the column or the authors' word behind it.
    That asks less than `explain` does of a cause, so reports do not use that word here.
    """
    if not closes_gap(reading.mean - cell.published, cell.difference, cell.tolerance):
        return "fails"
    beyond_luck = abs(reading.mean - cell.mean) > reading.seed_spread
    return "cause" if beyond_luck and (reading.column_no_worse or reading.sourced) else "lead"
