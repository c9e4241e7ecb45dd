"""The power of ten by which a heading, a caption or a remark says that figures are scaled."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from arpm_bench.published.words import MEASURES, mentions

_TIMES = r"(?:[\u00d7·⋅]|(?<![a-z])(?<=.)x|(?<!\*)\*)"
_RAISED = r"10(?:\^|(?=-))[-+]?\d{1,3}|1?[eE]\^?[-+]?\d{1,3}"
_COUNTED = r"fold|cv\b|cross|runs?\b|rep|seed|split|trial|times|epoch|faster|slower"
_POWER = rf"(?P<power>{_RAISED}|1(?:,?0)+|0\.0*1)(?![.,]?\d|[- ]?(?i:{_COUNTED}))"
_PRODUCT = re.compile(r"(?<![\w^])\d[\d.]* ?(?:[\u00d7·⋅x*]|times) ?\d+")
_SCALED = r"(?i:\btimes|units? of|(?:multiplied|divided|scaled)(?: up| down)? (?:by|with))"
_AFTER_A_SIGN = re.compile(rf"(?:{_TIMES}|/(?= ?10\^)|{_SCALED}) ?(?:a factor of )?{_POWER}")
_BEFORE_A_MEASURE = re.compile(rf"(?<![\w.]){_POWER} ?{_TIMES} ?(?P<word>\w+)")
_ALONE = re.compile(rf"[(\[] ?(?:in )?(?P<power>{_RAISED}) ?[)\]]")
_IN_WORDS = {"in thousands": 3, "in millions": 6, "in hundredths": -2, "in thousandths": -3, "‰": -3}


@lru_cache(maxsize=2**14)
def power_in(text: str, *, is_of_figures: bool = False) -> int:
    """Give the exponent of a multiplier, or 0: 2 for "RMSE (x100)", and -3 for "in units of 1e-3".

    A power alone in brackets may be a size or a setting. It counts only beside the name of a measure, or if
    the text `is_of_figures`. The exponent's sign tells nothing, since papers use both for one scaling.
    """
    text = _PRODUCT.sub(" ", _with_carets(text))  # 10 x 10 folds scale nothing.
    found = list(_AFTER_A_SIGN.finditer(text))
    found += [match for match in _BEFORE_A_MEASURE.finditer(text) if mentions(match["word"], MEASURES)]
    if is_of_figures or mentions(text.replace("^", ""), MEASURES):
        found += _ALONE.finditer(text)
    if found:
        return _exponent(found[0]["power"])
    return next((power for phrase, power in _IN_WORDS.items() if phrase in text.casefold()), 0)


def _with_carets(text: str) -> str:
    """Write every exponent after a caret, and without LaTeX's braces."""
    text = re.sub("[⁺⁻⁰¹²³⁴-⁹]+|<sup>", lambda raised: f"^{raised[0]}", text)
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    text = re.sub(r"\\(times|cdot)", "\u00d7", text)
    return re.sub(r"[${}]|</?sup>", "", text).replace("^ ", "^")


def _exponent(power: str) -> int:
    if re.fullmatch(r"[\d.,]+", power):
        return Decimal(power.replace(",", "")).adjusted()
    return int(re.findall(r"[-+]?\d+", power)[-1])
