"""A block as columns, each with its headings, for the wide and the long layout alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from arpm_bench.published import words
from arpm_bench.published.cells import bare, is_figure, is_gap
from arpm_bench.published.grid import SPANNED, filled
from arpm_bench.published.reading.outline import HeadedRows

_PIECE = re.compile(r"±.*|\(.*\)|[-+=v]?")


@dataclass(frozen=True)
class HeadedColumn:
    headings: tuple[str, ...]
    """One for each row of the header, from the top."""
    cells: tuple[str, ...]

    @property
    def heading(self) -> str:
        """The lowest heading that it has."""
        return next(filter(None, reversed(self.headings)), "")

    @property
    def title(self) -> str:
        """All its headings."""
        return " ".join(dict.fromkeys(filter(None, self.headings)))

    @property
    def is_text(self) -> bool:
        """Whether names outnumber figures in it."""
        written = [cell for cell in self.cells if not is_gap(cell)]
        return 2 * sum(map(is_figure, written)) < len(written)


def columns_of(block: HeadedRows) -> list[HeadedColumn]:
    """List the columns that hold anything. One of spreads or marks alone joins the figures before it."""
    names = block.header[-1].cells
    header = [_spread_out(row.cells, names) for row in block.header]
    body = [_without_spans(row.cells) for row in block.body]
    columns: list[HeadedColumn] = []
    for index, name in enumerate(names):
        column = HeadedColumn(tuple(row[index] for row in header), tuple(row[index] for row in body))
        is_unnamed = name in ("", SPANNED, "±")
        if is_unnamed and not any(column.cells):
            continue
        if is_unnamed and len(columns) > 1 and _continues(column, columns[-1]):
            pairs = zip(columns[-1].cells, column.cells, strict=True)
            columns[-1] = replace(columns[-1], cells=tuple(" ".join(pair).strip() for pair in pairs))
        else:
            columns.append(column)
    return columns


def group_labels(column: HeadedColumn, names: Sequence[str]) -> list[str]:
    """Give each row its group's label, which may stand beside any of the group's rows."""
    starts = [index for index, name in enumerate(names) if name == names[0]]
    groups = [column.cells[start:end] for start, end in pairwise([*starts, len(names)])]
    if all(len(filled(group)) == 1 for group in groups):
        return [filled(group)[0] for group in groups for _ in group]
    return _filled_on(column.cells, "")


def _filled_on(cells: Sequence[str], blank: str) -> list[str]:
    """Give each blank cell the text before it."""
    texts = list(cells[:1])
    for cell in cells[1:]:
        texts.append(texts[-1] if cell == blank else cell)
    return texts


def _spread_out(headings: list[str], names: list[str]) -> list[str]:
    """Give each column the heading that spans it."""
    if SPANNED in headings:
        return _filled_on(headings, SPANNED)
    # Without spans, as in CSV, a heading stands above the first of a group of names that repeat.
    repeated = [index for index, name in enumerate(names) if filled([name]) and names.count(name) > 1]
    if headings is names or not repeated or not headings[repeated[0]]:
        return headings
    first, last = repeated[0], repeated[-1] + 1
    return [*headings[:first], *_filled_on(headings[first:last], ""), *headings[last:]]


def _without_spans(cells: list[str]) -> list[str]:
    """A remark across several columns of figures, such as "did not finish", is no figure."""
    plain = ["" if cell == SPANNED else cell for cell in cells]
    for index, text in enumerate(plain[:-1]):
        is_remark = cells[index + 1] == SPANNED and any(plain[:index]) and not re.search(r"\d", text)
        if is_remark and words.kind(text) != "summary":
            plain[index] = ""
    return plain


def _continues(column: HeadedColumn, before: HeadedColumn) -> bool:
    """Whether it holds only the spreads, the ranks or the marks of the figures before it."""
    pairs = [(bare(left), bare(cell)) for left, cell in zip(before.cells, column.cells, strict=True) if cell]
    pieces = [bool(_PIECE.fullmatch(cell)) or left.endswith("±") for left, cell in pairs if not is_gap(left)]
    return 2 * sum(pieces) > len(pieces)
