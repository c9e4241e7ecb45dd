"""Watching what the user's code reads in a worker, as a compiler notes the headers that it opens.

Python runs a module once, and code may keep what it has read. So each read is put down to the code that
made it, and a task depends on all that its own code, and whatever that imports, has read in this process.
"""

import builtins
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import wraps
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from arpm_bench.engine.packages import is_covered, is_installed
from arpm_bench.engine.reads import CHANGED, MISSING, module_state, source_state, state_of, text_state
from arpm_bench.user_code.files import Importer, UserCode

_PLUMBING = frozenset({"cloudpickle", "joblib", "loky", "threadpoolctl", "__mp_main__"})
"""These carry calls to the user's code, and keep nothing of what it reads."""
_IMPORT_SYSTEM = ("importlib", "_frozen_importlib")
_NOT_FILES = ("/dev/", "/proc/", "/sys/")
_COMPILED_COPIES = (".pyc", ".nbi", ".nbc")


@dataclass(eq=False)
class _Reader:
    """A top-level module, a class or function from a notebook, or a task."""

    package: str = ""
    installed: bool = False
    read: dict[str, str] = field(default_factory=dict)
    imports: set["_Reader"] = field(default_factory=set)
    stamps: dict[str, str] = field(default_factory=dict)
    """Of an installed package: the entries that stand for it in the `read` of whoever imports it."""
    compiled: bool = False
    """Whether it is the user's and has an extension module, which a process can load only once."""

    def note(self, entry: str, state: str) -> None:
        self.read[entry] = state if self.read.get(entry, state) == state else CHANGED


