"""What differs between two runs: whether they compare at all, and what could explain a drift."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from arpm_bench.config.experiment import Experiment
from arpm_bench.errors import InputError
from arpm_bench.results.manifest import DatasetRecord, Manifest, StoredProtocol
from arpm_bench.results.tables import Results

_SPLIT_KEYS = ("folds", "repeats", "stratified", "seed", "holdout", "shuffle", "pooled")
_DIGEST = re.compile("[0-9a-f]{12,}")
_ADVICE = "Run with that folder's settings, or make a new reference with `arpm-bench run --out`."


def require_comparable(experiment: Experiment, against: Results) -> None:
    """Refuse, before any work, a reference that was made with another metric or protocol."""
    for source in experiment.config.datasets:
        theirs = against.record.datasets.get(source.name)
        ours = list(dict.fromkeys(experiment.config.metrics_of(source).values()))
        if theirs and theirs.digest and theirs.metric not in ours:
            raise InputError(
                f"--against: that folder holds {theirs.metric}, not {' or '.join(ours)}. {_ADVICE}"
            )
    cv = StoredProtocol.model_validate(experiment.config.cv.model_dump(mode="json", fallback=str))
    _require_same_protocol(cv, against)


def _require_same_protocol(cv: StoredProtocol, against: Results) -> None:
    theirs = against.record.config
    differing = [
        f"{key} {_show(getattr(theirs.cv, key))} there, {_show(getattr(cv, key))} here"
        for key in _SPLIT_KEYS
        if getattr(cv, key) != getattr(theirs.cv, key)
    ]
    if differing:
        raise InputError(
            f"--against: that folder was made with other splits: {'; '.join(differing)}. {_ADVICE}"
        )


def require_same_splits(results: Results, against: Results) -> None:
    """Refuse a reference that split some data set otherwise, or scored its splits otherwise."""
    if difference := other_metric(against.record, results.record):
        raise InputError(f"--against: that folder has another metric: {difference}. {_ADVICE}")
    _require_same_protocol(results.record.config.cv, against)
    for name, ours in results.record.datasets.items():
        theirs = against.record.datasets.get(name)
        if theirs and not have_same_splits(ours, theirs):
            what = "; ".join(changes(results.record, against.record)) or "the rows of the splits"
            raise InputError(
                f"--against: that folder was made with other splits of {name}. What differs: {what}. "
                "Make a new reference with `arpm-bench run --out`."
            )


def other_metric(ours: Manifest, theirs: Manifest) -> str:
    """Say where a run has another metric than an earlier one, or the same name for another, if it does."""
    for name, dataset in ours.datasets.items():
        other = theirs.datasets.get(name)
        # Under `task: mixed`, the metric of a set that was not loaded is a guess.
        if other and dataset.digest and other.digest and dataset.metric != other.metric:
            where = f" on {name}" if len(ours.main_metrics) + len(theirs.main_metrics) > 2 else ""
            return f"it holds {dataset.metric}{where}, not {other.metric}"
    earlier = {metric.name: metric for metric in theirs.own_metrics}
    for metric in ours.own_metrics:
        if earlier.get(metric.name, metric) != metric:
            return f"its {metric.name} is another metric of that name"
    return ""


def have_same_splits(ours: DatasetRecord, theirs: DatasetRecord) -> bool:
    """Whether the scores on a data set can be paired. One that did not run contradicts nothing."""
    if not ours.splits or not theirs.splits:
        return True
    return (ours.splits, ours.pooled) == (theirs.splits, theirs.pooled)


def changes(ours: Manifest, theirs: Manifest) -> list[str]:
    """List each difference from the reference that can move a score of this run."""
    lines = [
        *_differences("", {"arpm-bench": ours.arpm_bench}, {"arpm-bench": theirs.arpm_bench}),
        *_differences("", ours.libraries, theirs.libraries),
        *_differences("", {"sweeps": ours.sweeps}, {"sweeps": theirs.sweeps}),
        *_differences("hardware ", ours.hardware, theirs.hardware),
        *_differences("cv.", ours.config.cv.model_dump(), theirs.config.cv.model_dump()),
    ]
    shared_methods = [name for name in ours.config.methods if name in theirs.config.methods]
    known_by_method = all(name in ours.method_code and name in theirs.method_code for name in shared_methods)
    if ours.code != theirs.code and not known_by_method:
        lines.append("the code that fits the models has changed")
    for name, dataset in ours.datasets.items():
        if before := theirs.datasets.get(name):
            lines += _dataset_changes(name, dataset, before)
    for name in shared_methods:
        now, then = (side.config.methods[name].model_dump(exclude={"readings"}) for side in (ours, theirs))
        lines += _differences(f"{name} ", now, then)
    return lines + _code_changes(ours, theirs)


def _dataset_changes(name: str, ours: DatasetRecord, theirs: DatasetRecord) -> Iterator[str]:
    if not ours.digest or not theirs.digest:
        return
    if ours.digest != theirs.digest:
        yield f"the data of {name} has changed"
        yield from _differences(f"{name} ", ours.facts, theirs.facts)
    if theirs.classes:  # Version 0.1 stored neither these nor the positive one.
        yield from _differences(f"{name} ", {"positive": ours.positive}, {"positive": theirs.positive})
    if not have_same_splits(ours, theirs):
        now, then = (side.model_dump(include={"protocol", "pooled"}) for side in (ours, theirs))
        yield from _differences(f"{name} ", now, then)


def _code_changes(ours: Manifest, theirs: Manifest) -> list[str]:
    """Name each part of the code and each package that has changed, once, with the methods that use it."""
    users: dict[str, list[str]] = {}
    for method, now in ours.method_code.items():
        if not (then := theirs.method_code.get(method)):
            continue
        for part in {**then, **now}:
            before, after = then.get(part, "not used"), now.get(part, "not used")
            is_listed = (before, after) == (theirs.libraries.get(part), ours.libraries.get(part))
            is_digest = _DIGEST.fullmatch(before) or _DIGEST.fullmatch(after)
            # A file comes or goes only by an edit to another, and format 1 also listed files that never ran.
            is_one_sided = is_digest and (part not in now or part not in then)
            if before == after or is_listed or is_one_sided:
                continue
            change = f"changed: {part}" if is_digest else f"{part}: was {before}, is {after}"
            users.setdefault(change, []).append(method)
    return [f"{change} (used by {', '.join(methods)})" for change, methods in users.items()]


def _differences(prefix: str, ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> Iterator[str]:
    for key in {**theirs, **ours}:
        now, then = ours.get(key), theirs.get(key)
        if isinstance(now, Mapping) and isinstance(then, Mapping):
            yield from _differences(f"{prefix}{key}.", now, then)
        elif (key in ours, _show(now)) != (key in theirs, _show(then)):
            before, after = (_show(side[key]) if key in side else "not set" for side in (theirs, ours))
            yield f"{prefix}{key}: was {before}, is {after}"


def _show(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
