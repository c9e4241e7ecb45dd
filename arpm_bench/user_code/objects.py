"""From import paths and parameters, as a config writes them, to estimators and other objects."""

import inspect
import sys
from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from arpm_bench.errors import InputError, suggest
from arpm_bench.user_code.live import LiveObject, unfitted_copy


def names_a(key: str, value: Any) -> bool:
    """Whether a value is {estimator: ...} or {object: ...}, as the key says."""
    return isinstance(value, Mapping) and isinstance(value.get(key), str | LiveObject)


def references_in(value: Any) -> Iterator[str | LiveObject]:
    """Yield every import path and live object that a value holds, at any depth."""
    if isinstance(value, LiveObject):
        yield value
    elif isinstance(value, Mapping):
        yield from (value[key] for key in ("estimator", "object") if isinstance(value.get(key), str))
        for item in value.values():
            yield from references_in(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from references_in(item)


def require_module(name: str, likely: Collection[str] = ()) -> None:
    """Refuse a top-level module that cannot be found, offering one of `likely` if it is near."""
    if name not in sys.modules and find_spec(name) is None:
        near = suggest(name, likely)
        place = f"put {name}.py beside the config. With no config file, put it in the working folder."
        advice = near if near.endswith("?") else f"Install it, or {place}"
        raise InputError(f'no module "{name}". {advice}')


def find_object(path: str) -> Any:
    """Import the function, class or constant at a path such as scipy.stats.norm.pdf."""
    first, *rest = path.split(".")
    if not rest or not all(part.isidentifier() for part in (first, *rest)):
        raise InputError(f'"{path}" is not an import path. Write module.name, such as numpy.log1p.')
    require_module(first)
    found, reached = import_module(first), first
    for place, name in enumerate(rest, start=1):
        # A package may have a function with the name of one of its modules.
        if place < len(rest) and hasattr(found, "__path__") and find_spec(f"{reached}.{name}"):
            found = import_module(f"{reached}.{name}")
        elif hasattr(found, name):
            found = getattr(found, name)
        else:
            public = [other for other in dir(found) if not other.startswith("_")]
            raise InputError(f'{reached} has no "{name}". {suggest(name, public)}')
        reached += f".{name}"
    return found


def find_estimator(reference: str | LiveObject) -> Any:
    """Find the class at an import path, or the live estimator. Anything else is refused, uncalled."""
    found = reference.value if isinstance(reference, LiveObject) else find_object(reference)
    allowed = isinstance(reference, LiveObject) or inspect.isclass(found)
    if not (allowed and hasattr(found, "fit") and hasattr(found, "get_params")):
        raise InputError(
            f"{reference} is not a scikit-learn estimator. "
            "Name a class that has `fit` and inherits from sklearn.base.BaseEstimator."
        )
    return found


def build(reference: str | LiveObject, params: Mapping[str, Any]) -> Any:
    """Make a new estimator. A parameter such as `step__C` is set once it exists."""
    kind = find_estimator(reference)
    if not inspect.isclass(kind):
        return configure(unfitted_copy(kind), params)
    own = {name: value for name, value in params.items() if "__" not in name}
    for name in own:
        require_parameter(kind, name)
    defaults = {name: parameter.default for name, parameter in inspect.signature(kind).parameters.items()}
    estimator = kind(**{name: resolve(value, defaults.get(name)) for name, value in own.items()})
    return configure(estimator, {name: value for name, value in params.items() if name not in own})


def configure(estimator: Any, params: Mapping[str, Any]) -> Any:
    """Set parameters from values as a config writes them. A step is set before its own parameters."""
    current: dict[str, Any] = {}
    for name in sorted(params):
        if name not in current or "__" in name:
            current = estimator.get_params()
        step, _, own = name.rpartition("__")
        owner = current.get(step) if step else estimator
        if name not in current and _sets_unlisted(owner):
            require_parameter(type(owner), own)
        else:
            require_parameter(type(estimator), name, current)
        estimator.set_params(**{name: resolve(params[name], current.get(name))})
    return estimator


def _sets_unlisted(estimator: Any) -> bool:
    """Whether it has a `set_params` of its own, as LightGBM and CatBoost do to take more than they list."""
    setter = getattr(estimator, "set_params", None)
    return setter is not None and not setter.__module__.startswith("sklearn.")


def require_parameter(kind: type, name: str, known: Collection[str] | None = None) -> None:
    """Refuse a parameter that is not among those known, which are by default the constructor's."""
    if known is None:
        known = parameters = inspect.signature(kind).parameters
        if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
            return
    if name not in known:
        raise InputError(f'{kind.__name__} has no parameter "{name}". {suggest(name, known)}')


def resolve(value: Any, replaced: Any = None) -> Any:
    """Make the thing that a parameter's value stands for, in place of the value `replaced`."""
    if isinstance(value, LiveObject):
        return unfitted_copy(value.value)
    for key in ("estimator", "object"):
        if names_a(key, value) and (others := value.keys() - {key, "params"}):
            raise InputError(f'a nested {key} takes {key} and params, not "{min(others)}".')
    if names_a("estimator", value):
        return build(value["estimator"], value.get("params") or {})
    if names_a("object", value):
        named = value["object"]
        found = named.value if isinstance(named, LiveObject) else find_object(named)
        return found(**resolve(value["params"] or {})) if "params" in value else found
    if isinstance(value, Mapping):
        return {key: resolve(item) for key, item in value.items()}
    if type(value) is tuple:
        return tuple(map(resolve, value))
    if isinstance(value, list):
        # YAML has no tuples, which scikit-learn wants for ranges and for a [name, estimator] step.
        items = [resolve(item) for item in value]
        step = len(items) > 1 and isinstance(items[0], str) and hasattr(items[1], "fit")
        return tuple(items) if step or isinstance(replaced, tuple) else items
    return value
