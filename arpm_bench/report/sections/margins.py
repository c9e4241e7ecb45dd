"""The control's margins over its rivals, in words."""

import math
from collections.abc import Iterable, Sequence

from arpm_bench.analysis.agreement import judged_cells
from arpm_bench.analysis.verdicts import DEVIATING
from arpm_bench.comparison.margins import Margin
from arpm_bench.comparison.panel import WIDEST_RATIO
from arpm_bench.report.document import Block, Section, Styled, TextTable
from arpm_bench.report.sections.scores import labels_of
from arpm_bench.report.wording import amount, counted, listed, out_of, shift
from arpm_bench.results.tables import Results
from arpm_bench.text import plural

_MOST_NAMES = 4
_TONES = {"supported": "holds", "contradicted": "fails"}
_STANDINGS = {
    "supported": "is clearly ahead of",
    "contradicted": "is clearly behind",
    "inconclusive": "is not clearly ahead of or behind",
}


def defined_margins(results: Results) -> list[Margin]:
    """List the margins that have a figure."""
    return [margin for margin in results.margin_details if not math.isnan(margin.measured)]


def margins_headline(results: Results) -> str:
    """Say which rivals the control is ahead of and behind. Nothing, if no margin has an interval."""
    margins = defined_margins(results)
    control = results.record.config.control
    if all(math.isnan(margin.low) for margin in margins):
        return ""
    clauses = []
    for support, words in _STANDINGS.items():
        rivals = [margin.rival for margin in margins if margin.support == support]
        if rivals:
            clauses.append(f"{words} {_rivals(rivals, len(margins), support)}")
    text = f"On average over the data sets, {control} {'; it '.join(clauses)}."
    return " ".join([text, *_failures(results, "It")])


def _failures(results: Results, control: str) -> list[str]:
    """Say whose lead does not count, because of a failed cell. `control` is what to call the control."""
    margins = defined_margins(results)
    failed = {control: [name for margin in margins if margin.low > 0 for name in margin.failed]}
    failed |= {margin.rival: list(margin.rival_failed) for margin in margins if margin.high < 0}
    return [
        f"{method} failed on {_sets(results, names)}, so its lead on the other sets does not count."
        for method, names in failed.items()
        if names
    ]


def _sets(results: Results, names: Iterable[str]) -> str:
    return listed(labels_of(results, names), _MOST_NAMES)


def _rivals(names: Sequence[str], total: int, support: str) -> str:
    """Name a few rivals, or count many."""
    is_negated = support == "inconclusive"
    if len(names) <= _MOST_NAMES:
        return listed(names, conjunction="or" if is_negated else "and")
    if len(names) < total:
        return counted(len(names), "rival")
    return f"any of its {total} rivals" if is_negated else f"all its {total} rivals"


def overstated_headline(results: Results) -> str:
    """Name the published margins that are clearly larger than their reruns."""
    overstated = [margin for margin in results.margin_details if margin.overstated]
    if not overstated:
        return ""
    sizes = [f"{margin.rival} ({_overstatement(results, margin)})" for margin in overstated]
    control = results.record.config.control
    return f"The published margin of {control} is clearly larger than our rerun's over {listed(sizes, 4)}."


def _overstatement(results: Results, margin: Margin) -> str:
    """Give the two margins or, where they include cells that the test left out, what the test found."""
    if margin.wild:
        return f"by {amount([margin.excess], margin.relative)}, without {_sets(results, margin.wild)}"
    return f"{_published(margin)} published, {shift(margin.measured, margin.relative)} measured"


def _published(margin: Margin) -> str:
    """Write the published margin, with its data sets if the measured one has more."""
    size = shift(margin.published, margin.relative)
    if 0 < margin.published_datasets < margin.datasets:
        return f"{size} on {margin.published_datasets} of {margin.datasets} sets"
    return size


def printed_headline(results: Results) -> str:
    """Say that the columns which were not run come from elsewhere, and how far they can be compared."""
    board = results.leaderboard
    printed = list(board["method"][board["source"] == "published"])
    if not printed or len(printed) == len(board):
        return ""
    names = listed(printed) if len(printed) <= _MOST_NAMES else counted(len(printed), "method")
    subject = f"{names} was not run: its" if len(printed) == 1 else f"{names} were not run: their"
    kinds = {dataset.kind for dataset in results.record.datasets.values() if dataset.facts}
    origin = "the authors' own runs" if kinds == {"given"} else "other splits"
    text = f"{subject} published figures come from {origin}"
    cells = judged_cells(results)
    if not cells:
        return f"{text}, and no rerun column shows that they can be compared with ours."
    reproducing = sum(cell.verdict not in DEVIATING for cell in cells)
    return (
        f"{text}. They can be compared with ours only as far as the rerun columns reproduce, "
        f"which they do in {out_of(reproducing, len(cells), 'cell')}."
    )


