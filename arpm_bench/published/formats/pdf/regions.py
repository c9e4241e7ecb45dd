"""Where a page's tables are, and which caption each has.

Rows of figures that stand under each other are the core of a table. It reaches sideways as far as its rules
go, or up to the prose or the table beside it. It reaches up and down to its outermost rules.
"""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from arpm_bench.published.cells import is_figure
from arpm_bench.published.formats.captions import numbered_caption
from arpm_bench.published.formats.pdf.ink import Phrase, Rule, extent, gap_between, merged, overlap
from arpm_bench.published.formats.pdf.prose import Caption, sort_text

_ROW_PITCH = 2.7
_CORE_PITCH = 4.4
_CAPTION_DISTANCE = 6
"""In ems: the most from one line of a table to the next, between rows of figures, and to a caption."""

Line = list[Phrase]


@dataclass(eq=False)
class Region:
    """One table on a page."""

    lines: list[Line]
    beyond: list[Line] = field(default_factory=list)
    """The lines next to it that are taken to be no part of it."""
    caption: str = ""
    is_caption_doubtful: bool = False
    """Whether its caption stands nearer to another table."""

    @property
    def box(self) -> Phrase:
        """Its first phrase, made as wide as the table."""
        return extent([phrase for line in self.lines for phrase in line])

    @property
    def bottom(self) -> float:
        return self.lines[-1][0].base


@dataclass(frozen=True)
class _Page:
    phrases: Sequence[Phrase]
    rules: Sequence[Rule]
    prose: Sequence[Phrase]
    captions: Sequence[Caption]


