"""What is on a page of a PDF, as phrases and horizontal rules. PDFium gives each character's place.

Places are in points, from the left and downwards. An em is the size of the type.
"""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from arpm_bench.published.cells import bare, is_figure, is_gap

_LETTER_GAP = 0.13
_THIN_SPACE = 0.2
_SPACE = 0.39
_WIDEST_SPACE = 0.55
_SPREAD_GAP = 1.6
"""In ems. A spread may have a column of its own, and still belongs to the figure before it."""
_NUMERIC = re.compile(r"[(±<>~≈ ]*[-+]?\.?\d[^A-Za-z]*[kKM]?")
_SPREAD = re.compile(r"[±%].*|[(\[][-+±↑↓]?[\d.].*")


@dataclass(frozen=True)
class Phrase:
    """Words that stand no more than a space apart: as a rule, one cell or one line of prose."""

    text: str
    left: float
    right: float
    base: float
    """Of its line."""
    em: float
    turn: int = 0
    """The quarter turns against the clock by which it is printed. Its place is on the page turned to suit."""

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @cached_property
    def is_value(self) -> bool:
        """Whether it looks like a cell under a method: a figure, even a spoilt one, or the mark of none."""
        text = bare(self.text)
        return bool(text) and (is_figure(text) or is_gap(text) or bool(_NUMERIC.fullmatch(text)))

    def seen_at(self, turn: int) -> "Phrase":
        """Give its place on the page turned so. Text that then runs upwards stands on its lower end."""
        ends = [
            _turned(x, y, turn - self.turn)
            for x, y in ((self.left, self.base), (self.right, self.base - 0.7 * self.em))
        ]
        xs, ys = zip(*ends, strict=True)
        return replace(self, left=min(xs), right=max(xs), base=max(ys))


class Rule(NamedTuple):
    left: float
    right: float
    level: float


def overlap(one: Phrase | Rule, other: Phrase | Rule) -> bool:
    """Whether one stands above the other, at least in part."""
    return one.left < other.right and other.left < one.right


def merged(phrases: Sequence[Phrase]) -> Phrase:
    """Make one phrase of several on a line."""
    return replace(phrases[0], text=" ".join(phrase.text for phrase in phrases), right=phrases[-1].right)


def extent(phrases: Sequence[Phrase]) -> Phrase:
    """Give the first phrase, made as wide as all of them."""
    left = min(phrase.left for phrase in phrases)
    right = max(phrase.right for phrase in phrases)
    return replace(phrases[0], left=left, right=right)


def phrases_on(page: Any) -> list[Phrase]:
    """List a page's phrases in the order in which they were typeset."""
    phrases: list[Phrase] = []
    for word in _words(_characters(page.get_textpage())):
        if phrases and _belong_together(phrases[-1], word):
            phrases[-1] = merged([phrases[-1], word])
        else:
            phrases.append(word)
    return phrases


def rules_on(page: Any, turn: int) -> list[Rule]:
    """List the lines that are horizontal on the page turned so. Those within included plots do not count."""
    rules = []
    for shape in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = shape.get_bounds()
        x1, y1 = _turned(left, -top, turn)
        x2, y2 = _turned(right, -bottom, turn)
        if abs(y2 - y1) < 3 and abs(x2 - x1) > 5:
            rules.append(Rule(min(x1, x2), max(x1, x2), (y1 + y2) / 2))
    return rules


def is_picture(page: Any) -> bool:
    """Whether an image covers most of the page, as on a scan."""
    images = [image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=1)]
    areas = [(right - left) * (top - bottom) for left, bottom, right, top in images]
    return bool(sum(areas) > 0.7 * page.get_width() * page.get_height())


