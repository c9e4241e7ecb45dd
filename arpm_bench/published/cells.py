"""The numbers in a cell such as **83.1 ± 10.2** (3)."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

_NO_FIGURE = re.compile(
    r"|[-\u2010-\u2015]+|[?./\u00d7\u2717]|#?n/?a|n\.[ad]\.?|n/?r|nan|none|null|failed|oo[mt]|dnf|time-?out",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"\\(?:textbf|mathbf|textit|underline|emph|bf)|</?(?:b|i|u|strong|em)>")
_MARKS = re.compile(r"[*_`${}†‡§¶•◦∘○●∙⋆★\u2217↑↓⇑⇓▲▼△▽⊕⊖≈✓]")
_PLUS_MINUS = re.compile(r"\\pm|\+/-|(?<=[\d\s%])\+-|&plusmn;")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_RAISED_NUMBER = re.compile(r"[⁺⁻]?[⁰¹²³⁴-⁹]+|<sup>([-+]?\d+)</sup>")
_EXPONENT = r"\}?\^\{? ?([-+]?\d+) ?\}?"
_POWER_OF_TEN = re.compile(rf"(?<=\d)(?: ?[\u00d7·⋅x*] ?10|[eE]){_EXPONENT}")
_BARE_POWER_OF_TEN = re.compile(rf"(?<![\d.,])10{_EXPONENT}")
_OTHER_POWER = re.compile(r"(?<![\d.,])(2\^\{? ?\d|\d+\^\{? ?-\d)")
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}((,\d{3})+(?=\.\d)|([. ]\d{3})+(?=,\d))")
_SUBSCRIPT = re.compile(r"(?<=[\d%]) ?_\{ ?([\d.]+) ?\}")
_GAIN = re.compile(r"(?<=\d) ?(?:_\{ ?[-+↑↓]|[↑↓]) ?([\d.]+%?)(?: ?\})?$")
_RAISED_SPREAD = re.compile(r"\^(?=\{ ?\(?±)")
_SUPERSCRIPT = re.compile(r"\^(\{[^{}]*\}|.)|<sup>.*?</sup>")
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_CELL = re.compile(
    rf"""(?:\(\d+\)\ ?)?                                             # a rank before it
    (?P<mean>[-+]?{_NUMBER})\ ?%?\ ?
    (?:±\ ?(?P<sd>{_NUMBER})|\(\ ?±\ ?(?P<enclosed>{_NUMBER})\ ?%?\ ?\))?\ ?%?\ ?
    (?:\(\ ?(?P<bracketed>{_NUMBER})\ ?%?\ ?\)\ ?%?)?
    (?P<remark>\ ?\([^()]*\)|\ ?\[[^][]*\])?                         # a rank, a gain or an interval
    (?:\ ?[-+=]|\ v)?                                                # the outcome of a test
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Numbers:
    """The numbers in one cell, with the digits that it prints."""

    mean: Decimal
    sd: Decimal | None
    """What follows ±."""
    bracketed: Decimal | None
    """A spread or a rank: only the whole table tells which."""
    percent_sign: bool
    has_remark: bool


@lru_cache(maxsize=2**16)  # Several steps ask about each cell.
def parse(text: str) -> Numbers | None:
    """The numbers of a cell, or None if it is no figure."""
    has_note = bool(re.search(r"\^\{?[^{}±]*\d[^{}±]*$|\^\{[^{}±]*\d", _spelt_alike(text)))
    text = bare(text)
    figure, _, spread = text.partition("±")
    match = _CELL.fullmatch(figure.strip() if _NO_FIGURE.fullmatch(spread.strip()) else text)
    if match is None:
        return None
    mean, sd, bracketed = (
        Decimal(digits.replace(",", ".")) if digits else None
        for digits in (match["mean"], match["sd"] or match["enclosed"], match["bracketed"])
    )
    if mean is None or math.isinf(mean):
        return None
    percent_sign = "%" in (text[: match.start("remark")] if match["remark"] else text)
    return Numbers(mean, sd, bracketed, percent_sign, has_note or bool(match["remark"]))


def is_figure(text: str) -> bool:
    return parse(text) is not None


def means(texts: Iterable[str]) -> list[Decimal]:
    """Give the figures of those cells that have one."""
    return [numbers.mean for numbers in map(parse, texts) if numbers]


def decimals(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


@lru_cache(maxsize=2**16)
def is_gap(text: str) -> bool:
    """Whether the cell is empty, or says that there is no figure."""
    return all(_NO_FIGURE.fullmatch(piece.strip(" ()")) for piece in bare(text).split("±"))


def is_count(text: str) -> bool:
    """Whether the cell is a whole number, such as 150, 1,797 or 60k."""
    return bool(re.fullmatch(r"\d+|\d{1,3}([, ]\d{3})+|\d+(\.\d+)? ?[kKM]", bare(text)))


def whole_number(text: str) -> float | None:
    """The value of a count, also where a program has written it as 150.0."""
    if is_count(text):
        digits = re.sub("[, ]", "", bare(text))
        return float(digits.replace("k", "e3").replace("K", "e3").replace("M", "e6"))
    numbers = parse(text)
    is_plain = numbers and numbers.sd is None and numbers.bracketed is None and not numbers.percent_sign
    return float(numbers.mean) if numbers and is_plain and numbers.mean == int(numbers.mean) else None


def plain_scripts(text: str) -> str:
    """Simplify what is raised or lowered in a name: SVM^{†} is SVM, and L_{2} is L_2. A figure stays."""
    if is_figure(text):
        return text
    text = re.sub(r"\^\{[^\w{}+-]*\}", "", text)
    return text if text[:1].isdigit() else re.sub(r"([_^])\{([^{}]*)\}", r"\1\2", text)


def with_spread(text: str, spread: str) -> str:
    """One cell from a figure and the cell that holds its spread."""
    if is_gap(text) or is_gap(spread):
        return text
    # Brackets may hold ranks, which only the whole table shows.
    return f"{text} {spread}" if bare(spread).startswith("(") else f"{text} ± {bare(spread).strip('± ')}"


@lru_cache(maxsize=2**16)
def bare(text: str) -> str:
    """A cell without emphasis and marks of significance, and with one spelling of ± and of minus."""
    text = _GAIN.sub(r" [\1]", _spelt_alike(text))
    text = _SUBSCRIPT.sub(r"(\1)", _RAISED_SPREAD.sub("", text))
    # A space, because dropping a mark that stands between digits would join two numbers.
    for decoration in (_SUPERSCRIPT, _EMPHASIS, _MARKS):
        text = decoration.sub(" ", text)
    return re.sub(r"^- (?=[\d.])", "-", " ".join(text.split()))


def _spelt_alike(text: str) -> str:
    """Give signs, decimal points and powers one spelling: 1·2 and 10⁻³ become 1.2 and 1e-3."""
    text = _PLUS_MINUS.sub("±", text.replace("\u2212", "-").replace("\\%", "%").replace("\\times", "x"))
    text = re.sub(r"^\u2013(?=[\d.])", "-", text)
    text = _GROUPED.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    text = _RAISED_NUMBER.sub(lambda number: f"^{{{number[1] or number[0].translate(_RAISED)}}}", text)
    text = _BARE_POWER_OF_TEN.sub(r"1e\1", _POWER_OF_TEN.sub(r"e\1", text))
    # Any other power must not pass for its base with a footnote, so it is made no figure.
    text = _OTHER_POWER.sub(lambda power: power[0].replace("^", " to the "), text)
    return re.sub(r"(?<=\d)[·⋅](?=\d)", ".", text)
