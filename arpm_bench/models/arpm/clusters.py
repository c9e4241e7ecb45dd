"""The hot loops that find clusters along a projection and put them to a test.

A row's margin is the activation of its own class's nodes minus that of all others. A node passes the margin
test when it raises the confidence, sum_x logistic(margin(x)), by more than min_gain.
"""

import numpy as np
from numpy.typing import NDArray

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.jit import kernel


@kernel
def find_clusters(t: Floats, y: Indices, n_classes: int, eta: int, purity: float, tie: float) -> Indices:
    """start, stop and the K class counts of each cluster of at least eta rows, along sorted projections t.

    Values within tie of each other form a group that is never cut. A cluster takes the class of its first
    group, and ends with the last group of that class at which the class still has the share purity. The
    search for that end stops when other classes hold too many rows for a cluster of this length, or of eta.
    """
    n = len(t)
    clusters, found = np.empty((n // eta, 2 + n_classes), np.int64), 0
    counts = np.empty(n_classes, np.int64)
    for c in range(n_classes):
        counts[c] = 0
    start = 0
    while start < n:
        label = -1
        most = 0
        own = 0
        end = start
        resume = start
        place = start
        while place < n:
            first, alike = place, 0
            place += 1
            while place < n and t[place] - t[place - 1] <= tie:
                place += 1
            if label < 0:
                resume = place
                for i in range(first, place):
                    counts[y[i]] += 1
                for i in range(first, place):
                    if counts[y[i]] > most or (counts[y[i]] == most and y[i] < label):
                        label, most = y[i], counts[y[i]]
                    counts[y[i]] = 0
            for i in range(first, place):
                alike += y[i] == label
            own += alike
            if place - start - own > (1 - purity) * max(place - start, eta) + 1e-9:
                break
            if own >= purity * (place - start) - 1e-9 and 2 * alike > place - first:
                end = resume = place
        if end - start >= eta:
            clusters[found, 0], clusters[found, 1] = start, end
            for c in range(n_classes):
                clusters[found, 2 + c] = 0
            for i in range(start, end):
                clusters[found, 2 + y[i]] += 1
            found += 1
        start = resume
    return clusters[:found]


@kernel
def raise_margin(
    clusters: Indices, order: Indices, y: Indices, margin: Floats, min_gain: float
) -> NDArray[np.bool_]:
    """Which clusters pass the margin test, each updating margin at once. order sorts the rows.

    A node votes with its class shares, so it moves the margin of a row of class c by 2 share_c - 1.
    """
    passed = np.empty(len(clusters), np.bool_)
    for k in range(len(clusters)):
        rows, gain = order[clusters[k, 0] : clusters[k, 1]], 0.0
        for i in rows:
            moved = margin[i] + 2 * clusters[k, 2 + y[i]] / len(rows) - 1
            gain += 1 / (1 + np.exp(-moved)) - 1 / (1 + np.exp(-margin[i]))
        passed[k] = gain > min_gain
        if passed[k]:
            for i in rows:
                margin[i] += 2 * clusters[k, 2 + y[i]] / len(rows) - 1
    return passed


@kernel
def cover_new_rows(clusters: Indices, order: Indices, seen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which clusters hold a row not yet seen. All their rows then are."""
    passed = np.empty(len(clusters), np.bool_)
    for k in range(len(clusters)):
        passed[k] = False
        for i in order[clusters[k, 0] : clusters[k, 1]]:
            passed[k] |= not seen[i]
            seen[i] = True
    return passed
