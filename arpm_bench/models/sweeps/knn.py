"""The grid of `KNeighborsClassifier`: one neighbour search serves every k.

Where the k-th and the next neighbour are equally far, a lone fit may take the other one.
"""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.sweeps import Points, values_of

MAX_VOTES = 50_000_000


def sweep_knn(
    model: KNeighborsClassifier, points: Points, X: Floats, y: Indices, X_test: Floats
) -> Indices | None:
    ks, n_classes = np.array(values_of(model, points, "n_neighbors")), int(y.max()) + 1
    if ks.dtype.kind != "i":  # scikit-learn accepts None until it predicts.
        return None
    if model.weights != "uniform" or ks.max() > len(y) or len(X_test) * ks.max() * n_classes > MAX_VOTES:
        return None
    search = KNeighborsClassifier(**model.get_params(deep=False)).fit(X, y)
    nearest = y[search.kneighbors(X_test, int(ks.max()), return_distance=False)]
    votes = (nearest[:, :, None] == np.arange(n_classes)).cumsum(axis=1, dtype=np.int32)
    return votes[:, ks - 1].argmax(axis=2).T
