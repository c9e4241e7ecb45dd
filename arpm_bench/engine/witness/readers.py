"""Who has read what in this process, and who imports whom."""

import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType

from arpm_bench.engine.packages import is_covered, is_installed
from arpm_bench.engine.reads import (
    WORKING_FOLDER,
    Read,
    add_entry,
    is_on_disk,
    merged,
    names_of,
    place_state,
    state_of,
    text_state,
)
from arpm_bench.user_code.modules import Importer, UserCode

_PLUMBING = frozenset({"cloudpickle", "joblib", "loky", "threadpoolctl"})
"""These carry calls to the user's code, and keep nothing of what it reads."""


@dataclass(eq=False)
class Reader:
    """A top-level module, a class or function from a notebook, or a task."""

    package: str = ""
    installed: bool = False
    read: dict[str, str] = field(default_factory=dict)
    imports: set["Reader"] = field(default_factory=set)
    from_config: bool = False
    """Whether it lies beside a config, so that only a task of that config can import it."""
    stamps: dict[str, str] = field(default_factory=dict)
    """Of an installed package: the entries that stand for it in the `read` of whoever imports it."""
    compiled: bool = False
    """Whether it is the user's and has an extension module, which a process can load only once."""

    def note(self, entry: str, state: str) -> None:
        add_entry(self.read, entry, state)


class Readers:
    """There is one in each worker."""

    def __init__(self) -> None:
        self.saw_user_code = False
        self.task = Reader()
        self.codes: tuple[UserCode, ...] = ()
        """The files beside configs that the task can import."""
        self.written: set[Path] = set()
        """The files and folders that the task has made."""
        # As the run began with them. Its code may change them, but the next run will look from there.
        self.folder = Path.cwd()
        self.search_path = list(sys.path)
        self.environment: Mapping[str, str] = {}
        self._modules: dict[tuple[str, str], Reader] = {}
        """By name and place: two configs may each have a module of one name."""
        self._sent: dict[str, Reader] = {}
        self._thread = threading.local()

    def begin_run(self, environment: Mapping[str, str]) -> bool:
        """Say whether all that this process still holds is as it was read."""
        self.folder = Path.cwd()
        self.search_path = list(sys.path)
        self.environment = environment
        self._modules = {key: reader for key, reader in self._modules.items() if not reader.from_config}
        readers = _reached([*self._modules.values(), *self._sent.values()])
        read = merged([*(reader.read for reader in readers), *(reader.stamps for reader in readers)])
        with self.unwatched():
            return all(state_of(entry) == state for entry, state in read.items())

    def unload_user_modules(self) -> bool:
        """Have the user's modules imported anew. False if this process cannot let go of them.

        What they have read still counts, since a library that they called may have kept it.
        """
        held = {other for reader in self._modules.values() if reader.installed for other in reader.imports}
        own = [reader for reader in self._modules.values() if not reader.installed]
        if any(reader.compiled or reader in held for reader in own):
            return False
        packages = {reader.package for reader in own}
        for name in list(sys.modules):
            if name.partition(".")[0] in packages:
                del sys.modules[name]
        return True

    def begin_task(self, codes: Iterable[UserCode] = ()) -> None:
        self.task = Reader()
        self.codes = tuple(codes)
        self.written = set()

    def read_by_task(self, packages: Iterable[str], sent: Iterable[str] = ()) -> dict[str, str]:
        """List all that the task depends on, given the packages and the notebook's names that it used."""
        with self.unwatched():
            for package in packages:
                self.link(self.task, package)
        self.task.imports.update(self._sent[name] for name in sent if name in self._sent)
        read = merged(reader.read for reader in _reached([self.task]))
        with self.unwatched():
            return read | self._places_behind(read)

    def _places_behind(self, read: Read) -> dict[str, str]:
        """List the folders from which an absolute path may have been made. A copy would make another."""
        paths = [Path(entry.partition(" ")[2]) for entry in read if is_on_disk(entry)]
        if not any(map(Path.is_absolute, paths)):
            return {}
        packages = {module.partition(".")[0] for module in names_of("module", read)}
        places = {f"place {name}": place_state(name, self.codes, self.search_path) for name in packages}
        if any(path.is_relative_to(self.folder) for path in paths):
            places[WORKING_FOLDER] = text_state(str(self.folder))
        return places

    def of_package(self, package: str, file: str = "") -> Reader:
        """Find the reader of a loaded top-level module, or of the one that `file` is about to become."""
        key = (package, file) if file else _key(package)
        if key not in self._modules:
            place = key[1]
            from_config = isinstance(getattr(sys.modules.get(package), "__loader__", None), Importer)
            installed = not from_config and (not place or is_installed(place))
            self._modules[key] = Reader(package, installed, from_config=from_config)
        return self._modules[key]

    def of_frame(self, frame: FrameType) -> Reader | None:
        """Find whose code a frame runs. None for that of Python and the libraries in every cache key."""
        package = module_of(frame).partition(".")[0]
        if is_covered(package) or package in _PLUMBING:
            return None
        if package == "__main__" or package not in sys.modules:
            return self._sent.setdefault(frame.f_code.co_qualname.partition(".")[0], Reader())
        return self.of_package(package)

    def is_users(self, frame: FrameType) -> bool:
        reader = self.of_frame(frame)
        return reader is not None and not reader.installed

    def keepers(self, frame: FrameType) -> list[Reader]:
        """List who may keep what a frame reads: the task, the estimator's package, and the user's code."""
        running = [reader for reader in map(self.of_frame, callers(frame)) if reader]
        outermost = running[-1:]
        return [self.task, *outermost, *(reader for reader in running if not reader.installed)]

    def link(self, importer: Reader, package: str) -> None:
        """Note that one reader imports a top-level module."""
        if package == importer.package or is_covered(package) or sys.modules.get(package) is None:
            return
        imported = self.of_package(package)
        importer.imports.add(imported)
        if imported.installed:
            entry = f"version {package}" if importer.installed else f"package {package}"
            if entry not in imported.stamps:
                imported.stamps[entry] = state_of(entry)
            importer.note(entry, imported.stamps[entry])

    @property
    def watching(self) -> bool:
        return getattr(self._thread, "watching", True)

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """Within the block, what this thread reads is not the user's doing."""
        before = self.watching
        self._thread.watching = False
        try:
            yield
        finally:
            self._thread.watching = before


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    """Yield a frame and its callers, up to the worker's own."""
    while frame is not None and module_of(frame) != "arpm_bench.engine.worker_process":
        yield frame
        frame = frame.f_back


def _key(package: str) -> tuple[str, str]:
    """Give a loaded package's name with its file or, if it is a plain folder, that."""
    names = getattr(sys.modules.get(package), "__dict__", {})
    place = names.get("__file__") or next(iter(names.get("__path__") or ()), "")
    return package, str(place)


def _reached(start: Iterable[Reader]) -> set[Reader]:
    """Gather some readers, and all that they import."""
    reached: set[Reader] = set()
    waiting = set(start)
    while waiting:
        reached |= waiting
        waiting = set().union(*(reader.imports for reader in waiting)) - reached
    return reached
