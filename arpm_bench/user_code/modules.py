"""The Python files beside a config.

They are read once and imported from memory, so that a whole run has the same code, even if a file is
edited meanwhile or the worker has no access to it.
"""

import ast
import hashlib
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

from arpm_bench.errors import InputError

MAX_BYTES = 50_000_000
_LONGEST_MESSAGE = 400
_OWN_DEPENDENCIES = frozenset({"arpm_bench", "numba", "numpy", "pandas", "scipy", "sklearn"})


@dataclass(frozen=True)
class UserCode:
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By their paths under the folder."""
    folder: str = ""
    imports: frozenset[str] = frozenset()
    """The top-level modules that the named ones lead to, in the folder or not."""
    loaded: dict[str, bytes] = field(default_factory=dict, compare=False, repr=False)
    """The files that this process has imported so far."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.files.items())).encode()).hexdigest()

    @cached_property
    def modules(self) -> frozenset[str]:
        """The top-level names."""
        return frozenset(map(package_of, self.files))

    def files_of(self, package: str) -> Mapping[str, bytes]:
        """Give the files of a top-level module. A subfolder that was not gathered is read now."""
        if package in self.modules:
            return {path: source for path, source in self.files.items() if package_of(path) == package}
        folder = Path(self.folder)
        found = _files_of(folder, package) if self.files else []
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def package_of(path: str) -> str:
    """Name the top-level module of a file: parts, for parts/answer.py."""
    return path.partition("/")[0].removesuffix(".py")


def is_reserved(name: str) -> bool:
    """A file of this name would hide a module that everything else needs."""
    return name in sys.stdlib_module_names or name in _OWN_DEPENDENCIES or name == "__main__"


def gather(folder: Path, modules: Iterable[str]) -> UserCode:
    """If any of the modules is in the folder: its .py files, and those of each subfolder that they import.

    This is what travels to a worker on another machine. What a result depends on is for the worker to say.
    """
    waiting = {name for name in modules if _files_of(folder, name)}
    if not waiting:
        return UserCode()
    files = {
        path: path.read_bytes()
        for path in folder.glob("*.py")
        if path.is_file() and not is_reserved(path.stem)
    }
    seen: set[str] = set()
    while waiting:
        seen |= waiting
        reached = {path: path.read_bytes() for name in waiting for path in _files_of(folder, name)}
        files |= reached
        waiting = {
            name.partition(".")[0] for source in reached.values() for name in imports_in(source)
        } - seen
    if sum(map(len, files.values())) > MAX_BYTES:
        raise InputError(f"{folder}: over {MAX_BYTES:,} bytes of Python files. Install them as a package.")
    sources = {path.relative_to(folder).as_posix(): source for path, source in files.items()}
    return UserCode(sources, str(folder.absolute()), frozenset(seen))


def _files_of(folder: Path, module: str) -> list[Path]:
    if not module.isidentifier() or is_reserved(module):
        return []
    home, lone = folder / module, folder / f"{module}.py"
    if not (home / "__init__.py").is_file():
        if lone.is_file():
            return [lone]
        # As in Python, a plain folder (such as a package's git clone) gives way to an installed module.
        if not home.is_dir() or _is_elsewhere(module):
            return []
    return [path for path in home.rglob("*.py") if path.is_file()]


def _is_elsewhere(module: str) -> bool:
    finders = [finder for finder in sys.meta_path if not isinstance(finder, Importer)]
    return any(getattr(finder.find_spec(module, None), "origin", None) for finder in finders)


def imports_in(source: bytes) -> set[str]:
    """Name the modules that a file imports. For `from a import b`, both a and a.b may be one."""
    names: set[str] = set()
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
    return names


class Importer(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """Imports the modules of a config's folder."""

    def __init__(self, code: UserCode) -> None:
        self.code = code
        self.packages = set(code.modules)
        self._sources = dict(code.files)
        self._paths = _module_paths(code.files)

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if path is None and fullname not in self.packages and (late := self.code.files_of(fullname)):
            self.packages.add(fullname)
            self._sources |= late
            self._paths |= _module_paths(late)
        if fullname not in self._paths:
            return None
        return spec_from_file_location(fullname, self.get_filename(fullname), loader=self)

    def get_filename(self, fullname: str) -> str:
        return str(Path(self.code.folder, self._paths[fullname]))

    def get_data(self, path: str) -> bytes:
        if not path.endswith(".py"):  # A package's data.
            return Path(path).read_bytes()
        name = Path(path).relative_to(self.code.folder).as_posix()
        if name not in self._sources:  # A folder with no __init__.py is a package too.
            return b""
        return self.code.loaded.setdefault(name, self._sources[name])

    def serves(self, code: UserCode) -> bool:
        """Whether it has all of these files."""
        return self.code.folder == code.folder and code.files.items() <= self.code.files.items()


def _module_paths(files: Iterable[str]) -> dict[str, str]:
    """Name the module of each file, and the packages above it."""
    paths: dict[str, str] = {}
    for path in sorted(files, key=lambda path: path.endswith("__init__.py")):
        *packages, file = path.removesuffix(".py").split("/")
        for depth in range(1, len(packages) + 1):
            paths.setdefault(".".join(packages[:depth]), "/".join([*packages[:depth], "__init__.py"]))
        paths[".".join(packages if file == "__init__" else [*packages, file])] = path
    return paths


@contextmanager
def importable(code: UserCode) -> Iterator[None]:
    """Within the block, these modules are imported afresh; after it, the process is as it was.

    A block inside one that has the same files changes nothing.
    """
    outer = sys.meta_path[0]
    if not code.files:
        yield
        return
    if isinstance(outer, Importer) and outer.serves(code):
        yield
        code.loaded.update(outer.code.loaded)
        return
    importer = Importer(code)

    def remove() -> dict[str, Any]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in importer.packages]
        return {name: sys.modules.pop(name) for name in names}

    before = remove()
    sys.meta_path.insert(0, importer)
    try:
        yield
    finally:
        sys.meta_path.remove(importer)
        remove()
        sys.modules.update(before)


def describe_error(error: BaseException, code: UserCode) -> str:
    """Put an error on one line, with the place in the user's own files if it passed through any."""
    if isinstance(error, InputError):
        return str(error)
    files = {str(Path(code.folder, path)): path for path in code.files}
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    where = f" (at {files[own[-1].filename]}:{own[-1].lineno})" if own else ""
    return one_line(f"{type(error).__name__}: {error}".removesuffix(": ")) + where


def one_line(text: str) -> str:
    """Join the lines of a message, and cut a long one short."""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_MESSAGE else f"{line[:_LONGEST_MESSAGE]}..."
