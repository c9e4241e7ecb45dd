"""What the calling process has set, and a worker would lack.

That is scikit-learn's configuration, and any variable of the user's own modules that no longer has the value
which its file gave it: `settings.K = 100`, `settings.OPTIONS["k"] = 100` or `mine.Model.k = 100`.
"""

import inspect
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import psutil
import sklearn

from arpm_bench.engine.packages import file_digest, is_covered, is_installed
from arpm_bench.errors import InputError
from arpm_bench.method import digest_of
from arpm_bench.user_code.live import LiveObject
from arpm_bench.user_code.live_digest import fingerprint, modules_imported_by

Variable = tuple[str, ...]
"""A module, a name in it and, if that is a class or function, an attribute."""
Digests = dict[Variable, str]
Say = Callable[[str, int], None]
"""Logs a message at a level."""

_ONLY_FOR_SHOW = ("display", "print_changed_only")
_AS_DEFINED = "as defined"
_EDITED = (
    "{} has changed since it was imported here. The run uses the file: reload the module to get the same "
    "figures from scikit-learn."
)


@dataclass(frozen=True)
class Session:
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those of scikit-learn that are not at their defaults."""
    modules: tuple[str, ...] = ()
    """To import before any variable is set, since one may copy from another as it is imported."""
    variables: tuple[Variable, ...] = ()
    values: LiveObject | None = None
    """A function that returns them. Cloning, which would lose a fitted model, leaves a function alone."""

    @cached_property
    def code(self) -> dict[str, str]:
        """Digests, for the cache key and the manifest."""
        code = {"scikit-learn's settings": digest_of(self.settings)[:16]} if self.settings else {}
        if self.values is not None:
            names = ", ".join(map(".".join, self.variables))
            code[f"the variables {names}"] = self.values.fingerprint.digest[:16]
        return code

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Within the block, this process has the session's settings and variables."""
        with sklearn.config_context(**self.settings), ExitStack() as undo:
            for module in self.modules:
                import_module(module)
            values = self.values.value() if self.values else ()
            for (module, *names, last), value in zip(self.variables, values, strict=True):
                owner = reduce(getattr, names, sys.modules[module])
                if last in vars(owner):
                    undo.callback(setattr, owner, last, vars(owner)[last])
                else:
                    undo.callback(delattr, owner, last)
                setattr(owner, last, value)
            yield


def session_of(named: Iterable[str], as_imported: Callable[[list[str]], Digests], say: Say) -> Session:
    """Gather what live objects need of this process, given the modules that they name.

    `as_imported` calls `digests_after_import` in another process.
    """
    settings = changed_settings()
    now = _reached_variables(named)
    modules = sorted({variable[0] for variable in now})
    imported = _values_as_imported(modules, as_imported)
    for name in modules:
        if name in _imports and file_digest(_file(name)) != _imports[name].file:
            say(_EDITED.format(_file(name).name), logging.WARNING)
    changed = [one for one in now if one[0] in _imports and now[one] != imported.get(one)]
    changed = [variable for variable in changed if _can_be_sent(variable, say)]
    if not changed:
        return Session(settings)
    _tell_of(changed, say)
    return Session(settings, tuple(modules), tuple(changed), _snapshot(list(map(_value_of, changed))))


def changed_settings() -> dict[str, Any]:
    """Give those of scikit-learn's settings that are not at their defaults, and that can change a fit."""
    return {
        name: value
        for name, value in sklearn.get_config().items()
        if value != _default_settings()[name] and name not in _ONLY_FOR_SHOW
    }


def digests_after_import(modules: list[str]) -> Digests:
    """Import modules, and hash their variables."""
    loaded = [import_module(name) for name in modules]
    variables = [pair for module in loaded for pair in _variables_in(module)]
    return {variable: _examine(variable, value)[0] for variable, value in variables}


@cache
def _default_settings() -> dict[str, Any]:
    with ThreadPoolExecutor(1) as other:  # `set_config` holds for its own thread alone.
        return other.submit(sklearn.get_config).result()


@dataclass(frozen=True)
class _Import:
    """A module as it was when a run first met it. Its file may be edited later."""

    spec: Any
    """Reloading a module gives it another."""
    file: str
    digests: Digests


_imports: dict[str, _Import] = {}


def _values_as_imported(modules: list[str], as_imported: Callable[[list[str]], Digests]) -> Digests:
    new = [name for name in modules if name not in _imports or _imports[name].spec is not _spec(name)]
    fresh = as_imported(modules) if new else {}
    for name in new:
        _imports.pop(name, None)
        if own := {variable: digest for variable, digest in fresh.items() if variable[0] == name}:
            _imports[name] = _Import(_spec(name), file_digest(_file(name)), own)
    known = [name for name in modules if name in _imports]
    return {variable: digest for name in known for variable, digest in _imports[name].digests.items()}


