"""Tell a file's format from its content, and call its reader."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Literal, NamedTuple

import numpy as np

from arpm_bench.data.columns.features import marks_agree
from arpm_bench.data.readers.archives import ZIP_STARTS, Archive, is_archive
from arpm_bench.data.readers.arff import read_arff
from arpm_bench.data.readers.decoding import as_text, blocks, lines, to_utf8
from arpm_bench.data.readers.libsvm import read_libsvm
from arpm_bench.data.readers.npz import read_npz
from arpm_bench.data.readers.opening import NoArchiveError, decompressed, read_bytes, split_at_file
from arpm_bench.data.readers.unsupported import refuse_foreign
from arpm_bench.data.source import COMPRESSED, Format, ReadOptions
from arpm_bench.data.table import Columns, stack
from arpm_bench.errors import InputError
from arpm_bench.text import printable

Kind = Format | Literal["stata", "matlab"]

_TEXT_FORMATS = ("csv", "arff", "keel", "libsvm")
_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".libsvm", ".svm", ".svmlight"), "libsvm"),
    ".arff": "arff",
}
_BY_START: dict[bytes, Kind] = {
    rb"PAR1[^\0]*+\0": "parquet",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": "stata",
    rb"MATLAB 5\.0 MAT-file": "matlab",
}
_LIBSVM_ROW = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?(,\d+)*\s+(qid|sid|cost|[-+]?\d+):\s*[^\s,;:]+(\s|$)")
_ONLY_PAIRS = re.compile(r"[^\s,;]++(\s++(qid|\d++):[^\s,;:]*+)++\s*+(#.*)?")
_APPLIES_TO = {"separator": ("csv",), "header": ("csv", "xlsx"), "skip": ("csv", "xlsx"), "sheet": ("xlsx",)}


class _IdentifiedFile(NamedTuple):
    origin: str
    kind: Kind
    content: bytes
    """Of a text format, in UTF-8."""


def read_columns(paths: Sequence[Path], options: ReadOptions) -> Columns:
    """Read one table from one or more files, with a part for each."""
    files = [_identified(data, origin, options) for origin, data in _contents(paths, options.member)]
    kinds = {file.kind for file in files}
    for option, formats in _APPLIES_TO.items():
        if getattr(options, option) is not None and kinds.isdisjoint(formats):
            raise InputError(
                f"{paths[0]}: `{option}` does not apply to {files[0].kind} files. Remove it, or set `format`."
            )
    if "libsvm" in kinds:
        # A file whose rows are all zero has no index to tell its format by, and passes for csv.
        if not kinds.issubset(_TEXT_FORMATS):
            raise InputError(f"{paths[0]}: LIBSVM files form a set only with others. Use one format.")
        return read_libsvm([(as_text(file.content), file.origin) for file in files])

    tables = [_read(file, options, convert=True) for file in files]
    table = stack(tables)
    if "csv" in kinds and not _converted_rightly(tables, table, options):
        table = stack([_read(file, options, convert=False) for file in files])
    return table


def _converted_rightly(tables: Sequence[Columns], stacked: Columns, options: ReadOptions) -> bool:
    """Tell whether the numbers that each file gave by itself also stand in the whole table.

    They do not if another column has the other decimal mark, or if another file has words in their column.
    """

    def converted(table: Columns) -> int:
        return sum(isinstance(column.cells, np.ndarray) for column in table.columns)

    most = max(map(converted, tables))
    if most > converted(stacked):
        return False
    return not most or options.decimal is not None or marks_agree(tables, options.missing)


def _contents(paths: Sequence[Path], member: str | None) -> list[tuple[str, bytes]]:
    """Read each file, or its member if it is an archive. A plain test file may stand beside an archive."""
    contents, refusals = [], []
    for path in paths:
        # A path that leads through an archive names a member of its own.
        if member and not split_at_file(path)[1]:
            try:
                contents.append((f"{path}/{printable(member)}", read_bytes(path, member)))
                continue
            except NoArchiveError as error:
                refusals.append(error)
        contents.append((str(path), read_bytes(path)))
    if len(refusals) == len(paths):
        raise refusals[0]
    return contents


def _identified(
    data: bytes, origin: str, options: ReadOptions, within_archive: bool = False
) -> _IdentifiedFile:
    """Tell a file's format. An archive stands for the one table in it."""
    if not data or data.isspace():
        raise InputError(f"{origin}:1: the file is empty. Save or copy it again.")
    kind = options.format or _binary_format(data, origin)
    if is_archive(data):
        archive = Archive(data, origin)
        if zipped := _zipped_format(archive.names) if data.startswith(ZIP_STARTS) else None:
            kind = kind or zipped
        elif within_archive:
            raise InputError(f"{origin}: this is an archive within an archive. Unpack the outer one.")
        else:
            member = archive.only_table()
            origin = f"{origin}/{printable(member)}"
            return _identified(
                decompressed(archive.read(member), origin), origin, options, within_archive=True
            )
    if kind is not None and kind not in _TEXT_FORMATS:
        return _IdentifiedFile(origin, kind, data)
    utf8 = to_utf8(data, origin, options.encoding)
    return _IdentifiedFile(origin, kind or _text_format(utf8, _suffix(origin)), utf8)


