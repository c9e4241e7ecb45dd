"""aRPM+, the recommended setting."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval

from arpm_bench.models.arpm.banks import IntervalBank, KernelBank
from arpm_bench.models.arpm.probabilities import fit_sharpness, probabilities
from arpm_bench.models.arpm.strategies import TrainingSet
from arpm_bench.models.arpm.stretch import ByRelevance, ByScatter
from arpm_bench.models.arrays import Floats, Indices, new_rows, training_set
from arpm_bench.models.scaling import Standard

_PULL_TO_EQUAL = 10.0


class ARPMPlusClassifier(ClassifierMixin, BaseEstimator):
    """An aRPM that needs no tuning, and whose time and memory are linear in the rows.

    Its hidden nodes form four banks: the impure interval nodes of bagged machines, and three shapes of
    kernel node, scaled to the data. The readout weights the banks by how well they score rows that they
    were not fitted on. The parameters bound the cost; none needs a search.

    Parameters
    ----------
    rounds : int, default=4
        Each round grows three machines, each without a third of the rows. 0 leaves out the interval nodes.
    max_centres : int, default=800
        Kernel nodes of each shape. 0 leaves them out.
    max_rows : int, default=3000
        Rows on which the machines grow and the banks are weighed. The kernel nodes are fitted on all rows.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    banks_ : list
        An `IntervalBank`, then a `KernelBank` for each shape.
    weights_ : ndarray of shape (banks,)

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from arpm_bench import ARPMPlusClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = ARPMPlusClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 61, 121]])
    array([0, 1, 2])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "rounds": [Interval(Integral, 0, None, closed="left")],
        "max_centres": [Interval(Integral, 0, None, closed="left")],
        "max_rows": [Interval(Integral, 2, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self, *, rounds: int = 4, max_centres: int = 800, max_rows: int = 3000, random_state: Any = None
    ) -> None:
        self.rounds = rounds
        self.max_centres = max_centres
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        if not self.rounds and not self.max_centres:
            raise ValueError("rounds and max_centres are both 0, which leaves no nodes. Raise one of them.")
        raw, codes = training_set(self, X, y)
        self.scaler_ = Standard.of(raw)
        rows = TrainingSet(
            self.scaler_(raw), codes, len(self.classes_), check_random_state(self.random_state)
        )
        order = _stratified_order(rows)
        sample = order[: self.max_rows]
        centres = order[: self.max_centres]

        fitted: list[tuple[IntervalBank | KernelBank, Floats]] = []
        if self.rounds:
            fitted.append(IntervalBank.fit(rows, sample, self.rounds))
        if self.max_centres:
            relevance = ByRelevance.of(rows.X, codes)
            scatter = ByScatter.of(rows.X, codes)
            fitted.append(KernelBank.fit(rows, sample, centres, scatter, "gaussian", 1.0))
            fitted.append(KernelBank.fit(rows, sample, centres, relevance, "gaussian", 0.5))
            fitted.append(KernelBank.fit(rows, sample, centres, relevance, "laplacian", 1.0))

        self.banks_, self.prior_ = [bank for bank, _ in fitted], rows.prior
        held_out = np.stack([scores for _, scores in fitted], axis=-1)
        self.weights_ = _weigh(held_out, rows.targets[sample])
        self.sharpness_ = fit_sharpness(held_out @ self.weights_ + self.prior_, codes[sample])
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = self._scores(X).argmax(axis=1)
        return self.classes_[chosen]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A softmax of the readout's scores, whose sharpness is fitted on held-out scores."""
        scores = self._scores(X)
        return probabilities(self.sharpness_ * scores, scores.argmax(axis=1))

    def _scores(self, X: ArrayLike) -> Floats:
        raw = new_rows(self, X)
        rows = self.scaler_(raw)
        return np.stack([bank.scores(rows) for bank in self.banks_], axis=-1) @ self.weights_ + self.prior_


def _stratified_order(rows: TrainingSet) -> Indices:
    """The rows, shuffled so that every prefix keeps the class shares and starts with one of each class."""
    place = np.empty(len(rows.y))
    for members in rows.members:
        place[members] = rows.random.permutation(len(members)) / len(members)
    return place.argsort(kind="stable")


def _weigh(held_out: Floats, targets: Floats) -> Floats:
    """Non-negative least squares of targets (n, K) on held_out (n, K, banks).

    A pull towards equal weights, in proportion to the noise, steadies them when there are few rows.
    """
    n, _, banks = held_out.shape
    A = held_out.reshape(-1, banks)
    b = targets.ravel()
    pull = np.sqrt(_PULL_TO_EQUAL / n) * nnls(A, b)[1]
    return nnls(np.vstack([A, pull * np.eye(banks)]), np.append(b, np.full(banks, pull / banks)))[0]
