"""How often a three-layer R²SVM separates two moons or two spirals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.datasets import make_moons

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.linear_svm import LinearSVM
from arpm_bench.models.r2 import R2Classifier

DEPTH = 3
ALPHA = 0.9


@dataclass(frozen=True)
class Toy:
    points: Callable[[], tuple[Floats, Indices]]
    """(n, 2) coordinates and (n,) classes."""
    paper: str
    """What the R² paper reports for it."""


@dataclass(frozen=True, eq=False)
class Search:
    """One model for each seed, with so many copies of the columns."""

    copies: int
    accuracies: Floats
    """(runs,) on the training rows, as fractions, in the order of the seeds."""
    best: R2Classifier
    """The first of the most accurate models, fitted."""

    @property
    def separating(self) -> int:
        """The runs that get every row right."""
        return int(np.count_nonzero(self.accuracies == 1))

    @property
    def share(self) -> float:
        return self.separating / len(self.accuracies)


def moons() -> tuple[Floats, Indices]:
    X, y = make_moons(1000, noise=0.04, random_state=0)
    return X, y


def spirals() -> tuple[Floats, Indices]:
    """Two arms of 150 points and two turns, each the other turned by half a circle."""
    along = np.linspace(0, 1, 150, endpoint=False)
    radius, angle = (1 + 4 * along) / 3, 4 * np.pi * along
    arm = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return np.vstack([arm, -arm]), np.repeat([0, 1], len(arm))


TOYS: Mapping[str, Toy] = {
    "moons": Toy(moons, "about 1% of runs separate the moons, and replicated columns help a great deal"),
    "spirals": Toy(
        spirals,
        "an exhaustive search found no three-layer model that separates the spirals, "
        "and replicated columns help a great deal",
    ),
}


def search_seeds(
    toy: str, runs: int = 1000, copies: int = 3, cost: float = 1000.0, seed: int = 0
) -> tuple[Search, Search]:
    """The searches without and with replicated columns, over `runs` seeds from `seed` on."""
    X, y = TOYS[toy].points()

    def search(copies: int) -> Search:
        def fitted(run: int) -> R2Classifier:
            layer = LinearSVM(C=cost)
            return R2Classifier(layer, depth=DEPTH, alpha=ALPHA, copies=copies, random_state=seed + run).fit(
                X, y
            )

        accuracies = np.array([np.mean(fitted(run).predict(X) == y) for run in range(runs)])
        return Search(copies, accuracies, fitted(int(accuracies.argmax())))

    return search(1), search(copies)
