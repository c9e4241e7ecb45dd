"""The tables of a web page: arXiv's, a journal's, or what pandas and Word save."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import lxml.html

from arpm_bench.data.readers.binary import parsing
from arpm_bench.errors import InputError
from arpm_bench.published.cells import plain_scripts
from arpm_bench.published.formats.captions import numbered_caption
from arpm_bench.published.grid import SPANNED, CellGrid, Row, clean, padded

MAX_CHARACTERS = 20_000_000
MAX_CELLS = 200_000

# arXiv sets a table that is scaled or stands in a line as spans, with these classes.
_TABLES = ".//table[not(contains(@class, 'ltx_eqn'))] | .//span[contains(@class, 'ltx_tabular')]"
_ROWS = "(. | ./*)/*[self::tr or self::span[contains(@class, 'ltx_tr')]]"
_CELLS = "./*[self::td or self::th or contains(@class, 'ltx_td')]"
_HIDDEN_TAGS = ("annotation", "annotation-xml", "mphantom", "cite", "script", "style")
_HIDDEN = re.compile(r"ltx_note\b|ltx_phantom|display: ?none|visibility: ?hidden")
_BREAKS = ("br", "p", "div", "td", "th", "tr", "li", "mspace", "small")
_SCRIPTS = {"msup": "^", "msub": "_", "msubsup": "_^", "mfrac": "/"}


def read(text: str, path: Path) -> list[CellGrid]:
    """Give one grid for each table, with the number and the caption that the page gives it."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: over {MAX_CHARACTERS:,} characters of HTML. Copy the table to a new file.")
    with parsing(str(path), "HTML"):
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
        page: Any = lxml.html.document_fromstring(text.encode(), parser)
    grids = []
    for table in page.xpath(_TABLES):
        number, caption = numbered_caption(_caption(table))
        grids.append(CellGrid(_rows(table, path), caption, typeset=bool(number), number=number))
    # A table of one row or column only breaks the lines of a cell.
    return _numbered([grid for grid in grids if len(grid.rows) > 1 and len(grid.rows[0].cells) > 1])


def _numbered(grids: list[CellGrid]) -> list[CellGrid]:
    """Tell apart the tables that share a caption, as 3a and 3b. Among numbered ones, the rest are u1, u2."""
    uses = Counter(grid.number for grid in grids)
    seen = Counter[str]()
    numbered = []
    for grid in grids:
        seen[grid.number] += 1
        number = grid.number
        if not number and len(uses) > 1:
            number = f"u{seen[number]}"
        elif number and uses[number] > 1:
            number += chr(ord("a") + (seen[number] - 1) % 26)
        numbered.append(replace(grid, number=number))
    return numbered


def _caption(table: Any) -> str:
    """Join the captions of the table and of the figures around it, from the outermost."""
    captions = table.xpath("ancestor::figure/figcaption | ./caption")
    for figure in table.xpath("ancestor::figure[count(figcaption) > 1]"):
        # Several tables in one figure have a caption each, in their order.
        tables = [other for other in figure.xpath(_TABLES) if not other.xpath("ancestor::td")]
        if table in tables and len(tables) == len(captions):
            captions = [captions[tables.index(table)]]
    return clean(" ".join(map(_text, captions)))


def _rows(table: Any, path: Path) -> list[Row]:
    """Lay the cells out. One that spans rows is repeated in each."""
    elements = table.xpath(_ROWS)
    placed: list[dict[int, str]] = [{} for _ in elements]
    count = 0
    for index, element in enumerate(elements):
        column = 0
        for cell in element.xpath(_CELLS):
            while column in placed[index]:
                column += 1
            texts = [plain_scripts(clean(_text(cell))), *[SPANNED] * (_span(cell, "colspan") - 1)]
            for row in placed[index : index + _span(cell, "rowspan")]:
                row.update(enumerate(texts, column))
                count += len(texts)
                if max(count, column * len(elements)) > MAX_CELLS:
                    raise InputError(
                        f"{path}:{cell.sourceline}: over {MAX_CELLS:,} cells. Give a smaller table."
                    )
    rows = [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in placed]
    return padded([Row(element.sourceline, cells) for element, cells in zip(elements, rows, strict=True)])


def _span(cell: Any, attribute: str) -> int:
    match = re.search(
        rf"^\s*(\d{{1,3}})|ltx_{attribute}_(\d{{1,3}})", cell.get(attribute) or cell.get("class", "")
    )
    return max(int(match[1] or match[2]), 1) if match else 1


def _text(element: Any) -> str:
    """Give what an element shows, with ^{...} and _{...} for what is raised and lowered."""
    classes = element.get("class", "")
    if element.tag in _HIDDEN_TAGS or _HIDDEN.search(f"{classes} {element.get('style', '')}"):
        return ""
    if element.tag in _SCRIPTS and len(element):
        base, *scripts = map(_text, element)
        marks = zip(_SCRIPTS[element.tag], scripts, strict=False)
        return base.strip() + "".join(f"{mark}{{{script.strip()}}}" for mark, script in marks)
    inside = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    inside = re.sub("[\u2061-\u2064]", "", inside)  # MathML's invisible operators.
    if element.tag in ("sup", "sub"):
        return f"{'^' if element.tag == 'sup' else '_'}{{{inside.strip()}}}"
    # Small print sets digits apart from those before them, as in 83.1 and a small 2.
    is_small = "ltx_text" in classes and "font-size" in element.get("style", "") and inside[:1].isdigit()
    return f" {inside} " if element.tag in _BREAKS or "ltx_td" in classes or is_small else inside
