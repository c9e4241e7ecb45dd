"""Telling by its name a function that opens a file in compiled code, where no worker can watch it."""

import re
from collections.abc import Iterator
from types import CodeType

READER = re.compile(r"load_model|load_file|memory_map|(read|scan)_(?!text$|bytes$)\w+")
_OF_PANDAS = frozenset({"read_csv", "read_excel", "read_json", "read_pickle", "read_table"})
"""These open their files in Python, unlike their namesakes in the packages below."""
_COMPILED = frozenset({"duckdb", "polars", "pyarrow"})


def unwatched_readers(module: CodeType) -> set[str]:
    """Name those that a module mentions. Its own functions may have such names too."""
    parts = list(_parts(module))
    names = {name.partition(".")[0] for part in parts for name in part.co_names}
    if names.isdisjoint(_COMPILED):
        names -= _OF_PANDAS | {part.co_name for part in parts}
    return set(filter(READER.fullmatch, names))


def _parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _parts(constant)
