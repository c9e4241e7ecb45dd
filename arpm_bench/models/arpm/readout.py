"""The linear readout of aRPM(LDA)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.svm import SVC

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.hyperplanes import Hyperplanes


@dataclass(frozen=True, eq=False)
class PairwiseSVM:
    """libsvm's one-against-one linear SVM, kept as hyperplanes so that predicting is one product."""

    planes: Hyperplanes
    n_classes: int

    @classmethod
    def fit(cls, H: Floats, y: Indices, C: float | None) -> "PairwiseSVM":
        svm = SVC(kernel="linear", C=C or 1 / (H.var(axis=0).sum() or 1.0)).fit(H, y)
        return cls(Hyperplanes(svm.coef_, svm.intercept_), len(svm.classes_))

    def scores(self, H: Floats) -> Floats:
        """(n, K): the duels that a class wins, plus under a third of a vote for how clearly."""
        duels = self.planes.decision_function(H)
        if self.n_classes == 2:
            return np.column_stack([-duels, duels])
        first, second = np.eye(self.n_classes)[np.array(list(combinations(range(self.n_classes), 2))).T]
        lead = duels @ (first - second)
        return (duels >= 0) @ first + (duels < 0) @ second + lead / (3 * (np.abs(lead) + 1))