def _spec(module: str) -> Any:
    return sys.modules[module].__spec__


def _file(module: str) -> Path:
    return Path(str(sys.modules[module].__file__))


def _is_users(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    if module == "__main__" or is_covered(module.partition(".")[0]) or not file:
        return False
    return not is_installed(file) and Path(file).is_file()


def _reached_variables(modules: Iterable[str]) -> Digests:
    """Hash the variables of the user's modules among these, and of those that they lead to."""
    digests: Digests = {}
    seen: set[str] = set()
    waiting = set(modules)
    while waiting:
        name = waiting.pop()
        seen.add(name)
        if _is_users(name):
            for variable, value in _variables_in(sys.modules[name]):
                digests[variable], behind = _examine(variable, value)
                waiting |= behind
        members = getattr(sys.modules.get(name), "__dict__", {})
        if "__path__" in members and (_is_users(name) or not members.get("__file__")):
            # After `import parts.settings`, code names only the package.
            waiting |= {f"{name}.{member}" for member in members} & sys.modules.keys()
        waiting -= seen
    return dict(sorted(digests.items()))


def _variables_in(module: ModuleType) -> Iterator[tuple[Variable, Any]]:
    """Yield a module's variables, and the attributes of the classes and functions that it defines."""
    for name, value in _named_members(module):
        is_submodule = isinstance(value, ModuleType) and value.__name__ == f"{module.__name__}.{name}"
        if not is_submodule and value is not os.environ:
            yield (module.__name__, name), value
        if isinstance(value, type | FunctionType) and _is_definition((module.__name__, name), value):
            yield from (((module.__name__, name, key), member) for key, member in _named_members(value))


def _named_members(owner: Any) -> list[tuple[str, Any]]:
    """Leave out what Python keeps for itself, such as __file__, but not an __init__ from a notebook."""
    return [
        (name, value)
        for name, value in vars(owner).items()
        if name.isidentifier()
        and name != "_abc_impl"
        and (
            not name.startswith("__") or (isinstance(value, FunctionType) and value.__module__ == "__main__")
        )
    ]


def _function_behind(value: Any) -> Any:
    if isinstance(value, property):
        return value.fget
    if isinstance(value, cached_property):
        return value.func
    return value.__func__ if isinstance(value, staticmethod | classmethod) else value


def _is_definition(variable: Variable, value: Any) -> bool:
    """Whether a variable holds the function or class that its module defines under that name."""
    defined = _function_behind(value)
    if not callable(defined):
        return False
    place = getattr(defined, "__module__", None), getattr(defined, "__name__", None)
    return place == (variable[0], variable[-1])


def _examine(variable: Variable, value: Any) -> tuple[str, Set[str]]:
    """Hash a variable's value, and name the modules that it leads to. For a definition, the file counts."""
    if _is_definition(variable, value):
        return _AS_DEFINED, _modules_behind_definition(value)
    found = fingerprint(value)
    return found.digest, found.modules


def _modules_behind_definition(value: Any) -> set[str]:
    if isinstance(value, type):
        return {base.__module__ for base in value.__mro__}
    function = inspect.unwrap(_function_behind(value))
    if not isinstance(function, FunctionType):
        return set()
    defaults = fingerprint((function.__defaults__, function.__kwdefaults__))
    return modules_imported_by(function) | defaults.modules


def _value_of(variable: Variable) -> Any:
    module, *names, last = variable
    return vars(reduce(getattr, names, sys.modules[module]))[last]


def _snapshot(values: list[Any]) -> LiveObject:
    snapshot = LiveObject(lambda: values)
    snapshot.require_sendable()
    return snapshot


def _can_be_sent(variable: Variable, say: Say) -> bool:
    """Refuse a value that cannot be pickled, unless a library made it, as it does a connection."""
    value, name, file = _value_of(variable), ".".join(variable), _file(variable[0]).name
    with suppress(InputError):
        return bool(_snapshot([value]))
    home = type(value).__module__
    if home in ("builtins", "types", "collections", "__main__") or _is_users(home):
        raise InputError(
            f"{name} has another value here than {file} gives it, and this one cannot be sent to a worker "
            "process. Reload the module, or set the variable in its file."
        )
    say(f"{name} cannot be sent to a worker process, which makes its own as {file} says.", logging.WARNING)
    return False


def _tell_of(changed: list[Variable], say: Say) -> None:
    """Say which variables are sent. If their file may have been edited since its import, warn."""
    started = psutil.Process().create_time()
    for module in dict.fromkeys(variable[0] for variable in changed):
        names = ", ".join(".".join(variable) for variable in changed if variable[0] == module)
        message = f"The run takes {names} from this session, and not from {_file(module).name}."
        if _file(module).stat().st_mtime > started:
            say(f"{message} If you have edited that file, reload the module.", logging.WARNING)
        else:
            say(message, logging.INFO)
