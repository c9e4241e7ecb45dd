"""The tabulars of LaTeX source: a whole paper, one table, or only its rows."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from arpm_bench.errors import InputError
from arpm_bench.published.formats.tex_cells import cell_text
from arpm_bench.published.formats.tex_tree import Token, count_in, parse, skip_arguments, take_argument
from arpm_bench.published.grid import SPANNED, CellGrid, Row, clean, filled, padded

MAX_CHARACTERS = 1_000_000

# The arguments of each environment that come before its columns.
_TABULARS = {
    **dict.fromkeys(["tabular", "array", "longtable", "longtable*", "supertabular", "xtabular"], "["),
    **dict.fromkeys(["tblr", "longtblr", "NiceTabular", "tabu", "longtabu"], "["),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular", "NiceTabular*"], "{["),
}


def read(text: str, path: Path) -> list[CellGrid]:
    """One grid for each tabular."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: over {MAX_CHARACTERS:,} characters. Copy the table to a new file.")
    try:
        document = Token("group", "", 1, tuple(parse(text, path)))
        tables = _tabulars(document) or [(document, "")]
        return [_grid(table, caption, text) for table, caption in tables]
    except RecursionError:
        raise InputError(f"{path}: braces or macros nest without end. Check that each is closed.") from None


def _tabulars(group: Token) -> list[tuple[Token, str]]:
    """List the tabulars in a group or an environment, each with the nearest caption around it."""
    found = [(group, "")] if group.kind == "environment" and group.text in _TABULARS else []
    found += [pair for token in group.children if token.children for pair in _tabulars(token)]
    captions = []
    for index, token in enumerate(group.children):
        if token.kind == "macro" and token.text == "caption":
            rest = deque(group.children[index + 1 : index + 300])
            skip_arguments(rest, "*[")
            captions.append(cell_text(take_argument(rest), set()))
    # Several tabulars in one float have a caption each, in their order, or share the first.
    if len(captions) != len(found):
        captions = [captions[0] if captions else ""] * len(found)
    return [(table, own or caption) for (table, own), caption in zip(found, captions, strict=True)]


def _grid(table: Token, caption: str, text: str) -> CellGrid:
    tokens = deque(table.children)
    joints: dict[int, str] = {}
    if table.text in _TABULARS:
        skip_arguments(tokens, _TABULARS[table.text])
        while tokens and tokens[0].kind != "group":  # The "to \linewidth" of tabu.
            tokens.popleft()
        joints = _joints(take_argument(tokens))
    undefined: set[str] = set()
    rows, used_lines = [], set[int]()
    for cells in _rows(tokens):
        texts = [text for cell in cells for text in _spanned(cell, undefined)]
        lines = [token.line for cell in cells for token in cell if not token.is_character(" \t\n")]
        if filled(texts):
            ampersands = [cell[0].line for cell in cells[1:] if cell]
            rows.append(Row(ampersands[0] if ampersands else lines[-1], _joined(texts, joints)))
            used_lines.update(lines)
    numbered = enumerate(text.split("\n"), 1)
    outside = [Row(number, [clean(line)]) for number, line in numbered if number not in used_lines]
    names = ", ".join(f"\\{name}" for name in sorted(undefined))
    advice = f"The file does not define {names}. If that matters, paste its \\newcommand above the table."
    return CellGrid(padded(rows), caption, outside, typeset=True, advice=advice if undefined else "")


def _rows(source: Iterable[Token]) -> Iterator[list[list[Token]]]:
    """The tokens of each cell, row by row."""
    tokens, cells = deque(source), [list[Token]()]
    while tokens:
        token = tokens.popleft()
        if token.kind == "macro" and token.text in ("\\", "tabularnewline", "cr"):
            skip_arguments(tokens, "*[")
            yield cells
            cells = [[]]
        elif token.is_character("&"):
            cells.append([])
        else:
            cells[-1].append(token)
    yield cells


def _spanned(cell: list[Token], undefined: set[str]) -> list[str]:
    """A cell's text, and a mark for each further column that it spans."""
    span = 1
    for index, token in enumerate(cell):
        if token.kind == "macro" and token.text == "multicolumn":
            span = count_in(take_argument(deque(cell[index + 1 :])))
    return [cell_text(cell, undefined), *[SPANNED] * (span - 1)]


def _joints(specification: Iterable[Token]) -> dict[int, str]:
    """The columns that continue the one before, as in r@{.}l and r@{$\\pm$}l, each with what joins them."""
    tokens = deque(specification)
    joints = {}
    columns = 0
    for _ in range(10_000):  # Repeats within repeats may stand for millions.
        if not tokens:
            break
        token = tokens.popleft()
        if token.is_character("*"):
            count = count_in(take_argument(tokens))
            tokens.extendleft(reversed((take_argument(tokens) * count)[:10_000]))
        elif token.is_character("@!"):
            between = cell_text(take_argument(tokens), set())
            if between in (".", ",", "±"):
                joints[columns] = between
        elif token.kind == "character" and token.text.isalpha():
            columns += 1
            skip_arguments(tokens, "[")
    return joints


def _joined(cells: list[str], joints: dict[int, str]) -> list[str]:
    row: list[str] = []
    for column, cell in enumerate(cells):
        if column not in joints or not row:
            row.append(cell)
        elif filled([cell]):
            row[-1] = joints[column].join([row[-1].strip(SPANNED), cell])
    return row
