"""Whether published columns are off as a whole, in words."""

import math
from collections.abc import Sequence

from arpm_bench.analysis.agreement import count_within, judged_cells
from arpm_bench.analysis.conclusions import known_lean, why_no_errors
from arpm_bench.comparison.gaps import LEAST_DATASETS, WILD
from arpm_bench.comparison.leans import Lean
from arpm_bench.report.document import Block, Section, Styled, TextTable
from arpm_bench.report.sections.margins import cap_in_words, interval
from arpm_bench.report.wording import amount, counted, listed, shift
from arpm_bench.results.tables import Results

_NOT_WHY = "A lean shows that two implementations or procedures differ, and not why."


def leans_headline(results: Results) -> str:
    """Name the columns that lean, or say that none does and what the run could not have seen."""
    leans = results.lean_details
    tested = [lean for lean in leans if lean.tested]
    if not judged_cells(results):
        return ""
    if not tested:
        return _untested(results)
    parts = [_leaning(lean) for lean in _distinct([lean for lean in tested if lean.leans])]
    level = [lean for lean in tested if not lean.leans]
    if parts:
        parts.append(_NOT_WHY)
    if level:
        size = amount([lean.detectable for lean in level], level[0].relative)
        none = "No other column leans" if parts else "No column leans"
        parts.append(f"{none}, but a lean of less than {size} could be missed.")
        if wild := sum(len(lean.wild) for lean in level):
            parts.append(f"That test leaves out {counted(wild, 'far-off cell')}.")
    if untested := [lean.method for lean in leans if not lean.tested]:
        parts.append(f"There are too few data sets to test {listed(untested, 4)}.")
    return " ".join(parts)


def _untested(results: Results) -> str:
    if no_errors := why_no_errors(results, (cell.dataset for cell in judged_cells(results))):
        return f"No column could be tested for a lean, as {no_errors}."
    return f"It takes {LEAST_DATASETS} data sets to tell whether a whole column is off."


def _distinct(leaning: Sequence[Lean]) -> list[Lean]:
    """Keep one of a pair of columns that lean against each other: the one that was published better."""
    return [lean for lean in leaning if len(lean.against) != 1 or lean.gap > 0]


def _leaning(lean: Lean) -> str:
    size = f"{amount([abs(lean.gap)], lean.relative)} {'better' if lean.gap > 0 else 'worse'}"
    if not lean.against:
        return (
            f"{lean.method} leans: as published it is {size} than in our rerun. With no other column to "
            "set it against, other splits or another copy of the data could do that too."
        )
    if len(lean.against) == 1:
        return (
            f"{lean.method} and {lean.against[0]} lean apart: against the second, the first is {size} as "
            "published than in our rerun. Two columns cannot tell which of them differs."
        )
    return f"{lean.method} leans: against the other columns, it is {size} as published than in our rerun."


def set_aside(results: Results) -> str:
    """Name the cells that the tests of leans and of overstated margins leave out."""
    datasets = results.record.datasets
    cells = [
        f"{lean.method} on {datasets[name].label}" for lean in results.lean_details for name in lean.wild
    ]
    if not cells or not any(lean.tested for lean in results.lean_details):
        return ""
    return (
        f"Left out of the tests of whole columns, as over {WILD} tolerances from their column's usual gap: "
        f"{listed(cells, 6)}."
    )


def capped_gaps(results: Results) -> str:
    """Name the cells of which a lean counts less than the whole gap."""
    datasets = results.record.datasets
    leans = [lean for lean in results.lean_details if lean.capped]
    errors = f"In the gap of {listed([lean.method for lean in leans], 4)}, the published and measured errors"
    return cap_in_words(errors, (datasets[name].label for lean in leans for name in lean.capped))


def closeness(results: Results) -> str:
    half, one, two = (count_within(results, multiple) for multiple in (0.5, 1, 2))
    cells = counted(len(judged_cells(results)), "cell")
    return f"Of {cells}, {half:,} are within half the tolerance, {one:,} within it, and {two:,} within twice."


def agreement_section(results: Results) -> Section:
    """Say how close the cells are, and tabulate each column's lean."""
    blocks: list[Block] = [closeness(results)] if judged_cells(results) else []
    leans = [lean for lean in results.lean_details if not math.isnan(lean.gap)]
    if any(lean.tested for lean in leans):
        header = ["Method", "Data sets", "Gap", "Interval", "Would show from", "Leans"]
        blocks += [_legend(leans), TextTable(header, [_row(lean) for lean in leans], "lrrrrl")]
    for lean in _distinct([lean for lean in leans if lean.leans]):
        if known := known_lean(results, lean):
            blocks.append(f"The config lists the lean of {known.method}: {known.reason}")
    return Section("Agreement with the published table", blocks)


def _legend(leans: Sequence[Lean]) -> str:
    unit = "as a share of the measured error" if leans[0].relative else "in points"
    shared = ""
    if any(lean.tested and lean.against for lean in leans):
        shared = ", less what the other columns share, since other splits move a whole row"
    return (
        "A match says that a score is plausible, and different methods often score alike. A whole column is "
        f"sharper evidence. Its gap is how much better it is as published than as measured, {unit}{shared}. "
        "It leans if the interval, which allows for the number of columns, leaves out zero and the gap is "
        f"large enough to matter. {_NOT_WHY}"
    )


def _row(lean: Lean) -> list[Styled | str]:
    finding = Styled("yes", bold=True, tone="close") if lean.leans else "no"
    return [
        lean.method,
        str(lean.datasets),
        shift(lean.gap, lean.relative),
        interval(lean.low, lean.high, lean.relative),
        shift(lean.detectable, lean.relative, sign="-"),
        finding if lean.tested else "not tested",
    ]
