"""The number that a paper gives a table, for PDF and HTML."""

import re

_START = re.compile(
    r"(?:Supplementary |Appendix )?(?:Table|TABLE|Tab\.) ?([A-Z]?\.?\d+(?:[.-]\d+)*[a-z]?|[IVXL]+\b)"
    r"(?: ?[:.|\u2013\u2014-] ?| (?=[^a-z])|$)"
)


def numbered_caption(text: str) -> tuple[str, str]:
    """Split "Table 3: Test error" into "3" and "Test error". "Table 3 shows" has no number: it is prose."""
    match = _START.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)
