"""The methods of a run, with their search spaces and budgets."""

from collections.abc import Mapping
from typing import Any

from arpm_bench.report.document import TextTable
from arpm_bench.report.wording import capitalised, counted, listed
from arpm_bench.results.manifest import StoredMethod
from arpm_bench.results.tables import Results
from arpm_bench.text import value_text

_MOST_VALUES = 10
_STANDARD = "arpm_bench.models.standard."
_KNOWN_AS = {
    f"{_STANDARD}Logistic": "LogisticRegression",
    f"{_STANDARD}CalibratedSVC": "SVC with calibrated probabilities",
}
_WRAPPERS = {
    f"{_STANDARD}EarlyStoppedClassifier": ("estimator", "with early stopping"),
    f"{_STANDARD}EarlyStoppedRegressor": ("estimator", "with early stopping"),
    "sklearn.compose.TransformedTargetRegressor": ("regressor", "on a standardised target"),
}
"""Those of the standard methods: the parameter that holds the model, and what the wrapper does."""
_TARGET_SCALER = {"estimator": "sklearn.preprocessing.StandardScaler"}
_DISTRIBUTIONS = {"uniform": "uniform in", "loguniform": "log-uniform in", "randint": "a whole number in"}
_SELECTIONS = {
    "best": "the best on the test rows",
    "oob": "chosen by out-of-bag error",
    "once": "chosen once for all splits",
}


def methods_table(results: Results) -> TextTable:
    """Give a row to each method. What differs between the tasks is given for each."""
    inner, rows = _inner_splits(results), []
    for name, method in results.record.config.methods.items():
        variants = {task: _unwrapped(variant) for task, variant in by_task(method).items()}
        estimators = dict.fromkeys(_class_name(variant.estimator) for variant in variants.values())
        fixed = _per_task({task: _settings(variant) for task, variant in variants.items()})
        space = _per_task({task: _space(variant) for task, variant in variants.items()})
        budget = _per_task({task: _budget(variant, inner) for task, variant in variants.items()})
        rows.append([name, " / ".join(estimators), fixed, space, budget])
    return TextTable(["Method", "Estimator", "Fixed", "Search space", "Budget"], rows, "lllll")


def by_task(method: StoredMethod) -> dict[str, StoredMethod]:
    """Give the method as it runs on each task."""
    return {
        task: method.model_copy(update=method.per_task.get(task, {}))
        for task in ("classification", "regression")
    }


def _per_task(texts: Mapping[str, str]) -> str:
    """Give the text that the tasks share, or else that of each task that has one."""
    if len(set(texts.values())) == 1:
        return next(iter(texts.values())) or "-"
    return " ".join(f"{capitalised(task)}: {text}." for task, text in texts.items() if text)


def _unwrapped(method: StoredMethod) -> StoredMethod:
    """Put the model in place of a standard wrapper: `regressor__C` of the wrapper is the model's `C`."""
    key, words = _WRAPPERS.get(method.estimator, ("", ""))
    params = dict(method.params)
    model = params.pop(key, None)
    if not _is_estimator(model) or (key == "regressor" and params.pop("transformer", None) != _TARGET_SCALER):
        return method

    def shortened(values: Mapping[str, Any]) -> dict[str, Any]:
        return {name.removeprefix(f"{key}__"): value for name, value in values.items()}

    keys = {
        "estimator": f"{model['estimator']} {words}",
        "params": (model.get("params") or {}) | shortened(params),
        "grid": [shortened(grid) for grid in method.grids],
    }
    return method.model_copy(update=keys)


def _is_estimator(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("estimator"), str)


def _class_name(path: str) -> str:
    """Leave out the module of a class of scikit-learn's or ours."""
    if path in _KNOWN_AS:
        return _KNOWN_AS[path]
    return path.rpartition(".")[2] if path.startswith(("sklearn.", "arpm_bench.")) else path


def _setting(value: Any) -> str:
    """Write a parameter's value, with an estimator in it as a call: SVC(C=2)."""
    if _is_estimator(value):
        arguments = (f"{key}={_setting(own)}" for key, own in (value.get("params") or {}).items())
        return f"{_class_name(value['estimator'])}({', '.join(arguments)})"
    if isinstance(value, list):
        return f"[{', '.join(map(_setting, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_setting(own)}" for key, own in value.items()) + "}"
    return value_text(value)


def _settings(method: StoredMethod) -> str:
    settings = [
        f"{key}={_setting(value)}" for key, value in method.params.items() if key not in method.varied
    ]
    if method.scale != "none":
        settings.append(f"{method.scale} scaling")
    if method.input == "raw":
        settings.append("the table as read")
    if method.seeds > 1:
        settings.append(f"{method.seeds} seeds")
    if method.per_dataset:
        settings.append(f"other settings on {listed(method.per_dataset, 4)}")
    return ", ".join(settings)


def _space(method: StoredMethod) -> str:
    grids = ["; ".join(f"{name}: {_values(axis)}" for name, axis in grid.items()) for grid in method.grids]
    return ". Or ".join(grids)


def _values(axis: Any) -> str:
    """Describe what a parameter can be: a list, a range or a distribution."""
    if isinstance(axis, list):
        texts = [_setting(value) for value in axis]
        if len(texts) > _MOST_VALUES:
            return f"{', '.join(texts[:3])}, ..., {texts[-1]} ({len(texts)} values)"
        return ", ".join(texts)
    if not isinstance(axis, dict):
        return str(axis)
    if "from" in axis:
        return _range(axis)
    for kind, words in _DISTRIBUTIONS.items():
        if ends := axis.get(kind):
            return f"{words} [{', '.join(map(value_text, ends))}]"
    return value_text(axis)


def _range(axis: dict[str, Any]) -> str:
    base, count = axis.get("base"), axis.get("count")
    power = f"{value_text(base)}^" if base else ""
    span = f"{power}{value_text(axis['from'])} to {power}{value_text(axis['to'])}"
    if count:
        return f"{span} ({count} values)"
    step = value_text(axis.get("step") or 1)
    return f"{span}, exponent in steps of {step}" if base else f"{span} in steps of {step}"


def _budget(method: StoredMethod, inner: str) -> str:
    if not method.varied:
        return ""
    points = counted(method.n_points, "random draw" if method.draws else "setting")
    selection = _SELECTIONS.get(method.select, f"chosen on {inner}")
    return f"{points}; {selection}"


def _inner_splits(results: Results) -> str:
    """Describe how tuning splits the training rows, as exactly as holds for every data set and run."""
    cv = results.record.config.cv
    inner = cv.inner or {}
    own_protocols = [entry.get("cv") or {} for entry in results.manifest["config"].get("datasets", [])]
    may_differ = results.record.merged or any(
        own.get("inner") or own.get("inner_folds") for own in own_protocols
    )
    if inner.get("splitter") or may_differ:
        return "inner splits"
    if inner.get("holdout"):
        return "one inner hold-out"
    return f"{inner.get('folds') or cv.inner_folds} inner folds"