class Witness:
    """There is one in each worker. Making it replaces `__import__` and the like for the whole process."""

    def __init__(self, own_variables: Iterable[str]) -> None:
        self.saw_user_code = False
        self._own_variables = frozenset(own_variables)
        """Those of the environment that the worker sets for itself."""
        self._readers: dict[tuple[str, str], _Reader] = {}
        """By name and place: two configs may each have a module of one name."""
        self._task = _Reader()
        self._codes: tuple[UserCode, ...] = ()
        self._written: set[str] = set()
        self._folder, self._search_path, self._environment = Path.cwd(), list(sys.path), dict(os.environ)
        self._thread = threading.local()
        self._watches_files = False
        self._watch_imports()

    def begin_run(self, environment: Mapping[str, str]) -> bool:
        """Say whether all that this process still holds is as it was read."""
        self._folder, self._search_path, self._environment = Path.cwd(), list(sys.path), dict(environment)
        self._readers = {
            key: reader for key, reader in self._readers.items() if not key[1] or key == _key(key[0])
        }
        with self._unwatched():
            read = _merged(_reached(self._readers.values()))
            read |= {entry: state for one in self._readers.values() for entry, state in one.stamps.items()}
            return all(state_of(entry) == state for entry, state in read.items())

    def unload_user_modules(self) -> bool:
        """Have the user's modules imported anew. False if this process cannot let go of them."""
        readers = self._readers.values()
        held = {other for reader in readers if reader.installed for other in reader.imports}
        own = [reader for reader in readers if not reader.installed]
        if any(reader.compiled or reader in held for reader in own):
            return False
        packages = {reader.package for reader in own}
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]
        self._readers = {
            key: reader for key, reader in self._readers.items() if reader not in own or not key[1]
        }
        return True

    def begin_task(self, codes: Iterable[UserCode], stock: bool) -> None:
        """Start on a task. Files are not watched while all code is `stock`, since that slows every call."""
        self._task, self._codes, self._written = _Reader(), tuple(codes), set()
        if not stock and not self._watches_files:
            self._watches_files = True
            self._watch_files()
            self._watch_environment()

    def read_by_task(self, packages: Iterable[str], sent: Iterable[str]) -> dict[str, str]:
        """List all that the task depends on, given the packages and the notebook's names that it used."""
        with self._unwatched():
            for package in packages:
                self._link(self._task, package)
            self._task.imports.update(self._sent(name) for name in sent)
            return _merged(_reached([self._task]))

    # Who is reading.

    def _module(self, package: str) -> _Reader:
        key = _key(package)
        if key not in self._readers:
            from_config = isinstance(getattr(sys.modules.get(package), "__loader__", None), Importer)
            installed = not from_config and (not key[1] or is_installed(key[1]))
            self._readers[key] = _Reader(package, installed)
        return self._readers[key]

    def _sent(self, name: str) -> _Reader:
        return self._readers.setdefault((f"__main__.{name}", ""), _Reader())

    def _running(self, frame: FrameType) -> _Reader | None:
        """Find whose code a frame runs. None for that of Python and the libraries in every cache key."""
        package = _module_of(frame).partition(".")[0]
        if is_covered(package) or package in _PLUMBING:
            return None
        if package == "__main__" or package not in sys.modules:
            return self._sent(frame.f_code.co_qualname.partition(".")[0])
        return self._module(package)

    def _owners(self, frame: FrameType) -> list[_Reader]:
        """List who may keep what is being read: the task, the user's code, and the estimator's package."""
        running = [reader for one in _stack(frame) if (reader := self._running(one))]
        return [self._task, *running[-1:], *(reader for reader in running if not reader.installed)]

    def _is_users(self, frame: FrameType) -> bool:
        reader = self._running(frame)
        return reader is not None and not reader.installed

    def _asked_by_user(self, frame: FrameType) -> bool:
        """Whether the user's code made a call, itself or through the standard library."""
        for one in _stack(frame):
            module = _module_of(one)
            if module.startswith(_IMPORT_SYSTEM) or module.partition(".")[0] not in sys.stdlib_module_names:
                return self._is_users(one)
        return False

    def _for_a_library(self, frame: FrameType) -> bool:
        """Whether a file is opened to set a library up as it is imported, or to show a line of source."""
        for one in _stack(frame):
            if self._is_users(one):
                return False
            if one.f_code.co_name == "<module>" or _module_of(one) == "linecache":
                return True
        return False

    @contextmanager
    def _unwatched(self) -> Iterator[None]:
        before, self._thread.busy = self._busy, True
        try:
            yield
        finally:
            self._thread.busy = before

    @property
    def _busy(self) -> bool:
        return getattr(self._thread, "busy", False)

    # Modules.

    def _watch_imports(self) -> None:
        plain_import, plain_import_module = builtins.__import__, importlib.import_module

        @wraps(plain_import)
        def watched_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            try:
                return plain_import(name, globals, locals, fromlist, level)
            finally:
                package = (globals or {}).get("__package__") if level else None
                self._imported(sys._getframe(), "." * level + name, package, fromlist or ())

        @wraps(plain_import_module)
        def watched_import_module(name: str, package: str | None = None) -> Any:
            try:
                return plain_import_module(name, package)
            finally:
                self._imported(sys._getframe(), name, package, ())

        builtins.__import__, importlib.import_module = watched_import, watched_import_module
        for kind in (SourceFileLoader, Importer):
            setattr(kind, "get_code", self._compiler(kind.get_code))  # noqa: B010
        # It may read a whole subfolder, of which only what is imported counts.
        setattr(Importer, "find_spec", self._unwatched()(Importer.find_spec))  # noqa: B010

    def _compiler(self, plain: Callable[..., Any]) -> Callable[[Any, str], CodeType]:
        def get_code(loader: Any, name: str) -> CodeType:
            file, from_config = loader.get_filename(name), isinstance(loader, Importer)
            if not from_config and is_installed(file):
                return plain(loader, name)
            # Not from a .pyc file, which misses an edit of the same length within the same second.
            with self._unwatched():
                source = loader.get_data(file)
                self._loaded(name, Path(file), source, from_config)
            return loader.source_to_code(source, file)

        return get_code

    def _loaded(self, name: str, file: Path, source: bytes, from_config: bool) -> None:
        self.saw_user_code = True
        package = name.partition(".")[0]
        reader = self._module(package) if name in sys.modules else _Reader()
        state = source_state(name, file, source)
        if name in sys.modules and state == module_state(name, self._codes, self._search_path):
            reader.note(f"module {name}", state)
        elif not from_config or file.is_file():  # Loaded by its path, or from a folder added to sys.path.
            reader.note(f"file {file}", state.rpartition(" ")[2])
        for owner in self._owners(sys._getframe(1)):
            owner.imports.add(reader)

    def _imported(self, call: FrameType, name: str, parent: str | None, members: Iterable[str]) -> None:
        """Note an import, whether it loaded a module, found it loaded, or failed."""
        package = (parent or "" if name.startswith(".") else name).partition(".")[0]
        if not package or is_covered(package) or self._busy:
            return
        with self._unwatched():
            frame = call.f_back or call
            importer = self._running(frame)
            is_users = package in sys.modules and not self._module(package).installed
            if importer is not None:
                self._link(importer, package)
            elif is_users:  # As when a pickle is loaded.
                for owner in self._owners(frame):
                    self._link(owner, package)
            if importer is not None and not importer.installed and (is_users or package not in sys.modules):
                with suppress(ImportError):
                    self._note_missing(importer, importlib.util.resolve_name(name, parent), members)

    def _link(self, importer: _Reader, package: str) -> None:
        if package == importer.package or is_covered(package) or sys.modules.get(package) is None:
            return
        imported = self._module(package)
        importer.imports.add(imported)
        if imported.installed:
            entry = f"version {package}" if importer.installed else f"package {package}"
            if entry not in imported.stamps:
                imported.stamps[entry] = state_of(entry)
            importer.note(entry, imported.stamps[entry])

    def _note_missing(self, importer: _Reader, name: str, members: Iterable[str]) -> None:
        """Note a module that an import did not find: the code may act otherwise once it is there."""
        module = sys.modules.get(name)
        wanted = [
            f"{name}.{one}" for one in members if one != "*" and one not in getattr(module, "__dict__", ())
        ]
        for one in wanted if module else [name]:
            entry = f"module {one}"
            if entry not in importer.read and module_state(one, self._codes, self._search_path) == MISSING:
                importer.note(entry, MISSING)

    # Files and the environment.

    def _watch_files(self) -> None:
        handlers: dict[str, Callable[..., None]] = {
            "open": self._opened,
            "os.listdir": self._listed,
            "os.scandir": self._listed,
            "os.mkdir": self._made,
            "ctypes.dlopen": self._loading_library,
            "sqlite3.connect": self._connected,
            "import": self._loading_extension,
        }

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and not self._busy:
                with self._unwatched(), suppress(OSError, ValueError):
                    handlers[event](sys._getframe(1), *arguments)

        sys.addaudithook(hook)

    def _opened(self, frame: FrameType, path: Any, mode: Any, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_EXCL):
            self._made(frame, path)
        else:
            self._note_file(frame, path)

    def _made(self, frame: FrameType, path: Any, *details: Any) -> None:
        """What a task reads back from its own scratch files and logs is no input."""
        if not isinstance(path, int):
            full = Path(os.fsdecode(path)).absolute()
            if not full.is_dir():
                self._written.add(str(full))

    def _connected(self, frame: FrameType, database: Any) -> None:
        file = os.fsdecode(database).removeprefix("file:").partition("?")[0]
        if Path(file).is_file():
            self._note_file(frame, file)
            self._note_file(frame, f"{file}-wal")

    def _note_file(self, frame: FrameType, path: Any) -> None:
        if (name := self._input_name(path)) and not self._for_a_library(frame):
            self._note(frame, f"file {name}", state_of(f"file {name}"))

    def _listed(self, frame: FrameType, path: Any) -> None:
        if self._asked_by_user(frame) and (name := self._input_name("." if path is None else path)):
            self._note(frame, f"folder {name}", state_of(f"folder {name}"))

    def _loading_library(self, frame: FrameType, path: Any) -> None:
        if self._asked_by_user(frame):
            self._note_file(frame, path)

    def _loading_extension(self, frame: FrameType, name: str, file: str | None, *search: Any) -> None:
        if file and not is_installed(file):
            package = name.partition(".")[0]
            key = _key(package) if "." in name else (name, file)
            reader = self._readers.setdefault(key, _Reader(package))
            reader.compiled = self.saw_user_code = True
            reader.note(f"file {file}", state_of(f"file {file}"))

    def _input_name(self, path: Any) -> str:
        """Name a path as the next run should look for it. Empty if it is no input of the user's."""
        if path is None or isinstance(path, int):
            return ""
        given = Path(os.fsdecode(path))
        full = str(given.absolute())
        if full.startswith(_NOT_FILES) or full.endswith(_COMPILED_COPIES) or is_installed(full):
            return ""
        if not self._written.isdisjoint([full, *map(str, Path(full).parents)]):
            return ""
        return str(given) if Path.cwd() == self._folder else full

    def _watch_environment(self) -> None:
        witness, plain = self, type(os.environ).__getitem__

        def look_up(environment: Any, name: str) -> str:
            frame = sys._getframe(1)
            if not witness._busy and name not in witness._own_variables and witness._asked_by_user(frame):
                witness._note(frame, f"environment {name}", text_state(witness._environment.get(name)))
            return plain(environment, name)

        os.environ.__class__ = type("_Environ", (type(os.environ),), {"__getitem__": look_up})

    def _note(self, frame: FrameType, entry: str, state: str) -> None:
        self.saw_user_code = True
        for owner in self._owners(frame):
            owner.note(entry, state)


def _key(package: str) -> tuple[str, str]:
    """Give a loaded package's name with its file or, if it is a plain folder, that."""
    names = getattr(sys.modules.get(package), "__dict__", {})
    place = names.get("__file__") or next(iter(names.get("__path__") or ()), "")
    return package, str(place)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    """Yield a frame and its callers, up to the worker's own."""
    while frame is not None and _module_of(frame) != "arpm_bench.engine.worker_process":
        yield frame
        frame = frame.f_back


def _reached(start: Iterable[_Reader]) -> set[_Reader]:
    reached, waiting = set(), set(start)
    while waiting:
        reached |= waiting
        waiting = {other for reader in waiting for other in list(reader.imports)} - reached
    return reached


def _merged(readers: Iterable[_Reader]) -> dict[str, str]:
    whole = _Reader()
    for reader in readers:
        for entry, state in list(reader.read.items()):
            whole.note(entry, state)
    return dict(sorted(whole.read.items()))
