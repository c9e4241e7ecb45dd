"""What `audit` found, as a table, as JSON and as a paragraph for a review."""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from typing import IO, Any, Self

from arpm_bench import __version__
from arpm_bench.auditing.findings import Audit, Rival
from arpm_bench.auditing.planning import AuditPlan
from arpm_bench.report.document import Items, Section, Styled, TextTable
from arpm_bench.report.printing import Printer
from arpm_bench.report.sections.margins import cap_in_words, interval, unit_in_words
from arpm_bench.report.wording import amount, capitalised, counted, listed, out_of, shift

_STANDARD_WORDS = {
    "linear": "a linear model",
    "knn": "nearest neighbours",
    "svm": "a Gaussian SVM",
    "forest": "a random forest",
    "boosting": "histogram boosting",
}
_RUN_WORDS = {
    "as-configured": "as configured",
    "standard": "standard",
    "printed": "not run",
    "scaling": "scaled",
    "search": "tuned",
}
_MOST_PRINTED = 5
_REPAIR_WORDS = {"scaling": "standardised input", "search": "a parameter search"}


class ReportedAudit(Audit):
    """An audit that shows itself."""

    @classmethod
    def of(cls, audit: Audit) -> Self:
        return cls(**{field.name: getattr(audit, field.name) for field in fields(audit)})

    def __repr__(self) -> str:
        text = io.StringIO()
        print_audit(self, text)
        return text.getvalue().rstrip()

    @property
    def paragraph(self) -> str:
        """The findings, with the stand-ins and the protocol, for a review."""
        findings = (_as_configured, _repairs, _standard, _only_printed, _capped)
        parts = (_what_was_run, *findings, _conclusion, _caveats)
        return " ".join(sentence for part in parts for sentence in part(self))

    def to_dict(self) -> dict[str, Any]:
        """Give all of it as plain values, as `--json` prints it. A figure that is undefined is None."""
        values = asdict(self) | {"comparable": self.reruns.comparable, "paragraph": self.paragraph}
        return dict(_without_nan(values))


