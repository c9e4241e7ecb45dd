"""Checking a method's estimator, parameters and grid, before any fit."""

import inspect
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

import arpm_bench
from arpm_bench.config.mistakes import Mistakes
from arpm_bench.config.places import Place
from arpm_bench.errors import InputError
from arpm_bench.method import Method
from arpm_bench.metrics import Metric
from arpm_bench.user_code.modules import UserCode, describe_error, importable, is_reserved
from arpm_bench.user_code.objects import find_estimator, find_object, require_module, require_parameter

log = logging.getLogger(__name__)

_VALUES_CHECKED = 200
_OTHER_TASK = {"classifier": ", or remove `task: regression`", "regressor": ", or set `task: regression`"}
_METHODS = {"scores": ("predict_proba", "decision_function"), "probabilities": ("predict_proba",)}


def check_method(
    method: Method, here: Place, folder: Path, metrics: Sequence[Metric], found: Mistakes
) -> None:
    """Note each mistake in a method. A step runs only if those before it found none.

    `metrics` is empty where they depend on the data set. `require_suitable` then follows, set by set.
    """
    before, code = len(found.found), method.code
    with importable(code), redirect_stdout(sys.stderr):
        for path in method.paths():
            with _guarded(found, (*here, "estimator") if path == method.estimator else here, code):
                _require_module(path, folder)
                find_object(path)
        if len(found.found) == before:
            with _guarded(found, (*here, "estimator"), code):
                _check_names(method, here, found)
                for live in method.live_objects():
                    live.require_sendable()
        if len(found.found) == before:
            with _guarded(found, (*here, "params"), code):
                method.build({})
                _check_grid(method, here, found)
                if len(found.found) == before:
                    _check_first_point(method, metrics)


def require_suitable(method: Method, metrics: Sequence[Metric], advice: str) -> None:
    """Refuse a method that cannot do the task of the metrics, or give what they need."""
    with importable(method.code), redirect_stdout(sys.stderr):
        _require_suitable(method.build(method.points[0]), metrics, advice)


def missing_package(method: Method) -> str:
    """Name a package that a method imports, directly or through its files, and that is not installed."""
    with importable(method.code), redirect_stdout(sys.stderr):
        for module in sorted({path.rpartition(".")[0] for path in method.paths()} - {""}):
            try:
                import_module(module)
            except ModuleNotFoundError as error:
                return "" if "." in str(error.name) else str(error.name)
            except Exception:
                break  # `check_method` reports it.
    return ""


@contextmanager
def _guarded(found: Mistakes, place: Place, code: UserCode) -> Iterator[None]:
    """Note what the block raises. Importing and constructing run other people's code."""
    with found.at(*place):
        try:
            yield
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            message = describe_error(error, code).removeprefix("InvalidParameterError: ")
            raise InputError(f"{message.rstrip('.')}.") from None


def _require_module(path: str, folder: Path) -> None:
    *modules, name = path.split(".")
    if not modules or not all(part.isidentifier() for part in (*modules, name)):
        raise InputError(f'"{path}" is not an import path, which is module.Class. {_nearest_estimator(path)}')
    if modules[0] == "__main__":
        raise InputError(
            f"worker processes cannot import {path}. Give the class itself, or move it into a .py file."
        )
    if modules[0] in sys.stdlib_module_names and (folder / f"{modules[0]}.py").is_file():
        raise InputError(f"{modules[0]}.py has the name of a standard Python module. Rename the file.")
    beside = [file.stem for file in folder.glob("*.py") if not is_reserved(file.stem)]
    require_module(modules[0], [*beside, "sklearn", "arpm_bench"])


def _nearest_estimator(name: str) -> str:
    """Suggest the import path of the estimator whose name is most like this."""
    from sklearn.utils import all_estimators

    paths = {key: f"{kind.__module__.partition('._')[0]}.{key}" for key, kind in all_estimators()}
    paths |= {key: f"arpm_bench.{key}" for key in arpm_bench.__all__}
    by_fold = {key.casefold(): path for key, path in paths.items()}
    near = get_close_matches(name.casefold(), by_fold, n=1)
    return f'Did you mean "{by_fold[near[0]]}"?' if near else "Write sklearn.svm.SVC, say."


