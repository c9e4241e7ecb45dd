"""A table's numbers, brought to the metric's own unit."""

import logging
import statistics
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from arpm_bench.errors import InputError
from arpm_bench.method import CellKey
from arpm_bench.metrics import Metric
from arpm_bench.published import words
from arpm_bench.published.cells import Numbers, decimals
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.published.options import Published
from arpm_bench.published.reading.entries import PrintedEntry
from arpm_bench.published.table import PaperTable

log = logging.getLogger(__name__)


def to_figures(
    entries: Mapping[CellKey, PrintedEntry],
    table: PaperTable,
    published: Published,
    metrics: Mapping[str, Metric | None],
) -> dict[CellKey, PublishedFigure]:
    """Give the figure of each entry that has one, in the unit of its data set's metric."""
    if not any(entry.numbers for entry in entries.values()):
        raise InputError(f"{table.path}: no figure is left. Check the file and published.ignore.")
    groups: dict[tuple[Metric, str], dict[CellKey, tuple[PrintedEntry, Numbers]]] = {}
    for key, entry in entries.items():
        if entry.numbers and (metric := metrics[key[0]]):
            groups.setdefault((metric, entry.metric or table.measure), {})[key] = entry, entry.numbers
    figures: dict[CellKey, PublishedFigure] = {}
    for (metric, measure), cells in groups.items():
        figures |= _in_unit(cells, replace(table, measure=measure), published, metric)
    return {key: figures[key] for key in entries if key in figures}


def _in_unit(
    cells: Mapping[CellKey, tuple[PrintedEntry, Numbers]],
    table: PaperTable,
    published: Published,
    metric: Metric,
) -> dict[CellKey, PublishedFigure]:
    _require_metric(table, published, metric)
    # The figures that have no percent sign, by whether they are at most 1.
    unsigned = [(entry, abs(numbers.mean)) for entry, numbers in cells.values() if not numbers.percent_sign]
    small = [entry for entry, size in unsigned if 0 < size <= 1]
    has_large = any(size > 1 for _, size in unsigned)
    fractions = published.unit == "fraction" if published.unit else not (metric.percent and has_large)
    percentages = [n.mean * (100 if fractions and not n.percent_sign else 1) for _, n in cells.values()]
    errors = metric.percent and _are_errors(statistics.median(percentages), table, published, metric)
    # An error rate or a correlation under 1% is common; an accuracy under 1% is not.
    is_doubtful = not (errors or metric.bounds[0] < 0) if has_large else errors
    if metric.percent and small and is_doubtful and not published.unit:
        raise InputError(
            f'{table.path}:{small[0].line}: "{small[0].text}" could be a fraction or in percent. '
            "Set published.unit to fraction or percent, and write all figures in that unit."
        )
    # Error rates under accuracy, or accuracies under the error rate.
    complement = metric.percent and errors == metric.higher_is_better

    figures = {}
    most_decimals = Counter[str]()
    least, most = (0, 100) if complement else metric.bounds
    for key, (entry, numbers) in cells.items():
        is_percent = numbers.percent_sign or not fractions
        if is_percent == metric.percent:
            shift = 0
        elif is_percent:
            shift = -2
        else:
            shift = 2
        # Decimal, so that 0.831 becomes 83.1 and not 83.09999999999999.
        mean = numbers.mean.scaleb(shift)
        if not least <= mean <= most:
            raise InputError(
                f'{table.path}:{entry.line}: "{entry.text}" ({entry.dataset}, {entry.method}) reads as '
                f"{float(mean):.4g}{metric.unit}, outside {least} to {most}. "
                "Correct it, or check published.unit."
            )
        sd = None if numbers.sd is None else float(numbers.sd.scaleb(shift))
        own_decimals = decimals(mean) if decimals(numbers.mean) else None
        figures[key] = PublishedFigure(
            float(100 - mean if complement else mean), sd, own_decimals=own_decimals
        )
        most_decimals[key[1]] = max(most_decimals[key[1]], decimals(mean))
    return {key: replace(figure, decimals=most_decimals[key[1]]) for key, figure in figures.items()}


def _require_metric(table: PaperTable, published: Published, metric: Metric) -> None:
    """Refuse figures that are headed as another metric's, unless the user chose them or they convert."""
    named = words.named_metric(table.measure) or metric
    converts = named.binomial and metric.percent and (metric.binomial or not named.higher_is_better)
    says_accuracy = words.mentions(table.measure, words.ACCURACIES)
    is_accuracy = metric.binomial or words.mentions(metric.title, words.ACCURACIES)
    is_other = (says_accuracy and not is_accuracy) or (named is not metric and not converts)
    if is_other and published.column is None and not published.part:
        raise InputError(
            f"{table.path}:{table.header_line}: the figures are {table.measure}, but the config measures "
            f"{metric.name}. Change the metric, or choose with published.column or published.part."
        )


def _are_errors(median: Decimal, table: PaperTable, published: Published, metric: Metric) -> bool:
    """Whether figures with this median, in percent, count mistakes. Their size alone never converts them."""
    if published.values:
        return published.values == "error"
    heading = f"{table.measure} {table.corner}"
    if words.mentions(heading, words.ERRORS | words.ACCURACIES):
        return words.mentions(heading, words.ERRORS)
    expected = not metric.higher_is_better
    if not metric.binomial:
        return expected
    by_size = expected if median == 50 else median < 50
    advice = "Set published.values to error or accuracy."
    # A caption may speak of anything, so it counts only with the figures' size or the config behind it.
    by_caption = words.mentions(table.caption, words.ERRORS)
    if by_caption != words.mentions(table.caption, words.ACCURACIES):
        if by_caption == by_size != expected:
            kind = "error rates" if by_caption else "accuracies"
            log.info("%s: the caption says that the figures are %s, so they are converted.", table.path, kind)
        if by_caption in (by_size, expected):
            return by_caption
        log.warning("%s: the caption and the metric disagree. %s", table.path, advice)
    if by_size != expected:
        guess = "under 50%, so they may be error rates" if by_size else "over 50%, so they may be accuracies"
        raise InputError(f"{table.path}: most figures are {guess}. {advice}")
    return expected
