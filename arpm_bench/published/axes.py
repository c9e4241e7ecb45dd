"""Which labels name the data sets, and which the methods."""

from collections.abc import Sequence
from dataclasses import dataclass

from arpm_bench.published import words
from arpm_bench.published.cells import is_figure
from arpm_bench.published.choices import ALL_PARTS, Choices, Side
from arpm_bench.published.layout import FIRST_SECTION, Layout, Level
from arpm_bench.published.long import DATASETS, METHODS
from arpm_bench.published.orientation import dataset_share, method_share, methods_are_down
from arpm_bench.published.parts import which_part
from arpm_bench.text import quoted


@dataclass(frozen=True)
class Axes:
    """The levels whose labels, joined, make the names."""

    datasets: list[Level]
    methods: list[Level]


def find_axes(layout: Layout, choices: Choices, typeset: bool) -> Axes:
    """Settle the sides, and on each the levels that it takes to tell the names apart."""
    if layout.is_long:
        others = [level for level in _varying(layout, "rows") if level != DATASETS]
        return Axes(_dataset_levels(layout, [*others, DATASETS], choices), [METHODS])
    down, across = _two_sides(layout, choices)
    if methods_are_down(layout, down, across, choices, typeset):
        down, across = across, down
    return Axes(_dataset_levels(layout, down, choices), _method_levels(layout, across, choices))


def _two_sides(layout: Layout, choices: Choices) -> tuple[list[Level], list[Level]]:
    """The rows' levels and the columns'; or, where one side has both kinds of name, its two halves."""
    rows, columns = (_varying(layout, side) for side in ("rows", "columns"))
    for side, other in ((rows, columns), (columns, rows)):
        if len(side) < 2 or not _is_crossed(layout, side):
            continue
        if not other and any(words.is_statistic(label) for label in _labels_beside(layout, side[0].side)):
            return side[:-1], side[-1:]
        datasets = [level for level in side if dataset_share(layout, [level], choices) >= 0.5]
        methods = [level for level in side if method_share(layout, [level], choices) >= 0.5]
        other_has_names = (
            max(dataset_share(layout, other, choices), method_share(layout, other, choices)) >= 0.5
        )
        if datasets and methods and datasets != methods and not other_has_names:
            if other:
                raise which_part(layout, layout.labels(other[-1]), choices)
            return side[:-1], side[-1:]
    return rows or _only_name(layout, "rows"), columns or _only_name(layout, "columns")


def _varying(layout: Layout, side: Side) -> list[Level]:
    return [level for level in layout.varying(side) if level not in layout.chosen]


def _labels_beside(layout: Layout, side: Side) -> list[str]:
    return [label for level in layout.levels() if level.side != side for label in layout.labels(level)]


def _only_name(layout: Layout, side: Side) -> list[Level]:
    """On a side with one row or column, the innermost label that is a name, if any is."""
    levels = [level for level in layout.levels(side) if level.depth <= 0]
    named = [
        level for level in levels if any(not words.is_statistic(label) for label in layout.labels(level))
    ]
    return (named or levels)[-1:]


def _is_crossed(layout: Layout, levels: Sequence[Level]) -> bool:
    """Whether no level tells the rows or columns apart alone."""
    return not _sufficient(layout, levels)


def _sufficient(layout: Layout, levels: Sequence[Level]) -> list[Level]:
    count = len(layout.combinations(levels))
    return [level for level in levels if len(layout.labels(level)) == count]


def _dataset_levels(layout: Layout, levels: list[Level], choices: Choices) -> list[Level]:
    """A data set counts once, so a level under which the same sets return is a part to choose."""
    if len(levels) == 1:
        return levels

    def likeness(level: Level) -> tuple[bool, float, bool, int]:
        labels = layout.labels(level)
        are_words = _are_words(labels)
        return (
            words.heads_datasets(level.heading),
            dataset_share(layout, [level], choices),
            are_words,
            len(labels),
        )

    if sufficient := _sufficient(layout, levels):
        return _alone(layout, max(sufficient, key=likeness), levels)
    is_ragged = any("" in combination for combination in layout.combinations(levels))
    if ALL_PARTS in choices.part or is_ragged or _are_known(layout, levels, choices):
        layout.notes.append(f"a data set's name is joined from {len(levels)} labels")
        return levels
    names = max(reversed(levels), key=likeness)
    count = len(layout.labels(names))
    parts = [level for level in levels if level != names and len(layout.combinations([names, level])) > count]
    raise which_part(layout, layout.labels((parts or levels)[0]), choices)


def _method_levels(layout: Layout, levels: list[Level], choices: Choices) -> list[Level]:
    """Headings are joined, as "SVM" and "linear" are, unless every method has the same ones under it."""
    if len(levels) == 1 or _are_known(layout, levels, choices):
        return levels
    sufficient = _sufficient(layout, levels)
    known = [level for level in sufficient if choices.config and method_share(layout, [level], choices)]
    if known or (sufficient and levels[0].side == "rows"):

        def likeness(level: Level) -> tuple[bool, float, bool]:
            are_words = _are_words(layout.labels(level))
            return words.heads_methods(level.heading), method_share(layout, [level], choices), are_words

        return _alone(layout, max(known or sufficient, key=likeness), levels)
    inner: dict[tuple[str, ...], list[str]] = {}
    for *outer, label in layout.combinations(levels):
        inner.setdefault(tuple(outer), []).append(label)
    if len(set(map(tuple, inner.values()))) == 1 and ALL_PARTS not in choices.part:
        by_likeness = sorted(levels, key=lambda level: (method_share(layout, [level], choices), -level.depth))
        raise which_part(layout, [label for level in by_likeness for label in layout.labels(level)], choices)
    layout.notes.append(f"a method's name is joined from {len(levels)} labels")
    return levels


def _are_words(labels: Sequence[str]) -> bool:
    return not all(map(is_figure, labels))


def _are_known(layout: Layout, levels: Sequence[Level], choices: Choices) -> bool:
    """Whether the config has the joined names."""
    return any(choices.keeps(" ".join(labels)) for labels in layout.combinations(levels) if all(labels))


def _alone(layout: Layout, names: Level, levels: Sequence[Level]) -> list[Level]:
    for level in levels:
        labels = [label for label in layout.labels(level) if label != FIRST_SECTION]
        if level != names and labels:
            shown = quoted(level.heading) if level.heading else quoted(labels[0])
            layout.left_out.append(f"the labels {'under' if level.heading else 'such as'} {shown}")
    return [names]
