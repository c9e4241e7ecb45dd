"""A table's lines of phrases, sorted into cells. The figures make the columns, and headings span them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from arpm_bench.published import words
from arpm_bench.published.cells import is_figure, plain_scripts
from arpm_bench.published.formats.pdf.ink import Phrase, Rule, overlap
from arpm_bench.published.formats.pdf.regions import Line
from arpm_bench.published.grid import SPANNED, clean
from arpm_bench.text import quoted

_OFF_CENTRE = 0.35
"""In ems, the most by which a centred heading misses the middle of its columns."""
_HALF_LINE = 0.85


@dataclass(frozen=True)
class Cells:
    rows: list[list[str]]
    doubt: str
    """A sentence on a heading whose span the page does not settle."""


def cells_of(lines: Sequence[Line], rules: Sequence[Rule]) -> Cells:
    """Sort a table's phrases into rows of one width."""
    lines = _without_half_lines(lines)
    start = next((index for index in range(len(lines)) if _starts_body(lines[index:])), 0)
    columns = _columns(lines[start:], lines[start - 1] if start else [])
    body = [_row(line, [_under(phrase, columns) for phrase in line], columns) for line in lines[start:]]
    header: list[list[str]] = []
    doubts = []
    for line, lower in reversed(list(pairwise(lines[: start + 1]))):
        beneath = [next(filter(None, cells), "") for cells in zip(*(header or body[:1]), strict=True)]
        between = [rule for rule in rules if line[0].base < rule.level < max(phrase.base for phrase in lower)]
        spans, doubtful = _spans(line, columns, beneath, between)
        doubts += doubtful
        for phrase, span in zip(line, spans, strict=True):
            if len(span) == 1:
                columns[span[0]] = _widened(columns[span[0]], phrase)
        header = _stacked(_row(line, spans, columns), header)
    doubt = f"no rule shows which columns {quoted(doubts[0])} heads, so check the names." if doubts else ""
    return Cells([*header, *body], doubt)


def _without_half_lines(lines: Sequence[Line]) -> list[Line]:
    """Move a label that stands midway between two lines, as one that spans rows does, into the nearer."""
    kept = [list(line) for line in lines]
    for line in sorted(kept, key=len):
        others = [other for other in kept if other and other is not line and len(other) >= len(line)]
        others = (
            [other for other in others if not any(overlap(a, b) for a in line for b in other)]
            if len(line) < 4
            else []
        )
        # The upper one wins a tie.
        nearest = min(
            others, key=lambda other: abs(other[-1].base - line[0].base + 0.1 * line[0].em), default=None
        )
        if nearest and abs(nearest[-1].base - line[0].base) < _HALF_LINE * line[0].em:
            nearest += [replace(phrase, base=nearest[-1].base) for phrase in line]
            nearest.sort(key=lambda phrase: phrase.left)
            line.clear()
    return [line for line in kept if line]


def _starts_body(lines: Sequence[Line]) -> bool:
    """Whether the first line is a row of figures. Numbers that head groups are fewer than the next line."""
    line = lines[0]
    figures = [phrase.text for phrase in line[1:] if phrase.is_value]
    has_decimals = any("." in text and is_figure(text) for text in figures) and not line[0].is_value
    return has_decimals or (2 * len(figures) >= len(line) and 1.5 * len(line) > len(lines[1:2] and lines[1]))


def _columns(body: Sequence[Line], names: Line) -> list[Rule]:
    """Find each column's extent. The fullest rows come first, so that what spans columns joins none."""
    columns: list[Rule] = []
    rows = [line for line in body if any(phrase.is_value for phrase in line)]
    for phrase in (phrase for line in sorted(rows, key=len, reverse=True) for phrase in line):
        touched = [index for index, column in enumerate(columns) if overlap(column, phrase)]
        if not touched:
            columns.append(Rule(phrase.left, phrase.right, 0))
        elif len(touched) == 1:
            columns[touched[0]] = _widened(columns[touched[0]], phrase)
    columns.sort()
    for one, other in reversed(list(pairwise(range(len(columns))))):
        # In a wide column, a cell that is aligned otherwise may touch none of the rest.
        pair = range(one, other + 1)
        if not any(_under(name, columns) == pair for name in names):
            continue
        if not any({pair[:1], pair[1:]} <= {_under(phrase, columns) for phrase in line} for line in rows):
            columns[one : other + 1] = [_widened(columns[one], columns[other])]
    # A column with a heading and no cells shows only where every other has its heading.
    unheaded = [column for column in columns[1:] if not any(overlap(column, name) for name in names)]
    empty = [name for name in names if not unheaded and not any(overlap(column, name) for column in columns)]
    return sorted([*columns, *(Rule(name.left, name.right, 0) for name in empty)])


def _widened(column: Rule, phrase: Phrase | Rule) -> Rule:
    return Rule(min(column.left, phrase.left), max(column.right, phrase.right), 0)


def _under(phrase: Phrase, columns: Sequence[Rule]) -> range:
    """Give the columns that a phrase touches, or else the nearest."""
    touched = [index for index, column in enumerate(columns) if overlap(column, phrase)]
    distances = [max(column.left - phrase.right, phrase.left - column.right) for column in columns]
    touched = touched or [distances.index(min(distances))]
    return range(touched[0], touched[-1] + 1)