def rows_of_figures(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Find each stretch of figures on a line, as one phrase. A lone number counts only after a name."""
    runs: list[list[Phrase]] = []
    for before, phrase in zip([None, *phrases], phrases, strict=False):
        follows = before is not None and gap_between(before, phrase) < math.inf
        if phrase.is_value and before and follows and before.is_value:
            runs[-1].append(phrase)
        elif phrase.is_value:
            runs.append([before, phrase] if before and follows else [phrase])
    values = [[phrase for phrase in run if phrase.is_value] for run in runs]
    return [
        merged(own)
        for run, own in zip(runs, values, strict=True)
        if len(own) > 1 or (len(run) > 1 and "." in own[0].text.rstrip(".") and is_figure(own[0].text))
    ]


def find_regions(phrases: Sequence[Phrase], rules: Sequence[Rule], turn: int) -> list[Region]:
    """Find the tables that are printed at this turn, in the order in which they were typeset."""
    prose, captions, free = sort_text([phrase for phrase in phrases if phrase.turn == turn], rules)
    seen = [phrase if phrase.turn == turn else phrase.seen_at(turn) for phrase in phrases]
    page = _Page(seen, rules, prose, captions)
    regions = _parted(rows_of_figures(free), page)
    order = {phrase: index for index, phrase in enumerate(page.phrases)}
    return sorted(regions, key=lambda region: order[region.lines[0][0]])


def _parted(rows: Sequence[Phrase], page: _Page) -> list[Region]:
    """Two tables may adjoin, one captioned above and one below. Part them if that finds a caption."""
    regions = _regions(rows, page)
    wanted = sum(bool(numbered_caption(caption.text)[0]) for caption in page.captions)
    for region in list(regions):
        captioned = sum(bool(other.caption) for other in regions)
        pitches = [(below[0].base - above[0].base, above[0].base) for above, below in pairwise(region.lines)]
        widest, level = max(pitches)
        usual = statistics.median_low(pitch for pitch, _ in pitches)
        if captioned < wanted and widest > max(1.5 * usual, 2 * region.box.em):
            divider = Caption([replace(region.box, text="", base=level + widest / 2)])
            divided = replace(page, captions=[*page.captions, divider])
            parted = _regions(rows, divided)
            if sum(bool(other.caption) for other in parted) > captioned:
                page, regions = divided, parted
    return regions


def _regions(rows: Sequence[Phrase], page: _Page) -> list[Region]:
    """Grow a table from each core that no larger one has taken in."""
    cores = _cores(rows, page.captions)
    regions: list[Region] = []
    for core in sorted(cores, key=lambda core: -sum(len(row.text) for row in core)):
        if not any(_holds(region, row) for region in regions for row in core):
            regions.append(_grown(core, cores, regions, page))
    regions = [region for region in regions if len(region.lines) > 1]
    _give_captions(regions, page)
    return regions


def _cores(rows: Sequence[Phrase], captions: Sequence[Caption]) -> list[list[Phrase]]:
    """Stack rows of figures that stand close under each other, with no caption between them."""
    cores: list[list[Phrase]] = []
    for row in sorted(rows, key=lambda row: row.base):
        near = [core for core in cores if _goes_on(core, row, captions)]
        cores = [core for core in cores if core not in near]
        cores.append(sorted([*(above for core in near for above in core), row], key=lambda row: row.base))
    return cores


def _goes_on(core: list[Phrase], row: Phrase, captions: Sequence[Caption]) -> bool:
    is_close = any(
        overlap(row, above) and row.base - above.base < _CORE_PITCH * row.em for above in core[-6:]
    )
    between = [caption.box for caption in captions if core[-1].base < caption.lines[0].base < row.base]
    return is_close and not any(overlap(box, extent([*core, row])) for box in between)


def _holds(region: Region, phrase: Phrase) -> bool:
    return overlap(region.box, phrase) and region.box.base - 1 < phrase.base < region.bottom + 1


def _grown(core: list[Phrase], cores: list[list[Phrase]], others: Sequence[Region], page: _Page) -> Region:
    """Add to a core the names beside it, the header above it, and any further rows."""
    left, right, frame = _width(core, cores, page)
    lines = lines_of([phrase for phrase in page.phrases if left <= phrase.centre <= right])
    top = core[0].base - core[0].em / 2
    bottom = core[-1].base + core[0].em / 2
    above = [line for line in reversed(lines) if line[0].base < top]
    below = [line for line in lines if line[0].base > bottom]
    inside = [line for line in lines if top <= line[0].base <= bottom]
    header, over = _reach(above, core[0], frame, others, page)
    rest, under = _reach(below, core[-1], frame, others, page)
    if (
        not header and over and len(over[0]) > 1 and not over[0][-1].is_value
    ):  # The only rule is the one under the header.
        header, over = over, []
    return Region([*reversed(header), *inside, *rest], [*over, *under])


def _width(core: list[Phrase], cores: list[list[Phrase]], page: _Page) -> tuple[float, float, list[Rule]]:
    """Give the left and right limits of a core's table, and the rules that run from one to the other."""
    em = core[0].em
    figures = extent(core)
    middle = statistics.median(row.left for row in core), statistics.median(row.right for row in core)

    def is_near(level: float, ems: float) -> bool:
        return core[0].base - ems * em < level < core[-1].base + ems * em

    def has_own_caption(one: Phrase, other: Phrase) -> bool:
        return any(
            overlap(c.box, one) and not overlap(c.box, other) and is_near(c.box.base, 12)
            for c in page.captions
        )

    near = [
        line
        for line in page.prose
        if is_near(line.base, 3) and not overlap(line, replace(figures, right=middle[1]))
    ]
    # A line above or below may be the short end of a caption or a paragraph. A column of prose has several.
    stacked = [line for line in near if sum(overlap(line, other) for other in near) > 2]
    beside = [line for line in near if is_near(line.base, 0.5) or line in stacked]
    beside = [line for line in beside if line.right - line.left > 12 * em]
    beside += [
        extent(other)
        for other in cores
        if any(is_near(row.base, 3) for row in other)
        and has_own_caption(extent(other), figures)
        and has_own_caption(figures, extent(other))
    ]
    left = max((other.right for other in beside if other.right < figures.left - 2 * em), default=-math.inf)
    right = min((other.left for other in beside if other.left > middle[1]), default=math.inf)
    if any(other.left == right and other not in page.prose for other in beside):
        right = figures.right + em  # The other table's names stand before its figures.
    long = [
        rule for rule in _unbroken(page.rules) if rule.left < middle[0] - em and rule.right > middle[1] - em
    ]
    close = [rule for rule in long if core[0].base - 5 * em < rule.level < core[-1].base + 2 * em]
    if not close:
        return left, right, []
    # A rule under a group of columns is too short, and one under the page's head is too far away.
    nearest = [rule for rule in close if is_near(rule.level, 2)] or close
    widest = max(nearest, key=lambda rule: rule.right - rule.left)
    frame = [rule for rule in long if abs(rule.left - widest.left) + abs(rule.right - widest.right) < em]
    return widest.left - em / 2, max(widest.right, middle[1]) + em / 2, frame


def _unbroken(rules: Sequence[Rule]) -> list[Rule]:
    """Join the rules that continue each other, as word processors draw one for each cell."""
    joined: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.level), rule.left)):
        if (
            joined
            and abs(joined[-1].level - rule.level) < 1
            and joined[-1].left <= rule.left < joined[-1].right + 1.5
        ):
            joined[-1] = joined[-1]._replace(right=max(rule.right, joined[-1].right))
        else:
            joined.append(rule)
    return joined


