"""The banks of nodes that make up aRPM+.

A bank scores each class, as an estimate of its probability less its prior. Fitting one also gives held-out
scores for a sample of the training rows: those that a row gets when its own class is not known.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arpm_bench.models.arpm.growth import IntervalSearch, MarginTest, default_eta
from arpm_bench.models.arpm.nodes import Network, kernel_values, row_blocks
from arpm_bench.models.arpm.strategies import DIRECTIONS, TrainingSet
from arpm_bench.models.arrays import Floats, Indices

PENALTIES = np.logspace(-4, 2, 13)
_PARTS = 3
_PURITY = 0.8
_DRAWS = tuple(DIRECTIONS[name] for name in ("border", "signed", "centres"))


@dataclass(frozen=True, eq=False)
class IntervalBank:
    """Machines of interval nodes. Each gives a class its share of the activation, smoothed by the prior."""

    machines: list[Network]
    prior: Floats

    @classmethod
    def fit(cls, rows: TrainingSet, sample: Indices, rounds: int) -> tuple["IntervalBank", Floats]:
        """Each round cuts the sample in three, and grows a machine without each part."""
        X = rows.X[sample]
        y = rows.y[sample]
        prior = rows.prior
        machines = []
        held_out = np.zeros((len(sample), rows.n_classes))
        for _ in range(rounds):
            parts = np.empty(len(y), np.int64)
            parts[np.lexsort((rows.random.random_sample(len(y)), y))] = np.arange(len(y)) % _PARTS
            for out in (parts == part for part in range(min(_PARTS, len(y)))):
                machines.append(_grow(TrainingSet(X[~out], y[~out], rows.n_classes, rows.random)))
                held_out[out] += cls(machines[-1:], prior).scores(X[out]) / rounds
        return cls(machines, prior), held_out

    def scores(self, X: Floats) -> Floats:
        total = np.zeros((len(X), len(self.prior)))
        for machine in self.machines:
            activations = machine.class_activations(X) + self.prior
            total += activations / activations.sum(axis=1, keepdims=True)
        return total / len(self.machines) - self.prior


def _grow(rows: TrainingSet) -> Network:
    search = IntervalSearch(rows, MarginTest(rows.y, 0.01), _PURITY, 1e-9)
    eta = default_eta(rows)
    search.along_axes(eta, tested=False, limit=100)
    search.along_draws(_DRAWS, eta, patience=20, limit=60)
    return Network(search.nodes, [], "gaussian", rows.n_classes)


@dataclass(frozen=True, eq=False)
class KernelBank:
    """Kernel nodes of one shape, weighted by ridge regression on all rows."""

    stretch: Callable[[Floats], Floats]
    kernel: str
    sigma: float
    centres: Floats
    """(m, d), stretched."""
    coef: Floats
    """(m, K)"""
    penalty: float

    @classmethod
    def fit(
        cls,
        rows: TrainingSet,
        sample: Indices,
        centres: Indices,
        stretch: Callable[[Floats], Floats],
        kernel: str,
        width: float,
    ) -> tuple["KernelBank", Floats]:
        """Minimise |H b - Y|^2 + penalty b'K b, where K holds the nodes' values at each other's centres.

        The penalty is the one with the least leave-one-out error on the sample. H is never held whole.
        """
        X = stretch(rows.X)
        targets = rows.targets
        sigma = width * TrainingSet(X, rows.y, rows.n_classes, rows.random).typical_distance(kernel)

        def nodes(chosen: Indices | slice) -> Floats:
            return kernel_values(X[chosen], X[centres], sigma, kernel)

        # Find a basis in which both K and H'H are diagonal: K is then I, and H'H is `spectrum`.
        spectrum, vectors = np.linalg.eigh(nodes(centres))
        kept = spectrum > 1e-12 * spectrum[-1]
        spectrum = spectrum[kept]
        basis = vectors[:, kept] / np.sqrt(spectrum)
        if len(centres) == len(X):
            moments = spectrum[:, None] * (basis.T @ targets[centres])
        else:
            gram = np.zeros((len(spectrum),) * 2)
            moments = np.zeros((len(spectrum), rows.n_classes))
            for block in row_blocks(len(X), len(centres)):
                features = nodes(block) @ basis
                gram += features.T @ features
                moments += features.T @ targets[block]
            spectrum, rotation = np.linalg.eigh(gram)
            basis = basis @ rotation
            moments = rotation.T @ moments

        features = nodes(sample) @ basis
        gains = 1 / (spectrum + PENALTIES[:, None])
        leverages = gains @ (features**2).T
        errors = (targets[sample] - features @ (gains[:, :, None] * moments)) / (1 - leverages[:, :, None])
        best = (errors**2).sum(axis=(1, 2)).argmin()
        coef = basis @ (gains[best, :, None] * moments)
        return cls(stretch, kernel, sigma, X[centres], coef, PENALTIES[best]), targets[sample] - errors[best]

    def scores(self, X: Floats) -> Floats:
        return np.vstack(
            [
                kernel_values(self.stretch(X[block]), self.centres, self.sigma, self.kernel) @ self.coef
                for block in row_blocks(len(X), len(self.centres))
            ]
        )
