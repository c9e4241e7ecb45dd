"""A digest of a live object, which changes with all that it uses and with nothing else.

A pickle's bytes would not do. They hold the file and line of a notebook's cell, a random id for each class,
and sets in an order that differs from process to process.
"""

import copyreg
import dis
import hashlib
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import resolve_name
from operator import attrgetter
from pickle import PicklingError
from types import BuiltinFunctionType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from arpm_bench.user_code.unwatched import READER

_ATOMS = (type(None), bool, int, float, complex, str, type(...), type(NotImplemented))
_BOOKKEEPING = {"__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "_abc_impl"}
_UNTRACEABLE = {"eval", "exec", "globals", "get_ipython", "input"}
"""Built-in names by which code reaches things of the session that it does not name."""
_UNWATCHED = re.compile(f"environ|getenv|{READER.pattern}")
"""Names that reach what a worker cannot watch."""


@dataclass(frozen=True)
class Fingerprint:
    digest: str
    modules: frozenset[str]
    """The importable modules that the object refers to. Their code is not in the digest."""
    unimportable: frozenset[str]
    """The other modules, whose code must travel with the object."""
    doubt: str
    """Why the object may act otherwise although its digest is the same. Its results are then not cached."""
    sent: frozenset[str] = frozenset()
    """The outermost names of the functions and classes whose code travels."""


def fingerprint(value: Any) -> Fingerprint:
    """Hash an object, with the classes, functions and variables that it reaches."""
    walk = _Walk()
    try:
        digest = walk.digest(value)
    except Exception as error:  # Other people's __reduce__ may raise anything.
        digest = ""
        walk.doubt = f"it holds something that cannot be inspected ({type(error).__name__})"
    modules = frozenset(walk.modules)
    unimportable = frozenset(walk.unimportable)
    return Fingerprint(digest[:32], modules, unimportable, walk.doubt, frozenset(walk.sent))


class _Walk:
    def __init__(self) -> None:
        self.modules: set[str] = set()
        self.unimportable: set[str] = set()
        self.sent: set[str] = set()
        self.doubt = ""
        self._seen: dict[int, tuple[Any, str]] = {}
        """By id: the object, which this keeps alive, and its digest."""

    def digest(self, value: Any) -> str:
        if type(value) in _ATOMS:
            return repr(value)
        if type(value) is bytes:
            return hashlib.sha256(value).hexdigest()
        if id(value) not in self._seen:
            self._seen[id(value)] = value, f"<circle of {getattr(value, '__name__', type(value).__name__)}>"
            parts = [type(value).__name__, *map(self.digest, self._parts(value))]
            self._seen[id(value)] = value, hashlib.sha256(repr(parts).encode()).hexdigest()
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        """List what an object is made of."""
        if type(value) in (list, tuple):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        if type(value) in (set, frozenset):
            return sorted(map(self.digest, value))
        if type(value) is np.ndarray:
            return [
                str(value.dtype),
                value.shape,
                value.tolist() if value.dtype.hasobject else value.tobytes(),
            ]
        if isinstance(value, ModuleType):
            if not self._importable(value.__name__):
                self.doubt = f"it uses the module {value.__name__}, which has no file to watch"
            return [value.__name__]
        if isinstance(value, type | FunctionType | BuiltinFunctionType) and self._has_address(value):
            return [value.__module__, value.__qualname__]
        if isinstance(value, type):
            members = {name: member for name, member in vars(value).items() if name not in _BOOKKEEPING}
            return [value.__qualname__, value.__bases__, type(value), sorted(members.items(), key=_first)]
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, CodeType):
            counts = (value.co_argcount, value.co_kwonlyargcount, value.co_posonlyargcount, value.co_flags)
            names = (value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars)
            return [value.co_code, value.co_consts, value.co_exceptiontable, counts, names]
        if isinstance(value, cached_property):
            return [value.func]
        return self._reduced(value)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        used = set()
        self.sent.add(function.__code__.co_qualname.partition(".")[0])
        self.modules.update(filter(self._importable, modules_imported_by(function)))
        for step in _instructions(function.__code__):
            name = step.argval
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in function.__globals__:
                used.add(name)
            if step.opname == "IMPORT_NAME" and name and not self._importable(name):
                self.doubt = f"{function.__qualname__} imports {name}, which has no file to watch"
            elif _reaches_outside(step):
                self.doubt = f"{function.__qualname__} uses {name}, so what it depends on cannot be known"
        variables = [(name, function.__globals__[name]) for name in sorted(used)]
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        defaults = (function.__defaults__, function.__kwdefaults__)
        return [function.__name__, function.__code__, defaults, variables, cells, vars(function)]

    def _reduced(self, value: Any) -> list[Any]:
        """Take an object apart as pickling does."""
        reducers: Mapping[type, Any] = {**copyreg.dispatch_table, **cloudpickle.Pickler.dispatch_table}
        try:
            reduced = reducers[type(value)](value) if type(value) in reducers else value.__reduce_ex__(4)
        except (TypeError, PicklingError):  # A lock, say. What is around it still counts.
            self.doubt = f"it holds something that cannot be inspected ({type(value).__name__})"
            return []
        if isinstance(reduced, str):  # The name of a global, such as a cached function.
            return [reduced, type(value), getattr(value, "__wrapped__", None), self._has_address(value)]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _has_address(self, value: Any) -> bool:
        """Whether importing its module gives this very thing, so that the module's files stand for it."""
        module = getattr(value, "__module__", None) or "builtins"
        try:
            is_there = attrgetter(value.__qualname__)(sys.modules[module]) is value
        except (AttributeError, KeyError):
            is_there = isinstance(value, type) and module == "builtins"
        return is_there and self._importable(module)

    def _importable(self, module: str) -> bool:
        """Note a module, and say whether a new process could import it."""
        package = module.partition(".")[0]
        if module in self.modules or (package != "__main__" and _can_be_found(package)):
            self.modules.add(module)
            return True
        if module != "__main__" and module in sys.modules:
            self.unimportable.add(module)
        return False


def _can_be_found(package: str) -> bool:
    # Not find_spec, which answers from the modules that are already loaded.
    return package in sys.stdlib_module_names or any(
        finder.find_spec(package, None) for finder in sys.meta_path
    )


def modules_imported_by(function: FunctionType) -> set[str]:
    """Name the loaded modules that a function may import when it is called."""
    steps = [step for step in _instructions(function.__code__) if step.opname != "EXTENDED_ARG"]
    names, last = set(), ""
    for place, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            level = steps[place - 2].argval
            with suppress(ImportError):
                last = resolve_name("." * level + step.argval, function.__globals__.get("__package__"))
                names.add(last)
        elif step.opname == "IMPORT_FROM":
            names.add(f"{last}.{step.argval}")
    if any(step.argval in ("import_module", "__import__") for step in steps if isinstance(step.argval, str)):
        names |= {
            step.argval for step in steps if step.opname == "LOAD_CONST" and isinstance(step.argval, str)
        }
    return {name for name in names if name in sys.modules}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of a function, and of those defined inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _reaches_outside(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in _UNTRACEABLE:
        return True
    named = step.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    return named and _UNWATCHED.fullmatch(step.argval) is not None


def _first(pair: tuple[str, Any]) -> str:
    return pair[0]