def lines_of(phrases: Sequence[Phrase]) -> list[Line]:
    """Sort phrases into lines, from the top and from the left."""
    lines: list[Line] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.base):
        if not lines or phrase.base - lines[-1][0].base > 0.45 * phrase.em:
            lines.append([])
        lines[-1].append(phrase)
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def _reach(
    lines: list[Line], start: Phrase, frame: list[Rule], others: Sequence[Region], page: _Page
) -> tuple[list[Line], list[Line]]:
    """Go outwards over the lines that adjoin a core. Give those within its last rule, and those beyond."""
    if not lines:
        return [], []
    outwards = math.copysign(1 / start.em, lines[0][0].base - start.base)
    rules = [(rule.level - start.base) * outwards for rule in frame]
    taken: list[tuple[float, Line]] = []
    reached = 0.0
    strays: list[Line] = []
    captions = [text for caption in page.captions for text in caption.lines]
    for line in lines:
        distance = (line[0].base - start.base) * outwards
        passed = [text for text in captions if 0 < (text.base - start.base) * outwards < distance + 0.5]
        is_caption = any(overlap(text, extent([start, *line])) for text in passed)
        is_framed = any(0 < rule - distance < 2 for rule in rules)
        is_other = any(_holds(region, phrase) for region in others for phrase in line)
        if is_caption or is_other or (_is_in(line, page.prose) and not is_framed):
            break
        if distance - reached > _ROW_PITCH:
            strays = [line] if sum(phrase.is_value for phrase in line) > 1 and distance - reached < 8 else []
            break
        taken.append((distance, line))
        reached = distance
    upright = max((phrase.turn != start.turn for _, line in taken for phrase in line), default=False)
    edge = max((rule for rule in rules if 0 < rule < reached + (12 if upright else 2)), default=math.inf)
    return [line for at, line in taken if at < edge], [line for at, line in taken if at >= edge] + strays


def _is_in(line: Line, texts: Sequence[Phrase]) -> bool:
    return any(
        overlap(text, phrase) and abs(text.base - phrase.base) < 1 for text in texts for phrase in line
    )


def _give_captions(regions: Sequence[Region], page: _Page) -> None:
    """Pair tables with captions. Where one stands between two tables, the ends of the stack decide."""
    pairs = []
    for caption in (caption for caption in page.captions if numbered_caption(caption.text)[0]):
        first, last = caption.box, caption.lines[-1]
        touching = [region for region in regions if overlap(region.box, first)]
        below = [(region.box.base - last.base, region) for region in touching if region.box.base > last.base]
        above = [(first.base - region.bottom, region) for region in touching if region.bottom < first.base]
        for side in filter(None, (below, above)):
            distance, region = min(side, key=lambda pair: pair[0])
            levels = sorted([first.base, region.box.base])
            others = [other.box for other in page.captions if overlap(other.box, first)]
            is_blocked = any(levels[0] < other.base < levels[1] for other in others)
            # A heading that runs upwards stands on its lower end.
            upright = [len(phrase.text) for phrase in region.lines[0] if phrase.turn != first.turn]
            if distance < (_CAPTION_DISTANCE + max(upright, default=0) / 2) * first.em and not is_blocked:
                pairs.append((distance, caption, region))
    nearest = {caption: region for _, caption, region in sorted(pairs, key=lambda pair: -pair[0])}
    while pairs:
        uses = Counter(thing for pair in pairs for thing in pair[1:])
        _, caption, region = min(pairs, key=lambda pair: (min(uses[pair[1]], uses[pair[2]]) > 1, pair[0]))
        region.caption = caption.text
        region.is_caption_doubtful = nearest[caption] is not region
        pairs = [pair for pair in pairs if pair[1] is not caption and pair[2] is not region]
