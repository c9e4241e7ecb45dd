"""What the calling process has set, and a worker would lack.

That is scikit-learn's configuration, and any variable of the user's own modules that no longer has the value
which its file gave it: `settings.K = 100`, `settings.OPTIONS["k"] = 100` or `mine.Model.k = 100`.
"""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from importlib import import_module
from typing import Any

import psutil
import sklearn

from arpm_bench.engine.variables import (
    Digests,
    Variable,
    changed_variables,
    file_of,
    is_edited,
    is_users,
    modules_of,
    reached_variables,
    value_of,
)
from arpm_bench.errors import InputError
from arpm_bench.method import digest_of
from arpm_bench.user_code.live import LiveObject

Say = Callable[[str, int], None]
"""Logs a message at a level."""

_ONLY_FOR_SHOW = ("display", "print_changed_only")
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
    now = reached_variables(named)
    modules = modules_of(now)
    changed = changed_variables(now, as_imported)
    for name in filter(is_edited, modules):
        say(_EDITED.format(file_of(name).name), logging.WARNING)
    changed = [variable for variable in changed if _can_be_sent(variable, say)]
    if not changed:
        return Session(settings)
    _tell_of(changed, say)
    return Session(settings, tuple(modules), tuple(changed), _snapshot(list(map(value_of, changed))))


def changed_settings() -> dict[str, Any]:
    """Give those of scikit-learn's settings that are not at their defaults, and that can change a fit."""
    return {
        name: value
        for name, value in sklearn.get_config().items()
        if value != _default_settings()[name] and name not in _ONLY_FOR_SHOW
    }


@cache
def _default_settings() -> dict[str, Any]:
    with ThreadPoolExecutor(1) as other:  # `set_config` holds for its own thread alone.
        return other.submit(sklearn.get_config).result()


def _snapshot(values: list[Any]) -> LiveObject:
    snapshot = LiveObject(lambda: values)
    snapshot.require_sendable()
    return snapshot


def _can_be_sent(variable: Variable, say: Say) -> bool:
    """Refuse a value that cannot be pickled, unless a library made it, as it does a connection."""
    value = value_of(variable)
    name = ".".join(variable)
    file = file_of(variable[0]).name
    with suppress(InputError):
        return bool(_snapshot([value]))
    home = type(value).__module__
    if home in ("builtins", "types", "collections", "__main__") or is_users(home):
        raise InputError(
            f"{name} has another value here than {file} gives it, and this one cannot be sent to a worker "
            "process. Reload the module, or set the variable in its file."
        )
    say(f"{name} cannot be sent to a worker process, which makes its own as {file} says.", logging.WARNING)
    return False


def _tell_of(changed: list[Variable], say: Say) -> None:
    """Say which variables are sent. If their file may have been edited since its import, warn."""
    started = psutil.Process().create_time()
    for module in modules_of(changed):
        names = ", ".join(".".join(variable) for variable in changed if variable[0] == module)
        message = f"The run takes {names} from this session, and not from {file_of(module).name}."
        if file_of(module).stat().st_mtime > started:
            say(f"{message} If you have edited that file, reload the module.", logging.WARNING)
        else:
            say(message, logging.INFO)
