"""Growing a network: candidates are offered one by one, and a test decides which become nodes."""

import math
from collections.abc import Callable, Sequence
from itertools import cycle, islice

import numpy as np

from arpm_bench.models.arpm.clusters import cover_new_rows, find_clusters, raise_margin
from arpm_bench.models.arpm.kernels import accept_kernels
from arpm_bench.models.arpm.nodes import IntervalNode, KernelNode
from arpm_bench.models.arpm.strategies import TrainingSet
from arpm_bench.models.arrays import Floats, Indices


def default_eta(rows: TrainingSet) -> int:
    """A tenth of the smallest class, and at least 3."""
    return max(3, math.ceil(min(map(len, rows.members)) / 10))


def correlations(clusters: Indices, y: Indices) -> Floats:
    """Pearson's r, over all rows, between being in each cluster and being of its largest class."""
    n = len(y)
    covered = clusters[:, 1] - clusters[:, 0]
    counts = clusters[:, 2:]
    class_size = np.bincount(y)[counts.argmax(axis=1)]
    covariance = n * counts.max(axis=1) - covered * class_size
    spread = np.sqrt(covered * (n - covered)) * np.sqrt(class_size * (n - class_size))
    return covariance / np.maximum(spread, 1.0)  # A cluster of all rows has none, and gets 0.


class MarginTest:
    """A node must raise the confidence by more than min_gain."""

    def __init__(self, y: Indices, min_gain: float) -> None:
        self.y = y
        self.margin = np.zeros(len(y))
        self.min_gain = float(min_gain)

    def select(self, clusters: Indices, order: Indices) -> Indices:
        return clusters[raise_margin(clusters, order, self.y, self.margin, self.min_gain)]

    def take_all(self, clusters: Indices, order: Indices) -> Indices:
        raise_margin(clusters, order, self.y, self.margin, -np.inf)
        return clusters


class CoverageTest:
    """A node must cover a row that none covers yet."""

    def __init__(self, y: Indices) -> None:
        self.seen = np.zeros(len(y), bool)

    def select(self, clusters: Indices, order: Indices) -> Indices:
        return clusters[cover_new_rows(clusters, order, self.seen)]

    def take_all(self, clusters: Indices, order: Indices) -> Indices:
        self.select(clusters, order)
        return clusters


class IntervalSearch:
    """Collects the interval nodes of one network."""

    def __init__(
        self,
        rows: TrainingSet,
        test: MarginTest | CoverageTest,
        purity: float,
        tie: float,
        min_correlation: float | None = None,
    ) -> None:
        self.rows = rows
        self.test = test
        self.purity = float(purity)
        self.tie = float(tie)
        self.min_correlation = min_correlation
        self.nodes: list[IntervalNode] = []

    def along(self, direction: Floats, eta: int, *, tested: bool = True, first_only: bool = False) -> bool:
        """Offer the clusters along one direction, and say whether any became a node."""
        rows = self.rows
        length = direction.dot(direction) ** 0.5
        if length == 0:
            return False
        direction = direction / length
        projections = rows.X.dot(direction)
        order = projections.argsort()
        t = projections[order]
        clusters = find_clusters(t, rows.y[order], rows.n_classes, eta, self.purity, self.tie)
        if self.min_correlation is not None:
            clusters = clusters[correlations(clusters, rows.y) >= self.min_correlation]
        if first_only:
            clusters = self._first_accepted(clusters, order)
        elif len(clusters):
            clusters = (self.test.select if tested else self.test.take_all)(clusters, order)
        for start, stop, *counts in clusters.tolist():
            low = (t[start - 1] + t[start]) / 2 if start else -np.inf
            high = (t[stop - 1] + t[stop]) / 2 if stop < len(t) else np.inf
            votes = tuple(count / (stop - start) for count in counts)
            self.nodes.append(IntervalNode(votes, stop - start, max(counts), direction, low, high))
        return len(clusters) > 0

    def _first_accepted(self, clusters: Indices, order: Indices) -> Indices:
        """Offer the clusters one by one, since the test remembers each that it accepts."""
        for place in range(len(clusters)):
            if len(accepted := self.test.select(clusters[place : place + 1], order)):
                return accepted
        return clusters[:0]

    def along_axes(self, eta: int, *, tested: bool, limit: int | None = None) -> None:
        """Every axis, or a random choice if there are more than limit."""
        d = self.rows.X.shape[1]
        axes = self.rows.random.permutation(d)[:limit] if limit and d > limit else range(d)
        for axis in axes:
            self.along(np.eye(1, d, axis)[0], eta, tested=tested)

    def along_draws(
        self,
        draws: Sequence[Callable[[TrainingSet], Floats]],
        eta: int,
        patience: int,
        limit: int | None,
        first_only: bool = False,
    ) -> None:
        """Take the ways to draw in turn, until `patience` directions in a row add nothing."""
        idle = 0
        for draw in islice(cycle(draws), limit):
            if idle >= patience:
                break
            idle = 0 if self.along(draw(self.rows), eta, first_only=first_only) else idle + 1


def search_kernels(
    rows: TrainingSet,
    test: MarginTest,
    draw_candidates: Callable[[], Indices],
    kernel: str,
    sigmas: Sequence[float],
    eta: int,
    support: float,
) -> list[KernelNode]:
    """The kernels that pass the margin test, in one pass over the candidates for each width."""
    columns = np.ascontiguousarray(rows.X.T)
    laplacian = kernel == "laplacian"
    too_narrow = np.zeros(len(rows.y))  # A width at which the row's kernel covers fewer than eta rows.
    nodes = []
    for sigma in map(float, sigmas):
        centres = draw_candidates()
        centres = centres[too_narrow[centres] < sigma]
        covered, correct = accept_kernels(
            columns, rows.y, test.margin, centres, laplacian, sigma, eta, support, test.min_gain
        )
        too_narrow[centres[covered < eta]] = sigma
        for row, reached, own in np.column_stack([centres, covered, correct])[correct > 0].tolist():
            votes = tuple(float(k == rows.y[row]) for k in range(rows.n_classes))
            nodes.append(KernelNode(votes, reached, own, rows.X[row].copy(), sigma))
    return nodes
