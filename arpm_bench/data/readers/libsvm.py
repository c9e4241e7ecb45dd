"""The sparse text format of LIBSVM and SVMlight.

scikit-learn's reader gives no line numbers, accepts NaN and refuses indices that are out of order.
"""

import math
import re
from array import array
from collections.abc import Sequence

import numpy as np

from arpm_bench.data import limits
from arpm_bench.data.readers.decoding import lines
from arpm_bench.data.table import Columns, FileColumn, Part
from arpm_bench.errors import InputError
from arpm_bench.text import quoted

_RANKING_KEYS = ("qid", "sid", "cost")
_AFTER_COLON = re.compile(r":[ \t]+")
_PLAIN = re.compile(r"(?:[0-9]{1,18}+:[-+.0-9eE]++(?:\s++|$))*+")


def read_libsvm(files: Sequence[tuple[str, str]]) -> Columns:
    """Read one table from (text, origin) pairs. The first index and the width are decided for all."""
    labels = array("d")
    indices = array("q")
    values = array("d")
    lengths = array("q")
    parts = []
    width = 0
    for text, origin in files:
        numbers = []
        for number, line in enumerate(lines(text), 1):
            if not (tokens := _AFTER_COLON.sub(":", line.partition("#")[0]).split(None, 1)):
                continue
            place = f"{origin}:{number}"
            labels.append(_label(tokens[0], place))
            pairs = "".join(tokens[1:])
            row = _plain_features(pairs) or _features(pairs.split(), place)
            width = max(width, max(row, default=0))
            limits.check_shape(len(labels), width, place)
            indices.extend(row)
            values.extend(row.values())
            lengths.append(len(row))
            numbers.append(number)
        if not numbers:
            raise InputError(f"{origin}:1: the file has no rows. Check that it is complete.")
        parts.append(Part(origin, numbers))
    X = np.zeros((width + 1, len(labels)))
    X[np.asarray(indices), np.repeat(np.arange(len(labels)), lengths)] = values
    first_index = 0 if 0 in indices else 1
    features = [FileColumn(f"x{index}", X[index]) for index in range(first_index, width + 1)]
    return Columns((*features, FileColumn("class", np.asarray(labels))), tuple(parts), target="class")


def _label(token: str, place: str) -> float:
    if math.isfinite(label := _number(token)):
        return label
    raise InputError(
        f"{place}: the row starts with {quoted(token)}. Start it with one class number, or set `format`."
    )


def _plain_features(pairs: str) -> dict[int, float] | None:
    """Parse the usual row quickly. None leaves it to `_features`, which can say what is wrong."""
    if not _PLAIN.fullmatch(pairs):
        return None
    parts = pairs.replace(":", " ").split()
    try:
        row = dict(zip(map(int, parts[::2]), map(float, parts[1::2]), strict=True))
    except ValueError:
        return None
    return row if 2 * len(row) == len(parts) and math.isfinite(sum(row.values())) else None


def _features(tokens: list[str], place: str) -> dict[int, float]:
    """Parse a row's index:value pairs one by one."""
    row: dict[int, float] = {}
    for token in tokens:
        key, _, text = token.removeprefix("+").partition(":")
        if key in _RANKING_KEYS:
            continue
        if not (key.isdecimal() and len(key) < 19 and math.isfinite(value := _number(text))):
            raise InputError(
                f"{place}: cannot read {quoted(token)}. Write index:value, with a whole index from 0 "
                "and a finite value."
            )
        if (index := int(key)) in row:
            raise InputError(f"{place}: the index {index} occurs twice. Keep one.")
        row[index] = value
    return row


def _number(text: str) -> float:
    """Parse what C's strtod reads. Anything else is NaN."""
    if "_" in text:
        return math.nan
    try:
        return float.fromhex(text) if "x" in text.lower() else float(text)
    except (ValueError, OverflowError):
        return math.nan
