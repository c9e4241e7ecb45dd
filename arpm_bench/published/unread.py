"""No line that may hold figures is passed over in silence."""

import re
from collections.abc import Collection, Iterator, Sequence

from arpm_bench.errors import InputError
from arpm_bench.published.cells import bare, is_figure, is_gap
from arpm_bench.published.choices import Choices
from arpm_bench.published.grid import Row, filled
from arpm_bench.published.layout import Layout
from arpm_bench.text import quoted

_LONGEST_NAME = 5
"""In words."""
_DECIMAL = re.compile(r"[-+]?\d*\.\d")
_BETWEEN_WORDS = re.compile(r"\\[A-Za-z]*|[\s,;:|&{}\"'()]|\.(?!\d)")


def account_for(
    inside: Sequence[Row], outside: Sequence[Row], names: Collection[str], layout: Layout, choices: Choices
) -> list[str]:
    """Refuse a line that is a row of one of the config's data sets, and warn of any that may be a row.

    The lines are those that gave no figure, inside the table and in the rest of the file.
    """
    doubtful, unread = [], []
    for row in sorted([*inside, *outside]):
        text = " ".join(filled(row.cells))
        if text in names:
            continue
        words = [word for word in map(bare, _BETWEEN_WORDS.split(text)) if word]
        named = list(_named(words, choices))
        is_comment = text.startswith(("%", "#", "<!--", "\\begin"))
        if not is_comment and any(start < 2 and _are_figures(words[end:]) for start, end in named):
            raise InputError(
                f"{layout.path}:{row.line}: {quoted(text)} has figures for one of the config's data sets, "
                "but is no row of the table. Write it as the other rows are written, or remove it."
            )
        starts_row = any(start == 0 and re.search(r"\d", "".join(words[end:])) for start, end in named)
        if starts_row and row in inside and not is_comment:
            unread.append(f"{layout.path.name}:{row.line}: {quoted(text)} is not read as a row")
        has_numbers = any(map(_DECIMAL.match, words)) or sum(map(is_figure, words)) > 1
        may_be_row = (row in inside and row.line > layout.header_line) or _are_figures(words[-2:])
        if named or (has_numbers and may_be_row and not is_comment):
            doubtful.append((row.line, text))
    if doubtful:
        (line, text), more = doubtful[0], ", ".join(str(line) for line, _ in doubtful[1:10])
        others = f"; nor {'is line' if len(doubtful) == 2 else 'are lines'} {more}" if more else ""
        layout.warnings.append(
            f"line {line}, {quoted(text)}, is not read as a row{others}{', ...' * (len(doubtful) > 10)}."
        )
    return unread


def _named(words: list[str], choices: Choices) -> Iterator[tuple[int, int]]:
    """Where in the words a data set of the config is named."""
    for start in range(len(words) if choices.config else 0):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
            name = " ".join(words[start:end])
            if choices.config and choices.config.is_dataset(name) and not choices.ignores(name):
                yield start, end


def _are_figures(words: list[str]) -> bool:
    others = [word for word in words if not is_figure(word)]
    has_words = any(re.search(r"[^\W\d]{2}", word) and not is_gap(word) for word in others)
    return len(others) < len(words) and not has_words
