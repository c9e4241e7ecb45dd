"""One-against-rest linear decision functions."""

from dataclasses import dataclass

import numpy as np

from arpm_bench.models.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """One for each class, or a single one for two classes."""

    coef: Floats
    """(K, d) or (1, d)"""
    intercept: Floats

    def decision_function(self, X: Floats) -> Floats:
        """(n, K), or (n,) for two classes."""
        values = X @ self.coef.T + self.intercept
        return values[:, 0] if len(self.coef) == 1 else values


def signs(y: Indices, n_classes: int) -> Floats:
    """(K, n) of -1 and 1, one row for each class against the rest; only class 1's for two classes."""
    positive = np.arange(1 if n_classes == 2 else 0, n_classes)
    return np.where(y == positive[:, None], 1.0, -1.0)


def winners(decision: Floats) -> Indices:
    """The class indices that decision values choose."""
    return (decision > 0).astype(np.int64) if decision.ndim == 1 else decision.argmax(axis=1)
