"""Watching imports: each that is asked for, and the source of each module of the user's that is loaded."""

import builtins
import importlib.util
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import wraps
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from arpm_bench.engine.packages import is_covered, is_installed
from arpm_bench.engine.reads import MISSING, UNSEEN, module_state, source_digest, source_state
from arpm_bench.engine.witness.readers import Reader, Readers
from arpm_bench.user_code.modules import Importer
from arpm_bench.user_code.unwatched import unwatched_readers


def watch_imports(readers: Readers) -> None:
    """Replace `__import__` and the like, for the whole process.

    An audit hook would not do: it is told only of a module's first import.
    """
    plain_import = builtins.__import__
    plain_import_module = importlib.import_module

    @wraps(plain_import)
    def watched_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        try:
            return plain_import(name, globals, locals, fromlist, level)
        finally:
            parent = (globals or {}).get("__package__") if level else None
            _note_import(readers, "." * level + name, parent, fromlist or ())

    @wraps(plain_import_module)
    def watched_import_module(name: str, package: str | None = None) -> Any:
        try:
            return plain_import_module(name, package)
        finally:
            _note_import(readers, name, package, ())

    builtins.__import__ = watched_import
    importlib.import_module = watched_import_module
    _watch_loading(readers, SourceFileLoader)
    _watch_loading(readers, Importer)
    # It may read a whole subfolder, of which only what is imported counts.
    Importer.find_spec = readers.unwatched()(Importer.find_spec)  # type: ignore[method-assign]


def _watch_loading(readers: Readers, kind: Any) -> None:
    plain = kind.get_code

    def get_code(loader: Any, name: str) -> CodeType:
        file = loader.get_filename(name)
        if kind is not Importer and is_installed(file):
            return plain(loader, name)
        # Not from a .pyc file, which misses an edit of the same length within the same second.
        with readers.unwatched():
            source = loader.get_data(file)
            reader = _note_source(readers, sys._getframe(), name, Path(file), source)
        code = loader.source_to_code(source, file)
        for function in unwatched_readers(code):
            reader.note(f"unseen {Path(file).name} uses {function}", UNSEEN)
        return code

    kind.get_code = get_code


def _note_source(readers: Readers, frame: FrameType, name: str, file: Path, source: bytes) -> Reader:
    readers.saw_user_code = True
    reader = readers.of_package(name.partition(".")[0]) if name in sys.modules else Reader()
    state = source_state(name, file, source)
    if state == module_state(name, readers.codes, readers.search_path):
        reader.note(f"module {name}", state)
    elif file.is_file():  # It was loaded by its path, or from a folder that the code added to sys.path.
        reader.note(f"file {file}", source_digest(source))
    for keeper in readers.keepers(frame):
        keeper.imports.add(reader)
    return reader


def _note_import(readers: Readers, name: str, parent: str | None, members: Iterable[str]) -> None:
    """Note an import, whether it loaded a module, found it loaded, or failed."""
    package = ((parent or "") if name.startswith(".") else name).partition(".")[0]
    if not package or is_covered(package) or not readers.watching:
        return
    call = sys._getframe(1)
    frame = call.f_back or call
    with readers.unwatched():
        importer = readers.of_frame(frame)
        is_library = package in sys.modules and readers.of_package(package).installed
        if importer is not None:
            readers.link(importer, package)
        elif not is_library:  # As when a pickle is loaded.
            for keeper in readers.keepers(frame):
                readers.link(keeper, package)
        if importer is not None and not importer.installed and not is_library:
            with suppress(ImportError):
                _note_missing(readers, importer, importlib.util.resolve_name(name, parent), members)


def _note_missing(readers: Readers, importer: Reader, name: str, members: Iterable[str]) -> None:
    """Note a module that an import did not find: the code may act otherwise once it is there."""
    wanted = [name]
    if name in sys.modules:
        found = {"*", *getattr(sys.modules[name], "__dict__", ())}
        wanted = [f"{name}.{member}" for member in members if member not in found]
    for module in wanted:
        if f"module {module}" in importer.read:
            continue
        if module_state(module, readers.codes, readers.search_path) == MISSING:
            importer.note(f"module {module}", MISSING)
