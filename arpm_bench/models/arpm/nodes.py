"""Hidden nodes, in the standardised space, and their activations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from arpm_bench.models.arrays import Floats

METRICS = {"gaussian": "euclidean", "laplacian": "cityblock"}
_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Node:
    votes: tuple[float, ...]
    """What the node adds to each class when fully active; 1 for its own class if it is pure."""
    covered: int
    """Training rows that activate it."""
    correct: int
    """Those of its own class."""

    @property
    def label(self) -> int:
        return self.votes.index(max(self.votes))


@dataclass(frozen=True, eq=False)
class IntervalNode(Node):
    """1 where low < direction.x <= high."""

    direction: Floats
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class KernelNode(Node):
    """exp(-|x - centre|^2 / (2 sigma^2)), or the Laplacian exp(-|x - centre|_1 / sigma)."""

    centre: Floats
    sigma: float


def kernel_values(X: Floats, centres: Floats, sigmas: Floats | float, kernel: str) -> Floats:
    """(n, centres)"""
    laplacian = kernel == "laplacian"
    values = cdist(X, centres, "cityblock" if laplacian else "sqeuclidean")
    values /= -sigmas if laplacian else -2 * sigmas**2
    return np.exp(np.maximum(values, -200, out=values), out=values)  # Underflow is slow.


def row_blocks(n: int, width: int) -> Iterator[slice]:
    """Spans of rows small enough that a matrix of this width takes little memory."""
    size = max(1, _BLOCK_CELLS // max(1, width))
    return (slice(start, start + size) for start in range(0, n, size))


@dataclass(frozen=True, eq=False)
class Network:
    intervals: Sequence[IntervalNode]
    kernels: Sequence[KernelNode]
    kernel: str
    n_classes: int

    @cached_property
    def _slices(self) -> tuple[Floats, ...]:
        return tuple(
            np.array([getattr(n, name) for n in self.intervals]) for name in ("direction", "low", "high")
        )

    def interval_activations(self, X: Floats) -> Floats:
        if not self.intervals:
            return np.empty((len(X), 0))
        directions, low, high = self._slices
        t = X @ directions.T
        return ((low < t) & (t <= high)).astype(np.float64)

    def kernel_activations(self, X: Floats) -> Floats:
        centres = np.reshape([node.centre for node in self.kernels], (-1, X.shape[1]))
        return kernel_values(X, centres, np.array([node.sigma for node in self.kernels]), self.kernel)

    def class_activations(self, X: Floats) -> Floats:
        """A(C|x), (n, K)."""
        votes = np.reshape([node.votes for node in (*self.intervals, *self.kernels)], (-1, self.n_classes))
        return np.vstack(
            [
                np.hstack([self.interval_activations(X[rows]), self.kernel_activations(X[rows])]) @ votes
                for rows in row_blocks(len(X), len(votes))
            ]
        )
