"""CSV and its kin, split as a data file is."""

import re
from pathlib import Path

from arpm_bench.data.readers.delimited import BLANKS, detect_separator, split_rows
from arpm_bench.published.formats import pasted
from arpm_bench.published.grid import CellGrid, Row, clean

_FORMULA_GUARD = re.compile(r"^'(?='*\s*[=+\-@])")
_SENTENCE = re.compile(r"[^\t;|,]*+([,;] [^\W\d][^\t;|,]*+)*")
_SPACED_SPREAD = re.compile(r" *(±|\+/-) *| +(?=\()")


def read(text: str, path: Path) -> CellGrid:
    """The rows of delimited text, or of text that has only spaces between its cells."""
    separator = _separator(text)
    if separator == BLANKS:
        return pasted.read(text, path)
    rows = split_rows(text, str(path), separator)
    return CellGrid(
        [Row(line, [_FORMULA_GUARD.sub("", clean(cell)) for cell in cells]) for line, cells in rows]
    )


def _separator(text: str) -> str:
    """Ask the data reader, without what a data file does not have: sentences, and spreads in its cells."""
    lines = [line for line in text.split("\n", 200)[:200] if not _SENTENCE.fullmatch(line)]
    sample = [re.sub(r"(?<=\d),(?=\d)", ".", line) if re.search(r"[\t;|]", line) else line for line in lines]
    only_decimal_commas = not any(re.search(r"[\t;|]|(?<!\d),|,(?!\d)", line) for line in sample)
    if only_decimal_commas and not re.search(r"\.\d+,\d", "\n".join(sample)):
        return BLANKS
    return detect_separator(_SPACED_SPREAD.sub("_", "\n".join(sample)) + "\n")
