"""The variables of the user's modules: their digests now, and as their files gave them."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property, reduce
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from arpm_bench.engine.packages import file_digest, is_covered, is_installed
from arpm_bench.user_code.live_digest import fingerprint, modules_imported_by

Variable = tuple[str, ...]
"""A module, a name in it and, if that is a class or function, an attribute."""
Digests = dict[Variable, str]

_AS_DEFINED = "as defined"


def changed_variables(now: Digests, as_imported: Callable[[list[str]], Digests]) -> list[Variable]:
    """List those that no longer have the value which their file gave them."""
    imported = _values_as_imported(modules_of(now), as_imported)
    return [one for one in now if one[0] in _imports and now[one] != imported.get(one)]


def modules_of(variables: Iterable[Variable]) -> list[str]:
    return sorted({variable[0] for variable in variables})


def is_edited(module: str) -> bool:
    """Whether a module's file has changed since a run first met the module."""
    return module in _imports and file_digest(file_of(module)) != _imports[module].file


def digests_after_import(modules: list[str]) -> Digests:
    """Import modules, and hash their variables."""
    loaded = [import_module(name) for name in modules]
    variables = [pair for module in loaded for pair in _variables_in(module)]
    return {variable: _examine(variable, value)[0] for variable, value in variables}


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
            _imports[name] = _Import(_spec(name), file_digest(file_of(name)), own)
    known = [name for name in modules if name in _imports]
    return {variable: digest for name in known for variable, digest in _imports[name].digests.items()}


def _spec(module: str) -> Any:
    return sys.modules[module].__spec__


def file_of(module: str) -> Path:
    return Path(str(sys.modules[module].__file__))


def is_users(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    if module == "__main__" or is_covered(module.partition(".")[0]) or not file:
        return False
    return not is_installed(file) and Path(file).is_file()


def reached_variables(modules: Iterable[str]) -> Digests:
    """Hash the variables of the user's modules among these, and of those that they lead to."""
    digests: Digests = {}
    seen: set[str] = set()
    waiting = set(modules)
    while waiting:
        name = waiting.pop()
        seen.add(name)
        if is_users(name):
            for variable, value in _variables_in(sys.modules[name]):
                digests[variable], behind = _examine(variable, value)
                waiting |= behind
        members = getattr(sys.modules.get(name), "__dict__", {})
        if "__path__" in members and (is_users(name) or not members.get("__file__")):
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


def value_of(variable: Variable) -> Any:
    module, *names, last = variable
    return vars(reduce(getattr, names, sys.modules[module]))[last]