def _check_names(method: Method, here: Place, found: Mistakes) -> None:
    """Note the parameters that the estimator's class lacks, and those that it needs."""
    kind = find_estimator(method.estimator)
    if not inspect.isclass(kind):
        return
    accepted = inspect.signature(kind).parameters
    for name, parameter in accepted.items():
        variable = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if parameter.default is parameter.empty and not variable and name not in method.params:
            advice = "Give it under params"
            if name in method.varied:
                advice += ", where the grid will replace it"
            found.add((*here, "params"), f'{kind.__name__} needs the parameter "{name}". {advice}.')
    for name in (name for name in method.params if "__" not in name):
        with found.at(*here, "params", name):
            require_parameter(kind, name)
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        # LightGBM and XGBoost take any name, and pass over one that is misspelt.
        known = [*accepted, *method.build({}).get_params().keys() - method.params.keys()]
        for name in sorted({*method.params, *method.varied} - set(known)):
            for near in get_close_matches(name, known, n=1, cutoff=0.88):
                log.warning('%s may ignore the parameter "%s". Did you mean "%s"?', kind.__name__, name, near)


def _check_grid(method: Method, here: Place, found: Mistakes) -> None:
    """Try each value of each parameter."""
    for name in sorted(method.varied):
        by_value = {repr(point[name]): point for point in reversed(method.points) if name in point}
        points = list(by_value.values())
        with _guarded(found, (*here, "grid", name), method.code):
            for point in [*reversed(points[-_VALUES_CHECKED:]), points[0]]:
                # A nested parameter may belong to a step that the grid sets too.
                steps = {other: point[other] for other in point if name.startswith(f"{other}__")}
                _validate(method.build(steps | {name: point[name]}), name)


def _validate(estimator: Any, only: str | None = None) -> None:
    """scikit-learn's own check of values, which it would otherwise make at the first fit."""
    from sklearn.utils._param_validation import validate_parameter_constraints

    parts = {
        f"{name}__": part for name, part in estimator.get_params().items() if isinstance(part, BaseEstimator)
    }
    for prefix, part in {"": estimator, **parts}.items():
        values = {
            name: value
            for name, value in part.get_params(deep=False).items()
            if only in (None, prefix + name) or prefix.startswith(f"{only}__")
        }
        validate_parameter_constraints(
            getattr(part, "_parameter_constraints", {}), values, type(part).__name__
        )


def _check_first_point(method: Method, metrics: Sequence[Metric]) -> None:
    estimator = method.build(method.points[0])
    _validate(estimator)
    if metrics:
        _require_suitable(estimator, metrics, _OTHER_TASK.get(_estimator_type(estimator), ""))
    if method.select == "oob" and not any(key.endswith("oob_score") for key in estimator.get_params()):
        name = type(estimator).__name__
        raise InputError(f"`select: oob` needs a forest or bagging, and {name} has no oob_score. Use nested.")


def _require_suitable(estimator: Any, metrics: Sequence[Metric], advice: str) -> None:
    name = type(estimator).__name__
    wanted = "regressor" if metrics[0].task == "regression" else "classifier"
    others = {"classifier", "regressor", "clusterer"} - {wanted}
    if not _may_have(estimator, "predict") or _estimator_type(estimator) in others:
        raise InputError(f"{name} is not a {wanted}. Name one, or a pipeline that ends in one{advice}.")
    for metric in metrics:
        methods = _METHODS.get(metric.needs, ("predict",))
        if not any(_may_have(estimator, one) for one in methods):
            lack = "neither" if len(methods) > 1 else "none"
            raise InputError(f"{metric.name} needs {' or '.join(methods)}, and {name} has {lack}.")


def _may_have(estimator: Any, method: str) -> bool:
    """Whether it has a method, or may once it is fitted: a stack or a search settles its last step then."""
    if hasattr(estimator, method):
        return True
    params = [(name.rpartition("__")[2], value) for name, value in estimator.get_params().items()]
    is_stack = any(name == "final_estimator" and value is None for name, value in params)
    is_search = any(name in ("param_grid", "param_distributions") for name, _ in params)
    return hasattr(type(estimator), method) and (is_stack or is_search)


def _estimator_type(estimator: Any) -> str:
    """Ask an estimator what it is. One from outside scikit-learn may not say, or only in the old way."""
    try:
        return str(get_tags(estimator).estimator_type or getattr(estimator, "_estimator_type", ""))
    except AttributeError:
        return str(getattr(estimator, "_estimator_type", ""))
