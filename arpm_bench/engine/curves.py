"""A tuned method's test score against the number of points searched, and against each parameter.

Both need what every point predicts of the test rows. The inner folds still make each choice, so a curve holds
the scores that a smaller search would have had, and none of them is tuned on the test rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.engine.finished import Finished
from arpm_bench.engine.task.selection import choose_on_test_folds, merits
from arpm_bench.engine.task.task import TUNING_SCORES, Outcome
from arpm_bench.method import Method
from arpm_bench.results.cells import CurvePoint
from arpm_bench.scoring import Floats, best_point

_EVERY_SIZE_UP_TO = 20
_GROWTH = 1.12
"""Beyond that, each size of the search is this much larger than the last."""


def tuned_curves(search: Sequence[Outcome], every_point: Finished) -> tuple[CurvePoint, ...]:
    """Make both curves from a search's outcomes, and those of the same grid on the test rows."""
    method, metric = every_point.job.method, every_point.job.metric
    sizes = search_sizes(len(method.points))
    values = _places_by_value(method)
    choices = []
    for number, outcome in enumerate(search):
        order = np.arange(len(method.points))
        if not method.drawn:  # The first points of a full grid lie in one corner of it.
            np.random.RandomState(number).shuffle(order)
        candidates = [*(np.sort(order[:size]) for size in sizes), *(places for _, _, places in values)]
        of_points = merits(metric, outcome.predictions()[TUNING_SCORES])
        choices.append([places[best_point(of_points[places]) or 0] for places in candidates])
    # Under `once`, one search chooses for every split.
    by_task = np.broadcast_to(choices, (len(every_point.outcomes), len(choices[0])))
    scores = every_point.scores(metric, by_task).T.tolist()
    places: list[tuple[str | None, Any]] = [(None, size) for size in sizes]
    places += [(name, value) for name, value, _ in values]
    return tuple(CurvePoint(*place, tuple(one)) for place, one in zip(places, scores, strict=True))


def best_curves(every_point: Finished, scores: Floats) -> tuple[CurvePoint, ...]:
    """Make each parameter's curve under `best`, where the test folds choose the other parameters."""
    curves = []
    for name, value, places in _places_by_value(every_point.job.method):
        best = choose_on_test_folds(every_point.job.metric, scores[:, places]) or 0
        curves.append(CurvePoint(name, value, tuple(scores[:, places[best]].tolist())))
    return tuple(curves)


def search_sizes(points: int) -> list[int]:
    """List the numbers of points at which the search is scored: 1, 2, ..., 20, 22, 25, 28, ..., all."""
    sizes = [1]
    while sizes[-1] < points:
        last = sizes[-1]
        sizes.append(min(points, last + 1 if last < _EVERY_SIZE_UP_TO else round(last * _GROWTH)))
    return sizes


def _places_by_value(method: Method) -> list[tuple[str, Any, NDArray[np.int64]]]:
    """List each value of each parameter that has several, with the places of the points that have it."""
    found = []
    for name in sorted(method.varied):
        by_text: dict[str, list[int]] = {}
        for place, point in enumerate(method.points):
            if name in point:
                by_text.setdefault(repr(point[name]), []).append(place)
        values = [(name, method.points[places[0]][name], np.array(places)) for places in by_text.values()]
        if all(type(value) in (int, float) for _, value, _ in values):
            values.sort(key=lambda entry: entry[1])
        if len(values) > 1:
            found += values
    return found
