"""Opening an Excel workbook, for data and for published tables alike."""

from io import BytesIO
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from arpm_bench.data.readers.binary import open_zip

_REWRITES = {
    # A Strict Open XML workbook differs from the usual kind in its namespaces.
    b"http://purl.oclc.org/ooxml/spreadsheetml/": b"http://schemas.openxmlformats.org/spreadsheetml/2006/",
    b"http://purl.oclc.org/ooxml/officeDocument/": b"http://schemas.openxmlformats.org/officeDocument/2006/",
    # openpyxl would undo this one escape, and the text behind it would then pass for another.
    b"_x005F_": b"_x005f_",
}


def open_workbook(data: bytes, origin: str, *, results: bool, read_only: bool = False) -> Any:
    """Open a workbook, with either the saved results of its formulas or the formulas themselves.

    A read-only one streams its rows, and knows nothing of merged cells. Pass a cell's text to `unescaped`.
    """
    content = _for_openpyxl(data, origin)
    book = openpyxl.load_workbook(content, read_only=read_only, data_only=results, keep_links=False)
    if read_only:
        for sheet in book.worksheets:
            # Many programs declare a wrong size, and openpyxl would cut the sheet to it.
            sheet.reset_dimensions()
    return book


def unescaped(text: str) -> str:
    """Put characters in place of their escapes: a carriage return for _x000D_."""
    # An escape is one unit of UTF-16, so a rare character takes two.
    return str(unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _for_openpyxl(data: bytes, origin: str) -> BytesIO:
    """Rewrite, in memory, what openpyxl would refuse or misread."""
    archive = open_zip(data, origin)
    rewritten = BytesIO()
    with ZipFile(rewritten, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            content = archive.read(name)
            for old, new in _REWRITES.items():
                content = content.replace(old, new)
            copy.writestr(name, content)
    return rewritten
