"""The grid of `KNeighborsClassifier`: one neighbour search serves every k.

Where the k-th and the next neighbour are equally far, a lone fit may take the other one.
"""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.jit import kernel
from arpm_bench.models.sweeps import Points, values_of

MAX_VOTES = 50_000_000
MAX_DIRECT_WORK = 20_000_000


def sweep_knn(
    model: KNeighborsClassifier, points: Points, X: Floats, y: Indices, X_test: Floats
) -> Indices | None:
    ks, n_classes = np.array(values_of(model, points, "n_neighbors")), int(y.max()) + 1
    if ks.dtype.kind != "i":  # scikit-learn accepts None until it predicts.
        return None
    if model.weights != "uniform" or ks.max() > len(y) or len(X_test) * ks.max() * n_classes > MAX_VOTES:
        return None
    nearest = y[_neighbours(model, X, y, X_test, int(ks.max()))]
    votes = (nearest[:, :, None] == np.arange(n_classes)).cumsum(axis=1, dtype=np.int32)
    return votes[:, ks - 1].argmax(axis=2).T


def _neighbours(model: KNeighborsClassifier, X: Floats, y: Indices, X_test: Floats, k: int) -> Indices:
    """(test rows, k), nearest first. On few rows, scikit-learn's checks would cost more than the search."""
    euclidean = model.metric == "euclidean" or (model.metric == "minkowski" and model.p == 2)
    if euclidean and not model.metric_params and X.size * len(X_test) <= MAX_DIRECT_WORK:
        return nearest_rows(np.ascontiguousarray(X.T), X_test, k)
    search = KNeighborsClassifier(**model.get_params(deep=False)).fit(X, y)
    return search.kneighbors(X_test, k, return_distance=False)


@kernel
def nearest_rows(columns: Floats, X_test: Floats, k: int) -> Indices:
    """Of columns (d, n), by inserting each row into a sorted list of the k best. A tie goes to the first."""
    d, n = columns.shape
    nearest, best, distance = np.zeros((len(X_test), k), np.int64), np.empty(k), np.empty(n)
    for row in range(len(X_test)):
        distance[:], best[:] = 0.0, np.inf
        for j in range(d):
            at = X_test[row, j]
            for i in range(n):
                distance[i] += (columns[j, i] - at) ** 2
        for i in range(n):
            if distance[i] < best[k - 1]:
                place = k - 1
                while place > 0 and best[place - 1] > distance[i]:
                    best[place], nearest[row, place] = best[place - 1], nearest[row, place - 1]
                    place -= 1
                best[place], nearest[row, place] = distance[i], i
    return nearest
