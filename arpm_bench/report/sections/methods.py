"""The methods of a run, with their search spaces and budgets."""

from typing import Any

from arpm_bench.report.document import TextTable
from arpm_bench.report.wording import counted, listed
from arpm_bench.results.manifest import StoredMethod
from arpm_bench.results.tables import Results
from arpm_bench.text import value_text

_MOST_VALUES = 10
_DISTRIBUTIONS = {"uniform": "uniform in", "loguniform": "log-uniform in", "randint": "a whole number in"}
_SELECTIONS = {
    "best": "the best on the test rows",
    "oob": "chosen by out-of-bag error",
    "once": "chosen once for all splits",
}


def methods_table(results: Results) -> TextTable:
    """Give a row to each method, and to each task if it differs between them."""
    inner, rows = _inner_splits(results), []
    for name, method in results.record.config.methods.items():
        for task, variant in _by_task(method).items():
            estimator = f"For {task}: {variant.estimator}" if task else variant.estimator
            rows.append([name, estimator, _settings(variant), _space(variant), _budget(variant, inner)])
    return TextTable(["Method", "Estimator", "Fixed", "Search space", "Budget"], rows, "lllll")


def _by_task(method: StoredMethod) -> dict[str, StoredMethod]:
    """Give the method as it ran on each task, or under "" if it has one form."""
    own = {task: method.model_copy(update=keys) for task, keys in method.per_task.items()}
    if not own:
        return {"": method}
    return {task: own.get(task, method) for task in ("classification", "regression")}


def _settings(method: StoredMethod) -> str:
    settings = [
        f"{key}={value_text(value)}" for key, value in method.params.items() if key not in method.varied
    ]
    if method.scale != "none":
        settings.append(f"{method.scale} scaling")
    if method.input == "raw":
        settings.append("the table as read")
    if method.seeds > 1:
        settings.append(f"{method.seeds} seeds")
    if method.per_dataset:
        settings.append(f"other settings on {listed(method.per_dataset, 4)}")
    return ", ".join(settings) or "-"


def _space(method: StoredMethod) -> str:
    grids = ["; ".join(f"{name}: {_values(axis)}" for name, axis in grid.items()) for grid in method.grids]
    return ". Or ".join(grids) or "-"


def _values(axis: Any) -> str:
    """Describe what a parameter can be: a list, a range or a distribution."""
    if isinstance(axis, list):
        texts = [value_text(value) for value in axis]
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
        return "-"
    points = counted(method.n_points, "random draw" if method.draws else "setting")
    selection = _SELECTIONS.get(method.select, f"chosen on {inner}")
    return f"{points}; {selection}"


def _inner_splits(results: Results) -> str:
    """Describe how tuning splits the training rows, as exactly as holds for every data set."""
    cv = results.record.config.cv
    inner = cv.inner or {}
    own_protocols = [entry.get("cv") or {} for entry in results.manifest["config"].get("datasets", [])]
    if inner.get("splitter") or any(own.get("inner") or own.get("inner_folds") for own in own_protocols):
        return "inner splits"
    if inner.get("holdout"):
        return "one inner hold-out"
    return f"{inner.get('folds') or cv.inner_folds} inner folds"
