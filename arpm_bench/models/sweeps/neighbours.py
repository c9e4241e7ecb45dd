"""Each test row's nearest training rows: scikit-learn's search, or a quicker one for few Euclidean rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.sweeps import finite_floats

MAX_DIRECT_PAIRS = 1_000_000


@dataclass(frozen=True, eq=False)
class Neighbours:
    rows: Indices
    """(test rows, k), nearest first."""
    distances: Floats
    """Likewise. The direct search leaves them squared, less a constant for each test row."""
    slack: float = 0.0
    """Two distances that are this close may come in the other order in scikit-learn's arithmetic."""


def search_directly(model: Any, X: Any, X_test: Any, k: int) -> Neighbours | None:
    """Search without scikit-learn, where its checks would cost more than the search. Otherwise None."""
    euclidean = model.metric == "euclidean" or (model.metric == "minkowski" and model.p == 2)
    if not euclidean or model.metric_params or sparse.issparse(X):
        return None
    if len(X) * len(X_test) > MAX_DIRECT_PAIRS or np.asarray(X).dtype == np.float32:
        return None
    rows = finite_floats(X)
    test_rows = finite_floats(X_test)
    return None if rows is None or test_rows is None else nearest_rows(rows, test_rows, k)


def nearest_rows(X: Floats, X_test: Floats, k: int) -> Neighbours:
    """Rank the rows b for each test row a by |b|^2 - 2 a.b.

    Sorting values is several times quicker than sorting indices, so each value's last bits hold its row.
    """
    n, d = X.shape
    lengths = np.einsum("ij,ij->i", X, X)
    keys = (-2 * X_test) @ X.T
    keys += lengths
    bits = keys.view(np.int64)
    row_bits = (1 << n.bit_length()) - 1
    bits &= ~row_bits
    bits |= np.arange(n)
    keys.partition(k - 1)
    nearest = np.sort(keys[:, :k])
    # The lost bits, and the rounding here and in scikit-learn, all grow with the rows' lengths.
    longest = max(lengths.max(), np.einsum("ij,ij->i", X_test, X_test).max())
    slack = 16 * (row_bits + d + 4) * np.finfo(float).eps * longest
    return Neighbours(nearest.view(np.int64) & row_bits, nearest, slack)
