"""Where to look for nodes: ways to draw a direction, and ways to choose kernel centres."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.spatial.distance import pdist

from arpm_bench.models.arpm.nodes import METRICS
from arpm_bench.models.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Standardised training rows, with the source of every random choice about them."""

    X: Floats
    y: Indices
    n_classes: int
    random: np.random.RandomState

    @cached_property
    def members(self) -> list[Indices]:
        """The rows of each class that occurs."""
        return [np.flatnonzero(self.y == k) for k in np.unique(self.y)]

    @cached_property
    def prior(self) -> Floats:
        return np.bincount(self.y, minlength=self.n_classes) / len(self.y)

    @cached_property
    def targets(self) -> Floats:
        """(n, K): 1 for a row's class and 0 for the others, less the prior."""
        return np.eye(self.n_classes)[self.y] - self.prior

    @cached_property
    def border(self) -> Indices:
        """Rows where two classes overlap along the line between their centres; all, if none do."""
        overlapping = np.zeros(len(self.y), bool)
        classes = [(rows, self.X[rows], self.X[rows].mean(axis=0)) for rows in self.members]
        for (rows_a, a, centre_a), (rows_b, b, centre_b) in combinations(classes, 2):
            t_a = a @ (centre_b - centre_a)
            t_b = b @ (centre_b - centre_a)
            overlapping[rows_a[t_a >= t_b.min()]] = overlapping[rows_b[t_b <= t_a.max()]] = True
        return np.flatnonzero(overlapping) if overlapping.any() else np.arange(len(self.y))

    def typical_distance(self, kernel: str) -> float:
        """The median distance between distinct rows, from a few hundred of them."""
        distances = pdist(self.X[:: len(self.X) // 400 + 1], METRICS[kernel])
        return float(np.median(distances[distances > 0])) if distances.any() else 1.0


def _border_point(rows: TrainingSet) -> Floats:
    return rows.X[rows.border[rows.random.randint(len(rows.border))]]


def _uniform(rows: TrainingSet) -> Floats:
    return rows.random.random_sample(rows.X.shape[1:])


def _signed(rows: TrainingSet) -> Floats:
    return rows.random.standard_normal(rows.X.shape[1:])


def _centre_line(rows: TrainingSet) -> Floats:
    """Between two classes' centres, each estimated from a few rows so that no two draws are alike."""
    pair = rows.random.permutation(len(rows.members))[:2]
    centres = [rows.X[rows.random.choice(rows.members[k], 16)].mean(axis=0) for k in pair]
    return centres[0] - centres[-1]


DIRECTIONS: dict[str, Callable[[TrainingSet], Floats]] = {
    "border": _border_point,
    "uniform": _uniform,
    "signed": _signed,
    "centres": _centre_line,
}

CANDIDATES: dict[str, Callable[[TrainingSet, int], Indices]] = {
    "all": lambda rows, limit: np.arange(len(rows.y)),
    "border": lambda rows, limit: rows.random.permutation(rows.border)[:limit],
    "sample": lambda rows, limit: rows.random.permutation(len(rows.y))[:limit],
}
