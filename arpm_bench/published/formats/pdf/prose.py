"""The text of a page that is no part of a table: its prose and its captions."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from arpm_bench.published.formats.captions import numbered_caption
from arpm_bench.published.formats.pdf.ink import Phrase, Rule, extent, gap_between, merged, overlap

_SENTENCE_GAP = 1.1
_CAPTION_PITCH = 1.5
"""In ems: the most from one word of a sentence to the next, and from one line of a caption to the next."""
_OTHER_CAPTION = re.compile(r"(Figure|FIGURE|Fig\.|Algorithm) ?\d+[:.]?( [^a-z]|$)")
_COMMON_WORD = re.compile(r"\b(the|of|and|in|to|is|we|a|for|that|with|on|are|by|as)\b")


@dataclass(eq=False)
class Caption:
    """The lines of a caption, each as one phrase."""

    lines: list[Phrase]

    @property
    def text(self) -> str:
        return re.sub(r"(?<=[a-z])- (?=[a-z])", "", " ".join(line.text for line in self.lines))

    @property
    def box(self) -> Phrase:
        """Its first line, made as wide as its widest."""
        return extent(self.lines)


def sort_text(
    phrases: Sequence[Phrase], rules: Sequence[Rule]
) -> tuple[list[Phrase], list[Caption], list[Phrase]]:
    """Give the lines of prose, the captions, and the phrases that are neither."""
    stretches = _stretches(phrases)
    prose = [merged(stretch) for stretch in stretches if _is_prose(stretch)]
    captions = _captions(stretches, prose, rules)
    text = {*prose, *(line for caption in captions for line in caption.lines)}
    return (
        prose,
        captions,
        [phrase for stretch in stretches if merged(stretch) not in text for phrase in stretch],
    )


def _stretches(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """Group phrases that may be one sentence, since justified text has wide spaces."""
    stretches: list[list[Phrase]] = []
    for phrase in phrases:
        if not stretches or gap_between(stretches[-1][-1], phrase) > _SENTENCE_GAP:
            stretches.append([])
        stretches[-1].append(phrase)
    return stretches


def _is_prose(stretch: Sequence[Phrase]) -> bool:
    text = merged(stretch).text
    words = text.split()
    lower = sum(word[0].islower() for word in words)
    is_wordy = len(words) > 5 and lower > 3 and lower > sum(word[0].isupper() for word in words)
    # A tight header of names in lower case has no sentence in one cell, and no word such as "the".
    return is_wordy and (len(stretch[0].text.split()) > 5 or len(_COMMON_WORD.findall(text)) > 1)


def _captions(
    stretches: Sequence[list[Phrase]], prose: Sequence[Phrase], rules: Sequence[Rule]
) -> list[Caption]:
    """Find the captions of tables and of plots. "Table 2." may also end a sentence from the line above."""
    lines = list(map(merged, stretches))
    single = [stretch[0] for stretch in stretches if len(stretch) == 1]
    captions = []
    for index, first in enumerate(lines):
        if not numbered_caption(first.text)[0] and not _OTHER_CAPTION.match(first.text):
            continue
        if any(
            overlap(first, above) and 0.5 < (first.base - above.base) / first.em < 1.35 for above in prose
        ):
            continue
        caption = Caption([first])
        for line, following in zip(lines[index + 1 :], [*lines[index + 2 :], None], strict=False):
            last = caption.lines[-1]
            pitch = (line.base - max(own.base for own in caption.lines)) / first.em
            is_cut_off = any(
                last.base < rule.level < line.base
                and rule.left < line.left + 1
                and line.right - 1 < rule.right
                for rule in rules
            )
            is_alone = following is None or gap_between(line, following) == math.inf
            goes_on = (
                pitch < 0.5 or line in prose or (is_alone and line in single and line.em > 0.75 * first.em)
            )
            if not -1 < pitch < _CAPTION_PITCH or is_cut_off or not goes_on or numbered_caption(line.text)[0]:
                break
            caption.lines.append(line)
        captions.append(caption)
    return captions