def _binary_format(data: bytes, origin: str) -> Kind | None:
    """Tell a binary format by its first bytes, and refuse those that are not read."""
    refuse_foreign(data, origin)
    if _suffix(origin) == ".mat" and b"\0" in data[:4]:
        return "matlab"  # Version 4 has no signature.
    return next((kind for magic, kind in _BY_START.items() if re.match(magic, data)), None)


def _zipped_format(members: Sequence[str]) -> Kind | None:
    """Tell the formats that are zip archives themselves."""
    if any(member.startswith("xl/") for member in members):
        return "xlsx"
    return "npz" if any(member.endswith(".npy") for member in members) else None


def _suffix(origin: str) -> str:
    """Find the suffix that tells of the content, in lower case: .csv in a.CSV.gz."""
    suffixes = [suffix.lower() for suffix in PurePath(origin).suffixes]
    return next((suffix for suffix in reversed(suffixes) if suffix not in COMPRESSED), "")


def _text_format(utf8: bytes, suffix: str) -> Format:
    """Tell a text format by its first lines, or else by the file's suffix."""
    stripped = map(str.strip, chain.from_iterable(map(lines, blocks(utf8))))
    head = list(islice((line for line in stripped if line and line[0] not in "%#"), 100))
    if head and re.match(r"(?i)@(relation|attribute)(\s|$)", head[0]):
        return "arff"
    with_values = [line for line in head if len(line.split(None, 1)) > 1]
    # Whatever the name or the first row, such a file would be nonsense as blank-separated text.
    if 2 * sum(bool(_ONLY_PAIRS.fullmatch(line)) for line in with_values) > len(head):
        return "libsvm"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    return "libsvm" if with_values and _LIBSVM_ROW.match(with_values[0]) else "csv"


def _read(file: _IdentifiedFile, options: ReadOptions, convert: bool) -> Columns:
    """Call a format's reader. Most runs need none of those whose libraries are slow to import."""
    origin, kind, content = file
    match kind:
        case "csv":
            from arpm_bench.data.readers.csv_file import read_delimited

            return read_delimited(content, origin, _suffix(origin), options, convert)
        case "xlsx":
            from arpm_bench.data.readers.xlsx import read_xlsx

            return read_xlsx(content, origin, options)
        case "parquet":
            from arpm_bench.data.readers.parquet import read_parquet

            return read_parquet(content, origin)
        case "stata":
            from arpm_bench.data.readers.stata import read_stata

            return read_stata(content, origin, options.missing)
        case "matlab":
            from arpm_bench.data.readers.matlab import read_matlab

            return read_matlab(content, origin)
        case "npz":
            return read_npz(content, origin)
        case _:
            return read_arff(as_text(content), origin)
