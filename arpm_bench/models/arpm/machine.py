"""The aRPM estimator."""

import math
from collections.abc import Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from arpm_bench.models.arpm.growth import (
    CoverageTest,
    IntervalSearch,
    MarginTest,
    default_eta,
    search_kernels,
)
from arpm_bench.models.arpm.nodes import METRICS, KernelNode, Network
from arpm_bench.models.arpm.probabilities import fit_sharpness, probabilities
from arpm_bench.models.arpm.readout import PairwiseSVM
from arpm_bench.models.arpm.rules import list_rules
from arpm_bench.models.arpm.strategies import CANDIDATES, DIRECTIONS, TrainingSet
from arpm_bench.models.arrays import Floats, Indices, new_rows, training_set
from arpm_bench.models.scaling import Standard

SIGMAS = {"absolute": (2.0**5, 2.0**2, 2.0**-1, 2.0**-4, 2.0**-7), "data": (1.0, 0.5, 0.25, 0.125)}


class ARPMClassifier(ClassifierMixin, TransformerMixin, BaseEstimator):
    """The almost Random Projection Machine: a classifier, and a transformer to its space H.

    It standardises the input, then collects hidden nodes: intervals of projections that hold one class,
    and kernels around training rows. H is the standardised input followed by those nodes' activations.
    The defaults are the paper's aRPM(WTA); `readout="lda"` is aRPM(LDA), and `margin=False` is aRPM-no.

    Parameters
    ----------
    readout : {"wta", "lda"}, default="wta"
        The class with the most activation (ties go to the larger class), or a linear SVM on H.
    margin : bool, default=True
        Accept nodes by the margin test. If False, accept any interval that covers a new row, and no kernels.
    eta : int, default=None
        Rows that a node must cover. If None, a tenth of the smallest class, and at least 3.
    eta_scales : sequence of float, default=(1,)
        One pass of the search for each multiple of eta; (4, 2, 1) goes from coarse to fine.
    min_gain : float, default=0.01
        The rise in summed confidence that the margin test demands.
    directions : sequence of {"border", "uniform", "signed", "centres"}, default=("border", "uniform")
        Taken in turn: a row near the class border, U[0, 1]^d, N(0, I), a line between two classes' centres.
    patience : int, default=20
        Stop after this many directions in a row add nothing.
    max_directions : int, default=None
        Stop after this many directions in any case.
    purity : float, default=1.0
        The share of its own class that an interval needs. An impure one votes with its class shares.
    tie : float, default=1e-9
        Projections this close are not told apart.
    kernel : {"gaussian", "laplacian"}, default="gaussian"
    sigmas : sequence of float, default=None
        Kernel widths, tried in this order; empty for no kernels. If None: 2^5, 2^2, ... 2^-7, or with
        `sigma_unit="data"` 1, 1/2, 1/4 and 1/8.
    sigma_unit : {"absolute", "data"}, default="absolute"
        "data" multiplies the widths by the median distance between rows.
    support : float, default=0.01
        A kernel covers the rows at which it exceeds this.
    kernels_first : bool, default=False
        In each pass, try kernels before projections.
    candidates : {"all", "border", "sample"}, default="all"
        Rows to try as kernel centres. "all" takes time quadratic in the rows; the others, linear.
    max_candidates : int, default=256
        Centres for each width, with "border" and "sample".
    intervals_in_h : bool, default=True
        If False, H holds only the input and the kernel nodes.
    C : float, default=None
        Cost of the "lda" readout. If None, 1 / (sum of H's column variances).
    random_state : int, RandomState or None, default=None
    min_correlation : float, default=None
        Drop an interval whose activation correlates less than this with its class, before any other test.
    one_per_direction : bool, default=False
        Draw a new direction as soon as one interval is accepted, as line 10 of the paper's Algorithm 1 does.

    Attributes
    ----------
    network_ : Network
        Its `intervals` and `kernels` list the nodes.
    eta_ : int

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from arpm_bench import ARPMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = ARPMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 61, 121]])
    array([0, 1, 2])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "readout": [StrOptions({"wta", "lda"})],
        "margin": ["boolean"],
        "eta": [Interval(Integral, 1, None, closed="left"), None],
        "eta_scales": ["array-like"],
        "min_gain": [Interval(Real, 0, None, closed="neither")],
        "directions": ["array-like"],
        "patience": [Interval(Integral, 0, None, closed="left")],
        "max_directions": [Interval(Integral, 0, None, closed="left"), None],
        "purity": [Interval(Real, 0.5, 1, closed="right")],
        "tie": [Interval(Real, 0, None, closed="left")],
        "kernel": [StrOptions(set(METRICS))],
        "sigmas": ["array-like", None],
        "sigma_unit": [StrOptions(set(SIGMAS))],
        "support": [Interval(Real, 0, 1, closed="neither")],
        "kernels_first": ["boolean"],
        "candidates": [StrOptions(set(CANDIDATES))],
        "max_candidates": [Interval(Integral, 1, None, closed="left")],
        "intervals_in_h": ["boolean"],
        "C": [Interval(Real, 0, None, closed="neither"), None],
        "random_state": ["random_state"],
        "min_correlation": [Interval(Real, 0, 1, closed="both"), None],
        "one_per_direction": ["boolean"],
    }
    # For pickles that lack them.
    min_correlation: float | None = None
    one_per_direction: bool = False

    def __init__(
        self,
        *,
        readout: str = "wta",
        margin: bool = True,
        eta: int | None = None,
        eta_scales: Sequence[float] = (1,),
        min_gain: float = 0.01,
        directions: Sequence[str] = ("border", "uniform"),
        patience: int = 20,
        max_directions: int | None = None,
        purity: float = 1.0,
        tie: float = 1e-9,
        kernel: str = "gaussian",
        sigmas: Sequence[float] | None = None,
        sigma_unit: str = "absolute",
        support: float = 0.01,
        kernels_first: bool = False,
        candidates: str = "all",
        max_candidates: int = 256,
        intervals_in_h: bool = True,
        C: float | None = None,
        random_state: Any = None,
        min_correlation: float | None = None,
        one_per_direction: bool = False,
    ) -> None:
        self.readout = readout
        self.margin = margin
        self.eta = eta
        self.eta_scales = eta_scales
        self.min_gain = min_gain
        self.directions = directions
        self.patience = patience
        self.max_directions = max_directions
        self.purity = purity
        self.tie = tie
        self.kernel = kernel
        self.sigmas = sigmas
        self.sigma_unit = sigma_unit
        self.support = support
        self.kernels_first = kernels_first
        self.candidates = candidates
        self.max_candidates = max_candidates
        self.intervals_in_h = intervals_in_h
        self.C = C
        self.random_state = random_state
        self.min_correlation = min_correlation
        self.one_per_direction = one_per_direction

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        self._validate_sequences()
        raw, codes = training_set(self, X, y)
        self.scaler_, sizes = Standard.of(raw), np.bincount(codes)
        self.by_size_ = np.argsort(-sizes, kind="stable")
        rows = TrainingSet(self.scaler_(raw), codes, len(sizes), check_random_state(self.random_state))
        self.eta_ = int(self.eta or default_eta(rows))
        self.network_ = self._grow(rows)
        if self.readout == "lda":
            H = self._space(rows.X)
            self.svm_: PairwiseSVM | None = PairwiseSVM.fit(H, codes, self.C)
            scores = self.svm_.scores(H)
        else:
            self.svm_, scores = None, self.network_.class_activations(rows.X)
        self.sharpness_ = fit_sharpness(scores, codes)
        return self

    def activations(self, X: ArrayLike) -> Floats:
        """A(C|x), the summed activation of each class's nodes: (n, K)."""
        rows = self._standardised(X)
        return self.network_.class_activations(rows)

    def transform(self, X: ArrayLike) -> Floats:
        """The rows in H."""
        return self._space(self._standardised(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = self._winners(self._scores(self._standardised(X)))
        return self.classes_[chosen]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A softmax of the readout's scores, whose sharpness is fitted on the training rows.

        The nodes were chosen on those rows, so it is overconfident; `CalibratedClassifierCV` corrects that.
        """
        scores = self._scores(self._standardised(X))
        return probabilities(self.sharpness_ * scores, self._winners(scores))

    def rules(self, feature_names: Sequence[str] | None = None) -> list[str]:
        """Each node as a rule in the input's units: general rules first, exceptions last."""
        check_is_fitted(self)
        names = _check_feature_names_in(self, feature_names)
        return list_rules(self.network_, self.scaler_, list(names), self.classes_)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[Any]:
        check_is_fitted(self)
        intervals = [f"interval{i}" for i in range(len(self.network_.intervals) * self.intervals_in_h)]
        kernels = [f"kernel{i}" for i in range(len(self.network_.kernels))]
        return np.array([*_check_feature_names_in(self, input_features), *intervals, *kernels], dtype=object)

    def _validate_sequences(self) -> None:
        if unknown := set(self.directions) - set(DIRECTIONS):
            raise ValueError(f"directions has {sorted(unknown)}; choose from {sorted(DIRECTIONS)}.")
        if not min(self.eta_scales, default=0) > 0:
            raise ValueError(f"eta_scales must be one or more positive numbers, not {self.eta_scales}.")
        if self.sigmas is not None and not min(self.sigmas, default=1) > 0:
            raise ValueError(f"sigmas must be positive, not {self.sigmas}.")

    def _grow(self, rows: TrainingSet) -> Network:
        test = MarginTest(rows.y, self.min_gain) if self.margin else CoverageTest(rows.y)
        search = IntervalSearch(rows, test, self.purity, self.tie, self.min_correlation)
        kernels: list[KernelNode] = []
        unit = rows.typical_distance(self.kernel) if self.sigma_unit == "data" else 1.0
        sigmas = [unit * sigma for sigma in (SIGMAS[self.sigma_unit] if self.sigmas is None else self.sigmas)]

        def add_projections(eta: int) -> None:
            draws = [DIRECTIONS[name] for name in self.directions]
            search.along_draws(draws, eta, self.patience, self.max_directions, self.one_per_direction)

        def add_kernels(eta: int) -> None:
            if isinstance(test, MarginTest):
                draw = partial(CANDIDATES[self.candidates], rows, self.max_candidates)
                kernels.extend(search_kernels(rows, test, draw, self.kernel, sigmas, eta, self.support))

        for number, scale in enumerate(self.eta_scales):
            eta = math.ceil(scale * self.eta_)
            search.along_axes(eta, tested=number > 0)
            steps = (add_kernels, add_projections) if self.kernels_first else (add_projections, add_kernels)
            for add in steps:
                add(eta)
        return Network(search.nodes, kernels, self.kernel, rows.n_classes)

    def _standardised(self, X: ArrayLike) -> Floats:
        rows = new_rows(self, X)
        return self.scaler_(rows)

    def _space(self, X: Floats) -> Floats:
        intervals = [self.network_.interval_activations(X)] if self.intervals_in_h else []
        return np.hstack([X, *intervals, self.network_.kernel_activations(X)])

    def _scores(self, X: Floats) -> Floats:
        if self.svm_ is None:
            return self.network_.class_activations(X)
        return self.svm_.scores(self._space(X))

    def _winners(self, scores: Floats) -> Indices:
        return self.by_size_[scores[:, self.by_size_].argmax(axis=1)]
