"""A table's numbers, brought to the metric's own unit."""

import logging
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from arpm_bench.errors import InputError
from arpm_bench.method import CellKey
from arpm_bench.metrics import Metric
from arpm_bench.published import words
from arpm_bench.published.cells import Numbers, decimals
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.published.multipliers import power_in
from arpm_bench.published.options import Published
from arpm_bench.published.reading.entries import PrintedEntry
from arpm_bench.published.table import PaperTable
from arpm_bench.text import printable, quoted

log = logging.getLogger(__name__)

_LOOSE_NAMES = {
    "balanced_accuracy": {"accuracy", "recall"},
    "f1_macro": {"f1"},
    "average_precision": {"precision"},
    "rmse": {"error"},
    "mse": {"error"},
    "mae": {"error"},
    "mape": {"error"},
    "nrmse": {"error", "rmse"},
}
"""For a metric, the other ones by whose names papers also call it."""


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
            groups.setdefault((metric, _measure_of(entry, table)), {})[key] = entry, entry.numbers
    figures: dict[CellKey, PublishedFigure] = {}
    for (metric, measure), cells in groups.items():
        figures |= _in_unit(cells, replace(table, measure=measure), published, metric)
    return {key: figures[key] for key in entries if key in figures}


def _measure_of(entry: PrintedEntry, table: PaperTable) -> str:
    """Give the nearest label that says what an entry's figure is. An arrow alone says too little."""
    own = entry.metric if words.plain_name(entry.metric) else words.bracketed_metric(entry.dataset)
    return own or table.measure


def _in_unit(
    cells: Mapping[CellKey, tuple[PrintedEntry, Numbers]],
    table: PaperTable,
    published: Published,
    metric: Metric,
) -> dict[CellKey, PublishedFigure]:
    _require_metric(table, published, metric)
    _warn_of_captions_metric(table, published, metric)
    # The figures that have no percent sign, by whether they are at most 1.
    unsigned = [(entry, abs(numbers.mean)) for entry, numbers in cells.values() if not numbers.percent_sign]
    small = [entry for entry, size in unsigned if 0 < size <= 1]
    has_large = any(size > 1 for _, size in unsigned)
    fractions = published.unit == "fraction" if published.unit else not (metric.percent and has_large)
    in_percent = not (fractions and unsigned)
    _require_no_multiplier([entry for entry, _ in cells.values()], table, in_percent)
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
    named = words.metrics_in(table.measure)
    if len(named) > 1:  # "Error (RMSE)" is no error rate.
        named.discard("error")
    fitting = _names_of(metric)
    if metric.percent:
        fitting.add("error")
    parts = [published.part] if isinstance(published.part, str) else published.part
    for choice in (*parts, published.column or ""):
        fitting |= words.metrics_in(choice)
    if not named or named & fitting:
        return
    problem = f"the figures are {printable(table.measure)}, but the config measures {metric.name}"
    if not _may_mean(named, metric):
        raise InputError(
            f"{table.path}:{table.header_line}: {problem}. Change the metric, correct the heading, "
            "or choose with published.column or published.part."
        )
    log.warning("%s: %s. If these are the same, write %s in the table.", table.path, problem, metric.name)


def _warn_of_captions_metric(table: PaperTable, published: Published, metric: Metric) -> None:
    """A caption may speak of anything, so it refuses nothing, and a heading overrules it."""
    named = words.metrics_in(table.caption)
    fitting = _names_of(metric)
    if published.values:
        fitting.add(published.values)
    if named and not (named & fitting or _may_mean(named, metric) or words.metrics_in(table.measure)):
        log.warning(
            "%s: the caption names %s, but the config measures %s. If the figures are %s, write that in the "
            "top-left cell; if not, change the metric.",
            table.path,
            " and ".join(sorted(named)),
            metric.name,
            metric.name,
        )


def _names_of(metric: Metric) -> set[str]:
    """Name the metrics whose figures serve for this one. Accuracies and error rates convert."""
    return {"accuracy", "error"} if metric.binomial else words.metrics_in(metric.name)


def _may_mean(named: set[str], metric: Metric) -> bool:
    """Whether these are loose names for the metric. Any may be, if the name of a user's own tells nothing."""
    own = words.metrics_in(metric.name)
    return not own or any(named <= _LOOSE_NAMES.get(name, set()) for name in own)


def _require_no_multiplier(entries: Sequence[PrintedEntry], table: PaperTable, in_percent: bool) -> None:
    """Refuse figures that a label scales, and warn if the caption does. Percent accounts for 100."""

    def advice(text: str) -> str:
        power = abs(power_in(text))
        if power == 0 or (power == 2 and in_percent):
            return ""
        rewrite = "the figures in the metric's own unit, and remove the multiplier."
        if power == 2:
            return (
                f"If all figures are 100 times their value, set published.unit: percent. Or write {rewrite}"
            )
        return f"Write {rewrite}"

    for entry in entries:
        if remedy := advice(entry.multiplier):
            raise InputError(
                f"{table.path}:{entry.line}: {quoted(entry.multiplier)} scales the figures by a power of "
                f"ten. {remedy}"
            )
    if remedy := advice(table.caption):
        log.warning("%s: the caption has a multiplier, which is not applied. %s", table.path, remedy)


def _are_errors(median: Decimal, table: PaperTable, published: Published, metric: Metric) -> bool:
    """Whether figures with this median, in percent, count mistakes. Their size alone never converts them."""
    if published.values:
        return published.values == "error"
    if words.mentions(table.measure, words.ERRORS | words.ACCURACIES):
        return words.mentions(table.measure, words.ERRORS)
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