def gap_between(before: Phrase, after: Phrase) -> float:
    """Give the room from one to the next in ems, or infinity if they do not follow on one line."""
    em = max(before.em, after.em)
    follows = (
        before.turn == after.turn
        and abs(before.base - after.base) < 0.3 * em
        and after.left > before.right - em
    )
    return (after.left - before.right) / em if follows else math.inf


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, y), (-y, x), (-x, -y), (y, -x))[turn % 4]


def _characters(text: Any) -> Iterator[Phrase]:
    box, matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(text.raw, index)
        if code in (9, 10, 13, 32, 160):
            continue
        pdfium.FPDFText_GetLooseCharBox(text.raw, index, box)
        pdfium.FPDFText_GetCharOrigin(text.raw, index, x, y)
        pdfium.FPDFText_GetMatrix(text.raw, index, matrix)
        em = abs(pdfium.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.a, matrix.b)
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4 if em > 0 else 0
        ends = _turned(box.left, -box.top, turn)[0], _turned(box.right, -box.bottom, turn)[0]
        yield Phrase(_letter(code), min(ends), max(ends), _turned(x.value, -y.value, turn)[1], em or 1, turn)


def _letter(code: int) -> str:
    """A glyph without a meaning must spoil its cell, since it may be a minus sign or a digit."""
    if code == 2:  # PDFium's mark for a hyphen that ends a line.
        return "-"
    if 0xFB00 <= code <= 0xFB06:  # Ligatures.
        return unicodedata.normalize("NFKC", chr(code))
    return chr(code) if code < 0x110000 and chr(code).isprintable() else "\ufffd"


def _words(characters: Iterator[Phrase]) -> Iterator[Phrase]:
    """Join characters into words, with ^{...} and _{...} around what is raised or lowered."""
    word: list[tuple[str, Phrase]] = []
    for character in characters:
        first, last = (word[0][1], word[-1][1]) if word else (character, character)
        gap = (character.left - last.right) / first.em
        rise = (first.base - character.base) / first.em
        is_smaller = character.em < 0.9 * first.em
        is_script = is_smaller and 0.1 < abs(rise) < 0.7 and -3 < gap < _WIDEST_SPACE
        follows_small_print = 0.25 < rise < 0.7 and abs(gap) < _THIN_SPACE
        if word and character.turn == first.turn and (is_script or follows_small_print):
            word.append(("^" if rise > 0 else "_", character))
            continue
        # Small digits are another number, as in 83.1 with a small 2.
        is_other_number = is_smaller and character.text.isdigit() and last.em >= 0.9 * first.em
        if word and (
            abs(rise) > 0.3 or not -1 < gap < _LETTER_GAP or character.turn != first.turn or is_other_number
        ):
            yield _word(word)
            word = []
        word.append(("", character))
    if word:
        yield _word(word)


def _word(characters: list[tuple[str, Phrase]]) -> Phrase:
    text = ""
    for script, run in groupby(characters, key=lambda pair: pair[0]):
        letters = "".join(character.text for _, character in run)
        text += f"{script}{{{letters}}}" if script else letters
    return replace(characters[0][1], text=text, right=max(character.right for _, character in characters))


def _belong_together(phrase: Phrase, word: Phrase) -> bool:
    gap = gap_between(phrase, word)
    if gap >= _SPREAD_GAP:
        return False
    is_mark = not bare(word.text)
    # Past a space, brackets join only a figure that has none. In a row of spreads each is a cell.
    is_spread = _SPREAD.fullmatch(bare(word.text)) and (gap < _SPACE or "(" not in phrase.text)
    if phrase.is_value and not phrase.text.startswith(("(", "±")) and (is_mark or is_spread):
        return True
    if phrase.is_value and phrase.text.endswith("±"):
        return True
    if word.is_value and _NUMERIC.fullmatch(bare(word.text)) and is_figure(phrase.text):
        return gap < _THIN_SPACE  # Two figures are two cells, but 1 797 is one.
    return gap < (_SPACE if word.is_value and (phrase.is_value or "." in word.text) else _WIDEST_SPACE)
