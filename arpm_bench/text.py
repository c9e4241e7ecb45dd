"""Text for messages: users' own made safe to show, parameters' values, and plurals."""

import json
import math
import re
from typing import Any

_BASES = {"2": 2, "e": math.e, "10": 10}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Put the text on one line and spell out control characters, which could steer a terminal."""
    text = re.sub(r"\s*[\t\n\r]\s*", " ", text)
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(value: object) -> str:
    """Quote a piece of a file for a message: short, and with every invisible character spelt out."""
    text = str(value)
    if len(text) > 60:
        text = f"{text[:57]}..."
    return '"' + "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text) + '"'


def plural(noun: str, count: int) -> str:
    """Give a regular noun the form that a count asks for: ("row", 1) -> "row", ("row", 0) -> "rows"."""
    return noun if count == 1 else f"{noun}s"


def value_text(value: Any) -> str:
    """Write a parameter's value briefly. A power of 2, e or 10 that would lose digits is written as one."""
    if not isinstance(value, float):
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    brief = f"{value:.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.4g}"
    if value > 0 and not math.isclose(float(brief), value):
        for name, base in _BASES.items():
            halves = 2 * math.log(value, base)
            if round(halves) and abs(halves - round(halves)) < 1e-8:
                return f"{name}^{round(halves) / 2:g}"
    return brief
