"""What `explain` found, in words, as a picture, as JSON and as lines for the config."""

import io
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import IO, TYPE_CHECKING, Any, Self

from arpm_bench.analysis.verdicts import within
from arpm_bench.explaining.explanation import Explanation, ReadingFit
from arpm_bench.explaining.rule import FEWEST_CELLS
from arpm_bench.report.document import Items, Section, Styled, TextTable
from arpm_bench.report.plots.charts import Dot, Series, Strips
from arpm_bench.report.printing import Printer
from arpm_bench.report.wording import capitalised, counted, listed, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_REACH, _STEPS = 5, 3
"""The picture spans this many tolerances either way, with this many characters to each."""
_GUIDES = {-_STEPS - 1: "[", 0: "|", _STEPS + 1: "]"}
_MOST_SHOWN = 3
_LEGEND = (
    "Each line shows measured minus published, in tolerances. An o is a data set, a digit is several, and "
    f"< or > is over {_REACH} off. Between [ and ] a figure matches. "
    "The distance is the mean size of the gaps."
)


class ReportedExplanation(Explanation):
    """An explanation that shows itself."""

    @classmethod
    def of(cls, explanation: Explanation) -> Self:
        return cls(**{field.name: getattr(explanation, field.name) for field in fields(explanation)})

    def __repr__(self) -> str:
        text = io.StringIO()
        print_explanation(self, text)
        return text.getvalue().rstrip()

    @property
    def conclusion(self) -> str:
        """The answer, in one sentence."""
        return _conclusion(self)

    @property
    def yaml(self) -> str:
        """The config's entries for the cells that deviate. Empty if none does."""
        entries = [_deviation(self, name) for name in self.deviating]
        return "".join(f"{line}\n" for line in ["deviations:", *entries]) if entries else ""

    def to_dict(self) -> dict[str, Any]:
        """Give all of it as plain values, as `--json` prints it."""
        return {
            "method": self.method,
            "metric": self.metric and self.metric.name,
            "metrics": {name: metric.name for name, metric in self.metrics.items()},
            "cause": self.cause,
            "alike": list(self.alike),
            "leads": self.leads,
            "conclusion": self.conclusion,
            "tried": self.tried,
            "readings": [asdict(fit) for fit in self.readings],
            "seeds": [{"distance": fit.distance, "cells": fit.cells} for fit in self.seeds],
            "published": self.published,
            "tolerances": self.tolerances,
            "verdicts": self.verdicts,
            "failed": self.failed,
            "notes": list(self.notes),
            "yaml": self.yaml,
        }

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """Plot each reading's gaps from the published column, on `ax` or in a new figure."""
        from arpm_bench.report.plots.drawing import plot

        return plot(_chart(self), ax)


def print_explanation(found: ReportedExplanation, file: IO[str] | None = None) -> None:
    printer = Printer(file)
    sets = counted(len(found.published), "data set")
    printer.line(Styled(f"{found.method}: {counted(found.tried, 'reading')} tried on {sets}", bold=True))
    printer.line("A reading is another way in which the authors may have got the column.")
    printer.gap()
    printer.blocks([_picture(found), _LEGEND, _cells(found)])
    failures = [f"The reading {name} failed on {reason}" for name, reason in found.failed.items()]
    if notes := [*found.notes, *failures]:
        printer.section(Section("Notes", [Items(notes)]))
    printer.gap()
    printer.line(Styled(found.conclusion, bold=True))
    if found.yaml:
        printer.gap()
        if found.cause:
            printer.line("If the paper itself says so, correct the method's entry in the config instead.")
        printer.line("To record the deviations, in place of any entries for these cells:")
        printer.gap()
        printer.verbatim(found.yaml)


def _picture(found: Explanation) -> TextTable:
    rows: list[list[Styled | str]] = []
    for fit in found.readings:
        standing = "" if found.cause and fit.standing == "lead" else fit.standing
        name = Styled(fit.name, bold=standing == "cause")
        rows.append([name, number(fit.distance, 2), _strip(found.gaps(fit)), standing])
        if fit is found.configured:
            label = Styled("  another seed", tone="aside")
            for seed in found.seeds:
                rows.append([label, number(seed.distance, 2), _strip(found.gaps(seed)), ""])
    first, *others = (f"{tick:+}" if tick else "0" for tick in range(1 - _REACH, _REACH, 2))
    scale = first.rjust(_STEPS + 2) + "".join(tick.rjust(2 * _STEPS) for tick in others)
    return _Picture(["Reading", "Distance", scale, ""], rows, "lrll")


class _Picture(TextTable):
    """Its long entries are drawings, which must stay in their rows."""

    has_sentences = False


def _strip(gaps: Sequence[float]) -> str:
    """Draw gaps on a line of characters."""
    edge = _REACH * _STEPS + 1
    counts = Counter(max(-edge, min(edge, _place(gap))) for gap in gaps)

    def mark(place: int) -> str:
        if not counts[place]:
            return _GUIDES.get(place, " " if abs(place) == edge else ".")
        if abs(place) == edge:
            return "<" if place < 0 else ">"
        return "o" if counts[place] == 1 else str(min(counts[place], 9))

    return "".join(map(mark, range(-edge, edge + 1)))


def _place(gap: float) -> int:
    """Give a gap's place on the line. One that is no match lies beyond the brackets, however near it is."""
    steps = round(abs(gap) * _STEPS)
    if not within(gap, 1):
        steps = max(steps, _STEPS + 2)
    return steps if gap > 0 else -steps


