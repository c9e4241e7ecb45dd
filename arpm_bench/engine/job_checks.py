"""Finding, before any fit, a method that cannot take a data set's weights, or whose tuning leaks."""

import logging
from collections.abc import Iterator
from typing import Any

from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import Pipeline

from arpm_bench.engine.job import Job
from arpm_bench.engine.task.weights_and_groups import may_use_groups, parts_of, routes_weights, weight_keyword
from arpm_bench.errors import InputError
from arpm_bench.method import Method
from arpm_bench.user_code.modules import importable
from arpm_bench.user_code.objects import references_in

log = logging.getLogger(__name__)


def check_job(job: Job) -> None:
    """Refuse a job that cannot run on its data set, and warn of one whose figure would mislead."""
    dataset, in_time = job.dataset, job.splits.ordered_in_time
    job.check()
    if in_time:
        _warn_of_tuning_on_the_future(job)
    if dataset.weights is None and dataset.groups is None and not in_time:
        return
    with importable(job.method.code):
        estimators = list(_distinct_estimators(job.method))
        if dataset.weights is not None:
            for estimator in estimators:
                _require_weights(job, estimator)
        for part in _parts_that_split(estimators[0]):
            _warn_of_own_splits(job, part)


def _distinct_estimators(method: Method) -> Iterator[Any]:
    """Make the estimator of the first point, and of each point that puts other objects into it."""
    by_objects = {repr(list(references_in(point))): point for point in reversed(method.points)}
    return map(method.build, reversed(by_objects.values()))


def _require_weights(job: Job, estimator: Any) -> None:
    try:
        weight_keyword(estimator)
    except InputError as error:
        raise InputError(
            f'{job.dataset.name}: the method "{job.name}" cannot take the weights: {error}. '
            "Leave out the method, or the data set's `weight`."
        ) from None
    if routes_weights(estimator):
        return
    for search in _parts_that_split(estimator):
        if isinstance(getattr(search, "estimator", None), Pipeline) and hasattr(search, "scoring"):
            message = (
                "%s: in %s, %s fits its pipeline with the weights, but scores it without them. "
                "Give the grid as the method's `grid`, which uses them for both."
            )
            log.warning(message, job.dataset.name, job.name, type(search).__name__)


def _warn_of_tuning_on_the_future(job: Job) -> None:
    inner = job.splits.cv.inner
    if job.select == "nested" and not (inner and inner.splitter is not None):
        message = (
            "%s: the splits follow the order of the rows, but %s is tuned on shuffled ones, which train on "
            "the future. Set cv.inner to a splitter such as TimeSeriesSplit."
        )
        log.warning(message, job.dataset.name, job.name)


def _parts_that_split(estimator: Any) -> list[Any]:
    """List the parts that split their training rows, such as a search or a stack."""
    return [part for part in parts_of(estimator) if not isinstance(getattr(part, "cv", "none"), str)]


def _warn_of_own_splits(job: Job, part: Any) -> None:
    names = (job.dataset.name, type(part).__name__, job.name)
    if job.dataset.groups is not None and not may_use_groups(part.cv):
        log.warning(
            "%s: the inner splitter of %s in %s puts a group on both sides, which flatters the scores that "
            "it tunes by. Give it cv=GroupKFold().",
            *names,
        )
    if job.splits.ordered_in_time and _ignores_time(part.cv):
        log.warning(
            "%s: the splits follow the order of the rows, but the inner splitter of %s in %s trains on the "
            "future. Give it cv=TimeSeriesSplit().",
            *names,
        )


def _ignores_time(cv: Any) -> bool:
    """Whether a `cv` parameter surely does. A user's own splitter may not."""
    if cv is None or isinstance(cv, int):
        return True
    return type(cv).__module__.startswith("sklearn.") and not isinstance(cv, TimeSeriesSplit)
