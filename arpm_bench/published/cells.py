"""The numbers in a cell such as **83.1 ± 10.2** (3)."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from arpm_bench.published.multipliers import power_in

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
    match = _matched(text)
    if match is None or _has_stray_power(match, text):
        return None
    has_note = bool(re.search(r"\^\{?[^{}±]*\d[^{}±]*$|\^\{[^{}±]*\d", _spelt_alike(text)))
    text = bare(text)
    mean, sd, bracketed = (
        _decimal(digits) if digits else None
        for digits in (match["mean"], match["sd"] or match["enclosed"], match["bracketed"])
    )
    if mean is None:
        return None
    percent_sign = "%" in (text[: match.start("remark")] if match["remark"] else text)
    return Numbers(mean, sd, bracketed, percent_sign, has_note or bool(match["remark"]))


def is_figure(text: str) -> bool:
    """Whether a cell has the form of a figure. `parse` still refuses one whose power of ten is unclear."""
    return _matched(text) is not None


@lru_cache(maxsize=2**16)
def _matched(text: str) -> re.Match[str] | None:
    text = bare(text)
    figure, _, spread = text.partition("±")
    match = _CELL.fullmatch(figure.strip() if _NO_FIGURE.fullmatch(spread.strip()) else text)
    return match if match and not math.isinf(_decimal(match["mean"])) else None


def _decimal(digits: str) -> Decimal:
    return Decimal(digits.replace(",", "."))


def _has_stray_power(match: re.Match[str], text: str) -> bool:
    """Whether a power of ten stands apart from the mean, and may yet scale it: 1.2 (x10⁻³)."""
    for remark in re.findall(r"[(\[][^][()]*[)\]]", text):
        is_spread = not match["sd"] and remark.lower().startswith("(1e")
        if not is_spread and power_in(remark, is_of_figures=True):
            return True
    # Only a program pads an exponent, as in 4e-05, and it writes each number by itself.
    is_padded = re.search(r"\d[eE][-+]\d\d", text)
    return bool(match["sd"]) and not is_padded and _may_share_power(match["mean"], match["sd"])


def _may_share_power(mean: str, spread: str) -> bool:
    """Whether the spread's power may be the mean's too, as in 1.23 ± 0.04e-3 but not 0.0123 ± 4e-5."""
    digits, _, exponent = spread.lower().partition("e")
    if "e" in mean.lower() or not int(exponent or 0):
        return False
    size = abs(_decimal(mean))
    factor = _decimal(digits)
    if factor < 1:
        return True
    if int(exponent) > 0:
        return _decimal(spread) > size
    # Numbers that share a power are printed to about the same decimals.
    extra_decimals = decimals(size) - decimals(factor)
    return extra_decimals < (1 if size <= 1 else 2)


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
    if re.fullmatch(r"[\d.]+[eE][-+]?\d+", spread):  # In a cell of its own, the power is the spread's alone.
        return f"{text} (± {spread})"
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