def _chart(found: Explanation) -> Strips:
    def dots(fit: ReadingFit, row: int) -> list[Dot]:
        gaps = found.gaps(fit)
        return [Dot(gap, row + 0.55 * ((place + 0.5) / len(gaps) - 0.5)) for place, gap in enumerate(gaps)]

    own_row = found.readings.index(found.configured)
    readings = tuple(dot for row, fit in enumerate(found.readings) for dot in dots(fit, row))
    seeds = tuple(dot for fit in found.seeds for dot in dots(fit, own_row))
    series = Series("a data set", readings), Series("with another seed", seeds)
    return Strips(tuple(fit.name for fit in found.readings), series)


def _cells(found: Explanation) -> TextTable:
    """Set the figures of the readings that matter most beside the published ones."""
    names = [found.cause, *found.alike] if found.cause else found.leads
    shown = [found.reading(name) for name in names[:_MOST_SHOWN]]
    rows: list[list[Styled | str]] = []
    for dataset, published in found.published.items():
        metric = found.metrics[dataset]
        by_seed = [fit.cells[dataset] for fit in (found.configured, *found.seeds)]
        figures = [published, found.tolerances[dataset], by_seed[0], min(by_seed), max(by_seed)]
        figures += [fit.cells[dataset] for fit in shown]
        paper, tolerance, own, low, high, *others = (metric.format(one, published) for one in figures)
        rows.append([found.label(dataset), paper, tolerance, own, f"{low} to {high}", *others])
    header = ["Data set", "Published", "Tolerance", "Configured", "Over seeds", *(fit.name for fit in shown)]
    return TextTable(header, rows, "l" + "r" * (len(header) - 1))


def _conclusion(found: Explanation) -> str:
    tried = counted(found.tried, "reading")
    if found.cause:
        fit = found.reading(found.cause)
        left = [name for name, gap in zip(fit.cells, found.gaps(fit), strict=True) if not within(gap, 2)]
        but = f" except on {_sets(found, left)}" if left else ""
        alike = f", and {listed(found.alike)} {_verb('fit', found.alike)} as well" if found.alike else ""
        return (
            f"The likely cause is {_described(fit)}: it gives the published column{but}{alike}, "
            "though that cannot prove what the authors did."
        )
    if found.leads:
        fit, others = found.reading(found.leads[0]), found.leads[1:]
        label = "Another lead" if len(others) == 1 else "Other leads"
        more = f" {label}: {listed(others)}." if others else ""
        return (
            f"No cause is shown among {tried}: {_described(fit)} mends {_sets(found, fit.mends)}, "
            f"but is only a lead, as {_doubt(found, fit)}.{more}"
        )
    if not found.deviating:
        return f"The column reproduces as configured, and none of {tried} fits it clearly better."
    if all(_is_luck(found, name) for name in found.deviating):
        luck = f"another seed reproduces {_sets(found, found.deviating)}"
        return f"No cause is shown among {tried}, and luck may be all: {luck}."
    return f"The column stays unexplained: none of {tried} gives the published figures."


def _sets(found: Explanation, datasets: Sequence[str]) -> str:
    return listed(map(found.label, datasets))


def _is_luck(found: Explanation, dataset: str) -> bool:
    """Whether a cell comes within twice the tolerance under some other seed."""
    published = found.published[dataset]
    limit = 2 * found.tolerances[dataset]
    return any(within(seed.cells[dataset] - published, limit) for seed in found.seeds)


def _verb(verb: str, subjects: Sequence[str]) -> str:
    return f"{verb}s" if len(subjects) == 1 else verb


def _described(fit: ReadingFit) -> str:
    return f"{fit.name} ({fit.meaning})" if fit.meaning else fit.name


def _doubt(found: Explanation, fit: ReadingFit) -> str:
    """Say why a lead is no cause."""
    if fit.spoils:
        return f"it spoils {_sets(found, fit.spoils)}"
    if len(fit.cells) < FEWEST_CELLS:
        return f"luck cannot be ruled out on {counted(len(fit.cells), 'data set')}"
    unmended = [name for name in found.deviating if name not in fit.mends]
    if unmended and len(unmended) >= len(found.deviating) / 2:
        return f"it does not mend {_sets(found, unmended)}"
    return "it does not fit the whole column clearly better than the config and its seeds"


def _deviation(found: Explanation, dataset: str) -> str:
    """Write a deviating cell's entry, with the best reading that `check` will accept for it."""
    names = [found.cause, *found.alike] if found.cause else found.leads
    fit = next((fit for fit in map(found.reading, names) if dataset in fit.mends), None)
    measured = found.metrics[dataset].format(
        found.configured.cells[dataset], found.published[dataset], extra=1
    )
    keys = [f"dataset: {_quoted(dataset)}", f"method: {_quoted(found.method)}"]
    keys += [f"verdict: {found.verdicts[dataset]}", f"measured: {measured}"]
    reason = "Another seed reproduces it." if _is_luck(found, dataset) else "Unexplained."
    if fit:
        keys.append(f"reading: {_quoted(fit.name)}")
        finding = f"the published figure appears if {fit.meaning or f'the method is read as {fit.name}'}."
        reason = capitalised(finding) if found.cause else f"Unexplained. A lead: {finding}"
        if found.cause and (others := [name for name in names if name != fit.name]):
            reason += f" The figures cannot tell that from {listed(map(str, others))}."
    return "  - " + "\n    ".join([*keys, f"reason: {_quoted(reason)}"])


def _quoted(text: str) -> str:
    """Quote for YAML, with an escape for any character that a terminal would not show."""
    return json.dumps(text, ensure_ascii=not text.isprintable())
