"""Growing a network: candidates are offered one by one, and a test decides which become nodes."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Protocol

import numpy as np

from arpm_bench.models.arpm.margin import accept_kernels, find_clusters, interval_gain
from arpm_bench.models.arpm.nodes import IntervalNode, KernelNode
from arpm_bench.models.arpm.strategies import Rows
from arpm_bench.models.arrays import Floats, Indices


class Test(Protocol):
    """Judges a candidate by the rows that it covers, and how it would push their margins."""

    def passes(self, covered: Indices, push: Floats) -> bool: ...

    def record(self, covered: Indices, push: Floats) -> None: ...


class MarginTest:
    """A node must raise the confidence by more than min_gain."""

    def __init__(self, n: int, min_gain: float) -> None:
        self.margin, self.min_gain = np.zeros(n), float(min_gain)

    def passes(self, covered: Indices, push: Floats) -> bool:
        return interval_gain(self.margin, covered, push) > self.min_gain

    def record(self, covered: Indices, push: Floats) -> None:
        self.margin[covered] += push


class CoverageTest:
    """A node must cover a row that none covers yet."""

    def __init__(self, n: int) -> None:
        self.seen = np.zeros(n, bool)

    def passes(self, covered: Indices, push: Floats) -> bool:
        return not self.seen[covered].all()

    def record(self, covered: Indices, push: Floats) -> None:
        self.seen[covered] = True


class IntervalSearch:
    """Collects the interval nodes of one network."""

    def __init__(self, rows: Rows, test: Test, purity: float, tie: float) -> None:
        self.rows, self.test, self.purity, self.tie = rows, test, float(purity), float(tie)
        self.nodes: list[IntervalNode] = []

    def along(self, direction: Floats, eta: int, *, tested: bool = True) -> bool:
        """Offer the clusters along one direction, and say whether any became a node."""
        rows, before, length = self.rows, len(self.nodes), np.sqrt(direction @ direction)
        if length == 0:
            return False
        direction = direction / length
        projections = rows.X @ direction
        order = projections.argsort()
        t, y = projections[order], rows.y[order]
        for start, stop in find_clusters(t, y, rows.n_classes, eta, self.purity, self.tie).tolist():
            counts = np.bincount(y[start:stop], minlength=rows.n_classes)
            votes = counts / (stop - start)
            covered, push = order[start:stop], (2 * votes - 1)[y[start:stop]]
            if not tested or self.test.passes(covered, push):
                self.test.record(covered, push)
                low = (t[start - 1] + t[start]) / 2 if start else -np.inf
                high = (t[stop - 1] + t[stop]) / 2 if stop < len(t) else np.inf
                self.nodes.append(IntervalNode(votes, stop - start, int(counts.max()), direction, low, high))
        return len(self.nodes) > before

    def along_axes(self, eta: int, *, tested: bool) -> None:
        d = self.rows.X.shape[1]
        for axis in range(d):
            self.along(np.eye(1, d, axis)[0], eta, tested=tested)

    def along_draws(
        self, draws: Sequence[Callable[[Rows], Floats]], eta: int, patience: int, limit: int | None
    ) -> None:
        """Take the ways to draw in turn, until `patience` directions in a row add nothing."""
        idle = 0
        for draw in islice(cycle(draws), limit):
            if idle >= patience:
                break
            idle = 0 if self.along(draw(self.rows), eta) else idle + 1


def search_kernels(
    rows: Rows, test: MarginTest, candidates: Indices, kernel: str, sigma: float, eta: int, support: float
) -> list[KernelNode]:
    """The kernels of one width that pass the margin test."""
    columns, votes = np.ascontiguousarray(rows.X.T), np.eye(rows.n_classes)
    accepted = accept_kernels(
        columns, rows.y, test.margin, candidates, kernel == "laplacian", sigma, eta, support, test.min_gain
    )
    return [
        KernelNode(votes[rows.y[row]], covered, correct, rows.X[row].copy(), sigma)
        for row, covered, correct in accepted.tolist()
    ]
