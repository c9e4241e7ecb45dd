"""ARFF, dense and sparse, and KEEL, which is ARFF with ranges and a named output.

scipy's reader fails on mixed quoting and sparse rows, and liac-arff cuts the fraction off the values of
an integer attribute and reads neither dates nor KEEL.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arpm_bench.data import limits
from arpm_bench.data.columns import numerals
from arpm_bench.data.readers.decoding import lines
from arpm_bench.data.table import Columns, FileColumn, Part, Value, Values, caseless
from arpm_bench.errors import InputError
from arpm_bench.text import quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_UNCOMMENTED = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+")
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(.*)")
_FIELD = re.compile(rf"\s*+((?:\d+\s+)?(?:{_QUOTED})(?=\s*(?:,|$))|[^,]*+)\s*+(?:,|$)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_WEIGHT = re.compile(r"\{\s*[\d.eE+-]+\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MISSING = ("?", "<null>", "")
LONG = 2**18
"""Characters from which a file is worth the quick way."""
Lines = Iterator[tuple[int, str]]
_Rows = tuple[list[Values], Part, tuple[str, ...]]
"""The cells of each attribute, their lines, and any warnings."""


@dataclass(frozen=True)
class Attribute:
    name: str
    numeric: bool = False
    values: tuple[str, ...] | None = None
    """Of a nominal attribute."""


def read_arff(text: str, origin: str) -> Columns:
    """Read an ARFF or KEEL file."""
    content = _content(text)
    attributes, inputs, outputs = _header(content, origin)
    cells, part, warnings = _plain_rows(text, attributes, origin) or _any_rows(content, attributes, origin)
    columns = tuple(
        FileColumn(
            attribute.name,
            column,
            categorical=not attribute.numeric,
            ignored=bool(inputs) and caseless(attribute.name) not in inputs,
        )
        for attribute, column in zip(attributes, cells, strict=True)
    )
    return Columns(columns, (part,), target=outputs[-1] if outputs else None, warnings=warnings)


def _plain_rows(text: str, attributes: list[Attribute], origin: str) -> _Rows | None:
    """Read a long file with pyarrow, if its rows are plain."""
    start = re.search(r"(?im)^[ \t]*@data\s*\n", text) if len(text) > LONG else None
    if start is None or not all(attribute.numeric or attribute.values for attribute in attributes):
        return None
    # pyarrow is slow to import, and a short file does without it.
    from arpm_bench.data.readers.arff_rows import plain_columns

    rows = text[start.end() :].rstrip()
    limits.check_cells(rows.count(","), origin)
    cells = plain_columns(rows, [attribute.values for attribute in attributes])
    if cells is None:
        return None
    limits.check_shape(len(cells[0]), len(cells), origin)
    first = text.count("\n", 0, start.end()) + 1
    return cells, Part(origin, range(first, first + len(cells[0]))), ()


def _any_rows(content: Lines, attributes: list[Attribute], origin: str) -> _Rows:
    """Read rows that may be sparse, quoted or weighted."""
    rows = list(content)
    limits.check_shape(len(rows), len(attributes), origin)
    if not rows:
        raise InputError(f"{origin}: there are no rows after @data. Add the data.")
    part = Part(origin, [number for number, _ in rows])
    bare = [_WEIGHT.sub("", line).rstrip(", \t") if line[-1] == "}" else line for _, line in rows]
    tokens = [_row(line, len(attributes), f"{origin}:{n}") for n, line in zip(part.lines, bare, strict=True)]
    columns = zip(attributes, zip(*tokens, strict=True), strict=True)
    weighted = bare != [line for _, line in rows]
    warnings = (f"{origin}: the rows' weights are not used.",) if weighted else ()
    return [_cells(attribute, column, part) for attribute, column in columns], part, warnings


def _content(text: str) -> Lines:
    """Yield the numbered lines that hold anything, without their comments."""
    for number, line in enumerate(lines(text), 1):
        if "%" in line and (before := _UNCOMMENTED.match(line)):
            line = before[0]
        if line := line.strip():
            yield number, line


def _header(content: Lines, origin: str) -> tuple[list[Attribute], set[str], list[str]]:
    """Consume the lines up to @data. Return the attributes, and KEEL's inputs and outputs."""
    attributes: list[Attribute] = []
    roles: dict[str, list[str]] = {"@input": [], "@output": []}
    number = 1
    for number, line in content:
        keyword, rest = (*line.split(None, 1), "")[:2]
        keyword = keyword.lower()
        if keyword == "@data" and attributes and not rest:
            inputs = {caseless(name) for name in roles["@input"]}
            declared = {caseless(attribute.name) for attribute in attributes}
            # Some KEEL files misspell their inputs, which must not cost a feature.
            return attributes, inputs if inputs <= declared else set(), roles["@output"]
        if keyword == "@attribute":
            attributes.append(_attribute(rest, content, f"{origin}:{number}"))
            limits.check_shape(0, len(attributes), origin)
        elif keyword.removesuffix("s") in roles:
            roles[keyword.removesuffix("s")] += map(_unquote, _listed(rest))
        elif keyword != "@relation":
            raise InputError(
                f"{origin}:{number}: expected @attribute lines and then @data, not {quoted(line)}. "
                "Correct the header, or set `format`."
            )
    raise InputError(f"{origin}:{number}: the file ends before @data. Check that it is complete.")


