"""Step 5: which labels name the data sets, and which the methods."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arpm_bench.errors import InputError
from arpm_bench.published import words
from arpm_bench.published.cells import is_figure
from arpm_bench.published.choices import ALL_PARTS, Choices, Side
from arpm_bench.published.reading.matrix import SECTION, Level, Matrix
from arpm_bench.text import quoted

_SOME_LEAD = 0.25
_CLEAR_LEAD = 0.5
"""Of one way round over the other, in the shares of known names."""


class Names(NamedTuple):
    """The levels whose labels, joined, make the names."""

    datasets: list[Level]
    methods: list[Level]
    metrics: list[Level]
    """Those that give each data set a metric or an arrow."""


def find_names(matrix: Matrix, choices: Choices, typeset: bool) -> Names:
    """Settle the sides, and on each the levels that it takes to tell the names apart."""
    down, across = _two_sides(matrix, choices)
    side = _method_side(matrix, down, across, choices, typeset)
    if side is None and (typeset or choices.config or _by_corner(matrix, down)):
        rows, columns = (_listing(matrix.labels(levels[-1]), 2) for levels in (down, across))
        raise InputError(
            f"{matrix.place}: the names do not tell whether the methods are in the rows ({rows}) or the "
            f"columns ({columns}). {choices.say_which_side}"
        )
    # Tables have more data sets than methods, as a rule.
    is_tall = len(matrix.combinations(down)) > 3 * len(matrix.combinations(across))
    is_unlikely = side == "rows" and is_tall and _share(matrix, down, "methods", choices) < _SOME_LEAD
    if side is None or (is_unlikely and not choices.methods_in):
        taken = f"little says which side holds the methods, so the {side or 'columns'} are taken."
        matrix.warnings.append(f"{taken} {choices.say_which_side}")
    datasets, methods = (across, down) if side == "rows" else (down, across)
    named = _naming(matrix, datasets, "datasets", choices)
    beside = [level for level in datasets if level not in named]
    metrics = [level for level in beside if any(map(words.direction, matrix.labels(level)))]
    return Names(named, _naming(matrix, methods, "methods", choices), metrics)


def likely_method_side(matrix: Matrix, choices: Choices) -> Side:
    """Tell where the methods seem to be, for the step that comes before this one."""
    down, across = (matrix.varying(side) or matrix.levels(side) for side in matrix.strips)
    return _method_side(matrix, down, across, choices, typeset=False) or "columns"


def describes_datasets(matrix: Matrix, level: Level, choices: Choices) -> bool:
    """Whether a level gives each data set one label, as a row of metrics does."""
    others = [other for other in matrix.varying(level.side) if other != level]
    is_described = bool(set(others) & set(_sufficient(matrix, [level, *others])))
    return is_described and level.side != likely_method_side(matrix, choices)


def which_part(matrix: Matrix, labels: Sequence[str], choices: Choices) -> InputError:
    """Make the error that asks for `part`."""
    return InputError(
        f"{matrix.place}: the table has several parts: {_listing(labels, 20)}. Choose one, as in "
        f"{choices.option('part', labels[0])}. If they are all methods or data sets, use "
        f"{choices.option('part', ALL_PARTS)}."
    )


def _listing(labels: Sequence[str], most: int) -> str:
    return ", ".join([*map(quoted, labels[:most]), "..."][: len(labels)])


def _two_sides(matrix: Matrix, choices: Choices) -> tuple[list[Level], list[Level]]:
    """Give the rows' levels and the columns'; or, where one side has both kinds of name, its two halves."""
    rows, columns = map(matrix.varying, matrix.strips)
    if matrix.is_long:
        return sorted({*rows, matrix.levels("rows")[-1]}), matrix.levels("columns")
    for side, other in ((rows, columns), (columns, rows)):
        if len(side) < 2 or _sufficient(matrix, side):
            continue
        known = [[one for one in side if _share(matrix, [one], of, choices) >= 0.5] for of in words.NAMES]
        has_both = all(known) and known[0] != known[1]
        beside = matrix.strips["columns" if side is rows else "rows"][0].labels.values()
        if not other and (has_both or any(words.is_statistic(label) for label in beside)):
            return side[:-1], side[-1:]
        if has_both and all(_share(matrix, other, of, choices) < 0.5 for of in words.NAMES):
            raise which_part(matrix, matrix.labels(other[-1]), choices)
    return rows or _only_name(matrix, "rows"), columns or _only_name(matrix, "columns")


def _only_name(matrix: Matrix, side: Side) -> list[Level]:
    """On a side with one strip, give the innermost label that is a name, if any is."""
    labels = matrix.strips[side][0].labels
    levels = [level for level in sorted(labels) if SECTION.depth < level.depth <= 0]
    named = [level for level in levels if labels[level] and not words.is_statistic(labels[level])]
    undescribed = [level for level in named if side == "rows" or not level.heading]  # Not a row of "Units".
    return (undescribed or named or levels)[-1:]


def _method_side(
    matrix: Matrix, down: list[Level], across: list[Level], choices: Choices, typeset: bool
) -> Side | None:
    """Decide by the user's word, else by the names and the corner. Give None if they do not settle it."""
    if matrix.is_long or choices.methods_in:
        return "columns" if matrix.is_long else choices.methods_in
    upright = _share(matrix, down, "datasets", choices), _share(matrix, across, "methods", choices)
    turned = _share(matrix, across, "datasets", choices), _share(matrix, down, "methods", choices)
    by_names: Side = "rows" if sum(turned) > sum(upright) else "columns"
    behind, ahead = sorted([upright, turned], key=sum)
    lead = sum(ahead) - sum(behind)
    by_corner = _by_corner(matrix, down)
    if choices.config:
        if lead:
            return by_names
        if any(ahead):
            return None
        # If no name is known, either way leads to the message that says so.
        return by_corner or "columns"
    if by_corner is None:
        # Outside a page, data sets are in the rows by custom, and it takes more to doubt that.
        needed = _SOME_LEAD if typeset or by_names == "columns" else _CLEAR_LEAD
        return by_names if lead >= needed else None
    if by_corner == by_names or not lead:
        return by_corner
    # A corner may head its row and not its column. Only names of data sets may overrule it.
    if lead >= _CLEAR_LEAD:
        return by_names if ahead[0] else None
    return None if typeset and (lead >= _SOME_LEAD or not any(behind)) else by_corner