def _row(line: Line, spans: Sequence[range], columns: Sequence[Rule]) -> list[str]:
    cells = [""] * len(columns)
    for phrase, span in zip(line, spans, strict=True):
        cells[span.start : span.stop] = [
            f"{cells[span[0]].strip(SPANNED)} {phrase.text}",
            *[SPANNED] * (len(span) - 1),
        ]
    return [plain_scripts(clean(cell)) for cell in cells]


def _stacked(row: list[str], header: list[list[str]]) -> list[list[str]]:
    """Put a row on top of the header. A heading with nothing under it drops to the lowest row."""
    for index, cell in enumerate(row):
        spans = cell == SPANNED or row[index + 1 : index + 2] == [SPANNED]
        if header and not spans and not any(lower[index] for lower in header):
            header[-1][index], row[index] = cell, ""
    return [row, *header] if any(row) else header


def _spans(
    line: Line, columns: Sequence[Rule], beneath: list[str], rules: Sequence[Rule]
) -> tuple[list[range], list[str]]:
    """Give the columns that each heading of a line spans, and the headings of which that is in doubt."""
    if repeated := _by_repeats(line, columns, beneath):
        return repeated, []
    options = [
        _by_rule(phrase, line, columns, rules) or _by_centre(phrase, columns, beneath) for phrase in line
    ]
    narrowest = [min(spans, key=len) for spans in options]
    widest = _widest(options) or narrowest
    names = [name for name in beneath if name not in ("", SPANNED)]
    groups = [span for span in widest if len(span) > 1]
    is_tiled = (
        len(groups) > 1
        and groups[-1].stop == len(columns)
        and all(a.stop == b.start for a, b in pairwise(groups))
    )
    if is_tiled or len(set(names)) < len(names):
        return widest, []
    # "Random" over "forest" stands just as "Accuracy" does over three columns.
    is_general = [words.kind(phrase.text) != "name" or words.heads(phrase.text) for phrase in line]
    spans = [
        wide if general else narrow
        for general, wide, narrow in zip(is_general, widest, narrowest, strict=True)
    ]
    return spans, [
        phrase.text for phrase, span, wide in zip(line, spans, widest, strict=True) if span != wide
    ]


def _by_repeats(line: Line, columns: Sequence[Rule], beneath: list[str]) -> list[range]:
    """Where the same headings return under each group, they mark the groups, however these are aligned."""
    for period in range(2, len(columns) // 2 + 1):
        last = beneath[-period:]
        count = 1
        while beneath[-period * (count + 1) : -period * count] == last:
            count += 1
        if count < 2 or count > len(line) or len(set(last)) < period or not all(last):
            continue
        groups = [
            range(start, start + period)
            for start in range(len(columns) - count * period, len(columns), period)
        ]
        others = [_under(phrase, columns) for phrase in line[:-count]]
        heads_own = all(
            _under(phrase, columns)[0] in group for phrase, group in zip(line[-count:], groups, strict=True)
        )
        if heads_own and all(span.stop == 1 or not any(beneath[span.start : span.stop]) for span in others):
            return [*others, *groups]
    return []


def _by_rule(phrase: Phrase, line: Line, columns: Sequence[Rule], rules: Sequence[Rule]) -> list[range]:
    """Give the columns of a rule that runs under this heading and no other."""
    for rule in rules:
        ruled = [
            index
            for index, column in enumerate(columns)
            if rule.left < (column.left + column.right) / 2 < rule.right
        ]
        over = [other for other in line if rule.left < other.centre < rule.right]
        if over == [phrase] and len(ruled) > 1 and ruled[0] > 0:
            return [range(ruled[0], ruled[-1] + 1)]
    return []


def _by_centre(phrase: Phrase, columns: Sequence[Rule], beneath: list[str]) -> list[range]:
    """List the spans over which a heading may be centred. No two columns of one span have the same name."""
    touched = _under(phrase, columns)
    slack = _OFF_CENTRE * phrase.em
    own = columns[touched[0]]
    misses = (phrase.left - own.left, phrase.right - own.right, phrase.centre - (own.left + own.right) / 2)
    is_aligned = min(map(abs, misses)) < slack or not beneath[touched[0]]
    spans = [touched] if len(touched) == 1 and is_aligned else []
    for first in range(1, touched[0] + 1):
        for last in range(max(touched[-1], first + 1), len(columns)):
            names = [name for name in beneath[first : last + 1] if name != SPANNED]
            if not all(names) or (len(set(names)) < len(names) and not is_figure(names[0])):
                break
            left, right = columns[first].left, columns[last].right
            # TeX gives the room that a long heading needs to the last of its columns.
            juts_out = abs(phrase.left - left) < slack and phrase.right > right
            if abs(phrase.centre - (left + right) / 2) < slack or juts_out:
                spans.append(range(first, last + 1))
    return spans or [touched]


def _widest(options: Sequence[Sequence[range]]) -> list[range]:
    """Choose a span for each heading, so that none overlap and they cover most. Give none if none do."""

    def merit(chosen: list[range]) -> tuple[int, int]:
        """Of two choices that cover as much, the more even one is better."""
        return sum(map(len, chosen)), -sum(len(span) ** 2 for span in chosen)

    best: dict[int, list[range]] = {0: []}
    for spans in options:
        extended = [[*chosen, span] for stop, chosen in best.items() for span in spans if span.start >= stop]
        best = {chosen[-1].stop: chosen for chosen in sorted(extended, key=merit)}
    return max(best.values(), key=merit, default=[])