def _without_nan(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_audit(found: ReportedAudit, file: IO[str] | None = None) -> None:
    printer = Printer(file)
    sets = counted(len(found.cells), "data set")
    printer.line(Styled(f"{found.method} against fair rivals, on {sets}", bold=True))
    unit = unit_in_words(found.relative)
    printer.line(f"A margin is how much better {found.method} is than the rival, {unit}.")
    printer.line("W-T-L counts the data sets on which it wins, ties and loses.")
    printer.gap()
    printer.blocks([margin_table(found)])
    printer.section(Section("Notes", [Items(found.notes)] if found.notes else []))
    printer.section(Section("For a review", [found.paragraph]))


def margin_table(found: Audit) -> TextTable:
    rows: list[list[Styled | str]] = []
    for rival in (*found.rivals, *found.printed_rivals):
        is_weak = rival.kind == "as-configured" and rival.name in found.weak
        rows.append(
            [
                Styled(f"{rival.name} (weak)" if is_weak else rival.name, bold=is_weak),
                ", ".join(_RUN_WORDS[word] for word in rival.repairs or [rival.kind]),
                _published(found, rival),
                shift(rival.measured, found.relative),
                interval(rival.low, rival.high, found.relative),
                f"{rival.wins}-{rival.ties}-{rival.losses}",
                rival.support,
            ]
        )
    return TextTable(
        ["Rival", "Run", "Published", "Measured", "95% interval", "W-T-L", "Finding"], rows, "llrrrrl"
    )


def _published(found: Audit, rival: Rival) -> str:
    """Write the printed margin, and say if it is over fewer data sets than the measured one."""
    size = shift(rival.published, found.relative)
    is_part = 0 < rival.published_datasets < rival.datasets
    return f"{size} on {counted(rival.published_datasets, 'set')}" if is_part else size


def cost_text(planned: AuditPlan, fits: Mapping[str, tuple[int, int]]) -> str:
    """Say what is to be run. `fits` has each column's fits, and how many of them are cached."""
    total, cached = (sum(counts) for counts in zip(*fits.values(), strict=True))
    kinds = [rival.kind for rival in planned.rivals]
    rivals = f"{counted(kinds.count('as-configured'), 'rival')} ({kinds.count('repaired')} also repaired)"
    standard = counted(kinds.count("standard"), "standard method")
    sets = counted(len(planned.splits), "data set")
    text = (
        f"Auditing {planned.method} against {rivals} and {standard} on {sets} costs {counted(total, 'fit')}; "
        f"{cached:,} are cached. Each search that the audit adds takes {planned.searches}."
    )
    if planned.departures:
        text += f" The splits differ from the config's: {listed(planned.departures)}."
    return text


def print_cost(planned: AuditPlan, fits: Mapping[str, tuple[int, int]]) -> None:
    rows = [[name, f"{total:,}", f"{cached:,}"] for name, (total, cached) in fits.items()]
    printer = Printer()
    printer.blocks([cost_text(planned, fits), TextTable(["Column", "Fits", "Cached"], rows, "lrr")])
    printer.section(Section("Notes", [Items(planned.notes)] if planned.notes else []))


def _with_interval(found: Audit, rival: Rival) -> str:
    if math.isnan(rival.measured):
        return "undefined"
    size = shift(rival.measured, found.relative)
    return size if math.isnan(rival.low) else f"{size} ({interval(rival.low, rival.high, found.relative)})"


def _of_kind(found: Audit, kind: str) -> list[Rival]:
    return [rival for rival in found.rivals if rival.kind == kind]


def _all_of(parts: Sequence[str]) -> str:
    return listed(parts, most=len(parts))


def _what_was_run(found: Audit) -> list[str]:
    setting = found.setting
    sets = counted(len(found.cells), "data set")
    is_part = len(found.cells) < setting.table_datasets and not setting.unprinted
    if is_part:
        sets = f"{len(found.cells)} of the table's {setting.table_datasets} data sets"
    names = listed(setting.labels[name] for name in found.cells)
    sentences = [
        f"I checked the margin of {found.method} over its rivals with arpm-bench {__version__}, "
        f"on {sets} ({names}), using {_all_of(setting.splits)}.",
        f"Margins are by {listed(found.metrics)}, {unit_in_words(found.relative)}, with a 95% interval over "
        f"the data sets; a positive one favours {found.method}.",
    ]
    if setting.table:
        scope = ", and the printed margins are over those data sets alone" if is_part else ""
        if setting.unprinted:
            used = len(setting.labels) - len(setting.unprinted)
            lacking = listed(setting.labels[name] for name in setting.unprinted)
            scope = (
                f"; I used those of {used} of its {setting.table_datasets} data sets, and none for {lacking}"
            )
        sentences.append(f"The printed figures are from {setting.table.rstrip('.')}{scope}.")
    if setting.ignored:
        sentences.append(f"I left {listed(setting.ignored)} out of the table, and out of these counts.")
    if found.printed:
        sentences.append(
            f"{found.method} was not rerun: its figures are as printed, and come from other splits."
        )
    if stand_ins := [f"for {name}, {text}" for name, text in setting.stand_ins.items()]:
        sentences.append(f"The stand-ins for the paper's rivals were: {'; '.join(stand_ins)}.")
    if found.reruns.judged:
        figures = out_of(found.reruns.reproduced, found.reruns.judged, "published figure")
        caveat = " (on other splits; fewer splits can widen the tolerance)" if found.departures else ""
        sentences.append(f"The reruns reproduce {figures}{caveat}.")
    return sentences


def _as_configured(found: Audit) -> list[str]:
    parts = []
    for rival in _of_kind(found, "as-configured"):
        printed = "" if math.isnan(rival.published) else f", printed as {_published(found, rival)}"
        parts.append(f"{_with_interval(found, rival)} over {rival.name}{printed}")
    return [f"With the rivals as configured, the margin is {'; '.join(parts)}."] if parts else []


def _repairs(found: Audit) -> list[str]:
    sentences = []
    unchanged: dict[str, list[str]] = {}
    for rival in _of_kind(found, "repaired"):
        repairs = listed(_REPAIR_WORDS[one] for one in rival.repairs)
        margin = f"the margin over it becomes {_with_interval(found, rival)}"
        if rival.revived:
            sentences.append(
                f"{rival.name} is a weak rival: with {repairs} it no longer fails, and {margin}."
            )
        elif rival.name in found.weak:
            gain = amount([rival.gain], found.relative)
            sentences.append(f"{rival.name} is a weak rival: with {repairs} it gains {gain}, and {margin}.")
        elif math.isnan(rival.gain):
            sentences.append(f"Whether {repairs} would improve {rival.name} could not be measured.")
        else:
            unchanged.setdefault(repairs, []).append(rival.name)
    for repairs, names in unchanged.items():
        sentences.append(f"{capitalised(repairs)} did not clearly improve {_all_of(names)}.")
    return sentences


def _standard(found: Audit) -> list[str]:
    parts = [
        f"{_with_interval(found, rival)} over {_STANDARD_WORDS[rival.name]}"
        for rival in _of_kind(found, "standard")
    ]
    return [f"Against scikit-learn's standard methods, it is {_all_of(parts)}."] if parts else []


def _only_printed(found: Audit) -> list[str]:
    """Give the margins over the strongest of the columns that were not run."""
    defined = [rival for rival in found.printed_rivals if not math.isnan(rival.measured)]
    strongest = sorted(defined, key=lambda rival: rival.measured)[:_MOST_PRINTED]
    parts = [f"{_with_interval(found, rival)} over {rival.name}" for rival in strongest]
    if not parts:
        return []
    which = "the strongest columns" if len(strongest) < len(defined) else "the columns"
    sentences = [f"Against {which} that I did not run, as printed, it is {_all_of(parts)}."]
    if not found.printed and not found.reruns.comparable:
        sentences.append(f"I count those margins as inconclusive, since {_why_incomparable(found)}.")
    return sentences


def _why_incomparable(found: Audit) -> str:
    reruns = found.reruns
    if not reruns.judged:
        return "no published figure was rerun"
    side = "better" if reruns.offset > 0 else "worse"
    offset = f"the printed figures are {amount([abs(reruns.offset)], found.relative)} {side} on average"
    if reruns.leaning:
        return f"the reruns of {_all_of(reruns.leaning)} clearly differ from the paper's, and {offset}"
    return f"too few of the reruns reproduce, and {offset}"


def _conclusion(found: Audit) -> list[str]:
    if found.printed and not found.reruns.comparable:
        return [
            f"No conclusion follows from setting the printed {found.method} against what I ran, "
            f"since {_why_incomparable(found)}."
        ]
    if len(found.cells) < 2:
        return ["One data set gives no interval, so no margin is supported or contradicted."]
    rivals = [*found.rivals, *found.printed_rivals]
    papers = [rival for rival in rivals if rival.kind != "standard"]
    is_whole = not _absent(found)
    sentences = [
        *_standing(
            found.method, papers, "of the paper's rivals" if is_whole else "of the rivals that I compared"
        ),
        *_standing(found.method, _of_kind(found, "standard"), "of the standard methods"),
    ]
    if is_whole and {rival.support for rival in rivals} == {"supported"}:
        sentences.append("So the margin survives.")
    return sentences


def _absent(found: Audit) -> list[str]:
    """Name the paper's rivals that were neither run nor printed."""
    printed = {rival.name for rival in found.printed_rivals}
    return [name for name in found.not_run if name not in printed]


def _standing(method: str, rivals: Sequence[Rival], group: str) -> list[str]:
    """Count each rival once. The margin over it is supported only if it is so with and without repairs."""
    supports: dict[str, set[str]] = {}
    for rival in rivals:
        name = _STANDARD_WORDS[rival.name] if rival.kind == "standard" else rival.name
        supports.setdefault(name, set()).add(rival.support)
    beaten = [name for name, own in supports.items() if own == {"supported"}]
    ahead = [name for name, own in supports.items() if "contradicted" in own]
    if not supports:
        return []
    if not beaten and not ahead:
        return [f"{method} is not clearly ahead of or behind any {group}."]
    if len(beaten) == len(supports):
        return [f"{method} is clearly ahead of all {group}."]
    count = f"{len(beaten)} {group} ({listed(beaten)})" if beaten else f"none {group}"
    text = f"{method} is clearly ahead of {count}"
    if ahead:
        text += f", and clearly behind {listed(ahead)}"
    if undecided := len(supports) - len(beaten) - len(ahead):
        text += f"; against {undecided} the margin is inconclusive"
    return [f"{text}."]


def _caveats(found: Audit) -> list[str]:
    sentences = [f"The searches that I added are light ({found.searches}), and never see test rows."]
    if found.departures:
        sentences.append(f"The splits differ from the config's: {listed(found.departures)}.")
    if found.tuned_on_test:
        names = _all_of(found.tuned_on_test)
        sentences.append(
            f"As configured, test rows take part in tuning {names}, which flatters those figures."
        )
    if absent := _absent(found):
        sentences.append(f"I did not run {listed(absent)}.")
    failed = [rival.name for rival in found.rivals if any(map(math.isnan, rival.cells.values()))]
    failed += [found.method] if any(map(math.isnan, found.cells.values())) else []
    if failed:
        names = listed(dict.fromkeys(failed))
        sentences.append(f"A margin leaves out the data sets on which a fit failed, as it did for {names}.")
    return sentences


def _capped(found: Audit) -> list[str]:
    """Name the data sets on which a margin, a gain or a gap counts less than the whole difference."""
    capped = {name for rival in (*found.rivals, *found.printed_rivals) for name in rival.capped}
    capped.update(found.reruns.capped)
    places = [label for name, label in found.setting.labels.items() if name in capped]
    return [cap_in_words("Some of the errors that I compared", places)] if places else []
