"""What every reader returns: named columns, before the class and the column types are decided."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data import limits
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import printable, quoted

Value = str | float
"""NaN is a missing value."""
Values = NDArray[np.float64] | Sequence[Value]
CLASS_NAMES = frozenset({"class", "classes", "label", "labels", "target", "y"})


@dataclass(frozen=True)
class FileColumn:
    name: str
    cells: Values
    categorical: bool = False
    """The format declares that the cells are names, whatever they look like."""
    ignored: bool = False
    """The file marks it as no feature, like a row number."""
    unreadable: str = ""
    """Why the column can only be dropped."""
    typed: Any = None
    """The same cells as a pandas Series, if the format keeps their type."""


@dataclass(frozen=True)
class Part:
    """The rows that came from one file."""

    origin: str
    lines: Sequence[int]
    prefix: str = ":"
    """What joins the origin and the number: files without lines say ", row "."""

    def place(self, line: int) -> str:
        """Name the file and a line in it."""
        return f"{self.origin}{self.prefix}{line}"


@dataclass(frozen=True)
class Columns:
    columns: tuple[FileColumn, ...]
    parts: tuple[Part, ...]
    target: str | None = None
    """The class column, if the format names one."""
    named: bool = True
    """False when the names are made up."""
    decimal: str | None = "."
    """The mark to assume in 1.234 when nothing else tells; None where that would be a guess."""
    marks: frozenset[str] = frozenset()
    """The decimal marks that showed in the text, which columns that come as floats no longer show."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def origin(self) -> str:
        return " + ".join(part.origin for part in self.parts)

    @property
    def rows(self) -> int:
        return sum(len(part.lines) for part in self.parts)

    def place(self, row: int) -> str:
        """Name the file and line of a row."""
        for part in self.parts:
            if row < len(part.lines):
                return part.place(part.lines[row])
            row -= len(part.lines)
        raise IndexError(row)

    def find(self, wanted: str, option: str) -> int:
        """Find a column by its name, by its name in any case and spacing, or by its number from 1."""
        names = [column.name for column in self.columns]
        found = [index for index, name in enumerate(names) if name == wanted]
        found = found or [index for index, name in enumerate(names) if caseless(name) == caseless(wanted)]
        if len(found) > 1:
            raise InputError(
                f"{self.origin}: columns {found[0] + 1} and {found[1] + 1} are both named {quoted(wanted)}. "
                f"Give `{option}` as a number."
            )
        if found:
            return found[0]
        if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1
        advice = printable(suggest(wanted, names))
        if not self.named:
            advice = f"The columns have no names: give a number from 1 to {len(names)}."
        raise InputError(f"{self.origin}: `{option}` names {quoted(wanted)}, which is no column. {advice}")

    def take(self, kept: NDArray[np.bool_]) -> "Columns":
        """Keep the rows that a mask selects."""
        if kept.all():
            return self
        columns = [_kept(column, kept) for column in self.columns]
        masks = np.split(kept, np.cumsum([len(part.lines) for part in self.parts])[:-1])
        parts = [replace(p, lines=list(compress(p.lines, m))) for p, m in zip(self.parts, masks, strict=True)]
        return replace(self, columns=tuple(columns), parts=tuple(parts))


def caseless(name: str) -> str:
    """Take the case and spacing off a name."""
    return "".join(normalize("NFKC", name).casefold().split())


def numbered(count: int) -> list[str]:
    """Make up names for columns that have none."""
    return [f"x{number}" for number in range(1, count + 1)]


def stack(tables: Sequence[Columns]) -> Columns:
    """Join several files into one table. Named columns may come in any order."""
    if len(tables) == 1:
        return tables[0]
    model = next((table for table in tables if table.named), tables[0])
    limits.check_shape(sum(table.rows for table in tables), len(model.columns), model.origin)
    pieces = zip(*(_aligned(table, model) for table in tables), strict=True)
    return replace(
        model,
        columns=tuple(
            _joined(column.name, piece) for column, piece in zip(model.columns, pieces, strict=True)
        ),
        parts=tuple(part for table in tables for part in table.parts),
        decimal="." if all(table.decimal for table in tables) else None,
        marks=frozenset(mark for table in tables for mark in table.marks),
        notes=tuple(note for table in tables for note in table.notes),
        warnings=tuple(warning for table in tables for warning in table.warnings),
    )


def _kept(column: FileColumn, kept: NDArray[np.bool_]) -> FileColumn:
    cells = column.cells[kept] if isinstance(column.cells, np.ndarray) else list(compress(column.cells, kept))
    return replace(column, cells=cells, typed=None if column.typed is None else column.typed[kept])


def _aligned(table: Columns, model: Columns) -> Sequence[FileColumn]:
    """Put a table's columns in the order of the model's."""
    advice = "The files of one set need the same columns."
    if len(table.columns) != len(model.columns):
        raise InputError(
            f"{table.origin} has {len(table.columns)} columns, but {model.origin} has "
            f"{len(model.columns)}. {advice}"
        )
    if not table.named:
        return table.columns
    spare: dict[str, list[FileColumn]] = {}
    for column in table.columns:
        spare.setdefault(caseless(column.name), []).append(column)
    aligned = []
    for column in model.columns:
        if not spare.get(caseless(column.name)):
            raise InputError(
                f"{table.origin} lacks the column {quoted(column.name)} of {model.origin}. {advice}"
            )
        aligned.append(spare[caseless(column.name)].pop(0))
    return aligned


def _joined(name: str, pieces: Sequence[FileColumn]) -> FileColumn:
    cells = [piece.cells for piece in pieces]
    arrays = [piece for piece in cells if isinstance(piece, np.ndarray)]
    return FileColumn(
        name,
        np.concatenate(arrays) if len(arrays) == len(cells) else list(chain(*cells)),
        categorical=any(piece.categorical for piece in pieces),
        ignored=any(piece.ignored for piece in pieces),
        unreadable=max(piece.unreadable for piece in pieces),
        typed=_joined_series([piece.typed for piece in pieces]),
    )


def _joined_series(pieces: Sequence[Any]) -> Any:
    """Join the typed cells of several files, if all have them."""
    if any(piece is None for piece in pieces):
        return None
    import pandas as pd

    joined = pd.concat(pieces, ignore_index=True)
    # pandas turns categories that differ between the files into plain text.
    return joined.astype("category") if pieces[0].dtype == "category" else joined