def _by_corner(matrix: Matrix, down: list[Level]) -> Side | None:
    """Tell where the headings put the methods. "Estimators:" heads what follows it on its line."""
    claims: set[Side] = set()
    # Of a divided corner such as "Method / Data set", the first half heads the rows.
    corners = {level: re.split(r"[/\\]", level.heading)[0] for level in matrix.levels()}
    # Further out, "Task" or "Data" may only group the rows.
    headed = [level for level in matrix.levels("rows") if words.heads_names(corners[level])]
    for level in [*headed[-1:], *matrix.levels("columns")]:
        labels = matrix.labels(level)
        spans_all = len(labels) == 1 and level.side == "columns" and level.depth < 0
        heading = labels[0] if spans_all else corners[level]
        if words.heads_names(heading):
            heads_down = level in down and not spans_all and not heading.endswith(":")
            claims.add("rows" if (words.heads(heading) == "methods") == heads_down else "columns")
    return claims.pop() if len(claims) == 1 else None


def _share(matrix: Matrix, levels: list[Level], of: str, choices: Choices) -> float:
    """Give the largest share of a level's labels that are known as "datasets", or as "methods"."""
    shares = [0.0]
    for labels in map(matrix.labels, levels):
        # One name alone proves little.
        shares.append(sum(choices.knows(label, of) for label in labels) / max(len(labels), 3))
        if of == "datasets" and not choices.config and words.directions_differ(labels):
            shares.append(_SOME_LEAD)  # Data sets may differ in which way is better, and methods cannot.
    return max(shares)


def _sufficient(matrix: Matrix, levels: list[Level]) -> list[Level]:
    """List the levels that tell the strips apart alone."""
    count = len(matrix.combinations(levels))
    return [level for level in levels if len(matrix.labels(level)) == count]


def _naming(matrix: Matrix, levels: list[Level], of: str, choices: Choices) -> list[Level]:
    """Choose the levels that name the "datasets", or the "methods". Where names return, ask for a part."""

    def likeness(level: Level) -> tuple[bool, bool, float, bool, int]:
        labels = matrix.labels(level)
        are_names = not all(words.is_measure(label) or not words.plain_name(label) for label in labels)
        are_words = not all(map(is_figure, labels))
        share = _share(matrix, [level], of, choices)
        count = len(labels) if of == "datasets" else 0
        return words.heads(level.heading) == of, are_names, share, are_words, count

    combinations = matrix.combinations(levels)
    if len(levels) == 1 or any(choices.keeps(" ".join(labels)) for labels in combinations if all(labels)):
        return levels
    if sufficient := _sufficient(matrix, levels):
        best = max(sufficient, key=likeness)
        # The rows of a header are joined, as "Random" and "forest" are, but not one such as "Units".
        is_described = best == levels[0] and levels[-1].heading
        is_known = choices.config and _share(matrix, [best], of, choices)
        if of == "datasets" or best.side == "rows" or is_described or is_known:
            return [best]
    if of == "datasets":  # A data set counts once.
        has_parts = all(map(all, combinations))
    else:  # "SVM" and "linear" are one name, unless every method has the same labels under it.
        inner = {tuple(other[-1] for other in combinations if other[:-1] == own[:-1]) for own in combinations}
        has_parts = len(inner) == 1
    if has_parts and ALL_PARTS not in choices.part:
        inner_first = levels[::-1]
        parts = sorted(levels, key=likeness)[:-1] if of == "datasets" else sorted(inner_first, key=likeness)
        raise which_part(matrix, [label for level in parts for label in matrix.labels(level)], choices)
    matrix.notes.append(f"names are joined from {len(levels)} labels")
    return levels