def missing_margins(results: Results) -> str:
    """Say why a run with a control has no margins, if a metric is the reason."""
    unbounded = [metric.name for metric in results.record.main_metrics if metric.perfect is None]
    if not unbounded or not results.margin_details:
        return ""
    return f"Margins need the `perfect` figure of {listed(unbounded)}, which the config does not give."


def cap_in_words(errors: str, places: Iterable[str]) -> str:
    """Say where the ratio of two errors was capped. Nothing, if it was nowhere."""
    names = listed(dict.fromkeys(places))
    if not names:
        return ""
    return (
        f"{errors} differ more than {WIDEST_RATIO}-fold on {names}, which counts as only {WIDEST_RATIO}-fold."
    )


def capped_margins(results: Results) -> str:
    """Name the data sets on which a margin counts less than the whole difference, and the rivals."""
    margins = [margin for margin in results.margin_details if margin.capped]
    rivals = listed([margin.rival for margin in margins], _MOST_NAMES)
    errors = f"In the {plural('margin', len(margins))} over {rivals}, the errors"
    return cap_in_words(errors, labels_of(results, (name for margin in margins for name in margin.capped)))


def margins_table(margins: Sequence[Margin], n_datasets: int | None = None) -> TextTable:
    """Tabulate margins. Their data sets are counted if they differ, or are not the run's `n_datasets`."""
    relative = margins[0].relative
    columns: dict[str, Sequence[Styled | str]] = {"Rival": [margin.rival for margin in margins]}
    if any(margin.datasets != (n_datasets or margins[0].datasets) for margin in margins):
        columns["Sets"] = [str(margin.datasets) for margin in margins]
    if any(not math.isnan(margin.published) for margin in margins):
        columns["Published"] = [_published(margin) for margin in margins]
    columns["Measured"] = [shift(margin.measured, relative) for margin in margins]
    columns["95% interval"] = [interval(margin.low, margin.high, relative) for margin in margins]
    columns["W-T-L"] = [f"{margin.wins}-{margin.ties}-{margin.losses}" for margin in margins]
    columns["Finding"] = [_finding(margin) for margin in margins]
    align = "l" + "r" * (len(columns) - 2) + "l"
    return TextTable(list(columns), list(zip(*columns.values(), strict=True)), align)


def interval(low: float, high: float, relative: bool) -> str:
    return "-" if math.isnan(low) else f"{shift(low, relative)} to {shift(high, relative)}"


def _finding(margin: Margin) -> Styled:
    if margin.overstated:
        return Styled(f"{margin.support}, overstated", tone="close")
    return Styled(margin.support, tone=_TONES.get(margin.support, ""))


def unit_in_words(relative: bool) -> str:
    return "as a share of the rival's error" if relative else "in points"


def margins_legend(results: Results) -> str:
    """Say what a margin is, and what the findings mean."""
    margins = defined_margins(results)
    control = results.record.config.control
    unit = unit_in_words(margins[0].relative)
    parts = [
        f"A margin is how much better {control} is than a rival, {unit}, on average over "
        "the data sets that have both. It is supported if its interval is above zero, and contradicted if "
        "it is below. W-T-L counts the data sets that are won, tied and lost."
    ]
    parts += _failures(results, str(control))
    if margins[0].relative:
        parts.append("The average is the geometric mean of the ratio of the two errors.")
    if capped := capped_margins(results):
        parts.append(capped)
    if any(0 < margin.published_datasets < margin.datasets for margin in margins):
        parts.append("A published margin on fewer sets can differ from the measured one for that alone.")
    if any(margin.printed for margin in margins):
        parts.append("A method that was not run enters the measured margin with its published figures.")
    if sizes := [margin.detectable for margin in margins if not math.isnan(margin.detectable)]:
        parts.append(
            "A margin is overstated if the published one is clearly the larger, data set by data set. "
            f"An excess of less than {amount(sizes, margins[0].relative)} could be missed."
        )
    if wild := [name for margin in margins if margin.overstated for name in margin.wild]:
        parts.append(
            f"That test leaves out far-off cells on {_sets(results, wild)}, which the means include."
        )
    return " ".join(parts)


def margins_section(results: Results, brief: bool = False) -> Section:
    """Tabulate the control's margins, if some have an interval. The brief form has no legend."""
    margins = defined_margins(results)
    control = results.record.config.control
    if not margins_headline(results):
        return Section("Margins", [])
    table: list[Block] = [margins_table(margins, results.long["dataset"].nunique())]
    if brief:
        return Section(f"Margins of {control}, {unit_in_words(margins[0].relative)}", table)
    return Section(f"Margins of {control}", [*table, margins_legend(results)])
