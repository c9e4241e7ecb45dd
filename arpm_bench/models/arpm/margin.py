"""The hot loops that find candidate nodes and put them to the margin test.

A row's margin is the activation of its own class's nodes minus that of all others. A node passes when it
raises the confidence, sum_x logistic(margin(x)), by more than min_gain.
"""

import numpy as np

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.jit import kernel, vector_kernel

_NEGLIGIBLE = 30.0  # A kernel below exp(-30) cannot move the confidence.


@kernel
def find_clusters(t: Floats, y: Indices, n_classes: int, eta: int, purity: float, tie: float) -> Indices:
    """(start, stop) of each cluster of at least eta rows, along sorted projections t with classes y.

    Values within tie of each other form a group that is never cut. A cluster takes the class of its first
    group, runs on while that class keeps the share purity, and ends with a group of that class.
    """
    n = len(t)
    clusters, found = np.empty((n, 2), np.int64), 0
    counts = np.zeros(n_classes, np.int64)
    start = 0
    while start < n:
        label, own, end, resume, place = -1, 0, start, start, start
        while place < n:
            first = place
            for c in range(n_classes):
                counts[c] = 0
            while place == first or (place < n and t[place] - t[place - 1] <= tie):
                counts[y[place]] += 1
                place += 1
            if label < 0:
                label, resume = int(np.argmax(counts)), place
            own += counts[label]
            if place - start - own > (1 - purity) * max(place - start, eta) + 1e-9:
                break
            if own >= purity * (place - start) - 1e-9 and 2 * counts[label] > place - first:
                end = resume = place
        if end - start >= eta:
            clusters[found, 0], clusters[found, 1] = start, end
            found += 1
        start = resume
    return clusters[:found]


@kernel
def _logistic(x: float) -> float:
    return 1.0 / (1.0 + np.exp(-x))


@kernel
def interval_gain(margin: Floats, rows: Indices, push: Floats) -> float:
    """The rise in confidence if each of these rows' margins moved by its push."""
    gain = 0.0
    for k in range(len(rows)):
        gain += _logistic(margin[rows[k]] + push[k]) - _logistic(margin[rows[k]])
    return gain


@vector_kernel
def _exponents(columns: Floats, centre: int, laplacian: bool, sigma: float, out: Floats) -> None:
    """|x - centre|^2 / (2 sigma^2) for every row, or |x - centre|_1 / sigma."""
    d, n = columns.shape
    scale = 1 / sigma if laplacian else 1 / (2 * sigma * sigma)
    for i in range(n):
        out[i] = 0.0
    for j in range(d):
        at = columns[j, centre]
        for i in range(n):
            difference = columns[j, i] - at
            out[i] += scale * (abs(difference) if laplacian else difference * difference)


@kernel
def accept_kernels(
    columns: Floats, y: Indices, margin: Floats, candidates: Indices, laplacian: bool, sigma: float,
    eta: int, support: float, min_gain: float,
) -> Indices:  # fmt: skip
    """Try a kernel on each candidate row in turn, updating margin at once. Memory is linear in the rows.

    Returns (row, rows above support, those of its class) for each accepted node. columns is (d, n).
    """
    n = len(y)
    accepted, found = np.empty((len(candidates), 3), np.int64), 0
    exponent, push, confidence = np.empty(n), np.empty(n), np.empty(n)
    for i in range(n):
        confidence[i] = _logistic(margin[i])
    reach = -np.log(support)
    for centre in candidates:
        _exponents(columns, centre, laplacian, sigma, exponent)
        covered, own, gain = 0, 0, 0.0
        for i in range(n):
            covered += exponent[i] < reach
            own += (exponent[i] < reach) & (y[i] == y[centre])
        if covered < eta:
            continue
        for i in range(n):
            push[i] = 0.0
            if exponent[i] < _NEGLIGIBLE:
                push[i] = np.exp(-exponent[i]) * (2 * (y[i] == y[centre]) - 1)
                gain += _logistic(margin[i] + push[i]) - confidence[i]
        if gain > min_gain:
            for i in range(n):
                margin[i] += push[i]
                confidence[i] = _logistic(margin[i])
            accepted[found, 0], accepted[found, 1], accepted[found, 2] = centre, covered, own
            found += 1
    return accepted[:found]
