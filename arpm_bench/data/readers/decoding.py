"""From bytes to text."""

import io
import logging
import math
import re
from collections.abc import Iterator
from itertools import filterfalse

import numpy as np
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from arpm_bench.errors import InputError
from arpm_bench.text import quoted

log = logging.getLogger(__name__)

_WIDE_ENCODINGS = ["utf_32", "utf_32_le", "utf_32_be", "utf_16", "utf_16_le", "utf_16_be"]
# A byte order mark, or the zero byte of an ASCII character.
_WIDE_START = re.compile(rb"(?s)\xff\xfe|\xfe\xff|.?\0")
_LINE_END = re.compile(rb"\r\n?|\n")
_LAST_CONTROL = 0x1A
_WHITESPACE = b"\t\n\v\f\r"


def to_utf8(data: bytes, origin: str, encoding: str | None = None) -> bytes:
    """Convert text to UTF-8: from the given encoding, or else Unicode or, with a warning, Windows-1252.

    A large table stays in this form, which Python's strings would take up to four times the memory of.
    """
    chosen = encoding or _likely_encoding(data)
    try:
        text = _recoded(data, chosen) if encoding or chosen != "ascii" else data
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{origin}:{line}: this is a binary file, or text in another encoding than {chosen}. "
            "Save it as UTF-8 text, or set `encoding`."
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f"{origin}: unknown encoding {quoted(chosen)}. Use one such as utf-8 or cp1250."
        ) from None
    text = text.removesuffix(b"\x1a")
    if controls := _control_characters(text):
        line = as_text(text[: text.index(controls[0])]).count("\n") + 1
        raise InputError(
            f"{origin}:{line}: the character {controls[0]:#04x} is not text, so this is a binary "
            "or damaged file. Save it as plain text, or set `encoding`."
        )
    if not encoding and chosen == "cp1252":
        log.warning("%s: not UTF-8, so read as Windows-1252. If names look wrong, save it as UTF-8.", origin)
    return text


def as_text(utf8: bytes) -> str:
    """Decode UTF-8, with \\n for every kind of line end."""
    return io.IncrementalNewlineDecoder(None, translate=True).decode(utf8.decode(), final=True)


def blocks(utf8: bytes, size: int = 2**16) -> Iterator[str]:
    """Yield the text in blocks of whole lines, each block just over `size` bytes."""
    return map(as_text, _whole_lines(utf8, size))


def numbered_blocks(utf8: bytes, first_line: int, size: int) -> Iterator[tuple[str, range]]:
    """Yield such blocks from a line on, each with the numbers of its lines."""
    line = 1
    for block in _whole_lines(utf8, size):
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        end = line + count_byte(block, b"\n") + (not block.endswith(b"\n"))
        if end > first_line:
            skipped = max(first_line - line, 0)
            yield block.decode().split("\n", skipped)[-1], range(line + skipped, end)
        line = end


def lines(text: str) -> Iterator[str]:
    """Yield the lines, each with its end. Unlike in `str.splitlines`, only \\n ends a line."""
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def count_byte(data: bytes, byte: bytes) -> int:
    """Count a byte, several times as fast as `bytes.count`."""
    return sum(int(np.count_nonzero(piece == ord(byte))) for piece in _pieces(data))


def _whole_lines(data: bytes, size: int) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        line_end = _LINE_END.search(data, start + size)
        end = line_end.end() if line_end else len(data)
        yield data[start:end]
        start = end


def _pieces(data: bytes) -> list[NDArray[np.uint8]]:
    """View bytes as arrays that fit the processor's cache."""
    return np.array_split(np.frombuffer(data, np.uint8), len(data) // 2**18 + 1)


def _recoded(data: bytes, encoding: str) -> bytes:
    """Recode text as UTF-8 with no byte order mark."""
    if encoding != "utf-8":
        return data.decode(encoding).lstrip("\ufeff").encode()
    # Only checked, so that a large file is not held three times.
    data.decode()
    marks = re.match(rb"(?:\xef\xbb\xbf)++", data)
    return data[marks.end() :] if marks else data


def _control_characters(utf8: bytes) -> bytes:
    """Pick out the bytes that no text holds."""
    low = (piece[piece <= _LAST_CONTROL].tobytes() for piece in _pieces(utf8))
    return b"".join(codes.translate(None, _WHITESPACE) for codes in low)


def _likely_encoding(data: bytes) -> str:
    """Choose, among the encodings that fit the bytes, the first that shows the most separators.

    The library's own threshold and ranking are made for prose. A short table with a few signs such as ±
    looks like noise to them, or like Chinese in UTF-16.
    """
    if _WIDE_START.match(data):
        allowed, sample = _WIDE_ENCODINGS, data
    else:
        # Only lines beyond ASCII tell these two apart, and the first megabyte with any is enough.
        allowed, sample = (
            ["utf_8", "cp1252"],
            next(filterfalse(bytes.isascii, _whole_lines(data, 2**20)), b""),
        )
    if not sample:
        return "ascii"
    matches = from_bytes(sample, threshold=math.inf, cp_isolation=allowed, preemptive_behaviour=False)
    separators = {match.encoding: len(re.findall("[\r\n ,:]", str(match)[:1000])) for match in matches}
    return max(allowed, key=lambda encoding: separators.get(encoding, -1)).replace("_", "-")
