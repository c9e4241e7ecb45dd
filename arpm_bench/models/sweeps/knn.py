"""The grid of k nearest neighbours: one search serves every k, under equal weights or by distance.

Where the k-th and the next neighbour are equally far, which of them counts depends on how scikit-learn
searches for that very k. So it is asked, wherever its choice could change the output.
"""

from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import KNeighborsClassifier

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.sweeps import Outputs, Points, counts_of, values_of
from arpm_bench.models.sweeps.neighbours import Neighbours, search_directly

MAX_VOTES = 20_000_000
_SPARE = 10  # Neighbours past the largest k, to see where its tie ends.
_ROUNDING = 1e-9  # A lead of this share of the weights may come from the order of a sum.


def sweep_knn(model: Any, points: Points, X: Any, y: Any, X_test: Any, method: str) -> Outputs | None:
    ks = counts_of(model, points, "n_neighbors")
    weightings = values_of(model, points, "weights")
    if ks is None or max(ks) > len(y) or not all(name in ("uniform", "distance") for name in weightings):
        return None
    # From half of the rows on, scikit-learn gives up its tree, and so rounds and breaks ties otherwise.
    groups: dict[tuple[bool, str], list[int]] = {}
    for place, (k, weighting) in enumerate(zip(ks, weightings, strict=True)):
        groups.setdefault((k >= len(y) // 2, weighting), []).append(place)
    searches: dict[bool, _Search] = {}
    outputs: dict[int, Outputs] = {}
    for (wide, weighting), places in groups.items():
        if wide not in searches:
            largest = max(k for k in ks if (k >= len(y) // 2) == wide)
            searches[wide] = _Search(model, X, np.asarray(y), X_test, largest)
        found = _predict(searches[wide], np.array([ks[place] for place in places]), weighting, method)
        if found is None:
            return None
        outputs.update(zip(places, found, strict=True))
    return np.array([outputs[place] for place in range(len(points))])


class _Search:
    """The neighbours of one split for every k up to the largest. scikit-learn is fitted only if needed."""

    def __init__(self, model: Any, X: Any, y: NDArray[Any], X_test: Any, largest: int) -> None:
        self.model = model
        self.X = X
        self.y = y
        self.X_test = X_test
        self.largest = largest
        self.reach = min(largest + _SPARE, len(y))

    @cached_property
    def fitted(self) -> Any:
        model = copy(self.model)
        model.n_neighbors = self.largest
        return model.fit(self.X, self.y)

    @cached_property
    def exact(self) -> Neighbours:
        distances, rows = self.fitted.kneighbors(self.X_test, self.reach)
        return Neighbours(rows, distances)

    def neighbours(self, weighting: str) -> Neighbours:
        """Find the neighbours. Weights by distance need scikit-learn's own distances, to the last bit."""
        if weighting == "distance":
            return self.exact
        return search_directly(self.model, self.X, self.X_test, self.reach) or self.exact

    def ask(self, k: int, weighting: str, method: str, rows: Indices) -> Outputs:
        """Return scikit-learn's own output for these test rows."""
        self.fitted.n_neighbors, self.fitted.weights = k, weighting
        answer = getattr(self.fitted, method)
        if self.fitted._fit_method != "brute" and isinstance(self.X_test, np.ndarray):
            return answer(self.X_test[rows])
        return answer(self.X_test)[rows]  # By brute force, a row's rounding depends on the rows beside it.


def _predict(search: _Search, ks: Indices, weighting: str, method: str) -> Outputs | None:
    """Return the output for each k, (ks, test rows, ...)."""
    classes = None
    targets = search.y
    if isinstance(search.model, KNeighborsClassifier):
        classes, targets = np.unique(search.y, return_inverse=True)
    if np.shape(search.X_test)[0] * search.reach * (1 if classes is None else len(classes)) > MAX_VOTES:
        return None
    found = search.neighbours(weighting)
    if not np.isfinite(found.distances).all():
        return None
    weights = np.ones(found.rows.shape) if weighting == "uniform" else _by_distance(found.distances)
    nearest = targets[found.rows]
    at_stake = _at_stake(found, nearest, weights, ks, complete=search.reach == len(targets))
    unsure = at_stake > 0
    if classes is None:
        outputs = np.array([_mean(nearest[:, :k], weights[:, :k], weighting) for k in ks])
    else:
        ballots = nearest[:, : ks.max(), None] == np.arange(len(classes))
        if weighting == "distance":
            ballots = ballots * weights[:, : ks.max(), None]
        votes = ballots.cumsum(axis=1).transpose(1, 0, 2)[ks - 1]  # (ks, test rows, classes)
        if method == "predict":
            outputs = classes[votes.argmax(axis=2)]
            if weighting == "distance":
                unsure = _lead(votes) <= 2 * at_stake + _ROUNDING * votes.sum(axis=2)
            elif unsure.any():
                unsure[unsure] = _lead(votes[unsure]) <= 2 * at_stake[unsure]
        else:
            outputs = votes / np.ascontiguousarray(votes).sum(axis=2, keepdims=True)
    for place in np.flatnonzero(unsure.any(axis=1)):
        rows = np.flatnonzero(unsure[place])
        outputs[place, rows] = search.ask(int(ks[place]), weighting, method, rows)
    return outputs


def _by_distance(distances: Floats) -> Floats:
    """Weigh by 1 / distance. Where a training row equals the test row, only such rows count."""
    with np.errstate(divide="ignore"):
        weights = 1.0 / distances
    return np.where(np.isinf(weights[:, :1]), np.isinf(weights), weights).astype(float)


def _mean(values: NDArray[Any], weights: Floats, weighting: str) -> Floats:
    if weighting == "uniform":
        return values.mean(axis=1)
    return (values * weights).sum(axis=1) / weights.sum(axis=1)


def _at_stake(
    found: Neighbours, targets: NDArray[Any], weights: Floats, ks: Indices, complete: bool
) -> Floats:
    """Return the weight that another choice among tied neighbours could move, (ks, test rows).

    A tie is a run of places. It matters if k cuts it, and its targets differ or some are out of sight.
    `complete` says that the neighbours are all of the training rows.
    """
    n_test, reach = targets.shape
    tied = np.zeros((n_test, reach + 1), bool)  # Whether a place is as far as the one before it.
    tied[:, 1:-1] = np.diff(found.distances, axis=1) <= found.slack
    at_stake = np.zeros((len(ks), n_test))
    cuts, rows = np.nonzero(tied[:, ks].T)
    if len(rows) == 0:
        return at_stake
    k = ks[cuts]
    places = np.arange(reach + 1)
    start = np.maximum.accumulate(np.where(tied, 0, places), axis=1)[rows, k]
    end = np.minimum.accumulate(np.where(tied, reach, places)[:, ::-1], axis=1)[rows, reach - k]
    changes = np.zeros((n_test, reach), np.int64)
    changes[:, 1:] = np.cumsum(targets[:, 1:] != targets[:, :-1], axis=1)
    mixed = changes[rows, end - 1] > changes[rows, start]
    unseen = (end == reach) & (not complete)
    swaps = np.where(unseen, k - start, mixed * np.minimum(k - start, end - k))
    at_stake[cuts, rows] = swaps * weights[rows, k]
    return at_stake


def _lead(votes: Floats) -> Floats:
    """Return how far the winner is ahead of the runner-up. The classes are on the last axis."""
    ranked = np.sort(votes)
    return ranked[..., -1] - ranked[..., :-1].max(axis=-1, initial=0)
