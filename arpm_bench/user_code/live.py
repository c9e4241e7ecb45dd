"""Objects that a config from Python holds as they are, such as an estimator made in a notebook."""

import inspect
import re
import sys
from copy import deepcopy
from functools import cached_property, lru_cache
from typing import Any

import cloudpickle

from arpm_bench.errors import InputError
from arpm_bench.user_code.live_digest import Fingerprint, fingerprint

_LONGEST_TEXT = 2000


class LiveObject:
    """A snapshot of an object. It reaches a worker as a pickle, and a manifest as text."""

    def __init__(self, value: Any) -> None:
        self._value = unfitted_copy(value)
        self._packed = b""
        self.text = describe(value)

    @property
    def value(self) -> Any:
        return _unpack(self._packed) if self._packed else self._value

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint(self._value)

    @cached_property
    def packed(self) -> bytes:
        """The pickle, which holds the code of whatever a worker could not import."""
        modules = [sys.modules[name] for name in self.fingerprint.unimportable]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return cloudpickle.dumps(self._value)
        except Exception as error:
            raise InputError(
                f"{self.text} cannot be sent to a worker process ({error}). Keep open files, connections "
                "and locks out of it, and out of the variables that its methods use."
            ) from None
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)

    def require_sendable(self) -> bytes:
        """Refuse, before any fit, an object that cannot be pickled."""
        return self._packed or self.packed

    def __getstate__(self) -> dict[str, Any]:
        # Only a worker unpacks it: in this process, that would overwrite the methods of the user's class.
        packed = self.require_sendable()
        return {"_value": None, "_packed": packed, "text": self.text, "fingerprint": self.fingerprint}

    def __deepcopy__(self, memo: Any) -> "LiveObject":
        return self

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.text}, {self.fingerprint.digest}>"


@lru_cache(maxsize=64)
def _unpack(packed: bytes) -> Any:
    return cloudpickle.loads(packed)


def forget_unpacked() -> None:
    """Let go of the objects of an earlier run, and of whatever their code has kept."""
    _unpack.cache_clear()
    # Else a class that arrives again is laid over its old self, which keeps any attribute that has gone.
    cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()


def unfitted_copy(value: Any) -> Any:
    """Clone an estimator, and copy anything else that can be copied."""
    from sklearn.base import clone

    for copy in (clone, deepcopy):
        try:
            return copy(value)
        except (TypeError, RuntimeError, AttributeError):
            continue  # CatBoost cannot be cloned once it has cat_features.
    return value


def describe(value: Any) -> str:
    """Show an object on one line, without the addresses that differ from run to run."""
    if inspect.isclass(value) or inspect.isfunction(value):
        return f"{value.__module__}.{value.__qualname__}"
    if hasattr(value, "rvs") and hasattr(value, "dist"):  # A frozen SciPy distribution.
        arguments = [*map(repr, value.args), *(f"{key}={item!r}" for key, item in value.kwds.items())]
        return f"{value.dist.name}({', '.join(arguments)})"
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", " ".join(repr(value).split()))
    if text.startswith("<") and hasattr(value, "get_params"):
        arguments = [f"{key}={describe(item)}" for key, item in value.get_params(deep=False).items()]
        text = f"{type(value).__name__}({', '.join(arguments)})"
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
