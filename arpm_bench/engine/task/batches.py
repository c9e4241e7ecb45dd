"""Sorting a grid's points into batches that share work: a sweep, and a pipeline's early steps."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arpm_bench.engine.task.pipelines import is_pipeline, last_step
from arpm_bench.method import Method, Point
from arpm_bench.models.sweeps import Sweep, find_sweep
from arpm_bench.user_code.modules import importable


@dataclass(frozen=True, eq=False)
class Batch:
    """Points that differ only in what a sweep shares. Without a sweep there is one."""

    places: list[int]
    fixed: Point
    """What they all set."""
    steps: tuple[int, ...] | None = None
    """In a pipeline, a number for each early step. Batches that set the step alike have the same."""
    sweep: Sweep | None = None
    points: Sequence[Point] = ()
    """What they set for the sweep, by the names that the last step has for it."""


def make_batches(method: Method, needs: str) -> list[Batch]:
    """Sort the points into batches. Those that begin with the same early steps follow one another."""
    points, base = method.points, _attempt(method, {})
    # A grid may replace a pipeline's steps, and so decide which sweep there is.
    structural = {name for point in points for name in point if "__" not in name and is_pipeline(base)}
    batches: list[Batch] = []
    numbers: dict[Hashable, int] = {}
    for places in _group(points, range(len(points)), lambda name: name in structural):
        structure = {name: value for name, value in points[places[0]].items() if name in structural}
        estimator = _attempt(method, structure) if structure else base
        batches += _batches_of(estimator, points, places, needs, numbers)
    return sorted(batches, key=lambda batch: batch.steps or ())


def sweeps_used(method: Method) -> set[Sweep]:
    """Return the sweeps that a method's grid may go through."""
    return {batch.sweep for batch in make_batches(method, "labels") if batch.sweep}


def is_exact(method: Method) -> bool:
    """Whether no sweep that a method's grid may go through is a stand-in."""
    with importable(method.code):
        return all(sweep.exact for sweep in sweeps_used(method))


def _attempt(method: Method, point: Point) -> Any:
    """Make an estimator, or return None. The points' own fits will say what is wrong."""
    try:
        return method.build(point)
    except Exception:
        return None


def _batches_of(
    estimator: Any, points: Sequence[Point], places: list[int], needs: str, numbers: dict[Hashable, int]
) -> Iterable[Batch]:
    prefix, model = last_step(estimator)
    sweep = find_sweep(model, (), needs)
    shared = {prefix + name for name in sweep.parameters} if sweep else set()
    for group in _group(points, places, lambda name: name not in shared):
        first = points[group[0]]
        steps = _step_numbers(estimator, first, numbers) if is_pipeline(estimator) else None
        if sweep is None or len(group) == 1:
            yield from (Batch([place], points[place], steps) for place in group)
            continue
        fixed = {name: value for name, value in first.items() if name not in shared}
        swept = [
            {name.removeprefix(prefix): value for name, value in points[place].items() if name in shared}
            for place in group
        ]
        yield Batch(group, fixed, steps, sweep, swept)


def _step_numbers(pipeline: Any, point: Point, numbers: dict[Hashable, int]) -> tuple[int, ...]:
    keys = []
    for step, _ in pipeline.steps[:-1]:
        own = {name: value for name, value in point.items() if name.partition("__")[0] in (step, "steps")}
        keys.append((step, _identity(own)))
    return tuple(numbers.setdefault(key, len(numbers)) for key in keys)


def _group(points: Sequence[Point], places: Iterable[int], counts: Callable[[str], bool]) -> list[list[int]]:
    """Group the places whose points agree on the parameters that count."""
    groups: dict[Hashable, list[int]] = {}
    for place in places:
        settings = {name: value for name, value in points[place].items() if counts(name)}
        groups.setdefault(_identity(settings), []).append(place)
    return list(groups.values())


def _identity(value: Any) -> Hashable:
    """Return a key that two values share only if they surely mean the same. 1 is not 1.0."""
    if isinstance(value, Mapping):
        return dict, tuple((name, _identity(item)) for name, item in value.items())
    if isinstance(value, list | tuple):
        return type(value), tuple(map(_identity, value))
    return (id(type(value)), value) if isinstance(value, str | int | float) else id(value)
