"""Watching the files that are opened or asked about, the folders that are listed, and the environment."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

from arpm_bench.engine.packages import is_installed
from arpm_bench.engine.reads import MISSING, UNSEEN, WORKING_FOLDER, state_of, text_state
from arpm_bench.engine.witness.readers import Readers, callers, module_of

_LOOKING_AROUND = ("importlib", "_frozen_importlib", "tempfile")
"""These list folders and read the environment for their own ends."""
_OWN_BOOKKEEPING = ("linecache", "importlib.metadata", "numba.core.caching", "joblib._store_backends")
"""These open files to show a line of source, to find a version, and to keep a cache of their own."""
_NOT_FILES = re.compile(r"/(dev(?!/shm/)|proc|sys)/")
_COMPILED_COPIES = (".pyc", ".nbi", ".nbc")
_NOT_READING = os.O_WRONLY | os.O_TRUNC | os.O_EXCL


def watch_files(readers: Readers) -> None:
    """Add an audit hook, and replace those functions of `os` that tell no hook, for the whole process."""
    handlers: dict[str, Callable[..., None]] = {
        "open": _opened,
        "os.listdir": _listed,
        "os.scandir": _listed,
        "os.mkdir": _made,
        "ctypes.dlopen": _loading_library,
        "sqlite3.connect": _connected,
        "import": _loading_extension,
        "subprocess.Popen": _starting_program,
        "os.system": _starting_program,
        "os.posix_spawn": _starting_program,
    }

    def tell(handler: Callable[..., None], frame: FrameType, arguments: tuple[Any, ...]) -> None:
        if readers.watching:
            with readers.unwatched(), suppress(OSError, ValueError):
                handler(readers, frame, *arguments)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in handlers:
            tell(handlers[event], sys._getframe(1), arguments)

    def watched(plain: Callable[..., Any], handler: Callable[..., None]) -> Any:
        @wraps(plain)
        def call(*arguments: Any, **options: Any) -> Any:
            if options.get("dir_fd") is None:
                tell(handler, sys._getframe(1), arguments)
            return plain(*arguments, **options)

        return call

    sys.addaudithook(hook)
    os.stat = watched(os.stat, _asked_about)
    os.access = watched(os.access, _asked_about)
    os.getcwd = watched(os.getcwd, _asked_where)
    os.supports_follow_symlinks.add(os.stat)  # shutil looks for it there.


def watch_environment(readers: Readers, ignored: Collection[str]) -> None:
    """Note each variable that the user's code looks up, but for those that the worker sets for itself."""
    kind = type(os.environ)

    def look_up(environment: Any, name: str) -> str:
        frame = sys._getframe(1)
        if readers.watching and name not in ignored and _asked_by_user(readers, frame):
            _note(readers, frame, f"environment {name}", text_state(readers.environment.get(name)))
        return kind.__getitem__(environment, name)

    def go_through(environment: Any) -> Iterator[str]:
        frame = sys._getframe(1)
        if readers.watching and _asked_by_user(readers, frame):
            _note(readers, frame, "unseen its code reads the whole environment", UNSEEN)
        return kind.__iter__(environment)

    os.environ.__class__ = type(kind.__name__, (kind,), {"__getitem__": look_up, "__iter__": go_through})


def _opened(readers: Readers, frame: FrameType, path: Any, mode: Any, flags: int) -> None:
    is_new = flags & os.O_CREAT and not os.path.exists(path)  # noqa: PTH110 - it may be bytes.
    if is_new or flags & _NOT_READING:
        _made(readers, frame, path)
    else:
        _note_file(readers, frame, path)


def _made(readers: Readers, frame: FrameType, path: Any, *details: Any) -> None:
    """A task's own scratch files and logs are no input, even if it looked for them first."""
    name = _input_name(readers, path)
    if not name or Path(name).is_dir():
        return
    readers.written.add(Path(name).absolute())
    for keeper in readers.keepers(frame):
        for entry in (f"file {name}", f"path {name}"):
            if keeper.read.get(entry) == MISSING:
                del keeper.read[entry]


def _asked_about(readers: Readers, frame: FrameType, path: Any = None, *details: Any) -> None:
    """Note whether a path exists. A library's question counts if it does not: no file is opened then."""
    if not any(map(readers.is_users, callers(frame))) or _is_for_a_library(readers, frame):
        return
    if name := _input_name(readers, path):
        state = state_of(f"path {name}")
        if state == MISSING or _asked_by_user(readers, frame):
            _note(readers, frame, f"path {name}", state)


def _asked_where(readers: Readers, frame: FrameType) -> None:
    if _asked_by_user(readers, frame):
        _note(readers, frame, WORKING_FOLDER, text_state(str(readers.folder)))


def _listed(readers: Readers, frame: FrameType, path: Any) -> None:
    if _asked_by_user(readers, frame) and (name := _input_name(readers, path or ".")):
        _note(readers, frame, f"folder {name}", state_of(f"folder {name}"))


def _connected(readers: Readers, frame: FrameType, database: Any) -> None:
    file = os.fsdecode(database).removeprefix("file:").partition("?")[0]
    if Path(file).is_file():
        _note_file(readers, frame, file)
        _note_file(readers, frame, f"{file}-wal")


def _loading_library(readers: Readers, frame: FrameType, path: Any) -> None:
    if _asked_by_user(readers, frame):
        _note_file(readers, frame, path)


def _starting_program(readers: Readers, frame: FrameType, *details: Any) -> None:
    if _asked_by_user(readers, frame):
        _note(readers, frame, "unseen its code starts another program", UNSEEN)


def _loading_extension(readers: Readers, frame: FrameType, name: str, file: str | None, *search: Any) -> None:
    if file and not is_installed(file):
        package, _, rest = name.partition(".")
        reader = readers.of_package(package) if rest else readers.of_package(package, file)
        reader.compiled = True
        reader.note(f"file {file}", state_of(f"file {file}"))
        readers.saw_user_code = True


def _note_file(readers: Readers, frame: FrameType, path: Any) -> None:
    if (name := _input_name(readers, path)) and not _is_for_a_library(readers, frame):
        _note(readers, frame, f"file {name}", state_of(f"file {name}"))


def _note(readers: Readers, frame: FrameType, entry: str, state: str) -> None:
    readers.saw_user_code = True
    for keeper in readers.keepers(frame):
        keeper.note(entry, state)


def _input_name(readers: Readers, path: Any) -> str:
    """Name a path as the next run should look for it. Empty if it is no input of the user's."""
    if path is None or isinstance(path, int):
        return ""
    given = Path(os.fsdecode(path))
    full = given.absolute()
    if _NOT_FILES.match(str(full)) or full.suffix in _COMPILED_COPIES or is_installed(str(full)):
        return ""
    if not readers.written.isdisjoint([full, *full.parents]):
        return ""
    return str(given if Path.cwd() == readers.folder else full)


def _asked_by_user(readers: Readers, frame: FrameType) -> bool:
    """Whether the user's code made a call, itself or through the standard library."""
    for caller in callers(frame):
        module = module_of(caller)
        if module.startswith(_LOOKING_AROUND) or module.partition(".")[0] not in sys.stdlib_module_names:
            return readers.is_users(caller)
    return False


def _is_for_a_library(readers: Readers, frame: FrameType) -> bool:
    """Whether a library opens a file for itself, as when it reads its settings on being imported."""
    for caller in callers(frame):
        if readers.is_users(caller):
            return False
        if caller.f_code.co_name == "<module>" or module_of(caller) in _OWN_BOOKKEEPING:
            return True
    return False