def _attribute(text: str, content: Lines, place: str) -> Attribute:
    """Parse a declaration. A list of values may go on over the next lines."""
    match = _ATTRIBUTE.fullmatch(text)
    name, kind = (_unquote(match[1]), match[2]) if match else (text, "")
    if kind.startswith("{"):
        pieces = [kind]
        while not pieces[-1].endswith("}"):
            pieces.append(next(content, (0, "@"))[1])
            if pieces[-1].startswith("@"):
                raise InputError(f"{place}: the values of {quoted(name)} do not end. Add the closing brace.")
        return Attribute(name, values=tuple(map(_unquote, _listed(" ".join(pieces)[1:-1]))))
    if re.match(r"(?i)(numeric|real|integer)\b", kind):
        return Attribute(name, numeric=True)
    if re.match(r"(?i)(string|date)\b", kind):
        return Attribute(name)
    raise InputError(
        f"{place}: {quoted(name)} has the type {quoted(kind)}. Use numeric, string, date or {{values}}, "
        "and quote a name that holds blanks."
    )


def _listed(text: str) -> list[str]:
    """Split a list at its commas or, if it has none, at its blanks."""
    fields = [field for field in _fields(text) if field]
    return fields if len(fields) > 1 else _WORD.findall(text)


def _fields(line: str) -> list[str]:
    """Split a line at its commas. The tokens stay in their quotes."""
    if "'" not in line and '"' not in line:
        return [field.strip() for field in line.split(",")]
    return [field.strip() for field in _FIELD.findall(line + ",")[:-1]]


def _row(line: str, width: int, place: str) -> list[str | None]:
    """Split a dense or sparse row into tokens. None is a value that a sparse row leaves out."""
    if line.startswith("{"):
        return _sparse_row(line, width, place)
    fields = _fields(line)
    # Weka takes blanks and tabs for separators too, and passes over a comma at the end.
    if len(fields) == width or len(fields := _WORD.findall(line)) == width:
        return list(fields)
    raise InputError(
        f"{place}: the row has {len(_fields(line))} values, but the header declares {width}. "
        "Correct it, and quote any value that holds a comma."
    )


def _sparse_row(line: str, width: int, place: str) -> list[str | None]:
    if not line.endswith("}"):
        raise InputError(f"{place}: the sparse row does not end. Add the closing brace.")
    row: list[str | None] = [None] * width
    for field in filter(None, _fields(line[1:-1])):
        pair = re.fullmatch(r"([0-9]{1,9})\s+(.+)", field)
        if not pair or int(pair[1]) >= width or row[int(pair[1])] is not None:
            raise InputError(
                f"{place}: cannot read {quoted(field)}. A sparse row holds pairs of an index and a value, "
                f"with each index from 0 to {width - 1} at most once."
            )
        row[int(pair[1])] = pair[2]
    return row


def _cells(attribute: Attribute, tokens: tuple[str | None, ...], part: Part) -> np.ndarray | list[Value]:
    """Convert the tokens of one attribute to its values."""
    declared = {value: value for value in attribute.values or ()}
    by_number = {numerals.parse(value): value for value in declared}
    by_number.pop(None, None)
    meanings: dict[str | None, Value] = {}
    for token in dict.fromkeys(tokens):
        meaning: Value | None
        if token is None:
            meaning = 0.0 if attribute.numeric else next(iter(declared), math.nan)
        elif token in _MISSING:
            meaning = math.nan
        elif attribute.numeric:
            meaning = numerals.parse(_unquote(token))
        elif token[0] in "'\"" and not re.fullmatch(_QUOTED, token):
            meaning = None
        elif attribute.values is None:
            meaning = _unquote(token)
        else:
            meaning = declared.get(_unquote(token), by_number.get(numerals.parse(token)))
        if meaning is None:
            if attribute.numeric:
                wanted = "a number"
            elif declared:
                wanted = "a declared value"
            else:
                wanted = "quoted properly"
            raise InputError(
                f"{part.origin}:{part.lines[tokens.index(token)]}: {quoted(token)} in the column "
                f"{quoted(attribute.name)} is not {wanted}. Correct it, or write ? for a missing value."
            )
        meanings[token] = meaning
    cells = [meanings[token] for token in tokens]
    return np.array(cells, dtype=np.float64) if attribute.numeric else cells


def _unquote(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[0-7]{3}|.)", _unescape, token[1:-1])


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 1:
        return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
    return _ESCAPES.get(code, code if code in "\\'\"%" else match[0])
