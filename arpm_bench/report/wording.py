"""Numbers, lists and grid points as text."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence

from arpm_bench.text import plural, value_text

_JOINTS = re.compile(r"(?<=[._+])(?=[A-Za-z])|(?<==)|(?<=\w)(?=\()|(?<=[a-z]{3}|[A-Z]{3})(?=[A-Z][a-z]{2})")


def number(value: float, decimals: int = 1, sign: str = "-") -> str:
    """Write a number with fixed decimals, or with an exponent if those would be too many. NaN is a dash."""
    if math.isnan(value):
        return "-"
    if decimals > 8 or abs(value) >= 1e9:
        return f"{value:{sign}z.2e}"
    return f"{value:{sign}z.{decimals}f}"


def signed(value: float, decimals: int = 1) -> str:
    return number(value, decimals, "+")


def shift(value: float, relative: bool, sign: str = "+") -> str:
    """Write a difference that is in points, or else a share: "+1.2" or "+12%".

    A small one gets up to three decimals, so that the end of an interval shows its side of zero.
    """
    if math.isnan(value):
        return "-"
    size, unit = (100 * value, "%") if relative else (value, "")
    if relative and abs(size) >= 10:
        return number(size, 0, sign) + unit
    decimals = next((decimals for decimals in (1, 2, 3) if round(size, decimals)), 1)
    return number(size, decimals, sign) + unit


def amount(sizes: Sequence[float], relative: bool) -> str:
    """Write the range of some sizes with its unit: "0.8 to 1.2 points", or "5.0% of the error"."""
    ends = dict.fromkeys(shift(size, relative, sign="-") for size in (min(sizes), max(sizes)))
    return " to ".join(ends) + (" of the error" if relative else " points")


def p_value(p: float) -> str:
    """Write p with enough digits to tell which side of 0.05 it is on."""
    if math.isnan(p):
        return "-"
    if p < 0.001:
        return f"{p:.1e}".replace("e-0", "e-") if p else "0"
    return f"{p:.5f}" if 0.0495 <= p < 0.05 else f"{p:.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(noun, count)}"


def out_of(count: int, total: int, noun: str) -> str:
    return f"{count:,} of {counted(total, noun)}"


def tally(counts: Mapping[str, int]) -> str:
    """List the counts that are not zero: "4 match, 1 close"."""
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)


def listed(names: Iterable[str], most: int = 12, conjunction: str = "and") -> str:
    """Join names as a sentence would, and count those past the most."""
    names = list(names)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentence(text: str) -> str:
    """End with a full stop, unless the text has its own."""
    text = text.strip()
    return text if text.endswith((".", "?", "!")) else f"{text}."


def capitalised(text: str) -> str:
    """Begin with a capital, and keep those that follow."""
    return text[:1].upper() + text[1:]


def between_joints(text: str) -> list[str]:
    """Cut text where a line may end within a name: at each bar of mine.|Random|Forest|(max_|depth=|3)."""
    return _JOINTS.split(text)


def point_text(point: str) -> str:
    """Write a grid point, from its JSON."""
    return ", ".join(f"{name}={value_text(value)}" for name, value in json.loads(point or "{}").items())
