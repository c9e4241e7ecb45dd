"""Whether two copies of a data set hold the same rows."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial import KDTree

from arpm_bench.data.dataset import Dataset

TOLERANCE = 1e-4


def unmatched_rows(ours: Dataset, theirs: Dataset) -> int:
    """The rows left over when the copies are paired off, in any order and under any names for the classes.

    Sorting would not do: a difference within the tolerance can change the order.
    """
    rows = len(ours.y)
    if ours.X.shape != theirs.X.shape or len(ours.classes) != len(theirs.classes):
        return rows
    complete = np.flatnonzero(~np.isnan(theirs.X).any(axis=1))
    near = KDTree(ours.X).query_ball_point(theirs.X[complete], TOLERANCE, p=np.inf)
    mine = np.array([row for found in near for row in found], dtype=np.intp)
    other = np.repeat(complete, [len(found) for found in near])
    votes = np.zeros((len(ours.classes), len(theirs.classes)))
    np.add.at(votes, (ours.y[mine], theirs.y[other]), 1)
    renamed = votes.argmax(axis=1)
    agree = renamed[ours.y[mine]] == theirs.y[other]
    pairs = csr_array((np.ones(agree.sum()), (mine[agree], other[agree])), shape=(rows, rows))
    return int((maximum_bipartite_matching(pairs) < 0).sum())
